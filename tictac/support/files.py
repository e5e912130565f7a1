"""Reading files within a limit, and writing them whole or not at all."""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from tictac.support.errors import LimitError, TictacError, quote

PathLike = str | os.PathLike[str]


def as_path(path: PathLike) -> Path:
    if not isinstance(path, str | os.PathLike) or not str(path) or "\0" in str(path):
        raise TictacError(f"{quote(path)} is not a file name", "give a string or a Path")
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path's own raises on "~name")


def notebooks_folder() -> Path:
    """The notebooks that came with the package: inside it in a wheel, beside it in a clone."""
    package = Path(__file__).resolve().parents[1]
    return (
        package / "notebooks" if (package / "notebooks").is_dir() else package.parent / "notebooks"
    )


def read(path: PathLike, limit: int) -> bytes:
    """A file's bytes, refused without loading them all if there are more than `limit`."""
    path = as_path(path)
    try:
        with path.open("rb") as file:
            # In pieces, since Windows would set aside memory for all that one read asks for.
            data = bytearray()
            while path.stat().st_size <= limit and len(data) <= limit:
                if not (piece := file.read(min(limit + 1, 1 << 20))):
                    return bytes(data)
                data += piece
    except OSError as error:
        raise TictacError(
            f"cannot read {str(path)!r}: {error.strerror}", "check the path"
        ) from None
    raise LimitError(f"{str(path)!r} is over the limit of {limit:,} bytes", "is it the right file?")


def _target(path: PathLike, even_if_read_only: bool) -> Path:
    """The file that writing to `path` would replace, unless it must not be replaced."""
    given = as_path(path)
    target = Path(os.path.realpath(given))
    exists = os.path.lexists(target)  # which, unlike Path.exists, never raises
    is_device = given.parent in (Path("/dev"), Path("/dev/fd"))  # /dev/stdout may lead to a log
    if is_device or (exists and not target.is_file()):
        raise TictacError(
            f"cannot write {str(path)!r}: it is a folder, device or pipe", "name a file"
        )
    is_read_only = exists and not (target.stat().st_mode & 0o222 and os.access(target, os.W_OK))
    if is_read_only and not even_if_read_only:
        raise TictacError(
            f"cannot write {str(path)!r}: it is read-only", "make it writable, or move it away"
        )
    return target


def draft_in(folder: Path) -> Path:
    """A new name for a file that is being written."""
    return folder / f".tictac-{os.urandom(6).hex()}.tmp"


@contextmanager
def replacing(path: PathLike, *, even_if_read_only: bool = False) -> Iterator[BinaryIO]:
    """A file to write, which takes the place of `path` only once it is complete."""
    target = _target(path, even_if_read_only)
    draft = draft_in(target.parent)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            if even_if_read_only:  # Windows neither replaces nor removes such a file
                with suppress(OSError):
                    target.chmod(target.stat().st_mode | stat.S_IWUSR)
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        cause = "part of its path is a file" if type(error) is FileExistsError else error.strerror
        is_in_use = isinstance(error, PermissionError) and draft.exists()  # as Windows has it
        cure = "choose a writable folder with room"
        if is_in_use:  # or the folder is shared, and lets only a file's owner replace it
            cure = "close it in any other program, or have its owner move it away"
        raise TictacError(f"cannot write {str(path)!r}: {cause}", cure) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def write(path: PathLike, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)

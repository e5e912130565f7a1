"""Writing a command's files into a folder, and over no file that the user has made or edited.

The folder's list, `.tictac-files`, has the digest of each file as tictac last wrote it.
"""

import hashlib
import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from tictac.commands.pictures import fingerprint
from tictac.support import files
from tictac.support.errors import TictacError

Contents = dict[str, bytes | str]  # by file name
Digests = dict[str, list[str]]  # a file has two while it is being replaced
_LIST = ".tictac-files"
_LOCK_SECONDS = 10  # far longer than a run holds it. Some versions of filelock would wait for ever.
_unlockable: set[Path] = set()  # so that this wait comes only once
_EDITED = "differs from what tictac last wrote"
_UNLISTED = "is not in the list of files that tictac wrote"
_LIST_IN_FORMAT_1 = re.compile(rb"\r?\n<!-- Files: (.*?) -->\r?\n")


def make_folder(out: Path) -> None:
    """Call this before the slow work, so that a bad or read-only folder is refused at once."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        # Not by `tempfile`, which on Windows retries a refusal two billion times.
        (trial := files.draft_in(out)).touch(exist_ok=False)
        trial.unlink()
    except OSError as error:
        cause = f"cannot write in {str(out)!r}: {error.strerror}"
        raise TictacError(cause, "make it writable, or choose another folder with --out") from None


@contextmanager
def lock(out: Path) -> Iterator[None]:
    """While one run holds this, any other waits. The same run may take it again.

    It is a help, and no condition: a folder that cannot be locked is written without it.
    """
    with ExitStack() as held:
        try:
            if out not in _unlockable:
                folder_lock = FileLock(out / ".tictac-lock", mode=0o666, is_singleton=True)
                held.enter_context(folder_lock.acquire(timeout=_LOCK_SECONDS))
        except (OSError, NotImplementedError):  # a timeout is an OSError too
            _unlockable.add(out)
        yield


def write_all(out: Path, contents: Contents) -> bool:
    """Write each file, unless the one in its place is the user's, or is the same already.

    One that cannot be written is named, and stops no other. Returns whether there was none such.
    """
    new = {name: x.encode() if isinstance(x, str) else x for name, x in contents.items()}
    failures = []
    with lock(out):
        listed = _listed(out)
        new = {name: _as_stored(out / name, x, listed.get(name, [])) for name, x in new.items()}
        digests = {name: _digest(data) for name, data in new.items()}
        # The list comes first, with both digests, so that it is right even if this run is killed.
        with suppress(TictacError):  # it is reported below
            _write_list(out, listed | {x: [*listed.get(x, ()), digests[x]] for x in new})
        for name, digest in digests.items():
            try:
                if _replace_if_ours(out / name, new[name], digest, listed.get(name, [])):
                    listed[name] = [digest]
            except TictacError as error:
                failures.append(error)
        try:
            _write_list(out, listed)
        except TictacError as error:
            failures.append(error)
    for failure in failures:
        print(f"tictac: {failure}", file=sys.stderr)
    return not failures


def _as_stored(path: Path, data: bytes, listed: list[str]) -> bytes:
    """The bytes that tictac last wrote there, if they are the same picture as `data`."""
    with suppress(TictacError):  # a file that cannot be read is reported later
        if (old := _read(path)) != data and _digest(old) in listed:
            return old if fingerprint(old) == fingerprint(data) else data
    return data


def _replace_if_ours(path: Path, data: bytes, digest: str, listed: list[str]) -> bool:
    """Does the file now hold `data`? If it is the user's, it is kept and named."""
    found = _digest(_read(path)) if os.path.lexists(path) else None
    if found not in (None, digest, *listed):
        why = _EDITED if listed else _UNLISTED
        print(f"Kept {path}, which {why}. Move or delete it to get a new one.")
        return False
    if found != digest:
        files.write(path, data)
    return True


def _write_list(out: Path, digests: Digests) -> None:
    entries = {name: " ".join(dict.fromkeys(digests[name])) for name in sorted(digests)}
    text = (json.dumps({"format": 2, "files": entries}, indent=1) + "\n").encode()
    if _digest(text) != _digest(_read(out / _LIST)):
        # The list is tictac's own, even if another account wrote it last.
        with files.replacing(out / _LIST, even_if_read_only=True) as file:
            file.write(text)


def _listed(out: Path) -> Digests:
    text = _read(out / _LIST)
    if not text or _LIST_IN_FORMAT_1.fullmatch(text):
        return _listed_in_format_1(out)
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        if (stored := json.loads(text))["format"] == 2:
            return {name: digests.split() for name, digests in stored["files"].items()}
    raise TictacError(f"{out / _LIST} is damaged, or of a later version", "restore or delete it")


def _listed_in_format_1(out: Path) -> Digests:
    """That list ended the folder's index, and the index's own digest left it out."""
    listed: Digests = {}
    for index in "README.md", "index.html", _LIST:
        if found := _LIST_IN_FORMAT_1.search(text := _read(out / index)):
            entries = re.findall(r"(\S+)=(\w+)", found[1].decode(errors="replace"))
            listed |= {name: [digest] for name, digest in entries}
            if listed.get(index) == [_digest(text.replace(found[0], b""))]:
                listed[index] = [_digest(text)]
    return {name: digests for name, digests in listed.items() if name != _LIST}


def _digest(data: bytes) -> str:
    """Line ends make no difference to a text file which, as for Git, is one with no zero byte."""
    return hashlib.sha256(data if b"\0" in data else data.replace(b"\r\n", b"\n")).hexdigest()[:16]


def _read(path: Path) -> bytes:
    return files.read(path, 10**9) if path.is_file() else b""

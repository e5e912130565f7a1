"""Running the notebooks, each in a fresh kernel, and storing outputs that never vary."""

import asyncio
import logging
import os
import re
import sys
import tempfile
from base64 import b64decode
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import Any

import nbformat
import zmq
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from tictac.commands.folders import Contents, make_folder, write_all
from tictac.commands.pictures import fingerprint
from tictac.commands.stills import keep_stills
from tictac.support import files
from tictac.support.errors import TictacError

NOTEBOOKS = (
    "01-hypothesis.ipynb",
    "02-openings.ipynb",
    "03-other-boards.ipynb",
    "04-players.ipynb",
    "05-subtrees.ipynb",
    "06-play.ipynb",
    "07-write-up.ipynb",
    "08-other-rules.ipynb",
    "09-large-boards.ipynb",
)
_LARGEST = 10**9
_UNREADABLE = (ValueError, AttributeError, TypeError, AssertionError, nbformat.ValidationError)


def run_all(folder: Path, more: Sequence[Path] = ()) -> bool:
    """Run the project's notebooks in `folder`, and then `more`. Did they all go well?

    In a clone's own folder the notebooks run as they are, edits included. Any other gets copies.
    """
    source = files.notebooks_folder()
    is_clone = folder.resolve() == source.resolve()
    went_well = True
    if not is_clone:
        data = [source / "atlas.csv", *filter(Path.is_file, source.glob("evidence/*"))]
        make_folder(folder)
        copies: Contents = {x.relative_to(source).as_posix(): files.read(x, _LARGEST) for x in data}
        went_well = write_all(folder, copies)
    jobs = [(source / name, None if is_clone else folder) for name in NOTEBOOKS]
    jobs += [(path, None) for path in more]
    for path, copy_to in jobs:
        try:
            went_well &= _renew(path, copy_to)
        except TictacError as error:
            print(error, file=sys.stderr, flush=True)
            went_well = False
    return went_well


def _renew(path: Path, copy_to: Path | None) -> bool:
    """Run a notebook, and store it with its new outputs: in its own place, or as a copy.

    Returns False if the copy could not be written.
    """
    before = files.read(path, _LARGEST)
    text = nbformat.writes(run(path, copy_to or path.parent)) + "\n"
    print(f"{path.name}: ran", flush=True)
    if copy_to:
        return write_all(copy_to, {path.name: text})
    if files.read(path, _LARGEST) != before:
        print(f"Kept {path} as it is, because it was saved meanwhile.")
    elif text.encode() != before.replace(b"\r\n", b"\n"):
        files.write(path, text.encode())
    return True


def read(path: Path) -> Any:
    try:
        return nbformat.reads(files.read(path, _LARGEST).decode(), as_version=4)
    except _UNREADABLE as error:
        cause = error.cause if isinstance(error, TictacError) else f"{path.name} is not a notebook"
        raise TictacError(cause, "restore it from a fresh copy") from None


def run(path: Path, folder: Path) -> Any:
    """The notebook at `path`, run in `folder`, with outputs fit to store. Writes nothing."""
    notebook = read(path)
    stored = {key: data["image/png"] for key, data in _pictures(notebook)}
    started: list[int] = []
    try:
        _execute(notebook, folder, lambda cell, cell_index: started.append(cell_index))
    except (CellExecutionError, RuntimeError, OSError) as error:
        if not started:
            raise TictacError(
                f"{path.name}: its kernel did not start ({error})", "try python -m ipykernel"
            ) from None
        cause = f"{error.ename}: {error.evalue}" if isinstance(error, CellExecutionError) else error
        code = re.sub("(?m)^", "    ", notebook.cells[started[-1]].source)
        raise TictacError(
            f"{path.name}: cell {started[-1] + 1} failed with {cause}\n{code}\n"
            "The stored copy is unchanged."
        ) from None
    notebook.metadata["language_info"] = {"name": "python"}  # no version, since that varies
    notebook.metadata.pop("widgets", None)
    keep_stills(notebook)
    for key, data in _pictures(notebook):  # one whose pixels are the same keeps its bytes
        data["image/png"] = stored.get(key, data["image/png"])
    return notebook


def _pictures(notebook: Any) -> Iterator[tuple[bytes, Any]]:
    """The data of each output that has a PNG, after that picture's fingerprint."""
    for output in (x for cell in notebook.cells for x in cell.get("outputs", ())):
        with suppress(KeyError, ValueError):  # it has none, or one that is cut off
            yield fingerprint(b64decode(output["data"]["image/png"])), output["data"]


def _execute(notebook: Any, folder: Path, before_cell: Callable[..., None]) -> None:
    # Or ipykernel 6 warns about its debugger: in the kernel, and here, where it is looked up.
    os.environ.setdefault("PYDEVD_DISABLE_FILE_VALIDATION", "1")
    # With no folders to search, the only kernel is this Python's, whatever the user has installed.
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(
        notebook,
        km=manager,
        timeout=None,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        on_cell_execute=before_cell,
        shutdown_kernel="immediate",
        log=logging.Logger("unheard", logging.CRITICAL),  # we report its failures ourselves
    )

    async def execute(env: dict[str, str]) -> None:
        asyncio.get_running_loop().set_exception_handler(lambda *_: None)
        await client.async_start_new_kernel(cwd=str(folder), env=env)
        await client.async_start_new_kernel_client()
        await client.async_execute(cleanup_kc=True)

    def run_to_the_end(env: dict[str, str]) -> None:
        # pyzmq warns about the loop that Windows would choose.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(execute(env))

    # On a thread, because on the main one nbclient takes over the signals and ends in a traceback.
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile,
        ThreadPoolExecutor(1) as pool,
    ):
        if os.name == "posix" and len(profile) < 80:  # a socket's path must be short
            manager.transport, manager.ip = "ipc", f"{profile}/kernel"
        elif manager.has_trait("transport_encryption") and zmq.has("curve"):
            manager.transport_encryption = "auto"  # or the kernel warns of plain TCP
        env = os.environ | {"IPYTHONDIR": profile, "TQDM_DISABLE": "1"}
        work = pool.submit(run_to_the_end, env)
        try:
            while not work.done():
                wait([work], 0.2)
        finally:
            while not work.done():  # interrupted: end the kernel, as soon as there is one
                if process := getattr(manager.provisioner, "process", None):
                    process.kill()
                wait([work], 0.1)
        work.result()

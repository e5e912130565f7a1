"""A file is written whole or not at all."""

import errno
import os
import signal
import subprocess
import sys
import tracemalloc
from contextlib import nullcontext
from pathlib import Path

import pytest
from samples import posix_only

from tictac import TictacError
from tictac.support import files


@pytest.mark.parametrize(
    ("fault", "seen"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "No space"), TictacError)],
)
def test_an_interrupt_or_a_full_disk_leaves_the_old_file(tmp_path, monkeypatch, fault, seen):
    def fail(descriptor):
        raise fault

    (path := tmp_path / "kept").write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(seen):
        files.write(path, b"new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_read_only_file_a_folder_and_a_device_are_not_replaced(tmp_path):
    (log := tmp_path / "log").write_text("old")
    for path in tmp_path, os.devnull:
        with pytest.raises(TictacError, match="device or pipe"):
            files.write(path, b"new")
    log.chmod(0o444)
    with pytest.raises(TictacError, match="read-only"):
        files.write(log, b"new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_read_only_file_of_our_own_is_replaced_as_windows_allows_it(tmp_path, monkeypatch):
    rename = Path.replace

    def as_on_windows(draft, target):
        if not target.stat().st_mode & 0o200:
            raise PermissionError(errno.EACCES, "Access is denied")
        return rename(draft, target)

    (path := tmp_path / "list").write_text("old")
    path.chmod(0o444)
    monkeypatch.setattr(Path, "replace", as_on_windows)
    with files.replacing(path, even_if_read_only=True) as file:
        file.write(b"new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["new"]


def test_a_file_that_is_open_elsewhere_is_replaced_whole_or_kept_whole(tmp_path):
    (path := tmp_path / "open").write_text("old")
    refused = pytest.raises(TictacError, match="close it in any other program")
    with path.open(), refused if os.name == "nt" else nullcontext():
        files.write(path, b"new")
    assert [x.read_text() for x in tmp_path.iterdir()] == ["old" if os.name == "nt" else "new"]


@posix_only("named pipes and /dev/fd")
def test_a_pipe_and_an_open_stream_are_not_replaced(tmp_path):
    (log := tmp_path / "log").write_text("old")
    os.mkfifo(pipe := tmp_path / "pipe")
    with log.open("a") as stream:
        for path in pipe, f"/dev/fd/{stream.fileno()}":
            with pytest.raises(TictacError, match="device or pipe"):
                files.write(path, b"new")
    assert log.read_text() == "old" and pipe.is_fifo() and len(list(tmp_path.iterdir())) == 2


@posix_only("signals that a process can answer")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_to_the_command_line_leaves_no_litter(tmp_path, name):
    number = signal.Signals[name]
    code = f"import os; os.fsync = lambda _: os.kill(os.getpid(), {number:d})\n"
    code += "import tictac.__main__"
    command = [sys.executable, "-c", code, "export", "t", "--cols", "1"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert done.returncode == 128 + number
    assert not list(tmp_path.iterdir()) and b"Traceback" not in done.stderr


def test_a_file_that_cannot_be_replaced_may_be_open_elsewhere(tmp_path, monkeypatch):
    def refuse(draft, target):  # as Windows does
        raise PermissionError(errno.EACCES, "Access is denied")

    monkeypatch.setattr(type(tmp_path), "replace", refuse)
    with pytest.raises(TictacError, match="close it in any other program"):
        files.write(tmp_path / "open.pdf", b"new")


def test_reading_takes_memory_for_the_file_and_not_for_its_limit(tmp_path):
    (path := tmp_path / "file").write_bytes(data := os.urandom(3_000_000))
    tracemalloc.start()
    try:
        assert files.read(path, 10**9) == data
        assert tracemalloc.get_traced_memory()[1] < 5 * len(data)
    finally:
        tracemalloc.stop()
    assert files.read(path, len(data)) == data
    with pytest.raises(TictacError, match="over the limit"):
        files.read(path, len(data) - 1)

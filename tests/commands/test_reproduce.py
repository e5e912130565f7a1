import asyncio
import re
import signal
import subprocess
import sys
import tempfile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from samples import outputs, posix_only

from tictac.commands import gallery, reproduce
from tictac.commands.cli import main
from tictac.support import files


@pytest.fixture
def source(tmp_path, monkeypatch):
    """A stand-in for the notebooks that come with the package."""
    (folder := tmp_path / "notebooks").mkdir()
    (folder / "atlas.csv").write_text("rows\n")
    monkeypatch.setattr(files, "notebooks_folder", lambda: folder)
    monkeypatch.setattr(reproduce, "NOTEBOOKS", ["01-a.ipynb"])
    monkeypatch.setattr(gallery, "render", lambda out: True)
    return folder


def write(path, *cells):
    nbformat.write(new_notebook(cells=[new_code_cell(code) for code in cells]), path)


def test_a_failing_notebook_is_reported_with_its_cell_and_kept(source, capsys):
    write(path := source / "01-a.ipynb", "1", "assert 2 + 2 == 5")
    before = path.read_bytes()
    assert main(["reproduce"]) == 1
    assert re.search(
        "01-a.ipynb: cell 2 failed with AssertionError.*2 == 5", capsys.readouterr().err, re.S
    )
    assert path.read_bytes() == before


@pytest.mark.slow
def test_only_the_projects_notebooks_and_those_named_are_run(source):
    for name in "01-a", "01-a-Copy1", "07-mine":
        write(source / f"{name}.ipynb", "1")
    assert main(["reproduce", str(source / "07-mine.ipynb")]) == 0
    ran = [path.stem for path in source.glob("*.ipynb") if outputs(nbformat.read(path, 4))]
    assert sorted(ran) == ["01-a", "07-mine"]


@pytest.mark.slow
@posix_only("signals that a process can answer")
@pytest.mark.parametrize(
    ("number", "starting"),
    [(signal.SIGINT, False), (signal.SIGTERM, True), (0, False), (0, True)],
)
def test_a_signal_or_a_dead_kernel_ends_in_a_plain_report(source, number, starting):
    fault = f"import os, time; os.kill(os.getppid(), {number:d})\n"
    fault += f"time.sleep({60 if number else 0}); os._exit(1)"
    write(path := source / "01-a.ipynb", fault)
    if starting:  # the kernel is `python -m ipykernel_launcher`, run in this folder
        (source / "ipykernel_launcher.py").write_text(fault)
    before = path.read_bytes()
    code = (
        "import sys; from tictac.commands import cli, gallery, reproduce\n"
        "reproduce.NOTEBOOKS, gallery.render = [], str; sys.exit(cli.main())"
    )
    done = subprocess.run(
        [sys.executable, "-c", code, "reproduce", path], capture_output=True, text=True, timeout=50
    )
    assert done.returncode == (128 + number if number else 1) and path.read_bytes() == before
    assert "Traceback" not in done.stderr and done.stderr.startswith(("tictac: inter", "01-a"))


def test_a_kernel_on_tcp_does_not_warn(source, monkeypatch, capfd):
    (long := source / ("x" * 80)).mkdir()  # too long for a socket, so TCP is used, as on Windows
    monkeypatch.setattr(tempfile, "tempdir", str(long))
    write(path := source / "01-a.ipynb", "1")
    assert outputs(reproduce.run(path, source)) and capfd.readouterr().err == ""


@pytest.mark.slow
def test_a_second_run_changes_no_byte(source):
    slow = "import tictac.support.progress\ntictac.support.progress.PATIENCE = -1\nprint(1)"
    plot = "import matplotlib.pyplot as plt\nplt.close(plt.figure())\n"  # starts the inline backend
    write(
        path := source / "01-a.ipynb", slow, "tictac.explore()", plot + "tictac.figures.verdict()"
    )
    runs = [(reproduce.run_all(source), path.read_bytes()) for _ in range(2)]
    assert runs[0] == runs[1]
    kinds = [sorted(output.get("data", [])) for output in outputs(nbformat.read(path, 4))]
    assert kinds == [[], ["image/png", "text/plain"], ["image/png", "text/plain"]]
    assert outputs(nbformat.read(path, 4))[-1].metadata["image/png"]["width"] > 600


@pytest.mark.slow
def test_a_picture_with_the_same_pixels_leaves_its_notebook_untouched(source, monkeypatch):
    code = """import io, os, IPython.display, PIL.Image
level, colour = os.environ["PICTURE"].split()
PIL.Image.new("RGB", (50, 50), colour).save(file := io.BytesIO(), "png", compress_level=int(level))
IPython.display.Image(file.getvalue())"""
    write(path := source / "01-a.ipynb", code)
    seen = []
    for picture in "0 red", "9 red", "9 blue":
        monkeypatch.setenv("PICTURE", picture)
        assert reproduce.run_all(source)
        seen.append((path.read_bytes(), path.stat().st_mtime_ns))
    assert seen[0] == seen[1] and seen[1][0] != seen[2][0]


def test_the_loop_is_one_that_pyzmq_can_use_whatever_the_system_would_choose(source, monkeypatch):
    monkeypatch.setattr(asyncio.events, "new_event_loop", None)
    write(path := source / "01-a.ipynb", "1")
    assert outputs(reproduce.run(path, source))


@pytest.mark.slow
def test_copies_are_upgraded_unless_the_user_has_changed_them(source, tmp_path, capsys):
    copy, atlas = tmp_path / "out" / "01-a.ipynb", tmp_path / "out" / "atlas.csv"
    for code in "1", "2":
        write(source / copy.name, code)
        (source / atlas.name).write_text(code)
        assert reproduce.run_all(copy.parent) and "Kept" not in capsys.readouterr().out
        assert outputs(nbformat.read(copy, 4))[0].data["text/plain"] == code == atlas.read_text()
    copy.write_text(mine := copy.read_text().replace('"metadata": {}', '"metadata": {"a": 1}'))
    atlas.write_text("")
    assert reproduce.run_all(copy.parent) and capsys.readouterr().out.count("Kept") == 2
    assert (copy.read_text(), atlas.read_text()) == (mine, "")

"""No command replaces a file that the user has made or edited."""

import errno
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zlib
from functools import partial
from hashlib import sha256
from pathlib import Path
from types import SimpleNamespace

import pytest
from samples import ROOT, posix_only

from tictac import Board, TictacError, draw_board
from tictac.commands import folders, gallery, site
from tictac.commands.cli import main


@pytest.fixture
def render(tmp_path, capsys):
    """Runs `tictac figures`, and gives the names that it says it kept."""

    def run(words, status=0):
        assert main(["figures", *words.split(), "--out", str(tmp_path)]) == status
        return re.findall(
            r"Kept .*[/\\](\S+), which.*delete it to get a new", capsys.readouterr().out
        )

    return run


@pytest.fixture
def small_site(monkeypatch):
    monkeypatch.setattr(site, "NOTEBOOKS", ["06-play.ipynb"])
    monkeypatch.setattr(site.pages, "steps", lambda: "steps")
    for page in "play", "explore":
        monkeypatch.setitem(site.pages.PAGES, page, lambda: "a page")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("[!.]*.*")}


@pytest.mark.parametrize("name", ["verdict.svg", "README.md"])
@pytest.mark.parametrize("edited", [False, True], ids=["made", "edited"])
def test_a_users_file_is_kept_every_time_and_the_rest_is_written(name, edited, render, tmp_path):
    if edited:
        render("verdict --format svg png")
    with (tmp_path / name).open("a") as file:
        file.write("mine")
    mine = (tmp_path / name).read_bytes()
    for _ in range(2):
        assert render("verdict --format svg png") == [name]
        assert (tmp_path / name).read_bytes() == mine and len(contents(tmp_path)) == 3
    (tmp_path / name).unlink()
    assert render("verdict --format svg png") == [] and b"mine" not in contents(tmp_path)[name]


def test_restyling_replaces_what_is_untouched_even_if_the_index_is_edited(render, tmp_path):
    drawn = set()
    for theme, kept in (
        ("light", []),
        ("dark", []),
        ("grey", ["README.md"]),
        ("light", ["README.md"]),
    ):
        if theme == "grey":
            (index := tmp_path / "README.md").write_text("My notes\n" + index.read_text())
        assert render(f"verdict --format svg --theme {theme}") == kept
        drawn.add((tmp_path / "verdict.svg").read_bytes())
    assert len(drawn) == 3 and index.read_text().startswith("My notes\n")


def test_a_file_that_is_saved_during_the_work_is_kept(render, tmp_path, monkeypatch):
    def save_meanwhile(name, options):
        (tmp_path / "README.md").write_text("mine")
        return {"verdict.svg": "drawn"}

    monkeypatch.setattr(gallery, "files_of", save_meanwhile)
    assert render("verdict") == ["README.md"]
    assert contents(tmp_path) == {"README.md": b"mine", "verdict.svg": b"drawn"}


def test_two_runs_at_once_lose_nothing_from_the_list(render, monkeypatch):
    def with_another_run(name, options):
        if name == "method" and options.style.theme == "light":
            render("verdict")
        return {f"{name}.svg": options.style.theme}

    monkeypatch.setattr(gallery, "files_of", with_another_run)
    assert render("method") == render("method verdict --theme dark") == []


def test_a_gallery_that_failed_halfway_can_be_restyled(render, tmp_path, monkeypatch):
    rename = Path.replace

    def fail_on_the_pdf(draft, target):
        if target.suffix == ".pdf":
            raise PermissionError(13, "The file is in use")
        return rename(draft, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", fail_on_the_pdf)
        render("verdict", status=2)
    assert render("verdict --theme dark") == [] and len(contents(tmp_path)) == 4


def test_an_index_of_the_users_own_leaves_no_figure_stale(render, tmp_path):
    (tmp_path / "README.md").write_text("mine")
    assert render("verdict --format svg") == ["README.md"]
    light = contents(tmp_path)
    assert render("verdict --format svg --theme dark") == ["README.md"]
    assert contents(tmp_path)["verdict.svg"] != light["verdict.svg"]
    assert contents(tmp_path)["README.md"] == b"mine"


def with_crlf(folder):
    """As Git's `core.autocrlf` checks a folder out."""
    for path in folder.iterdir():
        if b"\0" not in (data := path.read_bytes()):
            path.write_bytes(data.replace(b"\n", b"\r\n"))


def test_line_ends_are_no_edit_and_a_file_that_is_the_same_is_not_touched(render, tmp_path):
    def stamps():
        return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in files}

    render("verdict --format svg png")
    with_crlf(tmp_path)
    files = [tmp_path / name for name in (*contents(tmp_path), ".tictac-files")]
    before = stamps()
    assert render("verdict --format svg png") == [] and stamps() == before
    assert render("verdict --format svg png --names Ann Bob") == []
    assert b"Ann to move" in contents(tmp_path)["verdict.svg"]


def test_a_picture_that_another_system_compressed_is_not_rewritten(tmp_path, monkeypatch):
    def pictures(figure, level):
        packer = zlib.compressobj
        with monkeypatch.context() as patch:
            patch.setattr(zlib, "compressobj", lambda *_: packer(level))
            patch.setattr(zlib, "compress", partial(zlib.compress, level=level))
            png = figure.as_bytes("png", pil_kwargs={"compress_level": level})
            return {"a.png": png, "a.pdf": figure.as_bytes("pdf")}

    def stored():
        return {path: path.read_bytes() for path in tmp_path.iterdir()}

    here, there = (pictures(draw_board(Board()), level) for level in (1, 9))
    assert all(here[name] != there[name] for name in here)
    folders.write_all(tmp_path, here)
    before = stored()
    assert folders.write_all(tmp_path, there) and stored() == before
    other = pictures(draw_board(Board().after("b2")), 9)
    assert folders.write_all(tmp_path, other) and contents(tmp_path) == other


def test_a_folder_that_refuses_a_new_file_is_asked_once(tmp_path, monkeypatch):
    def refuse(*_, **__):
        asked.append(1)
        assert len(asked) == 1
        raise PermissionError(errno.EACCES, "Access is denied")

    asked = []
    monkeypatch.setattr(
        tempfile, "_os", SimpleNamespace(**vars(os) | {"name": "nt", "open": refuse})
    )
    monkeypatch.setattr(os, "open", refuse)
    with pytest.raises(TictacError, match="make it writable"):
        folders.make_folder(tmp_path)


def test_a_kept_file_is_said_to_differ_only_if_tictac_wrote_one(tmp_path, capsys):
    folders.write_all(tmp_path, {"edited": "ours"})
    for name in "edited", "made":
        (tmp_path / name).write_text("mine")
    folders.write_all(tmp_path, {"edited": "new", "made": "new"})
    edited, made = capsys.readouterr().out.splitlines()
    assert "differs from what tictac last wrote" in edited and "not in the list" in made


KILLED = """
import os, sys
from pathlib import Path
from tictac.commands.folders import write_all
rename, left = Path.replace, iter(range(int(sys.argv[2]), -1, -1))
Path.replace = lambda *paths: rename(*paths) if next(left) else os._exit(9)
write_all(Path(sys.argv[1]), dict.fromkeys(["a.txt", "b.txt", "mine.txt"], "second"))
"""


@pytest.mark.parametrize("renames", range(4))
def test_a_kill_at_any_point_leaves_nothing_stale_and_loses_no_edit(renames, tmp_path):
    names = ["a.txt", "b.txt", "mine.txt"]
    folders.write_all(tmp_path, dict.fromkeys(names, "first"))
    (tmp_path / "mine.txt").write_text("mine")
    assert subprocess.call([sys.executable, "-c", KILLED, tmp_path, str(renames)]) == 9
    folders.write_all(tmp_path, dict.fromkeys(names, "third"))
    assert contents(tmp_path) == {"a.txt": b"third", "b.txt": b"third", "mine.txt": b"mine"}


def test_two_processes_at_once_lose_no_digest(tmp_path):
    code = """
import sys
from pathlib import Path
from tictac.commands.folders import write_all
for n in range(40):
    write_all(Path(sys.argv[1]), {f"{sys.argv[2]}{n}.txt": "old", "both.txt": sys.argv[2]})
"""
    runs = [subprocess.Popen([sys.executable, "-c", code, tmp_path, name]) for name in "ab"]
    assert [run.wait() for run in runs] == [0, 0]
    folders.write_all(tmp_path, dict.fromkeys(contents(tmp_path), "new"))
    assert list(contents(tmp_path).values()) == [b"new"] * 81


@pytest.mark.parametrize("crlf", [False, True])
@pytest.mark.parametrize("edited", [[], ["README.md"], ["lengths.svg"]])
def test_a_folder_that_0_5_0_made(edited, crlf, render, tmp_path):
    shutil.copytree(ROOT / "tests/released/gallery", tmp_path, dirs_exist_ok=True)
    for name in edited:
        (tmp_path / name).write_bytes(b"mine\n" + (tmp_path / name).read_bytes())
    if crlf:
        with_crlf(tmp_path)
    old = contents(tmp_path)
    for theme in "dark", "grey":
        assert render(f"lengths --format svg --theme {theme}") == edited
    assert [name for name, data in contents(tmp_path).items() if data == old[name]] == edited


@pytest.mark.parametrize("text", ["{", "[]", '{"format": 3, "files": {}}', '{"format": 2}'])
def test_a_damaged_list_is_refused_and_nothing_is_written(text, tmp_path):
    (tmp_path / ".tictac-files").write_text(text)
    with pytest.raises(TictacError, match="restore or delete it"):
        folders.write_all(tmp_path, {"a.txt": "new"})
    assert contents(tmp_path) == {} and (tmp_path / ".tictac-files").read_text() == text


def test_the_stored_gallery_is_as_its_list_says():
    listed = json.loads((ROOT / "figures" / ".tictac-files").read_bytes())["files"]
    assert {"README.md", "verdict.png", "verdict.svg", "verdict.pdf"} < set(listed)
    for name in listed:
        assert sha256((ROOT / "figures" / name).read_bytes()).hexdigest()[:16] == listed[name]


@pytest.mark.parametrize("name", ["index.html", "06-play.html", "play.html"])
def test_an_edited_page_of_the_site_is_kept(name, small_site, tmp_path, capsys):
    site.build(tmp_path)
    (tmp_path / name).write_bytes(mine := b"<h1>My blog</h1>" + (tmp_path / name).read_bytes())
    assert main(["site", "--out", str(tmp_path)]) == 0 and (tmp_path / name).read_bytes() == mine
    assert re.findall(r"Kept .*[/\\](\S+),", capsys.readouterr().out) == [name]


def test_a_site_that_fails_leaves_the_old_one_whole(small_site, tmp_path, monkeypatch):
    def fail():
        raise TictacError("the last page failed")

    site.build(tmp_path)
    before = contents(tmp_path)
    monkeypatch.setattr(site, "INDEX", "# Changed {chapters}")
    monkeypatch.setattr(site.pages, "steps", fail)
    with pytest.raises(TictacError, match="last page"):
        site.build(tmp_path)
    assert contents(tmp_path) == before


@posix_only("flock")
def test_a_disk_with_no_locks_is_written_all_the_same(render, tmp_path, monkeypatch):
    def no_locks(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr("fcntl.flock", no_locks)
    monkeypatch.setattr(folders, "_LOCK_SECONDS", 0.2)
    assert render("verdict --format svg") == [] and len(contents(tmp_path)) == 2


def test_a_read_only_file_is_named_and_stops_no_other(render, tmp_path, capsys):
    render("verdict --format png svg")
    light = contents(tmp_path)
    (tmp_path / "verdict.png").chmod(0o444)
    words = ["figures", "verdict", "--format", "png", "svg", "--theme", "dark"]
    assert main([*words, "--out", str(tmp_path)]) == 2
    assert re.search("verdict.png.*read-only; make it writable", capsys.readouterr().err)
    assert [name for name, data in contents(tmp_path).items() if data != light[name]] == [
        "verdict.svg"
    ]
    (tmp_path / "verdict.png").chmod(0o644)
    assert render("verdict --format png svg --theme dark") == []
    assert contents(tmp_path)["verdict.png"] != light["verdict.png"]


AS_ANOTHER_ACCOUNT = """
import os, sys
from pathlib import Path
from tictac.commands import cli, gallery

gallery.files_of = lambda name, options: print("Rendered") or {f"{name}.svg": options.style.theme}
folder = Path(sys.argv[1])
(shared := folder / "shared").mkdir()
assert cli.main(["figures", "method", "--out", str(shared)]) == 0
(folder / "closed").mkdir(0o555)
shared.chmod(0o777)
for path in shared.iterdir():
    path.chmod(0o444)
if os.geteuid() == 0:  # to whom no file is read-only
    os.setuid(65534)
for out in "shared", "closed":
    words = ["figures", "method", "verdict", "--theme", "dark", "--out", str(folder / out)]
    print(f"Into {out}:", flush=True)
    print("Status", cli.main(words), flush=True)
"""


@pytest.mark.slow
@posix_only("setuid")
def test_a_shared_folder_is_written_and_a_read_only_one_is_refused_before_the_work():
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name)).chmod(0o755)
        command = [sys.executable, "-c", AS_ANOTHER_ACCOUNT, folder]
        said = subprocess.check_output(command, stderr=subprocess.STDOUT, text=True)
        shared, closed = said.split("Into shared:")[1].split("Into closed:")
        assert "method.svg': it is read-only" in shared and "lock" not in shared
        assert (folder / "shared/verdict.svg").read_text() == "dark"
        assert "verdict.svg" in (folder / "shared/.tictac-files").read_text()
        assert "make it writable" in closed and "Status 2" in closed and "Rendered" not in closed

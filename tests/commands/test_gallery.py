"""`tictac figures`."""

import io
import re

import matplotlib.pyplot as plt
import pytest
from PIL import Image
from samples import ROOT, saved

from tictac import (
    figures,
    game_tree,
    openings,
)
from tictac.commands import gallery
from tictac.commands.cli import main
from tictac.drawing import steps


@pytest.mark.slow
def test_the_gallery(tmp_path, tictac):
    assert tictac("figures", "--out", "all").returncode == 0
    made = list((folder := tmp_path / "all").rglob("[!.]*.*"))
    assert len(made) == 12 * 3 + 6 * 3 + 6
    for path in made:
        data, name = path.read_bytes(), path.relative_to(folder)
        if path.suffix == ".pdf":
            assert b"/FontFile2" in data and b"/Type3" not in data
        elif path.suffix not in (
            ".png",
            ".svg",
            ".gif",
        ):  # pictures may differ between kinds of machine
            stored = (ROOT / "figures" / name).read_bytes()
            assert data == stored, name
    links = re.findall(r"\]\((.*?)\)", (folder / "README.md").read_text("utf-8"))
    assert len(links) > 20 and all((folder / link).exists() for link in links)
    gif = (folder / "method.gif").read_bytes()
    assert gif == steps.animation(game_tree(figures.LATE), None) and len(gif) < 300_000
    assert Image.open(io.BytesIO(gif)).n_frames == 5
    for name, entry in gallery.FIGURES.items():  # this process orders its sets in another way
        figure = entry.draw()
        for kind in gallery.FORMATS if name == "method" else ["svg"]:
            assert saved(figure, kind) == (folder / f"{name}.{kind}").read_bytes(), name


@pytest.mark.slow
def test_the_gallery_takes_a_style(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(gallery, "NAMES", ("verdict", "poster", "tables"))
    monkeypatch.setattr(gallery, "TABLES", {"openings": openings})
    options = ["--width", "3.4", "--theme", "dark", "--format", "png", "--names", "P1", "P2"]
    assert main(["figures", "--out", str(tmp_path), *options]) == 0
    assert "poster does not fit" in capsys.readouterr().out
    image = plt.imread(tmp_path / "verdict.png")
    assert image.shape[1] == 3.4 * 300 and image[0, 0, :3].max() < 0.1
    assert (
        main(["figures", "verdict", "--out", str(tmp_path), "--transparent", "--format", "png"])
        == 0
    )
    assert plt.imread(tmp_path / "verdict.png")[0, 0, 3] == 0
    assert "P1 wins" in (tmp_path / "tables" / "openings.md").read_text("utf-8")
    assert main(["figures", "--out", str(tmp_path), *options, "poster"]) == 2


@pytest.mark.parametrize("names", [["Smith, J", "Lee, K"], ["-X", "-O"]])
def test_names_with_commas_or_dashes(names, tmp_path):
    options = ["--out", str(tmp_path), "--format", "svg", "--names", *names, "verdict"]
    assert main(["figures", *options]) == 0
    assert f"<!-- {names[0]} to move -->" in (tmp_path / "verdict.svg").read_text("utf-8")


@pytest.mark.slow
def test_a_gallery_for_slides_leaves_only_the_poster_at_another_size(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(gallery, "NAMES", ("method", "poster"))
    options = ["--width", "13.3", "--height", "7.5", "--size", "20", "--format", "svg"]
    assert main(["figures", "--out", str(tmp_path), *options]) == 0
    assert re.findall(r"(\w+) does not fit", capsys.readouterr().out) == ["poster"]
    assert (
        float(re.search(r'height="([\d.]+)pt', (tmp_path / "method.svg").read_text("utf-8"))[1])
        <= 540
    )

"""Tables as LaTeX and Markdown."""

import re
import shutil
import subprocess
from fractions import Fraction

import matplotlib
import pandas as pd
import pytest
from test_printing import OURS

from tictac import (
    Board,
    LimitError,
    Style,
    TictacError,
    draw_board,
    figures,
    openings,
    tables,
)
from tictac.tables import typeset


def test_tables_fit_to_print():
    latex, markdown = tables.to_latex(table := openings(fold=True)), tables.to_markdown(table)
    assert r"X wins & 14,652 & 14,232 & 15,648 \\" in latex and "_" not in latex + markdown
    assert "| X wins, share | 52.8% |" in markdown and "| X wins, chance | 60.7% |" in markdown
    near = pd.DataFrame({"draws_chance": [Fraction(1, 9999), Fraction(9998, 9999), Fraction(1)]})
    assert tables.to_markdown(near).split()[8::3] == ["&lt;0.1%", "&gt;99.9%", "100.0%"]
    assert "a win for P1" in tables.to_latex(
        tables.who_can_force(), style=Style(names=("P1", "P2"))
    )
    odd = pd.DataFrame({"a|<b>": [r"[$\x_1$] & *"]})
    assert r"{[}\$\textbackslash{}x\_1\$] \& {*}" in tables.to_latex(odd)
    assert tables.to_markdown(odd).startswith(r"| a\|&lt;b&gt; |")


def test_only_our_names_get_our_headings_and_formats():
    theirs = pd.DataFrame(
        {"value": [1, 2024], "market_share": [0.5, 50.0], "goal": ["corner", "DRAW"]}
    )
    assert tables.to_markdown(theirs).splitlines()[::2] == [
        "| value | market\\_share | Goal |",
        "| 1 | 0.5 | corner |",
    ]
    assert "2024 & 50.0 & DRAW" in tables.to_latex(theirs)
    mixed = tables.games_by_length().assign(value=1, odds=Fraction(1, 3))[
        ["chance", "value", "odds"]
    ]
    assert tables.to_markdown(mixed).splitlines()[:3:2] == [
        "| Moves | Chance | value | odds |",
        "| 5 | 9.5% | 1 | 1/3 |",
    ]
    for table, caption in (
        (pd.DataFrame({"wins": {"a1": 1}}), "wins"),
        (openings()[["games"]], "Games"),
        (openings()[["grade", "hypothesis"]], "Hypothesis"),
    ):
        texts = [text.get_text() for text in figures.cells(table).axes[0].texts]
        assert caption in texts
    assert "grade" not in texts
    joined = openings(fold=True)[["x_wins_chance"]].join(pd.Series(1, ["edge"], name="mine"))
    assert "| corner | 60.7% | – |" in tables.to_markdown(joined)
    with pytest.raises(TictacError, match="True or False"):
        draw_board(Board(), lines=["a1 b1 c1"])
    with pytest.raises(TictacError, match="a1 twice"):
        figures.cells(pd.DataFrame({"n": [1, 2]}, ["a1", "A1"]))


@pytest.mark.parametrize("name", ["X_WINS", "<b>bot</b>", "corner"])
def test_a_strategys_name_stays_as_given(name):
    def bot(board):
        return board.moves[0]

    bot.__name__ = name
    table = tables.matchups([bot], [bot], Board(2, 2, 2))
    assert table.index[0] == (name, name)
    assert name.replace("<", "&lt;").replace(">", "&gt;") in tables.to_markdown(table).replace(
        "\\", ""
    )


def test_latex_makes_no_ligatures_of_a_users_text():
    latex = tables.to_latex(pd.DataFrame({"a, b": ["x--y ''q'' \"q\" !` ,,"]}))
    assert "a, b" in latex and not re.search("--|''|\"|`|,,", latex)


@pytest.mark.parametrize("form", [tables.to_markdown, tables.to_latex])
def test_only_the_default_row_labels_are_left_out(form):
    counts = pd.DataFrame({"n": ["a", "b", "c"]})
    assert not re.search("[012]", form(counts))
    for index in pd.RangeIndex(5, 8), pd.RangeIndex(0, 15, 7), pd.RangeIndex(7, 4, -1):
        assert "7" in form(counts.set_axis(index)) and "7" in form(counts.n.set_axis(index))
    assert "7" in form(pd.Series({5: "a", 6: "b", 7: "c"}))


def test_line_ends_and_commas_in_a_users_text():
    table = openings(fold=True)[["x_wins_share"]].assign(**{"mine, all": "a\rb\u2028c\0"})
    assert len(tables.to_markdown(table).splitlines()) == 5
    assert "mine, all" in (latex := tables.to_latex(table)) and r"& a b c  \\" in latex


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on PATH")
def test_latex_fits_the_width_that_it_is_given(tmp_path):
    styles = Style(3.4), Style(6.5), Style(3.4, size=8), Style(4.5, size=12, names=("MMM", "WW"))
    cases = [(table, style) for table in [make() for make in OURS.values()] for style in styles]
    boxes = "".join(
        rf"\sbox0{{{tables.to_latex(table, style=style).strip()}}}\typeout{{WIDTH \the\wd0}}" + "\n"
        for table, style in cases
    )
    start = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "t.tex").write_text(start + boxes + r"\end{document}", encoding="utf-8")
    log = subprocess.check_output(["pdflatex", "-halt-on-error", "t"], cwd=tmp_path, text=True)
    widths = [float(points) / 72.27 for points in re.findall(r"WIDTH ([\d.]+)pt", log)]
    assert all(1 < width <= style.width for width, (_, style) in zip(widths, cases, strict=True))


def test_a_table_that_is_split_keeps_every_cell_and_one_that_cannot_be_is_refused():
    whole, split = (tables.to_latex(openings(), style=Style(width)) for width in (None, 3.4))
    assert re.findall(r"\d+,\d+", whole).count("14,652") == split.count("14,652") == 4
    assert sorted(re.findall(r"[\d.]+\\%", whole)) == sorted(re.findall(r"[\d.]+\\%", split))
    assert split.count("\nb2 &") == split.count("toprule") > 1
    with pytest.raises(LimitError, match="use a width of"):
        tables.to_latex(openings(), style=Style(0.5))


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on PATH")
def test_a_hole_and_a_users_name_stay_text_in_a_pgf_file(tmp_path):
    chart = figures.lengths(Board(holes="b2"), style=Style(names=("A&B", "50%_")))
    with matplotlib.rc_context({"pgf.texsystem": "pdflatex", "pgf.rcfonts": False}):
        chart.savefig(tmp_path / "chart.pgf")
    assert r"/.\#./" in (tmp_path / "chart.pgf").read_text("utf-8")
    page = r"\documentclass{article}\usepackage{pgf}\begin{document}\input{chart.pgf}\end{document}"
    (tmp_path / "t.tex").write_text(page, encoding="utf-8")
    subprocess.check_output(["pdflatex", "-halt-on-error", "t"], cwd=tmp_path)
    assert any("/.#./" in text.get_text() for text in chart.axes[0].texts)


def test_long_texts_get_the_width_that_short_ones_do_not_need():
    table = tables.known().drop(columns="where")
    latex = tables.to_latex(table, style=Style(width=7))
    assert len(table) < latex.count(r"\\") <= 44  # a page of the article class has 46 lines


def test_fitting_measures_each_column_a_fixed_number_of_times(monkeypatch):
    measured, points = [], typeset._points
    monkeypatch.setattr(typeset, "_points", lambda x, size: measured.extend(x) or points(x, size))
    table = pd.DataFrame([["Some words that make a rather long sentence"] * 16] * 2)
    assert tables.to_latex(table, style=Style(width=20)).count("toprule") == 1
    assert len(measured) < 16 * 40

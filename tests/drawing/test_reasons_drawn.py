"""What `draw_reason` shows, and the figure's own `show`."""

import re
import subprocess
import sys
from fractions import Fraction

import pytest
from follower import follower_of
from matplotlib.figure import Figure
from naive import flat
from samples import DRAW, O, X
from test_style import assert_fit_to_print

from tictac import Board, Style, TictacError, draw_board, draw_reason, explain, figures
from tictac.drawing import reasons

NAMES = Style(3.4, names=("Alice", "Bob"))


def said(figure):
    return " ".join(text.get_text() for text in figure.axes[0].texts)


@pytest.fixture
def panel_of(monkeypatch):
    def draw(*question):
        shown, paint = [], reasons.paint_strip
        monkeypatch.setattr(reasons, "paint_strip", lambda *x: shown.extend(x[1]) or paint(*x))
        figure = draw_reason(explain(*question))
        return shown[-1], said(figure)

    return draw


def test_each_kind_shows_what_to_play(panel_of):
    mirror, _ = panel_of(Board())
    assert (mirror.board, mirror.lit) == (Board().after("b2"), ["b2"])
    assert mirror.notes["a1"] == mirror.notes["c3"] != mirror.notes["b1"]
    pairing, _ = panel_of(Board(1, 9))
    assert (pairing.lit, len(pairing.bars)) == (["a1"], 4)
    crowding, words = panel_of(Board(4, 4, 4), "O", O)
    assert (crowding.lit, crowding.notes["a1"], crowding.notes["b1"]) == (["a1"], "3", "2")
    assert "divided by 16" in words
    several, _ = panel_of(Board().after("b1"))
    assert (several.lit, several.notes) == (["a2", "c2", "a3", "c3"], {"a2": "take"})
    spare, _ = panel_of(Board().after("a1"))
    assert (spare.lit, spare.notes["a3"]) == (["c2"], "spare")
    assert spare.pairs == (("b1", "b3"), ("c1", "c3"), ("a2", "b2"))


def test_a_tables_usual_answer_is_lit_and_the_others_have_arrows(panel_of):
    answers, words = panel_of(Board(3, 4))
    assert (answers.lit, answers.notes) == (["a2"], {"a2": "→d2"})
    assert "O's answer to a move in any unmarked cell" in words and "An arrow gives O's" in words
    answers, _ = panel_of(board := Board.parse("XX./O../..O"), "O", lambda end: end.outcome == X)
    assert answers.notes.pop("c1") == "ends"
    for move in set(board.moves) - {"c1"}:
        answer = answers.notes.get(move, answers.lit[0]).removeprefix("→")
        assert explain(board.after(move, answer)).holds


def test_a_drawn_weight_keeps_its_sign(panel_of):
    board = Board.parse("O.../..../XXOO/OXX.", k=4, first="O")
    reason = explain(board, "O", DRAW)
    follower = follower_of(reason, board, DRAW)
    assert reason.argument == "crowding" and follower.follow(reason.why)
    panel, words = panel_of(board, "O", DRAW)
    unit = int(re.search(r"divided by (\d+)", words)[1])
    drawn = {cell: Fraction(int(note), unit) for cell, note in panel.notes.items()}
    assert drawn == follower.weights(flat(board)) and min(drawn.values()) < 0 < max(drawn.values())


@pytest.mark.parametrize(
    "question",
    [(Board(),), (Board(1, 9),), (Board(4, 4, 4), "O", O), (Board(3, 4),), (Board(k=2), "X", X)],
    ids=repr,
)
def test_the_words_are_under_the_board_with_the_players_names(question):
    reason = explain(*question)
    assert said(draw_reason(reason)).endswith(str(reason))
    named = said(draw_reason(reason, style=NAMES))
    assert "Alice" in named and not {"X", "O"} & set(
        named.replace("'", " ").replace(".", " ").split()
    )


def test_without_its_text_a_reason_is_its_board_and_key_and_three_fit_across_a_page():
    figure = Figure(figsize=(6.5, 2.6), layout="constrained")
    boards = Board(), Board().after("a1"), Board(3, 4)
    for ax, board in zip(figure.subplots(1, 3), boards, strict=True):
        draw_reason(explain(board), ax, text=False, style=Style())  # with a style, it must fit
    assert_fit_to_print(figure)
    assert "X's move" in said(figure) and "force" not in said(figure)
    with pytest.raises(TictacError, match="text must be True or False"):
        draw_reason(explain(Board()), text="no")


def test_the_figure_of_pairings_shows_those_of_the_proof(monkeypatch):
    shown, paint = [], figures.paint_strip
    monkeypatch.setattr(figures, "paint_strip", lambda *x: shown.extend(x[1]) or paint(*x))
    figures.pairings()
    assert [(str(x.board), " ".join(map("".join, x.pairs))) for x in shown[-4:]] == [
        ("X../..O/...", "b1b3 c1c3 a2b2"),
        (".X./O.O/.X.", "a1a3 c1c3"),
        (".X./O.X/O..", "c1b2 b3c3"),
        (".../.../...", "a1b1 c1c2 a2a3 b3c3"),
    ]


def test_a_picture_says_that_o_moves_first_and_never_counts_players_as_marks():
    assert "Bob moves first" in said(draw_board(Board(first="O"), style=NAMES))
    assert "4 in a row; O moves first" in said(draw_board(Board(4, 4, 4, "O")))
    assert "first" not in said(draw_board(Board()))
    assert "one Alice" not in said(figures.torus(style=NAMES))
    with pytest.raises(TictacError, match="explain"):
        draw_reason(Board())


SHOW = """
import matplotlib.pyplot as plt
from matplotlib.backend_bases import FigureManagerBase
from tictac import Board, draw_tree, game_tree
FigureManagerBase.show = lambda manager: print(manager.canvas.figure is figure)
plt.switch_backend("agg")
figure = draw_tree(game_tree(Board(), 1))
print(plt.get_fignums())
figure.show()
figure.show()
print(plt.get_fignums())
closed = figure.canvas.manager
plt.close("all")
plt.show = lambda: print("waits")
figure.show()
print(plt.get_fignums(), figure.canvas.manager is closed)
"""


@pytest.mark.slow
def test_show_gives_a_figure_one_window_of_pyplots():
    assert subprocess.check_output([sys.executable, "-c", SHOW], text=True).split() == [
        *("[]", "True", "True", "[1]", "waits", "[1]", "False")
    ]


@pytest.mark.slow
def test_in_a_notebook_show_displays_a_figure_once():
    import nbclient
    from nbformat import v4

    code = "from tictac import *\nfor n in 3, 4:\n    draw_board(Board(n, n)).show()"
    (cell,) = nbclient.execute(v4.new_notebook(cells=[v4.new_code_cell(code)])).cells
    assert [sorted(x.data) for x in cell.outputs] == [["image/png", "text/plain"]] * 2

"""`play`, without a browser."""

import re
import sys
from random import Random

import pytest
from clicking import choose, click, notes, shown
from samples import DRAW, O, X
from traitlets import TraitError

from tictac import Board, TictacError, can_force, play
from tictac.engine import sweeps
from tictac.strategies import loser
from tictac.widgets.views import controls


def finish(widget):
    while widget.board.moves:
        click(widget, widget.board.moves[0])
    return widget.board


def test_a_match_keeps_score_and_undo_takes_a_result_back():
    end = finish(widget := play(seed=1))
    assert "won 1, drawn 0" in shown(widget, "score")
    click(widget, "undo")
    assert "won 0" in shown(widget, "score") and finish(widget) == end
    click(widget, "new")
    assert finish(widget) == end and "won 2" in shown(widget, "score")


def test_two_lines_at_once_are_named_apart():
    click(widget := play(Board.parse("XXO/O.O/OXX"), opponent="anywhere"), "b2")
    assert "You won, with b1 b2 b3 and a1 b2 c3." in repr(widget)


def test_seeds():
    ends = [finish(play(side="O", opponent="random", seed=seed)) for seed in (1, 1, 2)]
    assert ends[0] == ends[1] != ends[2]
    widget, seeds = play(side="O", opponent="random"), set()
    for _ in range(9):
        click(widget, "new")
        seeds.add(shown(widget, "seed"))
    click(widget, "seed", "new", seed="2")
    assert len(seeds) > 1 and finish(widget) == ends[2]
    click(widget, "seed", seed="two")
    assert "whole number in Seed" in shown(widget, "error")


def test_hints_escape_and_fate_names_the_slip():
    widget = play(seed=0)
    while widget.board.moves:
        click(widget, "hint")
        click(widget, next(cell for cell, note in notes(widget).items() if note == "hint"))
    assert widget.board.outcome == DRAW
    click(widget, "new", "b2")
    click(widget, slip := next(m for m in widget.board.moves if m not in loser(widget.board)))
    finish(widget)
    click(widget, "fate")
    assert f"At move 3, when you played {slip}" in repr(widget)
    click(widget, "hint")
    assert "At move 3" in repr(widget) and not shown(widget, "hint")
    assert "won 1, drawn 1 and lost 0" in shown(widget, "score")


def test_enter_in_a_seed_that_is_unchanged_keeps_the_game_and_the_seed():
    click(widget := play(), "a1")
    board, seed = widget.board, shown(widget, "seed")
    click(widget, "seed")
    click(widget, "seed", seed=f" {seed}")
    assert widget.board == board
    click(widget, "new")
    assert shown(widget, "seed") == seed


@pytest.mark.parametrize("opponent", ["loser", "lightest", "contrary"])
def test_fate_is_the_last_slip_against_every_opponent_that_tries_to_lose(opponent):
    def doomed(board):
        return can_force(board, "O", X)

    widget, chance, answers = play(opponent=opponent, seed=0), Random(0), set()
    for _ in range(60):
        click(widget, "new")
        while widget.board.moves:
            assert not shown(widget, "fate")
            click(widget, chance.choice(widget.board.moves))
        assert shown(widget, "fate")
        click(widget, "fate")
        answers.add(answer := shown(widget, "status"))
        boards = widget._state.game.boards
        if widget.board.outcome == X:
            last_safe = max(i for i, board in enumerate(boards) if not doomed(board))
            assert answer.startswith(f"At move {last_safe + 1},")
        else:
            assert "never was" in answer and ("missed" in answer) == any(map(doomed, boards))
    assert len(answers) > 5


@pytest.mark.parametrize("side", "XO")
@pytest.mark.parametrize(
    ("opponent", "never"), [("loser", {"X": O, "O": X}), ("winner", {"X": X, "O": O})]
)
def test_no_click_solves_again(side, opponent, never):
    sweeps._tables.clear()
    widget = play(Board(4, 4, 4), side=side, opponent=opponent, seed=0)
    solved = set(sweeps._tables)
    for _ in range(2):
        click(widget, "new")
        for _ in range(8):
            click(widget, "hint", *widget.board.moves[:1])
        assert widget.board.outcome not in (None, never[side]) and not shown(widget, "error")
    assert set(sweeps._tables) == solved


def test_a_failing_opponent_is_reported_and_the_move_taken_back():
    click(widget := play(opponent=lambda board: "<i>"), "a1")
    assert widget.board == Board() and "'<i>' is not a cell" in shown(widget, "error")
    with pytest.raises(TictacError, match="not a strategy"):
        play(opponent="nobody")


def test_the_mirror_has_its_own_name_and_says_which_side_it_needs():
    with pytest.raises(TictacError, match=r"must open in the centre.*the other side"):
        play(opponent="mirror", side="X")
    choose(widget := play(opponent="mirror"), "side", "X")
    assert "mirror" in controls(widget._view)["opponent"]["options"]
    assert re.search("must open in the centre.*the other side", shown(widget, "error"))
    click(widget, "a1")
    assert widget.board == Board().after("b2 a1 c3")


@pytest.mark.parametrize(
    ("board", "side"),
    [(Board(), "O"), (Board(first="O"), "X"), (Board(2, 4), "X"), (Board(2, 4, first="O"), "O")],
    ids=repr,
)
def test_against_the_mirror_the_user_gets_the_side_that_can_be_played(board, side):
    widget = play(board, opponent="mirror")
    assert f"Your move, as {side}" in repr(widget)
    click(widget, "a1")
    assert widget.board["a1"] == side and not shown(widget, "error")


@pytest.mark.parametrize("name", ["seed", "a1"])
def test_an_empty_seed_is_a_random_one(name):
    widget, seeds = play(seed=1), set()
    click(widget, name, seed=" ")
    assert not shown(widget, "error") and widget.board.ply == 2 * (name == "a1")
    for _ in range(5):
        click(widget, "new")
        seeds.add(shown(widget, "seed"))
    assert len(seeds) > 1


def test_an_opponent_that_exits_does_not_end_the_kernel():
    click(widget := play(opponent=lambda board: sys.exit(1)), "b2")
    assert shown(widget, "error") == "SystemExit: 1" and widget.board == Board()


@pytest.mark.parametrize("seed", ["", "5"])
def test_a_change_of_seed_drops_no_game_that_is_under_way(seed):
    click(widget := play(opponent="random", seed=1), "a1")
    click(same := play(opponent="random", seed=1), "a1")
    click(widget, "seed", seed=seed)  # which a click elsewhere sends
    assert "This game keeps its seed" in shown(widget, "notice") + shown(widget, "status")
    assert widget.board == same.board and finish(widget) == finish(same)
    if seed:
        click(widget, "new")
        assert finish(widget) == finish(play(opponent="random", seed=5))


def test_the_board_of_a_game_can_be_observed_but_not_set():
    widget, boards = play(seed=1), []
    widget.observe(lambda change: boards.append(change.new.ply), "board")
    click(widget, "a1", "hint", "undo")
    assert boards == [2, 0]
    with pytest.raises(TraitError, match="read-only"):
        widget.board = Board()

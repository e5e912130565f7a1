import re
import warnings
from collections import Counter
from functools import partial

import pytest
from naive import Naive, flat, results
from samples import DRAW, GOALS, O, X

from tictac import (
    Board,
    LimitError,
    TictacError,
    audit,
    can_force,
    explain,
    games,
    positions,
    propagate,
    prove,
    soonest,
)


@pytest.mark.slow
def test_every_game_once():
    found = list(games(Board()))
    assert len(set(found)) == len(found) == 255_168
    assert Counter(map(len, found)) == {5: 1440, 6: 5328, 7: 47952, 8: 72576, 9: 127872}
    endings = Counter(Board().after(*game).outcome for game in found)
    assert endings == {X: 131_184, DRAW: 46_080, O: 77_904}
    assert list(games(Board.parse("XXX/OO./..."))) == [()]


@pytest.mark.slow
def test_games_are_lazy_on_the_largest_board():
    assert len(next(games(Board(26, 26, 26)))) > 600


@pytest.mark.parametrize("player", "XO")
def test_propagate_agrees_with_the_naive_solver_on_every_position_and_goal(player):
    naive = Naive()
    for goal in GOALS:
        mark = propagate(Board(), player, goal)
        assert len(mark) == 5478
        assert mark == {board: naive.force(flat(board), player, results(goal)) for board in mark}


def test_the_hypothesis():
    mark = propagate(Board(), "O", X)
    assert mark[Board()] is False and sum(mark.values()) == 3600
    assert [move for move in Board().moves if not mark[Board().after(move)]] == ["b2"]


def test_a_predicate_is_a_goal():
    def diagonal(board):
        return board["b2"] == "X" and [
            line for line in board.completed if line[0] + line[2] in ("a1c3", "c1a3")
        ]

    assert can_force(Board(), "X", diagonal) is False
    assert can_force(Board.parse("XO./OX./..."), "X", diagonal) is True
    assert propagate(Board(), "O", lambda board: board.outcome == X) == propagate(Board(), "O", X)


def test_a_goal_that_mistakes_the_board_for_its_outcome_is_refused():
    with pytest.raises(TictacError, match="outcome"):
        can_force(Board().after("a1"), "O", lambda ending: ending == X)


@pytest.mark.slow
def test_the_budget_refuses_and_can_be_raised():
    assert len(positions(Board(), budget=5478)) == 5478
    assert len(positions(Board(3, 4, 4))) == 142_231
    with pytest.raises(LimitError, match="5,477 positions"):
        propagate(Board(), "O", X, budget=5477)
    with pytest.raises(LimitError, match="budget"):
        can_force(Board(26, 26, 5), "O", lambda board: True)


@pytest.mark.parametrize("ask", [propagate, can_force])
@pytest.mark.parametrize(
    "question",
    [("...", "O", X), (Board(), 1, X), (Board(), "O", "X"), (Board(), "O", 1), (Board(), X, "O")],
)
def test_wrong_types(ask, question):
    with pytest.raises(TictacError, match="is not a"):
        ask(*question)


@pytest.mark.parametrize(
    "ask", [propagate, can_force, soonest, prove, partial(audit, lambda board: board.moves)]
)
def test_a_goal_that_never_returns_anything_gets_a_warning(ask):
    late = Board.parse("XOX/.O./X.O")
    with pytest.warns(UserWarning, match="None at every ending"):
        ask(late, "O", lambda board: None)
    with warnings.catch_warnings(action="error"):
        ask(late, "O", lambda board: board.outcome == X or None)


def test_the_cure_for_a_budget_has_a_number_to_try():
    with pytest.raises(LimitError, match="say to 8_000"):
        positions(Board(), budget=2000)
    with pytest.raises(LimitError, match="say to 2_000"):
        can_force(Board(6, 6), "O", X, budget=500)


@pytest.mark.parametrize(
    "goal",
    [
        lambda b: (b[c] == "X" for c in ("a1", "a2", "a3")),
        lambda b: [b[c] == "X" for c in ("a1", "a2", "a3")],
        lambda b: (b["a1"] == "X", b["a2"] == "X"),
        lambda b: filter(b.__getitem__, b.cells),
        lambda b: b.canonical,
        lambda b: lambda: False,
    ],
)
@pytest.mark.parametrize("ask", [propagate, can_force, explain, prove, soonest])
def test_an_answer_that_is_true_whatever_the_board_is_refused(goal, ask):
    with pytest.raises(TictacError, match="would count as true whatever is on the board"):
        ask(Board.parse("XOX/.O./X.O"), "O", goal)


def test_other_answers_count_as_python_counts_them():
    late = Board.parse("XOX/.O./X.O")
    for goal in (lambda b: b.completed), (lambda b: re.search("X..\\WX..\\WX", str(b))):
        assert propagate(late, "O", goal) == propagate(late, "O", lambda b, g=goal: bool(g(b)))

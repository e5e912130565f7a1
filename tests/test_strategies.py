from fractions import Fraction as F

import pytest
from naive import flat, twin
from samples import DRAW, MIDDLE, OTHER, SMALL, O, X

from tictac import (
    Board,
    Game,
    StrategyError,
    audit,
    can_force,
    play_game,
    positions,
)
from tictac.strategies import anywhere, contrary, lightest, loser, mirror, weights, winner


@pytest.mark.slow
@pytest.mark.parametrize("start", SMALL + MIDDLE + OTHER, ids=repr)
def test_winner_and_loser_agree_with_the_naive_players_on_every_position(start):
    naive = twin(start)
    for board in positions(start):
        assert winner(board) == naive.best(flat(board), naive.score)
        assert loser(board) == naive.best(flat(board), naive.losing)


def test_winner_where_other_programs_went_wrong():
    assert winner(Board.parse(".X./.O./OXX")) == ["c1"]
    assert winner(Board.parse("XXO/OX./O..")) == ["b3", "c3"]
    assert winner(Board.parse("OX./.O./...", first="O")) == ["c3"]
    assert {play_game(winner, winner, seed=s).boards[-1].outcome for s in range(30)} == {DRAW}


@pytest.mark.slow
def test_guarantees_and_odds():
    assert audit(winner, Board(), "X", ~O).holds and audit(winner, Board(), "O", ~X).holds
    for strategy, player, goal, outcome, odds in [
        (loser, "O", ~O, X, F(944, 945)),
        (loser, "X", ~X, O, F(29, 48)),
        (lightest, "O", ~O, X, F(188, 189)),
        (contrary, "O", ~O, X, F(944, 945)),
    ]:
        result = audit(strategy, Board(), player, goal)
        assert result.holds and result.counterexample is None and result.chance[outcome] == odds


@pytest.mark.slow
def test_loser_on_larger_boards():
    assert audit(loser, Board(3, 4).after("a1"), "O", X).holds
    for start in Board(4, 4), Board(3, 6):  # at the limit of exact odds, and above it
        assert {play_game(anywhere, loser, start, seed=s).boards[-1].outcome for s in range(8)} == {
            X
        }
    board = Board(3, 6).after("a1")
    assert loser(board) == [m for m in board.moves if can_force(board.after(m), "O", X)]


@pytest.mark.parametrize(("rule", "missed"), [(lightest, [".X./X.O/..."]), (contrary, [])])
def test_forced_losses_that_a_rule_misses(rule, missed):
    found = set()

    def watched(board):
        if can_force(board, "O", X) and not all(
            can_force(board.after(m), "O", X) for m in rule(board)
        ):
            found.add(board.canonical())
        return rule(board)

    audit(watched, Board(), "O", ~O)
    assert found == {Board.parse(text).canonical() for text in missed}


def test_weights():
    assert weights(Board.parse(".X./X.O/...")) == {
        "a1": 5,
        "c1": 6,
        "b2": 4,
        "a3": 4,
        "b3": 3,
        "c3": 5,
    }


@pytest.mark.slow
def test_mirror():
    assert audit(mirror, Board(), "X", ~X).games == {X: 0, DRAW: 192, O: 168}
    wide = audit(mirror, Board(3, 5, 4), "X", ~X)
    assert wide.holds and wide.positions == 12_112
    assert not audit(mirror, Board(3, 5, 3), "X", ~X).holds
    for even in Board(3, 4), Board(holes="b2"), Board(2, 4, first="O"):
        assert audit(mirror, even, even.first.other, ~even.first.other.wins).holds
    for board, cause in [
        (Board(3, 4), "no centre"),
        (Board(3, 4).after("a1 b1 c1"), "not followed"),
        (Board().after("b2"), "must open in the centre"),
        (Board().after("a1"), "must open in the centre"),
        (Board().after("b2", "a1", "b1", "c1"), "not followed"),
        (Board().after("b2", "a1", "b1", "c3"), "taken"),
        (Board().after("a1", "c3"), "taken"),
    ]:
        with pytest.raises(StrategyError, match=cause):
            mirror(board)


@pytest.mark.parametrize("strategy", [anywhere, contrary, lightest, loser, mirror, winner])
def test_no_move_on_a_finished_board(strategy):
    assert strategy(Board.parse("XXX/OO./...")) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    "board",
    [
        Board(4, 6).after("a1 f4 b1 e4"),
        Board(3, 7).after("a1 g3 b1 f3"),
        Board(8, 8, wrap=True).after("a1 e1 b1 f1"),
    ],
    ids=repr,
)
def test_a_doomed_loser_completes_no_line_while_another_cell_is_free(board):
    assert not can_force(board, "X", ~X) and board.after("c1").outcome == X
    assert loser(board) == [move for move, child in board.children() if child.outcome is None]


def test_a_games_outcome_is_that_of_its_last_board():
    assert Game(Board(), "a1 a2 b1 b2 c1").outcome == X and Game(Board(), "a1").outcome is None
    assert Game(Board.parse("XXX/OO./..."), ()).outcome == X

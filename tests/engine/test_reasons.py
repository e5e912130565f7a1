"""A reason is a claim: its verdict, its strategy, its pairs and its words are all checked."""

import gc
import pickle
import re
import weakref
from collections import Counter
from functools import cache
from itertools import product
from random import Random

import pytest
from follower import follower_of
from naive import flat, results, twin
from samples import DRAW, GOALS, MIDDLE, OTHER, O, X, middle_game, one_of_each_class

from tictac import (
    Board,
    LimitError,
    Player,
    StrategyError,
    TictacError,
    audit,
    can_force,
    explain,
    play_game,
    positions,
)
from tictac.engine import claims, plans
from tictac.engine.reasons import Reason
from tictac.engine.search import arguments, kernel, searcher
from tictac.rules.board import geometry_of
from tictac.strategies import anywhere, loser, winner

STARTS = [
    Board(),
    Board(2, 4, 2),
    Board(2, 4, first="O"),
    Board(1, 7),
    Board(2, 4, wrap=True),
    Board(wrap=True, first="O", holes="a1 c3"),
    Board(holes="b2"),
    Board(1, 5),
    Board.parse("OXOXX/OOOX./X.X.X/..XOO", k=4),
    *MIDDLE[4:8:2],
    *OTHER[1:5],
]


def gets_its_way(naive, reason, wanted):
    """As an audit, but on the naive game. It returns the test of a position."""

    @cache
    def holds_at(board):
        if result := naive.result(flat(board)):
            return result in wanted
        moves = reason.strategy(board) if board.to_move is reason.prover else board.moves
        return all(holds_at(board.after(move)) for move in moves)

    return holds_at


@pytest.mark.slow
@pytest.mark.parametrize("start", STARTS, ids=repr)
def test_every_reason_at_every_position(start):
    naive, kinds = twin(start), Counter()
    for board, goal in product(one_of_each_class(positions(start)), GOALS):
        reason, denial = explain(board, "O", goal), explain(board, "X", ~goal)
        assert reason.holds == naive.force(flat(board), "O", results(goal)) != denial.holds
        assert reason.prover == ("O" if reason.holds else "X") == denial.prover
        assert (reason.why, reason.pairs) == (denial.why, denial.pairs)
        assert (reason.basis == "argument") == (reason.argument is not None)
        kinds[reason.argument] += 1
        wanted = results(goal if reason.holds else ~goal)
        if 0 < len(goal) < 3 or board == start:
            assert gets_its_way(naive, reason, wanted)(board), (board, goal)
            follower = follower_of(reason, board, goal, naive)
            assert follower.follow(reason.why), (board, goal, reason)
            follower.check_strategy(reason.strategy, board)
            if reason.argument == "crowding":  # as its picture shows them
                assert reason.found.weights() == follower.weights(flat(board))
            pairs = {frozenset(pair) for pair in follower.partner.items()}
            assert (set(map(frozenset, reason.pairs)), reason.spare) == (pairs, follower.spare)
    assert len(kinds) > 1, kinds


@pytest.mark.parametrize("method", ["table", "search"])
def test_a_third_of_the_classes_of_tic_tac_toe_with_every_goal(method):
    """The quick form of the test above, which also runs on other versions of the libraries."""
    naive, kinds = twin(Board()), Counter()
    for board, goal in product(one_of_each_class(positions(Board()))[::3], GOALS):
        reason = Reason(claims.Claim(board, "O", goal, method=method))
        assert reason.holds == naive.force(flat(board), "O", results(goal)), (board, goal)
        follower = follower_of(reason, board, goal, naive)
        assert follower.follow(reason.why), (board, goal, reason)
        follower.check_strategy(reason.strategy, board)
        kinds[reason.argument] += 1
    assert len(kinds) == 5, kinds


def test_the_answers_of_a_table_are_few_and_its_length_is_that_of_the_longest_game():
    board = Board(3, 4).after("a1 b1 d3 c1")
    naive, timed = twin(board), 0
    for position in one_of_each_class(positions(board))[:40]:
        reason = explain(position, "O", lambda end: end.outcome == X)
        assert follower_of(reason, position, X, naive).follow(reason.why), (position, reason)
        timed += "hurries" in reason.why
    assert timed


def test_a_reason_keeps_no_board_alive():
    cells = Board(15, 15).cells
    first = weakref.ref(geometry_of(board := Board(15, 15, 9, holes=cells[:2])))
    explain(board)
    for n in range(2, 90):
        explain(board := Board(1, 26, 9, holes=[(0, n % 20), (0, 20 + n // 20)]))
    gc.collect()
    assert first() is None


@pytest.mark.slow
@pytest.mark.parametrize("rule", ["CROWDING", "PAIRING"])
def test_each_arguments_strategy_passes_an_audit_also_where_another_is_preferred(rule):
    audited = Counter()
    for seed, goal in product(range(60), GOALS[1:-1]):
        board = middle_game(4, 4, 4, 7 + seed % 4, seed)
        found = arguments.by_argument(board, goal, getattr(kernel, rule))
        if found and found.kind == rule.lower():
            target = goal if found.prover is board.to_move else ~goal
            assert audit(plans.Plan(board, target, found).move, board, found.prover, target).holds
            audited[target, found.prover is board.to_move] += 1
    assert len(audited) == 6, audited


def test_a_plan_has_a_move_only_where_that_keeps_its_promise():
    """Also off its own line of play, since `loser` and `winner` ask it there."""
    moves = Counter()
    asked = [(Board(), X), (Board(2, 4, 3), X), (Board(1, 7), X), (Board(2, 4), ~DRAW)]
    for start, goal in [*asked, (Board().after("a1"), X), (Board(first="O"), X)]:
        reason = explain(start, "O", goal)
        target = goal if reason.holds else ~goal
        quick = plans.plan_for(start, Player.O, goal)
        for board in positions(start):
            if quick and (move := quick.with_all_cells_paired.move(board)):
                assert can_force(board.after(move), reason.prover, target), board
            try:
                (move,) = reason.strategy(board)
            except ValueError:
                moves["none"] += 1
                continue
            assert can_force(board.after(move), reason.prover, target), board
            moves[reason.argument] += 1
    assert min(moves.values()) > 50 and len(moves) == 3


@pytest.mark.parametrize(
    ("board", "player", "goal", "argument", "words"),
    [
        (Board(), "O", X, "mirror", "^O cannot force X to win. X moves next, and takes b2. "),
        (Board(8, 8, wrap=True), "O", X, "mirror", "shift of 4 columns.*No draw gives"),
        (Board().after("b1 a2 c2"), "O", X, "pairing", "takes a3.*After a3, no draw is possible"),
        (Board(6, 6, wrap=True), "O", X, "mirror", "No draw is possible from here, so X must"),
        (Board(6, 4, wrap=True), "O", X, "mirror", "shift of 3 rows and 2 columns"),
        (Board.parse("O..X/..../.X.."), "O", ~O, "mirror", "takes c3.*from left to right"),
        (Board(4, 5, 5), "O", X, "pairing", "X pairs d1–e1, .*needs both cells of a pair.$"),
        (Board(4, 4, 4), "O", O, "crowding", "crowding, is 5/8, which is under the bound of 1"),
        (Board.parse("XX./OO./..."), "X", X, "immediate", "takes c1. That ends the game"),
        (Board.parse("XXX/OO./..."), "O", X, "immediate", "has ended in a win for X"),
        (Board(3, 4), "O", X, None, "O answers with a2, or d2 if X has taken a2.*within 11 moves"),
        (Board().after("b1"), "O", X, None, "that work are a2, c2, a3 and c3, and the others fail"),
        (Board().after("b1 a2"), "O", X, None, "has taken c2. No short argument"),
        (Board().after("a1"), "O", X, "pairing", "takes c2.*b1–b3, c1–c3 and a2–b2. O leaves a3"),
        (Board(first="O"), "O", X, "pairing", "O moves next. X pairs .* X leaves b2"),
        (Board(3, 4).after("a1 d2"), "O", X, "pairing", "b1–c3, c1–b3, d1–a3, a2–d3 and b2–c2"),
        (Board.parse("OX../...."), "O", X, "pairing", "takes a2. After that, X pairs c1–d1"),
        (Board(1, 9), "O", X, "pairing", "X moves next, and takes a1"),
        (Board(6, 6, 5), "O", X, None, "^O cannot .* takes [af][16]. That cell works.* a search"),
        (Board(), "O", lambda end: end.ply == 9, None, "No short argument.*every position"),
    ],
)
def test_the_words(board, player, goal, argument, words):
    reason = explain(board, player, goal)
    assert reason.argument == argument and re.search(words, str(reason))


def test_the_words_take_a_pair_of_names():
    reason = explain(Board())
    assert reason.in_words() == str(reason)
    assert reason.in_words(("P1", "P2")) == str(reason).replace("X", "P1").replace("O", "P2")
    for names in "XO", ("P1",), ("P1", "P1"), {"X": "P1", "O": "P2"}:
        with pytest.raises(TictacError, match="give two"):
            reason.in_words(names)


def test_a_reason_as_a_value():
    reason = explain(Board())
    assert reason.pairs == (("a1", "c3"), ("b1", "b3"), ("c1", "a3"), ("a2", "c2"))
    assert audit(reason.strategy, Board(), "X", ~X).games == {X: 0, DRAW: 192, O: 168}
    assert str(pickle.loads(pickle.dumps(reason))) == str(reason)
    assert reason._repr_mimebundle_()[0]["image/png"].startswith("iVBOR")
    with pytest.raises(TictacError, match="holds"):
        bool(reason)
    for astray in Board().after("b2"), Board().after("a1 b2"), Board(3, 4):
        with pytest.raises(StrategyError, match="follow it as X"):
            reason.strategy(astray)


@pytest.mark.slow
def test_a_searched_reason_says_so_and_can_be_played():
    reason = explain(Board(3, 7))
    assert (reason.holds, reason.basis, reason.argument) == (True, "search", None)
    for seed in range(3):
        assert play_game(loser, reason.strategy, Board(3, 7), seed=seed).boards[-1].outcome == X
    with pytest.raises(LimitError, match="budget of 10 nodes"):
        explain(Board(5, 5), budget=10)


@pytest.mark.slow
@pytest.mark.parametrize("board", [Board(3, 7), Board(4, 6), Board(5, 5).after("a1")], ids=str)
def test_the_words_of_a_searched_reason_cost_no_second_search(board):
    can_force(board, "O", X)
    alone = sum(one.nodes for one in searcher._searchers)
    searcher._searchers.clear()
    assert re.search("answers .. with|takes", explain(board).why)
    assert 50_000 < alone <= sum(one.nodes for one in searcher._searchers) < alone + 1000


@pytest.mark.slow
def test_the_budget_of_an_audit_counts_the_work_of_weighing_lines(monkeypatch):
    chance, cells = Random(0), Board(26, 26).cells
    board = Board(26, 26, lines=[chance.sample(cells, 20) for _ in range(5000)])
    reason, weighings = explain(board), []
    assert reason.argument == "crowding"
    needs = plans.harmful_needs
    monkeypatch.setattr(plans, "harmful_needs", lambda *x: weighings.append(1) or needs(*x))
    with pytest.raises(LimitError, match="budget"):
        audit(reason.strategy, board, "X", ~X, budget=20_000)
    assert len(weighings) < 25  # each goes through 100,000 cells


def hostile(wanted):
    """It crowds the top rows, ends the game if it can as it wants, and otherwise keeps it going."""
    chance = Random(0)

    def play(board):
        quiet = []
        for move in chance.sample(board.moves, min(40, len(board.moves))) + list(board.moves[:9]):
            if (ending := board.after(move).outcome) is None:
                quiet.append(move)
            elif ending in wanted:
                return move
        return min(quiet or board.moves, key=lambda move: (int(move[1:]), move))

    return play


@pytest.mark.slow
@pytest.mark.parametrize(
    ("board", "player", "goal", "argument"),
    [
        (Board(26, 26, wrap=True), "O", X, "mirror"),
        (Board(26, 26, 9), "X", ~X, "pairing"),
        (Board(26, 26, 9), "O", DRAW, "pairing"),
    ],
    ids=["mirror", "tile", "tile for a draw"],
)
def test_whole_games_on_the_largest_board_ask_no_solver(board, player, goal, argument, monkeypatch):
    reason = explain(board, player, goal)
    assert reason.holds and reason.argument == argument
    monkeypatch.setattr(plans, "by_argument", None)
    monkeypatch.setattr(claims.Claim, "within", None)
    lengths = []
    for opponent in anywhere, hostile(~goal):
        sides = (reason.strategy, opponent) if player == "X" else (opponent, reason.strategy)
        lengths.append(len(game := play_game(*sides, board, seed=1)))
        assert game.boards[-1].outcome in goal
    assert max(lengths) > 200


@pytest.mark.slow
def test_nine_in_a_row_needs_no_search_and_eight_is_refused():
    for size in (9, 9), (12, 15), (17, 17), (26, 25), (26, 26):
        reason = explain(board := Board(*size, 9), "O", O)
        assert not reason.holds and not can_force(board, "O", X, budget=1)
        partner = dict(reason.pairs) | {two: one for one, two in reason.pairs}
        assert len(partner) == 2 * len(reason.pairs)
        assert all(any(partner.get(cell) in line for cell in line) for line in board.lines)
    assert not searcher._searchers
    with pytest.raises(LimitError):
        explain(Board(17, 17, 8))
    assert not arguments._tiled(Board(17, 17, 9), arguments.needs_of(Board(17, 17, 8))["X"])


@pytest.mark.slow
def test_the_players_follow_an_argument_to_the_end_of_a_large_game():
    assert play_game(anywhere, loser, Board(26, 26, wrap=True), seed=0).boards[-1].outcome == X
    nine = Board(12, 12, 9)
    assert play_game(loser, anywhere, nine, seed=0).boards[-1].outcome in ~X
    assert play_game(hostile(X), winner, nine).boards[-1].outcome in ~X

"""Games and audits, with strategies as users write them."""

import pickle
import random
import re
from functools import cache
from itertools import cycle

import numpy as np
import pytest
from samples import DRAW, MIDDLE, ROOT, O, X

from tictac import (
    Board,
    BoardError,
    Game,
    LimitError,
    MoveError,
    Outcome,
    StrategyError,
    TictacError,
    audit,
    census,
    game_tree,
    games,
    play_game,
    tables,
)
from tictac.strategies import anywhere, contrary, lightest, loser, mirror, winner


@pytest.mark.parametrize("start", [Board(), Board(2, 4, first="O"), MIDDLE[0]], ids=repr)
def test_auditing_every_move_is_a_census(start):
    result, counts = audit(anywhere, start, "O", ~Outcome(0)), census(start)
    for name in "games", "chance", "positions", "nodes":
        assert getattr(result, name) == getattr(counts, name)


@pytest.mark.parametrize("goal", [X, ~X, ~DRAW, ~O])
def test_the_counterexample_is_a_shortest_game(goal):
    start = Board().after("a1", "b1")
    game = audit(anywhere, start, "X", goal).counterexample
    misses = [g for g in games(start) if start.after(*g).outcome not in goal]
    assert game in misses and len(game) == min(map(len, misses))
    assert pickle.loads(pickle.dumps(game)).boards == game.boards


def test_what_a_strategy_may_return():
    expected = audit(lambda b: [b.moves[0]], Board(), "X", X).games
    for strategy in [
        lambda b: b.moves[0].upper(),
        lambda b: divmod(b.cells.index(b.moves[0]), 3),
        lambda b: (b.moves[0], divmod(b.cells.index(b.moves[0]), 3)),
        lambda b: {b.moves[0]},
        lambda b: iter(b.moves[:1]),
    ]:
        assert audit(strategy, Board(), "X", X).games == expected


@pytest.mark.parametrize(
    "answer",
    [
        None,
        [],
        "",
        "b2",
        "z9",
        4,
        [0, 2],
        ["a1", None],
        {"b2": 1},
        {"a1": 0},
        {"a1": -1},
        {"a1": "1"},
        {"a1": float("nan")},
        cycle(["b2"]),
    ],
)
def test_a_bad_answer_names_the_position(answer):
    with pytest.raises(StrategyError, match=r"\.\.\./\.X\./\.\.\."):
        audit(lambda board: answer, Board().after("b2"), "O", X)


def test_audit_refusals():
    with pytest.raises(LimitError):
        audit(mirror, Board(5, 5, 4), "X", ~X, budget=1000)
    with pytest.raises(TictacError, match="holds"):
        bool(audit(mirror, Board(), "X", ~X))
    with pytest.raises(ZeroDivisionError) as caught:
        audit(lambda board: 1 / 0, Board(), "X", X)
    assert ".../.../..." in caught.value.__notes__[0]


def test_a_failed_audit_is_a_picture_and_a_sound_one_a_sentence():
    assert (
        audit(anywhere, Board(2, 2, 2), "X", O)
        ._repr_mimebundle_()[0]["image/png"]
        .startswith("iVBOR")
    )
    assert audit(anywhere, Board(2, 2, 2), "X", X)._repr_mimebundle_() is None


def test_a_seed_repeats_a_game_and_seeds_vary():
    assert play_game(winner, loser, seed=5) == play_game(winner, loser, seed=5)
    assert len({play_game(winner, winner, seed=s) for s in range(20)}) > 10


def picking(dice):
    return lambda board: dice.choice(board.moves)


def rarely(dice):
    return lambda board: board.moves[-1 if board.ply == 6 and dice() < 0.02 else 0]


@pytest.mark.parametrize(
    "strategy",
    [
        picking(random),
        picking(random.Random(0)),
        picking(np.random.default_rng(0)),
        rarely(random.random),
        rarely(np.random.random),
    ],
)
def test_a_strategy_that_rolls_dice_gets_no_exact_answer(strategy):
    random.seed(0), np.random.seed(0)
    for exact in [
        lambda: audit(strategy, Board(), "X", X),
        lambda: tables.matchups([strategy], [anywhere]),
        lambda: game_tree(follow=strategy, side="X"),
    ]:
        with pytest.raises(StrategyError, match="instead of picking at random"):
            exact()
    picked = []
    game = play_game(*[lambda board: picked.append(strategy(board)) or picked[-1]] * 2)
    assert list(game) == picked  # but one game takes it, and asks it once a move


def test_private_dice_are_caught_in_one_position():
    own, late = random.Random(1), Board.parse("XOX/OOX/X..")
    with pytest.raises(StrategyError, match="at random"):
        audit(lambda board: own.choice(board.moves), late, "O", X)


@pytest.mark.parametrize("dice", [random.random, np.random.random])
@pytest.mark.parametrize(("plies", "rate"), [(range(9), 1e-3), (range(9), 1e-9), ([7], 1e-9)])
def test_an_agent_that_explores_however_seldom_is_not_certified(dice, plies, rate):
    def agent(board):
        return board.moves[0] if board.ply in plies and dice() < rate else winner(board)

    for seed in range(6):
        random.seed(seed), np.random.seed(seed)
        with pytest.raises(StrategyError, match="instead of picking at random"):
            audit(agent, Board(), "O", ~X)


def test_a_strategy_that_is_cached_or_seeds_itself_is_audited_for_the_moves_that_it_gave():
    def seeded(board):
        random.seed(str(board))
        return random.choice(winner(board))

    for strategy in seeded, cache(lambda board: random.choice(winner(board))):
        assert repr(audit(strategy, Board(), "O", ~X)).startswith("Holds for the moves that")


def test_a_game_holds_legal_moves_however_they_are_written():
    assert Game(Board(), "b2") == Game(Board(), (1, 1)) == Game(Board(), ["B2"]) == ("b2",)
    assert Game(Board(), "b2 a1, c3").boards[-1] == Board().after("b2 a1 c3")
    assert str(Board().after("b2 a1", "c3")) == "O../.X./..X" and Game(Board(), "") == ()
    for moves in ["a1", "a1"], ["z9"], "a1 b1 a2 b2 a3 b3", 4, None:
        with pytest.raises(MoveError):
            Game(Board(), moves)


@pytest.mark.parametrize("strategy", [anywhere, lightest, contrary])
def test_a_budget_counts_a_position_on_a_large_board_as_many(strategy):
    asked = []
    with pytest.raises(LimitError):
        audit(lambda b: asked.append(b) or strategy(b), Board(26, 26, 5), "O", X, budget=2000)
    assert 0 < len(asked) < 200


def test_cells_in_arrays_work_as_in_lists():
    def empty(board):
        return np.argwhere([[board[r, c] is None for c in range(3)] for r in range(3)])

    late = Board().after(np.array([0, 1]), "a1", "b2")
    assert late["b1"] == "X" and late[np.array([0, 0])] == "O"
    assert Game(Board(), np.array([[0, 1], [0, 0]])) == ("b1", "a1")
    assert Board(holes=np.array([1, 1]), lines=np.array([[[0, 0], [0, 1]]])) == Board(
        holes="b2", lines=["a1 b1"]
    )
    assert audit(empty, late, "O", X) == audit(anywhere, late, "O", X)
    assert audit(lambda b: empty(b)[0], late, "O", X) == audit(lambda b: b.moves[0], late, "O", X)


@pytest.mark.parametrize("answer", [np.int64(4), np.full(9, 1 / 9), np.ones((3, 3)), {0: 1.0}])
def test_action_numbers_probabilities_and_planes_are_refused_with_the_cure(answer):
    with pytest.raises(StrategyError, match=r"board\.cells.*Auditing an agent"):
        audit(lambda board: answer, Board(), "X", X)
    with pytest.raises(BoardError, match=r"planes\[0\] - planes\[1\].*Auditing an agent"):
        Board.parse(np.zeros((2, 3, 3)))
    assert "## Auditing an agent" in (ROOT / "docs" / "interface.md").read_text(encoding="utf-8")


def test_an_audit_with_another_of_numpys_generators():
    usual = np.random.get_bit_generator()
    np.random.set_bit_generator(np.random.PCG64(0))
    try:
        assert audit(anywhere, Board(2, 2, 2), "X", X).holds
        with pytest.raises(StrategyError, match="at random"):
            audit(lambda b: b.moves[-(b.ply == 6 and np.random.random() < 0.02)], Board(), "X", X)
    finally:
        np.random.set_bit_generator(usual)


def test_a_key_error_keeps_its_key():
    with pytest.raises(KeyError) as caught:
        audit(lambda board: {}[str(board)], Board(), "X", X)
    assert caught.value.args == (".../.../...",) and "for a move at" in caught.value.__notes__[0]


def test_a_strategy_that_raises_is_named_in_the_message():
    def sixth(board):
        return board.moves[5]

    with pytest.raises(IndexError) as caught:
        audit(sixth, Board(), "X", X)
    assert re.fullmatch(
        r"tuple index out of range .*sixth for a move at [XO./]{11}\)", str(caught.value)
    )

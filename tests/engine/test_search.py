"""The search is held to the tables, with each rule that prunes on and off."""

from collections import Counter
from functools import partial
from itertools import product

import pytest
from samples import DRAW, GOALS, MIDDLE, OTHER, SMALL, O, X, argued, middle_game, one_of_each_class

from tictac import (
    Board,
    LimitError,
    Player,
    can_force,
    game_tree,
    grades,
    play_game,
    positions,
    solve,
    strategies,
    tables,
)
from tictac.engine import sweeps
from tictac.engine.search import arguments, kernel, searcher
from tictac.strategies import anywhere, loser, winner
from tictac.support import progress

IN_KERNEL = "FORCED_BLOCK", "CROWDING", "COUNTING", "DOMINANCE", "IDLE_CELLS", "SYMMETRY"
IN_KERNEL += ("MIRROR_FIRST",)
NAMES = *IN_KERNEL, "PAIRING", "MIRROR"
SINGLE = {name: getattr(kernel, name) for name in NAMES}
ALL = sum(SINGLE.values())
# Pairing and the mirror are arguments at the root, which the kernel never sees. The tests of
# arguments try them alone, so they need no variant of the search.
SWITCHES = {"all": ALL, "none": 0}
SWITCHES |= {name: SINGLE[name] for name in IN_KERNEL}
SWITCHES |= {f"no {name}": ALL ^ SINGLE[name] for name in IN_KERNEL}
STARTS = [
    Board(),
    Board(2, 4, 2),
    Board(2, 4, first="O"),
    Board(1, 8, 2),
    *SMALL[::3],
    *MIDDLE,
    *OTHER,
]


@pytest.fixture(params=SWITCHES.values(), ids=SWITCHES)
def rules(request, monkeypatch):
    monkeypatch.setattr(searcher, "RULES", request.param)
    return request.param


def compare(start, boards, goals, memory=10**7):
    """The kernel itself, and the arguments that need no search."""
    forces = solve(start).can_force
    for goal in goals:
        one = searcher.Searcher(start, goal)
        for board in boards:
            mine = goal if board.to_move is Player.X else ~goal
            expected = forces(board, board.to_move, mine)
            ask = partial(one.ask_compiled, memory=memory) if memory else one.ask_uncompiled
            assert ask(board, 10**8) == expected, (board, goal)
            assert argued(board, mine, searcher.RULES) in (None, expected), (
                board,
                goal,
            )


@pytest.mark.slow
def test_the_search_equals_the_tables_on_small_boards(rules):
    assert SWITCHES["all"] == 2 * kernel.MIRROR_FIRST - 1
    few = [Board(2, 4, 2), Board().after("b2"), middle_game(4, 4, 3, 6, 0), *OTHER[:4]]
    for start in STARTS if rules in (ALL, 0) else few:
        if unfinished := [board for board in positions(start) if board.moves]:
            boards = (
                unfinished if (rules, start) == (ALL, Board()) else one_of_each_class(unfinished)
            )
            compare(start, boards, GOALS[1:-1])


@pytest.mark.slow
def test_each_argument_alone_equals_the_tables_and_does_fire():
    fired = Counter()
    for start in STARTS:
        forces = solve(start).can_force
        for board, goal in product(one_of_each_class(positions(start)), GOALS[1:-1]):
            if board.moves and argued(board, goal, 0) is None:
                for name in "CROWDING", "PAIRING", "MIRROR":
                    answer = argued(board, goal, SINGLE[name])
                    assert answer in (None, forces(board, board.to_move, goal)), (board, goal)
                    fired[name] += answer is not None
    assert min(fired.values()) > 100


MIRRORED = [
    Board(2, 4, 2),
    Board(2, 4, first="O"),
    Board(2, 4, wrap=True),
    Board(wrap=True, first="O"),
    Board(holes="b2"),
    Board(3, 4, holes="a1 b1 c3 d3"),
    Board(3, 4, wrap=True, holes="a2 b2 c2 d2", first="O"),
    Board(2, 4, lines=["a1 b2", "d2 c1", "a1 b1 c1", "d2 c2 b2", "a2 b1 c1 d1", "d1 c2 b2 a2"]),
    Board(4, 4).after("a1 d4 b1 c4 c2 b3 d2 a3"),
    *OTHER[:24:3],  # which have random lines, and keep the half turn
]


@pytest.mark.slow
def test_mirror_first_equals_the_tables_on_every_position_and_does_fire(monkeypatch):
    """Alone, so that no other rule hides it; and mirroring to the very end as well."""
    monkeypatch.setattr(searcher, "RULES", kernel.MIRROR_FIRST)
    fired = Counter()
    for start in MIRRORED:
        forces = solve(start).can_force
        for board, goal in product(positions(start), GOALS[1:-1]):
            if not (board.moves and (mirror := arguments.best_mirror(board, goal))):
                continue
            expected = forces(board, board.to_move, goal)
            assert argued(board, goal, searcher.RULES) in (None, expected)
            assert mirror.draws or expected == (DRAW not in goal), (board, goal)
            fired[bool(mirror.draws), expected, board.to_move] += 1
            if goal in (board.to_move.other.wins, ~board.to_move.wins):  # both avoid lines
                for until in 0.44, 0:
                    monkeypatch.setattr(kernel, "MIRROR_UNTIL", until)
                    one = searcher.Searcher(board, goal if board.to_move is Player.X else ~goal)
                    assert one.ask_uncompiled(board, 10**6) == expected, (board, goal)
    assert len(fired) == 8 and min(fired.values()) > 20, fired


def test_the_draws_against_the_mirror():
    found = [arguments.best_mirror(Board(*size), ~X) for size in [(5, 6), (6, 6), (6, 6, 4)]]
    assert [mirror and len(mirror.draws) for mirror in found] == [2, 4, None]
    assert can_force(Board(6, 6, wrap=True), "O", X, budget=1) and not searcher._searchers
    assert can_force(Board(10, 10, wrap=True), "O", X)


@pytest.mark.slow
def test_and_uncompiled():
    for start in Board().after("a1"), *OTHER[:6]:
        compare(start, one_of_each_class(b for b in positions(start) if b.moves), GOALS, memory=0)


@pytest.mark.slow
@pytest.mark.parametrize("k", [3, 4])
def test_and_on_seeded_positions_of_four_by_five(k, monkeypatch):
    """Also with a table so small that entries are overwritten all the time."""
    start = Board(4, 5, k)
    boards = [middle_game(4, 5, k, 10 + seed % 7, seed, "X") for seed in range(28)]
    for switch in SWITCHES.values():
        monkeypatch.setattr(searcher, "RULES", switch)
        compare(start, boards if switch == ALL else boards[:4] + boards[7:11], GOALS[1:-1], 10**8)
    monkeypatch.setattr(searcher, "RULES", ALL)
    compare(start, boards[:5], GOALS[1:-1], 10**5)
    compare(start, [start], [X, ~O, O, ~X], 10**9)
    sweeps._tables.clear()


@pytest.mark.slow
@pytest.mark.parametrize("name", IN_KERNEL)
def test_each_rule_prunes(name, monkeypatch):
    def nodes(switch):
        monkeypatch.setattr(searcher, "RULES", switch)
        found = [searcher.Searcher(Board(4, 4), goal) for goal in (X, ~X, DRAW)]
        assert None not in [one.ask_compiled(Board(4, 4), 10**8, 10**8) for one in found]
        return sum(one.nodes for one in found)

    assert nodes(ALL) < nodes(ALL ^ SINGLE[name])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("size", "holds"),
    [
        ((3, 7, 3), True),
        ((4, 7, 3), True),
        ((5, 5, 3), True),
        ((5, 5, 4), False),
        ((5, 5, 5), False),
        ((4, 6, 4), False),
        ((2, 18, 3), False),
    ],
)
def test_known_boards(size, holds):
    assert can_force(Board(*size), "O", X) is holds


@pytest.mark.slow
def test_the_ordinary_game_and_the_players_past_the_tables():
    assert max(grades(Board(5, 5, 4)).values()) == 0 and can_force(Board(5, 6, 4), "X", X)
    assert game_tree(Board(3, 7), 1).nodes[()]["value"]
    start = Board(3, 7)
    for seed in range(3):
        assert play_game(anywhere, loser, start, seed=seed).boards[-1].outcome == X
        assert play_game(winner, anywhere, start, seed=seed).boards[-1].outcome == X
    assert winner(Board(5, 5).after("a1 e5 b1 e4")) == ["c1"]
    assert winner(Board(5, 5).after("a1 e5 b1")) == ["c1"]


def test_the_players_keep_their_guarantees_when_they_search():
    forces = solve(Board()).can_force
    for board in (board for board in positions(Board())[::9] if board.moves):
        me = board.to_move
        losing = strategies._move_by_search(board, me.other.wins, ~me.wins)
        for aim, moves in (me, strategies._winner_by_search(board)), (me.other, losing):
            for goal, move in product((aim.wins, ~aim.other.wins), moves):
                assert forces(board.after(move), me, goal) == forces(board, me, goal)


def test_an_argument_settles_a_board_of_any_size_and_otherwise_it_is_refused():
    assert not can_force(Board(25, 25, 14), "O", X) and can_force(Board(26, 26), "O", ~O)
    assert not can_force(Board(26, 26, 20), "X", X)
    with pytest.raises(LimitError, match="limit is 36"):
        can_force(Board(7, 7), "O", X)
    with pytest.raises(LimitError, match="5,000 nodes"):
        can_force(Board(5, 5), "O", X, budget=5000)
    assert tables.atlas(2, also=[(5, 5, 3)], budget=5000).hypothesis.isna().tolist() == [
        False,
        True,
    ]


def test_memory_is_bounded_and_an_interrupt_spoils_nothing():
    def interrupt(label, done, total):
        raise KeyboardInterrupt

    token = progress.listener.set(interrupt)
    with pytest.raises(KeyboardInterrupt):
        can_force(Board(4, 6), "O", X, memory=10**7)
    progress.listener.reset(token)
    assert can_force(Board(4, 6), "O", X, memory=10**7)
    assert 10**6 < sum(one.table.nbytes for one in searcher._searchers) <= 10**7

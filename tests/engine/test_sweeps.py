import gc
import pickle
import tracemalloc
import weakref
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import product
from math import factorial, inf
from random import Random

import pytest
from naive import RESULTS, flat, results, twin
from samples import DRAW, GOALS, MIDDLE, OTHER, SMALL, O, X, middle_game

from tictac import (
    Board,
    LimitError,
    Outcome,
    TictacError,
    can_force,
    census,
    grades,
    positions,
    propagate,
    solve,
    soonest,
    tables,
)
from tictac.engine import blocks, counting, sweeps
from tictac.rules.board import geometry_of
from tictac.rules.geometry import geometry
from tictac.support import limits, progress


@pytest.fixture(autouse=True)
def cold():
    sweeps._tables.clear()
    counting._count.cache_clear()


def compare_solve(start, goals=GOALS):
    solution = solve(start)
    for player, goal in product("XO", goals):
        mark = propagate(start, player, goal)
        assert mark == {board: solution.can_force(board, player, goal) for board in mark}


def compare_census(start):
    naive, counts, s = twin(start), census(start), flat(start)
    found = {
        (length, result): tally[outcome]
        for length, tally in counts.games_by_length.items()
        for result, outcome in zip(RESULTS, Outcome, strict=True)
        if tally[outcome]
    }
    assert found == naive.games(s)
    assert list(counts.chance.values()) == [naive.chance(s, result) for result in RESULTS]
    assert counts.positions_by_length == Counter(
        s.count(".") - p.count(".") for p in naive.positions(s)
    )
    layer = Counter([s])
    for nodes in counts.nodes_by_length.values():
        assert nodes == layer.total()
        layer, parents = Counter(), layer
        for parent, ways in parents.items():
            layer.update(dict.fromkeys(naive.children(parent).values(), ways))
    assert not layer


@pytest.mark.slow
@pytest.mark.parametrize("start", SMALL + MIDDLE + OTHER, ids=repr)
def test_the_engine_agrees_with_the_reference_on_every_position(start):
    compare_solve(start)
    compare_census(start)
    naive = twin(start)
    for board in positions(start):
        scores = {m: naive.score(c, board.to_move) for m, c in naive.children(flat(board)).items()}
        assert grades(board) == {move: (s > 0) - (s < 0) for move, s in scores.items()}


@pytest.mark.slow
def test_every_position_of_three_by_four():
    mark, solution = propagate(Board(3, 4), "O", X), solve(Board(3, 4))
    assert mark == {board: solution.can_force(board, "O", X) for board in mark}


def test_strips_and_threads_change_nothing(monkeypatch):
    monkeypatch.setattr(blocks, "STRIP", 7)
    monkeypatch.setattr(blocks, "THREADED", 1)
    compare_solve(Board(), [X, ~DRAW])
    compare_census(Board())


def test_census_of_every_class_including_finished_ones():
    naive = twin(Board())
    for board in {position.canonical() for position in positions(Board())}:
        assert list(census(board).chance.values()) == [
            naive.chance(flat(board), r) for r in RESULTS
        ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("size", "holds", "games", "count"),
    [
        ((3, 3, 3), False, (131_184, 46_080, 77_904), 5478),
        ((2, 2, 2), True, (24, 0, 0), 29),
        ((2, 3, 2), True, (120, 0, 80), 129),
        ((2, 3, 3), False, (72, 648, 0), 265),
        ((1, 7, 3), False, (1584, 2592, 504), 725),
        ((3, 3, 2), True, (2952, 0, 2576), 1234),
        ((3, 4, 3), True, (79_797_600, 14_515_200, 56_875_968), 111_973),
        ((3, 4, 4), False, (26_787_456, 410_572_800, 21_682_944), 142_231),
        ((4, 4, 3), True, (711_350_838_432, 29_262_643_200, 540_402_605_136), 6_036_001),
    ],
)
def test_known_boards(size, holds, games, count):
    counts = census(Board(*size))
    assert can_force(Board(*size), "O", X) is holds
    assert (tuple(counts.games.values()), counts.positions) == (games, count)
    assert all(type(n) is int for n in (*counts.games.values(), counts.nodes, counts.positions))


def test_known_totals():
    counts, large = census(Board()), census(Board(4, 4, 4))
    assert counts.nodes == 549_946 and counts.games[~O] == counts.games.get(~O) == 131_184 + 46_080
    assert counts.chance == {X: Fraction(737, 1260), DRAW: Fraction(8, 63), O: Fraction(121, 420)}
    assert (large.games[X | DRAW | O], large.positions) == (15_038_733_958_272, 9_722_011)
    assert can_force(Board(3, 6), "O", X) is True


@pytest.mark.slow
def test_twenty_cells():
    solution = solve(Board(4, 5, 4))
    assert solution.can_force(Board(4, 5, 4), "O", X) is False
    for seed in range(12):
        mark = propagate(middle_game(4, 5, 4, 7, seed, "X"), "O", X)
        assert mark == {board: solution.can_force(board, "O", X) for board in mark}
    assert census(Board(4, 5, 6)).games == {X: 0, DRAW: factorial(20), O: 0}  # the largest counts


@pytest.mark.parametrize("ask", [solve, census])
def test_more_than_twenty_empty_cells_is_refused(ask):
    for board in Board(3, 7), Board(26, 26):
        with pytest.raises(LimitError, match="limit is 20"):
            ask(board)


def test_a_finished_board_needs_no_table():
    board = Board(9, 9, 2).after("a1", "i9", "a2")
    assert can_force(board, "O", X) and not can_force(board, "X", ~X)
    assert grades(board) == {} and census(board).games[X] == 1


def test_a_solution_refuses_positions_it_does_not_cover():
    for stranger in (
        Board(),
        Board().after("a1"),
        Board(k=2).after("b2"),
        Board(first="O").after("a1", "b2"),
    ):
        with pytest.raises(TictacError, match="does not follow"):
            solve(Board().after("b2")).can_force(stranger, "O", X)


def test_the_cache_is_reused_and_bounded(monkeypatch):
    solve(Board())
    grades(Board().after("b2"))
    assert len(sweeps._tables) == 1
    monkeypatch.setattr(limits, "CACHE_BYTES", 4 * sweeps._OVERHEAD)
    for board in SMALL:
        solve(board)
    assert len(sweeps._tables) == 3


def test_an_interrupt_leaves_no_wrong_cache():
    def interrupt(label, done, total):
        if done > total / 2:
            raise KeyboardInterrupt

    token = progress.listener.set(interrupt)
    for work in solve, census:
        with pytest.raises(KeyboardInterrupt):
            work(Board())
    progress.listener.reset(token)
    compare_solve(Board(), [X])
    compare_census(Board())


def test_threads_share_one_solve_and_one_count(monkeypatch):
    made, board = [], Board(4, 4)
    for module in sweeps, counting:
        monkeypatch.setattr(module, "Layout", lambda b: made.append(b) or blocks.Layout(b))
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda _: solve(board).can_force(board, "O", X), range(8))) == {True}
        assert set(pool.map(lambda _: census(Board(4, 4)).positions, range(8))) == {6_036_001}
    assert len(made) == 2


def test_counts_do_not_keep_large_boards_alive():
    census(board := Board(26, 26, 5, holes=Board(26, 26).cells[1:]))
    rules = weakref.ref(geometry_of(board))
    del board
    geometry.cache_clear()
    gc.collect()
    assert rules() is None


@pytest.mark.slow
@pytest.mark.parametrize("start", SMALL[::5] + MIDDLE[:3] + OTHER[::4], ids=repr)
def test_soonest_and_the_table_agree_with_the_naive_solver_on_every_position(start):
    naive, table = twin(start), tables.all_positions(start).astype(object).fillna(inf)
    assert list(table.index) == [*map(str, positions(start))]
    for board, row in zip(positions(start), table.itertuples(), strict=True):
        s = flat(board)
        for player in "XO":
            for goal in GOALS:
                expected = naive.soonest(s, player, results(goal))
                assert soonest(board, player, goal) == (None if expected == inf else expected)
        needed, score = naive.soonest(s, "O", ("X",)), naive.score(s, "X")
        games = [
            sum(n for (_, r), n in naive.games(s).items() if r == result) for result in RESULTS
        ]
        assert row[4:] == (
            str(board.canonical()),
            (score > 0) - (score < 0),
            needed < inf,
            needed,
            *games,
        )
    assert soonest(start, "O", lambda end: end.outcome == X) == soonest(start, "O", X)


def test_the_cache_of_counts_keeps_no_copy_of_a_boards_lines():
    chance, cells = Random(0), Board(26, 26).cells
    board = Board(26, 26, lines=[chance.sample(cells, 40) for _ in range(500)]).after(*cells[:670])
    census(board)
    later = [child for _, child in board.children()]
    tracemalloc.start()
    for child in later:
        census(child)
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(later) == 6 and kept < len(pickle.dumps(board))

"""The listing of draws, shifts as mirrors, and the theorem on even tori in notebook 8."""

from collections import Counter
from itertools import combinations, product
from random import Random

import pytest
from naive import flat, twin
from samples import GOALS, MIDDLE, OTHER, SMALL, O, X, argued, box

from tictac import Board, LimitError, can_force, draws, play_game, solve
from tictac.engine import sweeps
from tictac.engine.search import arguments, searcher
from tictac.rules.board import geometry_of
from tictac.strategies import anywhere, loser


def shifted(board, cell, shift):
    row, col = divmod(board.cells.index(cell), board.cols)
    return board.cells[(row + shift[0]) % board.rows * board.cols + (col + shift[1]) % board.cols]


def half_shifts(rows, cols):
    downs, rights = ([0] if side % 2 else [0, side // 2] for side in (rows, cols))
    return list(product(downs, rights))[1:]


def count_by_the_theorem(m, n):
    return 4 * (m % 2 == 0 and n % 4 == 0) + 4 * (n % 2 == 0 and m % 4 == 0)


def shift_by_the_theorem(m, n):
    if m * n % 2 or m % 8 == n % 8 == 4:
        return None
    if not count_by_the_theorem(m, n):
        return half_shifts(m, n)[0]
    return (0, n // 2) if n % 8 == 0 else (m // 2, 0) if m % 8 == 0 else (m // 2, n // 2)


def mirrored(start, answer, rounds, chance):
    """After some random moves, each answered. It stops before a move that ends the game."""
    board = start
    for _ in range(rounds):
        quiet = [move for move in board.moves if answer(move) in board.moves]
        quiet = [move for move in quiet if answer(move) != move and board.after(move).moves]
        if quiet and (after := board.after(move := chance.choice(quiet), answer(move))).moves:
            board = after
    return board


@pytest.mark.parametrize("start", [*SMALL[::2], *MIDDLE, *OTHER, Board(3, 4, wrap=True)], ids=repr)
def test_the_listing_equals_trying_every_filling(start):
    naive = twin(start)
    for board in start, *(child for _, child in list(start.children())[:2]):
        template, expected = flat(board).replace(".", "{}"), set()
        for marks in product("XO", repeat=template.count("{}")):
            if naive.result(full := template.format(*marks)) == "draw":
                expected.add(
                    frozenset(c for c, m in zip(board.cells, full, strict=True) if m == "X")
                )
        assert set(found := draws(board)) == expected and len(found) == len(expected)


def test_the_draws_of_flat_boards():
    sizes = [(3, 4), (4, 4), (4, 5), (4, 12), (5, 5), (6, 7), (26, 26)]
    assert [len(draws(Board(*size))) for size in sizes] == [44, 18, 14, 14, 8, 8, 8]
    with pytest.raises(LimitError, match="raise the budget"):
        draws(Board(4, 4, 4), budget=1000)


@pytest.mark.slow
def test_the_count_of_draws_and_the_shift_are_as_the_theorem_says():
    for m, n in product(range(3, 17), repeat=2):
        found = draws(torus := Board(m, n, wrap=True))
        assert len(found) == count_by_the_theorem(m, n), (m, n)
        # Against a shift, X can reach a draw only if it holds one cell of every pair.
        winning = [
            shift
            for shift in half_shifts(m, n)
            if all(xs & {shifted(torus, cell, shift) for cell in xs} for xs in found)
        ]
        mirror = arguments.best_mirror(torus, ~X)
        if shift := shift_by_the_theorem(m, n):
            assert all({shifted(torus, cell, shift) for cell in xs} == xs for xs in found)
            assert shift in winning and mirror.draws == []
        else:
            assert not winning and (mirror is None or mirror.draws)


@pytest.mark.slow
def test_the_largest_tori_need_no_search_with_either_first_or_in_a_mirrored_game():
    chance = Random(0)
    for m, n in [(4, 8), (8, 4), (6, 8), (6, 12), (3, 26), (20, 24), (20, 26), (25, 26), (26, 26)]:
        start, shift = Board(m, n, wrap=True), shift_by_the_theorem(m, n)
        later = mirrored(start, lambda cell: shifted(start, cell, shift), m, chance)  # noqa: B023
        assert later.ply > 3
        for board in start, later, later.after(later.moves[0]):
            assert can_force(board, "O", X, budget=1), board
        swapped = Board(m, n, first="O", wrap=True)
        assert can_force(swapped, "X", O, budget=1) and not can_force(swapped, "O", X, budget=1)
    assert not searcher._searchers


@pytest.mark.parametrize("size", [(4, 12), (12, 12), (12, 20), (7, 7)])
def test_a_torus_that_no_argument_settles_is_refused(size):
    with pytest.raises(LimitError, match="limit is 36"):
        can_force(Board(*size, wrap=True), "O", X)


def test_shifts_change_no_class():
    torus = Board(4, 4, wrap=True)
    assert len({child.canonical() for _, child in torus.children()}) == 3
    assert len(geometry_of(torus).half_shifts) == 3 and not geometry_of(Board(4, 4)).half_shifts
    assert len(geometry_of(Board(4, 4, wrap=True, holes="a1 c1")).half_shifts) == 1


@pytest.mark.slow
def test_the_arguments_equal_the_tables_on_every_torus_that_they_reach():
    """For all goals; with holes; at positions on a mirror, and one and two moves off it."""
    chance, by_shift = Random(0), Counter()
    sizes = [(m, n) for m in range(1, 5) for n in range(m, 21) if 2 < m * n <= 16]
    sizes += [(4, 3), (2, 10), (3, 6), (4, 5)]  # a longer single row has no new kind of shift
    for (m, n), k in product(sizes, (2, 3, 4)):
        plain = Board(m, n, k, wrap=True)
        answers = [dict(zip(plain.cells, plain.cells[::-1], strict=True))]
        answers += [{c: shifted(plain, c, s) for c in plain.cells} for s in half_shifts(m, n)]
        holes = [[], ["a1"], ["a1", answers[-1]["a1"]]]
        for cells, first in zip(holes, "XOX", strict=True):
            start = Board(m, n, k, first, wrap=True, holes=cells)
            forces = solve(start).can_force
            on = [mirrored(start, x.get, rounds, chance) for x in answers for rounds in range(5)]
            off = [board.after(chance.choice(board.moves)) for board in on]
            off += [board.after(chance.choice(board.moves)) for board in off if board.moves]
            for board, goal in product({board for board in on + off if board.moves}, GOALS):
                expected = forces(board, board.to_move, goal)
                assert argued(board, goal, searcher.RULES) in (None, expected)
                mirror = len(goal) in (1, 2) and arguments.best_mirror(board, goal)
                if mirror and mirror.image in geometry_of(board).half_shifts:
                    by_shift[bool(mirror.draws), bool(cells)] += 1
                    if mirror.draws and len(board.moves) < 12:  # the search then mirrors first
                        one = searcher.Searcher(board, goal if board.to_move == "X" else ~goal)
                        assert one.ask_uncompiled(board, 10**6) == expected, (board, goal)
    sweeps._tables.clear()
    assert len(by_shift) == 4 and min(by_shift.values()) > 10, by_shift


@pytest.mark.slow
@pytest.mark.parametrize("size", [(8, 8), (6, 12), (9, 10), (16, 20)])
def test_against_the_shift_x_completes_a_line_every_time(size):
    torus, shift = Board(*size, wrap=True), shift_by_the_theorem(*size)
    partner = {cell: shifted(torus, cell, shift) for cell in torus.cells}

    def answer(board):
        return [cell for cell in board.moves if board[partner[cell]] == "X"]

    def aiming_at(pattern):
        """An X that completes no line while it has a choice, and keeps to a draw if it can."""

        def hostile(board):
            quiet = [move for move, child in board.children() if child.outcome != X]
            return [move for move in quiet if move in pattern] or quiet or board.moves

        return hostile

    patterns = draws(Board(*size))
    for seed, x in enumerate([anywhere] * 8 + [*map(aiming_at, [(), *patterns])]):
        game = play_game(x, answer, torus, seed=seed)
        assert game.boards[-1].outcome == X and (x is anywhere or len(game) > len(partner) / 2)


def test_loser_finds_such_a_mirror_by_itself():
    assert play_game(anywhere, loser, Board(6, 8, wrap=True), seed=0).boards[-1].outcome == X


def test_an_even_box_needs_no_search():
    board = box(3, 4, 5)
    assert not draws(board) and can_force(board, "O", X, budget=1)


@pytest.mark.slow
def test_one_question_lists_each_mirrors_draws_once(monkeypatch):
    listed, listing = [], arguments.draws_allowed
    monkeypatch.setattr(arguments, "draws_allowed", lambda *x: listed.append(x) or listing(*x))
    arguments.best_mirror.cache_clear()
    with pytest.raises(LimitError):
        can_force(Board(5, 6), "O", X, budget=2 * searcher.UNCOMPILED_NODES)
    assert searcher._searchers[0].compiled and listed
    assert all(one[2] != other[2] for one, other in combinations(listed, 2))

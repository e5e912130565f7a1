"""Where each position lives in memory, and how to reach its neighbours, without hashing.

The n empty cells of the starting board are cut into two halves, and a position is a way to fill
the one half together with a way to fill the other. Fillings of a half that have the same number
of marks of each side form a *group*. A group of the first half and a group of the second make a
*block*: a matrix with one entry for each position. With two cells in each half:

      block: no marks | one O               block: one X | one O
                 O.  .O                                O.  .O
           ..  [ a   b ]     X plays in          X.  [ c   d ]
                             the first half      .X  [ e   f ]     a = c OR e;  b = d OR f

A move in the first half changes the row and never the column, so it is a copy of whole rows from
one other block: (a b) comes from (c d) and (e f). A move in the second half is the same on the
transpose. NumPy copies rows at the speed of memory, and that is the whole trick.

The blocks with t marks in all form *layer* t. Moves lead from each layer to the next, so a sweep
visits the layers in order, and each block in strips of rows small enough to stay in the cache.

Side 0 is the player to move on the starting board. Blocks also hold fillings that no game reaches,
where play went on after a win. No reachable position ever depends on one.
"""

import os
from collections.abc import Callable, Iterator
from functools import cache
from math import comb
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from tictac import limits
from tictac.errors import LimitError
from tictac.geometry import members
from tictac.rules import Board

Array = NDArray[Any]
Marks = tuple[int, int]  # how many each side has
Key = tuple[Marks, Marks]  # a block: the marks in each half
Result = TypeVar("Result")

STRIP = 1 << 18  # entries worked on at once
THREADED = 1 << 22  # entries in a layer from which more cores pay
WORKERS = min(4, os.cpu_count() or 1)


def shifted(marks: Marks, side: int, step: int) -> Marks:
    return (marks[0], marks[1] + step) if side else (marks[0] + step, marks[1])


class Half:
    """Every filling of some cells. A filling's code has a digit for each cell, in base 3."""

    def __init__(self, cells: int) -> None:
        self.cells = cells
        self.powers = 3 ** np.arange(cells)
        self.digits = np.arange(3**cells)[:, None] // self.powers % 3  # 0 is empty, else side + 1
        owned = [self.digits == side + 1 for side in (0, 1)]
        self.sets = [mine @ (1 << np.arange(cells)) for mine in owned]
        first, second = (mine.sum(axis=1) for mine in owned)
        self.groups = {
            (a, b): np.flatnonzero((first == a) & (second == b))
            for a in range(cells + 1)
            for b in range(cells + 1 - a)
        }
        self.rank = np.empty(3**cells, np.intp)  # of each filling within its group
        for codes in self.groups.values():
            self.rank[codes] = np.arange(len(codes))
        self.neighbours, self.owned = cache(self._neighbours), cache(self._owned)

    def _owned(self, marks: Marks, side: int) -> tuple[Array, Array]:
        """The sets of cells that a side can own in a group, and which of them each filling has."""
        sets = self.sets[side][self.groups[marks]]
        distinct = np.flatnonzero(np.bincount(sets))
        return distinct, np.searchsorted(distinct, sets)

    def _neighbours(self, marks: Marks, side: int, step: int) -> Array | None:
        """[way, filling]: the filling's rank after adding (+1) or removing (−1) a side's mark."""
        if shifted(marks, side, step) not in self.groups:
            return None
        codes = self.groups[marks]
        where = np.nonzero(self.digits[codes] == (0 if step > 0 else side + 1))[1]
        change = step * (side + 1) * self.powers[where.reshape(len(codes), -1).T]
        return np.ascontiguousarray(self.rank[codes + change])


half = cache(Half)


class Strip(NamedTuple):
    """Some rows of a block."""

    key: Key
    rows: slice
    wins: tuple[Array, Array] | None  # the block's distinct rows of wins, and which each row has

    def won(self) -> Array | None:
        """Where the side that moved last has a line; None if it has one nowhere."""
        return None if self.wins is None else self.wins[0].take(self.wins[1][self.rows], axis=0)


class Layout:
    """The blocks for every position that can follow `board`, which must be unfinished."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.free = list(members(board._playable))
        self.n = n = len(self.free)
        if n > limits.SOLVER_CELLS:
            raise LimitError(
                f"this board has {n} empty cells and the solver's limit is {limits.SOLVER_CELLS}; "
                "start from a later position, or test one strategy with audit()"
            )
        self.halves = half(n - n // 2), half(n // 2)
        self.players = board.to_move, board.to_move.other
        self.size = sum(self.layer_size(t) for t in range(n + 1))
        self.wins = [self._wins(side) for side in (0, 1)]

    def layer_size(self, t: int) -> int:
        return comb(self.n, t) * comb(t, t // 2)

    def shapes(self, t: int) -> dict[Key, tuple[int, int]]:
        """The blocks of layer t."""
        top, bottom = (part.groups for part in self.halves)
        return {
            ((a, b), rest): (len(codes), len(bottom[rest]))
            for (a, b), codes in top.items()
            if (rest := (t - t // 2 - a, t // 2 - b)) in bottom
        }

    def each_strip(self, t: int, work: Callable[[Strip], Result]) -> Iterator[Result]:
        """Do some work on every strip of layer t, on several cores if the layer is large."""
        strips = []
        for key, (rows, cols) in self.shapes(t).items():
            wins, height = self._block_wins(key, 1 - t % 2), max(1, STRIP // cols)
            strips += [Strip(key, slice(r, r + height), wins) for r in range(0, rows, height)]
        if self.layer_size(t) < THREADED:
            yield from map(work, strips)
        else:
            from concurrent.futures import ThreadPoolExecutor

            with ThreadPoolExecutor(WORKERS) as pool:
                yield from pool.map(work, strips)

    def gather(
        self, layer: dict[Key, Array], strip: Strip, side: int, step: int, op: np.ufunc, out: Array
    ) -> None:
        """Set `out` to `op` over each position's neighbours in the next or the previous layer."""
        (top, bottom), rows, _ = strip
        by_row = self.halves[0].neighbours(top, side, step)
        by_col = self.halves[1].neighbours(bottom, side, step)
        if by_row is not None:
            block = layer[shifted(top, side, step), bottom]
            op.reduce(block.take(by_row[:, rows], axis=0), axis=0, dtype=out.dtype, out=out)
        if by_col is not None:
            block = layer[top, shifted(bottom, side, step)][rows].T
            across = op.reduce(block.take(by_col, axis=0), axis=0, dtype=out.dtype).T
            if by_row is None:
                out[...] = across
            else:
                op(out, np.ascontiguousarray(across), out=out)

    def locate(self, board: Board) -> tuple[Key, int, int]:
        """The block, row and column of a position that follows the starting board."""
        mine, theirs = self._sides(board)
        digits = [(mine >> cell & 1) + 2 * (theirs >> cell & 1) for cell in self.free]
        cut = self.halves[0].cells
        (top, row), (bottom, col) = (
            ((own.count(1), own.count(2)), part.rank[sum([d * 3**i for i, d in enumerate(own)])])
            for part, own in zip(self.halves, (digits[:cut], digits[cut:]), strict=True)
        )
        return (top, bottom), row, col

    def _sides(self, board: Board) -> tuple[int, int]:
        return (board._x, board._o) if self.players[0] == "X" else (board._o, board._x)

    def _block_wins(self, key: Key, side: int) -> tuple[Array, Array] | None:
        fewest, table = self.wins[side]
        if key[0][side] + key[1][side] < fewest:
            return None
        (top, which), (bottom, columns) = (self.halves[i].owned(key[i], side) for i in (0, 1))
        return table.take(top, axis=0).take(bottom[columns], axis=1), which

    def _wins(self, side: int) -> tuple[int, Array]:
        """The fewest marks that win, and [set in first half, set in second]: is there a line?"""
        blocked = self._sides(self.board)[1 - side]
        needs = {
            sum(1 << i for i, cell in enumerate(self.free) if line >> cell & 1)
            for line in self.board._geometry.lines
            if not line & blocked
        }
        table = np.zeros((2,) * self.n, bool)  # one axis for each cell, the last cell first
        for need in needs:
            table[tuple(1 if need >> i & 1 else slice(None) for i in reversed(range(self.n)))] = (
                True
            )
        fewest = min((need.bit_count() for need in needs), default=self.n + 1)
        return fewest, np.ascontiguousarray(table.reshape(-1, 1 << self.halves[0].cells).T)

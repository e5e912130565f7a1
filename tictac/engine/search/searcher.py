"""Running the kernel: its memory, its budget, and when it is worth compiling."""

from typing import Any

import numpy as np

from tictac.engine.blocks import SOLVE_LOCK
from tictac.engine.search import kernel
from tictac.engine.search.arguments import best_mirror, by_argument
from tictac.engine.search.compiled import compiled_run, dtype_of
from tictac.engine.search.kernel import MAX_CELLS, OPEN, WON, CellFacts, Frame, Side
from tictac.rules.board import Board, empty_board, empty_count, follows, geometry_of, marks_of
from tictac.rules.geometry import members, transformed
from tictac.rules.outcomes import Outcome, Player
from tictac.support.limits import PER_COMPILED_NODE, PER_PYTHON_NODE, charge
from tictac.support.progress import progress

RULES = 2 * kernel.MIRROR_FIRST - 1  # the pruning rules in use, a bit for each; 0 is none
UNCOMPILED_NODES = 1000  # to try before loading Numba
UNCOMPILED_TABLE = 1 << 22  # words, for a long search without Numba
KEPT_SEARCHERS = 5  # for reuse, besides the latest
SLICE_NODES = 1 << 18  # between looks at the clock, the memory and Ctrl-C


class Searcher:
    """Whether X can force `goal`, at positions that follow `start`. Questions share one table."""

    def __init__(self, start: Board, goal: Outcome) -> None:
        self.start = start
        self.goal = goal
        self.nodes = 0
        geometry = geometry_of(start)
        self.bits = {geometry.numbers[cell]: 1 << i for i, cell in enumerate(start.moves)}
        self.lines: dict[Player, list[int]] = {}
        for side in Player:
            live = [line for line in geometry.lines if not line & marks_of(start, side.other)]
            self.lines[side] = list(dict.fromkeys(map(self._packed, live)))
        self.table: Any = [0] * 1024  # an array once the search is compiled
        self.images: Any = None

    @property
    def compiled(self) -> bool:
        return self.images is not None

    def _packed(self, cells: int) -> int:
        """The kernel numbers only the cells that are empty at the start."""
        return sum([self.bits.get(number, 0) for number in members(cells)])

    def _question(self, board: Board) -> tuple[list[Frame], list[int], list[CellFacts]]:
        """A dummy parent frame and the root; all their lines; and the facts of each cell."""
        mover = board.to_move
        goal = self.goal if mover is Player.X else ~self.goal

        def side(player: Player, its_goal: Outcome) -> Side:
            marks = self._packed(marks_of(board, player))
            needs = {line & ~marks for line in self.lines[player]}
            threats = sum(need for need in needs if need.bit_count() == 1)
            return Side(marks, threats, wants_line=int(player.wins in its_goal))

        me, other = side(mover, goal), side(mover.other, ~goal)
        empty = (1 << len(self.bits)) - 1 ^ me.marks ^ other.marks
        lines = self.lines[mover.other] + self.lines[mover]
        middle = len(self.lines[mover.other])
        # As in every parent, `me` is the root's `other`.
        parent = Frame(Side(start=0, stop=middle), Side(start=middle, stop=len(lines)))
        root = Frame(me, other, empty, int(Outcome.DRAW in goal))
        cells = [CellFacts() for _ in self.bits]
        mirror = best_mirror(board, goal) if RULES & kernel.MIRROR_FIRST else None
        if mirror and not (me.wants_line or other.wants_line):
            root.draws = (1 << len(mirror.draws)) - 1
            root.reply = self._packed(mirror.pairing.first)
            for number, facts in zip(self.bits, cells, strict=True):
                facts.image = self._packed(mirror.image[number])
                facts.in_draws = sum((x >> number & 1) << i for i, x in enumerate(mirror.draws))
        return [parent, root], lines, cells

    def ask_uncompiled(self, board: Board, budget: int) -> bool | None:
        """Does the side to move get its way? None if `budget` nodes do not show it."""
        frames, lines, cells = self._question(board)
        size = len(self.bits)
        frames += [Frame() for _ in range(size)]
        moves = [[0] * size for _ in frames]
        result, _, visited = kernel.run(
            frames, moves, lines * (size + 2), cells, self.table, [], RULES, 1, budget
        )
        self.nodes += visited
        charge(visited, PER_PYTHON_NODE)
        return None if result == OPEN else result == WON

    def ask_compiled(self, board: Board, budget: int, memory: int) -> bool | None:
        """The same, some hundred times as quickly, with a table of up to `memory` bytes."""
        first_frames, first_lines, facts = self._question(board)
        size = len(self.bits)
        cells = np.array([_as_tuple(cell) for cell in facts], dtype_of(CellFacts))
        frames = np.zeros(size + 2, dtype_of(Frame))
        frames[:2] = [_as_tuple(frame) for frame in first_frames]
        moves = np.zeros((size + 2, size), np.int64)
        lines = np.tile(np.array(first_lines, np.int64), size + 2)
        result, depth = OPEN, 1
        run = compiled_run()
        if run is kernel.run:  # Numba is switched off, by NUMBA_DISABLE_JIT
            if len(self.table) < UNCOMPILED_TABLE:
                self.table = [0] * UNCOMPILED_TABLE
            return self.ask_uncompiled(board, budget)
        if not self.compiled:
            self.table = np.array(self.table)
            self.images = self._images()
        with progress("Searching", None, "nodes") as advance:
            while result == OPEN and budget > 0:
                self._grow_table(self.nodes + SLICE_NODES, memory)
                memories = frames, moves, lines, cells, self.table, self.images
                result, depth, visited = run(*memories, RULES, depth, min(budget, SLICE_NODES))
                self.nodes += visited
                charge(visited, PER_COMPILED_NODE)
                budget -= visited
                advance(visited)
        return None if result == OPEN else result == WON

    def _images(self) -> Any:
        """For each symmetry that keeps the start, where it takes each byte of a set of cells."""
        marks = [marks_of(self.start, side) for side in Player]
        padding = [0] * (8 * kernel.SET_BYTES - len(self.bits))
        found = [
            [self._packed(image[number]) for number in self.bits] + padding
            for image in geometry_of(self.start).symmetries[1:]
            if all(transformed(cells, image) == cells for cells in marks)
        ]
        bits_of_each_byte = np.arange(256) >> np.arange(8)[:, None] & 1
        return np.array(found, np.int64).reshape(-1, kernel.SET_BYTES, 8) @ bits_of_each_byte

    def _grow_table(self, nodes: int, memory: int) -> None:
        """Keep room for about every node, while the old table and the new both fit in memory."""
        old = self.table
        size = len(self.table)
        while size < 2 * nodes and 8 * (2 * size + len(old)) <= memory:
            size *= 2
        if size == len(old):
            return
        others = [other for other in _searchers if other is not self]
        while others and 8 * (size + len(old) + sum(len(x.table) for x in others)) > memory:
            _searchers.remove(others.pop(0))
        new = np.zeros(size, np.int64)
        # Rehash. max(b, ~b) is key_b without its result; each entry keeps its slot in its bucket.
        for start in range(0, len(old), SLICE_NODES):
            a, b = old[start : start + SLICE_NODES].reshape(-1, 2).T
            at = kernel.bucket(a, np.maximum(b, ~b), size) + np.arange(len(a)) % 2 * 2
            new[at], new[at + 1] = a, b
        self.table = new


def _as_tuple(record: object) -> tuple[object, ...]:
    return tuple(part if type(part) is int else _as_tuple(part) for part in vars(record).values())


_searchers: list[Searcher] = []  # the most recently used last


def quick_search(board: Board, goal: Outcome, nodes: int) -> bool | None:
    """Can X force `goal`? None unless an argument or a few nodes show it. Nothing is kept."""
    if found := by_argument(board, goal if board.to_move is Player.X else ~goal, RULES):
        return found.prover is Player.X
    return _for_x(board, Searcher(board, goal).ask_uncompiled(board, nodes)) if nodes else None


def search(board: Board, goal: Outcome, budget: int, memory: int) -> bool | None:
    """Can X force `goal`? None unless `budget` nodes show it. The table is kept for next time."""
    answer = None
    with SOLVE_LOCK:
        searcher = _searcher_for(board, goal)
        if not searcher.compiled:
            answer = searcher.ask_uncompiled(board, min(budget, UNCOMPILED_NODES))
            budget -= UNCOMPILED_NODES
        if answer is None and budget > 0:
            answer = searcher.ask_compiled(board, budget, memory)
    return _for_x(board, answer)


def _searcher_for(board: Board, goal: Outcome) -> Searcher:
    """A kept one, or a new one. That starts at the empty board if it can, to serve every move."""
    found = (s for s in _searchers if s.goal == goal and follows(board, s.start))
    start = empty_board(board) if empty_count(empty_board(board)) <= MAX_CELLS else board
    searcher = next(found, None) or Searcher(start, goal)
    _searchers[:] = [s for s in _searchers[-KEPT_SEARCHERS:] if s is not searcher] + [searcher]
    return searcher


def _for_x(board: Board, mover_succeeds: bool | None) -> bool | None:
    """The side to move succeeds exactly when the other fails."""
    return None if mover_succeeds is None else mover_succeeds == (board.to_move is Player.X)

"""Carrying values back from the full boards to the start, and caching the result.

One sweep serves several questions. Each is a `Measure`: what an ending is worth, and how each
player's turn combines the values of the moves.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from math import prod
from threading import Lock

import numpy as np

from tictac.engine.blocks import SOLVE_LOCK, Array, Key, Layout, Strip
from tictac.rules.board import Board, empty_count, follows
from tictac.rules.outcomes import Outcome, Player
from tictac.support import limits
from tictac.support.progress import progress

Lookup = Callable[[Board], int]


@dataclass(frozen=True, eq=False)
class Measure:
    dtype: type[np.integer]
    ending: Callable[[Outcome, int, Player], int]  # from the outcome, empty cells and turn
    combine: dict[Player, np.ufunc]
    normalise: Callable[[Array], None] | None = None  # corrects combined values in place


# Bit S of a position's byte says whether X can force the goal Outcome(S). So an ending has the bits
# of the goals that contain it: 0xAA, 0xCC or 0xF0. This is `propagate` for eight goals at once.
_GOALS_MET = {one: sum(1 << s for s in range(8) if s & one.value) for one in Outcome}
GOALS = Measure(
    np.uint8,
    lambda outcome, empty, turn: _GOALS_MET[outcome],
    {Player.X: np.bitwise_or, Player.O: np.bitwise_and},
)


def forces(byte: int, player: Player, goal: Outcome) -> bool:
    """What a value of GOALS means. O can force a goal exactly when X cannot force its opposite."""
    if player is Player.O:
        return not forces(byte, Player.X, ~goal)
    return bool(byte >> goal.value & 1)


# The result of best play: 128 for a draw, more if X wins and less if O does. A quicker win leaves
# more cells empty, and lies further from 128.
DRAWN_SCORE = 128
_SIGN = {Outcome.X_WINS: 1, Outcome.DRAW: 0, Outcome.O_WINS: -1}
SCORE = Measure(
    np.uint8,
    lambda outcome, empty, turn: DRAWN_SCORE + _SIGN[outcome] * (1 + empty),
    {Player.X: np.maximum, Player.O: np.minimum},
)

_RISK = 1 << 24  # more than any count of replies: 16 × 14 × … × 2 is about 2**23.3


def _odds_of_losing(player: Player) -> Measure:
    """How many of the opponent's move sequences, played on to a full board, beat `player`.

    Siblings have equally many sequences, so these integers compare as the exact odds do. Where the
    player can be made to win, _RISK is taken off, so that such a move ranks below all others.
    """

    def ending(outcome: Outcome, empty: int, turn: Player) -> int:
        if outcome is player.other.wins:
            return prod(range(empty - 1 if turn is player else empty, 0, -2))
        return -_RISK if outcome is player.wins else 0

    def normalise(values: Array) -> None:  # a sum may have taken _RISK off several times
        np.maximum(values, (values & (_RISK - 1)) - _RISK, out=values)

    return Measure(np.int32, ending, {player: np.maximum, player.other: np.add}, normalise)


@cache
def quickest(player: Player, goal: Outcome) -> Measure:
    """As SCORE, for a game that `player` wins by ending it in `goal`, and otherwise loses."""

    def ending(outcome: Outcome, empty: int, turn: Player) -> int:
        return DRAWN_SCORE + (1 + empty if outcome in goal else -1 - empty)

    return Measure(np.uint8, ending, {player: np.maximum, player.other: np.minimum})


def moves_needed(board: Board, lead: int) -> int | None:
    """The further moves to a goal, from how far its `quickest` is above DRAWN_SCORE; or None."""
    return empty_count(board) + 1 - lead if lead > 0 else None


ODDS_OF_LOSING = {player: _odds_of_losing(player) for player in Player}


class Table:
    """One measure of every position that follows a board."""

    def __init__(self, measure: Measure, board: Board) -> None:
        self.measure = measure
        self.layout = Layout(board)
        self.blocks: dict[Key, Array] = {}
        layout = self.layout
        self.nbytes = layout.size * np.dtype(measure.dtype).itemsize
        limits.charge(layout.size, limits.PER_TABLE_ENTRY)
        _make_room(self.nbytes + _OVERHEAD)
        with progress("Solving", layout.size, "boards") as advance:
            for t in reversed(range(layout.n + 1)):
                for done in layout.each_strip(t, self.blocks, measure.dtype, self._filler(t)):
                    advance(done)

    def _filler(self, t: int) -> Callable[[Strip], int]:
        measure = self.measure
        layout = self.layout
        turn = layout.players[t % 2]
        empty = layout.n - t
        combine = measure.combine[turn]
        win = measure.dtype(measure.ending(turn.other.wins, empty, turn))

        def fill(strip: Strip) -> int:
            values = strip.values
            if empty:
                layout.gather(self.blocks, strip, t % 2, +1, combine)
                if measure.normalise:
                    measure.normalise(values)
            else:
                values[...] = measure.ending(Outcome.DRAW, 0, turn)
            if (won := strip.won()) is not None:
                values ^= (values ^ win) * won  # `values[won] = win`, without branching
            return values.size

        return fill

    def at(self, board: Board) -> int:
        key, row, col = self.layout.locate(board)
        return int(self.blocks[key][row, col])


_OVERHEAD = limits.CACHE_BYTES // 64  # charged for each table, which also bounds their number
_tables: list[Table] = []  # the most recently used last
_cache_lock = Lock()


def lookup(measure: Measure, board: Board) -> Lookup:
    """The measure of any position from `board` on, out of a cached table if there is one."""
    if (outcome := board.outcome) is not None:
        empty = empty_count(board)
        return lambda position: measure.ending(outcome, empty, position.to_move)
    if found := cached(measure, board):
        return found.at
    with SOLVE_LOCK:  # another thread may have solved this while we waited
        if not (found := cached(measure, board)):
            found = Table(measure, board)  # an interrupt leaves nothing half done in the list
            with _cache_lock:
                _tables.append(found)
    return found.at


def cached(measure: Measure, board: Board) -> Table | None:
    with _cache_lock:
        for found in reversed(_tables):
            if found.measure is measure and follows(board, found.layout.board):
                _tables.remove(found)
                _tables.append(found)
                return found
    return None


def _make_room(needed: int) -> None:
    with _cache_lock:
        while _tables and needed + sum(t.nbytes + _OVERHEAD for t in _tables) > limits.CACHE_BYTES:
            del _tables[0]

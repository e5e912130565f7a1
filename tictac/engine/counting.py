"""Counting games by sweeping forward: the ways to reach a position are the sum of its parents'."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial
from math import factorial, perm
from typing import NamedTuple

import numpy as np

from tictac.engine.blocks import SOLVE_LOCK, Array, Key, Layout, Strip, layer_size
from tictac.method import positions
from tictac.rules.board import Board, as_board, board_from, geometry_of, marks_of
from tictac.rules.geometry import Rules
from tictac.rules.outcomes import Outcome, Player, Tally
from tictac.support.errors import LimitError
from tictac.support.progress import progress

_QUICK_CELLS = 18  # empty cells. With more, a census takes seconds and a gigabyte.


@dataclass(frozen=True)
class Census:
    """Exact counts from a board on. A length is a number of moves from that board.

    A game is a sequence of moves to the end, a node is any sequence that starts one, and a
    position is a board. A chance is that of play in which both sides move uniformly at random.
    """

    games_by_length: dict[int, Tally[int]]
    chance_by_length: dict[int, Tally[Fraction]]
    positions_by_length: dict[int, int]
    nodes_by_length: dict[int, int]

    @property
    def games(self) -> Tally[int]:
        return Tally({one: sum(t[one] for t in self.games_by_length.values()) for one in Outcome})

    @property
    def chance(self) -> Tally[Fraction]:
        tallies = self.chance_by_length.values()
        return Tally({one: sum((t[one] for t in tallies), Fraction()) for one in Outcome})

    @property
    def positions(self) -> int:
        return sum(self.positions_by_length.values())

    @property
    def nodes(self) -> int:
        return sum(self.nodes_by_length.values())

    def __repr__(self) -> str:
        x, draws, o = self.games.values()
        return (
            f"<Census: {x + draws + o:,} games (X wins {x:,}, draws {draws:,}, O wins {o:,}), "
            f"{self.nodes:,} nodes, {self.positions:,} positions>"
        )


class Layer(NamedTuple):
    """What there is after some number of moves."""

    positions: int
    nodes: int
    games: tuple[int, ...]  # the games that end in this layer, in the order of Outcome


def census(board: Board) -> Census:
    """Count the games, nodes and positions from `board` on, and the chances in random play."""
    member = as_board(board).canonical()
    x, o = (marks_of(member, player) for player in Player)
    with SOLVE_LOCK:
        return from_layers(board, _count(geometry_of(board).rules, board.first, x, o))


def positions_within(board: Board, budget: int) -> list[Board]:
    """As `positions`, but a refusal says what budget will do, if that is quick to count."""
    try:
        return positions(board, budget=budget)
    except LimitError as error:
        if len(board.moves) > _QUICK_CELLS:
            raise
        cure = f"start from a later position, or raise the budget to {census(board).positions:_}"
        raise LimitError(error.cause, cure) from None


def from_layers(board: Board, layers: Sequence[Layer]) -> Census:
    games = {t: Tally(zip(Outcome, layer.games, strict=True)) for t, layer in enumerate(layers)}
    empty = len(board.moves)
    chances = {t: Tally({o: Fraction(games[t][o], perm(empty, t)) for o in Outcome}) for t in games}
    positions = {t: layer.positions for t, layer in enumerate(layers)}
    return Census(games, chances, positions, {t: layer.nodes for t, layer in enumerate(layers)})


@lru_cache(maxsize=4096)
def _count(rules: Rules, first: Player, x: int, o: int) -> tuple[Layer, ...]:
    """The board comes in parts, so that the cache keeps no geometry, which can be large."""
    board = board_from(rules, first, x, o)
    n = len(board.moves)
    layers: list[Layer] = []
    size = sum(layer_size(n, t) for t in range(1, n + 1))
    with progress("Counting", size, "boards") as advance:
        for done in sweep_forward(board, layers):
            advance(done)
    return tuple(layers)


def sweep_forward(board: Board, layers: list[Layer]) -> Iterator[int]:
    """Fill in `layers`. After each strip it yields its size, and the caller may pause there."""
    layers.append(Layer(1, 1, tuple(int(one is board.outcome) for one in Outcome)))
    if board.outcome is not None:
        return
    layout = Layout(board)
    ways: dict[Key, Array] = {((0, 0), (0, 0)): np.ones((1, 1), np.uint8)}
    going = 1  # the nodes of the latest layer at which the game goes on
    for t in range(1, layout.n + 1):
        # A position is reached in at most as many ways as each side's marks have orders.
        dtype = np.min_scalar_type(factorial(t - t // 2) * factorial(t // 2))
        fill = partial(_fill, layout, 1 - t % 2, ways)
        ways = {}
        nodes = going * (layout.n - t + 1)
        going = positions = 0
        for size, reached, unwon in layout.each_strip(t, ways, dtype, fill):
            positions += reached
            going += unwon
            yield size
        ended = {
            layout.players[1 - t % 2].wins: nodes - going,
            Outcome.DRAW: going if t == layout.n else 0,
        }
        layers.append(Layer(positions, nodes, tuple(ended.get(one, 0) for one in Outcome)))
        if not going:
            break


def _fill(
    layout: Layout, side: int, before: dict[Key, Array], strip: Strip
) -> tuple[int, int, int]:
    """Count the ways into a strip. Returns its size, positions reached and nodes not yet won."""
    ways = strip.values
    layout.gather(before, strip, side, -1, np.add)
    reached = int(np.count_nonzero(ways))
    if (won := strip.won()) is not None:
        ways *= won ^ 1  # nothing follows a win
    return ways.size, reached, int(ways.sum(dtype=np.uint64))

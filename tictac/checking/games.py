"""A game as a value, and playing one between two strategies."""

from bisect import bisect_right
from collections.abc import Iterable
from fractions import Fraction
from itertools import accumulate
from random import Random
from typing import Any

from tictac.checking.choices import Strategy, as_strategy, choices
from tictac.rules.board import Board, as_board, geometry_of
from tictac.rules.geometry import Cell, one_or_many
from tictac.rules.outcomes import Outcome, Player
from tictac.support.errors import TictacError, quote


class Game(tuple[str, ...]):
    """A tuple of moves that knows where it started. A notebook shows it as a strip of boards."""

    start: Board

    def __new__(cls, start: Board, moves: str | Iterable[Cell]) -> "Game":
        numbers = geometry_of(as_board(start)).sequence(one_or_many(moves))
        game = super().__new__(cls, [start.cells[number] for number in numbers])
        start.after(*game)  # to refuse an illegal move
        game.start = start
        return game

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self.start, tuple(self)

    @property
    def boards(self) -> list[Board]:
        """The starting board, then the board after each move."""
        return list(accumulate(self, Board.after, initial=self.start))

    @property
    def outcome(self) -> Outcome | None:
        """That of its last board: None unless the game is over."""
        return self.start.after(*self).outcome

    def _repr_mimebundle_(
        self, title: str = "", **_: object
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        from tictac.drawing.strips import game_picture

        return game_picture(self, title)._repr_mimebundle_()


def generator(seed: int | None) -> Random:
    if seed is not None and not hasattr(seed, "__index__"):
        raise TictacError(f"{quote(seed)} is not a seed", "give a whole number or None")
    return Random(None if seed is None else int(seed))


def pick(strategy: Strategy, board: Board, chance: Random) -> str:
    """A choice, drawn by weight. Only `random()` is promised not to change across Pythons."""
    cells = choices(strategy, board)
    ends = list(accumulate(cells.values()))
    return list(cells)[bisect_right(ends, Fraction(chance.random()) * ends[-1])]


def play_game(x: Strategy, o: Strategy, board: Board = Board(), *, seed: int | None = None) -> Game:
    """One game between two strategies, with ties broken at random. A seed makes it repeatable."""
    sides = {Player.X: as_strategy(x), Player.O: as_strategy(o)}
    chance = generator(seed)
    moves = []
    position = as_board(board)
    while position.outcome is None:
        moves.append(pick(sides[position.to_move], position, chance))
        position = position.after(moves[-1])
    return Game(board, moves)

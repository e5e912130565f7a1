"""The explorer's state: what the user has asked for, and nothing that is computed about it."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, pairwise
from typing import Any, Self

from tictac.rules.board import Board, other_rules
from tictac.rules.goals import Goal
from tictac.rules.outcomes import Player
from tictac.support.errors import BoardError, TictacError

# What the cells can show, and the sentence that explains it
MODES = {
    "the claim": "Each empty cell says whether the claim holds after a move there.",
    "game counts": "Games after each move that {X} wins, that are drawn (=), and that {O} wins.",
    "random-play chances": "Chances after each move that X wins, of a draw (=), and that O wins.",
    "grades": "What each move is worth to its player, if both play to win.",
    "the pairs": "If the reason has pairs, each cell names its partner.",
}
COUNTING_MODES = "game counts", "random-play chances"


@dataclass(frozen=True)
class Walk:
    """A claim, the positions visited, and what is to be shown of them.

    The positions may differ in size but share all other rules, so Undo never changes those.
    """

    player: Player
    goal: Goal
    goals: tuple[Goal, ...]  # in the menu
    past: tuple[Board, ...]  # the last is the one shown
    holes: frozenset[str]  # including any that are off the board at this size
    future: tuple[Board, ...] = ()
    mode: str = "the claim"
    drawn: bool = False
    depth: int = 2
    merge: bool = True
    longer: int = 0  # how often Search longer was pressed for this position and claim
    stopped: bool = False  # until the user asks for more, or changes the question
    notice: str = ""  # about the latest event

    @property
    def board(self) -> Board:
        return self.past[-1]

    @property
    def question(self) -> tuple[Board, Player, Goal]:
        return self.board, self.player, self.goal

    @property
    def subtree(self) -> tuple[object, ...]:
        """All that decides what the drawing shows."""
        return *self.question, self.depth, self.merge

    @property
    def start(self) -> Board:
        """The first position visited at this size."""
        return next(board for board in self.past if board.cells == self.board.cells)

    @cached_property
    def moves(self) -> list[str]:
        """Those that led here, since the position was last set in any other way."""
        found: list[str] = []
        for board, before in pairwise(reversed(self.past)):
            gone = list(set(before.moves) - set(board.moves))
            played = [move for move in gone if move in board.cells and board[move]]
            if len(played) != 1 or before.after(*played) != board:
                break
            found = played + found
        return found

    def go(self, board: Board, holes: Iterable[str] | None = None) -> Self:
        """To any position. Under new rules, the others stay if those rules allow them."""
        holes = self.holes if holes is None else frozenset(holes)
        rules = _rules(board)
        if (rules, holes) == (_rules(self.board), self.holes):
            moved = replace(self, past=(*self.past, board), future=())
            return self if board == self.board else moved
        past = _allowed(self.past, rules, holes)
        future = _allowed(self.future, rules, holes)
        lost = len(self.past) + len(self.future) - len(past) - len(future)
        notice = f"Undo and Redo leave out the positions that these rules forbid: {lost}."
        stays = _allowed([self.board], rules, holes) == [board]
        return replace(
            self,
            past=tuple(position for position, _ in groupby([*past, board])),
            future=tuple(future) if stays else (),
            holes=holes,
            notice=notice if lost else "",
        )

    def read(self, source: object, holes: Iterable[str] | None = None, **changes: Any) -> Self:
        """To a position as written, under the present rules but for the changes."""
        rules = _rules(self.board) | changes
        written = Board.parse(source, **rules)
        off_the_board = self.holes - set(written.cells)
        if holes is None:  # a text can add holes, but removes none
            holes = self.holes.union(written.holes)
        else:  # this raises if a new hole is not a cell of the board
            holes = {*holes, *set(written.holes) - self.holes}
            Board(written.rows, written.cols, holes=sorted(holes - off_the_board))
        return self.go(_with_rules(written, rules, holes), holes)

    def resize(self, rows: int, cols: int) -> Self:
        same = (rows, cols) == (self.board.rows, self.board.cols)
        return self if same else self.read([["."] * cols] * rows)

    def follow(self, top: str, moves: Iterable[str]) -> Self:
        """To a board in a drawing, which may by now be the drawing of an earlier position."""
        visits = [i for i, board in enumerate(self.past) if repr(board) == top]
        if not visits:
            raise TictacError("that drawing was of another position", "click in the new one")
        walk = replace(self, past=self.past[: visits[-1] + 1])
        for move in moves:
            walk = walk.go(walk.board.after(move))
        return self if walk.board == self.board else walk

    def undo(self) -> Self:
        earlier = self.past[:-1]
        return replace(self, past=earlier, future=(self.board, *self.future)) if earlier else self

    def redo(self) -> Self:
        return replace(self, past=self.past + self.future[:1], future=self.future[1:])


def _rules(board: Board) -> dict[str, Any]:
    """All but its size and its holes."""
    return {"k": board.k, "first": board.first} | other_rules(board)


def _allowed(boards: Iterable[Board], rules: dict[str, Any], holes: Iterable[str]) -> list[Board]:
    """Under other rules, those of the positions that are still legal."""
    found = []
    for board in boards:
        with suppress(BoardError):
            found.append(_with_rules(board, rules, holes))
    return found


def _with_rules(board: Board, rules: dict[str, Any], holes: Iterable[str]) -> Board:
    """The same X's and O's under other rules, with those of the holes that are on the board."""
    cells = {name: str(board[name] or ".") for name in board.cells}
    for hole in sorted(cells.keys() & holes):
        if board[hole]:
            raise BoardError(f"{hole} is a hole, so it cannot be played", "change one of the two")
        cells[hole] = "#"
    rows = re.findall("." * board.cols, "".join(cells.values()))
    return Board.parse("/".join(rows) if board.rows > 1 else f"{rows[0]}/", **rules)

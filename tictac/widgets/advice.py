"""The explorer keeps to its own advice: to a reason's pairs, and to the answer that it named."""

from collections.abc import Generator, Sequence

from tictac.engine.claims import Claim
from tictac.engine.plans import plan_to_explain
from tictac.engine.reasons import Found, Reason
from tictac.rules.board import Board
from tictac.rules.goals import Goal
from tictac.rules.outcomes import Outcome, Player
from tictac.widgets import values


class Advice:
    """What the reasons for one claim have advised, in the games from one position."""

    def __init__(self, start: Board, player: Player, goal: Goal) -> None:
        self.question = start, player, goal
        self._given: dict[tuple[str, ...], Found | None] = {}  # by the moves from the start

    def note(self, moves: Sequence[str], reason: Reason) -> None:
        """This reason was on the screen after these moves."""
        self._given[tuple(moves)] = reason.found

    def left_after(self, moves: Sequence[str]) -> Generator[str, None, Found | None]:
        """The advice that still holds after these moves, if any does. It works in slices."""
        board, kept = self.question[0], None
        for i, move in enumerate(moves):
            if (before := tuple(moves[:i])) not in self._given:
                yield "Working…"
                self._given[before] = self._unseen(board, kept)
            given = self._given[before]
            kept = given.after(move) if given else None
            board = board.after(move)
        return kept

    def _unseen(self, board: Board, kept: Found | None) -> Found | None:
        """What the user would have read here, had they waited. This makes no search."""
        _, player, goal = self.question
        if isinstance(goal, Outcome) and len(board.moves) <= values.QUICK_TABLE:
            return Reason(Claim(board, player, goal), kept=kept).found
        if kept:
            return Reason(Claim(board, player, goal, method="search"), kept=kept).found
        return plan_to_explain(board, player, goal) if isinstance(goal, Outcome) else None

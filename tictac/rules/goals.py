"""A goal is a set of outcomes, or any test of a finished board."""

import warnings
from collections.abc import Awaitable, Callable, Iterator

from tictac.rules.board import Board
from tictac.rules.outcomes import Outcome
from tictac.support.errors import TictacError, quote

Goal = Outcome | Callable[[Board], object]


class GoalTest:
    """Any goal as a yes-or-no test of a finished board."""

    def __init__(self, goal: Goal) -> None:
        if not isinstance(goal, Outcome) and (isinstance(goal, type) or not callable(goal)):
            raise TictacError(
                f"{quote(goal)} is not a goal",
                "give an Outcome, such as Outcome.X_WINS, or a function of a finished board",
            )
        self.goal = goal
        self._gave_none: set[bool] = set()

    def __call__(self, board: Board) -> bool:
        if isinstance(self.goal, Outcome):
            return board.outcome is not None and board.outcome in self.goal
        answer = self.goal(board)
        self._gave_none.add(answer is None)
        if not isinstance(answer, bool):
            self._refuse_if_true_by_mistake(answer)
        return bool(answer)

    def _refuse_if_true_by_mistake(self, answer: object) -> None:
        """Python counts these as true, whatever the board."""
        is_tests = isinstance(answer, list | tuple | set) and set(map(type, answer)) == {bool}
        if isinstance(answer, Iterator) or (is_tests and not all(answer)):  # type: ignore[arg-type]
            cure = "put all(...) or any(...) round it"
        elif callable(answer) or isinstance(answer, Awaitable):
            cure = "return its result, True or False"
        else:
            return
        raise TictacError(
            f"the goal {quote(self.goal)} gave a {type(answer).__name__}, "
            "which would count as true whatever is on the board",
            cure,
        )

    @property
    def warning(self) -> str:
        """About a goal that has given nothing but None. None at only some endings just means no."""
        if self._gave_none != {True}:
            return ""
        cause = f"The goal {quote(self.goal)} gave None at every ending tried"
        return f"{cause}, which counts as false. Does it lack a return?"

    def warn_if_always_none(self) -> None:
        """Call this after the last ending."""
        if self.warning:
            warnings.warn(self.warning, stacklevel=3)


class Opposite:
    """The goal of missing a predicate. A class, so that it can be pickled."""

    def __init__(self, goal: Goal) -> None:
        self.goal = goal
        self.__name__ = "the_opposite"

    def __call__(self, board: Board) -> bool:
        return not GoalTest(self.goal)(board)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Opposite) and self.goal == other.goal

    def __hash__(self) -> int:
        return hash(self.goal)

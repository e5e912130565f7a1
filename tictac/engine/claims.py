"""One claim, "this player can force this goal", and the choice of how to answer it.

    The goal        Empty cells     Method
    a predicate     any             "propagate": the plain method, a position at a time
    an Outcome      up to 20        "table": every position at once, in `sweeps`
    an Outcome      more            "search": only the positions that it needs, in `search`

From 10 empty cells up, `holds` tries a brief search before it builds a table.
Every method gives the same answers. They differ in speed and in reach.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Literal

from tictac.engine import sweeps
from tictac.engine.search.kernel import MAX_CELLS
from tictac.engine.search.searcher import UNCOMPILED_NODES, quick_search, search
from tictac.method import propagate
from tictac.rules.board import Board, as_board
from tictac.rules.goals import Goal, GoalTest
from tictac.rules.outcomes import Outcome, Player, as_outcomes, as_player
from tictac.support import limits
from tictac.support.errors import LimitError

Method = Literal["propagate", "table", "search"]
BRIEF_NODES = UNCOMPILED_NODES  # a search that is too short to need the compiler


def fits_table(board: Board) -> bool:
    """Can every position from here on be solved at once?"""
    return len(as_board(board).moves) <= limits.TABLE_CELLS


def has_table(board: Board, player: Player, goal: Goal) -> bool:
    """Is a table that answers this claim made already?"""
    measures = [sweeps.GOALS, sweeps.quickest(player, goal)] if isinstance(goal, Outcome) else []
    return any(sweeps.cached(measure, board) for measure in measures)


def usual_budget(goal: Goal) -> int:
    """In nodes of the search for an Outcome, and in positions for a predicate."""
    return limits.SEARCH_NODES if isinstance(goal, Outcome) else limits.POSITIONS


class Claim:
    """That `player` can force `goal`, at `start` and at the positions that follow it.

    `budget` counts positions for `propagate`, and nodes per call for the search. `memory` is in
    bytes, for the search. `method` overrules the usual choice; a predicate too can be searched.
    """

    def __init__(
        self,
        start: Board,
        player: Player | str,
        goal: Goal,
        budget: int | None = None,
        memory: int = limits.SEARCH_BYTES,
        method: Method | None = None,
    ) -> None:
        self.start = as_board(start)
        self.player = as_player(player)
        self.goal = goal
        self.meets_goal = GoalTest(goal)
        if isinstance(goal, Outcome):
            self.method = method or ("table" if fits_table(start) else "search")
            # The engine answers for X. O can force a goal exactly when X cannot force its opposite.
            self._goal_of_x = goal if self.player is Player.X else ~goal
        else:
            self.method = method or "propagate"
        self.budget = usual_budget(goal) if budget is None else limits.whole(budget, "budget", 1)
        self.memory = limits.whole(memory, "memory", 1)
        self._searched: dict[Board, bool] = {}  # the values of a predicate

    def holds(self) -> bool:
        """The answer at the start, for a caller who wants no other."""
        empty = len(self.start.moves)
        # A table takes no time if it is small or already made. Otherwise a search may well beat
        # it, and is given about a tenth of the table's time to try.
        is_slow = self.method == "table" and empty >= 10
        if is_slow and not has_table(self.start, self.player, self.goal):
            nodes = min(2000, 20 + 3**empty // 400_000)
            if (x_can := quick_search(self.start, self._goal_of_x, nodes)) is not None:
                return self._for_player(x_can)
        return self.holds_at(self.start)

    def holds_at(self, position: Board) -> bool:
        """The answer at any position from the start on. Tables are kept between calls."""
        if self.method == "propagate":
            return self._propagated[position]
        if self.method == "table":
            return self._table(position)
        if (found := self.within(position, self.budget)) is None:
            raise LimitError(
                f"the search found no answer in its budget of {self.budget:,} nodes",
                limits.more_budget(self.budget),
            )
        return found

    def within(self, position: Board, nodes: int) -> bool | None:
        """The answer, if a search of so many nodes finds it. With 0, only arguments are tried."""
        if not isinstance(self.goal, Outcome):
            with suppress(LimitError, RecursionError):
                return self._search_predicate(position, limits.Budget(nodes))
            return None
        x_can = quick_search(position, self._goal_of_x, 0)
        if x_can is None and nodes:
            if len(position.moves) > MAX_CELLS:
                raise LimitError(
                    f"this board has {len(self.start.moves)} empty cells and the search's limit "
                    f"is {MAX_CELLS}",
                    "start from a later position",
                )
            x_can = search(position, self._goal_of_x, nodes, self.memory)
        return None if x_can is None else self._for_player(x_can)

    def move_to(self, answer: bool, children: dict[str, Board], glance: bool = True) -> str | None:
        """A move after which the claim has this answer. With `glance`, an easy one if any is."""
        with suppress(LimitError):  # the board is too large for any search
            for move in children if glance and self.method == "search" else ():
                if self.within(children[move], BRIEF_NODES) == answer:
                    return move
        return next((move for move in children if self.holds_at(children[move]) == answer), None)

    def _search_predicate(self, position: Board, allowance: limits.Budget) -> bool:
        """As `propagate`, but depth first. What it finds is kept, so it can stop and go on."""
        if position not in self._searched:
            allowance.spend()
            below = (self._search_predicate(child, allowance) for _, child in position.children())
            if position.outcome is not None:
                self._searched[position] = self.meets_goal(position)
            else:
                combine = any if position.to_move is self.player else all
                self._searched[position] = combine(below)
        return self._searched[position]

    def _for_player(self, x_can: bool) -> bool:
        return x_can == (self.player is Player.X)

    @cached_property
    def _propagated(self) -> dict[Board, bool]:
        return propagate(self.start, self.player, self.goal, budget=self.budget)

    @cached_property
    def _table(self) -> Callable[[Board], bool]:
        goal = as_outcomes(self.goal)
        if made := sweeps.cached(sweeps.quickest(self.player, goal), self.start):  # by a reason
            return lambda position: made.at(position) > sweeps.DRAWN_SCORE
        table = sweeps.lookup(sweeps.GOALS, self.start)
        return lambda position: sweeps.forces(table(position), self.player, goal)

"""The explorer's one record of the values that are known, and the order in which it finds more.

The work is a generator, which yields a few words on its progress before each short slice.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache

from tictac.engine.claims import BRIEF_NODES, Claim, Method, fits_table, has_table
from tictac.engine.reasons import Found, Reason
from tictac.engine.search import compiled
from tictac.rules.board import Board
from tictac.rules.goals import Goal
from tictac.rules.outcomes import Outcome, Player
from tictac.support.errors import LimitError

Work = Iterator[str]
QUICK_TABLE = 16  # empty cells. A larger table cannot be paused, so a search goes before it.
# How much one position is searched before the next has its turn
TURN_NODES = 250_000
TURN_POSITIONS = 5_000  # for a predicate, which is far slower
_MANY_MOVES = 100  # too many to try the arguments on each, where they have failed at the start


class Values:
    """Whether a claim holds, at `start` and at the positions that follow it."""

    def __init__(self, start: Board, player: Player, goal: Goal, budget: int | None) -> None:
        self._is_predicate = not isinstance(goal, Outcome)
        table_is_quick = len(start.moves) <= QUICK_TABLE or has_table(start, player, goal)
        method: Method = "table" if table_is_quick and not self._is_predicate else "search"
        self.claim = Claim(start, player, goal, budget, method=method)
        self.reason: Reason | None = None
        self.refusals: dict[Board, object] = {}  # why no budget would settle a position
        self._kept: Found | None = None  # what is left of an earlier reason's advice
        self._known: dict[Board, bool] = {}  # by class
        self._spent: Counter[Board] = Counter()  # of the budget, by class
        self._class_of = cache(self._find_class)
        self._classes_below = cache(self._find_classes_below)

    @property
    def unit(self) -> str:
        """What the budget counts."""
        return "positions" if self._is_predicate else "nodes"

    def at(self, position: Board) -> bool | None:
        """The claim's value there; None if it is not known."""
        return self._known.get(self._class_of(position))

    def spent_on(self, position: Board) -> int:
        """The budget given to it so far. While it is unsettled, all of that has been used."""
        return self._spent[self._class_of(position)]

    def keep_to(self, kept: Found) -> None:
        """Give a reason that keeps to this advice. It settles the start."""
        self._kept = kept
        self._take_reason(Reason(self.claim, kept=kept))
        self.deduce([self.claim.start])

    def settle(self, positions: Sequence[Board], share: float) -> Work:
        """Search each position until it is settled, or has by itself had this share of the budget.

        They take turns, so that the easy ones are done first.
        """
        budget = max(1, round(share * self.claim.budget))

        def is_waiting(position: Board) -> bool:
            is_open = self.at(position) is None and position not in self.refusals
            return is_open and self.spent_on(position) < budget

        while any(map(is_waiting, positions)):
            for position in positions:
                if is_waiting(position):  # an earlier turn of this round may have settled it
                    yield from self._take_turn(position, budget - self.spent_on(position))

    def settle_moves(self, share: float) -> Work:
        """`settle` the position after each move from the start, and so perhaps the start.

        If the start is unsettled, each gets only a brief search. A board that a table can hold is
        solved whole at the end.
        """
        start = self.claim.start
        children = [child for _, child in start.children()]
        if self.at(start) is None:  # the moves are then likely to be too hard as well
            share = min(share, BRIEF_NODES / self.claim.budget)
            if len(children) > _MANY_MOVES:
                children = [child for child in children if child.outcome is not None]
        yield from self.settle(children, share)
        if self.claim.method == "search" and not self._is_predicate and fits_table(start):
            yield "Solving…"
            self._turn_to_table()

    def deduce(self, positions: Sequence[Board]) -> None:
        """Add what AND and OR say of these positions and their moves. Give parents first.

        Once that settles the start, find its reason.
        """
        for position in [*reversed(positions), *positions]:  # up the tree, and down it again
            self._carry_up(position)
            self._carry_down(position)
        holds = self.at(self.claim.start)
        if self.reason is None and holds is not None:
            with suppress(LimitError):  # the search has not kept its move, and cannot find it again
                self._take_reason(Reason(self.claim, holds))

    def _carry_up(self, position: Board) -> None:
        """A position is settled if its unknown moves make no difference to it."""
        below = [self._known.get(child) for child in self._classes_below(position)]
        combine = any if position.to_move is self.claim.player else all
        at_worst = combine(value is True for value in below)
        at_best = combine(value is not False for value in below)
        if below and at_worst == at_best:
            self._record(position, at_worst)

    def _carry_down(self, position: Board) -> None:
        """Every move from a false OR is false, and every move from a true AND is true."""
        is_or = position.to_move is self.claim.player
        value = self.at(position)
        if (is_or and value is False) or (not is_or and value is True):
            self._known |= dict.fromkeys(self._classes_below(position), not is_or)

    def _take_turn(self, position: Board, budget_left: int) -> Work:
        """Search a position for a while. Its first turn is brief, and needs no compiler."""
        full_turn = TURN_POSITIONS if self._is_predicate else TURN_NODES
        effort = min(full_turn if self.spent_on(position) else BRIEF_NODES, budget_left)
        needs_compiler = not self._is_predicate and effort > BRIEF_NODES
        while needs_compiler and not compiled.is_ready():
            yield "Compiling the search…"
        yield f"Searching… {self._spent.total():,} {self.unit}"
        try:
            value = self._ask(position, effort)
        except LimitError as error:  # the board is too large for any search
            self.refusals[position] = error.cause
            return
        self._spent[self._class_of(position)] += effort
        if value is not None:
            self._record(position, value)
            self.deduce([self.claim.start])

    def _ask(self, position: Board, effort: int) -> bool | None:
        if self.claim.method == "table":
            return self.claim.holds_at(position)
        return self.claim.within(position, effort)

    def _turn_to_table(self) -> None:
        """Solve every position, for the fuller reason that `explain` gives."""
        claim = Claim(self.claim.start, self.claim.player, self.claim.goal)
        reason = Reason(claim, kept=self._kept)
        self.claim = claim  # only now, since an interrupt may have cut the solving short
        self._take_reason(reason)

    def _take_reason(self, reason: Reason) -> None:
        """Keep the reason, and the values that came with it."""
        start = self.claim.start
        self.reason = reason
        self._record(start, reason.holds)
        self._record(start.after(*reason.found.example), reason.holds)
        if self.claim.method == "table":
            for _, child in start.children():
                self._record(child, self.claim.holds_at(child))

    def _record(self, position: Board, value: bool) -> None:
        self._known[self._class_of(position)] = value

    def _find_class(self, position: Board) -> Board:
        """Symmetric positions share a value, unless a predicate may tell them apart."""
        return position if self._is_predicate else position.canonical()

    def _find_classes_below(self, position: Board) -> list[Board]:
        return [self._class_of(child) for _, child in position.children()]

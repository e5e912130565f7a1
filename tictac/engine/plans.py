"""An argument as a strategy for its prover. None of these asks a solver."""

from fractions import Fraction
from functools import cached_property, lru_cache

from tictac.engine.causes import Cause, Pairing, causes
from tictac.engine.pairings import easiest_pairing
from tictac.engine.search.arguments import Argument, by_argument, harmful_needs
from tictac.engine.search.kernel import CROWDING, MIRROR, MIRROR_FIRST, PAIRING
from tictac.rules.board import Board, follows, geometry_of, marks_of, open_cells
from tictac.rules.geometry import members
from tictac.rules.outcomes import Outcome, Player
from tictac.support.limits import PER_CELL_WEIGHED, charge


class Plan:
    """How an argument's prover forces `target` from `start`."""

    def __init__(self, start: Board, target: Outcome, argument: Argument) -> None:
        self.start = start
        self.target = target
        self.argument = argument
        self.prover = argument.prover
        self.pairs, self.spare, self.first = argument.pairing

    @property
    def is_by_pairs(self) -> bool:
        return self.argument.kind in ("mirror", "pairing")

    @cached_property
    def causes(self) -> dict[Player, dict[int, Cause]]:
        """Why the pairs prevent each unwanted line. Raises if they do not prove the claim."""
        return causes(self.start, self.prover, self.target, self.argument.pairing)

    @cached_property
    def first_move(self) -> str | None:
        """The prover's move at the start, if it is to move."""
        return self.move(self.start) if self.start.moves else None

    @property
    def example(self) -> list[str]:
        return [self.first_move] if self.first_move else []

    def move(self, board: Board) -> str | None:
        """The prover's move; None if it is not its turn, or it has not kept to the pairs."""
        if board.to_move is not self.prover or not follows(board, self.start):
            return None
        if self.argument.kind == "immediate":
            charge(_looked_at(board), PER_CELL_WEIGHED)
            # Either a move ends the game as the prover wants, or any move will do.
            endings = (m for m, x in board.children() if x.outcome and x.outcome in self.target)
            return next(endings, board.moves[0])
        cells = self._by_pairs(board) if self.is_by_pairs else self._by_weight(board)
        return geometry_of(board).named(cells)[0] if cells else None

    def after(self, move: str) -> "Plan | None":
        """What is left of these pairs a move later; None if the prover has not kept to them."""
        board, cell = self.start.after(move), 1 << geometry_of(self.start).numbers[move]
        if not self.is_by_pairs or board.outcome is not None:
            return None
        untouched = [pair for pair in self.pairs if not pair & cell]
        partner = sum(pair ^ cell for pair in self.pairs if pair & cell)
        if board.to_move is self.prover:
            left = Pairing(untouched, self.spare & ~cell, first=partner)
        elif cell & self._by_pairs(self.start):  # a pair that the prover begins leaves a spare
            left = Pairing(untouched, self.spare | partner)
        else:
            return None
        return Plan(board, self.target, self.argument._replace(pairing=left))

    @cached_property
    def with_all_cells_paired(self) -> "Plan":
        """The same plan with the other cells paired off too, but for one if they are odd.

        The players and the proofs follow this, as it leads to fewer positions.
        So it decides what a seed plays.
        """
        others = [1 << number for number in members(open_cells(self.start) ^ sum(self.pairs))]
        more = [one | other for one, other in zip(others[::2], others[1::2], strict=False)]
        whole = Pairing([*self.pairs, *more])
        return Plan(self.start, self.target, self.argument._replace(pairing=whole))

    def _by_pairs(self, board: Board) -> int:
        """The cells that the rule allows; none if the prover has not kept to it.

        The rule: answer in a pair that the opponent has begun, or else take a cell outside the
        pairs, or else begin a pair. Never take the spare.

        The invariant, at each of the prover's turns: it can still end with its first cell and one
        cell of every pair, and without the spare. So at most one pair waits for an answer.
        And a pair that the prover has begun is still open only if no cell is left outside the
        pairs, and the opponent has begun another in place of closing it.
        """
        if self.first and board == self.start:
            return self.first
        mine, theirs = marks_of(board, self.prover), marks_of(board, self.prover.other)
        empty = open_cells(board)
        untouched = [pair for pair in self.pairs if pair & empty == pair]
        unanswered = [pair & empty for pair in self.pairs if pair & empty and pair & theirs]
        begun_by_me = [pair for pair in self.pairs if pair & empty and pair & mine]
        unpaired = empty & ~sum(self.pairs)
        invariant_holds = (
            mine & (self.first | self.spare) == self.first
            and not any(pair in (pair & mine, pair & theirs) for pair in self.pairs)
            and len(unanswered) <= 1
            and len(begun_by_me) <= (1 if unanswered and not unpaired else 0)
        )
        if not invariant_holds:
            return 0
        return sum(unanswered) or unpaired & ~self.spare or sum(untouched)

    def _by_weight(self, board: Board) -> int:
        gains = self._gains(board)
        return 1 << max(gains, key=gains.__getitem__)

    def _gains(self, board: Board) -> dict[int, int]:
        """For each empty cell, the weight of the opponent's harmful lines, less the prover's."""
        charge(_looked_at(board), PER_CELL_WEIGHED)
        own, theirs = harmful_needs(board, self.prover, self.target)
        gains = dict.fromkeys(members(open_cells(board)), 0)
        for sign, needs in (-1, own), (1, theirs):
            for need in needs:
                weight = sign << len(board.cells) - need.bit_count()
                for number in members(need):
                    gains[number] += weight
        return gains

    def weights(self) -> dict[str, Fraction]:
        """Of the empty cells at the start, as the words define them."""
        _, theirs = harmful_needs(self.start, self.prover, self.target)
        cells = self.start.cells
        unit = (1 if theirs else -1) << len(cells)  # alone, the prover's own lines are added up
        return {cells[n]: Fraction(gain, unit) for n, gain in self._gains(self.start).items()}


def _looked_at(board: Board) -> int:
    """The cells of all the lines, which a move by weight or by its result goes through."""
    return sum(map(len, geometry_of(board).lines_through))


@lru_cache(maxsize=16)
def plan_for(board: Board, player: Player, goal: Outcome) -> Plan | None:
    """The plainest argument for or against a claim, of those that are quick on any board."""
    for rule in MIRROR | MIRROR_FIRST, PAIRING, CROWDING:
        if found := by_argument(board, goal if player is board.to_move else ~goal, rule):
            return Plan(board, goal if found.prover is player else ~goal, found)
    return None


def plan_to_explain(
    board: Board, player: Player, goal: Outcome, first: str | None = None
) -> Plan | None:
    """As `plan_for`, and failing that any pairing that works. `first` must be its first move."""
    if (plan := plan_for(board, player, goal)) and first in (None, plan.first_move):
        return plan
    targets = {player: goal, player.other: ~goal}
    for prover in board.to_move.other, board.to_move:  # the side to move has more to try
        if pairing := easiest_pairing(board, prover, targets[prover], first):
            return Plan(board, targets[prover], Argument("pairing", prover, pairing))
    return None

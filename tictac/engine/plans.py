"""An argument as a strategy for its prover. None of these asks a solver."""

from fractions import Fraction
from functools import cached_property, lru_cache

from tictac.engine.search.arguments import Argument, by_argument, harmful_needs
from tictac.engine.search.kernel import CROWDING, MIRROR, MIRROR_FIRST, PAIRING
from tictac.rules.board import Board, follows, geometry_of, marks_of, open_cells
from tictac.rules.geometry import members
from tictac.rules.outcomes import Outcome, Player
from tictac.support.limits import charge


class Plan:
    """How an argument's prover forces `target` from `start`."""

    def __init__(self, start: Board, target: Outcome, argument: Argument) -> None:
        self.start = start
        self.target = target
        self.argument = argument
        self.prover = argument.prover
        self.pairs = list(argument.pairs)
        if mirror := argument.mirror:
            paired = members(open_cells(start) ^ mirror.first_move)
            self.pairs = [1 << n | mirror.image[n] for n in paired if mirror.image[n] > 1 << n]
        # To get just one cell of each pair, the prover pairs off the other cells too.
        others = [1 << n for n in members(open_cells(start) ^ sum(self.pairs))]
        self.spare = others.pop() if len(others) % 2 else 0
        extra = [one | other for one, other in zip(others[::2], others[1::2], strict=True)]
        self._all_pairs = self.pairs + extra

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
            charge(_looked_at(board) // 100)
            # Either a move ends the game as the prover wants, or any move will do.
            endings = (m for m, x in board.children() if x.outcome and x.outcome in self.target)
            return next(endings, board.moves[0])
        cell = self._by_weight(board) if self.argument.kind == "crowding" else self._by_pairs(board)
        return geometry_of(board).named(cell)[0] if cell else None

    def _by_pairs(self, board: Board) -> int:
        """Answer in a pair that the opponent has begun, or take the spare, or begin a pair."""
        me = board.to_move
        mine, theirs, empty = marks_of(board, me), marks_of(board, me.other), open_cells(board)
        begun = [pair for pair in self._all_pairs if (pair & empty).bit_count() == 1]
        unanswered = [pair & empty for pair in begun if pair & theirs]
        begun_by_me = len(begun) - len(unanswered)
        unsplit = any(pair in (pair & mine, pair & theirs) for pair in self._all_pairs)
        is_behind = len(unanswered) > 1
        is_ahead = begun_by_me > (0 if self.spare & empty else len(unanswered))
        if unsplit or is_behind or is_ahead:
            return 0
        return unanswered[0] if unanswered else self.spare & empty or empty

    def _by_weight(self, board: Board) -> int:
        gains = self._gains(board)
        return 1 << max(gains, key=gains.__getitem__)

    def _gains(self, board: Board) -> dict[int, int]:
        """For each empty cell, the weight of the opponent's harmful lines, less the prover's."""
        charge(_looked_at(board) // 100)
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
    """The plainest argument for or against a claim, if there is one."""
    for rule in MIRROR | MIRROR_FIRST, PAIRING, CROWDING:
        if found := by_argument(board, goal if player is board.to_move else ~goal, rule):
            return Plan(board, goal if found.prover is player else ~goal, found)
    return None

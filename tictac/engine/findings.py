"""What to play where no argument is found: read from a table, or from what a search has kept."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tictac.engine.claims import Claim
from tictac.engine.solver import pace
from tictac.engine.sweeps import moves_needed
from tictac.rules.board import Board
from tictac.rules.outcomes import Player


class Findings(NamedTuple):
    start: Board
    prover: Player
    first_move: str | None = None  # the prover's, if it is to move
    cells: Sequence[str] = ()  # that work, of which that is one
    answers: Mapping[str, str] = {}  # otherwise, to moves that do not end the game
    is_complete: bool = False  # a table gives every cell or answer, and a search just one
    length: int = 0  # with a table's answers: the most further moves, if the prover then hurries

    @property
    def answered(self) -> dict[str, list[str]]:
        """For each answer, the moves that get it. The one that answers the most comes first."""
        counts = Counter(self.answers.values()).most_common()
        return {cell: [x for x in self.answers if self.answers[x] == cell] for cell, _ in counts}

    @property
    def example(self) -> Sequence[str]:
        """Moves that keep the verdict: the prover's, or one of the opponent's and its answer."""
        return [self.first_move] if self.first_move else next(iter(self.answers.items()), ())

    def after(self, move: str) -> "Findings | None":
        """The answer that these findings give to a move, if they give one."""
        if answer := self.answers.get(move):
            return Findings(self.start.after(move), self.prover, answer, [answer])
        return None


def from_table(claim: Claim, first: str | None = None) -> Findings:
    """`first` is a move that is known to work, and is to be the one named."""
    board = claim.start
    for_player = pace(board, claim.player, claim.goal, claim.budget)
    prover, sign = (claim.player, 1) if for_player(board) > 0 else (claim.player.other, -1)

    def speeds(position: Board) -> dict[str, int]:
        """Of each move: positive if it works, and more if it ends the game sooner."""
        return {move: sign * for_player(child) for move, child in position.children()}

    if board.to_move is prover:
        cells = [move for move, speed in speeds(board).items() if speed > 0]
        return Findings(board, prover, first or next(iter(cells), None), cells, is_complete=True)
    replies = {move: speeds(child) for move, child in board.children() if child.moves}
    working = {move: {x for x in its if its[x] > 0} for move, its in replies.items()}
    answers = _few_answers(board, working)
    lengths = (moves_needed(board, replies[move][answers[move]]) or 0 for move in answers)
    return Findings(
        board, prover, answers=answers, is_complete=True, length=max(lengths, default=1)
    )


def _few_answers(board: Board, working: dict[str, set[str]]) -> dict[str, str]:
    """Take the cell that answers the most moves, then the best for those left, and so on."""
    answers: dict[str, str] = {}
    while left := [move for move in working if move not in answers]:
        counts = Counter(cell for move in left for cell in working[move])
        best = max((cell for cell in board.moves if counts[cell]), key=counts.__getitem__)
        answers |= {move: best for move in left if best in working[move]}
    return answers


def from_search(claim: Claim, holds: bool) -> Findings:
    board = claim.start
    prover = claim.player if holds else claim.player.other
    # The positions in which the prover is next to move, by the move that leads there
    turns = {"": board} if board.to_move is prover else dict(board.children())
    turns = {move: position for move, position in turns.items() if position.moves}
    if not turns:
        return Findings(board, prover)
    # The search has nearly always kept a move that works, and one node is enough to look it up.
    kept = (
        (move, answer)
        for move, position in turns.items()
        for answer, child in position.children()
        if claim.within(child, 1) == holds
    )
    move, answer = next(kept, (next(iter(turns)), ""))
    answer = answer or str(claim.move_to(holds, dict(turns[move].children())))
    if board.to_move is prover:
        return Findings(board, prover, answer, [answer])
    return Findings(board, prover, answers={move: answer})

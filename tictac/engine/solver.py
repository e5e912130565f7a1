"""Who can force what, answered from the engine's tables."""

from tictac import limits
from tictac.engine.sweeps import GOALS, value
from tictac.errors import TictacError
from tictac.method import propagate
from tictac.outcomes import Outcome, Player, as_outcomes, as_player
from tictac.rules import Board, Goal, as_board


class Solution:
    """Every goal, for both players, at every position from `board` on. Made by `solve`."""

    def __init__(self, board: Board) -> None:
        self.board = as_board(board)
        self._byte = value(GOALS, board)

    def can_force(self, position: Board, player: Player | str, goal: Outcome) -> bool:
        """Can `player`, from `position`, make sure that the game ends in `goal`?"""
        player, goal, position = as_player(player), as_outcomes(goal), as_board(position)
        if not position._follows(self.board):
            raise TictacError(f"{position!r} does not follow {self.board!r}; solve it instead")
        byte = self._byte(position)
        if player is Player.X:
            return bool(byte >> goal.value & 1)
        return not byte >> (~goal).value & 1  # O can exactly when X cannot force the opposite

    def __repr__(self) -> str:
        return f"solve({self.board!r})"


def solve(board: Board) -> Solution:
    """Solve every position from `board` on. Later questions about any of them are instant."""
    return Solution(board)


def can_force(
    board: Board, player: Player | str, goal: Goal, *, budget: int = limits.POSITIONS
) -> bool:
    """Can `player` make sure that the game ends in `goal`, whatever the other does?

    An `Outcome` is looked up in the engine. A predicate on finished boards goes to `propagate`,
    within `budget` positions.
    """
    player = as_player(player)
    if isinstance(goal, Outcome):
        return solve(board).can_force(board, player, goal)
    return propagate(board, player, goal, budget=budget)[board]


def grades(board: Board) -> dict[str, int]:
    """Each move's worth to the side to move, both playing to win: 1 win, 0 draw, −1 loss."""
    forces, me = solve(board).can_force, board.to_move
    return {
        move: forces(child, me, me.wins) - forces(child, me.other, me.other.wins)
        for move, child in board._children()
    }

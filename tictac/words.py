"""Goals and verdicts in plain words, so that they read the same everywhere."""

from tictac.outcomes import Outcome, Player
from tictac.rules import Board, Goal

RESULTS = {Outcome.X_WINS: "X wins", Outcome.DRAW: "a draw", Outcome.O_WINS: "O wins"}
_ENDINGS = {Outcome.X_WINS: "a win for X", Outcome.DRAW: "a draw", Outcome.O_WINS: "a win for O"}


def name_of(function: object) -> str:
    name = getattr(function, "__name__", "<unnamed>")
    return "your function" if name.startswith("<") else str(name)


def describe(goal: Goal) -> str:
    if isinstance(goal, Outcome):
        return " or ".join(_ENDINGS[one] for one in goal) or "an impossible ending"
    return f"an ending that meets {name_of(goal)}"


def claim(player: Player, goal: Goal, holds: bool = True) -> str:
    return f"{player} {'can' if holds else 'cannot'} force {describe(goal)}"


def game_name(board: Board) -> str:
    return f"{board.rows}×{board.cols}, {board.k} in a row"

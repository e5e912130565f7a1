"""Outcomes, claims and rules in words, so that they read the same everywhere."""

import re
from collections.abc import Mapping

from tictac.rules.board import Board, other_rules
from tictac.rules.goals import Goal
from tictac.rules.outcomes import Outcome, Player

# An outcome's column in a table, and the key of its phrases.
COLUMNS = {Outcome.X_WINS: "x_wins", Outcome.DRAW: "draws", Outcome.O_WINS: "o_wins"}

# {X} and {O} are the players' names, and may be used in any phrase.
PHRASES = {
    # Outcomes and claims
    "x_wins": "{X} wins",
    "draws": "draw",
    "o_wins": "{O} wins",
    "x_wins_ending": "a win for {X}",
    "draws_ending": "a draw",
    "o_wins_ending": "a win for {O}",
    "no_ending": "an impossible ending",
    "own_ending": "an ending that meets {name}",
    "either": "{one} or {other}",
    "can": "{player} can force {goal}",
    "cannot": "{player} cannot force {goal}",
    # Rules
    "flat": "{rows}×{cols}, {wins}",
    "torus": "{rows}×{cols} torus, {wins}",
    "in_a_row": "{n} in a row",
    "given_lines": "{n} given lines",
}
PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Words:
    """The phrases in one language, with names for the players."""

    def __init__(self, phrases: Mapping[str, str] = PHRASES, names: tuple[str, str] = ("X", "O")):
        self.phrases = phrases
        self.names = dict(zip("XO", names, strict=True))

    def __call__(self, key: str, /, **values: object) -> str:
        def fill(blank: re.Match[str]) -> str:
            value = self.names.get(blank[1], values.get(blank[1]))
            return self.names[value] if isinstance(value, Player) else str(value)

        return PLACEHOLDER.sub(fill, self.phrases[key])

    def result(self, outcome: Outcome) -> str:
        return self(COLUMNS[outcome])

    def describe(self, goal: Goal | str) -> str:
        """A predicate may be given by its name."""
        if not isinstance(goal, Outcome):
            return self("own_ending", name=goal if isinstance(goal, str) else name_of(goal))
        said, *others = [self(f"{COLUMNS[one]}_ending") for one in goal] or [self("no_ending")]
        for other in others:
            said = self("either", one=said, other=other)
        return said

    def claim(self, player: Player, goal: Goal | str, holds: bool = True) -> str:
        return self("can" if holds else "cannot", player=player, goal=self.describe(goal))

    def game(self, board: Board) -> str:
        """The rules that a picture of the board does not show, and its size."""
        if "lines" in other_rules(board):
            wins = self("given_lines", n=len(board.lines))
        else:
            wins = self("in_a_row", n=board.k)
        return self("torus" if board.wrap else "flat", rows=board.rows, cols=board.cols, wins=wins)


ENGLISH = Words()
claim, describe, game_name = ENGLISH.claim, ENGLISH.describe, ENGLISH.game


def are_names(names: object) -> bool:
    """Is this a pair of different names, for X and for O?"""
    if not isinstance(names, tuple | list) or len(names) != 2:
        return False
    return names[0] != names[1] and all(name and isinstance(name, str) for name in names)


def name_of(function: object) -> str:
    name = getattr(function, "__name__", "<lambda>")
    return "your function" if name == "<lambda>" else str(name)

"""Can the second player at tic-tac-toe always force the first to win?

>>> propagate(Board(), "O", Outcome.X_WINS)[Board()]
False

Importing this loads only the core: `rules` and `method`, which need just the standard library.
Every other name is imported when it is first used.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING

from tictac.method import games, positions, propagate
from tictac.rules.board import Board
from tictac.rules.outcomes import Outcome, Player
from tictac.support.errors import (
    BoardError,
    LimitError,
    MoveError,
    ProofError,
    StrategyError,
    TictacError,
)

if TYPE_CHECKING:
    from tictac.checking.audits import Audit as Audit, audit as audit
    from tictac.checking.games import Game as Game, play_game as play_game
    from tictac.checking.proofs import Proof as Proof, check as check
    from tictac.drawing.reasons import draw_reason as draw_reason
    from tictac.drawing.strips import draw_board as draw_board, draw_game as draw_game
    from tictac.drawing.style import Style as Style
    from tictac.drawing.tree import draw_tree as draw_tree
    from tictac.engine.counting import Census as Census, census as census
    from tictac.engine.filling import draws as draws
    from tictac.engine.proving import prove as prove
    from tictac.engine.reasons import Reason as Reason, explain as explain
    from tictac.engine.solver import (
        Solution as Solution,
        can_force as can_force,
        grades as grades,
        solve as solve,
        soonest as soonest,
    )
    from tictac.tables import openings as openings
    from tictac.trees import export_tree as export_tree, game_tree as game_tree
    from tictac.widgets.explorer import explore as explore
    from tictac.widgets.match import play as play
    from tictac.widgets.stepper import step_through as step_through

__version__ = "0.8.0"

_LAZY = {
    "checking.audits": ["Audit", "audit"],
    "checking.games": ["Game", "play_game"],
    "checking.proofs": ["Proof", "check"],
    "drawing.reasons": ["draw_reason"],
    "drawing.strips": ["draw_board", "draw_game"],
    "drawing.style": ["Style"],
    "drawing.tree": ["draw_tree"],
    "engine.counting": ["Census", "census"],
    "engine.filling": ["draws"],
    "engine.proving": ["prove"],
    "engine.reasons": ["Reason", "explain"],
    "engine.solver": ["Solution", "can_force", "grades", "solve", "soonest"],
    "tables": ["openings"],
    "trees": ["export_tree", "game_tree"],
    "widgets.explorer": ["explore"],
    "widgets.match": ["play"],
    "widgets.stepper": ["step_through"],
}
_PUBLIC_MODULES = "figures", "strategies", "tables"

__all__ = ["Board", "Outcome", "Player", "games", "positions", "propagate"]
__all__ += ["BoardError", "LimitError", "MoveError", "ProofError", "StrategyError", "TictacError"]
__all__ += [name for names in _LAZY.values() for name in names]

# A pickle names the module of each thing in it, so every path that was ever released must resolve.
# Where an old module held only public names, this package stands in for it and loads them lazily.
_MOVED = {
    "tictac.auditing": "tictac",
    "tictac.drawing.typeset": "tictac",
    "tictac.errors": "tictac",
    "tictac.outcomes": "tictac.rules.outcomes",
    "tictac.playing": "tictac",
    "tictac.proofs": "tictac",
    "tictac.proving": "tictac",
}
_MOVED_NAMES = {"tables.typeset": ["to_latex", "to_markdown"]}
sys.modules |= {old: sys.modules[new] for old, new in _MOVED.items()}

if not TYPE_CHECKING:  # so that a type checker still catches a misspelt name

    def __getattr__(name: str) -> object:
        if name in _PUBLIC_MODULES:
            return import_module(f"tictac.{name}")
        for module, names in (_LAZY | _MOVED_NAMES).items():
            if name in names:
                globals()[name] = getattr(import_module(f"tictac.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module 'tictac' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, *_PUBLIC_MODULES]

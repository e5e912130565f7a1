"""The web pages: the widgets' scripts, with data that they only look things up in."""

import json
import re
from collections.abc import Callable
from functools import cache

from tictac.drawing.steps import frames
from tictac.drawing.style import Style, coloured
from tictac.engine.solver import solve
from tictac.figures import LATE
from tictac.method import positions
from tictac.rules.board import Board
from tictac.rules.outcomes import PLAIN_GOALS, Outcome, Player
from tictac.rules.words import COLUMNS, ENGLISH, PHRASES, Words
from tictac.strategies import loser, winner
from tictac.tables import all_positions
from tictac.trees import game_tree
from tictac.widgets import views
from tictac.widgets.report import GREEN, NODES
from tictac.widgets.views import source
from tictac.widgets.walk import MODES

_FIXED_THEME = ":root, .tictac { @NAME@ }"
_READERS_THEME = """:root { @light@ }
@media (prefers-color-scheme: dark) {
  :root, .tictac { @dark@ }
  .tictac-tree img { filter: @night@; }
}"""


def play(say: Words = ENGLISH, theme: str | None = None) -> str:
    """Each position's entry also lists the moves of `loser` and of `winner`."""
    table = _table(lambda board: [_digits(board, loser(board)), _digits(board, winner(board))])
    script = source("table.js", "play.js", beside=__file__)
    return _page("Try to lose at tic-tac-toe", script, table | {"players": say.names}, theme)


def explore(say: Words = ENGLISH, theme: str | None = None) -> str:
    """Each entry also has 1 or 0 for each player and goal, and the games by outcome."""
    forces = solve(Board()).can_force
    games = all_positions()[list(COLUMNS.values())]
    counts = dict(zip(games.index, games.astype(str).to_numpy().tolist(), strict=True))

    @cache
    def claims(board: Board) -> str:
        return "".join(str(int(forces(board, p, goal))) for p in Player for goal in PLAIN_GOALS)

    words = {
        "goals": [
            {"key": ",".join(COLUMNS[one] for one in g), "words": say.describe(g)}
            for g in PLAIN_GOALS
        ],
        "results": dict(zip(("X", "draw", "O"), map(say.result, Outcome), strict=True)),
        "modes": {
            name: Words(MODES, (say.names["X"], say.names["O"]))(name) for name in list(MODES)[:2]
        },
        "players": say.names,
        "nodes": NODES,
        "green": GREEN,
        **{key: PHRASES[key] for key in ("can", "cannot")},
    }
    table = _table(lambda board: [claims(board.canonical()), *counts[str(board)]])
    script = source("table.js", "explore.js", beside=__file__)
    return _page("Who can force what at tic-tac-toe?", script, table | words, theme)


def steps() -> str:
    """The method's steps, as `step_through` shows them."""
    phone = Style(width=3.1)
    script = source("steps.js") + 'mountSteps(document.getElementById("game"), data, () => {});'
    return _page(
        "Watch the values rise", script, views.steps(frames(game_tree(LATE), phone), phone)
    )


PAGES: dict[str, Callable[..., str]] = {"play": play, "explore": explore}


def _digits(board: Board, cells: list[str]) -> str:
    return "".join(str(board.cells.index(cell)) for cell in cells)


def _table(more: Callable[[Board], list[str]]) -> dict[str, object]:
    """From a position's nine cells to "turn,result,line,…". A cell is a digit, from 0 to 8."""

    def entry(board: Board) -> str:
        result = board.to_move.other if board.completed else "draw"
        state = ["", result] if board.outcome else [board.to_move, ""]
        line = _digits(board, [cell for line in board.completed for cell in line])
        return ",".join([*state, line, *more(board)])

    entries = {str(board).replace("/", ""): entry(board) for board in positions(Board())}
    return {"names": Board().cells, "positions": entries}


def _page(title: str, script: str, data: dict[str, object], theme: str | None = None) -> str:
    parts = {
        "TITLE": title,
        "CSS": source("board.css"),
        "SCRIPT": source("board.js") + script,
        "TABLE": json.dumps(data, separators=(",", ":")).replace("<", r"\u003c"),
        "THEME": coloured(_FIXED_THEME.replace("NAME", theme) if theme else _READERS_THEME),
    }
    return re.sub("@([A-Z]+)@", lambda name: parts[name[1]], source("page.html", beside=__file__))

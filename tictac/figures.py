"""The figures of the write-up, one function each. Each takes a `Style`, and returns a Figure."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from numbers import Integral, Real
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from tictac import strategies, tables
from tictac.checking.games import play_game
from tictac.drawing.atlas import Size, Tile, paint_atlas, read_tiles, tile_of
from tictac.drawing.boards import Panel
from tictac.drawing.canvas import render
from tictac.drawing.charts import paint_bars, paint_poster
from tictac.drawing.reasons import panel_of
from tictac.drawing.sheet import Sheet
from tictac.drawing.strips import paint_strip
from tictac.drawing.style import Style
from tictac.drawing.tree import draw_tree
from tictac.engine import filling
from tictac.engine.claims import Claim
from tictac.engine.findings import Findings
from tictac.engine.reasons import Reason, explain
from tictac.engine.solver import solve
from tictac.method import positions
from tictac.rules.board import Board, as_board, cell_name, follows
from tictac.rules.outcomes import Outcome, Player
from tictac.rules.words import COLUMNS
from tictac.support.errors import TictacError, quote
from tictac.tables.columns import is_missing, is_ours
from tictac.tables.results import stored_atlas
from tictac.trees import Node, game_tree

__all__ = [
    "atlas",
    "cells",
    "draws",
    "lengths",
    "lightest",
    "method",
    "mirror",
    "openings",
    "pairings",
    "poster",
    "refutation",
    "torus",
    "verdict",
]


LATE = Board.parse("XOX/.O./X.O")


def method(
    board: Board = LATE,
    *,
    step: int | None = None,
    sentence: bool = False,
    style: Style | None = None,
) -> Figure:
    """A late position's whole tree, with its ANDs and ORs. The options are as in `draw_tree`."""
    return draw_tree(game_tree(board), step=step, sentence=sentence, style=style)


def verdict(board: Board = Board(), *, style: Style | None = None) -> Figure:
    """A position and its moves, marked by whether the hypothesis holds."""
    return draw_tree(game_tree(board, depth=1), style=style)


def refutation(*, style: Style | None = None) -> Figure:
    """Every game that X's mirror strategy allows, merged by symmetry, a round at a time."""
    return draw_tree(_by_rounds(game_tree(follow=strategies.mirror, side=Player.X)), style=style)


def _by_rounds(tree: "nx.DiGraph[Node]") -> "nx.DiGraph[Node]":
    """X has one answer to each move, so a step can be O's move together with that answer.

    Only neighbours share a board, and endings are never shared. That keeps the crossings few.
    """
    board = nx.get_node_attributes(tree, "board")
    rounds: nx.DiGraph[Node] = nx.DiGraph(caption_key="refutation_key")
    (top,) = tree[()]
    rounds.add_node(top, **tree.nodes[top] | {"depth": 0, "value": None})
    layer = [top]

    def corners(node: Node) -> int:
        """O's corners. Boards that have as many lead to the same boards, so they are neighbours."""
        return sum(cell in board[node].cells[::2] for cell in node[1::2])

    while layer:
        shared: dict[Board, Node] = {}  # the previous parent's unfinished boards, by class
        for parent in sorted(layer, key=corners):
            ways: dict[Board, list[Node]] = {}
            for move in tree[parent]:
                end = next(iter(tree[move]), move)
                ways.setdefault(board[end].canonical(), []).append(end)
            names = {kind: shared.get(kind, ends[0]) for kind, ends in ways.items()}
            for kind, name in names.items():
                rounds.add_node(name, **tree.nodes[name] | {"depth": len(name) // 2, "value": None})
                turned = not follows(board[name], board[parent])
                rounds.add_edge(parent, name, count=len(ways[kind]), turned=turned)
            shared = {kind: name for kind, name in names.items() if tree[name]}
        layer = list(dict.fromkeys(name for parent in layer for name in rounds[parent]))
    return rounds


def cells(
    values: pd.DataFrame | Mapping[str, Mapping[str, Any]],
    board: Board = Board(),
    *,
    style: Style | None = None,
) -> Figure:
    """A board for each column of a table indexed by cell, with the values written in the cells.

    A dict of `{caption: {cell: value}}` will do. Numbers are shaded, each board from its least to
    its greatest, and those of a column named for an outcome take that outcome's colour.
    """
    columns: list[Any] = list(values.items()) if isinstance(values, pd.DataFrame | Mapping) else []
    if not columns or not all(isinstance(column, pd.Series | Mapping) for _, column in columns):
        raise TictacError(
            f"cannot draw {quote(values)}", "give {caption: {cell: value}} or a table"
        )
    as_board(board)
    named = [(str(name), _by_cell(board, column)) for name, column in columns]
    table = values if isinstance(values, pd.DataFrame) else pd.DataFrame()
    hypothesis = table.get("hypothesis")
    ours = [name for name, column in table.items() if is_ours(str(name), column, hypothesis)]

    def paint(sheet: Sheet) -> None:
        panels = [_shaded(sheet, board, name, column) for name, column in named]
        for panel in (panel for panel in panels if panel.caption in ours):
            panel.caption = sheet.say.heading(panel.caption)
        paint_strip(sheet, panels, 32)

    return render(paint, style)


def _by_cell(board: Board, column: Mapping[Any, Any]) -> dict[str, Any]:
    found = {}
    for cell, value in column.items():
        if (name := cell_name(board, cell)) in found:
            raise TictacError(f"the table gives {name} twice", "keep one row for each cell")
        found[name] = value
    return {name: value for name, value in found.items() if not is_missing(value)}


def _shaded(sheet: Sheet, board: Board, column: str, values: Mapping[str, Any]) -> Panel:
    say = sheet.say
    theme = sheet.theme
    colour = {"x_wins": theme.x, "o_wins": theme.o}.get(column[:6], theme.muted)
    numbers = {
        c: float(v) for c, v in values.items() if isinstance(v, Real) and np.isfinite(float(v))
    }
    least, most = min(numbers.values(), default=0), max(numbers.values(), default=0)
    notes = {cell: str(value) for cell, value in values.items()}
    fills = {}
    for cell, value in values.items():
        if isinstance(value, bool | np.bool_):
            notes[cell] = say("true" if value else "false")
            fills[cell] = theme.true_fill if value else theme.paper
        elif cell in numbers:
            if isinstance(value, float | Integral):
                notes[cell] = say.number(value, _form(value))  # type: ignore[arg-type]
            fills[cell] = sheet.tint(
                colour, 0.08 + 0.32 * (numbers[cell] - least) / (most - least or 1)
            )
    return Panel(board, column, notes=notes, fills=fills)


def _form(number: Any) -> str:
    """A number keeps all its digits before the point, and three in all."""
    return "," if isinstance(number, Integral) else ",.0f" if abs(number) >= 100 else ".3g"


def openings(board: Board = Board(), *, style: Style | None = None) -> Figure:
    """Outcomes by move: the share of games beside the chance in random play."""
    table = tables.openings(board, fold=True)
    if table.empty:
        raise TictacError(
            f"the game is over at {board}, so it has no openings", "take an earlier board"
        )

    def chart(sheet: Sheet, kind: str) -> tuple[str, dict[str, list[float]]]:
        parts = table[[f"{name}_{kind}" for name in COLUMNS.values()]].to_numpy(float).tolist()
        names = map(sheet.say.place, table.index)
        return sheet.say(f"{kind}_title"), dict(zip(names, parts, strict=True))

    def paint(sheet: Sheet) -> None:
        sheet.rules = _rules(sheet, board)
        paint_bars(sheet, [chart(sheet, "share"), chart(sheet, "chance")], sheet.say.percent)

    return render(paint, style)


def _rules(sheet: Sheet, board: Board) -> str:
    """A chart shows no board, so it must say which it is about, unless that is the usual one."""
    about = {"game": sheet.say.game(board), "board": board, "player": board.to_move}
    plain_start = board.ply == 0 and board.first is Player.X and not board.holes
    return "" if board == Board() else sheet.say("rules" if plain_start else "rules_from", **about)


def lengths(board: Board = Board(), *, style: Style | None = None) -> Figure:
    """Games by their number of moves and their outcome."""
    table = tables.games_by_length(board)[list(COLUMNS.values())]

    def paint(sheet: Sheet) -> None:
        sheet.rules = _rules(sheet, board)
        bars = {sheet.say.moves(length): games for length, *games in table.itertuples()}
        paint_bars(sheet, [(sheet.say("lengths_title"), bars)], sheet.say.number)

    return render(paint, style)


def lightest(
    board: Board = Board.parse("X../.../..."), seed: int = 0, *, style: Style | None = None
) -> Figure:
    """The lightest-cell rule, played by O, against an X that is doing its best not to win."""

    def holding_out(now: Board) -> list[str]:
        quiet = [move for move, child in now.children() if not child.completed]
        return [move for move in strategies.loser(now) if move in quiet] or quiet or [*now.moves]

    game = play_game(holding_out, strategies.lightest, board, seed=seed)

    def paint(sheet: Sheet) -> None:
        say = sheet.say
        panels = []
        for now, last, move in zip(game.boards, (None, *game), (*game, ""), strict=True):
            lead = (
                say("after_move", player=now.to_move.other, cell=last) if last else say("from_here")
            )
            if now.outcome:
                panels.append(Panel(now, f"{lead}\n{say.result(now.outcome)}"))
            elif now.to_move is Player.O:
                notes = {
                    cell: say.number(weight) for cell, weight in strategies.weights(now).items()
                }
                caption = f"{lead}\n{say('takes', player=Player.O, cell=move)}"
                panels.append(Panel(now, caption, lit=strategies.lightest(now), notes=notes))
        paint_strip(sheet, panels, 25)

    return render(paint, style)


def mirror(*, style: Style | None = None) -> Figure:
    """The proof by hand that X escapes on 3×3: the opposite pairs, and a game that follows them."""
    reason = explain(Board())
    game = play_game(reason.strategy, lambda board: board.moves[0])

    def paint(sheet: Sheet) -> None:
        pairs = Panel(game.boards[1], sheet.say("mirror_centre"), pairs=reason.pairs)
        ending = Panel(game.boards[-1], sheet.say("mirror_side"))
        paint_strip(sheet, [pairs, ending], 32, sheet.say("mirror_title"))

    return render(paint, style, usual=3.8)


def pairings(*, style: Style | None = None) -> Figure:
    """The proof by hand that a corner and an edge lose on 3×3, and that O need never win."""
    # `explain` would choose another move here, but with c2 one idea serves for most of X's moves.
    edge = Board().after("b1 a2 b3")
    by_c2 = Findings(edge, Player.O, first_move="c2")
    reasons = {
        "pairings_corner": explain(Board().after("a1")),
        "pairings_edge": Reason(Claim(edge, Player.O, Outcome.X_WINS), kept=by_c2),
        "pairings_facing": explain(Board().after("b1 a2 c2")),
        "pairings_pinwheel": explain(Board(), Player.O, ~Outcome.O_WINS),
    }

    def paint(sheet: Sheet) -> None:
        panels = []
        for caption, reason in reasons.items():
            panels.append(panel_of(sheet, reason))
            panels[-1].caption = sheet.say(caption)
        paint_strip(sheet, panels, 30, sheet.say("pairings_title"))

    return render(paint, style)


def torus(*, style: Style | None = None) -> Figure:
    """The theorem on tori, on 4×8: O's shift, and a draw that the shift keeps as it is."""
    pairs = explain(board := Board(4, 8, wrap=True)).pairs
    begun = board.after(*pairs[0], *pairs[6][::-1], *pairs[9])
    draw = next(xs for xs in filling.draws(board) if {"a1", "b1"} <= xs)

    def paint(sheet: Sheet) -> None:
        shift = Panel(begun, sheet.say("torus_shift"), pairs=pairs)
        pattern = replace(_full(sheet, board, draw, sheet.say("torus_draw")), pairs=pairs)
        paint_strip(sheet, [shift, pattern], 26, sheet.say("torus_title"), coordinates=False)

    return render(paint, style)


def draws(*, style: Style | None = None) -> Figure:
    """The full boards with no three in a row, as one pattern and its quarter turn, on 6×6."""
    found = filling.draws(board := Board(6, 6))
    # In an upright one X and O alternate down each column, so a1 and a3 are alike.
    upright = [xs for xs in found if ("a1" in xs) == ("a3" in xs)]
    kinds = {"draws_upright": upright, "draws_turned": [xs for xs in found if xs not in upright]}

    def paint(sheet: Sheet) -> None:
        panels = [
            _full(sheet, board, min(alike, key=sorted), sheet.say(key, n=len(alike)))
            for key, alike in kinds.items()
        ]
        paint_strip(sheet, panels, 22, sheet.say("draws_title", n=len(found)), coordinates=False)

    return render(paint, style)


def _full(sheet: Sheet, board: Board, xs: frozenset[str], caption: str) -> Panel:
    """A full board, on which X's cells are shaded."""
    letters = ["X" if cell in xs else "O" for cell in board.cells]
    full = Board.parse(np.reshape(letters, (board.rows, board.cols)), wrap=board.wrap)
    return Panel(full, caption, fills=dict.fromkeys(xs, sheet.tint(sheet.theme.x, 0.16)))


def atlas(table: pd.DataFrame | None = None, *, style: Style | None = None) -> Figure:
    """Who can be made to win on each board of a table made by `tables.atlas`.

    By default it is the stored one, cut to sides of at least 3 and to three or four in a row.
    A board that the table leaves out is shown as settled if an argument settles it.
    """
    if table is None:
        table = stored_atlas()
        table = table[(table["rows"] >= 3) & table["k"].between(3, 4)]
    tiles, said_to_wrap = read_tiles(table)
    wrap = _are_tori(tiles) if said_to_wrap is None else said_to_wrap
    shape = "argument" if any(tile.basis for tile in tiles.values()) else ""

    @cache
    def by_argument(size: Size) -> Tile:
        board = Board(*size, wrap=wrap)
        holds, reverse = (Claim(board, p, p.other.wins).within(board, 0) for p in reversed(Player))
        return tile_of(holds, reverse, "" if holds is None else shape)

    return render(lambda sheet: paint_atlas(sheet, tiles, wrap, by_argument), style, usual=4.5)


def _are_tori(tiles: Mapping[Size, Tile]) -> bool:
    """A join loses the note of that. So look for an answer that only a torus gives."""
    flat, _ = read_tiles(stored_atlas())
    for size in sorted(tiles.keys() & flat.keys(), key=lambda size: size[0] * size[1]):
        if not tiles[size].agrees_with(flat[size]):
            tori, _ = read_tiles(tables.atlas(2, also=size, wrap=True))
            return tiles[size].agrees_with(tori[size])
    return False


def poster(*, style: Style | None = None) -> Figure:
    """Every class of positions, move by move, marked by whether the hypothesis holds."""
    forces = solve(Board()).can_force
    classes = {board.canonical() for board in positions(Board())}
    holds = {board: forces(board, Player.O, Outcome.X_WINS) for board in classes}
    plies: dict[int, dict[Board, bool]] = {}
    for board in sorted(
        classes, key=lambda b: (b.ply, not holds[b], b.outcome is not None, str(b))
    ):
        plies.setdefault(board.ply, {})[board] = holds[board]
    return render(lambda sheet: paint_poster(sheet, list(plies.values())), style, usual=11.7)

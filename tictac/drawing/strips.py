"""Boards side by side, in as many rows as the width needs: one board, a game, or a table's."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from math import ceil

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tictac.checking.games import Game
from tictac.drawing.boards import (
    Panel,
    names_key,
    note_lines,
    paint_board,
    paint_coordinates,
    pairs_key,
)
from tictac.drawing.canvas import render
from tictac.drawing.picture import Picture
from tictac.drawing.sheet import LEADING, Sheet
from tictac.drawing.style import Style
from tictac.rules.board import Board, as_board, cell_name, geometry_of
from tictac.rules.geometry import Cell, one_or_many
from tictac.support import limits
from tictac.support.errors import LimitError, TictacError, quote

_ROOMIEST = 64  # points: a note that needs a larger cell than this goes under the board


def draw_board(
    board: Board,
    notes: Mapping[Cell, object] | None = None,
    highlight: Cell | Iterable[Cell] = (),
    ax: Axes | None = None,
    *,
    lines: bool = False,
    coordinates: bool = True,
    pairs: Iterable[Iterable[Cell]] = (),
    style: Style | None = None,
) -> Figure:
    """One board. `notes` is `{cell: text}`, on any cells, and those in `highlight` stand out.

    With `lines`, it shows every line that would win. `coordinates=False` leaves those off.
    `pairs` are pairs of cells: neighbours are joined by a bar, and others share a number.
    """
    if not isinstance(lines, bool):
        raise TictacError("here lines is True or False", "give lines of your own to the Board")
    coordinates = limits.flag(coordinates, "coordinates")
    if notes is not None and not hasattr(notes, "items"):
        raise TictacError(f"{quote(notes)} is not a set of notes", 'give {"b2": "some text"}')
    lit = [board.cells[n] for n in geometry_of(as_board(board)).sequence(one_or_many(highlight))]
    texts = {} if notes is None else {cell_name(board, c): str(text) for c, text in notes.items()}
    panel = Panel(board, lit=lit, notes=texts, lines=lines, pairs=_as_pairs(board, pairs))
    return render(
        lambda sheet: paint_strip(sheet, [panel], 32, "", coordinates), style, ax, usual=3.4
    )


def _as_pairs(board: Board, pairs: Iterable[Iterable[Cell]]) -> list[list[str]]:
    numbers = [geometry_of(board).sequence(one_or_many(pair)) for pair in one_or_many(pairs)]
    if any(len(pair) != 2 for pair in numbers) or len({*chain(*numbers)}) < 2 * len(numbers):
        raise TictacError(
            f"{quote(pairs)} are not separate pairs of cells", 'give [("a1", "c3"), ("b1", "b3")]'
        )
    return [[board.cells[number] for number in pair] for pair in numbers]


def draw_game(
    game: Game | Iterable[Cell],
    strip: bool = True,
    ax: Axes | None = None,
    *,
    style: Style | None = None,
) -> Figure:
    """A board for each move, and the result; or, without `strip`, one with the moves numbered.

    Moves that are not a `Game` are played from the empty 3×3 board.
    """
    strip = limits.flag(strip, "strip")
    played = game if isinstance(game, Game) else Game(Board(), game)
    return render(lambda sheet: _paint_game(sheet, played, strip), style, ax)


def game_picture(game: Game, title: str) -> Picture:
    return render(lambda sheet: _paint_game(sheet, game, True, title), None)


def _paint_game(sheet: Sheet, game: Game, strip: bool, title: str = "") -> None:
    boards = game.boards
    say = sheet.say
    result = say.result(game.outcome) if game.outcome else ""
    if strip and game:
        panels = [
            Panel(
                boards[n],
                say("numbered_move", n=n, player=boards[n - 1].to_move, cell=move),
                lit=[move],
            )
            for n, move in enumerate(game, 1)
        ]
        panels[-1].caption = f"{panels[-1].caption}\n{result}".strip()
        paint_strip(sheet, panels, 13, title, coordinates=False)
    else:
        numbers = {move: str(n) for n, move in enumerate(game, 1)}
        paint_strip(sheet, [Panel(boards[-1], result, notes=numbers)], 32, title)


def paint_strip(
    sheet: Sheet, panels: Sequence[Panel], cell: float, title: str = "", coordinates: bool = True
) -> None:
    """Boards of one size, with `cell` points to the cell if their notes and the width allow."""
    if len(panels) > limits.DRAWN_BOARDS:
        raise LimitError(f"a drawing is limited to {limits.DRAWN_BOARDS:,} boards", "draw fewer")
    board = panels[0].board
    size = sheet.small
    gap = sheet.size
    margin = sheet.measure(str(board.rows), size) + 0.4 * size if coordinates else 0
    least = LEADING * size if coordinates else 6
    if any(panel.notes for panel in panels):
        filled = any(p.board[name] for p in panels for name in p.notes)
        least = LEADING * size + (7 if filled else 2)
    sheet.need(margin + board.cols * least)
    most = max(least, (sheet.width - margin) / board.cols)
    needs = [_cell_for(sheet, p.board, *note, most) for p in panels for note in p.notes.items()]
    least = max([least, *needs])
    cell = min(most, max(least, cell * sheet.zoom))

    def row_holds(cell: float) -> int:
        words = (sheet.measure(word, size) for p in panels for word in p.caption.split())
        pitch = max([margin + board.cols * cell, *words]) + gap
        return min(len(panels), max(1, int((sheet.width + gap) / pitch + 1e-9)))

    # Somewhat smaller boards are worth it if they save a row. The rows are then evened out.
    rows = ceil(len(panels) / row_holds(max(least, 0.7 * cell)))
    across = ceil(len(panels) / rows)
    room = (sheet.width + gap) / across - gap
    cell = min(cell, (room - margin) / board.cols)
    wide = margin + board.cols * cell
    below = [_below(sheet, panel, cell) for panel in panels]
    room = min(room, max(wide + margin, *(sheet.measure(text, size) + margin for text in below)))

    top = sheet.paragraph(0, 0, sheet.width, title) + (gap / 2 if title else 0)
    for start in range(0, len(panels), across):
        x = (sheet.width - across * (room + gap) + gap) / 2
        bottom = top = top + (1.5 * size if coordinates else 0)
        for panel, text in zip(panels[start : start + across], below[start:], strict=False):
            left = x + min(margin + (room - wide) / 2, max(margin, (room - wide + margin) / 2))
            paint_board(sheet, panel, left, top, cell)
            if coordinates:
                paint_coordinates(sheet, board, left, top, cell)
            end = sheet.paragraph(x, top + board.rows * cell + 3, room, text, size)
            x = x + room + gap
            bottom = max(bottom, end)
        top = bottom + 0.6 * gap
    sheet.key(top - gap / 2, [*names_key(sheet), *panels[0].key, *pairs_key(sheet, panels)])


def _cell_for(sheet: Sheet, board: Board, name: str, note: str, most: float) -> float:
    """The smallest cell that holds a note; 0 if none that is allowed does."""
    sizes = range(10, int(min(most, _ROOMIEST)) + 1)
    return next((s for s in sizes if note_lines(sheet, board, name, note, s) is not None), 0)


def _below(sheet: Sheet, panel: Panel, cell: float) -> str:
    """The caption, and the notes that their cells cannot hold."""
    long = [
        f"* {name}: {note}"
        for name, note in panel.notes.items()
        if note_lines(sheet, panel.board, name, note, cell) is None
    ]
    return "\n".join([panel.caption, *long]).strip()


def portrait(board: Board) -> Picture:
    """A board's picture in a notebook."""
    return render(lambda sheet: paint_strip(sheet, [Panel(board)], 22), None, usual=4.5)

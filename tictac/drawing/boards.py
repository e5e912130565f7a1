"""One board on a sheet, at any size: its ground, marks, notes and coordinates."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, product

import numpy as np
from matplotlib.path import Path

from tictac.drawing.sheet import LEADING, Layer, Pen, Sample, Sheet, circle, line, rectangle, square
from tictac.rules.board import Board, other_rules

Place = tuple[int, int]


@dataclass
class Panel:
    """A board and what is shown with it."""

    board: Board
    caption: str = ""
    value: bool | None = None  # true or false shows in the fill and the border
    lit: Collection[str] = ()  # cells that stand out, such as the one just played
    notes: Mapping[str, str] = field(default_factory=dict)  # text in cells
    fills: Mapping[str, str] = field(default_factory=dict)  # colours of cells
    lines: bool = False  # show every line that would win
    pairs: Sequence[Sequence[str]] = ()  # neighbours are joined by a bar, and others share a number
    key: Sequence[tuple[Sample | None, str]] = ()  # what `lit` and `notes` mean

    def __post_init__(self) -> None:
        self.bars: dict[Place, list[Place]] = {}  # by their middles, as two that crossed make an X
        numbers: dict[str, str] = {}
        for pair in self.pairs:
            (r0, c0), (r1, c1) = places = [_place(self.board, name) for name in pair]
            if max(abs(r1 - r0), abs(c1 - c0)) == 1 and (r0 + r1, c0 + c1) not in self.bars:
                self.bars[r0 + r1, c0 + c1] = places
            else:
                numbers |= dict.fromkeys(pair, str(1 + len(numbers) // 2))
        self.has_numbers = bool(numbers)
        both = {
            name: f"{numbers[name]}\n{self.notes[name]}" for name in numbers if name in self.notes
        }
        self.notes = numbers | dict(self.notes) | both


def _place(board: Board, cell: str) -> Place:
    return divmod(board.cells.index(cell), board.cols)


def tile(sheet: Sheet, x: float, y: float, width: float, height: float, value: bool) -> None:
    """True is filled, with a solid border. False is bare, with a dashed one."""
    theme = sheet.theme
    outline = rectangle(x, y, width, height)
    sheet.add(outline, Pen(Layer.FILL, fill=theme.true_fill if value else theme.paper))
    border = (
        Pen(Layer.BORDER, ink=theme.true, width=0.9)
        if value
        else Pen(Layer.BORDER, ink=theme.muted, width=0.55, dashed=True)
    )
    sheet.add(outline, border)


def light(sheet: Sheet, x: float, y: float, cell: float) -> None:
    """With an outline, so that it shows without colour."""
    pen = Pen(Layer.LIT, fill=sheet.theme.lit, ink=sheet.theme.ink, width=min(0.9, 0.3 + cell / 40))
    sheet.add(square(x, y, cell), pen)


def _hole(sheet: Sheet, x: float, y: float, cell: float) -> None:
    """Hatched, so that in grey it is unlike a cell that stands out."""
    sheet.add(square(x, y, cell), Pen(Layer.FILL, fill=sheet.tint(sheet.theme.faint, 0.25)))
    pen = Pen(Layer.GRID, ink=sheet.theme.muted, width=min(0.7, 0.2 + cell / 40))
    half = cell / 2
    for shift in np.arange(-3, 4) * cell / 4:
        near, far = max(shift, 0) - half, min(shift, 0) + half
        sheet.add(line(x + near, y + far, x + far, y + near), pen)


def mark(sheet: Sheet, x: float, y: float, cell: float, player: str) -> None:
    width = min(0.13 * cell, 1 + 0.06 * cell)
    arm = 0.24 * cell
    if player == "X":
        for d in (-arm, arm):
            sheet.add(
                line(x - arm, y - d, x + arm, y + d),
                Pen(Layer.MARKS, ink=sheet.theme.x, width=width),
            )
    else:
        sheet.add(circle(x, y, 0.27 * cell), Pen(Layer.MARKS, ink=sheet.theme.o, width=width))


def bar(sheet: Sheet, start: complex, stop: complex, radius: float) -> None:
    """An outline round two points. Being hollow, it hides nothing."""
    along = (stop - start) / abs(stop - start)
    cap = radius * along * np.exp(1j * np.linspace(-np.pi / 2, np.pi / 2, 17))
    points = np.concatenate([stop + cap, start - cap, stop + cap[:1]])
    outline = Path(np.column_stack([points.real, points.imag]), closed=True)
    sheet.add(outline, Pen(Layer.BORDER, ink=sheet.theme.ink, width=min(1, 0.4 + radius / 15)))


def pairs_key(sheet: Sheet, panels: Sequence[Panel]) -> list[tuple[Sample | None, str]]:
    def sample(x: float, y: float) -> None:
        bar(sheet, complex(x - 3, y), complex(x + 5, y), 3)

    bars = [(sample, sheet.say("bar_key"))] * any(panel.bars for panel in panels)
    numbers = [(None, sheet.say("number_key"))] * any(panel.has_numbers for panel in panels)
    return [*bars, *numbers]


def names_key(sheet: Sheet) -> list[tuple[Sample | None, str]]:
    """Which mark is whose, if the text has other names for the players."""

    def sample(player: str) -> Sample:
        return lambda x, y: mark(sheet, x + 3, y, 1.5 * sheet.small, player)

    return [(sample(player), name) for player, name in sheet.say.names.items() if name != player]


def note_lines(sheet: Sheet, board: Board, name: str, note: str, cell: float) -> list[str] | None:
    """A note as it would be set in its cell, under any mark; None if it does not fit."""
    lines = sheet.wrap(note, cell - 2, sheet.small)
    height = len(lines) * LEADING * sheet.small
    if board[name]:  # beside a note of several lines, the mark keeps half the cell
        height += height if lines[1:] else 6.5
    wide = max((sheet.measure(text, sheet.small) for text in lines), default=0)
    return lines if wide <= cell - 2 and height <= cell else None


def paint_board(sheet: Sheet, panel: Panel, left: float, top: float, cell: float) -> None:
    """A note that does not fit is shown as a star, and is the caller's to print elsewhere."""
    board = panel.board
    theme = sheet.theme
    width, height = board.cols * cell, board.rows * cell
    sheet.rules = _unseen_rules(sheet, board)
    grid = Pen(Layer.GRID, ink=theme.faint, width=min(0.6, 0.2 + cell / 40))
    if panel.value is None:
        sheet.add(rectangle(left, top, width, height), Pen(Layer.GROUND, fill=theme.paper))
        sheet.add(rectangle(left, top, width, height), grid)
    else:
        tile(sheet, left - 0.5, top - 0.5, width + 1, height + 1, panel.value)
    for n in range(1, board.cols):
        sheet.add(line(left + n * cell, top, left + n * cell, top + height), grid)
    for n in range(1, board.rows):
        sheet.add(line(left, top + n * cell, left + width, top + n * cell), grid)

    if panel.lines:
        _paint_lines(sheet, board, left, top, cell)
    for places in panel.bars.values():
        start, stop = (complex(left + (c + 0.5) * cell, top + (r + 0.5) * cell) for r, c in places)
        is_diagonal = abs(stop - start) > 1.2 * cell  # so it must clear the marks beside it
        bar(sheet, start, stop, (0.24 if is_diagonal else 0.3) * cell)

    spots = {}  # where each mark is drawn
    holes = set(board.holes)
    for i, name in enumerate(board.cells):
        x, y = left + (i % board.cols + 0.5) * cell, top + (i // board.cols + 0.5) * cell
        if name in panel.fills:
            sheet.add(square(x, y, cell), Pen(Layer.FILL, fill=panel.fills[name]))
        if name in holes:
            _hole(sheet, x, y, cell)
        if name in panel.lit:
            light(sheet, x, y, cell)
        note = panel.notes.get(name)
        player = board[name]
        pitch = LEADING * sheet.small
        lines = note_lines(sheet, board, name, note, cell) or ["*"] if note else []
        tall = len(lines) * pitch
        for n, text in enumerate(lines):
            first = y + cell / 2 - tall - 0.5 if player else y - tall / 2
            sheet.text(x, first + (n + 0.5) * pitch, text, sheet.small)
        if player:
            spots[name] = x, y - tall / 2
            mark(sheet, *spots[name], min(cell, 1.2 * (cell - tall)), player)
    for cells in board.completed:
        places = [_place(board, name) for name in cells]
        steps = {(r1 - r0, c1 - c0) for (r0, c0), (r1, c1) in pairwise(places)} or {(0, 1)}
        pen = Pen(Layer.WINNING_LINE, ink=theme.ink, width=min(0.11 * cell, 1.6))
        if len(steps) == 1 and max(map(abs, step := steps.pop())) == 1:
            (x0, y0), (x1, y1) = spots[cells[0]], spots[cells[-1]]
            dy, dx = (0.35 * cell * d for d in step)
            sheet.add(line(x0 - dx, y0 - dy, x1 + dx, y1 + dy), pen)
        else:  # it wraps, bends or has gaps, so a stroke would mislead: box its cells
            for r, c in places:
                x, y = left + (c + 0.5) * cell, top + (r + 0.5) * cell
                sheet.add(square(x, y, cell if panel.notes else 0.88 * cell), pen)


def _unseen_rules(sheet: Sheet, board: Board) -> str:
    """Those that a picture of the board does not show."""
    is_usual = board.k == 3 and not other_rules(board)
    game = [] if is_usual else [sheet.say("rules", game=sheet.say.game(board))]
    start = [sheet.say("o_first")] if board.first == "O" else []
    return "; ".join(game + start)


def _paint_lines(sheet: Sheet, board: Board, left: float, top: float, cell: float) -> None:
    """Each as dots joined up. One that runs along an earlier line is moved a little aside."""
    colour = sheet.theme.true
    used: Counter[object] = Counter()
    for cells in board.lines:
        places, steps = _route(board, cells)
        aside = 0.1 * (max((used[pair] for pair in pairwise(places)), default=0) % 4)
        used.update(pairwise(places))
        points = [
            (left + (c + 0.5 + aside) * cell, top + (r + 0.5 + aside / 2) * cell) for r, c in places
        ]
        for (start, stop), (dy, dx) in zip(pairwise(points), steps, strict=True):
            # Half a stroke from each end, since on a torus the halves may be at opposite edges.
            for (x, y), half in (start, cell / 2), (stop, -cell / 2):
                stroke = line(x, y, x + dx * half, y + dy * half)
                sheet.add(stroke, Pen(Layer.BORDER, ink=colour, width=0.9))
        for x, y in points:
            sheet.add(circle(x, y, 0.045 * cell), Pen(Layer.BORDER, fill=colour))


def _route(board: Board, cells: tuple[str, ...]) -> tuple[list[Place], list[Place]]:
    """A line's places in order, and the step from each to the next, over the edges on a torus."""
    places = [_place(board, name) for name in cells]
    for (dy, dx), (r, c) in product(
        [(0, 1), (1, 0), (1, 1), (1, -1)], places if board.wrap else []
    ):
        run = [
            ((r + i * dy) % board.rows, (c + i * dx) % board.cols) for i in range(len(cells) + 1)
        ]
        if set(run[:-1]) == set(places):
            run = run if run[-1] == run[0] else run[:-1]  # it may go all the way round
            return run, [(dy, dx)] * (len(run) - 1)
    places.sort(key=lambda place: place[::-1])  # from left to right
    return places, [(r1 - r0, c1 - c0) for (r0, c0), (r1, c1) in pairwise(places)]


def paint_coordinates(sheet: Sheet, board: Board, left: float, top: float, cell: float) -> None:
    size = sheet.small
    colour = sheet.theme.muted
    for col, name in enumerate(board.cells[: board.cols]):
        sheet.text(left + (col + 0.5) * cell, top - 0.75 * size, name[0], size, colour=colour)
    for row in range(board.rows):
        sheet.text(left - 0.4 * size, top + (row + 0.5) * cell, str(row + 1), size, "right", colour)

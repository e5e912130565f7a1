"""A sheet to lay a figure out on. Its unit is the point, and y grows downwards.

Type has a fixed size, and the layout gives way: a painter asks how wide its text is, arranges
things for `sheet.width`, and raises `Cramped` if it cannot. A sheet only lists what is to be
drawn, so trying a layout is cheap.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from enum import IntEnum
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.colors import to_hex, to_rgb
from matplotlib.font_manager import FontProperties, findfont
from matplotlib.path import Path
from matplotlib.textpath import text_to_path

from tictac.drawing.phrases import printable
from tictac.drawing.style import Style, Theme, words_of

SMALLEST = 7.0  # points of type
LEADING = 1.3
_CIRCLE = Path.unit_circle()
MARGIN = 2.0  # points around a figure
Box = tuple[float, float, float, float]


class Cramped(Exception):
    """A layout does not fit its sheet. `wanted` is a guess at the width that would do."""

    def __init__(self, wanted: float) -> None:
        self.wanted = wanted


class Layer(IntEnum):
    """What is drawn over what. The last is on top."""

    HIGHLIGHT = 0
    GROUND = 1  # a bare board, bars and plain edges
    FILL = 2  # coloured boards and cells, and the edges that decide
    GRID = 3
    LIT = 4
    BORDER = 5
    MARKS = 6
    WINNING_LINE = 7
    TEXT = 9


@dataclass(frozen=True)
class Pen:
    layer: Layer
    _: KW_ONLY
    fill: str = "none"
    ink: str = "none"
    width: float = 0
    dashed: bool = False


class Label(NamedTuple):
    text: str
    x: float
    y: float  # of its middle
    align: str
    size: float
    bold: bool
    colour: str
    left: float
    right: float


Sample = Callable[[float, float], None]  # draws a key's sample, centred on a point


@dataclass
class Sheet:
    style: Style
    theme: Theme
    font: FontProperties
    width: float
    size: float  # of the type
    zoom: float = 1  # under 1 if height is short, so that boards should be smaller
    can_widen: bool = False  # if so, a painter asks for more width rather than squeezing

    def __post_init__(self) -> None:
        self.say = words_of(self.style)
        self.small = max(SMALLEST, self.size - 1)
        self.fonts = {False: self.font, True: self.font.copy()}  # by whether they are bold
        self.fonts[True].set_weight("bold")
        self._font_files = _files_of(self.font)
        self.paths: dict[Pen, list[Path]] = defaultdict(list)
        self.labels: list[Label] = []
        self.regions: dict[Any, Box] = {}  # left, top, right and bottom of what can be clicked
        self.rules = ""  # said over the key, if the figure is not of ordinary tic-tac-toe
        self._kept_bounds: Box | None = None

    def bounds(self) -> Box:
        """Left, right, top and bottom of what is drawn, with a margin."""
        if self._kept_bounds:
            return self._kept_bounds
        corners = [path.vertices for paths in self.paths.values() for path in paths]
        for label in self.labels:
            half = LEADING * label.size / 2
            corners.append([(label.left, label.y - half), (label.right, label.y + half)])
        points = np.concatenate(corners)
        (left, top), (right, bottom) = points.min(axis=0) - MARGIN, points.max(axis=0) + MARGIN
        return left, right, top, bottom

    @property
    def height(self) -> float:
        _, _, top, bottom = self.bounds()
        return bottom - top

    def erase(self) -> None:
        """Remove everything but keep the bounds, so that what is drawn next overlays it."""
        self._kept_bounds = self.bounds()
        self.paths.clear()
        self.labels.clear()

    def need(self, width: float, room: float | None = None) -> None:
        """Refuse the layout unless `width` fits in `room`, by default the whole sheet."""
        room = self.width if room is None else room
        if width > room + 1e-6:
            raise Cramped(self.width + width - room)

    def measure(self, text: str, size: float = 0, bold: bool = False) -> float:
        return (size or self.size) * max(
            _ems(printable(x), self._font_files, self.fonts[bold]) for x in text.split("\n")
        )

    def wrap(self, text: str, room: float, size: float = 0, bold: bool = False) -> list[str]:
        """Lines that break between words, or anywhere in scripts that have no spaces."""
        lines = []
        for paragraph in text.split("\n") if text else ():
            lines.append("")
            for word in re.findall(r" *(?:[\u2e80-\uffef]|[^ \u2e80-\uffef]+)", paragraph):
                if lines[-1] and self.measure(lines[-1] + word, size, bold) > room:
                    lines.append("")
                lines[-1] = (lines[-1] + word).lstrip()
        return lines

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: float = 0,
        align: str = "center",
        colour: str = "",
        bold: bool = False,
    ) -> None:
        """One line, with its middle at `y`."""
        text = printable(text)
        size = size or self.size
        width = self.measure(text, size, bold)
        left = x - width * {"left": 0, "center": 0.5, "right": 1}[align]
        colour = colour or self.theme.ink
        if text.strip():
            self.labels.append(Label(text, x, y, align, size, bold, colour, left, left + width))

    def paragraph(
        self,
        left: float,
        top: float,
        room: float,
        text: str,
        size: float = 0,
        align: str = "center",
        colour: str = "",
        bold: bool = False,
    ) -> float:
        """Text wrapped to `room`. Returns its bottom."""
        pitch = LEADING * (size or self.size)
        for row in self.wrap(text, room, size, bold):
            self.need(self.measure(row, size, bold), room)
            x = left if align == "left" else left + room / 2
            self.text(x, top + pitch / 2, row, size, align, colour, bold)
            top += pitch
        return top

    def add(self, path: Path, pen: Pen) -> None:
        self.paths[pen].append(path)

    def key(self, top: float, entries: Sequence[tuple[Sample | None, str]]) -> float:
        """The legend, in centred rows, unless the style drops it. Returns its bottom."""
        if self.rules:
            top = self.paragraph(0, top + 2, self.width, self.rules, self.small, bold=True)
        size = self.small
        gap = 1.3 * self.small
        rows: list[list[tuple[Sample | None, str, float]]] = [[]]
        for sample, text in entries if self.style.key else ():
            for i, part in enumerate(self.wrap(text, self.width - 2.6 * size, size)):
                width = self.measure(part, size) + (2.6 * size if sample else 0)
                self.need(width)
                if i or sum(w + gap for *_, w in rows[-1]) + width > self.width:
                    rows.append([])
                rows[-1].append((None if i else sample, part, width))
        for row in filter(None, rows):
            x = (self.width - sum(w + gap for *_, w in row) + gap) / 2
            top += 1.6 * size
            for sample, text, width in row:
                if sample:
                    sample(x + 1.1 * size, top - 0.6 * size)
                self.text(x + 2.6 * size if sample else x, top - 0.6 * size, text, size, "left")
                x += width + gap
        return top

    def swatch(self, colour: str) -> Sample:
        def draw(x: float, y: float) -> None:
            self.add(
                square(x, y, self.small),
                Pen(Layer.GRID, fill=colour, ink=self.theme.muted, width=0.4),
            )

        return draw

    def tint(self, colour: str, strength: float) -> str:
        pairs = zip(to_rgb(self.theme.paper), to_rgb(colour), strict=True)
        red, green, blue = (paper + strength * (full - paper) for paper, full in pairs)
        return to_hex((red, green, blue))


def _files_of(font: FontProperties) -> tuple[str, ...]:
    """Which files a name such as "serif" stands for depends on matplotlib's settings."""
    return tuple(findfont(FontProperties(family=[name])) for name in font.get_family())


@lru_cache(maxsize=20_000)
def _ems(text: str, files: tuple[str, ...], font: FontProperties) -> float:
    """With a little to spare, since a screen's hinting can widen text. `files` is for the cache."""
    return 0.0104 * text_to_path.get_text_width_height_descent(text, font, False)[0] if text else 0


def is_dark(colour: str) -> bool:
    red, green, blue = to_rgb(colour)
    return 0.3 * red + 0.59 * green + 0.11 * blue < 0.45


def line(x0: float, y0: float, x1: float, y1: float) -> Path:
    return Path([(x0, y0), (x1, y1)])


def rectangle(x: float, y: float, width: float, height: float) -> Path:
    corners = [(x, y), (x + width, y), (x + width, y + height), (x, y + height), (x, y)]
    return Path(corners, closed=True)


def square(x: float, y: float, side: float) -> Path:
    """Centred on a point."""
    return rectangle(x - side / 2, y - side / 2, side, side)


def circle(x: float, y: float, radius: float) -> Path:
    return Path(_CIRCLE.vertices * radius + (x, y), _CIRCLE.codes)  # type: ignore[operator]

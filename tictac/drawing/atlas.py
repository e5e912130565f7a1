"""The atlas: for each k, a small panel of tiles with a row and a column for each size of board."""

import re
from collections.abc import Callable, Mapping
from itertools import product
from typing import Any, NamedTuple

import pandas as pd
from matplotlib.path import Path

from tictac.drawing.boards import mark, names_key
from tictac.drawing.sheet import LEADING, Layer, Pen, Sample, Sheet, circle, square
from tictac.support import limits
from tictac.support.errors import TictacError, quote

Size = tuple[int, int, int]
_COLUMNS = "rows", "cols", "k", "hypothesis", "x_can_lose", "basis", "wrap"  # the first four needed
_SIDES = {str(n): n for n in range(1, limits.SIDE + 1)}
_TRUTHS = {"true": True, "false": False, "1": True, "0": False, "?": None, "": None}
_BASES = {"argument": "argument", "table": "table", "search": "search", "?": "", "": ""}
_RESULTS = "true", "reversed", "neither", "false", "open"
_LETTERS = {"neither": "draw_letter", "false": "false_letter", "open": "open_letter"}


class Tile(NamedTuple):
    result: str  # such as "true", whose phrase has the key "atlas_true"
    basis: str = ""

    def agrees_with(self, other: "Tile") -> bool:
        results = {self.result, other.result}
        return (
            len(results) == 1 or "open" in results or ("false" in results and "true" not in results)
        )


def tile_of(holds: bool | None, reverse: bool | None, basis: str) -> Tile:
    """`holds` is the hypothesis, and `reverse` says whether X can force O to win."""
    if holds or reverse:
        return Tile("true" if holds else "reversed", basis)
    return Tile("open" if holds is None else "false" if reverse is None else "neither", basis)


def read_tiles(table: object) -> tuple[dict[Size, Tile], bool | None]:
    """A user's table, checked; and whether its boards are tori, if it says."""
    if not isinstance(table, pd.DataFrame) or table.empty:
        raise TictacError("this is not an atlas", "make one with tictac.tables.atlas()")
    frame = table.reset_index([name for name in table.index.names if name and name not in table])
    ours = {_letters(name): name for name in _COLUMNS if name not in frame}
    frame = frame.rename(columns=lambda header: ours.get(_letters(header), header))
    for name in _COLUMNS:
        if name in _COLUMNS[:4] and name not in frame:
            raise TictacError(
                f"the atlas has no column {name!r}, among {quote(list(table.columns))}",
                "check its header and its separator, or make it with tictac.tables.atlas()",
            )
        if list(frame).count(name) > 1:
            raise TictacError(f"the atlas has two columns for {name!r}", "keep one of them")
    tiles: dict[Size, Tile] = {}
    wraps = set()
    for row in frame.dropna(how="all", subset=list(_COLUMNS[:4])).to_dict("records"):
        rows, cols, k = (_entry(row, name, _SIDES) for name in ("rows", "cols", "k"))
        holds, reverse, wrap = (
            _entry(row, x, _TRUTHS) for x in ("hypothesis", "x_can_lose", "wrap")
        )
        tile = tile_of(holds, reverse, _entry(row, "basis", _BASES))
        if tiles.setdefault((rows, cols, k), tile) != tile:
            raise TictacError(f"the atlas has {rows}×{cols} with k={k} twice", "keep one of them")
        wraps.add(bool(wrap) if "wrap" in frame else frame.attrs.get("wrap"))
    if not tiles:
        raise TictacError("the atlas has no boards", "make one with tictac.tables.atlas()")
    if len(wraps) > 1:
        raise TictacError("the atlas mixes tori and flat boards", "draw them one at a time")
    return tiles, wraps.pop()


def _letters(header: object) -> str:
    """In a column's name, capitals and separators make no difference."""
    return re.sub(r"[\W_]", "", str(header).lower())


def _entry(row: Mapping[Any, Any], column: str, meanings: Mapping[str, Any]) -> Any:
    """A value may be missing, or have become text or a float in a CSV file."""
    value = row.get(column)
    text = "" if pd.isna(value) else str(value).strip().lower().removesuffix(".0")
    if text not in meanings:
        raise TictacError(
            f"the atlas's {column} column holds {quote(value)}",
            "correct it, or make the table anew with tictac.tables.atlas()",
        )
    return meanings[text]


def paint_atlas(
    sheet: Sheet, tiles: Mapping[Size, Tile], wrap: bool, settle: Callable[[Size], Tile]
) -> None:
    """`settle` gives the tile of a board that the table lacks, or leaves open."""
    say = sheet.say
    size = sheet.small
    # Past the first k at which nobody can force anything, a sentence stands for the panels.
    ks = sorted({k for _, _, k in tiles})
    eventful = max((k for (_, _, k), tile in tiles.items() if tile.result != "neither"), default=0)
    shown = ks[: sum(k <= eventful for k in ks) + 1]
    tallest = max(rows for rows, _, _ in tiles)
    turned = {(cols, rows, k): tile for (rows, cols, k), tile in tiles.items() if cols <= tallest}
    tiles = turned | dict(tiles)  # a board on its side is the same game
    panels = [_tiles_for(k, tiles, settle) for k in shown]
    home = not wrap and tiles.get((3, 3, 3), Tile("")).result in ("neither", "false")

    gutter = sheet.measure(str(tallest), size) + 3
    gap = 1.5 * size
    widths = [len({cols for _, cols in panel}) for panel in panels]
    sheet.need(gutter + max(widths) * 1.6 * size)
    in_one_row = (sheet.width + gap - len(panels) * (gutter + gap)) / sum(widths)
    pitch = in_one_row if in_one_row >= 1.8 * size else (sheet.width - gutter) / max(widths)
    pitch = min(pitch, 3 * size if in_one_row >= 1.8 * size else 2.2 * size)
    left = x = max(0, (in_one_row - pitch) * sum(widths) / 2)
    top = bottom = sheet.paragraph(0, 0, sheet.width, say("poster_title"), bold=True)
    top = bottom = sheet.paragraph(
        0, top, sheet.width, say("atlas_tori" if wrap else "atlas_axes"), size
    )
    for k, panel, width in zip(shown, panels, widths, strict=True):
        if x + gutter + width * pitch > sheet.width + 1e-6:
            x, top = left, bottom
        sheet.text(x + gutter + 1, top + 1.2 * size, say("k_is", n=k), align="left", bold=True)
        ringed = (3, 3) if home and k == 3 else None
        bottom = max(bottom, _panel(sheet, panel, x + gutter, top + 2 * size, pitch, ringed))
        x += gutter + width * pitch + gap
    if ks[len(shown) :]:
        rest = say("atlas_rest", ks=say("k_at_least", n=ks[len(shown)]))
        bottom = sheet.paragraph(0, bottom + 3, sheet.width, rest, size)

    def sample(tile: Tile) -> Sample:
        return lambda x, y: _tile(sheet, x, y, 1.3 * size, tile)

    def meaning(tile: Tile) -> str:
        return ", ".join(say(f"atlas_{part}") for part in tile if part)

    drawn = {tile for panel in panels for tile in panel.values()}
    in_order = sorted(drawn, key=lambda tile: (_RESULTS.index(tile.result), tile.basis))
    key: list[tuple[Sample | None, str]] = [(sample(tile), meaning(tile)) for tile in in_order]
    if home:
        key.append((lambda x, y: _ring(sheet, x, y, 1.2 * size), say("atlas_home")))
    if any(tile.basis for tile in drawn):
        key.append((None, say("atlas_shapes")))
    sheet.key(bottom + 3, key + names_key(sheet))


def _tiles_for(
    k: int, tiles: Mapping[Size, Tile], settle: Callable[[Size], Tile]
) -> dict[tuple[int, int], Tile]:
    """A whole rectangle of sizes, but for those on which no line fits."""
    given = {(rows, cols): tile for (rows, cols, its_k), tile in tiles.items() if its_k == k}
    heights, widths = (range(min(sides), max(sides) + 1) for sides in zip(*given, strict=True))
    sizes = [size for size in product(heights, widths) if max(size) >= k or size in given]
    settled = {size: tile for size, tile in given.items() if tile.result != "open"}
    return {size: settled.get(size) or settle((*size, k)) for size in sizes}


def _panel(
    sheet: Sheet,
    tiles: Mapping[tuple[int, int], Tile],
    left: float,
    top: float,
    pitch: float,
    ringed: tuple[int, int] | None,
) -> float:
    size = sheet.small
    muted = sheet.theme.muted
    heights, widths = (sorted(set(sides)) for sides in zip(*tiles, strict=True))
    x = {cols: left + (i + 0.5) * pitch for i, cols in enumerate(widths)}
    y = {rows: top + LEADING * size + (i + 0.5) * pitch for i, rows in enumerate(heights)}
    for cols in x:
        sheet.text(x[cols], top + LEADING * size / 2, str(cols), size, colour=muted)
    for rows in y:
        sheet.text(left - 2, y[rows], str(rows), size, "right", muted)
    for (rows, cols), tile in tiles.items():
        _tile(sheet, x[cols], y[rows], pitch - 2.5, tile)
    if ringed:
        _ring(sheet, x[ringed[1]], y[ringed[0]], pitch - 1)
    return y[heights[-1]] + pitch / 2


def _tile(sheet: Sheet, x: float, y: float, side: float, tile: Tile) -> None:
    """It holds the mark of whoever is made to win. Its shape is the basis of the hypothesis."""
    theme = sheet.theme
    fill = {"true": theme.true_fill, "reversed": sheet.tint(theme.o, 0.3)}.get(tile.result)
    ink = theme.true if tile.result == "true" else theme.muted
    if tile.result != "open":
        outline = circle(x, y, side / 2) if tile.basis == "argument" else square(x, y, side)
        sheet.add(outline, Pen(Layer.FILL, fill=fill or theme.paper, ink=ink, width=0.6))
    if tile.basis == "search":
        right = x + side / 2
        top = y - side / 2
        fold = 0.33 * side
        corner = [(right - fold, top), (right, top), (right, top + fold), (right - fold, top)]
        sheet.add(Path(corner, closed=True), Pen(Layer.BORDER, fill=theme.ink))
    if fill:
        mark(sheet, x, y, 0.8 * side, "X" if tile.result == "true" else "O")
    else:
        sheet.text(x, y, sheet.say(_LETTERS[tile.result]), sheet.small)


def _ring(sheet: Sheet, x: float, y: float, side: float) -> None:
    sheet.add(square(x, y, side), Pen(Layer.MARKS, ink=sheet.theme.ink, width=1.8))

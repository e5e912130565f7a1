"""From a painter to a matplotlib figure, of our own or the user's."""

import os
from pathlib import Path as File
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.colors import to_hex, to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from tictac.drawing.fitting import (
    Painter,
    fit_box,
    fit_height,
    fit_width,
    points_per_inch,
    type_size,
)
from tictac.drawing.picture import SETTINGS_LOCK, Picture, our_settings
from tictac.drawing.sheet import MARGIN, SMALLEST, Layer, Sheet, is_dark
from tictac.drawing.style import THEMES, Style, Theme, as_style
from tictac.support.errors import LimitError, TictacError, quote

PAGE = 6.5  # inches of text on a printed page
FALLBACK = "DejaVu Sans"  # ships with matplotlib, so it is never missing


def render(
    paint: Painter, style: Style | None, ax: Axes | None = None, usual: float = PAGE
) -> Picture:
    """Paint for the style's width or the user's axes; with neither, for `usual` inches or so."""
    if ax is not None:
        if not isinstance(ax, Axes):
            raise TictacError(f"ax must be a matplotlib Axes, not {quote(ax)}", "or leave it out")
        with SETTINGS_LOCK:
            _in_axes(paint, style, ax)
        return ax.figure.figure  # type: ignore[return-value]
    style = as_style(style)
    with our_settings():
        width = 72 * usual - 2 * MARGIN
        blank = Sheet(style, THEMES[style.theme], _font(style, []), width, type_size(style))
        sheet = fit_height(paint, blank) if style.height else fit_width(paint, blank)
        inch = points_per_inch(sheet.style)
        left, right, top, bottom = sheet.bounds()
        if style.width is not None:
            left, right = -MARGIN, sheet.width + MARGIN
        size = float(style.width or (right - left) / inch), (bottom - top) / inch
        figure = Picture(figsize=size, facecolor=sheet.theme.paper)
        _commit(sheet, figure.add_axes((0, 0, 1, 1)), (left, right, top, bottom), 72 / inch)
    corner = np.array([left, top] * 2)
    extent = np.array([right - left, bottom - top] * 2)
    figure.regions = {
        name: tuple(((box - corner) / extent).tolist()) for name, box in sheet.regions.items()
    }
    return figure


def _in_axes(paint: Painter, style: Style | None, ax: Axes) -> None:
    """Centred, in the user's font and colours. Only if nothing fits is the type scaled down."""
    given = as_style(style)
    # Light is the default theme, so it gives way to the user's own colours.
    theme = _users_theme(ax.figure.figure) if given.theme == "light" else THEMES[given.theme]
    font = _font(given, mpl.rcParams["font.family"])
    size = type_size(given, max(SMALLEST, mpl.rcParams["font.size"]))
    inch = points_per_inch(given)
    width, height = inch * _inches_of(ax)
    sheet = fit_box(paint, Sheet(given, theme, font, width, size), height)
    left, right, top, bottom = sheet.bounds()
    scale = min(1, width / (right - left), height / (bottom - top))
    if scale < 1 and style is not None:
        wide, high = (side / inch + 0.1 for side in (right - left, bottom - top))
        raise LimitError(
            f"this figure does not fit its axes with type of {sheet.size * 72 / inch:g} points",
            f"make them {wide:.1f} inches wide and {high:.1f} high",
        )
    x, y = (left + right) / 2, (top + bottom) / 2
    dx, dy = width / scale / 2, height / scale / 2
    _commit(sheet, ax, (x - dx, x + dx, y - dy, y + dy), scale * 72 / inch)


def _inches_of(ax: Axes) -> Any:
    """Their width and height, leaving no room for the ticks of axes that are still empty."""
    figure = ax.figure.figure
    ax.set_axis_off()
    if engine := figure.get_layout_engine():
        empty = [other for other in figure.axes if other.axison and not other.has_data()]
        for other in empty:
            other.set_axis_off()
        engine.execute(figure)
        for other in empty:
            other.set_axis_on()
    box = ax.get_position(original=True).transformed(ax.figure.transSubfigure)
    return np.array(box.size) / figure.dpi


def _users_theme(figure: Figure) -> Theme:
    """The theme that suits the user's text colour and the figure's background."""
    ink = to_hex(mpl.rcParams["text.color"])
    is_transparent = to_rgba(figure.get_facecolor())[3] == 0
    paper = to_hex("white" if is_transparent else figure.get_facecolor())
    theme = THEMES["light" if is_dark(ink) else "dark"]._replace(ink=ink)
    if is_dark(paper) != is_dark(ink):
        return theme._replace(paper=paper)
    return THEMES["dark"] if is_dark(paper) else theme  # their text would not show on their paper


def _font(style: Style, theirs: list[str]) -> FontProperties:
    """At 100 points, the size at which text is measured."""
    # With the fonts that are built into PDF and PostScript, matplotlib can use no other.
    fallback = [] if mpl.rcParams["pdf.use14corefonts"] or mpl.rcParams["ps.useafm"] else [FALLBACK]
    if style.font is None:
        return FontProperties(family=[*theirs, *fallback], weight="normal", size=100)
    name = os.fspath(style.font)
    face: dict[str, Any] = {"weight": "normal"}
    try:
        if File(name).is_file():
            if all(known.fname != name for known in font_manager.fontManager.ttflist):
                font_manager.fontManager.addfont(name)
            entry = next(known for known in font_manager.fontManager.ttflist if known.fname == name)
            name = entry.name
            face = {x: getattr(entry, x) for x in ("style", "weight", "stretch")}
        font_manager.findfont(FontProperties(family=[name]), fallback_to_default=False)
    except (ValueError, RuntimeError, OSError):
        raise TictacError(
            f"matplotlib has no font {quote(name)}", 'give "serif", a family, or a font file'
        ) from None
    return FontProperties(family=[name, *fallback], size=100, **face)


def _commit(sheet: Sheet, ax: Axes, box: tuple[float, ...], scale: float) -> None:
    """All the paths of one pen become one artist, so that hundreds of boards are quick."""
    ax.set(xlim=box[:2], ylim=(box[3], box[2]), aspect="equal")
    ax.set_axis_off()
    for pen, paths in sheet.paths.items():
        patch = PathPatch(
            Path.make_compound_path(*paths),
            facecolor=pen.fill,
            edgecolor=pen.ink,
            linewidth=pen.width * scale,
            linestyle=(0, (3, 2)) if pen.dashed else "solid",
            capstyle="butt" if pen.dashed else "round",
            zorder=int(pen.layer),
            snap=False,
            in_layout=False,
        )
        ax.add_artist(patch)  # add_patch would spend seconds working out the extent
    for text, x, y, align, size, bold, colour, *_ in sheet.labels:
        font = sheet.fonts[bold].copy()
        font.set_size(size * scale)
        ax.text(
            x,
            y + 0.34 * size,
            text,
            fontproperties=font,
            ha=align,
            color=colour,
            zorder=int(Layer.TEXT),
            parse_math=False,  # so that a $ in a user's text is printed as it is
            usetex=False,
            in_layout=False,
        )

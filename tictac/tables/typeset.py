"""Tables as LaTeX or Markdown, ready to print."""

import math
import re
import textwrap
from collections import defaultdict
from collections.abc import Hashable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from tictac.drawing.phrases import TO_LATEX, Phrasebook, printable
from tictac.drawing.style import Style, as_style, words_of
from tictac.support.errors import LimitError, TictacError, quote
from tictac.tables.columns import are_parts, in_words, is_missing, is_ours, kind_of

# The most that a sign takes in LaTeX's usual font. Any other takes 0.78 at most.
_EMS = (
    dict.fromkeys(" ,.fijl", 0.33)
    | dict.fromkeys("0123456789acegorstz()/", 0.5)
    | dict.fromkeys("bdhknpquvxy", 0.56)
    | dict.fromkeys("MWm%", 1.03)
)
_GAP = 8  # points between columns
_SLACK = 1e-6  # points, for the rounding in a sum of widths
# In characters: where to break a cell's text
_LINE_LENGTHS = 70, 62, 56, 50, 45, 40, 35, 31, 28, 22, 17, 13, 9
Kind = tuple[str, ...]


class Source(NamedTuple):
    """A column of a DataFrame, or a level of its index."""

    parts: list[str]  # of its name. `agg` and `pivot_table` give it several.
    name: str  # the part that is one of our names, if any is
    values: Any

    @property
    def kind(self) -> Kind | None:
        """The other parts count too, so that sums and means are different kinds."""
        kind = kind_of(self.name)
        return (kind, *(part for part in self.parts if part != self.name)) if kind else None


class Column(NamedTuple):
    texts: list[str]  # the heading first
    is_numeric: bool
    is_label: bool  # it names the rows


def to_latex(table: pd.DataFrame, *, style: Style | None = None) -> str:
    """A `tabular` that needs `booktabs`. `style` gives the names, the words, a size and a width."""
    style = as_style(style)
    columns = _columns(table, style)
    blocks = _fitted(columns, style) if style.width else [columns]
    tabulars = "\\\\\\noalign{\\bigskip}\n".join(map(_tabular, blocks))
    if blocks[1:]:
        tabulars = "\\begin{tabular}{@{}l@{}}\n" + tabulars + "\n\\end{tabular}"
    font = rf"\fontsize{{{style.size:g}}}{{{1.2 * style.size:g}}}\selectfont" if style.size else ""
    return rf"{{{font}\setlength{{\tabcolsep}}{{{_GAP // 2}pt}}%" + f"\n{tabulars}}}\n"


def to_markdown(table: pd.DataFrame, *, style: Style | None = None) -> str:
    """A Markdown table. `style` gives the players' names and the words."""
    entities = str.maketrans({"<": "&lt;", ">": "&gt;", "&": "&amp;"})

    def escaped(text: str) -> str:
        text = re.sub(r"[\\`*_\[\]|$~]", r"\\\g<0>", text.replace("\n", " ")).translate(entities)
        # A notebook looks for mathematics after the escapes are gone, but never across a tag.
        return re.sub(r"\\.", lambda x: f"<span>{x[0]}</span>" if x[0][1] in "$\\" else x[0], text)

    columns = _columns(table, as_style(style))
    head, *body = zip(*(map(escaped, column.texts) for column in columns), strict=True)
    rule = ["--:" if column.is_numeric else ":--" for column in columns]
    return "".join(f"| {' | '.join(row)} |\n" for row in (head, rule, *body))


def _columns(table: pd.DataFrame, style: Style) -> list[Column]:
    """The row labels and the columns, as text. A line end marks a good place to break."""
    if not isinstance(table, pd.DataFrame | pd.Series):
        raise TictacError(f"{quote(table)} is not a table", "give a DataFrame, such as openings()")
    say = words_of(style)
    frame = table.to_frame(_label(table.name)) if isinstance(table, pd.Series) else table
    # Only the default labels are left out. pandas stores any evenly spaced ones as a range.
    is_range = isinstance(frame.index, pd.RangeIndex) and frame.index.name is None
    numbered = is_range and frame.index.equals(pd.RangeIndex(len(frame)))
    levels = [] if numbered else range(frame.index.nlevels)
    # With its names on, pandas would take a level's number for a name.
    nameless = frame.index.set_names([None] * frame.index.nlevels)
    index = [(_label(frame.index.names[i]), nameless.get_level_values(i)) for i in levels]
    hypothesis = dict(index).get("hypothesis", frame.get("hypothesis"))
    sources = [_source(key, values, hypothesis) for key, values in [*index, *frame.items()]]
    in_percent = _kinds_in_percent(sources)
    columns: list[Column] = []
    for source in sources:
        is_part = source.kind in in_percent
        spell = partial(in_words, say, source.name, is_part=is_part) if source.name else str
        texts = ["–" if is_missing(x) else printable(spell(x)) for x in source.values]
        is_numeric = is_part or not any(isinstance(value, str) for value in source.values)
        is_label = len(columns) < max(1, len(index))
        columns.append(Column([_heading(source, say), *texts], is_numeric, is_label))
    has_ours = any(source.name for source in sources)
    if has_ours and len(columns) > 8 and 0 < len(frame) < 5:  # short and wide: turn it on its side
        rows = zip(*([x.replace("\n", " ") for x in c.texts] for c in columns), strict=True)
        return [Column(list(row), i > 0, i == 0) for i, row in enumerate(rows)]
    return columns


def _label(name: Hashable) -> Hashable:
    return "" if name is None else name


def _source(key: object, values: Any, hypothesis: Any) -> Source:
    parts = [str(part) for part in (key if isinstance(key, tuple) else [key]) if str(part)]
    name = next((part for part in parts if is_ours(part, values, hypothesis)), "")
    return Source(parts, name, values)


def _kinds_in_percent(sources: list[Source]) -> set[Kind]:
    """Columns of one kind are printed alike."""
    by_kind: dict[Kind, list[Any]] = defaultdict(list)
    for source in sources:
        if source.kind:
            by_kind[source.kind].append(source.values)
    return {kind for kind, columns in by_kind.items() if are_parts(kind[0], columns)}


def _heading(source: Source, say: Phrasebook) -> str:
    def text(part: str) -> str:
        if part != source.name:
            return printable(part)
        return printable(say.heading(part)).replace(", ", ",\n")

    return ",\n".join(map(text, source.parts))


def _fitted(columns: list[Column], style: Style) -> list[list[Column]]:
    """Break the texts into ever shorter lines; if that is not enough, split the table in blocks."""
    room = 72 * float(style.width or 0)
    size = float(style.size or 10)
    versions = [_versions(column, size) for column in columns]
    broken = [narrowest for *_, narrowest in versions]
    if _points(broken, size) <= room:
        return [_narrowed(versions, size, room)]
    labels = [column for column in broken if column.is_label]
    blocks = [labels]
    for column in broken[len(labels) :]:
        if blocks[-1] != labels and _points([*blocks[-1], column], size) > room:
            blocks.append(labels)
        blocks[-1] = [*blocks[-1], column]
    if (widest := max(_points(block, size) for block in blocks)) > room:
        raise LimitError(
            f"this table does not fit in {style.width:g} inches with type of {size:g} points",
            f"use a width of {math.ceil(widest / 7.2) / 10:g}, or a smaller size",
        )
    return blocks


def _narrowed(versions: list[list[Column]], size: float, room: float) -> list[Column]:
    """Of each column's versions, which are ever narrower, those that fit in few lines.

    It narrows one column at a time: the one that saves the most width for each line that it adds.
    Then it gives any room that is left to the columns in which that saves lines.
    """
    # Each version is measured once. A change puts one in the place of its column's present one.
    every = [version for its in versions for version in its]
    column_of = np.repeat(range(len(versions)), [len(its) for its in versions])
    widths = np.array([_points([version], size) for version in every])
    lines = np.array([[1 + text.count("\n") for text in version.texts] for version in every])
    chosen = np.searchsorted(column_of, range(len(versions)))  # the widest of each
    room -= _GAP * (len(versions) - 1)

    def changes() -> tuple[Any, Any]:
        """For each version: the width that it would save, and the lines that it would add."""
        present = lines[chosen]
        second, tallest = np.sort([np.zeros_like(present[0]), *present], axis=0)[-2:]
        of_others = np.where(present == tallest, second, tallest)[column_of]
        return widths[chosen][column_of] - widths, (np.maximum(lines, of_others) - tallest).sum(1)

    while (needed := widths[chosen].sum() - room) > _SLACK:
        saved, added = changes()
        best = np.argmax(np.minimum(saved, needed) / (1 + np.maximum(0, added)))
        chosen[column_of[best]] = best
    while True:
        saved, added = changes()
        added[widths[chosen].sum() - saved > room] = 0  # it would not fit
        if added[best := np.argmin(added)] >= 0:
            return [every[i] for i in chosen]
        chosen[column_of[best]] = best


def _versions(column: Column, size: float) -> list[Column]:
    """The column with its texts broken into ever shorter lines, where that makes it narrower."""
    found = [column]
    longest = max(len(line) for text in column.texts for line in text.split("\n"))
    for length in (length for length in _LINE_LENGTHS if length < longest):
        broken = _broken(column, length)
        if _points([broken], size) < _points([found[-1]], size):
            found.append(broken)
    return found


def _broken(column: Column, length: int) -> Column:
    def broken(text: str) -> str:
        lines = (textwrap.fill(x, length, break_long_words=False) for x in text.split("\n"))
        return "\n".join(lines)

    return column._replace(texts=[broken(text) for text in column.texts])


def _points(columns: list[Column], size: float) -> float:
    """A table's width, or a little more."""

    def ems(line: str) -> float:
        return sum(_EMS.get(sign, 0.78) for sign in line)

    widths = (max(map(ems, "\n".join(column.texts).split("\n"))) for column in columns)
    return size * sum(widths) + _GAP * (len(columns) - 1)


def _tabular(columns: list[Column]) -> str:
    sides = ["r" if column.is_numeric else "l" for column in columns]
    rows = zip(*(column.texts for column in columns), strict=True)
    head, *body = [" & ".join(map(_latex_cell, row, sides)) + r" \\" for row in rows]
    start = r"\begin{tabular}{@{}" + "".join(sides) + "@{}}"
    return "\n".join(
        [start, r"\toprule", head, r"\midrule", *body, r"\bottomrule", r"\end{tabular}"]
    )


def _latex_cell(text: str, side: str) -> str:
    pieces = re.split("(?<=[-–])(?=[-–])|(?<=,)(?=,)", text)  # which would join as ligatures
    escaped = "{}".join(piece.translate(TO_LATEX) for piece in pieces)
    if "\n" not in text:
        return escaped
    lines = escaped.replace("\n", r"\\")
    return rf"\begin{{tabular}}[t]{{@{{}}{side}@{{}}}}{lines}\end{{tabular}}"

"""Finding the rows in a text: on one line, or on several, among coordinates and grid lines."""

import re
from itertools import chain
from math import isqrt
from string import ascii_uppercase
from typing import Any

from tictac.reading.cells import find_separator, is_blank, is_full_square, is_plain_frame, read_rows
from tictac.reading.choice import Reading, Readings
from tictac.reading.decoration import if_bulleted, without_prefixes
from tictac.reading.gridlines import divisions, only_strokes
from tictac.reading.symbols import Symbols

FLAT_SIZES = (9, 16)  # so many cells are a square, even with nothing to show where its rows end
_ON_THE_LEFT = r"^[\s|]*(\d+|[A-Z])[:)]?(?=[\s,;|]|$)"
_ON_THE_RIGHT = r"(?:[\s,;]|(?<=\|))(\d+|[A-Z])\s*$"  # "X.O 1\n.X. 2" → X.O/.X.


def read_lines(lines: list[str], symbols: Symbols) -> Readings:
    """Every reading of the lines between the captions."""
    written = [line for line in lines if line.strip()] or [max(lines, key=len, default="")]
    first = written[0]
    # Blank lines as wide as the only written one are rows: " X \n   \n   " → .X./.../...
    as_wide = [x for x in lines if len(x) == len(first) or x.count("\t") == first.count("\t") > 1]
    if len(written) == 1 and (len(as_wide) <= 1 or "/" in first):
        yield from _read_one_line(first, symbols)
        return
    if rest := without_prefixes(lines):
        readings = chain(_read_with_coordinates(rest, symbols), _read_grid(rest, symbols))
        yield from if_bulleted(readings, lines, symbols)
    # Numbers at the edges may be coordinates, or the cells of a keypad.
    yield from _read_with_coordinates(lines, symbols)
    yield from _read_grid(lines, symbols)


def _read_one_line(line: str, symbols: Symbols) -> Readings:
    """A whole board on one line, whose separator may be between its cells or between its rows."""
    separator = next((s for s in "/;|,\t" if s in line.strip() or line.count(s) >= 8), None)
    if separator is None:
        blanks_are_cells = "\t" not in line and not symbols.shows_empty(line)
        is_square = blanks_are_cells and len(line) in FLAT_SIZES
        reading = read_flat(list(line) if is_square else symbols.split(line))
        is_uneven = blanks_are_cells and not is_square and len(set(map(len, line.split()))) > 1
        doubt = "its blanks may be cells or spacing"
        yield reading.doubted_if(is_uneven and not symbols.meanings, doubt)
        return
    pieces = line.split(separator)
    if separator == "|" and re.fullmatch(r"\|.+\|", line) and len(pieces) not in FLAT_SIZES:
        pieces = pieces[1:-1]  # the outer bars are a frame
    if separator != "/" and len(pieces) >= min(FLAT_SIZES):  # so many pieces are cells
        ends_in_separator = is_blank(pieces[-1]) and len(pieces) - 1 in FLAT_SIZES
        yield read_flat(pieces[:-1] if ends_in_separator else pieces)
        return
    yield from read_rows(_as_rows(pieces), symbols)


def _as_rows(pieces: list[str]) -> list[str]:
    """Without what follows the last separator if that is no row, and without padding."""
    if len({len(piece) for piece in pieces}) == 1:
        return pieces
    if is_blank(pieces[-1]) and len(pieces) - 1 in (1, len(pieces[0])):  # one row, or a square
        return pieces[:-1]
    # Each separator may have a space after it: "XOX / OXO / OXO" → XOX/OXO/OXO
    is_padded = all(piece.startswith(" ") for piece in pieces[1:])
    return [piece.strip() for piece in pieces] if is_padded else pieces


def read_flat(cells: list[Any]) -> Reading:
    """Cells with nothing to show where the rows end."""
    if len(cells) not in FLAT_SIZES:  # "XO......" → refused
        return Reading([cells], "nothing shows where its rows end")
    side = isqrt(len(cells))
    return Reading([cells[start : start + side] for start in range(0, len(cells), side)])


def _read_with_coordinates(lines: list[str], symbols: Symbols) -> Readings:
    """The readings in which the columns have labels, or the rows, or both."""
    body = list(lines)
    places: list[int] = []  # where in its line each column's label stands
    written = [i for i, line in enumerate(lines) if line.strip() and not only_strokes(line)]
    for i in written[:1] + written[-1:]:
        words = re.findall(r"[^\s,;|]+", lines[i])
        words = list(words[0]) if len(words) == 1 else words
        if _are_coordinates(words, symbols):
            body[i] = ""
            places = [lines[i].index(word) for word in words]
    rows = [line for line in body if line.strip("-+=_~*|:,; \t")]
    erased = _without_labels(_without_labels(rows, _ON_THE_LEFT, symbols), _ON_THE_RIGHT, symbols)
    if erased != rows:
        yield from _read_labelled_rows(erased, places, symbols)
    elif places:
        for reading in _read_grid(body, symbols):  # "a b\nX . O\n. X ." → refused
            fits = len(places) in map(len, reading.rows)
            yield reading.doubted_if(not fits, "the labels do not match the columns")


def _are_coordinates(labels: list[str], symbols: Symbols) -> bool:
    """Are these 0 1 2, 1 2 3 or A B C, either way round, and not cells by the user's mapping?"""
    orders = [[str(start + i) for i in range(len(labels))] for start in (0, 1)]
    orders.append(list(ascii_uppercase[: len(labels)]))
    in_order = len(labels) > 1 and (labels in orders or labels[::-1] in orders)
    return in_order and not all(map(symbols.mapped, labels))


def _without_labels(rows: list[str], label: str, symbols: Symbols) -> list[str]:
    """If every row has a label at one side, and they are in order, blanks take their place."""
    found = [match for row in rows if (match := re.search(label, row))]
    if len(found) < len(rows) or not _are_coordinates([match[1] for match in found], symbols):
        return rows
    return [x.string[: x.start()] or " " * x.end() + x.string[x.end() :] for x in found]


def _read_labelled_rows(rows: list[str], places: list[int], symbols: Symbols) -> list[Reading]:
    """Rows whose number is known, and whose width is that of the column labels or of a square."""
    under_labels = [[row[place : place + 1] for place in places] for row in rows]
    found = "".join(cell.strip() for row in under_labels for cell in row)
    if places and found == re.sub(r"[\s|]", "", "".join(rows)):
        return [Reading(under_labels)]
    separator = find_separator(rows)
    split = [row.split(separator) if separator else [row] for row in rows]
    for start in 1, 0:  # with a separator between the label and the first cell, then without
        end = start + len(places or rows)
        fits = all(len(row) - end in (0, 1) and is_blank(row[:start] + row[end:]) for row in split)
        if fits and not is_plain_frame(split):
            return [Reading([row[start:end] for row in split])]
    return [reading for reading in _read_grid(rows, symbols) if len(reading.rows) == len(rows)]


def _read_grid(lines: list[str], symbols: Symbols) -> Readings:
    """A row on each line, perhaps with grid lines among them."""
    for rows, doubt in divisions(lines, find_separator(lines), symbols):
        rows = rows if find_separator(rows) else _without_padding(rows, symbols)
        for reading in read_rows(rows, symbols) if rows else ():
            yield reading.doubted_if(doubt, doubt)


def _without_padding(lines: list[str], symbols: Symbols) -> list[str]:
    """Of lines with only spaces between their cells, those that are rows. A blank one may be."""
    lines = [line.expandtabs() for line in lines]
    written = [line for line in lines if line.strip()]
    is_double_spaced = written and not any(lines[1::2]) and is_full_square(written, symbols)
    if is_double_spaced or symbols.shows_empty("\n".join(lines)):
        return written
    width = max(map(len, written or lines), default=0)
    drawn = [i for i, line in enumerate(lines) if line.strip() or len(line) == width > 0]
    return lines[drawn[0] : drawn[-1] + 1] if drawn else []

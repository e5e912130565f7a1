"""The rules that a text of several lines must keep, as the manual lists them.

Each check takes one reading of the text. It returns what is wrong with that reading, or "".
A flaw rules the reading out. A doubt leaves it as a board that the text might have meant.
"""

import re
from collections.abc import Iterable
from itertools import groupby
from math import gcd

from tictac.reading.choice import Reading, Readings
from tictac.reading.decoration import with_and_without_decoration
from tictac.reading.gridlines import is_grid_line, only_strokes
from tictac.reading.symbols import EMPTY, Symbols
from tictac.support.errors import quote

_BLANK = ""  # a cell in which nothing is written


def with_flaws_and_doubts(
    readings: Iterable[Reading], lines: list[str], symbols: Symbols
) -> Readings:
    """The readings, and their rivals without decoration, each with its flaw or doubt.

    `lines` are those between the captions. A board that came as lists has none.
    """
    for reading in readings:
        if not reading.rows:
            continue
        rivals = with_and_without_decoration(reading) if len(lines) > 1 else [reading]
        for rival in rivals:
            flaw = _side_by_side(rival, symbols) or _two_empty_symbols(rival, lines, symbols)
            doubt = (
                _row_or_column(rival, lines)
                or _stripped_blanks(rival, lines)
                or _one_above_another(rival, lines)
                or _full_and_spaced(rival)
                or _blanks_or_spacing(rival, lines, symbols)
            )
            yield rival._replace(flaw=flaw, doubt=rival.doubt or doubt)


def _two_empty_symbols(reading: Reading, lines: list[str], symbols: Symbols) -> str:
    r"""One symbol must stand for every empty cell: "X.O\n-X-\n..." → refused"""
    if len(lines) < 2:
        return ""
    cells = {symbols.meant(cell) for cell in reading.symbols_used}
    empty_symbols = [symbol for symbol in (*EMPTY, _BLANK) if symbol in cells]
    has_unknown_symbol = not cells <= {*"XO0#", *empty_symbols}  # which has a message of its own
    if len(empty_symbols) < 2 or has_unknown_symbol:
        return ""
    one, other = (quote(symbol or " ") for symbol in empty_symbols[:2])
    return f"both {one} and {other} stand for an empty cell"


def _side_by_side(reading: Reading, symbols: Symbols) -> str:
    r"""No gap may part every row at the same place: "X.. X..\n... .O." → refused"""
    rows = [row for row in reading.written if row.strip()]
    blanks_are_cells = not symbols.shows_empty(" ".join(rows))
    if not blanks_are_cells:
        rows = [re.sub("[|,;\t]", " ", row) for row in rows]
    shapes = {_group_lengths(row, symbols) for row in rows}
    has_several_rows = len(reading.written) > 1
    rows_are_alike = len(shapes) == 1
    if not (has_several_rows and rows_are_alike):
        return ""
    lengths = shapes.pop()
    if len(lengths) < 2:
        return ""
    if blanks_are_cells and 1 in lengths:  # the gap is then a column of empty cells
        return ""
    return "a gap parts every row, as with boards side by side"


def _group_lengths(row: str, symbols: Symbols) -> tuple[int, ...]:
    """Cut a row at each gap that is wider than its narrowest, and count each piece's characters.

    A row that holds anything but cells and spaces has no pieces.
    """
    if not all(map(symbols.is_cell, row.strip().replace(" ", ""))):
        return ()
    gaps = re.findall(r"\S( *)(?=\S)", row)
    narrowest = min(map(len, gaps), default=0)
    wider_gap = " " * (narrowest + 1) + " *"
    return tuple(len(group) for group in re.split(wider_gap, row.strip()))


def _row_or_column(reading: Reading, lines: list[str]) -> str:
    """Only a slash says which way a single line of cells runs: "X|O|." → refused"""
    is_text_without_slash = bool(lines) and not any("/" in line for line in lines)
    is_single_line = min(len(reading.rows), len(reading.rows[0])) < 2
    return "it may be a row or a column" if is_text_without_slash and is_single_line else ""


def _stripped_blanks(reading: Reading, lines: list[str]) -> str:
    r"""An editor may have taken blank cells off the ends of the lines: "X\tO\n\n\tX" → refused"""
    if _BLANK not in reading.symbols_used:
        return ""
    has_separator = any(re.search("[|,;/]", line) for line in lines)
    kept_its_blanks = any(line.endswith((" ", "\t")) for line in lines)
    if has_separator or kept_its_blanks:
        return ""
    longest_row = max((len(line) for line in lines if not only_strokes(line)), default=0)
    has_longer_grid_line = any(len(line) > longest_row for line in lines)
    has_empty_line = "" in lines
    if has_empty_line or has_longer_grid_line:
        return "blanks at its edges may have been stripped"
    return ""


def _one_above_another(reading: Reading, lines: list[str]) -> str:
    r"""Blocks of rows with a gap between may be several boards: "X..\n...\n\nX..\n.O." → refused"""
    is_sheet = any(re.search("[,;\t]", line) for line in lines)
    if is_sheet and reading.is_square:  # its gap is just a blank row to spare
        return ""
    runs = groupby(lines, lambda line: _is_gap(line, reading))
    block_heights = [len(list(block)) for is_gap, block in runs if not is_gap]
    has_several_tall_blocks = sum(height > 1 for height in block_heights) > 1
    each_block_is_one_row = len(reading.rows) <= len(block_heights)  # as where cells are tall
    if has_several_tall_blocks and not each_block_is_one_row:
        return "its rows may be boards one above another"
    return ""


def _is_gap(line: str, reading: Reading) -> bool:
    """Is this a grid line, or a line that holds none of the reading's cells?"""
    if is_grid_line(line):
        return True
    if not re.fullmatch(r"[-_~*\s,;|]*", line):
        return False
    is_row_of_strokes = not reading.symbols_used.isdisjoint(line)
    is_row_of_blanks = _BLANK in reading.symbols_used and re.fullmatch(r"[\s,;|]+", line)
    return not (is_row_of_strokes or is_row_of_blanks)


def _full_and_spaced(reading: Reading) -> str:
    """Five full rows such as "X O X" look like a 5×5 square in which two columns are empty."""
    is_spaced = all(re.fullmatch("[XO0]( [XO0]){2,}", row) for row in reading.written)
    if reading.written and is_spaced and _BLANK in reading.symbols_used:
        return "its blanks may be cells or spacing"
    return ""


def _blanks_or_spacing(reading: Reading, lines: list[str], symbols: Symbols) -> str:
    r"""Where no symbol marks an empty cell and nothing divides the cells, the size must be sure.

    It is in a square of 3×3 or more, and in the two cases below. "X  O\n X  \nO   " → refused
    """
    text = "".join(reading.written)
    is_undivided = bool(text) and not re.search("[|,;\t]", text)
    if not is_undivided or symbols.shows_empty(text) or reading.is_square:
        return ""
    height, width = len(reading.rows), len(reading.rows[0])
    row_ends_are_shown = len(lines) < 2  # by slashes, or by a list
    if _BLANK in reading.symbols_used:
        is_sure = row_ends_are_shown and height > 2 and not _is_evenly_spaced(reading)
        doubt = "it is not a square of 3×3 or more, so its blanks may be cells or spacing"
    else:
        # It looks full. But a low or narrow board may be a square that has lost its blanks.
        is_sure = row_ends_are_shown or 2 < height < width
        doubt = "it looks full, but may have lost a row or a column of blanks"
    return "" if is_sure else doubt


def _is_evenly_spaced(reading: Reading) -> bool:
    """Do all the marks stand in every second column, or every third, and so on?"""
    columns = [col for row in reading.rows for col, cell in enumerate(row) if cell != " "]
    return gcd(*(col - columns[0] for col in columns)) != 1

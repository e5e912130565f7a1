"""What looks like decoration but could be cells: bullets, ruled lines and numbered edges.

If leaving it out gives a square, both boards are put forward, and so the text is refused.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from tictac.reading.choice import Reading, Readings
from tictac.reading.symbols import EMPTY, Symbols, Token, number
from tictac.support.errors import quote

Grid = list[list[Token]]
_PREFIX = re.compile(r"\s*(\d+[.):](?= )|>(?: ?>)*|[-#*+%]|//+)( |$)")


def without_prefixes(lines: list[str]) -> list[str] | None:
    r"""The lines without the number or sign that begins them all: "> X.\n> .O" → X./.O

    None if they do not all begin alike.
    """
    found = [_PREFIX.match(line) for line in lines if line.strip()]
    signs = {re.sub(r"\d+.", "a number", prefix[1]) if prefix else None for prefix in found}
    if len(found) < 2 or len(signs) > 1 or None in signs:
        return None
    return [line[prefix.end() :] if (prefix := _PREFIX.match(line)) else line for line in lines]


def if_bulleted(readings: Iterable[Reading], lines: list[str], symbols: Symbols) -> Readings:
    r"""Keep the readings that leave out the sign before each line, unless it is plainly a cell.

    It is one if it stands off from the cells as they do from each other:
    "- | - | X\n- | O | -" → ..X/.O.
    If it may be one, a square is in doubt: "- X - O\n- - X -\n- - - -" → refused
    """
    written = [line.lstrip() for line in lines if line.strip()]
    sign = written[0].split()[0]
    gap = _gap_between_cells(written, sign, symbols)
    stands_as_cell = gap is not None
    stands_as_bullet = gap in (None, " ")  # one space parts cells, but also follows a bullet
    if not stands_as_bullet:
        return
    for reading in readings:
        has_no_other_empty_cell = reading.symbols_used <= {*"XO0#", sign}
        may_be_empty_cell = sign != "#" and (
            sign in reading.symbols_used or (stands_as_cell and has_no_other_empty_cell)
        )
        if may_be_empty_cell and reading.is_square:
            doubt = f"the {quote(sign)} that begins each row may be a cell or a bullet"
            yield reading._replace(doubt=doubt)
        elif not (may_be_empty_cell and stands_as_cell):
            yield reading


def _gap_between_cells(rows: list[str], sign: str, symbols: Symbols) -> str | None:
    """What parts the sign from the first cell, if it also parts every cell from the next.

    None if it does not, or if the sign could not be a cell of this board.
    A space at the end of a row shows that the cells are padded, as the sign is not.
    """
    found = re.match(r"[\s|,;]+", rows[0].removeprefix(sign))
    if not found:
        return None
    cells = {cell for row in rows for cell in row.split(found[0])}
    empty_symbols = {cell for cell in cells if symbols.meant(cell) in tuple(EMPTY)}
    return found[0] if all(map(symbols.is_cell, cells)) and len(empty_symbols) < 2 else None


def with_and_without_decoration(reading: Reading) -> list[Reading]:
    """The reading, and the square that is left if some of its rows or columns are decoration."""
    grid = reading.tokens
    for square, doubt, is_plain in chain(_unruled(grid, reading), _unnumbered(grid)):
        if len(square) == len(square[0]) > 1:
            rival = Reading(square, reading.doubt).doubted_if(not is_plain, doubt)
            return [reading._replace(doubt=doubt), rival]
    return [reading]


# What is left of a grid, the doubt about the rest, and whether that is plainly decoration
Remainders = Iterator[tuple[Grid, str, bool]]


def _unruled(grid: Grid, reading: Reading) -> Remainders:
    r"""Without rows of one stroke that stand where a person would rule lines.

    Between the rows, also with lines outside them, or under a Markdown table's first row:
    "X-O\n---\n-X-\n---\nO--" → refused
    Above and below them: "---\nX-O\n-X-\nO--\n---" → refused
    Lines between the rows are plainly rules if no other row has their stroke:
    "XOX\n---\nXOO\n---\nOXX" → XOX/XOO/OXX
    """
    between = [(grid[1::2], grid[::2]), (grid[::2], grid[1::2])]
    second_line = "".join(reading.written[1:2])
    if re.fullmatch(r"[-\s]*(\|[-\s]*)+", second_line):  # as under a Markdown table's heading
        between.append((grid[1:2], grid[:1] + grid[2:]))
    for ruled, rest in between:
        if rest and (stroke := _only_stroke(ruled, "-_~*#")):
            doubt = f"its lines of {quote(stroke)} may be rows or grid lines"
            yield rest, doubt, stroke not in chain(*rest)
    if len(grid) > 2 and (stroke := _only_stroke([grid[0], grid[-1]], "-_")):
        yield grid[1:-1], f"its lines of {quote(stroke)} may be rows or grid lines", False


def _only_stroke(rows: Grid, strokes: str) -> str:
    """The one of these strokes that fills all the rows, or "" if there is none."""
    cells = set(chain(*rows))
    return next((stroke for stroke in strokes if cells == {stroke}), "")


def _unnumbered(grid: Grid) -> Remainders:
    """Without a top row or a left column that counts 0, 1, 2, as pandas labels them.

    Such labels are still there only if the user's mapping has all their digits.
    """
    if len(grid) < 3 or min(map(len, grid)) < 3:
        return
    if _counts_from_zero(grid[0]):
        yield grid[1:], "its top row may be cells or a header", False
    if _counts_from_zero([row[0] for row in grid]):
        yield [row[1:] for row in grid], "its left column may be cells or an index", False


def _counts_from_zero(cells: list[Token]) -> bool:
    return [number(cell) for cell in cells] == list(range(len(cells)))

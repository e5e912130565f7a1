"""Finding the cells in text: titles, coordinates, rules and frames go, and the rest is split.

One principle settles most doubts. Text that has a symbol for an empty cell uses spaces as padding
only. Text that has none is read by position, and is refused unless just one reading fits.
"""

import re
from collections.abc import Callable
from itertools import groupby
from math import isqrt
from typing import Any

from tictac.errors import BoardError

EMPTY = ".-_B"
SQUARE_RUNS = (9, 16)
Rows = list[list[str]]
IsSymbol = Callable[[str], bool]  # is this word one cell, by the user's mapping or as a number?

_WRITE_DOTS = 'write "." for each empty cell and "/" between rows'


def split_text(text: str, mapped: IsSymbol) -> Rows:
    """The cells of a text, in rows."""
    lines = re.sub("[\"']", "", text).upper().splitlines()
    filled = [line for line in lines if line.strip()]
    titles = 0
    while titles < len(filled) - 1 and _is_title(filled[titles], filled[titles + 1 :], mapped):
        lines = lines[lines.index(filled[titles]) + 1 :]
        titles += 1
    filled = filled[titles:] or [max(lines, key=len, default="")]
    line, tabs = filled[0], filled[0].count("\t")
    twins = [x for x in lines if len(x) == len(line) or x.count("\t") == tabs > 1]
    if len(filled) == 1 and (len(twins) <= 1 or "/" in line):
        return _split_line(line, mapped)
    rows = _split_lines(lines, mapped)
    paragraphs = [
        len(list(run)) for written, run in groupby(map(str.strip, lines), bool) if written
    ]
    if sum(size > 1 for size in paragraphs) > 1 and not _is_square(rows):
        raise BoardError("a blank line makes it ambiguous whether this is one board; give just one")
    return rows


def _split_lines(lines: list[str], mapped: IsSymbol) -> Rows:
    lines, heads, labelled = _without_coordinates(lines, mapped)
    if separator := _separator(lines):
        return _split_table(lines, separator, len(heads), labelled, mapped)
    if heads and labelled and not _has_empty_symbol(lines, mapped):
        under = [[line[col : col + 1].strip() for col in heads] for line in lines if line]
        if "".join(map("".join, under)) == "".join("".join(lines).split()):
            return under
    return _split_plain(lines, mapped)


def split_rows(rows: list[str], mapped: IsSymbol) -> Rows:
    """The cells of rows whose ends are certain, as between slashes or in a list."""
    rows = [row.upper() for row in rows]
    if separator := _separator(rows):
        return _split_table(rows, separator, 0, False, mapped)
    squeezed = [_symbols(row, mapped) for row in rows]
    even = len(set(map(len, rows))) == 1
    if _has_empty_symbol(rows, mapped):
        return [list(row) for row in rows] if even and _ragged(squeezed) else squeezed
    spaced = squeezed == [row.split() for row in rows]
    if _is_square(squeezed) and (spaced or not even):
        return squeezed
    if len(rows) > 2 and " " in "".join(rows[:-1]).lstrip() + rows[0][-len(rows[1]) :]:
        width = len(rows[1])  # the text as a whole may have been indented, or stripped at its end
        rows[0] = rows[0].lstrip().rjust(width) if len(rows[0]) > width else rows[0]
        rows[-1] = rows[-1].rstrip().ljust(width)
    return [list(row) for row in rows]


def square(cells: list[Any]) -> list[list[Any]]:
    """One run of cells, as rows."""
    if cells and len(cells) not in SQUARE_RUNS:
        raise BoardError(
            f"a run of {len(cells)} cells is ambiguous; give 9 or 16, or split it into rows"
        )
    side = isqrt(len(cells))
    return [cells[row * side : (row + 1) * side] for row in range(side)]


def _ragged(rows: Rows) -> bool:
    return len(set(map(len, rows))) > 1


def _is_square(rows: Rows) -> bool:
    return len(rows) > 2 and all(len(row) == len(rows) for row in rows)


def _symbols(row: str, mapped: IsSymbol) -> list[str]:
    """The cells of a row in which spaces are padding."""
    words = row.split()
    whole = [len(w) == 1 or mapped(w) or re.fullmatch(r"-\d|1\d|-?\d\.\d*", w) for w in words]
    return words if len(words) > 1 and all(whole) else list("".join(words))


def _has_empty_symbol(pieces: list[str], mapped: IsSymbol) -> bool:
    text = "".join(pieces)
    return any(c in EMPTY + "123456789" or mapped(c) for c in set(text) - {" "}) or any(
        map(mapped, text.split())
    )


def _is_title(line: str, below: list[str], mapped: IsSymbol) -> bool:
    """Words, as opposed to a row with a slip in it."""
    words = [w for w in re.findall(r"\w+", line) if not mapped(w) and w not in ("NAN", "NONE")]
    wordy = any(len(re.findall(r"[^XOB_\d]", word)) > 1 for word in words)
    cells = [re.sub(r"[\s,;|]", "", row) for row in (line, below[0])]
    row_shaped = len(cells[0]) == len(cells[1]) == len(below) + 1
    pieces = re.split(r"[\s,;|]+", line.strip())
    among_cells = (
        len(pieces) > 2 and sum(p in ("X", "O", *EMPTY) for p in pieces) == len(pieces) - 1
    )
    return (wordy or line.lstrip().startswith("#")) and not row_shaped and not among_cells


def _separator(lines: list[str]) -> str | None:
    if found := next((s for s in "|,;" if any(s in line for line in lines)), None):
        return found
    words = [line.strip() for line in lines]
    indented_only = not any("\t" in word for word in words) and any(len(w) > 1 for w in words)
    return "\t" if any("\t" in line for line in lines) and not indented_only else None


def _split_line(line: str, mapped: IsSymbol) -> Rows:
    separator = next((s for s in "/;|,\t" if s in line.strip() or line.count(s) >= 8), None)
    if separator is None:
        cells = _symbols(line, mapped)
        by_position = len(cells) not in SQUARE_RUNS and len(line) in SQUARE_RUNS
        # A few spaced cells may happen to take nine characters.
        spaced = _has_empty_symbol([line], mapped) and cells == line.split()
        return square(list(line) if by_position and not spaced else cells)
    pieces = line.split(separator)
    if separator != "/" and len(pieces) >= min(SQUARE_RUNS):
        if len(pieces) not in SQUARE_RUNS and not pieces[-1].strip():
            framed = separator == "|" and not pieces[0].strip() and len(pieces) - 2 in SQUARE_RUNS
            pieces = pieces[framed:-1]
        return square(pieces)
    if separator == "|" and not pieces[0] and not pieces[-1]:
        pieces = pieces[1:-1]
    elif pieces[-1] == "" and len(pieces) - 1 in (1, len(pieces[0])):
        pieces.pop()  # a separator that ends the only row, or the last row of a square
    elif len(pieces) == 2 and not pieces[1].strip() and len(pieces[1]) != len(pieces[0]):
        pieces.pop()
    rows = split_rows(pieces, mapped)
    if separator != "/" and max(map(len, rows), default=0) < 2:
        raise BoardError(f"it is ambiguous whether this is a row or a column; {_WRITE_DOTS}")
    return rows


def _is_rule(line: str) -> bool:
    """A line drawn between rows, as opposed to a row of empty cells."""
    drawn = re.fullmatch(r"[-+=_|:\s]+", line)
    return bool(drawn and re.search(r"[+=]|--+:?\s*\||\|\s*:?--", line))


def _counts(labels: list[str]) -> bool:
    """Are these 0 1 2, 1 2 3 or A B C, either way round?"""
    size = len(labels)
    orders = [[str(start + i) for i in range(size)] for start in (0, 1)]
    orders.append([chr(ord("A") + i) for i in range(size)])
    return size > 1 and (labels in orders or labels[::-1] in orders)


def _without_coordinates(lines: list[str], mapped: IsSymbol) -> tuple[list[str], list[int], bool]:
    """The lines less their labels; where the columns are headed; whether rows had labels."""
    rows = [i for i, line in enumerate(lines) if line.strip() and not _is_rule(line)]
    headings = {}
    for i in rows[:1] + rows[-1:]:
        words = re.findall(r"[^\s,;|]+", lines[i])
        words = list(words[0]) if len(words) == 1 else words
        if _counts(words) and not all(map(mapped, words)):
            headings[i] = words
    body = [i for i in rows if i not in headings]
    found = {
        i: m for i in body if (m := re.match(r"[\s|]*(\d+|[A-Z])[:)]?(?=[\s,;|]|$)", lines[i]))
    }
    labels = [match[1] for match in found.values()]
    labelled = (
        _counts(labels)
        and not all(map(mapped, labels))
        and not any(re.search("[XO]", lines[i]) for i in body if i not in found)
    )
    lines = [line if line.strip() or not labelled else "" for line in lines]
    for i, match in found.items() if labelled else ():
        rest = re.sub(rf"(?<=[\s|]){match[1]}\s*$", "", lines[i][match.end() :])
        lines[i] = " " * match.end() + rest
    rest = "".join(lines[i] for i in body)
    heads: list[int] = []
    for i, words in headings.items():
        keypad = re.search("[1-9]", rest) or (
            len(body) < len(words) and not re.search("[-._B]", rest)
        )
        if labelled or words[0].isalpha() or not keypad or ("|" in rest and "|" not in lines[i]):
            lines[i], heads = "", [lines[i].index(word) for word in words]
    return lines, heads, labelled


def _split_table(
    lines: list[str], separator: str, cols: int, labelled: bool, mapped: IsSymbol
) -> Rows:
    """Rows whose cells are parted by a separator, as a spreadsheet or a drawn grid has them."""
    rules = [line for line in lines if _is_divider(line)]
    lines = [line for line in lines if line.strip() or separator in line]
    lines = _one_line_a_row(lines) if separator == "|" else [x for x in lines if x not in rules]
    rows = [[cell.strip() for cell in line.split(separator)] for line in lines]
    if not rows:
        return []
    if _has_empty_symbol([" ".join(row) for row in rows], mapped):
        rows = _trimmed(rows, drawn=separator == "|")
    else:
        if separator == "|" and _framed(lines, rules, cols or len(rows) * labelled):
            if len(rows[0]) == 3 and len(lines[0].split("|")[1]) > 3:  # no bars between the cells
                inner = [line.split("|")[1] for line in lines]
                spaced = not any(row[::2].strip() for row in inner)
                return [list(row[1::2]) for row in inner] if spaced else _split_plain(inner, mapped)
            return [row[1:-1] for row in rows]
        if labelled and _blank(rows, 0) and len(rows[0]) == (cols or len(rows)) + 1:
            rows = [row[1:] for row in rows]
        # A spreadsheet drops empty rows and columns at the end, and it also adds them.
        sides = len(rows), max(map(len, rows))
        spare = (
            _blank(rows, 0) or _blank(rows, -1) if sides[0] < sides[1] else not all(map(any, rows))
        )
        if (
            separator != "|"
            and not (cols and labelled)
            and (min(sides) < 3 or (spare and sides[0] != sides[1]))
        ):
            raise BoardError(f"blank cells leave the size ambiguous; {_WRITE_DOTS}")
    return split_rows([row[0] for row in rows], mapped) if set(map(len, rows)) == {1} else rows


def _blank(rows: Rows, col: int) -> bool:
    return all(len(row) > 1 and not row[col] for row in rows)


def _trimmed(rows: Rows, drawn: bool) -> Rows:
    """Without the blank columns and, unless drawn, the blank rows that are only margin."""
    inner = rows
    while _blank(inner, 0) or _blank(inner, -1):
        inner = [row[1:] for row in inner] if _blank(inner, 0) else [row[:-1] for row in inner]
    filled = [row for row in inner if any(row)]
    inner = filled if not drawn and all(map(all, filled)) else inner
    return rows if _is_square(rows) and not _is_square(inner) else inner


def _framed(lines: list[str], rules: list[str], cols: int) -> bool:
    """Are the outer bars a frame, rather than the inner edges of two empty columns?"""
    rows = [[cell.strip() for cell in line.split("|")] for line in lines]
    if _ragged(rows) or not _blank(rows, -1):
        return False
    width, bar = len(rows[0]), lines[0].index("|")
    if cols:
        return _blank(rows, 0) and width - 2 == cols
    if rules:
        return _blank(rows, 0) and len(rules[0]) - len(rules[0].lstrip()) >= bar
    if width == len(rows):
        return False
    if _blank(rows, 0) and (bar == 0 or width - 2 == len(rows)):
        return True
    raise BoardError(f"it is ambiguous whether the last bar ends the rows; {_WRITE_DOTS}")


def _is_divider(line: str) -> bool:
    """Among rows with separators, a bare run of dashes is a rule as well."""
    return _is_rule(line) or bool(re.fullmatch(r"\s*(--+|__+)\s*", line))


def _one_line_a_row(lines: list[str]) -> list[str]:
    """A drawn grid without its rules, and with each tall row cut to the line that matters."""
    between = lines[1::2]
    if (
        lines
        and len(between) == lines[0].count("|") > 1
        and all(re.fullmatch(r"[-| ]*-[-| ]*", line) for line in between)
    ):
        return lines[::2]  # -|-|- between the rows of a square
    parted = []
    for line in lines:
        underlined = not _is_divider(line) and re.search(r"__|_[XO\d]_", line)
        parted += [line.replace("_", " "), "="] if underlined else [line]
    bands = [list(band) for is_rule, band in groupby(parted, _is_divider) if not is_rule]
    marked = [[line for line in band if line.strip("| \t")] for band in bands]
    if len(bands) == 2 and len(bands[0]) == 1 < len(bands[1]) and not marked[0]:
        # A Markdown table's first line, when blank, is either a heading or the top row.
        cols = bands[0][0].strip().count("|") - 1
        if cols - len(bands[1]) not in (0, 1):
            raise BoardError(f"it is ambiguous whether the blank heading is a row; {_WRITE_DOTS}")
        bands = bands[cols == len(bands[1]) :]
    elif len(bands) > 1 and min(map(len, bands)) > 1 and max(map(len, marked)) <= 1:
        return [(found or band)[0] for found, band in zip(marked, bands, strict=True)]
    return [line for band in bands for line in band]


def _split_plain(lines: list[str], mapped: IsSymbol) -> Rows:
    """Rows that are lines of text, whose spaces may have been added to or stripped."""
    lines = [line.expandtabs() for line in lines if not _is_rule(line)]
    longest = max(
        (len(_symbols(x, mapped)) for x in lines if x.strip("- ")), default=len("".join(lines))
    )
    lines = [x for x in lines if not (set(x.strip()) == {"-"} and x.count("-") > longest + 1)]
    filled = [i for i, line in enumerate(lines) if line.strip()]
    width = max((len(lines[i]) for i in filled), default=max(map(len, lines), default=0))
    kept = (
        filled
        if _has_empty_symbol(lines, mapped)
        else [i for i, line in enumerate(lines) if line.strip() or len(line) == width > 0]
    )
    if not kept:
        return []
    rows = lines[kept[0] : kept[-1] + 1]
    if _has_empty_symbol(lines, mapped):
        found = split_rows([row for row in rows if row.strip() or len(row) == width], mapped)
        if min(len(found), max(map(len, found))) > 1:
            return found
        raise BoardError(f"it is ambiguous whether this is a whole board; {_WRITE_DOTS}")
    return [list(row) for row in _by_position(rows, width)]


def _by_position(rows: list[str], width: int) -> list[str]:
    """Rows whose empty cells are spaces: the one square they can be, or else a plain rectangle."""
    side, even = len(rows), all(len(row) == width for row in rows)
    used = {col for row in rows for col, mark in enumerate(row) if mark != " "}
    full = ["".join(row.split()) for row in rows if row.strip()]
    if all(len(row) == len(full) for row in full) and len(full) > 2:
        return full
    stripped = not any(row.endswith(" ") for row in rows)
    shows_spaces = any(not row or " " in row for row in rows)
    if side > 2 and shows_spaces and (width == side or (width < side and 0 in used and stripped)):
        return [row.ljust(side) for row in rows]
    readings = {
        tuple(row.ljust(cols.stop)[cols.start : cols.stop : step] for row in rows)
        for step in (1, 2)
        for start in range(min(used, default=width) + 1)
        if used <= set(cols := range(start, start + step * (side - 1) + 1, step))
        and (not even or cols.stop <= width < cols.stop + step)
    }
    if side > 2 and shows_spaces and len(readings) == 1 and not (even and width == side + 1):
        return list(readings.pop())
    if (
        even
        and 2 < side < width
        and {0, width - 1} <= used
        and rows[0].strip()
        and rows[-1].strip()
    ):
        return rows
    raise BoardError(
        f"the size is ambiguous: rows are ragged, or blanks may have been lost or added; {_WRITE_DOTS}"
    )

"""Telling a board's rows from the lines drawn between them."""

import re
from collections.abc import Iterator
from itertools import groupby

from tictac.reading.symbols import Symbols
from tictac.support.errors import BoardError

Divisions = Iterator[tuple[list[str], str]]  # the lines that are rows, and any doubt about them


def divisions(lines: list[str], separator: str | None, symbols: Symbols) -> Divisions:
    """Each way to divide the lines into rows and grid lines. `separator` is that between cells."""
    text = "\n".join(lines)
    longest = max((len(symbols.split(x)) for x in lines if x.strip("-_~* ")), default=len(text))
    cells_touch = re.search("[XO][-XO]|-[XO]", text)

    def cannot_be_row(line: str) -> bool:
        if found := re.fullmatch(r"\s*([-_~*])( ?\1)+\s*", line):
            return bool(separator) or line.count(found[1]) > longest + 1
        if cells_touch and re.fullmatch(r"\s*\|-+\|\s*", line):
            return False  # a row in a frame: "|X-O|\n|---|\n|-X-|" → X.O/.../.X.
        return is_grid_line(line)

    grid_lines = set(filter(cannot_be_row, lines))
    rules = {stroke: _ruled_in(stroke, lines, grid_lines) for stroke in "-_~*"}
    if rules["-"] and rules["_"]:  # one of the two draws the rules, and the other the empty cells
        rules = {stroke: ruled for stroke, ruled in rules.items() if _stand_as_rules(ruled, lines)}
    is_either = rules.get("-") and rules.get("_")
    doubt = "either of its strokes may be the grid lines" if is_either else ""
    for left_out in [grid_lines, *(grid_lines | ruled for ruled in rules.values() if ruled)]:
        if separator == "|":
            for rows, own_doubt in _rows_with_bars(lines, left_out):
                yield rows, own_doubt or doubt
        else:
            yield [line for line in lines if line not in left_out], doubt


def _ruled_in(stroke: str, lines: list[str], grid_lines: set[str]) -> set[str]:
    """The lines of this stroke alone, if the other lines have some other way to be empty."""
    ruled = {line for line in lines if set(re.sub(r"[|,;\s]", "", line)) == {stroke}} - grid_lines
    if not ruled:
        return set()
    others = [line for line in lines if line and line not in ruled | grid_lines]
    width = max(line.count(stroke) for line in ruled)
    others_are_full = all(len(re.findall("[XO#]", line)) == width for line in others)
    others_use_it = re.search(rf"[{stroke}](?!\d)", "".join(others))  # and not as a minus sign
    return set() if others_are_full or others_use_it else ruled


def _stand_as_rules(ruled: set[str], lines: list[str]) -> bool:
    """Are these lines between all the others, or else just above and below them?"""
    pattern = "".join("-" if line in ruled else "r" for line in lines if line.strip())
    return bool(re.fullmatch("-?r(-r)*-?|-r+-", pattern))


def _rows_with_bars(lines: list[str], grid_lines: set[str]) -> Divisions:
    """The rows of a grid with bars, whose cells may be underlined, or several lines tall."""
    lines = [line for line in lines if line.strip()]
    ends_in_blanks = " " in lines[-1] and "_" not in lines[-1] and "_" in "".join(lines)
    spaced = []  # with "" for each grid line and after each underlined row
    for line in lines:
        is_underlined = re.search(r"__|_[XO\d]_", line) or (ends_in_blanks and " " not in line)
        if line in grid_lines:
            spaced.append("")
        elif is_underlined and not re.fullmatch(r" *\|[^|]*\| *", line):
            spaced += [line.replace("_", " "), ""]
        else:
            spaced.append(line)
    groups = [list(group) for is_text, group in groupby(spaced, bool) if is_text]
    filled = [[line for line in group if line.strip("| \t")] for group in groups]
    if len(groups) > 1 and min(map(len, groups)) > 1 and max(map(len, filled)) <= 1:
        # The cells are tall. Keep one line of each group: the one with the marks, if there is one.
        groups = [(found or group)[:1] for found, group in zip(filled, groups, strict=True)]
    elif len(spaced) > len(lines) and max(map(len, groups)) > 1:
        return  # only some rows would be underlined, so the underscores are grid lines
    has_blank_heading = len(groups) == 2 and len(groups[0]) == 1 < len(groups[1]) and not filled[0]
    in_doubt = has_blank_heading and len(groups[1]) > 2
    rows = [line for group in groups for line in group]
    if grid_lines:  # they show where the rows start and end, and so whether the bars are a frame
        left = min(len(line) - len(line.lstrip()) for line in lines)
        right = max(map(len, lines))
        rows = [row.ljust(right)[left:] for row in rows]
    yield rows, "its blank top row may be a Markdown heading" if in_doubt else ""
    if has_blank_heading:
        yield groups[1], ""


def refuse_grid_lines_alone(lines: list[str], has_caption: bool) -> None:
    r"""Only a bare square of dashes is a board: "---\n---\n---" → .../.../..."""
    drawn = [line.strip() for line in lines if line.strip()]
    is_empty_board = not has_caption and re.fullmatch("[-_]{9}|[-_]{16}", "".join(drawn))
    only_lines = all(is_grid_line(line) or re.fullmatch("--+|__+", line) for line in drawn)
    if drawn and only_lines and not is_empty_board:
        raise BoardError("there is no board here, only grid lines", 'write "." for each empty cell')


def is_grid_line(line: str) -> bool:
    """Is this a grid line with joints, such as ---+--- or |---|---|, or a double one?"""
    return only_strokes(line) and bool(re.search(r"[+=]|:-|-:|--\s*\||\|\s*--", line))


def only_strokes(line: str) -> bool:
    """Is this made only of characters with which grid lines are drawn?"""
    return bool(re.fullmatch(r"[-+=_~*|:\s]+", line))

"""Finding the words above and below a board. `statements.py` reads what they say."""

import re
from itertools import pairwise
from string import ascii_uppercase

from tictac.reading.choice import Reading, Readings
from tictac.reading.gridlines import is_grid_line, only_strokes, refuse_grid_lines_alone
from tictac.reading.layouts import read_lines
from tictac.reading.regular import with_flaws_and_doubts
from tictac.reading.statements import START_WORDS, TURN_WORDS, statements
from tictac.reading.symbols import Symbols

_ENCLOSED = re.compile(r""""[^"]*"|\B'[^']*'|\[[^][]*\]|\([^()]*\)""")
# With spaces, only a square's size counts. "1 X 3" may be a keypad's row, and "0 X 0" has noughts.
_SIZE = re.compile(r"\b([1-9]\d*)(X[1-9]\d*| X \1)\b")
# Three or more cells with nothing but spaces between them, and not inside a word
_RUN_OF_CELLS = re.compile(r"(?<![^\W_])(?:[-XO._#] *){3,}(?![^\W_])")
# One sign that no grid uses, perhaps repeated, and perhaps followed by a number or a date
_PUNCTUATION = re.compile(r"(?P<sign>[^-\w\s.,;|:=+])+ ?(\d[-\d]*)?")


def read_with_captions(text: str, symbols: Symbols) -> tuple[str, Readings]:
    """The words above and below the board, in capitals, and the readings of the rest."""
    as_typed = text.upper().splitlines()
    lines = [_without_quotes_and_brackets(line) for line in as_typed]
    top = _caption_height(lines, symbols)
    bottom = len(lines) - _caption_height(lines[top:][::-1], symbols)
    above, body, below = as_typed[:top], lines[top:bottom], as_typed[bottom:]
    refuse_grid_lines_alone(body, has_caption=bool(above or below))
    readings = with_flaws_and_doubts(read_lines(body, symbols), body, symbols)
    if above:
        readings = _with_and_without_spacer(readings, body, at_top=True)
    if below:
        readings = _with_and_without_spacer(readings, body, at_top=False)
    return "\n".join(above + below), readings


def _without_quotes_and_brackets(line: str) -> str:
    r"""One pair encloses a row. Several each enclose a cell: "[X][ ]\n[][O]" → X./.O"""
    enclose_cells = len(_ENCLOSED.findall(line)) > 1
    has_separator = re.search("[,;|\t]", line)
    empty_cell = " " if has_separator else "."  # with no separator, a blank would be lost

    def contents(found: re.Match[str]) -> str:
        text = _without_quotes_and_brackets(found[0][1:-1])
        return f" {text.strip() or empty_cell} " if enclose_cells else text

    return _ENCLOSED.sub(contents, line)


def _with_and_without_spacer(readings: Readings, body: list[str], at_top: bool) -> Readings:
    r"""An empty row beside a caption may only set it off: "Title,,\n,,\nX,,O\n,X," → refused"""
    edge = 0 if at_top else -1
    doubt = "the empty row beside the caption may be a spacer"
    looks_like_spacer = re.fullmatch(r"[\s,;|]+|\s*(-+|_+)\s*", body[edge])
    is_ruled = len(body) % 2 == 1 and all(map(is_grid_line, body[1::2]))
    for reading in readings:
        rows = reading.rows
        takes_it_for_a_row = looks_like_spacer and rows and _is_written_as(rows[edge], body[edge])
        rules_show_it_is_a_row = is_ruled and reading.is_square
        if takes_it_for_a_row and not rules_show_it_is_a_row:
            yield reading._replace(doubt=doubt)
            yield Reading(rows[1:] if at_top else rows[:-1], doubt)
        else:
            yield reading


def _is_written_as(row: list[str], line: str) -> bool:
    return _bare("".join(row)) == _bare(line)


def _caption_height(lines: list[str], symbols: Symbols) -> int:
    """How many of the first lines are a caption. The last line that is written never is."""
    written = [i for i, line in enumerate(lines) if line.strip()]
    height = 0
    for skipped, (this, following) in enumerate(pairwise(written)):
        line, next_line = lines[this].strip(), lines[following].strip()
        if _is_top_of_square(line, next_line, side=len(written) - skipped):
            break
        is_caption = (
            is_words(line, symbols)
            or _is_word_made_of_cells(line, lines)
            or _is_punctuation(line, next_line, symbols)
        )
        if not is_caption:
            break
        height = this + 1
    return height


def _is_top_of_square(line: str, next_line: str, side: int) -> bool:
    r"""Then it is a row, whatever typing errors it has: "QZW\n.X.\n..." → refused"""
    next_is_undivided_row = next_line == _bare(next_line) and not only_strokes(next_line)
    return next_is_undivided_row and len(line) == len(next_line) == side


def _is_word_made_of_cells(line: str, lines: list[str]) -> bool:
    r"""B can be an empty cell, but not the only one among dots: "Box\nX.\n.O" → X./.O"""
    text = "".join(lines)
    return bool(re.fullmatch("[XO]*B[XO]*", line)) and text.count("B") == 1 and "." in text


def _is_punctuation(line: str, next_line: str, symbols: Symbols) -> bool:
    r"""Signs, perhaps with a number, that are unlike a row: "#1\nX..\n.O." → X../.O."""
    found = _PUNCTUATION.fullmatch(line)
    if not found or symbols.mapped(found["sign"]):
        return False
    is_as_long_as_a_row = len(_bare(line)) == len(_bare(next_line))
    # Beside a row whose empty cells are blanks, lengths say nothing.
    may_be_holes = set(line) == {"#"} and not symbols.shows_empty(next_line)
    return not (is_as_long_as_a_row or may_be_holes)


def is_words(line: str, symbols: Symbols) -> bool:
    r"""Is this plainly words, and no row with words in it? "X . O mine\n. X .\n. O ." → refused"""
    line = _SIZE.sub("SIZE", line.upper())
    pieces = re.findall(r"[^\s,;|]+", line)
    not_cells = {piece for piece in pieces if not symbols.is_cell(piece)}
    is_row_with_one_error = len(pieces) > 2 and len(not_cells) == 1
    if is_row_with_one_error or _has_blank_cell(line) or _has_run_of_cells(line):
        return False
    states_k = any(statement.k for statement in statements(line))  # "k=3" has no word
    if states_k or _speaks_of_a_turn(line):
        return True
    has_cell = any(symbols.is_cell(field.strip(" *`[]")) for field in re.split("[,;|\t]", line))
    return not has_cell and any(_is_word(piece, symbols) for piece in not_cells)


def _has_blank_cell(line: str) -> bool:
    """Is there nothing between two bars, or between two of a sheet's separators inside the line?"""
    return bool(re.search(r"\| *\||\w([,;\t])\1+ *\w", line))


def _has_run_of_cells(line: str) -> bool:
    """A run of nothing but dashes, underscores or hashes is only ornament."""
    return any(re.search("[XO.]", run) for run in _RUN_OF_CELLS.findall(line))


def _speaks_of_a_turn(line: str) -> bool:
    """Then its X or O is a player, and not a cell."""
    words = set(re.findall("[A-Z]+", line))
    return bool(words & {"X", "O"}) and bool(words & (TURN_WORDS | START_WORDS))


def _is_word(piece: str, symbols: Symbols) -> bool:
    """Has it two or more letters that are no cells, and more of those than X's, O's and dots?

    Column labels, such as ABC, are no word.
    """
    other_letters = [char for char in piece if char.isalpha() and not symbols.is_cell(char)]
    cells = re.findall("[XO.]", piece.rstrip("."))
    are_labels = ascii_uppercase.startswith(piece)
    return len(other_letters) > max(1, len(cells)) and not are_labels


def _bare(line: str) -> str:
    """Without its spaces and separators."""
    return re.sub(r"[\s,;|]", "", line)

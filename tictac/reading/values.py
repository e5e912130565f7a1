"""From whatever holds a board to its rows. Whether play can reach it is for the rules to say."""

import ast
import json
import os
import re
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from tictac.reading.captions import is_words, read_with_captions
from tictac.reading.cells import read_rows
from tictac.reading.choice import Reading, Readings, choose
from tictac.reading.layouts import FLAT_SIZES, read_flat
from tictac.reading.regular import with_flaws_and_doubts
from tictac.reading.symbols import Symbols, check_size, normalize
from tictac.support import files, limits
from tictac.support.errors import SEE_AGENTS, BoardError, LimitError, quote

_CELL_AS_LABEL = re.compile(r"(?i)([xob#._ -]|-?\d)(\.\d+)?|Unnamed: \d+")  # as pandas renames them
_ASSIGNMENT = re.compile(r"""(?m)^ *[A-Za-z_][\w .]*= *(np\.)?(?=[\[(]|array\(|["']\S{3})""")
_CELLS_IN_BRACKETS = re.compile(r"""\s*([\[(] *[^][(),\s]* *[\])][ \t,;|]*){2}""")
_HOLE = r"#(?! ?\w\w)"  # "# words" is a comment
_ITEM = rf"""b?'[^']*'|"[^"]*"|[-\w.+]+|{_HOLE}|\]"""
_SPACES_FOR_COMMA = rf"""\s+(?=[-\w.'"\[]|{_HOLE})"""


def read(source: object, mapping: Mapping[Any, str | None] | None) -> tuple[tuple[str, ...], str]:
    """The rows, as X, O and dots, and the words of any captions, in capitals."""
    symbols = Symbols(mapping)
    captions = ""
    if isinstance(source, os.PathLike):
        source = files.read(source, limits.BOARD_BYTES)
    if isinstance(source, bytes):
        check_size(len(source))
        try:
            source = source.decode(json.detect_encoding(source))
        except UnicodeDecodeError:
            raise BoardError("this is not Unicode text", "save the text as UTF-8") from None
    if isinstance(source, str):
        captions, readings = _from_text(normalize(source), symbols)
    else:
        readings = with_flaws_and_doubts(_from_items(source, symbols), [], symbols)
    rows = choose(readings, symbols)
    is_ours = mapping or (isinstance(source, str) and "/" in source)
    if "#" in "".join(rows) and "." not in "".join(rows) and not is_ours:
        raise BoardError(
            "this is ambiguous: no cell is empty, so # could mean an empty cell or a hole",
            'say which, with mapping={"#": "."} or mapping={"#": "#"}',
        )
    return rows, captions


def _from_text(source: str, symbols: Symbols) -> tuple[str, Readings]:
    """The words above and below the board, and its readings."""
    source = re.sub(r"(?m)^[ \t]*```.*", "", source)  # a Markdown fence
    source = _ASSIGNMENT.sub("", source, count=1)
    source = re.sub(r"""\A\s*("|"{3}|'{3})([^"']+)\1\s*\Z""", r"\2", source)  # quotes round it all
    found = re.search(r"(?ms)^[ \t]*(?:[\[(]|array\()(?:.*[\])][ \t,;]*\r?$|.*)", source)
    if found and not _CELLS_IN_BRACKETS.match(found[0]):
        words = f"{source[: found.start()]}\n{source[found.end() :]}".upper()
        if "[" in words:
            raise BoardError("this list cannot be read", "leave out the text beside its rows")
        if all(is_words(line, symbols) for line in words.splitlines() if line.strip()):
            return words, _from_items(_literal(found[0].strip(",; \t\r\n"), symbols), symbols)
    return read_with_captions(source, symbols)


def _literal(source: str, symbols: Symbols) -> object:
    """A list in JSON, Python or JavaScript, or as NumPy prints one."""
    # Letters need no quotes, unless blanks among them could be empty cells.
    may_be_bare = symbols.shows_empty(source) or len(re.findall("[XOxo]", source)) in FLAT_SIZES

    def as_python(item: re.Match[str]) -> str:
        word = "None" if item[1] in ("nan", "null") else item[1]
        if may_be_bare and re.fullmatch("(?i)[-XOB._#]+", word):
            word = repr(word)
        return f"{word}," if item[2] else word

    python = re.sub(r"(?s)^array\((.*\])(,\s*dtype=[^)]*)?\)$", r"\1", source)
    python = re.sub(r"np\.\w+\(([^()]*)\)", r"\1", python)  # as in np.int64(1)
    python = re.sub(f"({_ITEM})({_SPACES_FOR_COMMA})?", as_python, python)
    for load, written in (json.loads, source), (ast.literal_eval, python):
        failures = ValueError, SyntaxError, TypeError, RecursionError, MemoryError, OverflowError
        with suppress(*failures), warnings.catch_warnings(action="ignore"):
            return load(written)
    raise BoardError("this list cannot be read", "check its brackets, quotes and commas")


def _sequence(source: Any) -> list[Any] | None:
    """The items of a list, array or DataFrame, its size checked first; None for anything else."""
    is_array = hasattr(source, "__array__") and not isinstance(source, type)
    is_list = isinstance(source, Sequence) and not isinstance(source, str | bytes | bytearray)
    shape = list(getattr(source, "shape", ())) if is_array else [len(source)] if is_list else []
    if not shape:
        return None
    if len(shape) > 2:
        raise BoardError(
            f"the array has {len(shape)} dimensions",
            "give rows and columns only. With a plane for X and one for O, "
            "pass planes[0] - planes[1] "
            f'and mapping={{1: "X", -1: "O", 0: "."}}: {SEE_AGENTS}',
        )
    if max(shape) > limits.SIDE:
        raise LimitError(f"a board is limited to {limits.SIDE} rows and columns", "give one board")
    return list(source.__array__().tolist() if is_array else source)


def _from_items(source: object, symbols: Symbols) -> Readings:
    if (items := _sequence(source)) is None:
        raise BoardError(
            f"cannot read a board from {quote(source)}", "give text, lists or an array"
        )
    labels = [str(label) for label in getattr(source, "columns", ())]
    if all(map(_CELL_AS_LABEL.fullmatch, labels)) and not all(map(str.isdigit, labels)):
        raise BoardError("the column names look like the top row", "read the file with header=None")
    texts = [normalize(item).upper() for item in items if isinstance(item, str)]
    are_cells = (len(x) != len(items) and symbols.is_one_cell(x.strip()) for x in texts)
    is_flat = len(items) in FLAT_SIZES and all(are_cells)
    if len(texts) == len(items) and max(map(len, texts), default=0) > 1 and not is_flat:
        yield from read_rows(texts, symbols)
    elif all(_sequence(item) is None for item in items):
        yield read_flat(items)
    else:
        rows = [list(normalize(row)) if isinstance(row, str) else _sequence(row) for row in items]
        if None in rows:
            raise BoardError("ragged rows: some items are rows and some are cells", "nest them all")
        yield Reading([row for row in rows if row is not None])

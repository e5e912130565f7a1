import io
import json
import re
from collections import Counter, defaultdict
from contextlib import suppress
from itertools import combinations, product
from random import Random

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st
from naive import Naive, flat
from samples import MIDDLE, OTHER, ROOT, SMALL, middle_game

from tictac import Board, BoardError, LimitError, TictacError, positions
from tictac.reading import values
from tictac.rules.board import _own_rows

SAMPLE = Board().after("a1", "c1", "b2")
FULL = Board.parse("XOX/XOO/OXX")
POSITIONS = positions(Board())
CLASSES = POSITIONS[::61]
BLANKS_OR_SPACING = "spaced spaces", "indented spaces", "one frame"


def rows(board, empty=".", x="X", o="O"):
    """The board as lists; `empty` may be a function of the cell's index."""
    cells = [
        {"X": x, "O": o}.get(m, empty(i) if callable(empty) else empty)
        for i, m in enumerate(flat(board))
    ]
    return [cells[i : i + board.cols] for i in range(0, len(cells), board.cols)]


def text(board, empty=".", cell="", row="\n", left="", right="", **marks):
    return row.join(left + cell.join(map(str, r)) + right for r in rows(board, empty, **marks))


def labelled(board, head, labels, gap=" ", rule="\n", **how):
    lines = text(board, **how).split("\n")
    return head + rule.join(
        f"{label}{gap}{line}" for label, line in zip(labels, lines, strict=True)
    )


def stripped(source):
    return "\n".join(line.rstrip() for line in source.split("\n"))


def run(board, empty):
    return [cell for row in rows(board, empty) for cell in row]


WRITERS = {
    **{
        f"{empty!r} {cell!r} {row!r}": lambda b, e=empty, c=cell, r=row: text(b, e, c, r)
        for empty, cell, row in product(".-_b", ["", " "], ["/", " / ", "|", "\n", "\r\n", " ", ""])
    },
    **{
        f"sheet {empty!r} {cell!r} {row!r}": lambda b, e=empty, c=cell, r=row: text(b, e, c, r or c)
        for empty, cell, row in product(
            ["", " ", "b", "-"], [",", ";", "\t", "|", ", "], ["\n", ""]
        )
    },
    **{f"spaces {row!r}": lambda b, r=row: text(b, " ", "", r) for row in ["/", "|", "\n", ""]},
    **{f"list {e!r}": lambda b, e=e: rows(b, e) for e in ["", " ", None, ".", np.nan]},
    **{f"flat {e!r}": lambda b, e=e: run(b, e) for e in ["", " ", None]},
    "lower": lambda b: text(b).lower(),
    "spaced spaces": lambda b: text(b, " ", " "),
    "zero": lambda b: text(b, o="0"),
    "emoji": lambda b: text(b, "⬜\ufe0f", x="❌", o="⭕\ufe0f"),
    "signs": lambda b: text(b, "□", " ", x="✕", o="○"),
    "times": lambda b: text(b, "◻", "", "/", x="×", o="◯"),
    "keycaps": lambda b: text(b, lambda i: f"{i + 1}\ufe0f\u20e3", x="❌", o="⭕"),
    "grid": lambda b: text(b, " ", " | ", "\n---+---+---\n", " ", " "),
    "grid stripped": lambda b: stripped(text(b, " ", " | ", "\n-----------\n", " ", " ")),
    "grid with bars in rules": lambda b: text(b, " ", " | ", "\n---|---|---\n", " "),
    "grid of dashes": lambda b: text(b, "-", " | ", "\n---------\n"),
    "tight grid": lambda b: text(b, " ", "|", "\n-+-+-\n"),
    "tight rules": lambda b: text(b, " ", "|", "\n-|-|-\n"),
    "rules only": lambda b: text(b, ".", " ", "\n-----\n"),
    "framed": lambda b: (
        "+---+---+---+\n" + text(b, " ", " | ", "+---+---+---+\n", "| ", " |\n") + "+---+---+---+"
    ),
    "side bars": lambda b: text(b, " ", "|", "\n", "|", "|"),
    "one frame": lambda b: "---------\n" + text(b, " ", " ", "\n", "| ", " |") + "\n---------",
    "box": lambda b: (
        "┌───┬───┬───┐\n" + text(b, " ", " │ ", "├───┼───┼───┤\n", "│ ", " │\n") + "└───┴───┴───┘"
    ),
    "tall": lambda b: (
        text(b, " ", "  |  ", "\n_____|_____|_____\n", "     |     |\n  ") + "\n     |     |"
    ),
    "padded": lambda b: text(b, " ", " | ", "\n-----------\n", "   |   |\n ", "\n   |   |"),
    "keypad": lambda b: text(b, lambda i: i + 1, " | ", "\n---+---+---\n", " "),
    "keypad plain": lambda b: text(b, lambda i: i + 1, " "),
    "keypad from 0": lambda b: text(b, lambda i: i, "|"),
    "numpad": lambda b: text(b, lambda i: "789456123"[i], " | "),
    "coordinates": lambda b: labelled(b, "  a b c\n", "123", cell=" "),
    "numbered": lambda b: labelled(b, "  0 1 2\n", "012", cell=" ", empty="-"),
    "numbered spaces": lambda b: labelled(b, "  1 2 3\n", "123", cell=" ", empty=" "),
    "lettered": lambda b: labelled(
        b, "   1   2   3\n", "ABC", "  ", "\n  ---+---+---\n", cell=" | ", empty=" "
    ),
    "chess": lambda b: (
        labelled(b, "", "321", cell=" | ", empty=" ", left="| ", right=" |") + "\n    a   b   c"
    ),
    "left bar": lambda b: labelled(b, "    a   b   c\n", "123", " | ", cell=" | ", empty=" "),
    "heading only": lambda b: "a b c\n" + text(b, ".", " "),
    "markdown": lambda b: "| a | b | c |\n|---|---|---|\n" + text(b, " ", " | ", "\n", "| ", " |"),
    "indices": lambda b: run(b, lambda i: i),
    "nested indices": lambda b: rows(b, lambda i: str(i + 1)),
    "json": lambda b: json.dumps(rows(b, None, x="❌"), indent=2),
    "python": lambda b: repr(rows(b, None)),
    "printed rows": lambda b: "\n".join(map(repr, rows(b, " "))),
    "row strings": lambda b: text(b, " ").split("\n"),
    "array": lambda b: np.array(rows(b, "")),
    "frame": lambda b: pd.DataFrame(rows(b, np.nan)),
    "frame of strings": lambda b: pd.DataFrame(rows(b, None), dtype="string"),
    "frame as csv": lambda b: pd.DataFrame(rows(b, None)).to_csv(),
    "frame printed": lambda b: str(pd.DataFrame(rows(b, "."))),
    "quoted": lambda b: text(b, "", '","', "\r\n", '"', '"'),
    "bom": lambda b: text(b, "", ",").encode("utf-8-sig"),
    "utf-16": lambda b: (text(b, "", "\t", "\r\n") + "\r\n").encode("utf-16"),
    "utf-16 bare": lambda b: text(b).encode("utf-16-be"),
    "indented": lambda b: "\n\n" + text(b, left="    ") + "\n   \n",
    "indented by tabs": lambda b: text(b, left="\t"),
    "indented spaces": lambda b: "\n" + text(b, " ", left="    ") + "\n    ",
    "underlined": lambda b: "\n".join(
        [*text(b, "_", "|").split("\n")[:2], text(b, " ", "|").split("\n")[2]]
    ),
    "markdown, blank heading": lambda b: (
        "| | | |\n|---|---|---|\n" + text(b, " ", " | ", "\n", "| ", " |")
    ),
    "markdown, no heading": lambda b: text(b, " ", " | ", "\n", "| ", " |").replace(
        "\n", "\n|---|---|---|\n", 1
    ),
    "array printed": lambda b: str(np.array(rows(b, " "))),
    "frame with names": lambda b: pd.DataFrame(rows(b), columns=list("abc")),
    "fenced": lambda b: f"```text\n{text(b)}\n```",
    "double spaced": lambda b: text(b, row="\n\n"),
    "titled": lambda b: f"Game 3, {b.to_move} to move\n\n" + text(b, "", ","),
    "titled run": lambda b: "My board:\n" + str(b) + "\n",
}


def could_be_something_else(source):
    """A grid line; a full board on one line that is as well a larger one with blanks; or a column
    of dashes that is as well the bullets of a board with blanks down its middle."""
    pattern = r"---\|---\|---|([XO] [XO] [XO]){3}|(- [XO] [XO](\r?\n|$)){3}"
    return isinstance(source, str) and re.fullmatch(pattern, source)


def outline(board):
    """What decides how a text is read: which rows and columns are empty, and which are full."""
    grid = rows(board)
    return tuple((set(x) == {"."}, "." in x) for x in [*grid, *zip(*grid, strict=True)])


OUTLINES = defaultdict(list)
for position in POSITIONS:
    OUTLINES[outline(position)].append(position)


@pytest.mark.parametrize("is_thorough", [False, pytest.param(True, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", WRITERS)
def test_every_way_of_writing_a_board(name, is_thorough):
    chance = Random(name)
    each_outline = [chance.choice(alike) for alike in OUTLINES.values()]
    for board in each_outline if is_thorough else [Board(), FULL, *chance.sample(POSITIONS, 20)]:
        source = WRITERS[name](board)
        if (name in BLANKS_OR_SPACING and board.ply < 9) or could_be_something_else(source):
            with pytest.raises(BoardError, match=r'write "\." for each empty cell'):
                Board.parse(source)
        else:
            assert Board.parse(source) == board, source


@pytest.mark.parametrize("start", [Board(3, 4), Board(4, 3), Board(4, 4), Board(2, 5)], ids=repr)
def test_other_sizes_are_read_rightly_or_refused(start):
    """The writers that know the board's width are left out."""
    plain = [
        "'.' '' '\\n'",
        "'-' ' ' '/'",
        "sheet 'b' ',' '\\n'",
        "list None",
        "json",
    ]
    doubtful = [
        "row strings",
        "sheet '' ',' '\\n'",
        "spaces '\\n'",
        "spaces '/'",
        "side bars",
        "sheet ' ' '|' '\\n'",
        "sheet '' '\\t' '\\n'",
        "keypad plain",
    ]
    read = Counter()
    for board in {middle_game(start.rows, start.cols, 3, 4 + n % 7, n, "X") for n in range(40)}:
        for name in plain + doubtful:
            with suppress(BoardError):
                assert Board.parse(WRITERS[name](board)) == board, name
                read[name] += 1
        read["all"] += 1
    assert read["all"] > 30 and all(read[name] == read["all"] for name in plain)
    assert sum(read[name] for name in doubtful) > 2 * read["all"]


@pytest.mark.parametrize("size", [(3, 4), (4, 3)], ids=str)
@pytest.mark.parametrize("between", "\n/")
def test_spaces_as_cells_never_turn_a_rectangle_into_a_square(size, between):
    boards = {middle_game(*size, 3, 2 + n % 10, n, "X") for n in range(200)}
    read = 0
    for board in boards:
        with suppress(BoardError):
            assert Board.parse(text(board, " ", row=between)) == board
            read += 1
    assert read > len(boards) / 3 if between == "/" else read == 0


def test_stripped_rows_are_never_a_narrower_board():
    for board, (cell, row) in product(CLASSES, [("", "\n"), ("", "/"), ("\t", "\n")]):
        source = stripped(text(board, " " * (cell == ""), cell, row))
        with suppress(BoardError):
            assert Board.parse(source) == board, source
    assert Board.parse("X,b,O,\nb,X,b,\nb,b,b,\n,,,") == SAMPLE


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("X O\nO X\nX", "not equally long"),
        (" X\n  O\n X", "not equally long"),
        ("X O\n X\n   ", "not equally long"),
        ("X O/ X /O", "not equally long"),
        (["X O", " X", "O"], "not equally long"),
        ("-----\n  X\n-----\n\n-----\nO X\n-----", "not equally long"),
        ("X   O\n  X  \nO    ", "cells or spacing"),
        ("X   O/  X  /O    ", "cells or spacing"),
        ("|X   O|\n|  X  |\n|O    |", "cells or spacing"),
        ("X O X O/O X O X/X O X O", "cells or spacing"),
        ("    X O\n     X \n    O  ", "not a square"),
    ],
)
def test_nothing_is_guessed_about_blanks(source, cause):
    with pytest.raises(BoardError, match=f'{cause}.*write "." for each empty cell'):
        Board.parse(source)


@pytest.mark.parametrize(
    "mapping",
    [{1: "X", -1: "O", 0: "."}, {1: "X", 2: "O", 0: None}, {"me": "x", "you": "o", "nil": ""}],
)
def test_numbers_need_a_mapping_and_take_one(mapping):
    x, o, empty = mapping
    for board in CLASSES[1::3]:
        grid = rows(board, empty, x, o)
        sources = [
            grid,
            np.array(grid),
            np.ravel(grid),
            json.dumps(grid),
            *(text(board, empty, cell, x=x, o=o) for cell in " ,"),
        ]
        if x == 1:
            sources += [
                np.array(grid, float),
                pd.DataFrame(grid, dtype=float),
                str(np.array(grid, float).tolist()),
            ]
        for source in sources:
            assert Board.parse(source, mapping=mapping) == board
            with pytest.raises(BoardError, match="mapping" if x == 1 else None):
                Board.parse(source)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "count"),
    [
        ((3, 3, 3, "X"), 5478),
        pytest.param((3, 3, 3, "O"), 5478, marks=pytest.mark.slow),
        ((2, 3, 3, "O"), 265),
        ((2, 3, 1, "X"), 7),
        ((2, 4, 2, "O"), None),
        ((1, 8, 2, "X"), None),
    ],
    ids=str,
)
def test_exactly_the_positions_of_legal_play_are_accepted(rules, count):
    height, width, k, first = rules
    lines = ["".join(cells) + "/" for cells in product(".XO", repeat=width)]
    accepted = set()
    for written in product(lines, repeat=height):
        with suppress(BoardError):
            accepted.add(
                flat(Board.parse("".join(written)[: -1 if height > 1 else None], k, first))
            )
    naive = Naive(*rules)
    assert accepted == naive.positions(naive.empty)
    assert count in (None, len(accepted))


@pytest.mark.slow
def test_exactly_the_positions_of_three_by_four_are_accepted():
    """Only the fillings in which the players took turns: smaller boards try the others."""
    empty, accepted = Board(3, 4), set()
    cells = [1 << number for number in range(12)]
    for x in range(1 << 12):
        free = [cell for cell in cells if not cell & x]
        for count in {x.bit_count(), max(x.bit_count() - 1, 0)}:
            for o in map(sum, combinations(free, count)):
                with suppress(BoardError):
                    accepted.add(empty._reached(x, o))
    assert len(accepted) == 111_973 and accepted == set(positions(empty))


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("XX./.../...", "too many X"),
        ("OO./.../...", "too many O"),
        ("O../.../...", 'first="O"'),
        ("XXX/OOO/...", "both"),
        ("XXX/OO./O..", "went on"),
        ("OOO/XX./XX.", "went on"),
        ("XXXOOXXX/OO..O.../", "ragged"),
        ("XXXO/OO.O/..../OO../.XXX/X...", "went on"),
        ("XO./.X/...", "ragged"),
        ("XOX/OX/OXO", "not equally long"),
        ("XO.\n.X\n...", "ragged"),
        ([["X", "O"], ["X"]], "ragged"),
        ("XO./.Q./...", "'Q' at row 2, column 2"),
        ("QZW\n.X.\n...", "'Q' at row 1, column 1"),
        ("X,oops,O\n,,\n,,", "'OOPS' at row 1, column 2"),
        ("XO\nOX\nXO", "ambiguous"),
        ("X,O\n,X", "ambiguous"),
        ("X,O,X,\nO,X,X,\nX,O,O,", "ambiguous"),
        ("X,,O\n,X,\n,,\n,,", "ambiguous"),
        ("X\n O", "ambiguous"),
        ("XO......", "ambiguous"),
        ("XO.\n...\n...\n\nXO.\n.X.\n...", "one above another"),
        (pd.read_csv(io.StringIO("X,O,.\n.,X,.\n.,.,.")), "header=None"),
        (pd.read_csv(io.StringIO("X,,\n,O,\n,,")), "header=None"),
        ("X O\n X \nO  \n   ", "ambiguous"),
        ("x,x,x,o,o,b,b,b,b,won", "'WON' at row 1, column 10"),
        ("x,x,x,o,o,b,b,b,b,b", "1×10"),
        ("X | O | .", "ambiguous"),
        ("XO0/000/000", "mapping"),
        (["X", 0, 0, 0, 0, 0, 0, 0, 0], "mapping"),
        ([1, 2, None, None, None, None, None, None, None], "mapping"),
        ('[["X", "", ""], ["", "", ""], [', "brackets"),
        ([[["X"]]], "nested"),
        ("[" * 30_000 + "]" * 30_000, "list"),
        (np.zeros((3, 3, 3)), "dimensions"),
        (b"\xff\xd8\xff", "UTF-8"),
        (None, "cannot read"),
        ({"a1": "X"}, "cannot read"),
        ("", "no board"),
        ([], "no board"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_each_refusal_names_its_cause(source, cause):
    with pytest.raises(BoardError, match=cause):
        Board.parse(source)


@pytest.mark.parametrize(
    "source",
    [
        "." * 70_000,
        "⬜" * 30_000,
        "." * 27 + "/",
        "./" * 27 + ".",
        np.broadcast_to(0, (10**6, 10**6)),
        [[""] * 27],
    ],
    ids=range(6),
)
def test_limits(source):
    with pytest.raises(LimitError):
        Board.parse(source)


PIECES = [
    *"XXOOxo..  -_b/|\n\n\t,;+=0123[]\"'ac─│❌",
    "---",
    "___",
    " | ",
    "-1",
    "\r\n",
    "Title\n",
    "a b c\n",
]
CELLS = (
    st.sampled_from(["X", "O", "", " ", None, "X.O"])
    | st.integers()
    | st.floats()
    | st.text()
    | st.binary()
)


GRIDS = st.builds(
    lambda board, writer, at, piece: (text := WRITERS[writer](board))[:at] + piece + text[at:],
    st.sampled_from(CLASSES),
    st.sampled_from([name for name in WRITERS if isinstance(WRITERS[name](SAMPLE), str)]),
    st.integers(0, 30),
    st.sampled_from(PIECES),
)


@pytest.mark.slow
def test_any_input_gives_a_board_or_a_one_line_refusal():
    read = []

    @settings(max_examples=400)
    @given(
        GRIDS
        | st.lists(st.sampled_from(PIECES), max_size=40).map("".join)
        | st.recursive(CELLS, st.lists),
        st.none() | st.dictionaries(CELLS, CELLS, max_size=3),
    )
    def attempt(source, mapping):
        try:
            read.append(board := Board.parse(source, mapping=mapping))
        except TictacError as error:
            assert "\n" not in str(error)
        else:
            assert Board.parse(str(board)) == board

    attempt()
    assert len(set(read)) > 10


def test_the_examples_in_the_readers_comments():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "tictac" / "reading").glob("*.py"))
    examples = re.findall(r'"([^"]+)" → (refused|[XO.#/]+)', source)
    assert len(examples) > 20
    for written, meant in examples:
        try:
            found = "/".join(values.read(written.replace(r"\n", "\n"), None)[0])
        except BoardError:
            found = "refused"
        assert found == meant, written


@pytest.mark.parametrize("start", SMALL + MIDDLE + OTHER, ids=repr)
def test_the_strict_reader_of_our_own_text_agrees_with_the_one_that_guesses(start):
    boards = positions(start)
    for board in boards[:: 1 + len(boards) // 40]:
        assert (_own_rows(str(board)), "") == values.read(str(board), None)


@pytest.mark.parametrize(
    "text", ["X........", "X../..", "X../.../.../", "x../.../...", "/", "./\n"]
)
def test_the_strict_reader_leaves_any_other_text_alone(text):
    assert _own_rows(text) == ()

"""Texts that could pass for another board: each gives the right one, or a refusal that says why."""

import re
from itertools import product
from random import Random

import pytest
from layouts import LAYOUTS, SIZES, could_be, rows_read, some_rows

from tictac import Board, BoardError

NUMBERS = {1: "X", -1: "O", 0: "."}
CAPTIONS = "My game", "Figure 2: after a few moves", "O played last, not X", "# saved game", "??"


def sheet(rows, separator, empty=""):
    return [separator.join(empty if cell == "." else cell for cell in row) for row in rows]


def with_caption(lines, caption, spacer, above):
    """The lines under a caption or over it, with the `spacer` lines between."""
    return "\n".join([caption, *spacer, *lines] if above else [*lines, *spacer, caption])


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_captions_spacers_and_stripped_blanks_never_make_another_board(size):
    chance = Random(str(size))
    right = 0
    for seed, layout in enumerate(chance.sample(LAYOUTS, 120)):
        rows = some_rows(size, seed)
        layout = layout._replace(strip=chance.random() < 0.3)
        drawn = layout(rows)
        blank_row = layout._replace(empty=" ", where="", labels=False)(["." * size[1]])
        spacer = chance.choice([[], [""], [blank_row]])
        above = chance.random() < 0.5
        caption = chance.choice(CAPTIONS if above else CAPTIONS[:3])
        text = with_caption(drawn.split("\n"), caption, spacer, above)
        read = rows_read(text)
        # The excuse leaves the spacer out, so a spacer that is read as a row is never excused.
        # But with a rule after every row, a spacer below makes the very text of a ruled board.
        is_ruled = layout.where == "after" and not above and spacer == [blank_row]
        assert read in (rows, None) or could_be(read, drawn + f"\n{blank_row}" * is_ruled), text
        right += read == rows
    assert right > 60


@pytest.mark.parametrize(("separator", "above"), list(product(",;\t|", [True, False])))
def test_an_empty_row_beside_a_caption_may_be_a_spacer(separator, above):
    for seed, size in enumerate([(3, 4), (3, 3), (4, 5), (2, 3), (4, 4)] * 8):
        rows = some_rows(size, seed)
        spacer = separator * (size[1] - 1)
        caption = "My game" if separator == "|" else f"My game{spacer}"
        text = with_caption(sheet(rows, separator), caption, [spacer], above)
        assert rows_read(text) is None, text
        if separator != "|" and "." in "".join(rows):  # the cure
            text = with_caption(sheet(rows, separator, "."), caption, [spacer], above)
            assert rows_read(text) == rows, text


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("|X|&nbsp;|&nbsp;|\n|---|---|---|\n|&nbsp;|O|&nbsp;|\n|&nbsp;|&nbsp;|&nbsp;|", None),
        ("|&#10060;|&#160;|&emsp;|\n|:-:|:-:|:-:|\n| |&#x2B55;| |\n| | | |", None),
        ('b = [["X","",""],["","O",""],["","",""]]', None),
        ("const board = [\n  ['X', '', ''],\n  ['', 'O', ''],\n  ['', '', ''],\n];", None),
        ('b = np.array(["X..", ".O.", "..."])', None),
        ('board = "X../.O./..."', None),
        ("[[X _ _]\n [_ O _]\n [_ _ _]]", None),
        ("[[x, ., .], [., o, .], [., ., .]]", None),
        ("[X, -, -, -, O, -, -, -, -]", None),
        ("[[X # _]\n [_ O _]\n [_ _ _]]", "X#./.O./..."),
        ("[[X O X]\n [X O O]\n [O X X]]", "XOX/XOO/OXX"),
        ("?\nX...\n.O..\n....\n....", "X.../.O../..../...."),
        ("*****\nX . .\n. O .\n. . .\n*****", None),
        ("X has won before\nX . .\n. O .\n. . .\nThe last to play was O.", None),
        ("Turn:,X,\nX,.,.\n.,O,.\n.,.,.", None),
        ("| left | middle | right |\n|---|---|---|\n|X|.|.|\n|.|O|.|\n|.|.|.|", None),
        ("sep=,\nX,.,.,.\n.,O,.,.\n.,.,.,.", "X.../.O../...."),
        ("XOX / XOO / OXX", "XOX/XOO/OXX"),
    ],
)
def test_boards_among_markup_code_and_words(text, meant):
    assert str(Board.parse(text)) == (meant or "X../.O./...")


@pytest.mark.parametrize(
    ("x", "o", "empty"),
    [(":x:", ":o:", "&nbsp;"), (":x:", ":o:", ":white_large_square:"), ("my man", "your man", "")],
)
def test_a_row_of_mapped_symbols_is_no_caption(x, o, empty):
    table = (
        f"|{x}|{empty}|{empty}|\n|---|---|---|\n|{empty}|{o}|{empty}|\n|{empty}|{empty}|{empty}|"
    )
    assert str(Board.parse(table, mapping={x: "X", o: "O", empty: "."})) == "X../.O./..."
    with pytest.raises(BoardError, match=r"unknown symbol.*mapping"):
        Board.parse(table)


def test_blanks_are_cells_among_mapped_marks():
    assert str(Board.parse("1,,\n,,\n,,", mapping=NUMBERS)) == "X../.../..."
    assert str(Board.parse("1,,,-1\n,,,\n,,,", mapping=NUMBERS)) == "X..O/..../...."
    assert str(Board.parse("A Z\nZA \n AZ", first="O", mapping={"A": "X", "Z": "O"})) == (
        "X.O/OX./.XO"
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("My game,,,\n,,,\nX,,O,\n,,,\n,,,", "spacer.*4×4.*3×4"),
        ("X,,\n,O,\n,,\nX to move,,", "spacer.*3×3.*2×3"),
        ("Game\n----\nX--O\n-X--\n----", "spacer"),
        ("My game\n    \nX  O\n X  \nO   ", "spacer"),
        ("| | | | |\n|---|---|---|---|\n|X| | |O|\n| | | | |\n| | | | |", "heading.*4×4.*3×4"),
        ("X\t\tO\n\nO\t\tX\nX\t\tO", "stripped"),
        ("    OX  X\n\n", "stripped"),
        ("X O\n-----\n OX\n-----\nO X", "stripped"),
        ("    |           |\n    |     X     |\n    |           |", "cells or spacing"),
        ("X O X\nX O X\nO X O\nO X O\nX O X", "cells or spacing"),
        ("XO XO XO XO X", "cells or spacing"),
        # grid lines alone
        ("hello\n|---|---|---|", "grid lines"),
        ("|---|---|---|", "grid lines"),
        ("hello\n---------", "grid lines"),
        ("-----\n-----", "grid lines"),
        # several boards
        ("X.. X..\n... .O.\n... ...", "side by side"),
        ("X.. X../... .O./... ...", "side by side"),
        (["X.. X...", "... .O..", "... ...."], "side by side"),
        ("X . .   X . .\n. . .   . O .\n. . .   . . .", "side by side"),
        ("X.. | X..\n... | .O.\n... | ...", "side by side"),
        ("X,.,.,,X,.,.\n.,.,.,,.,O,.\n.,.,.,,.,.,.", "side by side"),
        ("|X|.|.| |X|.|.|\n|.|.|.| |.|O|.|\n|.|.|.| |.|.|.|", "side by side"),
        ("XOX XOX\nXOO XOO\nOXX OXO", "side by side"),
        ("X,.,.\n.,.,.\n.,.,.\n,,\nX,.,.\n.,O,.\n.,.,.", "one above another"),
        ("X..\n...\n...\n-----\nX..\n.O.\n...", "one above another"),
        ("X| | \n | | \n | | \n=====\nX| | \n |O| \n | | ", "one above another"),
        ("X...\n....\n\nX...\n.O..", "one above another"),
        # rows that are not plainly words
        ("X . O  my move\n. X .\n. O .", "unknown symbol"),
        ("Board: X.O\n.X.\n.O.", "unknown symbol"),
        ("X.O\n.X.\n... still empty", "unknown symbol"),
        ("X foo foo O\n. . . .\n. . . .\n. . . .", "unknown symbol"),
        ("XQZO\n....\n....", "unknown symbol"),
        ("|**X**|<br>|**O**|\n|---|---|---|\n| | | |\n| | | |", "unknown symbol"),
        ("|cross|nought| |\n|---|---|---|\n| | | |\n| | | |", "unknown symbol"),
        ("???\n.X.\n.O.", "unknown symbol"),
        ("#X.O\n.X.\n.O.", "ragged"),
        ("1 X..\n2 .O.\n  ...", "ambiguous|ragged"),
        ("['X', '', 'O']\n['', '', '']\n['X', '', 'O'] and so on", "list cannot be read"),
        ("[X  ]\n[ O ]\n[  X]", "list cannot be read"),
        ("[[X, O, ], [O, X, ], [X, O, ]]", "list cannot be read"),
        ("&#" + "9" * 5000 + ";", "unknown symbol"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_text_that_could_pass_for_another_board_is_refused(text, cause):
    with pytest.raises(BoardError, match=cause):
        Board.parse(text)


@pytest.mark.parametrize("board", ["X O .\n. X .\n. . .", '["XO.", ".X.", "..."]'])
@pytest.mark.parametrize("above", [True, False])
def test_a_caption_must_agree_with_the_letters(board, above):
    for caption in "X to move", "X's move", "Next: X", "O started", "X went first, X to play":
        with pytest.raises(BoardError, match=r"the caption says.*2 X and 1 O"):
            Board.parse(with_caption([board], caption, [""], above))
    for caption in "O to move", "X starts", "First to move: X", "X went first, O to play":
        assert Board.parse(with_caption([board], caption, [""], above)).to_move == "O"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_bytes_in_any_unicode_encoding(encoding):
    assert str(Board.parse("✕··\n·○·\n···".encode(encoding))) == "X../.O./..."


CENTRE, THREE = ".../.X./...", "X.O/.X./..."


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("X|O|.\n_|_|_\n.|X|.\n_|_|_\n.|.|.", "XO./.X./..."),
        (" . | . | . \n___|___|___\n . | X | . \n___|___|___\n . | . | . ", CENTRE),
        ("   |   |   \n___|___|___\n   | X |   \n___|___|___\n   |   |   ", CENTRE),
        ("___|___|___\n___|_X_|___\n   |   |   ", CENTRE),
        ("X . O\n_ _ _\n. X .\n_ _ _\n. . .", THREE),
        ("XOX\n~~~\nXOO\n~~~\nOXX", "XOX/XOO/OXX"),
        ("- ...\n- .X.\n- ...", CENTRE),
        ("board:\n  - ...\n  - .X.\n  - ...", CENTRE),
        ("- [X, ., O]\n- [., X, .]\n- [., ., .]", THREE),
        ("# X.O\n# .X.\n# ...", THREE),
        ("# My game\n# X . O\n# . X .\n# . . .", THREE),
        ("> X.O\n> .X.\n> ...", THREE),
        ("> X.O.\n> .X..\n> ....", "X.O./.X../...."),
        ("1. X.O\n2. .X.\n3. ...", THREE),
        ("X.O 1\n.X. 2\n... 3", THREE),
        ("X | . | O | 3\n. | X | . | 2\n. | . | . | 1\na   b   c", THREE),
        ('"X" "" "O"\n"O" "X" ""\n"X" "O" ""', "X.O/OX./XO."),
        ("[X],[O],[.]\n[.],[X],[.]\n[.],[.],[.]", "XO./.X./..."),
        ('"X.O"\n".X."\n"..."', THREE),
        ('board = """\nX.O\n.X.\n...\n"""', THREE),
        ("Box\nX.O\n.X.\n...", THREE),
        ("Board\n=====\nX.O\n.X.\n...", THREE),
        ("Board\n-----\nX.O\n.X.\n...", THREE),
        ("k=3\nX.O\n.X.\n...", THREE),
        ("k = 3\nX.O\n.X.\n...", THREE),
        ("3x3\nX.O\n.X.\n...", THREE),
        ("3 × 3, three in a row\nX.O\n.X.\n...", THREE),
        ("Board:\n   |   |   \n---+---+---\n   | X |   \n---+---+---\n   |   |   ", CENTRE),
        ("X,.,.,.\n.,.,.,.\n,,,\n.,.,.,.\n.,.,.,O", "X.../..../..../...O"),
        ("X,,,\n,,,\n\n,,,\n,,,O", "X.../..../..../...O"),
        (". X . O\n. . X .\n. . . .", ".X.O/..X./...."),
        ("#X.O\n#.X.\n#...", "#X.O/#.X./#..."),
        ("- X . O\n- . X .\n- . . .", THREE),
        ("- X-O-\n- -X--\n- ----", "X.O./.X../...."),
        ("- X - O -\n- - X - -\n- - - - -", ".X.O./..X../....."),
        ("---\nX.O\n.X.\n...\n---", THREE),
        ("-|-|-\nX|O|X\n_|_|_\n_|_|_\n_|_|_\n-|-|-", "XOX/.../.../..."),
        ("0 X 0\n. X .\n. . .", "OXO/.X./..."),
        (". X .\n. . .\n0 X 0", ".X./.../OXO"),
    ],
)
def test_ordinary_texts_are_read(text, meant):
    assert str(Board.parse(text)) == meant


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("| X | O | - |\n| - | - | - |\n| - | X | - |\n| O | - | - |", "grid lines.*4×3.*3×3"),
        ("X|_|O\n_|_|_\n_|X|_\n_|_|_\nO|_|_", "grid lines.*5×3.*3×3"),
        ("- X - O\n- - X -\n- - - -", "a cell or a bullet"),
        ("- X O X\n- X O O\n- O X X", "a cell or a bullet.*3×3.*3×4"),
        ("- X-O\n- -X-\n- ---", "a cell or a bullet"),
        ("---\nX-O\n-X-\nO--\n---", "grid lines.*5×3.*3×3"),
        ("_ _ _\nX _ O\n_ X _\nO _ _\n_ _ _", "grid lines.*5×3.*3×3"),
        ("-|-|-|-\n_|_|_|_\n" * 3 + "-|-|-|-", "either of its strokes.*4×4.*3×4"),
        ("X.O\n-X-\n...", "both '.' and '-'"),
        ("X  O\n X  \nO   ", "not a square"),
        ("X ' O\nO ' X\nX ' O", "unknown symbol"),
        ("> X.Q\n> .X.\n> ...", "'Q' at row 1, column 3"),
    ],
)
def test_a_text_that_is_not_regular_is_refused_with_its_cause(text, cause):
    with pytest.raises(BoardError, match=cause):
        Board.parse(text)


@pytest.mark.parametrize("above", [True, False])
@pytest.mark.parametrize(
    ("caption", "option"),
    [
        *((x, {"first": "O"}) for x in ["O moves", "Move: O", "O began", "Player O, your turn"]),
        *((x, {"first": "O"}) for x in ["Your move, O", "X vs O: O to play", "Started by O"]),
        *((x, {"first": "O"}) for x in ["It is now player O's turn", "O must go first"]),
        *((x, {"first": "O"}) for x in ["Player 2 (O) to move", "Puzzle 3: O to play and lose"]),
        ("O to move after X's blunder", {"first": "O"}),
        *((x, {"first": "O"}) for x in ["Position with O to move", "Player O, enter your move:"]),
        *((x, {"first": "O"}) for x in ["Computer (O) goes first", "In this puzzle O starts"]),
        *((x, {"first": "O"}) for x in ["Alice (O) to play", "Suppose that it is O’s turn"]),
        *((x, {"k": 4}) for x in ["Get 4 in a row to win", "You need four in a row on 4 x 4"]),
        ("rows=4 cols=4 k=4", {"k": 4}),
        *((x, {"wrap": True}) for x in ["Position on a torus", "My toroidal puzzle"]),
        *(
            (x, {"k": 4})
            for x in ["4 in a row", "Game 2, four-in-a-row", "In a row: 4", "4x4, k=4"]
        ),
        *((x, {"wrap": True}) for x in ["torus", "Played on the torus", "A 4x4 torus"]),
    ],
)
def test_a_caption_that_contradicts_the_call_is_refused(caption, option, above):
    text = with_caption(["X...", ".O..", "....", "...."], caption, [], above)
    advice = f"the caption says.*; remove the caption or, if .*, say {next(iter(option))}="
    with pytest.raises(BoardError, match=advice):
        Board.parse(text)
    assert Board.parse(text, **option) == Board.parse("X.../.O../..../....", **option)


@pytest.mark.parametrize(
    "title",
    [
        *("Last move: O", "After O's first move", "O wins in 2 moves", "X vs O, move 3"),
        *("O plays b1", "Move 2: O", "O moves to 5", "O opens at b1", "O wins next move"),
        *("X has two in a row", "O needs 2 in a row", "Not a torus", "A corner of a 9x9 board"),
        *("Winner: O, next: X", "O plays the first corner", "Turn 2 was O's"),
        *("Last mover: O. To move: X", "Position after O to move", "A non-toroidal puzzle"),
        *("This puzzle has no torus", "Alice (X) beat O, your turn", "Winner: O, turn 5"),
    ],
)
@pytest.mark.parametrize("above", [True, False])
def test_a_caption_that_describes_a_game_is_a_title(title, above):
    text = with_caption(["XO.", "...", "..."], title, [], above)
    assert Board.parse(text) == Board().after("a1 b1")


def test_a_size_must_be_right():
    for caption in "4x4", "A 4 by 4 board", "Size: 4 x 4", "4x4 with three in a row":
        with pytest.raises(BoardError, match="says 4×4, but the board is 3×4; remove the caption"):
            Board.parse(f"{caption}\nX...\n.O..\n....")


@pytest.mark.parametrize("between", [" | ", "  ", "||", " || ", "|", " , ", "\t", ""])
def test_a_sign_that_stands_off_as_the_cells_do_is_a_cell(between):
    boards = [["...."] * 3, ["...X", "....", "...."], [".XOX", ".XOO", ".OXX"], [".X...", ".O..."]]
    for rows, empty in product(boards, "-_."):
        text = "\n".join(sheet(rows, between, empty))
        if not re.fullmatch(r"[-_\n]+", text):  # which is only grid lines
            assert rows_read(text) == rows, text
    holes = ["#X.O", "#.X.", "#..."]
    assert rows_read("\n".join(between.join(row) for row in holes)) == holes


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0,1,2\n1,0,2\n0,1,0\n0,0,0", "header.*4×3.*3×3"),
        ("0 1 2\n1 0 2\n0 1 0\n0 0 0", "header.*4×3.*3×3"),
        ("0,1,0,2\n1,0,1,0\n2,0,0,0", "index.*3×4.*3×3"),
    ],
)
def test_labels_whose_digits_are_in_the_mapping_are_in_doubt(text, cause):
    with pytest.raises(BoardError, match=cause):
        Board.parse(text, mapping={1: "X", 2: "O", 0: "."})


def test_a_row_that_counts_is_a_row_if_no_square_is_left_without_it():
    mapping = {1: "X", 2: "O", 0: "."}
    assert str(Board.parse("0,1,2\n1,0,2\n0,0,0", mapping=mapping)) == ".XO/X.O/..."
    as_lists = [[0, 1, 2], [1, 0, 2], [0, 1, 0], [0, 0, 0]]
    assert str(Board.parse(as_lists, mapping=mapping)) == ".XO/X.O/.X./..."

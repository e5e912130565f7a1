import copy
import pickle
from itertools import product

import numpy as np
import pytest
from naive import RESULTS, flat, twin
from samples import MIDDLE, OTHER, SMALL, O, X

from tictac import Board, BoardError, LimitError, MoveError, Outcome, Player, TictacError, positions


@pytest.mark.slow
@pytest.mark.parametrize("start", SMALL + MIDDLE + OTHER, ids=repr)
def test_every_position_agrees_with_the_naive_rules(start):
    naive, found = twin(start), positions(start)
    assert sorted(map(flat, found)) == sorted(naive.positions(flat(start)))
    for board in found:
        s = flat(board)
        assert {move: flat(board.after(move)) for move in board.moves} == naive.children(s)
        assert board.moves == tuple(naive.children(s))
        assert board.outcome == dict(zip(RESULTS, Outcome, strict=True)).get(naive.result(s))
        assert board.to_move == naive.turn(s)
        assert bool(board.completed) == (board.outcome in (X, O))
        assert {m: flat(child) for m, child in board.children()} == naive.children(s)
        assert board.ply == s.count("X") + s.count("O")
        assert eval(repr(board)) == board


def test_cells():
    board = Board().after("b2", (0, 0))
    assert str(board) == "O../.X./..."
    assert (board["b2"], board[0, 0], board["C3"]) == (Player.X, Player.O, None)
    assert Board(2, 4).after((np.int64(1), np.int64(3)))["d2"] == "X"
    assert str(Board(1, 9)) == "........./"
    assert len(board.lines) == 8 and ("c1", "b2", "a3") in board.lines


@pytest.mark.parametrize(
    ("cell", "cause"),
    [("b2", "taken"), (4, "ambiguous"), (np.int64(4), "ambiguous")]
    + [
        (cell, "not a cell")
        for cell in ["d1", "a0", "", (3, 0), (-1, 0), (0.0, 1), (True, 1), None, [[]]]
    ],
)
def test_illegal_moves(cell, cause):
    with pytest.raises(MoveError, match=cause):
        Board().after("b2", cell)


def test_the_last_cell_can_win_and_then_nobody_moves():
    assert Board.parse("XOX/OXO/OX.").after("c3").outcome == X
    last = [b for b in positions(Board(3, 4)) if len(b.moves) == 1]
    naive = twin(last[0])
    won = [b.after(*b.moves) for b in last if naive.result(flat(b).replace(".", "O")) == "O"]
    assert won and all(board.outcome == O and board.moves == () for board in won)
    with pytest.raises(MoveError, match="over"):
        Board.parse("XXX/OO./...").after("c3")


def test_rising_diagonal_away_from_the_corners():
    assert Board(4, 6).after("b4", "a1", "c3", "a2", "d2").completed == (("d2", "c3", "b4"),)
    for rows, cols, k in product(range(1, 7), range(1, 7), range(1, 6)):
        board = Board(rows, cols, k)
        expected = {frozenset(board.cells[i] for i in line) for line in twin(board).lines}
        assert set(map(frozenset, board.lines)) == expected and len(board.lines) == len(expected)


@pytest.mark.parametrize("start", [Board(), Board(2, 4), Board(1, 5)], ids=repr)
def test_canonical_is_one_member_of_the_class(start):
    found = {flat(board): board for board in positions(start)}
    for board in found.values():
        grid = np.array(list(flat(board))).reshape(board.rows, board.cols)
        turns = [np.rot90(g, n) for g in (grid, grid[::-1]) for n in range(4)]
        images = {found["".join(g.ravel())] for g in turns if g.shape == grid.shape}
        assert {image.canonical() for image in images} == {board.canonical()} <= images


def test_a_board_is_a_value():
    board = Board(1, 7, first="o").after("a1")
    assert pickle.loads(pickle.dumps(board)) == copy.deepcopy(board) == board
    assert len({Board(), Board(), Board(k=2), Board(first="O"), Board(1, 9)}) == 4
    with pytest.raises(AttributeError):
        board.rows = 2
    assert board._repr_mimebundle_()[0]["image/png"].startswith("iVBOR")


@pytest.mark.parametrize("name", ["rows", "cols", "k"])
def test_nonsense_sizes(name):
    for size in 0, -1, 2.5, "3", None, True:
        with pytest.raises(BoardError, match=name):
            Board(**{name: size})
    for size in 27, 10**5000:
        with pytest.raises(LimitError, match="26"):
            Board(**{name: size})
    with pytest.raises(TictacError, match="not a player"):
        Board(first="Z")


def test_an_error_carries_its_cause_its_cure_and_who_started():
    with pytest.raises(BoardError) as caught:
        Board.parse("O../.../...")
    for error in caught.value, pickle.loads(pickle.dumps(caught.value)):
        assert (error.cure, error.first) == ('say first="O"', "O")
        assert str(error) == f"{error.cause}; {error.cure}"
    assert TictacError("a; b").args == ("a; b",) and TictacError("a; b").cause == "a; b"

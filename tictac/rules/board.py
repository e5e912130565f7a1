"""The rules of the game, on any m×n board: k in a row, or lines of the user's own."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from tictac.rules.geometry import Cell, Geometry, Rules, as_rules, geometry, members
from tictac.rules.outcomes import Outcome, Player, as_player
from tictac.support import limits
from tictac.support.errors import BoardError, LimitError, MoveError, TictacError, quote


class Board:
    """A position: immutable, hashable, and always one that legal play reaches.

    `Board()` is the empty 3×3 board. Cells are named by column and row, with a1 top left.
    With `wrap`, lines run over the edges. Nobody can play in `holes`. With `lines`, exactly those
    sets of cells win.
    """

    # `_x` and `_o` are sets of cells, as in `geometry`.
    __slots__ = ("_first", "_geometry", "_o", "_outcome", "_to_move", "_x")

    def __init__(
        self,
        rows: int = 3,
        cols: int = 3,
        k: int = 3,
        first: Player | str = "X",
        *,
        wrap: bool = False,
        holes: Cell | Iterable[Cell] = (),
        lines: Iterable[Iterable[Cell]] | None = None,
    ) -> None:
        if isinstance(rows, str | list):
            raise BoardError("rows must be a number", f"to read {quote(rows)}, use Board.parse")
        sizes = {"rows": rows, "cols": cols, "k": k}
        rows, cols, k = (limits.whole(size, name, 1, BoardError) for name, size in sizes.items())
        if max(rows, cols, k) > limits.SIDE:
            raise LimitError(
                f"rows, cols and k are limited to {limits.SIDE}", "use a smaller board"
            )
        self._geometry = geometry(as_rules(rows, cols, k, wrap, holes, lines))
        self._first = self._to_move = as_player(first)
        self._x = self._o = 0
        self._outcome: Outcome | None = None if self._geometry.playable else Outcome.DRAW

    @classmethod
    def parse(
        cls,
        source: object,
        k: int = 3,
        first: Player | str = "X",
        *,
        mapping: Mapping[Any, str | None] | None = None,
        wrap: bool = False,
        lines: Iterable[Iterable[Cell]] | None = None,
    ) -> "Board":
        """Read a position from text, bytes, a Path, lists, an array or a DataFrame.

        A board of numbers needs a `mapping`, such as `{1: "X", -1: "O", 0: "."}`. `#` is a hole.
        """
        rows = _own_rows(source) if mapping is None else ()
        said = []
        if not rows:
            from tictac.reading.statements import refuse_other_rules, statements
            from tictac.reading.values import read

            rows, captions = read(source, mapping)
            said = statements(captions)
            refuse_other_rules(said, len(rows), len(rows[0]), k, wrap)
        cells = "".join(rows)
        cols = len(rows[0])
        holes = [divmod(i, cols) for i, cell in enumerate(cells) if cell == "#"]
        empty = cls(len(rows), cols, k, first, wrap=wrap, holes=holes, lines=lines)
        x, o = (sum(1 << i for i, cell in enumerate(cells) if cell == mark) for mark in "XO")
        board = empty._reached(x, o)
        for statement in said:
            _refuse_other_players(board, statement.first, statement.to_move)
        return board

    @property
    def rows(self) -> int:
        return self._geometry.rows

    @property
    def cols(self) -> int:
        return self._geometry.cols

    @property
    def k(self) -> int:
        """How many in a row win."""
        return self._geometry.rules.k

    @property
    def wrap(self) -> bool:
        """Do lines run over the edges?"""
        return self._geometry.rules.wrap

    @property
    def holes(self) -> tuple[str, ...]:
        """The cells that nobody can play."""
        return self._geometry.named(self._geometry.rules.holes)

    @property
    def first(self) -> Player:
        """Who moved first."""
        return self._first

    @property
    def to_move(self) -> Player:
        """Whose turn it is; on a finished board, whose it would have been."""
        return self._to_move

    @property
    def ply(self) -> int:
        """How many moves have been made."""
        return (self._x | self._o).bit_count()

    @property
    def outcome(self) -> Outcome | None:
        """How the game ended, or None while it goes on."""
        return self._outcome

    @property
    def cells(self) -> tuple[str, ...]:
        """The name of every cell, in reading order."""
        return self._geometry.names

    @property
    def moves(self) -> tuple[str, ...]:
        """The cells that can be played, in reading order; none once the game is over."""
        return self._geometry.named(self._playable)

    @property
    def lines(self) -> tuple[tuple[str, ...], ...]:
        """Every line that would win, whatever is on it now."""
        return self._geometry.named_lines

    @property
    def completed(self) -> tuple[tuple[str, ...], ...]:
        """The lines that the winner has filled; none unless the game is won."""
        if self._outcome in (None, Outcome.DRAW):
            return ()
        marks = self._x if self._outcome is Outcome.X_WINS else self._o
        return tuple(self._geometry.named(line) for line in self._lines_in(marks))

    def after(self, *cells: Cell) -> "Board":
        """The board after these moves, played in turn. One string may hold several: "b2 a1"."""
        board = self
        for number in self._geometry.sequence(cells):
            if board._outcome is not None:
                raise MoveError(
                    f"cannot play {board.cells[number]}: the game is over at {board}",
                    "go back to an earlier board",
                )
            if (board._x | board._o) >> number & 1:
                raise MoveError(
                    f"{board.cells[number]} is already taken at {board}", "choose one of .moves"
                )
            if not board._geometry.playable >> number & 1:
                raise MoveError(
                    f"{board.cells[number]} is a hole at {board}", "choose one of .moves"
                )
            board = board._play(number)
        return board

    def children(self) -> Iterator[tuple[str, "Board"]]:
        """Each legal move, with the board that it leads to."""
        names = self._geometry.names
        return ((names[number], self._play(number)) for number in members(self._playable))

    def canonical(self) -> "Board":
        """The one board that stands for this one and all its rotations and reflections."""
        xs, os = list(members(self._x)), list(members(self._o))
        x, o = min(
            (sum([image[i] for i in xs]), sum([image[i] for i in os]))
            for image in self._geometry.symmetries
        )
        return self._with(x, o, self._to_move, self._outcome)

    def __getitem__(self, cell: Cell) -> Player | None:
        bit = 1 << self._geometry.number(cell)
        return Player.X if self._x & bit else Player.O if self._o & bit else None

    __iter__ = None  # or Python would try board[0], board[1], …

    def __hash__(self) -> int:
        return hash((self._x % _SCATTER, self._o % _SCATTER))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Board):
            if isinstance(other, Outcome):  # in a goal, a quiet False would be a wrong verdict
                raise TictacError("a board is not an outcome", "compare its .outcome instead")
            return NotImplemented
        return self._x == other._x and self._o == other._o and same_game(self, other)

    def __str__(self) -> str:
        # Read as hexadecimal, a set's binary digits give each cell a digit: 1 X, 2 O, 3 a hole.
        holes = self._geometry.rules.holes
        cols = self.cols
        digits = int(f"{self._x | holes:b}", 16) + 2 * int(f"{self._o | holes:b}", 16)
        marks = f"{digits:0{len(self.cells)}x}"[::-1].translate(_MARKS)
        rows = [marks[start : start + cols] for start in range(0, len(marks), cols)]
        return "/".join(rows) if len(rows) > 1 else marks + "/"

    def __repr__(self) -> str:
        options = "" if self.k == 3 else f", k={self.k}"
        if self._first is Player.O:
            options += ', first="O"'
        options += "".join(f", {name}={value}" for name, value in other_rules(self).items())
        return f'Board.parse("{self}"{options})'

    def __reduce__(self) -> tuple[Callable[..., "Board"], tuple[str, int, str]]:
        options = other_rules(self)
        parse = partial(Board.parse, **options) if options else Board.parse
        return parse, (str(self), self.k, self._first.value)

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, Any], dict[str, Any]]:
        from tictac.drawing.strips import portrait

        return portrait(self)._repr_mimebundle_()

    @property
    def _playable(self) -> int:
        return 0 if self._outcome is not None else self._geometry.playable ^ self._x ^ self._o

    def _lines_in(self, marks: int) -> list[int]:
        return [line for line in self._geometry.lines if line & marks == line]

    def _with(self, x: int, o: int, to_move: Player, outcome: Outcome | None) -> "Board":
        board = Board.__new__(Board)
        board._geometry, board._first = self._geometry, self._first
        board._x, board._o = x, o
        board._to_move = to_move
        board._outcome = outcome
        return board

    def _play(self, number: int) -> "Board":
        x, o = self._x, self._o
        mover = self._to_move
        if mover is _X:
            x = marks = x | 1 << number
        else:
            o = marks = o | 1 << number
        for line in self._geometry.lines_through[number]:
            if line & marks == line:
                return self._with(x, o, _OTHER[mover], _WINS[mover])
        return self._with(x, o, _OTHER[mover], _DRAW if x | o == self._geometry.playable else None)

    def _reached(self, x: int, o: int) -> "Board":
        """This game's board with these marks, or the reason why no game leads to it."""
        marks = {Player.X: x, Player.O: o}
        first, second = self._first, self._first.other
        lead = marks[first].bit_count() - marks[second].bit_count()
        score = f"{x.bit_count()} X and {o.bit_count()} O"
        if lead == -1:
            raise BoardError(
                f"with {score}, {second} must have started", f'say first="{second}"', first=second
            )
        if lead not in (0, 1):
            raise BoardError(
                f"too many {first if lead > 0 else second} marks: {score}",
                "players take turns, so the counts differ by one at most",
            )
        to_move = second if lead else first
        last = to_move.other
        won, won_earlier = self._lines_in(marks[last]), self._lines_in(marks[to_move])
        check = "check the marks, and that these are the rules meant"
        if self._geometry.rules.lines is None:
            check = f"check the marks, and that k={self.k} is meant"
        if won and won_earlier:
            raise BoardError("both players have a line, but the first line ends the game", check)
        if won_earlier:
            cause = f"play went on after a win: {to_move} has a line, yet {last} moved"
            if lead:
                raise BoardError(cause, check)
            raise BoardError(cause, f'if {second} started, say first="{second}"', first=second)
        if won and not set.intersection(*(set(members(line)) for line in won)):
            raise BoardError(
                f"play went on after a win: no one move makes all {last}'s lines", check
            )
        full = x | o == self._geometry.playable
        return self._with(x, o, to_move, last.wins if won else Outcome.DRAW if full else None)


# Python hashes an integer modulo 2**61 - 1, so on a large board cells 61 apart would collide.
_SCATTER = 0x1F3779B97F4A7C15
_MARKS = str.maketrans("0123", ".XO#")

# Enum attributes are slow to reach, and `_play` is the inner loop of every enumeration.
_X, _DRAW = Player.X, Outcome.DRAW
_OTHER = {player: player.other for player in Player}
_WINS = {player: player.wins for player in Player}


def _own_rows(source: object) -> tuple[str, ...]:
    """The rows of a text that is exactly as `str(board)` writes one. Any other has none."""
    if isinstance(source, str) and len(source) <= limits.SIDE * (limits.SIDE + 1):
        rows = tuple(source.removesuffix("/").split("/"))
        if re.fullmatch("[.XO#]+(/|(/[.XO#]+)+)", source) and len(set(map(len, rows))) == 1:
            return rows
    return ()


def _refuse_other_players(board: Board, said_first: str, said_to_move: str) -> None:
    """A caption must not contradict who started, or who is to move."""
    if board.outcome is None and said_to_move == board.to_move.other:
        cause = f"the caption says that {said_to_move} is to move"
    elif said_first == board.first.other:
        cause = f"the caption says that {said_first} started"
    else:
        return
    if board.outcome is None and board.ply % 2 == 0:  # the letters allow either to have started
        other = board.first.other
        raise BoardError(
            f"{cause}, but with {board.first} first it is {board.first}",
            f'remove the caption or, if {other} started, say first="{other}"',
            first=other,
        )
    score = f"{board._x.bit_count()} X and {board._o.bit_count()} O"
    raise BoardError(
        f"{cause}, which this board rules out: it has {score}",
        "remove the caption, or check the letters",
    )


def as_board(board: object) -> Board:
    if isinstance(board, Board):
        return board
    raise BoardError(f"{quote(board)} is not a Board", "make one with Board() or Board.parse(...)")


# What the rest of the package needs of a board, and users do not.


def geometry_of(board: Board) -> Geometry:
    return board._geometry


def marks_of(board: Board, player: Player) -> int:
    """The player's cells, as a set of bits."""
    return board._x if player is _X else board._o


def open_cells(board: Board) -> int:
    """`board.moves` as a set of bits."""
    return board._playable


def cell_name(board: Board, cell: object) -> str:
    """A cell's name, however it was given."""
    return board.cells[board._geometry.number(cell)]


def opposite_cells(board: Board, player: Player) -> set[str]:
    """The cells to which a half turn takes the player's marks."""
    return {board.cells[-1 - number] for number in members(marks_of(board, player))}


def empty_count(board: Board) -> int:
    """How many cells are empty, even if the game is over."""
    return board._geometry.playable.bit_count() - board.ply


def other_rules(board: Board) -> dict[str, Any]:
    """What `Board.parse` must be told besides the text, `k` and `first`: usually nothing."""
    rules = board._geometry.rules
    named = board._geometry.named
    if rules.lines is not None:
        return {"lines": [list(named(line)) for line in rules.lines]}
    return {"wrap": True} if rules.wrap else {}


def stored_rules(board: Board) -> dict[str, Any]:
    """How a file gives the rules. Format 2 is for those that a reader of format 1 would mistake."""
    rules = {"k": board.k, "first": board.first}
    if not (other_rules(board) or board.holes):
        return {"format": 1} | rules
    more = {"wrap": False, "holes": list(board.holes), "lines": None} | other_rules(board)
    return {"format": 2} | rules | more


def empty_board(board: Board) -> Board:
    """The board on which this game began."""
    return board._reached(0, 0)


def board_from(rules: Rules, first: Player, x: int, o: int) -> Board:
    """The board with these rules, and these sets of cells."""
    board = Board(first=first)
    board._geometry = geometry(rules)
    return board._reached(x, o)


def same_game(one: Board, other: Board) -> bool:
    alike = one._geometry is other._geometry or one._geometry.rules == other._geometry.rules
    return alike and one._first is other._first


def follows(board: Board, start: Board) -> bool:
    """Is this `start`, or `start` with more marks?"""
    if start._x & ~board._x or start._o & ~board._o or not same_game(board, start):
        return False
    return start._outcome is None or board == start

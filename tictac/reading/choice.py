"""Take one of the readings of a text, or refuse it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from tictac.reading.symbols import Symbols, Token, token
from tictac.support.errors import BoardError, quote

WRITE_DOTS = 'write "." for each empty cell and "/" between rows, with no spaces'


class Reading(NamedTuple):
    """One board that can be seen in a text."""

    rows: list[list[Any]]
    doubt: str = ""  # a reading in doubt is never taken, but it can stop a rival from being taken
    flaw: str = ""  # a reading with a flaw is no board at all
    written: Sequence[str] = ()  # the text of its rows

    @property
    def tokens(self) -> list[list[Token]]:
        return [[token(cell) for cell in row] for row in self.rows]

    @property
    def symbols_used(self) -> set[Token]:
        return {token(cell) for row in self.rows for cell in row}

    @property
    def is_square(self) -> bool:
        return 2 < len(self.rows) == len(self.rows[0])

    def doubted_if(self, condition: object, doubt: str) -> "Reading":
        return self._replace(doubt=self.doubt or doubt) if condition else self


Readings = Iterator[Reading]


def choose(readings: Iterable[Reading], symbols: Symbols) -> tuple[str, ...]:
    """The rows of the board that is meant, as X, O and dots."""
    boards = []
    faults = []
    for reading in readings:
        try:
            if reading.flaw:
                raise BoardError(reading.flaw, WRITE_DOTS)
            boards.append((symbols.decode(reading.tokens), reading))
        except BoardError as fault:
            faults.append(fault)
    if not boards:
        raise faults[0] if faults else BoardError("there is no board here", WRITE_DOTS)
    # A square of 3×3 or more beats other shapes: "|X|\n| |\n|O|" → .X./.../.O.
    boards = [(rows, x) for rows, x in boards if x.is_square and not x.doubt] or boards
    distinct = list(dict.fromkeys(rows for rows, _ in boards))
    doubts = [reading.doubt for _, reading in boards]
    if len(distinct) == 1 and not all(doubts):
        return distinct[0]
    shown = [f"{quote('/'.join(rows))} ({len(rows)}×{len(rows[0])})" for rows in distinct[:4]]
    doubt = next(filter(None, doubts), "it can be read in several ways")
    raise BoardError(f"this is ambiguous: {doubt}. It could be {' or '.join(shown)}", WRITE_DOTS)

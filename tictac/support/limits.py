"""Limits on what users ask for, and the checks on numbers that callers pass in.

The search's limit on cells is in its kernel, where Numba's cache can see it change.
"""

from contextvars import ContextVar
from fractions import Fraction
from numbers import Integral

from tictac.support.errors import LimitError, TictacError, quote

SIDE = 26  # one letter a column
TABLE_CELLS = 20  # so that 20 factorial games fit in 64 bits; the table takes 750 MB
LINES = 5_000  # the most lines that a user may give a board
ODDS_CELLS = 16
POSITIONS = 200_000  # default budget; enough for 3×4
TREE_NODES = 600_000  # default budget; enough for 3×3
BOARD_BYTES = 64 * 1024
PROOF_BYTES = 100 * 1000**2
PROOF_MOVES = 2_500_000  # default budget of a proof that is not the smallest; about a full file
PROOF_EXTRAS = 200_000  # values in a proof file other than its moves
DRAWN_BOARDS = 2_000
FIGURE_INCHES = 2_000
PDF_INCHES = 200  # TeX, and many viewers, refuse a larger page
SEARCH_NODES = 5_000_000  # default budget; enough for 5×5
SEARCH_BYTES = 2 * 1000**3  # default
CACHE_BYTES = 900 * 1000**2


def whole(value: object, name: str, least: int, error: type[TictacError] = TictacError) -> int:
    """`value` as an int, provided that it is a whole number no smaller than `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise error(f"{name} must be a whole number, {least} or more, not {quote(value)}")
    return int(value)


def flag(value: object, name: str) -> bool:
    """`value` as a bool. A word is refused, since even "no" would count as true."""
    if value not in (True, False, None):
        raise TictacError(f"{name} must be True or False, not {quote(value)}")
    return bool(value)


def cost(cells: int, looked_at: int) -> int:
    """What a position takes from a budget: 1 up to 5×5, and beyond that more, as it is slower."""
    return 1 if cells <= 25 else 1 + looked_at // 3


def more_budget(size: int) -> str:
    """The cure for a budget that has run out. How much more the work needs is not known."""
    return f"start from a later position, or raise the budget, say to {4 * size:_} or far more"


class Budget:
    """Counts work, and refuses as soon as there is too much."""

    def __init__(self, size: int, unit: str = "positions", advice: str = "") -> None:
        self.size = whole(size, "budget", 1)
        self.spent = 0
        self.unit = unit
        self.advice = advice

    def spend(self, amount: int = 1) -> None:
        self.spent += amount
        if self.spent > self.size:
            raise LimitError(
                f"this needs more than the budget of {self.size:,} {self.unit}",
                self.advice + more_budget(self.size),
            )


# While a strategy is being followed through a whole tree, the budget of that work
payer: ContextVar[Budget | None] = ContextVar("payer", default=None)


# What each kind of work costs, in positions of about 50 microseconds
PER_LINE_ARGUED = 1
PER_CELL_WEIGHED = Fraction(1, 100)  # a cell counts once for each line through it
PER_PYTHON_NODE = 3
PER_COMPILED_NODE = Fraction(1, 30)
PER_TABLE_ENTRY = Fraction(1, 10_000)
PER_LOOKUP = 1


def charge(count: int, rate: int | Fraction) -> None:
    """Count a solver's work for a strategy."""
    if budget := payer.get():
        budget.spent += int(count * rate)

"""How a column is printed. That depends only on the names and values now in its table."""

from collections.abc import Sequence
from fractions import Fraction
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from tictac.drawing.phrases import ENGLISH, Phrasebook
from tictac.rules.outcomes import PLAIN_GOALS, Outcome
from tictac.rules.words import COLUMNS, describe

_GOALS = {describe(goal): goal for goal in PLAIN_GOALS}
_ROUNDING = 0.02  # how far from 1 three chances may add up to, if each is rounded to two places


def is_missing(value: Any) -> bool:
    return pd.api.types.is_scalar(value) and bool(pd.isna(value))


def is_ours(name: str, values: Any, hypothesis: Any) -> bool:
    """Has it one of our names? An everyday name is ours only if its values are too.

    `hypothesis` is the table's column of that name, if it has one.
    """
    if name in ("X", "O"):
        return _are_truths(values)
    if name in ("grade", "value"):
        return _are_truths(hypothesis) and all(value in (-1, 0, 1) for value in values.dropna())
    return ENGLISH.heading(name) != name


def _are_truths(values: Any) -> bool:
    is_one_column = isinstance(values, pd.Series | pd.Index)
    return is_one_column and pd.api.types.infer_dtype(values.dropna()) == "boolean"


def kind_of(name: str) -> str | None:
    """For a column of ours that may hold parts of a whole: the kind with which it is printed."""
    outcome, _, ending = name.rpartition("_")
    if name in COLUMNS.values():
        return "outcomes"
    if outcome in COLUMNS.values() and ending in ("chance", "share"):
        return f"{ending}s of outcomes"
    return name if name in ("chance", "share") else None


def are_parts(kind: str, columns: Sequence[Any]) -> bool:
    """Can all these columns of one kind be printed as percentages?"""
    values = [value for column in columns for value in column.dropna()]
    try:
        if not all(0 <= _number(value) <= 1 for value in values):
            return False
    except (ValueError, TypeError, ArithmeticError):  # some are not numbers
        return False
    if kind != "outcomes":
        return not all(isinstance(value, Integral) for value in values)
    # These columns hold counts as often as chances, and pandas turns counts into floats.
    may_be_counts = all(isinstance(x, Integral | float) and x in (0, 1) for x in values)
    share_rows = all(_total(row) <= 1 + _ROUNDING for row in zip(*columns, strict=True))
    share_columns = all(abs(_total(column) - 1) <= _ROUNDING for column in columns)
    return not may_be_counts and (share_rows or share_columns)


def _total(values: Any) -> float:
    return sum(_number(value) for value in values if not is_missing(value))


def _number(value: Any) -> float:
    """A CSV file leaves a Fraction as text."""
    return float(Fraction(value) if isinstance(value, str) else value)


def in_words(say: Phrasebook, name: str, value: Any, is_part: bool) -> str:
    """One value of one of our columns."""
    if isinstance(value, bool | np.bool_):
        return say("yes" if value else "no")
    if is_part:
        return say.percent(_number(value))
    if name in ("grade", "value"):
        return say.grade(int(value))
    if isinstance(value, Real) and float(value).is_integer():
        return say.number(int(value))  # type: ignore[call-overload]
    if isinstance(value, float):
        return say.number(value)
    if name == "goal" and str(value) in _GOALS:
        return say.describe(_GOALS[value])
    if name == "outcome" and str(value) in Outcome.__members__:
        return say.result(Outcome[value])
    if name == "to_move":
        return say.names.get(str(value), str(value))
    return say.place(str(value)) if name in ("cell", "opening") else str(value)

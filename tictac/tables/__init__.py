"""The results as pandas DataFrames. Counts are integers and chances are exact Fractions."""

from collections import Counter
from collections.abc import Iterable, Sized
from contextlib import suppress
from itertools import product
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from tictac.checking.audits import play_out
from tictac.checking.choices import Strategy, as_strategy
from tictac.engine.claims import Claim
from tictac.engine.counting import census, positions_within
from tictac.engine.plans import plan_for
from tictac.engine.search.kernel import MAX_CELLS
from tictac.engine.solver import can_force, grades, pace, solve
from tictac.engine.sweeps import DRAWN_SCORE, SCORE, lookup, moves_needed
from tictac.rules.board import Board, as_board
from tictac.rules.outcomes import PLAIN_GOALS, Outcome, Player
from tictac.rules.words import COLUMNS, describe, name_of
from tictac.support import limits
from tictac.support.errors import LimitError, StrategyError, TictacError, quote
from tictac.support.progress import progress
from tictac.tables.results import known
from tictac.tables.typeset import to_latex, to_markdown

__all__ = [
    "all_positions",
    "atlas",
    "games_by_length",
    "known",
    "matchups",
    "openings",
    "positions_by_ply",
    "to_latex",
    "to_markdown",
    "who_can_force",
]

_COUNTS = list(COLUMNS.values())


def openings(board: Board = Board(), *, fold: bool = False) -> pd.DataFrame:
    """A row for each legal move: games by outcome, their shares, and the chances in random play.

    `grade` is the move's worth to its player, and `hypothesis` says whether O can then force X to
    win. With `fold`, moves that lead to symmetric positions share a row, named corner, edge or
    centre where that tells them apart. Its figures are those of one such move, and `moves` says
    how many there are.
    """
    fold = limits.flag(fold, "fold")
    solve(board)  # one table serves every move, and a board that is too large is refused here
    grade = grades(board)
    alike: dict[object, list[str]] = {}
    for move, child in board.children():
        alike.setdefault(child.canonical() if fold else move, []).append(move)
    rows = {}
    with progress("Tabulating", len(alike), "moves") as advance:
        for move, *others in alike.values():
            child = board.after(move)
            counts = census(child)
            total = sum(counts.games.values())
            rows[move] = [
                *([1 + len(others), " ".join([move, *others])] if fold else []),
                *counts.games.values(),
                total,
                *(games / total for games in counts.games.values()),
                *counts.chance.values(),
                grade[move],
                can_force(child, Player.O, Outcome.X_WINS),
            ]
            advance(1)
    columns = [
        *(["moves", "cells"] if fold else []),
        *_COUNTS,
        "games",
        *(f"{name}_{kind}" for kind in ("share", "chance") for name in _COUNTS),
        "grade",
        "hypothesis",
    ]
    names = [_place(board, move) for move in rows]
    index = names if fold and len(set(names)) == len(names) else list(rows)
    return pd.DataFrame(list(rows.values()), pd.Index(index, name="cell"), columns)


def _place(board: Board, cell: str) -> str:
    row, col = divmod(board.cells.index(cell), board.cols)
    if (2 * row + 1, 2 * col + 1) == (board.rows, board.cols):
        return "centre"
    return ("inner", "edge", "corner")[(row in (0, board.rows - 1)) + (col in (0, board.cols - 1))]


def games_by_length(board: Board = Board()) -> pd.DataFrame:
    """Games by their number of moves and outcome, with each length's chance in random play."""
    counts = census(board)
    rows = {
        length: {
            **{COLUMNS[outcome]: count for outcome, count in games.items()},
            "games": sum(games.values()),
            "chance": sum(counts.chance_by_length[length].values()),
        }
        for length, games in counts.games_by_length.items()
        if any(games.values())
    }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("length")


def positions_by_ply(board: Board = Board(), *, budget: int = limits.POSITIONS) -> pd.DataFrame:
    """Nodes, positions and classes after each number of moves. Classes are listed one by one."""
    classes = {position.canonical() for position in positions_within(board, budget)}
    plies = Counter(member.ply - board.ply for member in classes)
    counts = census(board)
    columns = {"nodes": counts.nodes_by_length, "positions": counts.positions_by_length}
    return pd.DataFrame(columns | {"classes": dict(sorted(plies.items()))}).rename_axis("ply")


def all_positions(board: Board = Board(), *, budget: int = limits.POSITIONS) -> pd.DataFrame:
    """A row for each position from `board` on, indexed by its text.

    `outcome` is missing while the game goes on. `canonical` names the position's class. `value` is
    X's result when both play to win. `hypothesis` says whether O can force X to win, and `soonest`
    in how many more moves. The last three columns count the games from there on.
    """
    found = positions_within(board, budget)
    score = lookup(SCORE, board)
    speed = pace(board, Player.O, Outcome.X_WINS, budget)
    kinds = {position: position.canonical() for position in found}
    facts: dict[Board, list[Any]] = {}  # by class, since all its members have the same
    with progress("Tabulating", len(found), "positions") as advance:
        for position in reversed(found):  # children before parents
            if (kind := kinds[position]) not in facts:
                below = [facts[kinds[child]][-3:] for _, child in position.children()]
                games = [*map(sum, zip(*below, strict=True))] or [
                    int(position.outcome is one) for one in Outcome
                ]
                needed = moves_needed(position, speed(position))
                result = int(np.sign(score(position) - DRAWN_SCORE))
                facts[kind] = [str(kind), result, needed is not None, needed, *games]
            advance(1)
    rows = [
        [p.ply, p.to_move.value, p.outcome.name if p.outcome else np.nan, *facts[kinds[p]]]
        for p in found
    ]
    columns = ["ply", "to_move", "outcome", "canonical", "value", "hypothesis", "soonest", *_COUNTS]
    table = pd.DataFrame(rows, pd.Index([*map(str, found)], name="board"), columns)
    return table.astype({"soonest": "Int64"})


def who_can_force(board: Board = Board()) -> pd.DataFrame:
    """For each outcome and each pair of outcomes: can X force it, and can O?"""
    forces = solve(board).can_force
    goals = {describe(goal): goal for goal in PLAIN_GOALS}
    columns = {str(p): [forces(board, p, goal) for goal in goals.values()] for p in Player}
    return pd.DataFrame(columns, pd.Index(list(goals), name="goal"))


def matchups(
    xs: Iterable[Strategy],
    os: Iterable[Strategy],
    board: Board = Board(),
    *,
    budget: int = limits.POSITIONS,
) -> pd.DataFrame:
    """The exact chance of each outcome for each strategy as X against each as O."""
    for given in xs, os:
        if isinstance(given, str) or not isinstance(given, Iterable):
            raise StrategyError(f"{quote(given)} is not a list of strategies", "put them in a list")
    rows = []
    for (x_name, x), (o_name, o) in product(_labelled(xs), _labelled(os)):
        result = play_out({Player.X: x, Player.O: o}, as_board(board), ~Outcome(0), budget)
        rows.append([x_name, o_name, *result.chance.values()])
    return pd.DataFrame(rows, columns=["x", "o", *_COUNTS]).set_index(["x", "o"])


def _labelled(given: Iterable[Strategy]) -> list[tuple[str, Strategy]]:
    """Each strategy with its name. Those that share one, as lambdas do, are numbered."""
    strategies = [as_strategy(strategy) for strategy in given]
    names = [name_of(strategy) for strategy in strategies]
    labels = [
        f"{n} {names[: i + 1].count(n)}" if names.count(n) > 1 else n for i, n in enumerate(names)
    ]
    return list(zip(labels, strategies, strict=True))


def atlas(
    cells: int = 16,
    *,
    also: tuple[int, int, int] | Iterable[tuple[int, int, int]] = (),
    budget: int | None = None,
    wrap: bool = False,
    basis: bool = False,
) -> pd.DataFrame:
    """Every empty board of at most `cells` cells, with rows ≤ cols and 2 ≤ k ≤ cols.

    `hypothesis`: can O force X to win? `x_can_lose`: can X force O to win? `value`: X's grade when
    both play to win. `also` adds boards as (rows, cols, k). A question that the search does not
    settle within `budget` nodes is left missing. With `wrap` the boards are tori, and a column
    says so. `basis` adds one for what settled the hypothesis: "argument", "table" or "search".
    """
    if limits.whole(cells, "cells", 2) > MAX_CELLS:
        raise LimitError(f"the search's limit is {MAX_CELLS} cells", "ask for fewer")
    basis = limits.flag(basis, "basis")
    sizes = {
        (rows, cols, k)
        for rows in range(1, cells + 1)
        for cols in range(rows, min(limits.SIDE, cells // rows) + 1)
        for k in range(2, cols + 1)
    }
    boards = {Board(*size, wrap=wrap) for size in [*sizes, *_as_sizes(also)]}

    found = []
    with progress("Atlas", len(boards), "boards") as advance:
        for board in sorted(boards, key=lambda board: (board.rows, board.cols, board.k)):
            found.append(_atlas_row(board, budget, basis))
            advance(1)
    columns = ["rows", "cols", "k", "hypothesis", "x_can_lose", "value", "basis"]
    table = pd.DataFrame(found, columns=columns).set_index(columns[:3])
    table = table if basis else table.drop(columns="basis")
    table = table.convert_dtypes() if table.isna().any(axis=None) else table
    table.attrs["wrap"] = wrap  # for a selection of columns; the column is for a file
    return table.assign(wrap=True) if wrap else table


def _atlas_row(board: Board, budget: int | None, with_basis: bool) -> list[object]:
    def ask(player: Player, goal: Outcome) -> bool | None:
        with suppress(LimitError):
            return can_force(board, player, goal, budget=budget)
        return None

    holds, basis = (
        _with_basis(board, budget) if with_basis else (ask(Player.O, Outcome.X_WINS), None)
    )
    reverse = False if holds else ask(Player.X, Outcome.O_WINS)
    wins = ask(Player.X, Outcome.X_WINS)
    loses = wins is False and ask(Player.O, Outcome.O_WINS)
    grade = None if wins is None or loses is None else wins - loses
    return [board.rows, board.cols, board.k, holds, reverse, grade, basis]


def _with_basis(board: Board, budget: int | None) -> tuple[bool | None, str | None]:
    """The hypothesis, and what settles it. Unlike `can_force`, this never spares a table."""
    claim = Claim(board, Player.O, Outcome.X_WINS, budget)
    if plan := plan_for(board, Player.O, Outcome.X_WINS):
        return plan.prover is Player.O, "argument"
    try:
        return claim.holds_at(board), claim.method
    except LimitError:
        return None, None


def _as_sizes(also: Any) -> list[Any]:
    """One (rows, cols, k), or several."""
    sizes = list(also) if isinstance(also, Iterable) else [also]
    sizes = [sizes] if sizes and all(isinstance(x, Integral) for x in sizes) else sizes
    for size in sizes:
        if isinstance(size, str) or not isinstance(size, Sized) or not 2 <= len(size) <= 4:
            raise TictacError(
                f"{quote(size)} is not a size", "give (rows, cols, k), as in (5, 6, 3)"
            )
    return sizes

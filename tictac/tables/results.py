"""The one account of what is known, from the files that lie with the notebooks."""

from collections import defaultdict
from itertools import groupby
from pathlib import Path
from typing import Any

import pandas as pd

from tictac.support import files, limits
from tictac.support.errors import TictacError, quote

_KNOWN = dict.fromkeys(["boards", "k", "answer", "rests_on", "where"], "str")
_SIZE = dict.fromkeys(["k", "rows", "cols"], "int")
_PROGRAMS = {"tictac", "solve.c", "check.py"}
_SECTIONS = {
    "two programs": "notebooks/09-large-boards.ipynb#Two-programs-settle-6x6",
    "a certificate": "notebooks/09-large-boards.ipynb#One-odd-board-has-a-certificate",
}


def _stored(name: str, needed: dict[str, str], cure: str = "restore it") -> pd.DataFrame:
    """`needed` gives the type of each column that the file must have."""
    try:
        path = files.notebooks_folder() / name
        # Blank lines keep their numbers, so that a row can be linked to.
        table = pd.read_csv(path, encoding="utf-8", skip_blank_lines=False).dropna(how="all")
        if not (missing := [column for column in needed if column not in table]):
            return table.astype(needed)
    except (ValueError, TypeError) as error:
        raise TictacError(f"cannot read notebooks/{name}: {str(error).strip()}", cure) from None
    cause = f"notebooks/{name} has no column {missing[0]!r}, among {quote(list(table))}"
    raise TictacError(cause, cure)


def stored_atlas() -> pd.DataFrame:
    """What `tictac atlas` computed, which takes too long to repeat."""
    needed = _SIZE | {"hypothesis": "boolean", "basis": "object"}
    return _stored("atlas.csv", needed, "make it anew, with --basis")


def earlier_atlas(path: Path, wrap: bool) -> pd.DataFrame | None:
    """The answers in a file to which `tictac atlas` is to add; None if it has none."""
    if not (path.is_file() and path.stat().st_size):
        return None
    name, cure = quote(str(path)), "name another file to write"
    types = dict.fromkeys(["hypothesis", "x_can_lose", "wrap"], "boolean")
    types |= _SIZE | {"value": "Int64", "basis": "string"}
    try:
        table = pd.read_csv(path, encoding="utf-8", index_col=False).dropna(how="all")
        table = table.astype({column: types[column] for column in table.columns})
    except (ValueError, TypeError, OSError) as error:
        raise TictacError(
            f"cannot read {name}: {str(error).strip()}", f"mend it, or {cure}"
        ) from None
    table = table.set_index(["rows", "cols", "k"])
    for rows, cols, k in table.index[table.index.duplicated()]:
        raise TictacError(f"{name} has {rows}×{cols} with k={k} twice", f"mend it, or {cure}")
    are_tori = table["wrap"].fillna(False) if "wrap" in table else [False] * len(table)
    if any(is_torus != wrap for is_torus in are_tori):
        theirs, ours = ("flat boards", "tori") if wrap else ("tori", "flat boards")
        raise TictacError(f"{name} has {theirs}, and this run is of {ours}", cure)
    return table if len(table) else None


def known() -> pd.DataFrame:
    """Whether O can force X to win, for each family of boards, and what that rests on.

    `where` links to the proof or the run, from the project's root. A family is "open" if it has
    no proof, though `explain` may settle some of its boards. This solves nothing.
    """
    groups: dict[Any, list[Any]] = defaultdict(list)
    where: dict[Any, str] = {}
    by_board: Any = _finished_runs().groupby(["wrap", *_SIZE])
    for (wrap, k, rows, cols), runs in by_board:
        answer, *others = set(runs["answer"])
        if others or answer not in ("yes", "no"):
            cause = f"the runs on {rows}×{cols} with k={k} say {sorted({answer, *others})}"
            raise TictacError(cause, "each answer must be the same yes or no, or empty")
        basis = _basis(set(runs["program"]), rows * cols)
        groups[wrap, k, answer, basis].append((rows, cols))
        # A long run comes after the atlas, and has the command that repeats it.
        where.setdefault((wrap, k, answer, basis), _SECTIONS.get(basis, runs["where"].iloc[-1]))
    found = [
        ["torus " * bool(wrap) + _listed(sizes), str(k), *finding, where[wrap, k, *finding]]
        for (wrap, k, *finding), sizes in groups.items()
    ]
    families = _stored("evidence/families.csv", _KNOWN)[list(_KNOWN)].to_numpy().tolist()
    open_last = sorted(families + found, key=lambda row: row[2] == "open")
    return pd.DataFrame(open_last, columns=list(_KNOWN))


def _finished_runs() -> pd.DataFrame:
    """The long runs, and the boards of the atlas that no argument or family settles."""
    atlas = stored_atlas()
    atlas = atlas[atlas["basis"].isin(["table", "search"])]
    answers = atlas["hypothesis"].map({True: "yes", False: "no"})
    atlas = atlas.assign(wrap=atlas.get("wrap", False), program="tictac", answer=answers)
    needed = _SIZE | {"wrap": "boolean", "program": "str", "answer": "object"}
    runs = _stored("evidence/runs.csv", needed)
    if unknown := set(runs["program"]) - _PROGRAMS:  # or a misspelt one would be a second opinion
        raise TictacError(f"a run's program is {unknown.pop()!r}", f"use {sorted(_PROGRAMS)}")
    for name, table in ("atlas.csv", atlas), ("evidence/runs.csv", runs):
        for row in table[table["wrap"].isna()].itertuples():
            cause = f"notebooks/{name} does not say whether {row.rows}×{row.cols} is a torus"
            raise TictacError(cause, "write True or False under wrap")
        table["where"] = [f"notebooks/{name}#row={n + 2}" for n in table.index]  # the header is 1
    finished = pd.concat([atlas, runs], ignore_index=True).dropna(subset="answer")
    sides = finished[["rows", "cols"]]  # 4×3 is the same game as 3×4
    finished = finished.assign(rows=sides.min(axis=1), cols=sides.max(axis=1))
    is_single_row = (finished["rows"] == 1) & (finished["k"] == 2) & ~finished["wrap"].astype(bool)
    return finished[~(is_single_row & (finished["answer"] == "yes"))]  # which a family covers


def _basis(programs: set[str], cells: int) -> str:
    """What an answer rests on."""
    if "check.py" in programs:
        return "a certificate"
    if programs == {"tictac"}:
        return "every position solved" if cells <= limits.TABLE_CELLS else "our search alone"
    return "two programs" if "tictac" in programs else "solve.c alone"


def _listed(sizes: list[tuple[int, int]]) -> str:
    """Sorted sizes as text, in which four or more in a row become a range."""
    parts = []
    for _, run in groupby(enumerate(sizes), lambda x: (x[1][0], x[1][1] - x[0])):
        names = [f"{rows}×{cols}" for _, (rows, cols) in run]
        parts += [f"{names[0]} to {names[-1]}"] if len(names) > 3 else names
    return ", ".join(parts)

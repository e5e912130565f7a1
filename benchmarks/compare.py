"""Time tictac and its peers on the same work, check that they agree, and print the ratios.

Needs Linux, a C compiler and the `bench` extra. docs/performance.md explains the method.
"""

import json
import os
import subprocess
import sys
import tempfile
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np

from tictac import Board, Outcome, Player
from tictac.engine.sweeps import GOALS, Table

HERE = Path(__file__).resolve().parent
PATIENCE, OURS = 20, 1800  # seconds before a peer is stopped; and before a long search is
Size = tuple[int, int, int]


class Run(NamedTuple):
    seconds: float
    megabytes: float
    answer: object

    def __str__(self) -> str:
        time = f"{self.seconds:.2f} s" if self.seconds >= 1 else f"{1000 * self.seconds:.3g} ms"
        return f"{time}, {self.megabytes:,.0f} MB"


@cache
def measure(job: str, size: Size, folder: Path, patience: int = PATIENCE) -> Run | None:
    """The median of five fresh processes, or of one if it takes over 1 s. None if stopped."""
    command = [sys.executable, str(HERE / "jobs.py"), job, *map(str, size), str(folder)]
    runs: list[Run] = []
    while len(runs) < 5 and not (runs and runs[0].seconds > 1):
        try:
            with tempfile.TemporaryDirectory() as empty:  # so that Numba compiles every time
                env = os.environ | {"NUMBA_CACHE_DIR": empty}
                runs.append(
                    Run(**json.loads(subprocess.check_output(command, timeout=patience, env=env)))
                )
        except subprocess.TimeoutExpired:
            return None
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def versus(ours: Run | None, theirs: Run | None) -> str:
    assert ours
    if theirs is None:
        return f"stopped after {PATIENCE} s"
    if theirs.answer != ours.answer:
        sys.exit(f"The answers differ: {ours.answer} and {theirs.answer}")
    ratio = theirs.seconds / ours.seconds
    return f"{theirs} (**{ratio:,.0f}×**)" if ratio >= 10 else f"{theirs} (**{ratio:.2g}×**)"


def agreement(size: Size, folder: Path) -> int:
    """Compare the peer's table with ours at each unfinished position. Returns their number."""
    theirs, ours = np.fromfile(folder / "table", np.int8), Table(GOALS, Board(*size))
    top, bottom = ours.layout.halves
    compared = 0
    for (a, b), block in ours.blocks.items():
        peer = theirs[top.groups[a][:, None] + 3**top.cells * bottom.groups[b]]
        bits = block >> Outcome.X_WINS.value & 1, block >> (~Outcome.O_WINS).value & 1
        for_x = (bits[0] + bits[1]).astype(int) - 1
        value = for_x if ours.layout.players[sum(a + b) % 2] is Player.X else -for_x
        if (value != peer - 2)[peer > 0].any():
            sys.exit(f"The tables differ on {size}")
        compared += int(np.count_nonzero(peer))
    return compared


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def name(size: Size) -> str:
    return "{}×{}, k={}".format(*size)


def report(folder: Path) -> None:
    heading("Every position", "Board", "tictac", "Peer", "Its time", "Values compared")
    for size, job, peer in [
        ((3, 3, 3), "minimax_solver", "OpenSpiel"),
        ((3, 4, 3), "minimax_solver", "OpenSpiel"),
        ((3, 3, 3), "plain_c", "C"),
        ((3, 4, 3), "plain_c", "C"),
        ((4, 4, 4), "plain_c", "C"),
    ]:
        ours, theirs = measure("solve", size, folder), measure(job, size, folder)
        compared = agreement(size, folder) if theirs else 0
        row(name(size), ours, peer, versus(ours, theirs), f"{compared:,}")

    heading("The root alone", "Board", "tictac", "OpenSpiel", "easyAI")
    for size in (3, 3, 3), (3, 4, 3), (3, 4, 4), (3, 5, 3), (4, 4, 3), (4, 4, 4), (4, 4, 2):
        ours, spiel = measure("root", size, folder), measure("alpha_beta", size, folder)
        easy = filter(None, (measure(job, size, folder) for job in ("easy_negamax", "easy_solver")))
        row(name(size), ours, versus(ours, spiel), versus(ours, min(easy, default=None)))

    heading("Large boards", "Board", "Question", "tictac", "The C program")
    with_three = [(rows, cols, 3) for rows, cols in [(4, 6), (5, 5), (4, 7), (5, 6), (6, 6)]]
    for size in *with_three, (5, 5, 4), (5, 5, 5), (4, 6, 4), (6, 6, 5):
        ours = measure("hypothesis", size, folder, OURS)
        patience = OURS if size in with_three else PATIENCE
        slow = size == (6, 6, 3) and "--all" not in sys.argv
        peer = (
            "only with `--all`"
            if slow
            else versus(ours, measure("search_c", size, folder, patience))
        )
        answer = "yes" if ours and ours.answer else "no"
        row(name(size), f"O can force X to win: {answer}", ours, peer)
    for size in (5, 5, 4), (5, 6, 4):
        ours = measure("root", size, folder, OURS)
        result = {1: "X wins", 0: "a draw", -1: "O wins"}[cast(int, ours and ours.answer)]
        row(name(size), f"best play: {result}", ours, "")

    heading("A verdict with its reason", "Board", "can_force", "explain, in words")
    for size in (5, 5, 3), (6, 6, 3):
        ours = measure("hypothesis", size, folder, OURS)
        row(name(size), ours, versus(ours, measure("reason", size, folder, OURS)))

    heading("Counting, and the second core", "Board", "solve", "on one core", "census")
    for size in (4, 4, 4), (3, 6, 3), (4, 5, 4):
        ours, counted = measure("solve", size, folder), measure("census", size, folder)
        assert ours and counted
        threaded = size != (4, 4, 4)  # below 17 cells, threads cost more than they save
        alone = versus(ours, measure("solve_one_core", size, folder)) if threaded else "the same"
        row(name(size), ours, alone, f"{counted} (**{counted.seconds / ours.seconds:.2g}×**)")

    heading("Other work", "Work", "Time")
    for job, size, words in [
        ("first_verdict", (3, 3, 3), "`import tictac` and the verdict"),
        ("torus", (6, 6, 3), "whether O can force X to win on a torus"),
        ("question", (4, 4, 4), "`grades` of a solved position"),
        ("proof", (4, 4, 3), "`prove(…, smallest=False)` and `check`"),
        ("proof", (4, 4, 4), "`prove(…, smallest=False)` and `check`"),
        ("all_games", (3, 3, 3), "`games`, all of them"),
        ("export", (3, 3, 3), "`export_tree`, the whole tree"),
        ("drawing", (3, 3, 3), "`draw_tree` to depth 3 (586 boards), saved as PNG"),
        ("clicks", (4, 4, 4), "a click in `explore` or `play`, without the browser"),
        ("early_reasons", (3, 4, 3), "`explain` in words, for six goals in the first four moves"),
        ("early_clicks", (3, 4, 3), "each of the first three clicks in `explore`"),
    ]:
        run = measure(job, size, folder, OURS)
        row(f"{words}; {name(size)}", run.answer if run and isinstance(run.answer, str) else run)


if __name__ == "__main__":
    if not (find_spec("pyspiel") and find_spec("easyAI")):
        sys.exit('The peers are missing. Install them with: pip install -e ".[bench]"')
    os.environ["TQDM_DISABLE"] = "1"
    with tempfile.TemporaryDirectory() as scratch:
        for source in HERE / "baseline.c", HERE.parent / "notebooks" / "evidence" / "solve.c":
            options = ["-O3", "-march=native", "-shared", "-fPIC"]
            subprocess.check_call(["cc", *options, source, "-o", f"{scratch}/{source.stem}.so"])
        report(Path(scratch))

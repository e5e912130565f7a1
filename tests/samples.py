"""The boards on which fast code is compared with slow, and helpers that several tests share."""

import io
import json
import os
import re
from itertools import product
from pathlib import Path
from random import Random

import pytest

from tictac import Board, Outcome
from tictac.engine.search.arguments import by_argument

ROOT = Path(__file__).parent.parent
PHONES = [320, 344, 360, 375, 384, 390, 393, 402, 412, 430, 440]  # widths, in pixels
X, DRAW, O = Outcome  # noqa: E741
GOALS = [Outcome(value) for value in range(8)]
SMALL = [
    Board(rows, cols, k, first)
    for rows, cols in [(1, 1), (1, 2), (1, 5), (1, 7), (4, 1), (2, 2), (2, 3), (3, 2), (2, 4)]
    for k in range(1, min(5, max(rows, cols) + 2))
    for first in "XO"
] + [Board(), Board(first="O"), Board(k=1), Board(k=2)]


def posix_only(need):
    return pytest.mark.skipif(os.name != "posix", reason=f"it needs {need}, as POSIX has")


def middle_game(rows, cols, k, empty, seed, first=None):
    chance = Random(seed)
    while True:
        board = Board(rows, cols, k, first or chance.choice("XO"))
        while len(board.moves) > empty:
            board = board.after(chance.choice(board.moves))
        if board.moves:
            return board


MIDDLE = [
    middle_game(*size, empty, seed)
    for size in [
        (3, 4, 3),
        (4, 3, 3),
        (4, 4, 3),
        (4, 4, 4),
        (4, 5, 4),
        (3, 6, 3),
        (6, 6, 4),
        (9, 9, 6),
    ]
    for seed, empty in enumerate((7, 8))
]


def random_rules(seed, sizes=((3, 3), (2, 4), (4, 2), (2, 3), (1, 7))):
    """A board with random holes and lines; and those, as numbers of cells."""
    chance = Random(seed)
    rows, cols = chance.choice(sizes)
    names = Board(rows, cols).cells
    holes = chance.sample(range(len(names)), chance.randint(1 if len(names) == 9 else 0, 2))
    lengths = chance.choices([1, 2, 3, 4, 5], [1, 8, 12, 4, 1], k=chance.randint(0, 9))
    lines = [chance.sample(range(len(names)), length) for length in lengths]
    if seed % 3 == 0:  # keep the half turn as a symmetry
        holes = list({n for hole in holes[:1] for n in (hole, len(names) - 1 - hole)})
        lines += [[len(names) - 1 - n for n in line] for line in lines]
    named = {"holes": [names[n] for n in holes], "lines": [[names[n] for n in x] for x in lines]}
    return Board(rows, cols, first=chance.choice("XO"), **named), holes, lines


OTHER = [
    *(random_rules(seed)[0] for seed in range(24)),
    Board(2, 3, wrap=True),
    Board(2, 4, 2, wrap=True, holes="a1"),
    Board(wrap=True, holes="b1"),
    Board(holes="b2"),
    Board(1, 2, holes="a1 b1"),
]


def one_of_each_class(boards):
    """Not the canonical members, so that a fault in the handling of symmetry still shows."""
    return list({board.canonical(): board for board in boards}.values())


def argued(board, goal, rules):
    """Can the side to move force the goal? None if no argument says."""
    found = by_argument(board, goal, rules)
    return found and found.prover is board.to_move


def saved(figure, kind="svg", **options):
    figure.savefig(file := io.BytesIO(), format=kind, **options)
    return file.getvalue()


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def prose(path):
    """A file's text; of a notebook, its Markdown cells and outputs."""
    text = path.read_text("utf-8")
    if path.suffix != ".ipynb":
        return text
    cells = json.loads(text)["cells"]
    parts = [cell["source"] for cell in cells if cell["cell_type"] == "markdown"]
    parts += [
        x.get("data", {}).get("text/markdown", "") for c in cells for x in c.get("outputs", ())
    ]
    return "\n".join(map("".join, parts))


def links():
    """Each link within the project: its page, the file that it names, and its anchor."""
    patterns = "README.md", "docs/*.md", "figures/README.md", "notebooks/0*.ipynb"
    for source in (path for pattern in patterns for path in sorted(ROOT.glob(pattern))):
        link = r"""(?:\]\(|<img src=")(?!http)([^)#"]*)#?([^)"]*)[)"]"""
        for name, anchor in re.findall(link, prose(source)):
            yield source, (source.parent / name).resolve() if name else source, anchor


def box(*sides):
    """Its floors side by side, as a board with lines of its own."""
    points = set(product(*map(range, sides)))
    runs = {
        frozenset(tuple(p + n * d for p, d in zip(mid, step, strict=True)) for n in (-1, 0, 1))
        for mid, step in product(points, product((-1, 0, 1), repeat=3))
    }
    floors, rows, cols = sides
    lines = [run for run in runs if len(run) == 3 and run <= points]
    return Board(rows, floors * cols, lines=[[(y, cols * z + x) for z, y, x in r] for r in lines])

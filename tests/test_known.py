"""`tables.known()` agrees with the arguments, the atlas, the runs and the README."""

import re
import shutil
from itertools import product

import pandas as pd
import pytest
from samples import ROOT, X, box, prose

from tictac import Board, TictacError, can_force, explain, figures, tables
from tictac.engine.claims import Claim
from tictac.support import files
from tictac.tables.results import stored_atlas

KNOWN = tables.known()


def crowding(m, n, k):
    return len(Board(m, n, k).lines) / 2**k


# Which sizes belong to each family. The first words of its name are enough.
FLAT = {
    "3×3": lambda m, n, k: (m, n, k) == (3, 3, 3),
    "flat, odd": lambda m, n, k: m * n % 2 and k > (max(m, n) + 1) / 2,
    "flat, with a side": lambda m, n, k: min(m, n) < k >= 3,
    "flat, of any size": lambda m, n, k: k >= 9,
    "crowding": lambda m, n, k: crowding(m, n, k) < 1 / (1 + m * n % 2),
    "flat, even": lambda m, n, k: k == 2 and m * n % 2 == 0 and min(m, n) >= 2,
}
SIZES = list(product((1, 2, 3, 4, 5, 10, 13), (3, 4, 7, 12, 26), (2, 3, 4, 7, 9, 12)))
MEMBERS = {name: [Board(*s) for s in SIZES if has(*s)][::3] for name, has in FLAT.items()} | {
    "even tori with sides of 3": [
        Board(*size, wrap=True) for size in [(3, 4), (4, 6), (8, 12), (7, 10), (20, 14)]
    ],
    "the 3×3 torus": [Board(wrap=True)],
    "the 4×5 torus": [Board(4, 5, 4, wrap=True)],
    "even boxes": [box(3, 3, 4), box(4, 4, 4)],
    "the 3×3×3 cube": [box(3, 3, 3)],
}


def row_of(name):
    (row,) = KNOWN[
        KNOWN.boards.str.startswith(name) & KNOWN.rests_on.str.contains("hand")
    ].itertuples()
    return row


def sizes_in(text):
    """Those that a row lists, with its ranges written out."""
    for m, n, last in re.findall(r"(\d+)×(\d+)(?: to \d+×(\d+))?", text):
        yield from ((int(m), cols) for cols in range(int(n), int(last or n) + 1))


# These proofs are in the notebooks alone, and `explain` does not know them.
SOLVED = {
    "single rows": [Board(1, n, 2) for n in (3, 5, *range(7, 14))],
    "tori of 3": [Board(m, n, 2, wrap=True) for m, n in [(1, 3), (1, 4), (2, 2), (3, 3), (3, 5)]],
}


@pytest.mark.parametrize("name", SOLVED)
def test_a_table_gives_each_other_familys_answer(name):
    assert row_of(name).answer == "yes" and all(can_force(x, "O", X) for x in SOLVED[name])


@pytest.mark.parametrize("name", MEMBERS)
def test_an_argument_gives_each_familys_answer(name):
    assert len(MEMBERS | SOLVED) == KNOWN.rests_on.str.contains("hand").sum() and MEMBERS[name]
    for board in MEMBERS[name]:
        reason = explain(board, budget=1)
        assert reason.basis == "argument" and reason.holds == (row_of(name).answer == "yes"), board


def test_every_board_of_the_atlas_is_in_a_row_and_contradicts_none():
    listed = {
        (*size, int(row.k)): row
        for row in KNOWN.itertuples()
        if re.search("csv|certificate|Two-programs", row.where) and "tor" not in row.boards
        for size in sizes_in(row.boards)
    }
    for m, n, k, holds, _, _, basis in stored_atlas().dropna(subset="basis").to_numpy():
        rows = [row_of(name) for name, has in FLAT.items() if has(m, n, k)]
        assert bool(rows) == (basis == "argument"), (m, n, k)
        if (m, k) == (1, 2) and n not in (2, 4, 6):
            rows = [row_of("single rows")]
        for row in rows or [listed.pop((m, n, k))]:
            assert row.answer == ("yes" if holds else "no"), (m, n, k)
    assert not listed


def test_what_each_large_board_rests_on():
    three = KNOWN[KNOWN.k == "3"].groupby("rests_on").boards.agg(list)
    assert three["a certificate"] == ["5×5"]
    assert three["two programs"] == ["3×7 to 3×10, 4×6, 4×7, 4×8, 5×6, 6×6"]
    assert set(KNOWN.query("rests_on == 'two programs'")["where"].str[-23:]) == {
        "Two-programs-settle-6x6"
    }
    assert KNOWN[KNOWN.boards.str.contains("1×")].boards.tolist() == ["1×6"]
    assert three["our search alone"] == ["3×11, 3×12, 4×9, 5×7", "torus 3×7, 5×5"]


def test_the_examples_of_open_boards_are_settled_by_no_argument_and_no_run():
    settled = stored_atlas().dropna(subset="basis").set_index(["rows", "cols", "k"]).index
    for row in KNOWN[KNOWN.answer == "open"].itertuples():
        for size, k in product(sizes_in(row.boards), map(int, re.findall(r"^\d|4", row.k))):
            board = Board(*size, k, wrap="tori" in row.boards)
            board = box(3, 3, 5) if "boxes" in row.boards else board
            assert Claim(board, "O", X).within(board, 0) is None
            assert board.wrap or "boxes" in row.boards or (*size, k) not in settled


def test_each_open_row_has_a_section_that_names_its_example():
    notebook = prose(ROOT / "notebooks/09-large-boards.ipynb")
    sections = {x.split("\n")[0].replace(" ", "-"): x for x in notebook.split("\n### ")}
    rows = KNOWN[KNOWN.answer == "open"]
    assert rows["where"].is_unique and len(rows) == 6
    for row in rows.itertuples():
        section = sections[row.where.partition("#")[2]]
        assert all(example in section for example in re.findall(r"\d[\d×]+", row.boards))


@pytest.mark.slow
@pytest.mark.parametrize(("size", "positions"), [((6, 6, 5), 10), ((8, 8, 6), 2902)])
def test_the_boards_just_over_the_bound(size, positions):
    """By a program apart from the notebook's, which weighs every position afresh."""
    rows, cols, k = size
    board = Board(*size)
    lines = [sum(1 << board.cells.index(cell) for cell in line) for line in board.lines]
    waiting, seen = [(0, 0)], set()
    while waiting:
        xs, os = waiting.pop()
        live = {line: 2 ** (line & xs).bit_count() for line in lines if not line & os}
        if sum(live.values()) >= 2**k and (xs, os) not in seen:
            seen.add((xs, os))
            empty = [1 << n for n in range(rows * cols) if not (xs | os) >> n & 1]
            mine = min(empty, key=lambda cell: sum(live[x] for x in live if x & cell))
            assert all(line & ~(xs | mine) for line in lines)
            waiting += [(xs | mine, os | reply) for reply in empty if reply != mine]
    assert len(seen) == positions
    assert KNOWN.query(f"boards == '{rows}×{cols}' and k == '{k}'").answer.tolist() == ["no"]


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """A copy of the files that `known` reads."""
    (tmp_path / "evidence").mkdir()
    for name in "atlas.csv", "evidence/runs.csv", "evidence/families.csv":
        shutil.copy(ROOT / "notebooks" / name, tmp_path / name)
    monkeypatch.setattr(files, "notebooks_folder", lambda: tmp_path)
    return tmp_path


def test_a_run_counts_only_if_it_has_an_answer_that_no_other_contradicts(stored):
    def after(row):
        (stored / "evidence/runs.csv").write_text(runs + row, encoding="utf-8")
        return tables.known()

    runs = (stored / "evidence/runs.csv").read_text("utf-8")
    assert after("5,8,3,False,solve.c,,./solve 5 8 3,killed").equals(KNOWN)
    finished = after("5,8,3,False,solve.c,yes,./solve 5 8 3,")
    assert finished.query("rests_on == 'solve.c alone'").boards.tolist() == ["5×8"]
    assert after("8,5,3,False,solve.c,yes,./solve 8 5 3,").equals(finished)
    for row, cause in [
        ("5,8,3,False,solve.c,Killed,,", "the runs on 5×8"),
        ("3,4,3,False,solve.c,no,,", "the runs on 3×4"),
        ("4,3,3,False,solve.c,no,,", "the runs on 3×4"),
        ("3,4,3,,solve.c,no,,", "whether 3×4 is a torus; write True or False"),
        ("3,11,3,False,Tictac,yes,,", "program is 'Tictac'"),
        ("5,seven,3,False,solve.c,yes,,", "cannot read.*'seven'"),
        ("5,8,3,no,solve.c,yes,,", "cannot read"),
    ]:
        with pytest.raises(TictacError, match=cause):
            after(row)


@pytest.mark.parametrize(
    ("name", "column"),
    [("atlas.csv", "basis"), ("evidence/runs.csv", "answer"), ("evidence/families.csv", "where")],
)
def test_a_file_that_lacks_a_column_is_refused_by_its_name(name, column, stored):
    pd.read_csv(stored / name).drop(columns=column).to_csv(stored / name, index=False)
    with pytest.raises(TictacError, match=f"{name} has no column '{column}'"):
        tables.known()


def test_an_atlas_of_tori_gives_rows_of_tori(stored):
    tables.atlas(12, wrap=True, basis=True).to_csv(stored / "atlas.csv")
    solved = tables.known().query("rests_on == 'every position solved'").boards
    assert len(solved) > 3 and solved.str.startswith("torus").all()


def test_every_link_lands_on_a_heading_or_a_file():
    for link in KNOWN["where"]:
        name, _, anchor = link.partition("#")
        headings = [x.replace(" ", "-") for x in re.findall(r"(?m)^#+ (.*)", prose(ROOT / name))]
        assert anchor in headings or name.endswith(".csv"), link


def test_a_computed_row_links_to_the_line_of_its_first_board():
    computed = KNOWN[KNOWN["where"].str.contains(".csv#row=")]
    assert len(computed) > 5
    for row in computed.itertuples():
        name, number = row.where.split("#row=")
        rows, cols = next(sizes_in(row.boards))
        line = prose(ROOT / name).splitlines()[int(number) - 1]
        assert line.startswith(f"{rows},{cols},{row.k},{'True' * ('torus' in row.boards)}"), row


def test_the_readmes_rows_are_rows_of_the_table():
    pattern = r"(?m)^\| \[(.*)\]\((.*)\) \| (.*) \| \**(\w+)\** \| ?(.*?) ?\|$"
    short = re.findall(pattern, text := prose(ROOT / "README.md"))
    assert len(short) == text.count("\n| [") > 6
    rows = KNOWN[["boards", "where", "k", "answer", "rests_on"]].itertuples(index=False)
    assert set(short) <= set(map(tuple, rows))


def test_the_atlas_shows_as_settled_a_board_that_an_argument_settles():
    def unknown(query):
        texts = figures.atlas(stored_atlas().query(query)).axes[0].texts
        return sum(text.get_text() == "?" for text in texts)

    assert unknown("k == 4 and rows <= 3 and cols <= 10") == 0  # it lacks 3×9 and 3×10
    assert unknown("k == 4 and rows == 4 and cols >= 4 or k == 4 and rows == 5") > 1

from fractions import Fraction as F

import pandas as pd
import pytest
from samples import ROOT, O

from tictac import (
    Board,
    LimitError,
    StrategyError,
    TictacError,
    can_force,
    openings,
    tables,
)
from tictac.strategies import anywhere, loser, winner
from tictac.tables.results import stored_atlas

COUNTS = ["x_wins", "draws", "o_wins"]


def test_openings():
    table = openings(fold=True)
    assert list(table.index) == ["corner", "edge", "centre"] and list(table.moves) == [4, 4, 1]
    assert table[COUNTS].to_numpy().tolist() == [
        [14652, 5184, 7896],
        [14232, 5184, 10176],
        [15648, 4608, 5616],
    ]
    assert table[[f"{name}_chance" for name in COUNTS]].to_numpy().tolist() == [
        [F(17, 28), F(9, 70), F(37, 140)],
        [F(15, 28), F(9, 70), F(47, 140)],
        [F(97, 140), F(4, 35), F(27, 140)],
    ]
    assert list(table.hypothesis) == [True, True, False]
    assert table.x_wins_share["centre"] == 15648 / 25872
    assert "97/140" in table.to_csv() and "97/140" in table.to_latex()
    assert tuple(openings(Board()).index) == Board().moves


def test_openings_of_other_positions():
    assert openings(Board.parse("XX./OO./...")).loc["c1", [*COUNTS, "grade"]].tolist() == [
        1,
        0,
        0,
        1,
    ]
    assert list(openings(Board(3, 4), fold=True).index) == ["a1", "b1", "a2", "b2"]
    assert openings(Board(4, 4, 4)).games.sum() == 15_038_733_958_272
    finished = openings(Board.parse("XXX/OO./..."))
    assert finished.empty and list(finished) == list(openings())


def test_lengths_plies_and_powers():
    lengths, plies = tables.games_by_length(), tables.positions_by_ply()
    assert lengths.games.to_dict() == {5: 1440, 6: 5328, 7: 47952, 8: 72576, 9: 127872}
    assert lengths.chance.sum() == 1
    assert list(plies.positions) == [1, 9, 72, 252, 756, 1260, 1520, 1140, 390, 78]
    assert list(plies.classes) == [1, 3, 12, 38, 108, 174, 204, 153, 57, 15]
    assert tables.who_can_force().to_numpy().tolist() == [[False] * 2] * 3 + [[True] * 2] * 3
    assert tables.who_can_force(Board(3, 4)).loc["a win for O"].tolist() == [False, False]
    assert tables.who_can_force(Board.parse("XX./OO./...")).loc["a win for X", "X"]


@pytest.mark.slow
def test_matchups():
    table = tables.matchups([winner, anywhere], iter([winner, loser, anywhere]))
    assert table.loc["winner", "winner"].tolist() == [0, 1, 0]
    assert table.loc["anywhere", "loser"].tolist() == [F(944, 945), F(1, 945), 0]
    assert table.loc["anywhere", "anywhere"].tolist() == [F(737, 1260), F(8, 63), F(121, 420)]
    with pytest.raises(StrategyError, match="list"):
        tables.matchups(winner, winner)


def test_the_stored_atlas_is_what_the_engine_computes():
    stored, fresh = (
        stored_atlas().set_index(["rows", "cols", "k"]),
        tables.atlas(14, basis=True),
    )
    pd.testing.assert_frame_equal(stored.loc[fresh.index, list(fresh)], fresh, check_dtype=False)
    sizes = {(r, c, k) for r in range(1, 6) for c in range(r, 25 // r + 1) for k in range(2, c + 1)}
    assert sizes < set(stored.index) and stored.hypothesis[5, 5, 3] and stored.hypothesis[5, 6, 3]
    even = [
        (r, c, 3)
        for r in range(1, 7)
        for c in range(max(r, 3), 27)
        if r * c <= 36 and r * c % 2 == 0
    ]
    assert stored.hypothesis[even].tolist() == [rows >= 3 for rows, _, _ in even]
    assert stored.hypothesis[3, 6, 3] and not stored.hypothesis[4, 5, 4]
    assert stored.x_can_lose[3, 6, 2] == can_force(Board(3, 6, 2), "X", O)
    with pytest.raises(LimitError):
        tables.atlas(37)


def test_nameless_strategies_get_rows_that_can_be_told_apart():
    table = tables.matchups([lambda b: b.moves[0], lambda b: b.moves[-1], winner], [loser])
    assert [x for x, _ in table.index] == ["your function 1", "your function 2", "winner"]


def test_an_atlas_of_tori_and_what_settled_each_board():
    table = tables.atlas(9, also=[(3, 7, 3)], basis=True)
    assert [table.basis[size] for size in [(3, 3, 3), (3, 3, 2), (3, 7, 3)]] == [
        "argument",
        "table",
        "search",
    ]
    assert table.drop(columns="basis").head(-1).equals(tables.atlas(9))
    tori = tables.atlas(12, wrap=True)
    assert tori.x_can_lose[3, 3, 3] and tori.hypothesis[3, 4, 3] and not table.x_can_lose[3, 3, 3]


def test_the_printed_table_of_openings_adds_up():
    text = (ROOT / "figures" / "tables" / "openings.md").read_text(encoding="utf-8")
    assert "| Games | 110,928 | 118,368 | 25,872 | 255,168 |" in text
    assert "| X wins, chance | 60.7% | 53.6% | 69.3% | 58.5% |" in text


def test_one_more_board_for_the_atlas_needs_no_list():
    assert tables.atlas(4, also=(3, 3, 3)).equals(tables.atlas(4, also=[(3, 3, 3)]))
    for wrong in 3, "3,3,3", [(3,)], [(3, 3, 3), 4]:
        with pytest.raises(TictacError, match=r"\(rows, cols, k\)"):
            tables.atlas(4, also=wrong)


@pytest.mark.parametrize("table", [tables.all_positions, tables.positions_by_ply])
def test_a_refusal_names_the_budget_that_will_do(table):
    with pytest.raises(LimitError, match=r"raise the budget to 6_036_001$"):
        table(Board(4, 4), budget=1000)
    with pytest.raises(LimitError, match=r"raise the budget to 129$"):
        table(Board(2, 3, 2), budget=128)
    assert len(table(Board(2, 3, 2), budget=129))

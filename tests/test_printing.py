"""Printing a table changes how its values are spelt, and never what they mean."""

import io
import pickle
import re
from fractions import Fraction
from functools import cache
from numbers import Real
from random import Random

import pandas as pd
import pytest
from samples import ROOT

from tictac import Board, Style, openings, tables
from tictac.strategies import anywhere, loser, winner

LATE = Board().after("b2 a1 c3")
OURS = {
    "openings": openings,
    "folded": lambda: openings(fold=True),
    "lengths": tables.games_by_length,
    "plies": lambda: tables.positions_by_ply(LATE),
    "positions": lambda: tables.all_positions(LATE.after("b1")).head(20),
    "powers": tables.who_can_force,
    "matchups": lambda: tables.matchups([winner, anywhere], [loser, anywhere], LATE),
    "atlas": lambda: tables.atlas(4, also=(5, 5, 3), budget=9, basis=True),
}


@cache
def ours(name):
    return OURS[name]()


def rows_of(table, **options):
    """The printed cells, with the headings first."""
    head, _, *body = tables.to_markdown(table, **options).replace("\\", "").splitlines()
    return [line[2:-2].split(" | ") for line in (head, *body)]


def printed_columns(table):
    """The texts of each of the frame's columns, also if the table is turned on its side."""
    rows = rows_of(table)
    is_turned = len(rows) != len(table) + 1
    columns = rows if is_turned else [*map(list, zip(*rows, strict=True))]
    return {name: x[1:] for name, x in zip(table, columns[-table.shape[1] :], strict=True)}


def with_own_table(table, chance):
    mine = pd.DataFrame({f"mine{table.shape[1]}": range(len(table))}, table.index)
    return table.merge(mine[~mine.index.duplicated()], left_index=True, right_index=True)


def through_a_file(table, chance):
    return pd.read_csv(io.StringIO(table.to_csv()), index_col=list(range(table.index.nlevels)))


def scaled(table, chance):
    numbers = [x for x in table if {isinstance(n, Real) for n in table[x].dropna()} == {True}]
    name = chance.choice(numbers or [None])
    if name is None or table[name].dtype in ("bool", "boolean"):
        return table
    return table.assign(**{name: table[name] * chance.choice([100, -1, 2, 0.5, 0.001])})


def summed(table, chance):
    kept = table.select_dtypes(["number", "bool"])
    return kept.groupby([n % 2 for n in range(len(table))]).sum() if len(kept.columns) else table


def all_scaled(table, chance):
    kept = [x for x in table if {isinstance(n, Real) for n in table[x].dropna()} == {True}]
    kept = [x for x in kept if table[x].dtype not in ("bool", "boolean")]
    return (table[kept].astype(float) * chance.choice([100, 10])).round(1) if kept else table


def averaged(table, chance):
    kept = table.select_dtypes(["number", "bool"])
    return kept.groupby([n // 3 for n in range(len(table))]).mean() if len(kept.columns) else table


def renamed(table, chance):
    new = chance.choice(["mine", "chance", "share", "x_wins", "value", "grade"])
    return table if new in table else table.rename(columns={chance.choice(list(table)): new})


SAME_VALUES = [
    lambda table, chance: table.iloc[chance.randrange(len(table)) :],
    lambda table, chance: table[chance.sample(list(table), chance.randint(1, table.shape[1]))],
    lambda table, chance: table.rename(index=str),
    lambda table, chance: table.rename_axis([f"level{n}" for n in range(table.index.nlevels)]),
    lambda table, chance: table.reset_index(drop=True),
    lambda table, chance: pd.concat([table, table.copy()[:2]]),
    with_own_table,
    through_a_file,
]
OTHER_STEPS = [scaled, scaled, all_scaled, summed, averaged, renamed]
OUTCOMES = "x_wins", "draws", "o_wins"
KINDS = [{name + ending for name in OUTCOMES} for ending in ("", "_chance", "_share")]


def reads_back(text, value):
    if pd.isna(value):
        return text == "–"
    if isinstance(value, str) and not re.fullmatch(r"-?[\d./]+", value):
        return True  # words, which are no number
    if text in ("yes", "no", "True", "False"):
        return str(value) == str(text in ("yes", "True"))
    number = Fraction(value if isinstance(value, str | Fraction) else float(value))
    if text in ("loss", "draw", "win"):
        return number == ("loss", "draw", "win").index(text) - 1
    if text in ("&lt;0.1%", "&gt;99.9%"):
        return 0 < (number if "lt" in text else 1 - number) < 0.001
    if text.endswith("%"):
        return 0 <= number <= 1 and abs(Fraction(text[:-1]) - 100 * number) <= 0.0501
    return float(Fraction(text.replace(",", ""))) == float(number)


def percentages(table):
    return {name for name, texts in printed_columns(table).items() if "%" in "".join(texts)}


@pytest.mark.parametrize("name", OURS)
def test_every_number_reads_back_after_any_chain_of_ordinary_steps(name):
    for seed in range(25):
        chance, table = Random(f"{name} {seed}"), ours(name)
        for step in chance.choices(SAME_VALUES + OTHER_STEPS, k=4):
            before, table = percentages(table), step(table, chance)
            for column, texts in printed_columns(table).items():
                for text, value in zip(texts, table[column], strict=True):
                    assert reads_back(text, value), (seed, column, text, value)
            after = percentages(table)
            for kind in KINDS:
                shown = {name for name in kind & set(table) if table[name].notna().any()}
                assert shown <= after or not shown & after, (seed, shown, after)
            if step in SAME_VALUES:
                # A column that has only 0s and 1s left comes back from a file as integers.
                left = {x for x in before & set(table) if table[x].dtype != "int64"}
                assert left <= after, seed


@pytest.mark.parametrize("name", OURS)
def test_a_table_of_ours_prints_the_same_after_a_file_a_join_or_a_new_index(name):
    table = ours(name)
    printed = tables.to_markdown(table)
    for keys in None, list(range(table.index.nlevels)):
        back = pd.read_csv(io.StringIO(table.to_csv()), index_col=keys)
        assert tables.to_markdown(back) == printed
    assert tables.to_markdown(table.reset_index()) == printed
    assert tables.to_markdown(pd.concat([table[:1], back[1:]])) == printed


def test_counts_and_scaled_chances_are_not_percentages():
    score = pd.DataFrame({"x": ["Ann"], "o": ["Bob"], "x_wins": [12], "draws": [1], "o_wins": [3]})
    assert rows_of(score)[1] == ["Ann", "Bob", "12", "1", "3"]
    merged = with_own_table(tables.games_by_length(), None)
    hundredths = merged.assign(chance=(100 * merged.chance).astype(float).round(2))
    assert printed_columns(hundredths)["chance"][0] == "9.52"
    wider = tables.games_by_length().reindex(range(4, 10))
    assert printed_columns(wider)["x_wins"][:3] == ["–", "1,440", "0"]


def test_columns_of_one_kind_are_printed_alike():
    in_hundredths = (tables.matchups([winner, anywhere], [loser]).astype(float) * 100).round(1)
    assert rows_of(in_hundredths)[2] == ["anywhere", "loser", "99.9", "0.1", "0"]
    shares = openings()[["x_wins_share", "draws_share", "draws_chance"]]
    assert percentages(shares.assign(x_wins_share=shares.x_wins_share * 100)) == {"draws_chance"}


@pytest.fixture(scope="module")
def every_position():
    return tables.all_positions()


@pytest.mark.parametrize("ply", [6, 7])
def test_a_mean_number_of_games_is_no_percentage(every_position, ply):
    assert not percentages(every_position.groupby("ply")[list(OUTCOMES)].mean().loc[ply:])


def test_x_and_o_are_ours_only_over_true_and_false(every_position):
    counts = pd.crosstab(every_position.ply, every_position.to_move)
    assert rows_of(counts)[0] == ["Moves made", "O", "X"]
    assert rows_of(tables.who_can_force())[0] == ["Goal", "X can", "O can"]


def test_a_heading_of_several_parts_is_in_words():
    table = openings().groupby("hypothesis")[["x_wins", "x_wins_share"]].agg(["sum", "mean"])
    table["mine", ""] = 1
    head, centre, _ = rows_of(table)
    assert head[1:3] == ["X wins, sum", "X wins, mean"] and head[-1] == "mine"
    assert centre[1:3] == ["15,648", "15,648"]
    assert "%" not in centre[3] and centre[4] == "60.5%"


def test_names_reach_who_is_to_move(every_position):
    rows = rows_of(every_position[["to_move"]][:2], style=Style(names=("Ann", "Bob")))
    assert [row[1] for row in rows] == ["To move", "Ann", "Bob"]


def test_a_value_is_a_word_only_beside_a_hypothesis():
    atlas = pd.read_csv(ROOT / "notebooks/atlas.csv")
    assert set(printed_columns(atlas)["value"]) == {"win", "draw"}
    assert "draw" not in tables.to_markdown(atlas.groupby("k").sum(numeric_only=False))
    assert set(printed_columns(atlas[["value"]].dropna().astype(int))["value"]) == {"0", "1"}


def test_a_slice_keeps_its_headings_and_percentages():
    table = tables.matchups([anywhere], [loser])
    for part in table.loc["anywhere"], table.xs("loser", level="o"), table.reset_index(drop=True):
        assert [row[-3] for row in rows_of(part)] == ["X wins", "99.9%"]


def test_names_reach_the_goals_of_two_tables_that_were_joined():
    both = pd.concat([tables.who_can_force(), tables.who_can_force(LATE)])
    rows = rows_of(both, style=Style(names=("Ann", "Bob")))
    assert rows[0][1] == "Ann can" and rows[1][0] == rows[7][0] == "a win for Ann"


def test_a_table_carries_no_copy_of_itself():
    assert len(pickle.dumps(tables.all_positions(LATE).head())) < 5000


@pytest.mark.xfail(
    pd.__version__.startswith("2."),
    reason="pandas 2 cannot open what pandas 3 has pickled",
    raises=TypeError,
)
def test_tables_that_were_pickled_by_0_5_0_still_print():
    stored = pickle.loads((ROOT / "tests/released/tables.pickle").read_bytes())
    assert list(stored) == ["folded", "lengths", "powers", "matchups"]
    for name, table in stored.items():
        assert table.attrs and tables.to_markdown(table) == tables.to_markdown(ours(name))


def test_columns_that_each_add_up_to_one_are_shares():
    counts = openings(fold=True)[list(OUTCOMES)]
    assert rows_of(counts / counts.sum())[1] == ["corner", "32.9%", "34.6%", "33.3%"]


def test_levels_may_be_named_by_numbers_or_alike():
    numbered = pd.DataFrame([["a", "p", 1], ["b", "q", 2]]).set_index([1, 0])
    assert rows_of(numbered) == [["1", "0", "2"], ["p", "a", "1"], ["q", "b", "2"]]
    assert rows_of(numbered.reset_index()[0])[0] == ["0"]
    twice = pd.concat({"a1": openings()}, names=["cell"])
    assert rows_of(twice)[2][:2] == ["a1", "b1"] and rows_of(twice)[2][-2] == "draw"

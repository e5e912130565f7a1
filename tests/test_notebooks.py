"""The notebooks run, and what is stored in them is current."""

import random
import re
import shlex
import shutil
import sys
from pathlib import Path
from symtable import symtable

import nbformat
import pandas as pd
import pytest
from clicking import choose
from nbformat.v4 import new_code_cell
from samples import ROOT, outputs, prose

from tictac import Board, explore
from tictac.commands import reproduce
from tictac.commands.cli import main
from tictac.strategies import contrary, loser

NOTEBOOKS = [ROOT / "notebooks" / name for name in reproduce.NOTEBOOKS]


@pytest.mark.slow
@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.name)
def test_the_notebook_and_its_things_to_try_run_and_its_outputs_are_current(path, tmp_path):
    def texts(notebook):  # the bytes of a picture may differ between kinds of machine
        shown = [
            output.get("data", {"text/plain": output.get("text")}) for output in outputs(notebook)
        ]
        return [
            {
                kind: re.sub("<Picture size .*>", "", v) if "text" in kind else ""
                for kind, v in data.items()
            }
            for data in shown
        ]

    shutil.copytree(ROOT / "figures", tmp_path / "figures")
    shutil.copytree(path.parent, folder := tmp_path / "notebooks")
    stored, fresh = nbformat.read(path, 4), nbformat.read(path, 4)
    (advice,) = [cell.source for cell in stored.cells if cell.source.startswith("## Things to try")]
    for line in advice.splitlines():
        for code in re.findall(r"`([^`]*\([^`]*)`", line):
            refused = "import pytest\nwith pytest.raises(ValueError): " if "refusal" in line else ""
            fresh.cells.append(new_code_cell(refused + code))
    nbformat.write(fresh, folder / path.name)
    fresh = reproduce.run(folder / path.name, folder)
    del fresh.cells[len(stored.cells) :]
    assert texts(fresh) == texts(stored), "run `python run.py`"
    assert not any(output.get("name") == "stderr" for output in outputs(fresh))
    text = re.sub(r'"image/png": "[^"]*"', "", nbformat.writes(fresh))
    assert not re.search(rf"model_id|0x[0-9a-f]{{8}}|iopub|{re.escape(str(ROOT))}[/\\]", text)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.name)
def test_the_notebook_folds_its_assertions_and_shows_no_raw_data(path):
    notebook = nbformat.read(path, 4)
    for cell in notebook.cells:
        if re.search("(?m)^assert ", cell.source) and not cell.outputs:
            assert cell.metadata.get("jupyter", {}).get("source_hidden"), cell.source
    for data in (output.get("data", {}) for output in outputs(notebook)):
        text = data.get("text/markdown") or data.get("text/plain", "")
        assert "image/png" in data or not re.search(r"^[{\[(]|NaN|<NA>|```", text), text


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.name)
def test_a_listing_on_the_site_uses_no_name_that_is_defined_only_in_a_folded_cell(path):
    shown, folded = set(), set()
    for cell in (x for x in nbformat.read(path, 4).cells if x.cell_type == "code"):
        table = symtable(cell.source, path.name, "exec")
        assigned = {x.get_name() for x in table.get_symbols() if x.is_assigned()}
        if "recipe" in cell.metadata.get("tags", ()):
            shown |= assigned
            assert not global_names(table) & (folded - shown), cell.source
        else:
            folded |= assigned


def global_names(table):
    own = {x.get_name() for x in table.get_symbols() if x.is_global() and x.is_referenced()}
    return own.union(*map(global_names, table.get_children()))


@pytest.mark.slow
def test_the_commands_among_the_things_to_try(tmp_path, monkeypatch):
    advice = "".join(prose(path).partition("## Things to try")[2] for path in NOTEBOOKS)
    commands = re.findall(r"`tictac ([^`]*)`", advice)
    shutil.copytree(ROOT / "figures", tmp_path / "figures")
    monkeypatch.chdir(tmp_path)
    assert [main(shlex.split(command)) for command in commands] == [0, 0, 0]
    assert Path("site/index.html").exists() and Path("paper/mirror.pdf").exists()


def test_the_explorers_things_to_try_lead_where_they_say_in_the_order_given():
    advice = prose(NOTEBOOKS[5]).partition("## Things to try")[2]
    menus = {"k": "k", "Rows": "rows", "Columns": "cols"}
    widget, boards = explore(budget=1), []
    for named, number in re.findall(r"((?:\*\w+\*(?: and )?)+) to (\d)", advice):
        for name in re.findall(r"\*(\w+)\*", named):
            choose(widget, menus[name], number)
        boards.append((widget.board, repr(widget).split(": ")[1]))
    assert boards[:2] == [(Board(3, 4), "True"), (Board(3, 4, 4), "False")]
    assert boards[-1] == (Board(6, 6), "Not settled")


def test_the_cell_that_invites_a_question_runs_by_itself():
    *_, last = (c for c in nbformat.read(NOTEBOOKS[0], 4).cells if c.cell_type == "code")
    exec(last.source, names := {})
    assert names["x_takes_a_diagonal"](Board.parse("XO./OX./..X")) and "Outcome" in names


def recipes():
    """The code that each section of the notebook on writing up shows."""
    sections = [""]
    for cell in nbformat.read(NOTEBOOKS[6], 4).cells:
        if cell.cell_type == "markdown" and cell.source.startswith("## "):
            sections.append("")
        elif "recipe" in cell.metadata.get("tags", ()):
            sections[-1] += cell.source + "\n"
    return [code for code in sections if code]


@pytest.mark.slow
def test_every_recipe_runs_by_itself(monkeypatch):
    monkeypatch.setattr("matplotlib.pyplot.show", lambda: None)
    assert len(recipes()) == 10
    for code in recipes():
        exec(code, {})


@pytest.mark.slow
def test_marking_gives_a_table_that_sorts_and_averages_whatever_the_students_did():
    exec(code := next(code for code in recipes() if "def mark_class" in code), recipe := {})
    drawn = []
    recipe["display"] = drawn.append

    def marked(submissions):
        """The report, and the words of each picture that the recipe's last lines draw."""
        recipe["report"] = report = recipe["mark_class"](submissions)
        drawn.clear()
        exec("\n".join(code.splitlines()[-2:]), recipe)
        for column in report:
            assert len(report.sort_values(column)) == len(submissions)
        return report, [[text.get_text() for text in figure.axes[0].texts] for figure in drawn]

    kinds = [
        lambda board: tuple(contrary(board)),
        lambda board: dict.fromkeys(loser(board), 2),
        lambda board: board.moves[0],
        lambda board: random.choice(loser(board)),
        lambda board: {"a1": "b2"}[len(board.moves)],
        lambda board: sys.exit(),
    ]
    report, pictures = marked([(f"s{n % 9}", kinds[n % 6]) for n in range(18)])
    assert report["never wins"].tolist() == [True, True, False, pd.NA, pd.NA, pd.NA] * 3
    assert report["odds (%)"].mean() == pytest.approx((99.9 + 99.9 + 52.2) / 3)
    _, _, win, miss, _, _ = report.loc[3]
    assert Board().after(win).outcome.name == "O_WINS" and miss == "b1 a1"
    assert "return all the cells" in report.error[4] and "SystemExit" in report.error[6]
    assert re.match(r"KeyError.*X\.\./\.\.\./\.\.\.", report.error[5])
    for name, words in zip(["no. 3, s2", "no. 9, s8", "no. 15, s5"], pictures, strict=True):
        assert f"O ({name}) wins" in " ".join(words)
    correct, pictures = marked([("one", loser), ("other", contrary)])
    assert correct["never wins"].all() and not pictures
    assert correct[["a missed loss", "error"]].isna().all(axis=None)
    for submissions in [], [("none", None)]:
        assert marked(submissions)[0]["odds (%)"].mean() is pd.NA


@pytest.mark.slow
def test_the_check_on_marking_runs_without_the_sample_class():
    cells = nbformat.read(NOTEBOOKS[6], 4).cells
    wanted = [x.source for x in cells if re.search("def mark_class|ours = mark_class", x.source)]
    assert len(wanted) == 2
    exec("\n".join(wanted), {})

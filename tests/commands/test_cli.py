import json
import os
from importlib.metadata import version

import pytest
from samples import ROOT

from tictac import Board, Outcome, propagate, tables
from tictac.commands.cli import main
from tictac.engine import claims

PROOF = ROOT / "figures" / "refutation.proof.json"


def test_verdict_from_text_a_file_and_standard_input(tictac, tmp_path):
    (tmp_path / "board.csv").write_text("X;;\n;;\n;;\n", "utf-16", newline="\r\n")
    answers = [
        tictac("verdict", "X../.../...", "--json"),
        tictac("verdict", "--json", "board.csv"),
        tictac("verdict", "-", "--json", input="x - -\n- - -\n- - -\n"),
        tictac("verdict", "-1,0,0,0,0,0,0,0,0", "--mapping", "-1=X,1=O,0=.", "--json"),
    ]
    assert len({answer.stdout for answer in answers}) == 1
    answer = json.loads(answers[0].stdout)
    assert answer["holds"] and answer["to_move"] == "O" and len(answer["moves"]) == 8


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("verdict", "No: O cannot force a win for X"),
        ("verdict ---/-X-/---", ".../.X./... (3×3, 3 in a row; O to move)\nNo"),
        ("verdict", "X moves next, and takes b2. After that, X answers each move"),
        ("verdict --json", '"basis": "argument", "argument": "mirror"'),
        ("verdict --rows 1 --cols 5", "b1–c1 and d1–e1"),
        ("verdict --cols 4 --json", '"basis": "table", "argument": null'),
        ("verdict ---------", "False after: b2"),
        ("verdict ./", "1×1"),
        ("verdict --wrap --player X --goal o_wins", "torus, 3 in a row; X to move)\nYes"),
        ("verdict --holes b2 --goal draw", ".../.#./... (3×3, 3 in a row; X to move)\nYes"),
        ("verdict X#./.../... --lines a1,c1/a1,a2 --json", '"lines": [["a1", "c1"], ["a1", "a2"]]'),
        ("verdict --rows 5 --cols 5 --k 4 --budget 100", "False after: c3\nNot settled after: a1"),
        ("verdict --cols 4", "Yes"),
        ("verdict --goal x_wins,draw", "Yes"),
        ("verdict XXX/OO./...", "finished: X wins"),
        ("verdict O../.../... --first O --player X --goal o_wins", "Yes"),
        ("export tree.json --board XOX/.O./X.O", "11 nodes"),
        ("atlas atlas.csv --cells 4", "7 boards"),
        ("figures --format svg verdict --out out", "README.md"),
    ],
)
def test_commands(command, said, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(command.split()) == 0 and said in capsys.readouterr().out


@pytest.mark.parametrize("encoding", ["cp1252", "cp437", "cp932"])
def test_output_that_is_not_utf_8_has_our_signs_in_ascii(encoding, tictac):
    env = os.environ | {"PYTHONIOENCODING": encoding}
    said = tictac("verdict", "X../.../...", env=env, encoding="ascii").stdout
    assert "(3x3, 3 in a row" in said and "b1-b3" in said
    refusal = tictac("verdict", "--holes", "Ω", env=env, encoding=encoding).stderr
    assert "3x3" in refusal and ("Ω" in refusal) == (encoding != "cp1252")


def test_the_answers_of_an_atlas_that_cannot_be_stored_are_printed(tmp_path, monkeypatch, capsys):
    def refuse(draft, target):
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(type(tmp_path), "replace", refuse)
    assert main(["atlas", str(tmp_path / "f"), "--cells", "2"]) == 2
    assert "1,2,2,False,False,0" in capsys.readouterr().out


def test_an_atlas_that_gains_a_column_during_the_run_loses_nothing(tmp_path, monkeypatch, capsys):
    edited = "rows,cols,k,hypothesis,x_can_lose,value,note\n3,11,3,True,False,1,mine\n"
    file, atlas = tmp_path / "f", tables.atlas
    monkeypatch.setattr(tables, "atlas", lambda *x, **y: file.write_text(edited) and atlas(*x, **y))
    assert main(["atlas", str(file), "--cells", "2"]) == 2
    assert "1,2,2,False,False,0" in capsys.readouterr().out and file.read_text() == edited


def test_check_help_and_version(tictac):
    assert "Valid: O cannot force" in tictac("check", PROOF).stdout
    assert "reproduce" in tictac("--help").stdout
    assert tictac("--version").stdout == f"tictac {version('tictac')}\n" == "tictac 0.8.0\n"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("", "required"),
        ("verdict --holes d4", "in the holes"),
        ("verdict --lines a1,a1", "repeated"),
        ("verdict --k many", "invalid int"),
        ("verdict --rows 0", "rows"),
        ("verdict --rows 13", "limit is 36"),
        ("verdict --rows 5 --cols 5 --budget 10", "budget of 10 nodes"),
        ("atlas atlas.csv --also 5x5", "rows,cols,k"),
        ("verdict O../.../...", "--first O"),
        ("verdict missing.txt", "no such file"),
        ("verdict folder", "cannot read"),
        ("verdict large.txt", "limit"),
        ("verdict 100/020/000", "--mapping"),
        ("verdict --goal win", "not a goal"),
        ("check missing.json", "cannot read"),
        ("check large.txt", "not JSON"),
        ("export folder", "cannot write"),
        ("export large.txt/tree.json", "cannot write"),
        ("figures nothing", "choose from"),
        ("figures --format gif", "choose from"),
        ("figures verdict --out large.txt", "cannot write"),
        ("reproduce --out large.txt", "cannot write"),
        ("reproduce missing.ipynb", "no notebook"),
        ("atlas atlas.csv --cells 37", "limit"),
    ],
)
def test_a_refusal_is_one_line_and_exit_2(command, cause, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "folder").mkdir()
    (tmp_path / "large.txt").write_text("." * 70_000)
    assert main(command.split()) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line and len(list(tmp_path.rglob("*"))) == 2


WRITERS = {"export": "export f --board XOX/.O./X.O", "atlas": "atlas f --cells 3"}


@pytest.mark.parametrize("name", WRITERS)
def test_a_command_replaces_only_an_empty_file_or_one_of_its_own_kind(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    file, command = tmp_path / "f", WRITERS[name].split()
    (other,) = {*WRITERS.values()} - {WRITERS[name]}
    assert main(other.split()) == 0
    for theirs in file.read_bytes(), b"X..\n.O.\n...\n", PROOF.read_bytes(), b"rows,cols,mine\n":
        file.write_bytes(theirs)
        assert main(command) == 2 and file.read_bytes() == theirs
    file.write_bytes(b"")
    wider = ["--cells", "2", "--basis"] if name == "atlas" else ["--lines", "a2,c2"]
    assert main([*command, *wider]) == 0
    earlier = file.read_bytes()
    assert main(command) == 0 and file.read_bytes() not in (earlier, b"")


def test_an_atlas_keeps_each_answer_that_the_run_does_not_settle(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    stored = (ROOT / "notebooks/atlas.csv").read_bytes()
    (file := tmp_path / "f").write_bytes(stored)
    for options in "--cells 4", "--cells 4 --basis --also 3,11,3 5,5,3 --budget 10":
        assert main(f"atlas f {options}".split()) == 0 and file.read_bytes() == stored
    assert "were kept" in capsys.readouterr().out
    file.write_bytes(
        b"rows,cols,k,hypothesis,x_can_lose,value\r\n9,9,3,TRUE,,1\r\n1,2,2,True,,\r\n"
    )
    assert main(["atlas", "f", "--cells", "2", "--basis"]) == 0
    assert file.read_text().split()[1:] == ["1,2,2,False,False,0,argument", "9,9,3,True,,1,"]


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        ("\n3,11,3,True,False,1", "--wrap", "has flat boards"),
        (",wrap\n3,11,3,True,False,1,True", "", "has tori"),
        ("\n3,11,3,perhaps,False,1", "", "cannot read"),
        ("\n3,11,3,True,False,1" * 2, "", "twice"),
    ],
)
def test_an_atlas_that_cannot_be_added_to_is_left_alone(rows, options, cause, tmp_path, capsys):
    text = f"rows,cols,k,hypothesis,x_can_lose,value{rows}\n"
    (file := tmp_path / "f").write_text(text)
    assert main(["atlas", str(file), "--cells", "2", *options.split()]) == 2
    assert cause in capsys.readouterr().err and file.read_text() == text


@pytest.mark.parametrize("by_search", [False, True])
def test_the_verdict_after_each_move_is_the_plain_methods(by_search, capsys, monkeypatch):
    monkeypatch.setattr(claims, "fits_table", lambda board: not by_search)
    for player, goal in ("O", "x_wins"), ("X", "x_wins"), ("X", "draw"):
        plain = propagate(Board(), player, Outcome[goal.upper()])
        for board in list(plain)[::-150]:
            assert main(["verdict", str(board), "--player", player, "--goal", goal, "--json"]) == 0
            moves = json.loads(capsys.readouterr().out)["moves"]
            assert moves == {move: plain[child] for move, child in board.children()}

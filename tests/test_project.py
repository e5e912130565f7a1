"""The promises about the project's shape, its set-up script and its docs."""

import ast
import doctest
import importlib.util
import re
import shlex
import shutil
import subprocess
import sys

import networkx as nx
import pytest
from samples import ROOT

import tictac
from tictac.cli import main

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_imports_run_one_way_and_the_checker_never_meets_the_engine():
    graph = nx.DiGraph()
    for path in (ROOT / "tictac").rglob("[a-z]*.py"):
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("tictac"):
                names = (
                    [f"tictac.{a.name}" for a in node.names]
                    if node.module == "tictac"
                    else [node.module]
                )
                graph.add_edges_from((module, name) for name in names)
    assert nx.is_directed_acyclic_graph(graph)
    used = nx.descendants(graph, "tictac.proofs")
    assert {"tictac.auditing", "tictac.rules"} <= used
    assert not [name for name in used if "engine" in name or "method" in name]


def test_the_verdict_loads_no_heavy_library():
    code = "import sys, tictac as t; t.grades(t.Board()); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "numpy" in loaded and not {"pandas", "matplotlib", "networkx", "ipywidgets"} & set(
        loaded
    )


def test_every_public_name_exists_and_is_documented():
    manual = (ROOT / "docs" / "interface.md").read_text(encoding="utf-8")
    for module in tictac, tictac.strategies, tictac.tables, tictac.figures:
        for name in module.__all__:
            assert getattr(module, name).__doc__ and re.search(rf"[`.]{name}[`(.]", manual), name


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_and_links_in_the_docs(page, tmp_path, monkeypatch, capsys):
    text = page.read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    shutil.copytree(
        ROOT / "figures", "figures", ignore=shutil.ignore_patterns("*.png", "*.svg", "*.pdf")
    )
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", text, re.DOTALL))
    test = doctest.DocTestParser().get_doctest(examples, {}, page.name, None, 0)
    assert doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(test).failed == 0
    for command, printed in re.findall(r"^\$ tictac (.*)\n((?:[^$`].*\n)*)", text, re.MULTILINE):
        capsys.readouterr()
        assert main(shlex.split(command)) == 0 and capsys.readouterr().out == printed
    for link in re.findall(r"\]\(([^)#]+)", text):
        assert (page.parent / link).exists(), link


def test_the_pins_are_exact_and_name_no_host():
    pins = [line for line in (ROOT / "requirements.txt").read_text().splitlines() if line[0] != "#"]
    assert pins and all(re.fullmatch(r"[\w.-]+==[\w.]+( ; [^/@]+)?", pin) for pin in pins)


def test_set_up_is_skipped_when_current_and_repaired_when_not(tmp_path, monkeypatch):
    for name in "run.py", "requirements.txt", "pyproject.toml":
        shutil.copy(ROOT / name, tmp_path)
    spec = importlib.util.spec_from_file_location("run", tmp_path / "run.py")
    spec.loader.exec_module(run := importlib.util.module_from_spec(spec))

    def steps(fail_at=None):
        commands = []

        def call(command, **options):
            run.PYTHON.parent.mkdir(parents=True, exist_ok=True)
            run.PYTHON.touch()
            commands.append(command)
            return len(commands) == fail_at

        monkeypatch.setattr(subprocess, "call", call)
        run.set_up()
        return len(commands)

    assert (steps(), steps()) == (3, 0)
    (tmp_path / "requirements.txt").write_text("numpy==2.0.0\n")
    with pytest.raises(SystemExit, match="run this again"):
        steps(fail_at=2)
    assert (steps(), steps()) == (3, 0)

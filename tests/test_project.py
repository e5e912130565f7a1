"""The promises about the project's shape, its set-up script and its docs."""

import ast
import doctest
import pickle
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import networkx as nx
import pytest
from samples import ROOT, links, prose

import tictac
from tictac.commands.cli import main
from tictac.commands.options import parse
from tictac.tables.results import stored_atlas

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


BASE = {"support", "rules"}
RESULTS = BASE | {"checking", "method", "engine", "strategies", "tables", "trees"}
MAY_IMPORT = {
    "support": set(),
    "rules": {"support"},
    "reading": {"support"},
    "checking": BASE,
    "method": BASE,
    "engine": BASE | {"checking", "method"},
    **dict.fromkeys(["strategies", "trees"], BASE | {"checking", "method", "engine"}),
    "tables": BASE | {"checking", "method", "engine", "drawing"},
    "drawing": BASE | {"checking"},
    "figures": RESULTS | {"drawing"},
    "widgets": RESULTS | {"drawing"},
    "commands": RESULTS | {"drawing", "figures", "widgets"},
}
ALSO = {"tictac.drawing.reasons": {"engine"}}
# Upward, and only inside these functions: reading a board, and a notebook's picture of one.
LAZY = {("parse", "reading"), ("_repr_mimebundle_", "drawing")}
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        path.read_text("utf-8")
    )
    for path in (ROOT / "tictac").rglob("*.py")
    if path.parent.name != "tictac" or not path.name.startswith("_")
}


def imports(node, function=None):
    """Each module of tictac that is imported, with the function in which that happens."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        assert not getattr(node, "level", 0), "a relative import would escape this test"
        for alias in node.names:
            name = f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
            if name.startswith("tictac") and name != "tictac.__version__":
                yield name if name in MODULES else name.rpartition(".")[0], function
    for child in ast.iter_child_nodes(node):
        yield from imports(child, node.name if isinstance(node, ast.FunctionDef) else function)


def test_each_layer_imports_only_what_it_may_and_there_is_no_cycle():
    graph = nx.DiGraph()
    for module, tree in MODULES.items():
        layer = module.split(".")[1]
        for name, function in imports(tree):
            if (function, used := name.split(".")[1]) not in LAZY:
                allowed = MAY_IMPORT[layer] | {layer} | ALSO.get(module, set())
                assert used in allowed, f"{module} imports {name}"
                graph.add_edge(module, name)
    assert {module.split(".")[1] for module in MODULES} == set(MAY_IMPORT)
    assert graph.size() > 100 and nx.is_directed_acyclic_graph(graph)


def test_only_the_rules_touch_what_is_private_to_a_board():
    private = {name for name in vars(tictac.Board) if re.fullmatch("_[a-z_]*[a-z]", name)}
    assert "_geometry" in private
    for module, tree in MODULES.items():
        for node in ast.walk(tree) if not module.startswith("tictac.rules") else ():
            if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") != "self":
                assert node.attr not in private, f"{module}, line {node.lineno}"


def test_stored_pickles_proofs_and_trees_still_open(tmp_path):
    late, folder = tictac.Board.parse("XOX/.O./X.O"), ROOT / "tests" / "released"
    proof = tictac.prove(late, "O", tictac.Outcome.X_WINS)
    *things, error = pickle.loads((folder / "things.pickle").read_bytes())
    game, functions = tictac.Game(late, ["a2"]), [tictac.prove, tictac.audit, tictac.play_game]
    assert things == [late, proof, tictac.check(proof), tictac.census(late), game, *functions]
    assert things[4].start == late and isinstance(error, tictac.LimitError)
    assert tictac.Proof.load(folder / "late.proof.json") == proof
    proof.save(tmp_path / "late.proof.json")
    tictac.export_tree(late, tmp_path / "late.tree.json")
    for path in tmp_path.iterdir():  # format 1 is still written byte for byte
        assert path.read_bytes() == (folder / path.name).read_bytes()


CORE = """
import pickle, sys
before = set(sys.modules)
from tictac import Board, Outcome, games, positions, propagate
assert sum(1 for _ in games(Board().after("b2 a1"))) > len(positions(Board().after("b2 a1")))
assert not propagate(Board(), "O", Outcome.X_WINS)[Board()]
boards = [Board().after("b2"), Board(1, 4, 2, "O", wrap=True, holes="a1"), Board(lines=["a1 b2"])]
assert pickle.loads(pickle.dumps(boards)) == boards
new = [sys.modules[name] for name in set(sys.modules) - before]
for module in new:
    if module.__name__.split(".")[0] not in sys.stdlib_module_names:
        print(module.__file__)
"""


def test_the_core_stands_alone():
    printed = subprocess.check_output([sys.executable, "-c", CORE], text=True)
    loaded = {Path(name) for name in printed.splitlines()}
    parts = {path.relative_to(Path(tictac.__file__).parent).parts[0] for path in loaded}
    assert parts == {"__init__.py", "method.py", "rules", "support"}


@pytest.mark.parametrize("name", ["things.pickle", "style.pickle"])
def test_a_released_pickle_opens_with_nothing_imported_first(name):
    code = "import pickle, sys; pickle.load(sys.stdin.buffer)"
    stored = (ROOT / "tests" / "released" / name).read_bytes()
    assert subprocess.run([sys.executable, "-c", code], input=stored).returncode == 0


@pytest.mark.parametrize(
    ("module", "name", "thing"),
    [
        ("tictac.auditing", "audit", tictac.audit),
        ("tictac.drawing.typeset", "to_latex", tictac.tables.to_latex),
        ("tictac.errors", "LimitError", tictac.LimitError),
        ("tictac.outcomes", "Tally", tictac.rules.outcomes.Tally),
        ("tictac.playing", "Game", tictac.Game),
        ("tictac.proofs", "Proof", tictac.Proof),
        ("tictac.proving", "prove", tictac.prove),
    ],
)
def test_a_pickle_finds_what_has_moved(module, name, thing):
    assert pickle.loads(f"c{module}\n{name}\n.".encode()) is thing


def test_a_type_checker_sees_every_public_name():
    nodes = ast.walk(ast.parse((ROOT / "tictac" / "__init__.py").read_text("utf-8")))
    ours = [n for n in nodes if isinstance(n, ast.ImportFrom) and n.module.startswith("tictac")]
    assert sorted(alias.name for node in ours for alias in node.names) == sorted(tictac.__all__)


def test_the_verdict_loads_no_heavy_library():
    code = "import sys, tictac as t; t.grades(t.Board()); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "numpy" in loaded and not {"pandas", "matplotlib", "networkx", "ipywidgets"} & set(
        loaded
    )


def test_the_verdict_on_the_command_line_loads_no_widget():
    code = (
        "import sys; from tictac.commands.cli import main; main(['verdict']); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "tictac.engine.reasons" in loaded and "tictac.widgets" not in loaded


def test_every_public_name_exists_and_is_documented():
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES[1:])
    for module in tictac, tictac.strategies, tictac.tables, tictac.figures:
        for name in module.__all__:
            assert getattr(module, name).__doc__ and re.search(rf"[`.]{name}[`(.]", manual), name


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_in_the_docs(page, tmp_path, monkeypatch, capsys):
    text = page.read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    shutil.copytree(
        ROOT / "figures", "figures", ignore=shutil.ignore_patterns("*.png", "*.svg", "*.pdf")
    )
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", text, re.DOTALL))
    test = doctest.DocTestParser().get_doctest(examples, {}, page.name, None, 0)
    assert doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(test).failed == 0
    assert len(test.examples) == text.count("\n>>> ")
    for command, printed in re.findall(r"^\$ tictac (.*)\n((?:[^$`].*\n)*)", text, re.MULTILINE):
        capsys.readouterr()
        assert main(shlex.split(command)) == 0 and capsys.readouterr().out == printed


def blocks(kind):
    """The lines of every block of this kind in the README and the manual, without comments."""
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES).replace("\\\n", "")
    found = re.findall(rf"```{kind}\n(.*?)```", text, re.DOTALL)
    return [re.sub(r" +# .*", "", block).splitlines() for block in found]


def test_the_shell_commands_in_the_docs_name_what_exists():
    """Most take minutes. The tests of each program run it on a smaller board."""
    commands = [shlex.split(line) for block in blocks("sh") for line in block]
    folders = ROOT, ROOT / "notebooks/evidence"
    files = [x for words in commands for x in words if re.search(r"\.(py|c|csv|certificate)$", x)]
    assert len(files) > 8 and all(any((at / x).is_file() for at in folders) for x in files)
    (atlas,) = [parse(words[1:]) for words in commands if words[0] == "tictac"]
    stored = set(stored_atlas()[["rows", "cols", "k"]].itertuples(index=False, name=None))
    larger = {size for size in stored if size[0] * size[1] > atlas.cells}
    assert larger == {*atlas.also, (3, 11, 3), (5, 7, 3)}  # the manual says that those are apart


@pytest.mark.slow
def test_the_search_with_no_pruning_runs_as_the_manual_shows_it_on_a_smaller_board():
    (lines,) = blocks("python")
    code = "\n".join(lines).replace("Board(5, 5)", "Board(3, 7)")
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "True\n"


def test_the_readme_shows_calls_only_in_its_examples_where_they_are_run():
    assert not re.findall(r"`[\w.]+\([^`]*`", PAGES[0].read_text(encoding="utf-8"))


def test_every_link_leads_to_a_text_file_or_a_picture_and_to_a_heading_in_it():
    found = list(links())
    assert len(found) > 70
    for source, target, anchor in found:
        assert target.is_file(), f"{source.name} links to {target}"
        if target.suffix == ".csv" and anchor:
            assert 1 < int(anchor.removeprefix("row=")) <= len(prose(target).splitlines())
        elif target.suffix not in (".png", ".gif"):
            text = prose(target)  # JupyterLab cannot open what is not UTF-8
            headings = [x.replace(" ", "-") for x in re.findall(r"(?m)^#+ (.*)", text)]
            assert not anchor or anchor in headings, f"{source.name} links to {anchor}"
            assert anchor.isascii(), f"JupyterLab cannot follow {anchor}"


def test_a_page_of_the_manual_that_a_message_or_a_comment_names_is_there():
    sources = [ROOT / "requirements.txt", ROOT / "run.py", *(ROOT / "tictac").rglob("*.py")]
    named = {x for path in sources for x in re.findall(r"docs/\w+\.md", prose(path))}
    assert named and all((ROOT / name).is_file() for name in named)


def test_the_pins_are_exact_and_name_no_host():
    pins = [line for line in (ROOT / "requirements.txt").read_text().splitlines() if line[0] != "#"]
    assert pins and all(re.fullmatch(r"[\w.-]+==[\w.]+( ; [^/@]+)?", pin) for pin in pins)


def test_every_library_that_the_package_imports_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    declared = {re.match(r"[\w-]+", line)[0] for line in project["dependencies"]}
    nodes = [node for tree in MODULES.values() for node in ast.walk(tree)]
    names = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    names |= {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    libraries = {name.split(".")[0] for name in names} - sys.stdlib_module_names - {"tictac"}
    projects = packages_distributions()
    assert {projects[name][0].lower().replace("_", "-") for name in libraries} <= declared

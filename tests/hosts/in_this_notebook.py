"""The widgets in the notebook that this environment has, with its default settings.

That is JupyterLab, or with NOTEBOOK_HOST=classic the classic Notebook. The usual test command
leaves this file out. `.ci/hosts` runs it in other people's environments.
"""

import os
import re
import subprocess
import sys
import time
import venv
from contextlib import contextmanager
from importlib.metadata import version

import nbclient
import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect
from samples import ROOT

HOST = os.environ.get("NOTEBOOK_HOST", "lab")
IS_CLASSIC = HOST == "classic"
expect.set_options(timeout=60_000)
NEVER_CHECK = "jupyterlab.NeverCheckForUpdate"
CELLS = [
    """import threading, time
from tictac import *
threads = []
def spied(widget):
    answer = widget._answer
    widget._answer = lambda event: threads.append(threading.current_thread().name) or answer(event)
    return widget
def sleepy(board):
    time.sleep(600 if board["c3"] else 0)
    return board.moves[0]
display(spied(explore()), spied(play(opponent=sleepy)))
step_through(game_tree(Board.parse("XOX/.O./X.O")))""",
    """before = len(threads)
print("Busy", flush=True)
time.sleep(5)
print("Meanwhile", len(threads) - before, "on", *set(threads), "alone")""",
]


@contextmanager
def opened(browser, folder, cells, python=sys.executable):
    """A page with these cells, from a server in that Python's environment."""
    notebook = new_notebook(cells=[*map(new_code_cell, cells)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, folder / "try.ipynb")
    folders = {f"JUPYTER_{x.upper()}_DIR": str(folder / x) for x in ("config", "data", "runtime")}
    program = ["notebook"] if IS_CLASSIC else ["jupyterlab", "--LabApp.extension_manager=readonly"]
    offline = ["--LabApp.news_url=None", "--LabApp.check_for_updates_class=" + NEVER_CHECK]
    command = [python, "-m", *program, "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    with (folder / "log").open("w") as log:
        server = subprocess.Popen(
            command if IS_CLASSIC else command + offline,
            cwd=folder,
            env=os.environ | folders,
            stdout=log,
            stderr=log,
        )
    try:
        for _ in range(600):
            said = (folder / "log").read_text(errors="replace")
            if url := re.search(r"(http://127\.0\.0\.1:\d+)/\S*\?(token=\w+)", said):
                break
            time.sleep(0.1)
        assert url, said
        page = browser.new_page(viewport={"width": 1300, "height": 2200})
        page.goto(f"{url[1]}/{'notebooks' if IS_CLASSIC else 'lab/tree'}/try.ipynb?{url[2]}")
        wait_for_kernel(page)
        yield page
    finally:
        server.terminate()
        server.wait(60)


def wait_for_kernel(page):
    if IS_CLASSIC:
        page.wait_for_function("window.Jupyter?.WidgetManager && Jupyter.notebook.kernel")
        expect(page.locator(".kernel_idle_icon")).to_be_visible()
    else:
        expect(page.locator("#jp-main-statusbar")).to_contain_text("(ipykernel) | Idle")


@pytest.fixture
def page(browser, tmp_path):
    with opened(browser, tmp_path, CELLS) as page:
        yield page


def run_cell(page, number):
    page.locator(".input_prompt" if IS_CLASSIC else ".jp-InputPrompt").nth(number).click()
    page.keyboard.press("Control+Enter")


def cell(widget, name):
    return widget.locator(".tictac-cell", has_text=re.compile(f"^{name}"))


def test_clicks_a_running_cell_an_interrupt_and_a_download(page, tmp_path):
    run_cell(page, 0)
    expect(page.locator(".tictac")).to_have_count(3)
    explorer, game, stepper = page.locator(".tictac").all()
    for name in "a1", "c2", "b1":
        cell(explorer, name).click()
    expect(explorer).to_contain_text("Moves: a1 c2 b1.")
    explorer.get_by_label("Show").select_option("the pairs")
    expect(cell(explorer, "a3")).to_contain_text("spare")
    for key in "x", "d", "d":  # which in command mode would remove the cell
        cell(explorer, "a3").press(key)
    for name, answer in ("b2", "a1"), ("b3", "b1"):
        cell(game, name).click()
        expect(game).to_contain_text(f"O played {answer}.")
    stepper.get_by_role("button", name="Forward").click(click_count=3)
    expect(stepper).to_contain_text("3 / 4")

    run_cell(page, 1)
    expect(page.get_by_text("Busy", exact=True).last).to_be_visible()
    for name in "b3", "c1":
        cell(explorer, name).click()
    expect(page.get_by_text("Meanwhile 0 on MainThread alone")).to_be_visible()
    expect(explorer).to_contain_text("Moves: a1 c2 b1 b3 c1.")
    explorer.get_by_role("button", name="Undo").click(click_count=2)

    cell(game, "c3").click()
    expect(game).to_contain_text("Waiting for the kernel")
    page.get_by_title(re.compile("interrupt the kernel", re.IGNORECASE)).last.click()
    expect(game).to_contain_text("Interrupted")

    with page.expect_download() as download:
        explorer.get_by_role("link", name="PNG").click()
    assert download.value.path().read_bytes().startswith(b"\x89PNG")
    page.screenshot(path=ROOT / "test-results" / f"host-{HOST}.png")

    page.get_by_title(re.compile("^Save and (create )?checkpoint", re.IGNORECASE)).last.click()
    for _ in range(100):
        if outputs := nbformat.read(tmp_path / "try.ipynb", 4).cells[0].outputs:
            break
        page.wait_for_timeout(100)
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 3


def after_three_clicks(page):
    """The explorer and the game of the first cell."""
    run_cell(page, 0)
    expect(page.locator(".tictac")).to_have_count(2)
    explorer, game = page.locator(".tictac").all()
    for name in "b2", "a1", "c3":
        cell(explorer, name).click()
    return explorer, game


FOLLOWED = """import ipywidgets
from tictac import *
explorer, game = explore(), play(opponent=lambda board: board.moves[0])
display(explorer, game)
shown = display("No move yet", display_id=True)
explorer.observe(lambda change: shown.update(f"Seen {change['new']}"), "board")
link = ipywidgets.dlink((game, "board"), (explorer, "board"))"""


def test_an_observer_follows_clicks_and_a_link(browser, tmp_path):
    with opened(browser, tmp_path, [FOLLOWED]) as page:
        _, game = after_three_clicks(page)
        expect(page.get_by_text("Seen O../.X./..X")).to_be_visible()
        cell(game, "c1").click()
        expect(page.get_by_text("Seen O.X/.../...")).to_be_visible()


OBSERVED = """import ipywidgets
from tictac import *
explorer, game = explore(), play(seed=1)
captured, appended = ipywidgets.Output(), ipywidgets.Output()
def follow(change):
    with captured:
        print("Seen", change["new"])
    appended.append_display_data(draw_board(change["new"]))
explorer.observe(follow, "board")
ipywidgets.dlink((game, "board"), (explorer, "board"))
ipywidgets.VBox([explorer, game, captured, appended.add_class("appended")])"""


def test_in_a_jupyterlab_an_observer_draws_and_prints_in_output_widgets(browser, tmp_path):
    """With Colab's versions, the classic Notebook cannot show any `Output` widget."""
    with opened(browser, tmp_path, [OBSERVED]) as page:
        explorer, game = after_three_clicks(page)
        expect(page.locator(".appended img")).to_have_count(3)
        expect(page.get_by_text("Seen O../.X./..X")).to_be_visible()
        cell(game, "c1").click()
        expect(cell(explorer, "c1")).to_have_text("c1X")
        expect(page.locator(".appended img")).to_have_count(4)
        assert page.locator(".appended img").evaluate_all("all => all.every(x => x.naturalWidth)")
        page.screenshot(path=ROOT / "test-results" / f"observed-{HOST}.png")


def hosted_recipe():
    manual = (ROOT / "docs/setup.md").read_text(encoding="utf-8")
    (lines,) = re.findall(r"```ipython\n(.*?)```", manual, re.DOTALL)
    return f"url = {str(ROOT)!r}\n{lines}"


def test_the_manuals_lines_for_a_hosted_notebook_can_be_run_again(tmp_path):
    for repeats in 2, 1:  # in one kernel, and then after a restart
        cells = [hosted_recipe()] * repeats + ["import evidence.check, tictac\ntictac.explore()"]
        ran = nbclient.execute(new_notebook(cells=[*map(new_code_cell, cells)]), cwd=tmp_path)
        assert "Successfully installed tictac" in "".join(x.text for x in ran.cells[-2].outputs)
        assert "image/png" in ran.cells[-1].outputs[0].data
        assert list(tmp_path.rglob("tictac-study")) == [tmp_path / "tictac-study"]


def test_in_a_jupyterlab_that_is_running_the_widgets_come_with_a_reload(browser, tmp_path):
    venv.create(tmp_path / "venv", with_pip=True)
    python = tmp_path / "venv/bin/python"
    subprocess.check_call(
        [python, "-m", "pip", "install", "-q", f"jupyterlab=={version('jupyterlab')}"]
    )
    cells = [hosted_recipe(), "import tictac\ntictac.explore()"]
    with opened(browser, tmp_path, cells, python) as page:
        run_cell(page, 0)
        expect(page.get_by_text("Successfully installed")).to_be_attached(timeout=600_000)
        run_cell(page, 1)
        expect(page.locator(".jp-RenderedImage img")).to_have_count(1)  # only the still picture
        page.keyboard.press("Control+s")
        expect(page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)
        page.reload()
        wait_for_kernel(page)
        run_cell(page, 1)
        expect(page.locator(".jp-InputPrompt").nth(1)).to_have_text("[3]:")
        cell(page.locator(".tictac"), "b2").click()
        expect(page.locator(".tictac")).to_contain_text("Moves: b2.")

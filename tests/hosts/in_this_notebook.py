"""The widgets in the notebook that this environment has, with its default settings.

That is JupyterLab, or with NOTEBOOK_HOST=classic the classic Notebook. The usual test command
leaves this file out. `.ci/hosts` runs it in other people's environments.
"""

import os
import re
import subprocess
import sys
import time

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


@pytest.fixture
def page(browser, tmp_path):
    notebook = new_notebook(cells=[*map(new_code_cell, CELLS)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, tmp_path / "try.ipynb")
    folders = {f"JUPYTER_{x.upper()}_DIR": str(tmp_path / x) for x in ("config", "data", "runtime")}
    program = ["notebook"] if IS_CLASSIC else ["jupyterlab", "--LabApp.extension_manager=readonly"]
    offline = ["--LabApp.news_url=None", "--LabApp.check_for_updates_class=" + NEVER_CHECK]
    command = [sys.executable, "-m", *program, "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    with (tmp_path / "log").open("w") as log:
        server = subprocess.Popen(
            command if IS_CLASSIC else command + offline,
            cwd=tmp_path,
            env=os.environ | folders,
            stdout=log,
            stderr=log,
        )
    try:
        for _ in range(600):
            said = (tmp_path / "log").read_text(errors="replace")
            if url := re.search(r"(http://127\.0\.0\.1:\d+)/\S*\?(token=\w+)", said):
                break
            time.sleep(0.1)
        assert url, said
        page = browser.new_page(viewport={"width": 1300, "height": 2200})
        page.goto(f"{url[1]}/{'notebooks' if IS_CLASSIC else 'lab/tree'}/try.ipynb?{url[2]}")
        if IS_CLASSIC:
            page.wait_for_function("window.Jupyter?.WidgetManager && Jupyter.notebook.kernel")
            expect(page.locator(".kernel_idle_icon")).to_be_visible()
        else:
            expect(page.locator("#jp-main-statusbar")).to_contain_text("(ipykernel) | Idle")
        yield page
    finally:
        server.terminate()
        server.wait(60)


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


def test_the_manuals_lines_for_a_hosted_notebook(tmp_path):
    manual = (ROOT / "docs/setup.md").read_text(encoding="utf-8")
    (lines,) = re.findall(r"```ipython\n(.*?)```", manual, re.DOTALL)
    cells = [f"url = {str(ROOT)!r}", lines, "import evidence.check, tictac\ntictac.explore()"]
    notebook = new_notebook(cells=[*map(new_code_cell, cells)])
    ran = nbclient.execute(notebook, cwd=tmp_path)
    assert "Successfully installed tictac" in "".join(x.text for x in ran.cells[1].outputs)
    assert "image/png" in ran.cells[2].outputs[0].data

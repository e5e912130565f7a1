"""The widgets in a real JupyterLab. Screenshots go to test-results/."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from itertools import count
from random import Random
from runpy import run_path

import nbformat
import pytest
from clicking import holding_still
from firefox import eventually
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image
from playwright.sync_api import expect
from samples import ROOT, links, saved

from tictac import Board, draw_tree, game_tree

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("lab")]  # one server for them all
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    """Opens a notebook in a JupyterLab on loopback that shares nothing with the user's."""
    home = tmp_path_factory.mktemp("lab")
    for folder in "notebooks", "figures", "docs":
        shutil.copytree(ROOT / folder, home / "clone" / folder)
    (settings := home / "config/lab/user-settings/@jupyterlab").mkdir(parents=True)
    for plugin, values in {
        "notebook-extension/tracker": {"windowingMode": "none"},
        "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
        "apputils-extension/themes": {"adaptive-theme": True},
    }.items():
        (path := settings / f"{plugin}.jupyterlab-settings").parent.mkdir(exist_ok=True)
        path.write_text(json.dumps(values))
    folders = {
        f"JUPYTER_{name.upper()}_DIR": str(home / name) for name in ("config", "data", "runtime")
    }
    command = [sys.executable, "-m", *run_path(ROOT / "run.py")["JOBS"]["lab"], "--no-browser"]
    command += ["--allow-root", "--ip=127.0.0.1"]
    command += ["--LabApp.extension_manager=readonly"]  # or it would ask PyPI for a list
    with (home / "log").open("w") as log:
        server = subprocess.Popen(
            command,
            cwd=home / "clone",
            env=os.environ | folders | {"TQDM_DISABLE": ""},
            stdout=log,
            stderr=log,
        )
    try:
        for _ in range(600):
            if url := re.search(
                r"(http://127\.0\.0\.1:\d+)/lab\S*\?(token=\w+)",
                (home / "log").read_text(errors="replace"),
            ):
                break
            time.sleep(0.1)
        assert url, (home / "log").read_text(errors="replace")

        # One context for all pages, so that JupyterLab's scripts are fetched and compiled once.
        context = browser.new_context(viewport={"width": 1300, "height": 1000})

        def address(name, cells=None, new_cell=new_code_cell):
            if cells:
                notebook = new_notebook(cells=[*map(new_cell, cells)])
                notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
                nbformat.write(notebook, home / "clone/notebooks" / name)
            return f"{url[1]}/lab/workspaces/{next(visits)}/tree/notebooks/{name}?{url[2]}"

        def open_notebook(name, theme="light", cells=None, new_cell=new_code_cell, wire=None):
            page = context.new_page()
            page.emulate_media(color_scheme=theme)
            if wire:
                page.route_web_socket(re.compile("/channels"), wire)
            page.goto(address(name, cells, new_cell))
            # The toolbar's indicator says "idle" even before there is a kernel; this does not.
            expect(page.locator("#jp-main-statusbar")).to_contain_text("(ipykernel) | Idle")
            return page

        open_notebook.folder, visits = home / "clone/notebooks", count()
        open_notebook.settings, open_notebook.address = settings, address
        yield open_notebook
        assert "without encryption" not in (home / "log").read_text(errors="replace")
    finally:
        server.terminate()
        server.wait(60)


def test_every_picture_shows_before_a_cell_is_run(lab):
    page = lab("01-hypothesis.ipynb")
    pictures = page.locator(".jp-RenderedImage img")
    expect(pictures).to_have_count(
        (ROOT / "notebooks/01-hypothesis.ipynb").read_text("utf-8").count('"image/png": "')
    )
    assert pictures.evaluate_all(
        "all => all.length > 3 && all.every(image => image.naturalWidth > 0)"
    )
    expect(page.locator(".jp-OutputArea").get_by_text("The hypothesis is false")).to_be_visible()
    page.close()


def test_a_link_of_each_kind_opens_and_lands_on_its_heading(lab):
    examples = {
        (t.suffix, bool(anchor), "," in anchor): (t, anchor)
        for _, t, anchor in links()
        if t.parent != ROOT
    }
    targets = [
        f"../{target.relative_to(ROOT)}#{anchor}".strip("#") for target, anchor in examples.values()
    ]
    text = " ".join(f"[link {n}]({target})" for n, target in enumerate(targets))
    page = lab("links.ipynb", cells=[text], new_cell=new_markdown_cell)
    for n, (target, anchor) in enumerate(examples.values()):
        page.locator(".lm-DockPanel-tabBar").get_by_text("links.ipynb").click()
        page.get_by_role("link", name=f"link {n}", exact=True).click()
        expect(page.locator(".lm-DockPanel-tabBar .jp-mod-current")).to_contain_text(target.name)
        expect(page.locator(".jp-Spinner:visible, .jp-Dialog")).to_have_count(0)
        if anchor and target.suffix != ".csv":  # whose rows are on a canvas
            expect(
                page.locator(f'[data-jupyter-id="{anchor}"], [id="{anchor}"]').last
            ).to_be_in_viewport()
    assert len(examples) > 8
    page.close()


def test_the_links_of_the_last_notebook_land_on_their_sections(lab):
    page = lab("09-large-boards.ipynb")
    rows = page.locator(".jp-OutputArea tr")
    for link, heading in [
        (page.get_by_role("link", name="what is open", exact=True), "What is open"),
        (rows.filter(has_text="such as 3×3×5").get_by_role("link"), "Other boxes"),
        (rows.get_by_role("link", name="a certificate"), "One odd board has a certificate"),
        (rows.filter(has_text="the 3×3 torus").get_by_role("link"), "On the smallest torus"),
    ]:
        link.click()
        expect(page.get_by_role("heading", name=heading)).to_be_in_viewport()
    page.close()


def cell(widget, name):
    return widget.locator(".tictac-cell", has_text=re.compile(f"^{name}"))


def menu(page, title, item):
    page.get_by_role("menuitem", name=title, exact=True).click()
    page.locator(".lm-Menu").get_by_text(item, exact=True).click()


def shoot(widget, name):
    widget.screenshot(path=ROOT / "test-results" / f"{name}.png")


def press(widget, name):
    widget.get_by_role("button", name=name, exact=True).click()


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_a_whole_game_in_each_widget(lab, theme):
    page = lab("06-play.ipynb", theme)
    menu(page, "Run", "Run All Cells")
    expect(page.locator(".tictac")).to_have_count(3)
    game, second, explorer = page.locator(".tictac").all()
    free, status = game.locator(".tictac-cell[aria-disabled=false]"), game.locator(".tictac-status")
    ends = []
    for won in 1, 2:
        press(game, "New game")
        expect(free).to_have_count(9)
        while "Your move" in (before := status.inner_text()):
            free.first.click()
            expect(status).not_to_have_text(before)
        expect(game).to_contain_text(f"won {won}, drawn 0 and lost 0")
        ends.append(game.locator(".tictac-board").inner_text())
    assert ends[0] == ends[1] and game.locator(".is-won").count() >= 3
    game.get_by_role("button", name="fate sealed").click()
    expect(status).to_contain_text("At move 1, when you played a1. You needed b2.")
    expect(second.locator(".is-X, .is-O")).to_have_count(1)
    shoot(game, f"play-{theme}")

    status, cells = explorer.locator(".tictac-status"), page.locator(".jp-Cell").count()
    expect(explorer.locator(".is-false")).to_have_text(["b2false"])
    chart = page.locator(".jp-Cell", has_text="def follow").locator(".jp-RenderedImage img")
    first_chart = chart.get_attribute("src")
    cell(explorer, "b2").click()
    for key in "x", "d", "d", "ArrowUp", "ArrowUp", "ArrowLeft", "Space":
        page.keyboard.press(key)
    expect(cell(explorer, "a1")).to_be_focused()
    expect(explorer.locator(".is-false")).to_have_text(["c3false"])
    shoot(explorer, f"explore-{theme}")
    expect(chart).not_to_have_attribute("src", first_chart)
    for key in "ArrowRight", "Enter":
        page.keyboard.press(key)
    expect(status).to_contain_text("True: O can force a win for X. O moves, so this is an OR node")
    explorer.get_by_label("Show").focus()
    for key in "x", "ArrowDown":
        page.keyboard.press(key)
    expect(explorer.locator(".is-small")).to_have_count(6)
    assert page.locator(".jp-Cell").count() == cells
    press(explorer, "Draw subtree")
    expect(explorer.locator("img")).to_be_visible()
    shoot(explorer, f"subtree-{theme}")
    press(explorer, "Empty board")
    expect(explorer.locator(".is-small")).to_have_count(9)
    expect(explorer).to_have_attribute("aria-busy", "false")
    explorer.get_by_title("Go to b2 a1", exact=True).dblclick(delay=200)
    expect(explorer).to_have_attribute("aria-busy", "false")
    expect(explorer).to_contain_text("Moves: b2 a1.")
    press(explorer, "Hide")
    expect(explorer.locator("img")).to_be_hidden()
    page.close()


def test_typing_drawing_and_downloading(lab):
    page = lab("typing.ipynb", cells=["import tictac\ntictac.explore()", "1 + 1"])
    page.set_viewport_size({"width": 1300, "height": 620})
    menu(page, "Run", "Run All Cells")
    widget = page.locator(".tictac")
    widget.get_by_text("Rules and position").click()
    position, error = widget.get_by_label("Position", exact=True), widget.locator(".tictac-error")
    position.fill("<b>/.../...")
    press(widget, "Draw subtree")
    expect(error).to_contain_text("unknown symbol '<'")
    expect(position).to_have_value("<b>/.../...")
    expect(widget.locator("img")).to_be_hidden()
    position.fill("xo./xo./...")
    position.press("Enter")
    expect(position).to_have_value("XO./XO./...")
    position.fill("")
    page.keyboard.insert_text("X.......\n......O.")  # as a paste does
    position.press("Shift+Enter")  # which must not run the cell again
    expect(position).to_have_value("X......./......O.")
    position.fill("?")
    position.press("Enter")
    expect(error).to_be_in_viewport()
    page.set_viewport_size({"width": 900, "height": 620})
    shoot(widget, "long-refusal")
    corner = cell(widget, "a1").bounding_box()
    assert error.bounding_box()["height"] > 30 and error.bounding_box()["y"] < corner["y"]
    messages = error.locator("..")
    assert sum(map(messages.bounding_box().get, ("y", "height"))) <= corner["y"]
    expect(messages).to_have_css("overflow-y", "auto")
    page.set_viewport_size({"width": 1300, "height": 620})
    position.fill("XO./XO./...")
    position.press("Enter")
    widget.get_by_label("k", exact=True).select_option("4")
    expect(widget).to_contain_text("True moves: 0 of 5")
    widget.get_by_label("k", exact=True).select_option("3")
    widget.get_by_label("k", exact=True).select_option("2")
    expect(error).to_contain_text("both players have a line")
    expect(error).to_be_in_viewport()
    page.screenshot(path=ROOT / "test-results" / "refusal.png")
    expect(widget.get_by_label("k", exact=True)).to_have_value("3")
    widget.get_by_label("k", exact=True).select_option("4")
    expect(error).to_have_text("")

    widget.get_by_label("merge symmetric boards").uncheck()
    press(widget, "Draw subtree")
    expect(widget.locator("img")).to_be_visible()
    widget.get_by_label("Depth").select_option("4")
    page.wait_for_function("document.querySelector('.tictac-tree').scrollLeft > 1500")
    shoot(widget, "deep")
    downloads = []
    page.on("download", lambda download: downloads.append(download.suggested_filename))
    for kind in "png", "svg", "pdf":
        with page.expect_download() as download:
            widget.get_by_role("link", name=kind.upper()).dblclick()
        download.value.save_as(ROOT / "test-results" / f"download.{kind}")
    assert downloads == ["subtree.png", "subtree.svg", "subtree.pdf"]
    assert Image.open(ROOT / "test-results/download.png").width > 5000
    assert (ROOT / "test-results/download.svg").read_text("utf-8").count(" to move") >= 5
    assert (ROOT / "test-results/download.pdf").read_bytes().rstrip().endswith(b"%%EOF")
    expect(error).to_have_text("")

    cell(widget, "c1").focus()  # the keys that the widget does not need are JupyterLab's
    page.keyboard.press("Control+s")
    expect(page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)
    for key in "Escape", "b":  # in command mode, B adds a cell below
        page.keyboard.press(key)
    expect(page.locator(".jp-Cell")).to_have_count(3)
    cell(widget, "c1").click()
    page.keyboard.press("Shift+Enter")
    expect(page.locator(".jp-InputPrompt").first).to_have_text("[3]:")
    page.close()


def test_an_interrupt_a_restart_and_the_second_visit(lab):
    slow = """import time, tictac, tictac.widgets.analysis as analysis
from tictac.support.progress import progress
def wait(board, layers, steps=3000):
    with progress("Counting", steps, "boards") as advance:
        for _ in range(steps):
            advance(1), time.sleep(0.02)
analysis.sweep_forward = wait
wait(None, None, 80)"""
    page = lab("visit.ipynb", cells=[slow, "tictac.explore()", "tictac.play()"])
    menu(page, "Run", "Run All Cells")
    expect(page.locator(".jp-OutputArea").first).to_contain_text("Counting")
    expect(page.locator(".tictac")).to_have_count(2)
    expect(page.locator(".jp-OutputArea").first).not_to_contain_text("Counting")
    widget = page.locator(".tictac").first
    working = widget.locator(".tictac-working")
    widget.get_by_label("Show").select_option("game counts")
    expect(working).to_contain_text("Counting")
    menu(page, "Kernel", "Interrupt Kernel")
    expect(widget).to_contain_text("Interrupted")
    expect(working).to_have_text("")

    menu(page, "File", "Save Notebook")
    expect(page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)
    press(widget, "Search longer")
    expect(working).to_contain_text("Counting")
    menu(page, "Kernel", "Restart Kernel…")
    page.locator(".jp-Dialog .jp-mod-accept").click()
    expect(working).to_contain_text("The kernel has stopped")
    shoot(widget, "restarted")
    assert cell(widget, "c1").bounding_box()["y"] == cell(widget, "a1").bounding_box()["y"]
    page.close()

    page = lab("visit.ipynb")
    expect(page.locator(".jp-RenderedImage img")).to_have_count(2)
    assert "model" not in (lab.folder / "visit.ipynb").read_text("utf-8")
    assert nbformat.read(lab.folder / "visit.ipynb", 4).cells[0].outputs == []
    page.close()


# Acts on a widget, and between actions waits for some milliseconds, or with null for each answer.
ACT = """async (root, [actions, pause]) => {
    const sleep = time => new Promise(done => setTimeout(done, time));
    async function answered() {
        for (let n = 0; root.ariaBusy === "true"; n++, await sleep(5)) {
            if (n > 20_000) throw Error("The widget has stalled.");
        }
    }
    const labelled = x => root.querySelector(`[aria-label="${x}"], [aria-label^="${x},"]`);
    const button = words => [...root.querySelectorAll("button")].find(b => b.textContent === words);
    for (const [name, value] of actions) {
        const control = labelled(name) ?? button(name);
        if (value === null) control?.click();
        else {
            control[control.type === "checkbox" ? "checked" : "value"] = value;
            control.dispatchEvent(new Event(control.type === "textarea" ? "input" : "change"));
        }
        await (pause === null ? answered() : sleep(pause));
    }
    await answered();
    const inputs = [...root.querySelectorAll("label > *")].map(x => [x.value, x.checked]);
    const texts = root.querySelectorAll(".tictac-text:not(.tictac-working), .tictac-cell, summary");
    return [inputs, [...texts].map(x => x.textContent)];
}"""
ACTIONS = [
    *((name, None) for name in ("a1", "b1", "c1", "a2", "b2", "c2", "a1", "b2")),
    *((name, None) for name in ("Undo", "Undo", "Redo", "Reset", "Empty board", "Set", "Set")),
    *((name, size) for name in ("Rows", "Columns") for size in "34"),
    *[("Rows", "2"), ("Rows", "13"), ("k", "2"), ("k", "3"), ("First", "O"), ("Can", "X")],
    *[("torus", True), ("torus", False), ("Holes", "b1"), ("Holes", ""), ("Depth", "1")],
    *(("Position", text) for text in ("X../.../..O", "O../.../...", "XXX/OO./...", "?")),
]
SLOW = """import time
from tictac import *
def slowly(widget, seconds):
    answer = widget._answer
    widget._answer = lambda event: time.sleep(seconds) or answer(event)
    return widget
"""


def test_an_impatient_user_ends_where_a_patient_one_does(lab):
    starts = ["Board()", "Board(holes='b2')", "Board(3, 4, wrap=True, holes='c1')"]
    pairs = [f"display(explore({start}), slowly(explore({start}), 0.03))" for start in starts]
    page = lab("hurry.ipynb", cells=[SLOW, *pairs])
    menu(page, "Run", "Run All Cells")
    expect(page.locator(".tictac")).to_have_count(2 * len(starts))
    widgets, ends = page.locator(".tictac").all(), set()
    corner = [("Empty board", None), ("a1", None)]
    for widget in widgets[:2]:  # a click on a cell that the screen still shows as taken
        widget.evaluate(ACT, [corner, None])
        assert "Moves: a1." in str(widget.evaluate(ACT, [[("Undo", None), ("a1", None)], 0]))
    for seed in range(9):
        chance, (patient, impatient) = Random(seed), widgets[seed % 3 * 2 :][:2]
        actions = [*chance.choices(ACTIONS, k=10), ("Set", None)]
        end = patient.evaluate(ACT, [actions, None])
        assert impatient.evaluate(ACT, [actions, chance.choice([0, 20])]) == end, actions
        ends.add(str(end))
    assert len(ends) > 6
    page.close()


# Is one of these boxes, in fractions of the picture, wholly within the picture's pane?
SHOWS_ONE_OF = """([pane, boxes]) => {
    const seen = pane.getBoundingClientRect();
    const all = pane.querySelector("img").getBoundingClientRect();
    return boxes.some(([left, top, right, bottom]) =>
        all.x + left * all.width >= seen.left && all.x + right * all.width <= seen.right &&
        all.y + top * all.height >= seen.top && all.y + bottom * all.height <= seen.bottom);
}"""


def test_the_steps_keep_their_board_in_view(lab):
    steps = "from tictac import *\nstep_through(game_tree(Board.parse('XO./.X./..O')))"
    small = "step_through(game_tree(Board.parse('XOX/.O./X.O')))"
    page = lab("steps.ipynb", "dark", [steps, small])
    menu(page, "Run", "Run All Cells")
    expect(page.locator(".tictac")).to_have_count(2)
    stepper, small_stepper = page.locator(".tictac").all()
    stepper.get_by_role("button", name="Forward").click(click_count=9)
    expect(stepper).to_contain_text("6 / 6")
    figure = draw_tree(game_tree(Board.parse("XO./.X./..O")))
    graph = game_tree(Board.parse("XO./.X./..O"))
    endings = [figure.regions[node] for node, gate in graph.nodes(data="gate") if not gate]
    pane = stepper.locator(".tictac-tree").element_handle()
    page.wait_for_function(SHOWS_ONE_OF, arg=[pane, [figure.regions[()]]], timeout=10_000)
    assert pane.evaluate("x => x.scrollLeft") > 300
    shoot(stepper, "steps")
    press(stepper, "Back")
    expect(stepper).to_contain_text("5 / 6")
    pane.evaluate("x => x.style.maxHeight = '150px'")  # as if the tree were tall
    stepper.get_by_role("button", name="Back").click(click_count=4)
    expect(stepper).to_contain_text("1 / 6")
    page.wait_for_function(SHOWS_ONE_OF, arg=[pane, endings], timeout=10_000)
    stepper.get_by_role("button", name="Forward").click(click_count=4)
    press(stepper, "Play")
    expect(stepper).to_contain_text("6 / 6")

    page.set_viewport_size({"width": 760, "height": 1000})
    for step in 1, 2, 3, 4:
        press(small_stepper, "Forward")
        expect(small_stepper).to_contain_text(f"{step} / 4")
        assert small_stepper.locator(".tictac-tree").evaluate("x => x.scrollWidth == x.clientWidth")
    shoot(small_stepper, "steps-760")
    page.close()


def test_hurried_choices_on_a_slow_kernel_and_a_search_that_is_stopped_and_goes_on(lab):
    page = lab("six.ipynb", "dark", [SLOW, "slowly(explore(budget=150_000), 0.05)"])
    menu(page, "Run", "Run All Cells")
    widget = page.locator(".tictac")
    status, cells = widget.locator(".tictac-status"), widget.locator(".tictac-cell")
    widget.get_by_text("Rules and position").click()
    widget.get_by_label("Depth").select_option("1")
    press(widget, "Draw subtree")

    def resize(rows, cols):
        widget.get_by_label("Rows").select_option(rows)
        widget.get_by_label("Columns").select_option(cols)

    resize("6", "6")
    widget.get_by_label("torus").check()
    expect(widget).to_contain_text("6×6 torus")
    expect(widget.locator(".is-true")).to_have_count(36)
    widget.get_by_label("torus").uncheck()
    expect(widget.locator(".tictac-working")).to_contain_text("ing…")
    shoot(widget, "searching")
    resize("9", "9")
    expect(status).to_contain_text("No budget would help")
    cell(widget, "e5").click()
    expect(widget).to_contain_text("Moves: e5.")
    shoot(widget, "nine")
    resize("5", "5")
    expect(cells).to_have_count(25)
    expect(status).to_contain_text("ran out of budget after 150,000 nodes", timeout=120_000)
    press(widget, "Hide")
    press(widget, "Search longer")
    press(widget, "Stop")
    expect(status).to_contain_text("was stopped")
    shoot(widget, "stopped")
    widget.get_by_role("button", name="Search longer").dblclick()  # which counts as one
    expect(status).to_contain_text("ran out of budget after 600,000 nodes", timeout=120_000)
    press(widget, "Search longer")
    expect(status).to_contain_text("True: O can force a win for X", timeout=120_000)
    expect(widget.locator(".is-true")).to_have_count(25)
    shoot(widget, "five")
    page.close()


def test_no_control_moves_whatever_the_widget_says(lab):
    start = "from tictac import *\nexplore(budget=2000)"
    page = lab("still.ipynb", cells=[start, "play(Board(8, 8, wrap=True), opponent='random')"])
    menu(page, "Run", "Run All Cells")
    expect(page.locator(".tictac")).to_have_count(2)
    explorer, game = page.locator(".tictac").all()
    explorer.get_by_text("Rules and position").click()
    modes = [("Show", mode) for mode in ("game counts", "grades", "the pairs", "the claim")]
    buttons = [(name, None) for name in ("Draw subtree", "Hide", "Stop", "Search longer")]
    sizes = [(name, n) for n in ("5", "9", "26", "3") for name in ("Rows", "Columns")]
    goals = [("force", "a draw or a win for O"), ("force", "a win for X")]
    moves = [(f"{column}{row}", None) for row in "12" for column in "abcd"]
    matches = [*moves, ("Hint", None), ("Undo", None), ("Where was my fate sealed?", None)]
    matches += [("Seed", "x"), ("New game", None), ("Seed", "1"), ("New game", None)]
    for width in 1300, 760:
        page.set_viewport_size({"width": width, "height": 1000})
        walk = Random(width).sample(every := ACTIONS + modes + buttons + goals, len(every))
        plain = [("Reset", None), ("Hide", None), ("Show", "the claim"), ("torus", False)]
        for widget, actions in (explorer, walk + plain + sizes), (game, matches):
            widget.evaluate("root => root.scrollIntoView()")
            with holding_still(widget):
                widget.evaluate(ACT, [actions, 100])
            shoot(widget, f"still-{width}-{len(actions)}")
    page.close()


def test_a_double_click_on_a_finished_board_in_the_drawing_stays_in_the_widget(lab):
    def new_cell(text):
        return new_code_cell(text) if "explore" in text else new_markdown_cell(text)

    start = "from tictac import *\nexplore(Board.parse('XOX/.O./X.O'))"
    page = lab("double.ipynb", cells=[start, "Words.\n\n" * 20], new_cell=new_cell)
    menu(page, "Run", "Run All Cells")
    widget = page.locator(".tictac")
    press(widget, "Draw subtree")
    ending = widget.get_by_title("Go to c2 b3", exact=True)
    ending.click()
    expect(widget.get_by_title("Go to")).to_have_count(1)  # the drawing is now much smaller
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    expect(widget).to_contain_text("Moves: c2 b3.")
    expect(page.locator(".jp-MarkdownCell:not(.jp-mod-rendered)")).to_have_count(0)
    page.close()


def test_a_wide_drawing_opens_at_its_root_and_a_first_move(lab):
    page = lab("wide.ipynb", cells=["from tictac import *\nexplore(Board().after('b2 a1 c3'))"])
    menu(page, "Run", "Run All Cells")
    widget = page.locator(".tictac")
    widget.get_by_label("merge symmetric boards").uncheck()
    widget.get_by_label("Depth").select_option("4")
    press(widget, "Draw subtree")
    expect(widget.locator("img")).to_be_visible()
    tree = draw_tree(game_tree(Board().after("b2 a1 c3"), 4))
    first_moves = [box for node, box in tree.regions.items() if len(node) == 1]
    pane = widget.locator(".tictac-tree").element_handle()
    page.wait_for_function(SHOWS_ONE_OF, arg=[pane, first_moves], timeout=10_000)
    assert page.evaluate(SHOWS_ONE_OF, [pane, [tree.regions[()]]])
    shoot(widget, "wide")
    pane.evaluate("x => x.scrollLeft = 50")
    picture = widget.locator("img").get_attribute("src")
    widget.get_by_label("Can").select_option("X")  # the same tree, with other values
    expect(widget.locator("img")).not_to_have_attribute("src", picture)
    page.wait_for_function("image => image.complete", arg=widget.locator("img").element_handle())
    page.wait_for_timeout(100)
    assert pane.evaluate("x => x.scrollLeft") == 50
    page.close()


class Wire:
    """Joins the page to its kernel, and loses the next message that holds each text in `lose`."""

    def __init__(self):
        self.lose, self.pictures = [], 0

    def join(self, page_end):
        kernel_end = page_end.connect_to_server()
        page_end.on_message(lambda message: self.carry(message, kernel_end))
        kernel_end.on_message(lambda message: self.carry(message, page_end))

    def carry(self, message, end):
        text = message if isinstance(message, str) else message.decode(errors="ignore")
        if self.lose and self.lose[0] in text:
            del self.lose[0]
        else:
            self.pictures += "image/svg" in text
            end.send(message)

    def wait(self, page):
        while self.lose:
            page.wait_for_timeout(20)


COUNTS_SLOWLY = """import time, tictac.widgets.analysis as analysis
sweep = analysis.sweep_forward
analysis.sweep_forward = lambda *args: (time.sleep(0.02) for _ in sweep(*args))
"""


def test_work_goes_on_after_lost_messages_and_a_reconnect_but_not_after_an_interrupt(lab):
    wire = Wire()
    page = lab("lossy.ipynb", cells=[SLOW + COUNTS_SLOWLY + "explore()"], wire=wire.join)
    menu(page, "Run", "Run All Cells")
    widget = page.locator(".tictac")
    moves = widget.locator(".tictac-moves")
    cell(widget, "b2").click()
    wire.lose = ['"a1"']  # a move, with later ones that arrive
    for name in "a1", "c3", "b1":
        cell(widget, name).click()
    expect(moves).to_have_text("Moves: b2 a1 c3 b1.")
    expect(widget).to_have_attribute("aria-busy", "false")
    wire.lose = ['"answered"']  # a reply, so the Undo is sent again
    press(widget, "Undo")
    expect(moves).to_have_text("Moves: b2 a1 c3.")
    expect(widget).to_have_attribute("aria-busy", "false")
    expect(moves).to_have_text("Moves: b2 a1 c3.")
    assert not wire.lose

    wire.lose = ["image/svg"]  # a reply that holds a drawing, with a later one that arrives
    press(widget, "Draw subtree")
    wire.wait(page)
    press(widget, "Redo")
    press(widget, "Undo")
    expect(widget.locator(".tictac-tree:not(.is-outdated) img")).to_be_visible()
    press(widget, "Hide")

    press(widget, "Reset")
    widget.get_by_label("Show").select_option("game counts")
    expect(widget.locator(".tictac-working")).to_contain_text("Counting")
    wire.lose = ['"more"']  # so the kernel is idle when the interrupt comes
    wire.wait(page)
    menu(page, "Kernel", "Interrupt Kernel")
    expect(widget).to_contain_text("Interrupted")
    press(widget, "Search longer")
    expect(widget.locator(".tictac-working")).to_contain_text("Counting")
    wire.lose = ['"answered"']
    wire.wait(page)
    menu(page, "Kernel", "Reconnect to Kernel")
    expect(widget.locator(".is-small")).to_have_count(9)
    page.close()


def test_events_wait_for_a_running_cell_even_if_jupyterlab_sends_them_to_a_subshell(lab, request):
    setting = lab.settings / "apputils-extension/kernels-settings.jupyterlab-settings"
    setting.write_text(json.dumps({"commsOverSubshells": "perCommTarget"}))
    request.addfinalizer(setting.unlink)
    spy = """import threading, time, tictac
widget, ran, answer = tictac.explore(), set(), tictac.widgets.explorer.Explorer._answer
widget._answer = lambda event: ran.add(threading.current_thread().name) or answer(widget, event)
widget._answer(tictac.widgets.shell.Event("draw", None, {})), widget._work_for(60), widget._show()
slow = tictac.play(opponent=lambda board: time.sleep(60))
display(widget, slow)"""
    busy = """threads = set(ran)
ran.clear(), print("Busy", flush=True), time.sleep(3)
print("Meanwhile:", len(ran), "Before:", *threads)"""
    wire = Wire()
    page = lab("subshell.ipynb", cells=[spy, busy], wire=wire.join)
    page.keyboard.press("Shift+Enter")
    widget, game = page.locator(".tictac").first, page.locator(".tictac").nth(1)
    expect(widget).to_be_visible()
    widget.evaluate(ACT, [[("Hide", None), ("a1", None), ("b1", None), ("Reset", None)], None])
    widget.evaluate(ACT, [[("Draw subtree", None)], None])
    game.evaluate(ACT, [[("New game", None)] * 2, None])  # only a first event is on the main thread
    page.locator(".jp-InputPrompt").nth(1).click()
    page.keyboard.press("Control+Enter")
    expect(page.locator(".jp-OutputArea").last).to_contain_text("Busy")
    wire.pictures = 0
    widget.evaluate(ACT, [[("b2", None)], 0])  # which is sent again while the cell runs
    expect(page.locator(".jp-OutputArea").last).to_have_text(
        re.compile(r"0 Before: MainThread\s*$")
    )
    expect(widget).to_contain_text("Moves: b2.")
    assert wire.pictures == 1
    cell(game, "a1").click()
    expect(game).to_contain_text("Waiting for the kernel")
    menu(page, "Kernel", "Interrupt Kernel")
    expect(game).to_contain_text("Interrupted")

    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    menu(page, "Kernel", "Shut Down Kernel")
    expect(page.locator("#jp-main-statusbar")).to_contain_text("No Kernel")
    cell(widget, "a1").click()
    expect(widget).to_contain_text("The kernel has stopped")
    assert not [error for error in errors if "Cannot send" in str(error)]
    page.close()


DRAWN = SLOW + "slowly(explore(), 0.2)"
# Plays a move and at once asks for a file. It gives the words that the widget then comes to show.
HURRIED_DOWNLOAD = """(async () => {
    const root = document.querySelector(".tictac");
    const sleep = () => new Promise(x => setTimeout(x, 20));
    root.querySelector('[aria-label^="b2,"]').click();
    [...root.querySelectorAll("a")].find(link => link.textContent === "SVG").click();
    while (!root.innerText.includes("download is waiting")) await sleep();
    return root.querySelector("a").checkVisibility({visibilityProperty: true});
})()"""


def test_a_download_that_does_not_wait_gives_the_new_drawing(lab):
    page = lab("download.ipynb", cells=[DRAWN])
    menu(page, "Run", "Run All Cells")
    press(widget := page.locator(".tictac"), "Draw subtree")
    expect(widget.locator("img")).to_be_visible()
    with page.expect_download() as download:
        assert page.evaluate(HURRIED_DOWNLOAD)
    assert download.value.path().read_bytes() == after_the_centre()
    page.close()


def test_the_same_download_in_firefox(lab, firefox, tmp_path):
    firefox("url", url=lab.address("firefox.ipynb", [DRAWN]))
    eventually(lambda: "(ipykernel) | Idle" in firefox.run("document.body.innerText"))
    for words in "Run", "Run All Cells", "Draw subtree":
        firefox(firefox.element(f"//*[text()='{words}']", "xpath") + "/click")
    firefox.element(".tictac img")
    assert firefox.run(HURRIED_DOWNLOAD)
    file = tmp_path / "subtree.svg"
    eventually(lambda: file.exists() and file.read_bytes() == after_the_centre())


def after_the_centre():
    return saved(draw_tree(game_tree(Board().after("b2"), 2, merge=True)))


def test_a_name_with_dollars_or_backslashes_stays_text_in_a_table(lab):
    names = ["A$AP $5", r"\(x\) and \begin{a}b\end{a}"]
    code = f"""import pandas, IPython.display, tictac.tables
IPython.display.Markdown(tictac.tables.to_markdown(pandas.Series({names})) + "\\n$x$")"""
    page = lab("dollars.ipynb", cells=[code])
    page.keyboard.press("Shift+Enter")
    expect(page.locator(".jp-OutputArea p mjx-container")).to_have_count(1)  # MathJax has run
    expect(page.locator(".jp-OutputArea td")).to_have_text(names)
    page.close()

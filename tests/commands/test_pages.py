import json
import re
import shutil
from base64 import b64decode

import pytest
from clicking import holding_still
from naive import Naive, other
from playwright.sync_api import expect
from samples import PHONES, ROOT

from tictac import Board, can_force, census, positions
from tictac.commands.cli import main
from tictac.rules.outcomes import PLAIN_GOALS

CELLS = [column + row for row in "123" for column in "abc"]


@pytest.mark.parametrize("human", "XO")
@pytest.mark.parametrize(("column", "machine"), [(3, "loser"), (4, "winner")])
def test_the_table_keeps_its_guarantee_against_every_human_move(human, column, machine):
    html = (ROOT / "figures" / "play.html").read_text("utf-8")
    assert len(html) < 300_000 and "http" not in html
    table, naive = json.loads(re.search(r'application/json">(.*?)<', html)[1])["positions"], Naive()
    layer, endings = {naive.empty}, set()
    while layer:
        following = set()
        for s in layer:
            turn, result, line, *_ = entry = table[s].split(",")
            assert (result or None) == naive.result(s) and turn == ("" if result else naive.turn(s))
            assert set(map(int, line)) == {
                i for ln in naive.lines if {s[i] for i in ln} == {result} for i in ln
            }
            endings |= {result} - {""}
            moves = naive.children(s) if turn == human else [CELLS[int(i)] for i in entry[column]]
            assert bool(moves) != bool(result)
            following |= {naive.children(s)[move] for move in moves}
        layer = following
    assert endings == {"draw", human if machine == "loser" else other(human)}


@pytest.fixture(params=[(1280, False), (320, False), (1280, True)], ids=["desk", "phone", "framed"])
def visit(request, browser, tmp_path):
    """Opens a page on a desk, on a phone in the dark, or in a sandboxed frame."""
    (width, framed), faults = request.param, []
    tab = browser.new_page(
        viewport={"width": width, "height": 700},
        has_touch=width < 400,
        color_scheme="dark" if width < 400 else "light",
    )
    tab.on("console", lambda message: faults.append(message.text))
    tab.on("pageerror", lambda error: faults.append(error))

    def go(name, address=""):
        shutil.copy(ROOT / "figures" / name, tmp_path)
        frame = (
            f'<iframe src="{name}{address}" sandbox="allow-scripts" width=380 height=660></iframe>'
        )
        (tmp_path / "post.html").write_text(frame)
        tab.goto(
            (tmp_path / "post.html").as_uri() if framed else (tmp_path / name).as_uri() + address
        )
        return tab.frames[-1]

    go.touch = lambda target: target.tap() if width < 400 else target.click()
    yield go
    tab.screenshot(path=ROOT / "test-results" / f"{request.node.name}.png")
    assert tab.frames[-1].evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert faults == []
    tab.close()


@pytest.mark.slow
def test_playing(visit):
    page = visit("play.html")
    empty = page.locator(".tictac-cell[aria-disabled=false]")
    for played, (machine, side, never) in enumerate(
        [
            ("wins", "X, first", "machine won"),
            ("wins", "O, second", "machine won"),
            ("loses", "O, second", "You won"),
            ("loses", "X, first", "You won"),
        ],
        1,
    ):
        page.get_by_label("Machine").select_option(f"never {machine}")
        page.get_by_label("You play").select_option(side)
        expect(empty).to_have_count(9 if "X" in side else 8)
        while empty.count():
            visit.touch(empty.first)
        assert page.title() == page.inner_text("h1")
        status = page.get_by_role("status").inner_text()
        assert never not in status and re.search("won|draw", status)
        page.locator(".tictac-cell").last.click(force=True)
        assert sum(map(int, re.findall(r"\d", page.inner_text(".tictac-score")))) == 2 - played % 2
    assert page.get_by_role("button", name="New game").bounding_box()["height"] >= 44
    page.get_by_role("button", name="New game").click()
    assert page.locator(".tictac-cell small").all_inner_texts() == CELLS
    page.get_by_role("button", name="a1, empty").focus()
    for key in "ArrowRight", "ArrowDown", "Enter":
        page.page.keyboard.press(key)
    expect(page.get_by_role("button", name="b2, X")).to_be_focused()


@pytest.mark.slow
def test_exploring(visit):
    page = visit("explore.html", "#O../.X./...")
    expect(page.locator(".is-false")).to_have_text(["c3false"])
    visit.touch(page.get_by_role("button", name="c3, false"))
    is_framed = page.parent_frame is not None  # a frame's address is not seen, and stays as it is
    assert is_framed or page.evaluate("location.hash") == "#x=b2c3&o=a1"
    page.get_by_role("button", name="Undo").click()
    page.get_by_role("button", name="Empty board").click()
    page.get_by_label("Can").select_option("X")
    page.get_by_label("force").select_option("a draw or a win for O")
    page.get_by_label("Show").select_option("game counts")
    address, text = "#player=X&goal=draws,o_wins&show=counts", page.inner_text("main")
    assert (is_framed or page.evaluate("location.hash") == address) and "15,648" in text
    assert "True: X can force a draw or a win for O. X moves, so this is an OR node" in text
    expect(visit("explore.html", "#<b>XXX").locator(".tictac-error")).to_contain_text('"<b>XXX"')
    expect(visit("explore.html", address).locator("main")).to_have_text(text, use_inner_text=True)


# Uses the controls in a seeded order, a cell most often, and lets the page answer each time.
WALK = """async root => {
    const controls = [...root.querySelectorAll("button, select")];
    for (let n = 0, seed = 1; n < 80; n++) {
        const control = controls[(seed = seed * 48271 % 2147483647) % controls.length];
        if (control.options) {
            control.selectedIndex = seed % 101 % control.length;
            control.dispatchEvent(new Event("change"));
        } else control.click();
        await 0;
    }
}"""


@pytest.mark.slow
@pytest.mark.parametrize("name", ["play.html", "explore.html#wrong"])
def test_no_control_moves_at_any_width(browser, name):
    tab = browser.new_page()
    for width in [*PHONES, 600, 1280]:
        tab.set_viewport_size({"width": width, "height": 480})
        tab.goto("about:blank")
        tab.goto(f"{(ROOT / 'figures').as_uri()}/{name}")
        tab.evaluate("scrollTo(0, 999)")
        with holding_still(tab.locator(".tictac")):
            tab.locator(".tictac").evaluate(WALK)
    tab.close()


@pytest.mark.slow
def test_back_takes_back_a_move_and_a_cut_address_still_opens(browser):
    (tab := browser.new_page()).goto(
        (url := (ROOT / "figures" / "explore.html").as_uri()) + "#.../.X./"
    )
    marks, undo = tab.locator(".is-X, .is-O"), tab.get_by_role("button", name="Undo")
    expect(undo).to_be_disabled()
    for name in "a1", "c3":
        tab.get_by_role("button", name=name).click()
    for go, count in (tab.go_back, 2), (tab.go_back, 1), (tab.go_forward, 2), (undo.click, 1):
        go()
        expect(marks).to_have_count(count)
    tab.get_by_label("Can").select_option("X")
    for go, count, player in (tab.go_back, 2, "O"), (tab.go_forward, 1, "X"):
        go()
        expect(marks).to_have_count(count)
        expect(tab.get_by_label("Can")).to_have_value(player)
    for address, count in ("?", 0), ("?x=a1", 1), ("&&", 0), ("%", 0), ("=", 0):
        tab.goto("about:blank")
        tab.goto(f"{url}#{address}")
        assert (tab.locator(".tictac-cell").count(), marks.count()) == (9, count)
    for address, words in ("x=a1b1c1", "The cells in the address make no"), ("a+b", '"a+b"'):
        tab.goto(f"{url}#{address}")
        expect(tab.locator(".tictac-error")).to_contain_text(words)
    tab.close()


@pytest.mark.slow
def test_the_pages_take_a_posts_names_and_theme(browser, tmp_path):
    options = ["--names", "</script>", "P2", "--theme", "dark", "--out", str(tmp_path)]
    assert main(["figures", "play", "explore", *options]) == 0
    tab = browser.new_page(color_scheme="light", viewport={"width": 390, "height": 700})
    for name, words in (
        ("play", "as </script> (X)"),
        ("explore", "P2 cannot force a win for </script>"),
    ):
        tab.goto((tmp_path / f"{name}.html").as_uri())
        expect(tab.locator(".tictac-status")).to_contain_text(words)
        expect(tab.locator(".tictac-cell").last).to_have_css("color", "rgb(238, 238, 238)")
        expect(tab.locator("body")).to_have_css("background-color", "rgb(17, 17, 17)")
    tab.screenshot(path=ROOT / "test-results" / "named.png")
    tab.close()


@pytest.mark.slow
def test_the_explorers_whole_table_is_the_packages(browser):
    path = ROOT / "figures" / "explore.html"
    assert path.stat().st_size < 400_000
    (tab := browser.new_page()).goto(path.as_uri())
    looked_up = tab.evaluate("""Object.fromEntries(Object.keys(data.positions).map(position => {
        const claims = [0, 1].flatMap(player => data.goals.map((_, goal) => {
            options = {player, goal, show: 1};
            return holds(position);
        }));
        return [position, [claims, note(position).note, facts(position).turn]];
    }))""")
    tab.close()
    assert looked_up == {
        str(board).replace("/", ""): [
            [can_force(board, player, goal) for player in "XO" for goal in PLAIN_GOALS],
            "X {:,}\n= {:,}\nO {:,}".format(*census(board).games.values()),
            "" if board.outcome else board.to_move,
        ]
        for board in positions(Board())
    }


@pytest.mark.slow
def test_both_pages_in_firefox(firefox):
    for name in "play", "explore":
        firefox("url", url=(ROOT / "figures" / f"{name}.html").as_uri())
        firefox(firefox.element("[aria-label^=b2]") + "/click")
        assert firefox(firefox.element(".is-X") + "/text", "GET").split() == ["b2", "X"]
    up, left = "\ue013", "\ue012"
    firefox(firefox.element(".is-X") + "/value", text=f"{up}{left} ")
    assert firefox("url", "GET").endswith("#x=b2&o=a1")
    assert firefox(firefox.element(".is-false") + "/text", "GET").split() == ["c3", "false"]
    (ROOT / "test-results").mkdir(exist_ok=True)
    (ROOT / "test-results" / "firefox.png").write_bytes(b64decode(firefox("screenshot", "GET")))


def test_the_game_says_that_a_draw_is_an_escape_and_names_two_lines_apart(browser):
    (tab := browser.new_page()).goto((ROOT / "figures" / "play.html").as_uri())
    for position, words in ("XOXXOOOXX", "you escaped"), ("XXOOXOOXX", "b1 b2 b3 and a1 b2 c3"):
        tab.evaluate("position => answer(position)", position)
        expect(tab.get_by_role("status")).to_contain_text(words)
    tab.close()

"""`tictac site`, in a browser."""

import re
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import product
from threading import Thread

import pytest
from firefox import eventually
from playwright.sync_api import expect
from samples import PHONES, ROOT, prose

from tictac import tables
from tictac.commands import reproduce
from tictac.commands.cli import main

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("site")]  # one site for them all
PAGES = ["index.html", *(name.replace("ipynb", "html") for name in reproduce.NOTEBOOKS)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    out = tmp_path_factory.mktemp("site")
    assert main(["site", "--out", str(out)]) == 0
    return out


@pytest.fixture(scope="module")
def url(folder):
    """The site, served on loopback."""
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def tab(browser):
    yield (page := browser.new_page(viewport={"width": 390, "height": 800}))
    page.close()


# Pictures that are cut off, or so small that their type is under 10 px, and boxes that scroll.
# Each is listed unless it shows a hint.
HARD_TO_READ = """async () => {
    await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    const all = selector => [...document.querySelectorAll(selector)];
    const fullWidth = image => image.getAttribute("width") ?? image.naturalWidth;
    const lacks = hint => x => !getComputedStyle(x).backgroundImage.includes(hint);
    const cut = all("main *").filter(x => x.scrollWidth > x.clientWidth + 1 && x.clientWidth);
    const small = all("img").filter(x => x.clientWidth < 0.84 * fullWidth(x));
    return [
        ...cut.filter(x => x.checkVisibility() && (lacks("more")(x) || x.querySelector("img"))),
        ...small.map(x => x.parentNode).filter(lacks("enlarge")),
    ].map(x => x.tagName);
}"""


def test_the_site_opens_from_disk_with_no_network(tab, folder):
    asked, pictures = [], 0
    tab.on("request", lambda request: asked.append(request.url))
    for name in PAGES:
        tab.goto((folder / name).as_uri())
        links = tab.eval_on_selector_all("a", "all => all.map(a => a.getAttribute('href'))")
        assert links and all((folder / x.split("#")[0]).exists() for x in links if "://" not in x)
        images = tab.eval_on_selector_all("img", "all => all.map(i => [i.alt, i.naturalWidth])")
        for alt, width in images:
            assert width and len(alt) > 20 and alt.endswith("."), (name, alt)
            pictures += 1
        tab.eval_on_selector_all(".recipe", "all => all.forEach(x => x.remove())")
        words = tab.inner_text("main")
        assert not re.search(
            "Run All|folded|its cell$|cell above|tick |docs/|to try|NaN|def ", words
        )
        assert tab.evaluate(HARD_TO_READ) == []
    assert pictures > 30 and all(url.startswith(("file:", "data:")) for url in asked)
    assert (folder / "refutation.proof.json").exists()
    assert (folder / "evidence" / "5x5.certificate").exists()


# Shows every page in a frame at each width, and lists those that go on moving, or are too wide.
SWEEP = """async ([pages, widths, code]) => {
    localStorage.tictacCode = code;
    document.body.replaceChildren();
    const frames = await Promise.all(pages.map(src => new Promise(done => {
        const frame = document.createElement("iframe");
        document.body.append(Object.assign(frame, {src, onload: () => done(frame)}));
    })));
    const painted = () => new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    const roots = frames.map(frame => frame.contentDocument.documentElement);
    const layout = root => [root, ...root.querySelectorAll("pre, table, .picture")]
        .map(x => [x.offsetHeight, x.clientWidth]).join();
    const faults = [];
    for (const width of widths) {
        const style = `position: fixed; top: 0; border: 0; width: ${width}px; height: 700px`;
        for (const frame of frames) frame.style.cssText = style;
        await painted();
        const before = roots.map(layout);
        await painted();
        roots.forEach((root, i) => {
            if (layout(root) !== before[i]) faults.push(`${pages[i]} moves at ${width}`);
            if (root.scrollWidth > root.clientWidth) faults.push(`${pages[i]} spills at ${width}`);
        });
    }
    return faults;
}"""


def test_every_chapter_holds_still_at_every_width(tab, url):
    tab.goto(url)
    assert tab.evaluate(SWEEP, [PAGES, [*PHONES, 768, 1280, 1920], False]) == []
    assert tab.evaluate(SWEEP, [PAGES, [320, 375, 412, 1280], True]) == []


def test_a_link_to_a_section_lands_on_it(tab, url):
    links = set()
    for name in PAGES:
        tab.goto(f"{url}/{name}")
        links |= set(tab.eval_on_selector_all("p a, td a", "all => all.map(a => a.href)"))
    sections = sorted(link for link in links if link.startswith(url) and "#" in link)
    sections = [link for link in sections if "explore.html" not in link]  # those are positions
    assert len(sections) > 6
    for link in sections:
        tab.goto("about:blank")
        tab.goto(link)
        expect(tab.locator(":target")).to_be_in_viewport()


def test_a_tables_first_column_stays_as_it_scrolls_unless_it_has_a_rowspan(tab, url):
    tab.goto(f"{url}/02-openings.html")
    table = tab.locator("table").first
    label = table.locator("tbody tr > :first-child").first
    left = label.bounding_box()["x"]
    expect(label).not_to_have_css("box-shadow", "none")
    assert table.evaluate("x => { x.scrollLeft = 999; return x.scrollLeft; }") > 30
    assert label.bounding_box()["x"] == left
    expect(table).to_have_css("background-image", "none")
    table.evaluate("x => x.scrollLeft -= 5")
    expect(table).to_have_css("background-image", re.compile(r'^url\(".*more.*"\)$'))
    label.evaluate("x => x.rowSpan = 2")
    expect(table.locator("tbody tr > :first-child").nth(1)).to_have_css("position", "static")


def test_a_tap_enlarges_a_picture_at_that_place(tab, url):
    tab.goto(f"{url}/05-subtrees.html")
    box = tab.locator(".shrunk").first.element_handle()
    image = box.query_selector("img")
    image.click(position={"x": image.bounding_box()["width"] / 2, "y": 5})
    large = image.bounding_box()
    assert large["width"] == int(image.get_attribute("width"))
    assert large["x"] + large["width"] / 2 == pytest.approx(390 / 2, abs=3)
    box.press("Enter")
    assert image.bounding_box()["width"] < 390


def test_the_contents_lead_to_what_is_known_and_each_row_to_its_evidence(tab, url):
    tab.goto(url)
    tab.get_by_role("link", name="What is known").click()
    expect(tab.locator(":target")).to_contain_text("What is known")
    links = tab.eval_on_selector_all("td:last-child a", "all => all.map(a => a.href)")
    assert len(links) == len(tables.known())
    assert all(tab.request.get(link).ok for link in links)
    with tab.expect_download():
        tab.get_by_role("link", name="5x5.certificate").click()


def test_a_computed_row_leads_to_its_boards_line(tab, url):
    for boards, line in ("3×11, 3×12", "--cols 11"), ("3×4, 3×5, 3×6", "table"):
        tab.goto(f"{url}/09-large-boards.html")
        tab.locator("tr", has_text=boards).get_by_role("link").click()
        expect(tab.locator(":target")).to_contain_text(line)
        expect(tab.locator(":target")).to_be_in_viewport()
        assert tab.evaluate("document.documentElement.scrollWidth") <= 390


def test_the_page_of_a_csv_file_keeps_its_column_headings_in_view(tab, url):
    tab.goto(f"{url}/atlas.html#row=378")
    expect(tab.locator("th", has_text="hypothesis")).to_be_in_viewport()
    expect(tab.locator("h1").get_by_role("link", name="atlas.csv")).to_be_attached()
    assert "<" not in tab.inner_text("main")


def test_the_site_says_how_to_get_the_package_and_numbers_its_chapters(tab, url):
    tab.goto(url)
    expect(tab.locator("main")).to_contain_text("pip install")
    tab.get_by_role("link", name="Next: 1. Can O").first.click()
    expect(tab.locator("h1")).to_contain_text("1. Can O always")
    links = tab.get_by_role("link", name="Play on from here")
    for address in links.evaluate_all("all => all.map(a => a.href)"):
        tab.goto(address)
        expect(tab.locator(".tictac-error")).to_be_hidden()
    expect(tab.locator(".tictac-status")).to_contain_text("True: O can force a win for X or a draw")


def test_a_recipe_runs_as_it_is_shown(tab, url, tmp_path):
    tab.goto(f"{url}/07-write-up.html")
    recipes = tab.locator(".highlight:visible").all_inner_texts()
    cells = reproduce.read(ROOT / "notebooks/07-write-up.ipynb").cells
    stored = [cell.source for cell in cells if "recipe" in cell.metadata.get("tags", ())]
    assert len(stored) > 3 and [text.strip() for text in recipes] == stored
    assert subprocess.run([sys.executable, "-c", recipes[0]], cwd=tmp_path).returncode == 0


def test_the_live_pages_fit_their_frames(tab, url):
    tab.goto(f"{url}/06-play.html")
    assert len(tab.frames) == 3
    for width in [*PHONES, 600, 700, 1280]:
        tab.set_viewport_size({"width": width, "height": 800})
        for frame in tab.frames[1:]:
            spare = frame.evaluate("innerHeight - document.body.offsetHeight")
            assert spare >= 0, (width, frame.url)
    for width in [*PHONES, 600, 700, 1280]:
        tab.set_viewport_size({"width": width, "height": 800})
        tab.reload()  # since the explorer's words never give back their room
        explorer = tab.frames[2]
        explorer.get_by_label("Show").select_option("game counts")
        for goal, player in product(range(6), "XO"):
            explorer.get_by_label("force").select_option(index=goal)
            explorer.get_by_label("Can").select_option(player)
        assert explorer.evaluate("innerHeight - document.body.offsetHeight") >= 0, width


def test_with_no_javascript_the_site_does_not_speak_of_jupyterlab(folder):
    for name in "play", "explore", "steps":
        (words,) = re.findall("<noscript>(.*)</noscript>", prose(folder / f"{name}.html"))
        assert words == "This page needs JavaScript."


def test_the_steps_move_nothing_and_fit_their_frame(tab, url):
    for width in 320, 360, 375, 1280:
        tab.set_viewport_size({"width": width, "height": 800})
        tab.goto(f"{url}/01-hypothesis.html")
        steps, seen = tab.frame_locator("iframe").first, set()
        for name in "Forward", "Forward", "Forward", "Play", "Back":
            steps.get_by_role("button", name=name).click()
            where = (
                "all => all.map(x => [x.offsetLeft, x.offsetTop, x.parentNode.scrollLeft]).join()"
            )
            seen.add(steps.locator(".tictac-key, img").evaluate_all(where))
        assert len(seen) == 1, width
        assert steps.locator("html").evaluate("x => x.scrollHeight <= x.clientHeight"), width
    expect(steps.get_by_text("The move c2 is true").first).to_be_visible()


def test_the_live_pages_lead_back_but_not_from_a_frame(tab, url):
    for name in "play", "explore", "steps":
        tab.goto(f"{url}/{name}.html")
        tab.get_by_role("link", name="Contents").click(timeout=5000)
        assert tab.url.endswith("index.html")
    tab.goto(f"{url}/06-play.html")
    explorer = tab.frame_locator("iframe").last
    expect(explorer.locator(".is-false")).to_have_text(["b2false"])
    expect(explorer.get_by_role("link")).to_have_count(0)
    tab.screenshot(path=ROOT / "test-results" / "site.png")


# For each live page in a tab, what it shows. With `act`, it first uses both menus and plays a move.
SCREENS = """(act => [window, ...Array.from(frames)]
    .map(({document}) => document.querySelector(".tictac")).filter(Boolean).map(root => {
        const menus = [...root.querySelectorAll("select")];
        for (const menu of act ? menus.slice(0, 2) : []) {
            menu.selectedIndex = +!menu.selectedIndex;
            menu.dispatchEvent(new Event("change"));
        }
        const free = ".tictac-cell[aria-disabled=false]";
        for (let n = 0; n < act; n++) root.querySelector(free)?.click();
        const shown = [...root.querySelectorAll(".tictac-cell, .tictac-text")];
        return [menus.map(x => x.selectedIndex), shown.map(x => x.textContent + x.className)];
    }))"""


@pytest.mark.parametrize("name", ["Chromium", "Firefox"])
def test_back_forward_and_reload_restore_what_was_on_the_screen(name, request, url):
    if name == "Firefox":
        firefox = request.getfixturevalue("firefox")
        run, visit = firefox.run, lambda address: firefox("url", url=address)
        back, forward, reload = (partial(firefox, x) for x in ("back", "forward", "refresh"))
    else:
        tab = request.getfixturevalue("tab")
        run, visit = tab.evaluate, tab.goto
        back, forward, reload = tab.go_back, tab.go_forward, tab.reload

    def shows(screens):
        eventually(lambda: run(f"{SCREENS}(0)") == screens, seconds=10)

    for page, count in ("play.html", 1), ("explore.html", 1), ("06-play.html", 2):
        visit(f"{url}/{page}")
        fresh, played = run(f"{SCREENS}(0)"), run(f"{SCREENS}(5)")
        assert len(played) == count and all(x != y for x, y in zip(fresh, played, strict=True))
        visit(f"{url}/index.html")
        for go, screens in (back, played), (reload, played), (forward, []), (back, played):
            go()
            shows(screens)
    seen = []
    for address in "x=a1", "x=b2&player=X&goal=o_wins":
        visit(f"{url}/explore.html#{address}")
        eventually(lambda: run(f"{SCREENS}(0)") not in seen)
        seen.append(run(f"{SCREENS}(0)"))
    back()
    shows(seen[0])
    assert run("location.hash") == "#x=a1"
    forward()
    shows(seen[1])


def test_code_is_off_until_it_is_asked_for(tab, url):
    tab.goto(f"{url}/07-write-up.html")
    tab.get_by_label("Show code").check()
    tab.get_by_text("Next:").first.click()
    expect(tab.locator(".unfolds .highlight").first).to_be_visible()
    expect(tab.locator(".check").last).to_be_visible()
    tab.get_by_label("Show code").uncheck()
    expect(tab.locator(".highlight:visible, .check:visible")).to_have_count(0)
    tab.go_back()
    tab.emulate_media(color_scheme="dark")  # the second picture is dark already
    unfiltered = "all => all.map(x => getComputedStyle(x).filter == 'none')"
    assert tab.eval_on_selector_all("img", unfiltered)[:3] == [False, True, False]


def test_each_chapters_explorer_keeps_a_state_of_its_own(tab, url):
    for chapter, before, after in (
        ("01-hypothesis", 0, 1),
        ("06-play", 0, 1),
        ("01-hypothesis", 1, 1),
    ):
        tab.goto(f"{url}/{chapter}.html")
        explorer = tab.frame_locator("iframe[src^=explore]")
        expect(explorer.locator(".tictac-cell")).to_have_count(9)
        expect(explorer.locator(".is-X")).to_have_count(before)
        explorer.get_by_role("button", name="a1").dispatch_event("click")
        expect(explorer.locator(".is-X")).to_have_count(after)


def test_a_chapter_has_no_second_link_called_next(folder):
    for name in PAGES:
        main_part = (folder / name).read_text("utf-8").split("<main>")[1].split("</main>")[0]
        assert "Next:" not in main_part, name

"""`explore`, without a browser."""

import re
import sys
from base64 import b64decode
from concurrent.futures import Future
from functools import cache
from itertools import pairwise, product
from random import Random
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
from clicking import choose, click, notes, only_search, send, shown, wait
from hypothesis import example, given, settings, strategies as st
from IPython.core.formatters import DisplayFormatter
from samples import O, X, middle_game, saved
from traitlets import dlink, link

from tictac import (
    Board,
    census,
    draw_tree,
    explain,
    explore,
    game_tree,
    play,
    propagate,
    step_through,
)
from tictac.commands.cli import main
from tictac.commands.stills import WIDGET
from tictac.engine import sweeps
from tictac.engine.claims import Claim
from tictac.engine.search import compiled, searcher
from tictac.support import limits
from tictac.widgets import analysis, explorer, shell, turns
from tictac.widgets.shell import Event


def test_undo_redo_reset_and_the_empty_board():
    widget = explore(home := Board().after("b2 a1"))
    for names, moves in [
        ("c3 c3 b1", "b2 a1 c3 b1"),
        ("undo undo undo redo", "b2 a1 c3"),
        ("empty", ""),
        ("undo b1 redo", "b2 a1 c3 b1"),
    ]:
        click(widget, *names.split())
        assert shown(widget, "position") == str(Board().after(*moves.split())) == str(widget.board)
    click(widget, "reset")
    assert widget.board == home


def test_the_explorer_shows_each_kind_of_note():
    widget = explore()
    assert "AND node" in repr(widget) and "O cannot force a win for X" in repr(widget)
    for mode, text in [
        ("the claim", "false"),
        ("grades", "draw"),
        ("game counts", "X 15,648\n= 4,608\nO 5,616"),
        ("random-play chances", "X 69.3%\n= 11.4%\nO 19.3%"),
    ]:
        choose(widget, "mode", mode)
        assert notes(widget)["b2"] == text
    choose(widget, "player", "X")
    assert "OR node" in repr(widget) and "X cannot force a win for X" in repr(widget)


def test_positions_and_sizes():
    widget, other = explore(), explore()
    widget.board = "o../.x./..."
    assert widget.board == Board().after("b2", "a1") and other.board == Board()
    choose(widget, "k", 2)
    choose(widget, "first", "O")
    assert widget.board == Board.parse("O../.X./...", 2, "O")
    choose(widget, "cols", 4)
    assert widget.board == Board(3, 4, 2, "O")
    widget.board = Board(9, 9)
    assert shown(widget, "cols") == 8


def test_a_hole_stays_until_the_user_removes_it():
    widget = explore(Board(holes="b2"))
    click(widget, "set", position="X../.../..O")
    assert str(widget.board) == "X../.#./..O" and "edit Holes" in shown(widget, "notice")
    click(widget, "set", position="X../.O./...")
    assert "b2 is a hole" in shown(widget, "error")
    click(widget, "set", "empty", position="")
    for rows, board in (1, Board(1, 3)), (3, Board(holes="b2")):
        choose(widget, "rows", rows)
        assert widget.board == board and shown(widget, "holes") == "b2"
    click(widget, "set", holes="A1, c3")
    assert widget.board == Board(holes="a1 c3")
    click(widget, "set", holes="")
    assert widget.board == Board()
    widget.board = Board(holes="c1", wrap=True)
    widget.board = "X../.../..."
    assert widget.board == Board(holes="c1", wrap=True).after("a1")


def test_a_slip_in_holes_or_in_the_size_loses_nothing():
    click(widget := explore(Board().after("b2")), "a1")
    click(widget, "set", holes="z9")
    assert "not a cell of this 3×3 board" in shown(widget, "error")
    click(widget, "set", holes="")
    for rows in 4, 2:
        choose(widget, "rows", rows)
    click(widget, "set", position="X../...")
    click(widget, "set", position="X./..")
    for board in Board(2, 3).after("a1"), Board(2, 3), Board(4, 3), Board().after("b2 a1"):
        click(widget, "undo")
        assert widget.board == board
    assert "Moves: a1." in shown(widget, "moves")


def test_positions_that_new_rules_forbid_are_not_dropped_in_silence():
    click(widget := explore(), "b2", "empty")
    click(widget, "set", holes="b2")
    assert "these rules forbid: 1" in shown(widget, "notice")


def test_undo_and_reset_keep_the_rules():
    click(widget := explore(Board().after("a1")), "b1")
    send(widget, "wrap", True)
    for name, moves in (
        ("c3", "a1 b1 c3"),
        ("reset", "a1"),
        *zip(["undo"] * 4, ["a1 b1 c3", "a1 b1", "a1", "a1"], strict=True),
    ):
        click(widget, name)
        assert widget.board == Board(wrap=True).after(moves)


def test_typed_text_waits_until_it_is_used():
    choose(widget := explore(), "depth", 1, position="X.../..../....")
    assert shown(widget, "position") == "X.../..../...." and widget.board == Board()
    choose(widget, "k", 4)
    assert widget.board == Board(3, 4, 4).after("a1")
    click(widget, "b2", "undo", "redo", holes="d1")
    choose(widget, "rows", 4)
    assert shown(widget, "holes") == "d1" and "Holes is waiting" in shown(widget, "waiting")
    click(widget, "set")
    assert widget.board == Board(4, 4, 4, holes="d1") and not shown(widget, "waiting")


@pytest.mark.parametrize("name", ["reset", "empty"])
def test_starting_again_drops_the_text_that_waits(name):
    click(widget := explore(), "a1", name, position="X../.O./...", holes="c3")
    assert not shown(widget, "waiting") and shown(widget, "position") == ".../.../..."
    choose(widget, "k", 2)
    assert widget.board == Board(k=2)


def test_a_hole_typed_in_each_field_gives_both():
    click(widget := explore(), "set", position="#../.../...", holes="c3")
    assert widget.board == Board(holes="a1 c3")
    click(widget, "set", position="#X./.../..#", holes="c3")  # Position came with those two
    assert widget.board == Board(holes="c3").after("b1")


def test_position_keeps_the_blanks_that_its_text_starts_with():
    click(widget := explore(), "set", position="  X\n O \n   ")
    assert widget.board == Board().after("c1 b2")


@pytest.mark.parametrize(
    ("name", "value", "typed", "rules"),
    [
        ("wrap", True, {}, {"wrap": True}),
        ("k", 3, {}, {"k": 4}),
        ("set", None, {"holes": "c3"}, {"holes": "c3"}),
    ],
)
def test_redo_outlasts_a_change_of_rules(name, value, typed, rules):
    click(widget := explore(), "a1", "b2", "c1", "undo", "undo")
    send(widget, name, value, **typed)
    click(widget, "redo", "redo")
    assert widget.board == Board(**rules).after("a1 b2 c1")


def test_a_goal_that_only_gives_none_is_warned_of():
    assert "lack a return" in shown(explore(goal=lambda end: None), "notice")
    assert not shown(explore(goal=lambda end: end.outcome == X or None), "notice")


def test_no_move_is_tried_on_a_large_board_that_no_budget_settles(monkeypatch):
    asked, within = [], Claim.within
    monkeypatch.setattr(Claim, "within", lambda *args: asked.append(args[1]) or within(*args))
    wait(widget := explore(board := Board(26, 26).after("a1 z26 b1 z24")))
    assert "No budget would help" in repr(widget) and asked == [board, board.after("c1")]
    assert notes(widget)["c1"] == "true"


def test_a_drawing_agrees_with_the_cells():
    choose(widget := explore(Board(6, 6, wrap=True).after("a1"), budget=50), "depth", 1)
    click(widget, "draw")
    assert_views_agree(widget)
    assert notes(widget)["d4"] == "true" and "takes d1" in shown(widget, "reason")


def test_what_cannot_be_shown_gives_its_cause_and_stops_no_move():
    widget = explore(Board(26, 2, 26), player="X", goal=~X)
    choose(widget, "mode", "game counts")
    assert "21 empty cells or fewer, and this position has 52" in shown(widget, "key")
    widget = explore(Board(7, 7))
    choose(widget, "depth", 1)
    click(widget, "draw", "d4")
    assert "no T or F is not settled" in shown(widget, "drawing") and widget.board.ply == 1
    widget = explore()
    send(widget, "merge", False)
    for depth in 4, 9:
        choose(widget, "depth", depth)
        click(widget, "draw")
        assert (
            re.search("2,000 boards.*less Depth", shown(widget, "drawing")) and not widget._picture
        )


def test_large_counts_are_brief():
    choose(widget := explore(Board(3, 4)), "mode", "game counts")
    assert notes(widget)["a1"] == "X 6.9\n= 1.2\nO 5.0" and "in millions" in shown(widget, "key")


@pytest.mark.parametrize(
    ("act", "cure"),
    [
        (lambda w: click(w, "draw", position="XXX/.../..."), "too many X.*correct Position"),
        (lambda w: click(w, "set", position="O../.../..."), "set First to O"),
        (lambda w: click(w, "set", position="120/000/000"), "correct Position"),
        (lambda w: choose(w, "first", "O"), "press Empty board"),
    ],
)
def test_a_refusal_changes_nothing_and_names_a_cure_that_the_widget_offers(act, cure):
    act(widget := explore(Board().after("a1")))
    assert re.search(cure, error := shown(widget, "error")) and not re.search(r"=|--|\(\)", error)
    assert widget.board == Board().after("a1") and shown(widget, "rows") == 2
    click(widget, "set", "b2", position="")
    assert shown(widget, "error") == "" and shown(widget, "position") == "X../.O./..."


def test_an_interrupt_stops_the_work_and_it_can_go_on(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    widget = explore()
    with monkeypatch.context() as patch:
        patch.setattr(analysis, "sweep_forward", interrupt)
        choose(widget, "mode", "game counts")
    assert shown(widget, "error") == "Interrupted." and notes(widget)["a1"] == "?"
    assert shown(widget, "longer") and not shown(widget, "stop")
    click(widget, "longer")
    assert "14,652" in notes(widget)["a1"] and not shown(widget, "longer")


def test_an_interrupt_stops_every_explorer_that_is_at_work(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    for module in explorer, shell, turns:  # a clock that does not tick, as may happen on Windows
        monkeypatch.setattr(module, "monotonic", lambda: 0.0, raising=False)
    one, other = explore(), explore()
    for widget in one, other:
        widget._answer(Event("cell", "a1", {}))
    monkeypatch.setattr(one, "_more", interrupt)
    one._answer(Event("more", None, {}))
    wait(other)
    assert shown(one, "error") == shown(other, "error") == "Interrupted."
    click(other, "longer")
    assert "True: O can" in repr(other) and not shown(other, "error")


def test_a_board_that_no_budget_settles_says_why_and_can_be_played():
    wait(widget := explore(Board(9, 9)))
    assert re.search("Not settled.*No budget would help.*81 empty cells", repr(widget))
    assert not shown(widget, "longer")
    click(widget, "a1", "e5", "b1", "e6", "c1")
    assert "True: O can force a win for X. The game is over" in repr(widget)


@pytest.mark.slow
def test_a_search_can_be_stopped_and_goes_on_with_four_times_the_budget():
    widget = explore(Board(3, 3), budget=20_000)
    for name, index in ("rows", 4), ("cols", 4):
        widget._answer(Event(name, index, {}))
    assert "Working out" in repr(widget) and shown(widget, "stop") and not searcher._searchers
    widget._answer(Event("stop", None, {}))
    wait(widget)
    assert "was stopped" in repr(widget) and not searcher._searchers
    for nodes in "20,000", "80,000", "320,000":  # the first press only resumes
        click(widget, "longer")
        assert f"With 25 empty cells, the search ran out of budget after {nodes}" in repr(widget)
    assert searcher._searchers[-1].nodes < 80_000 + 320_000  # it went on, and did not start again
    while shown(widget, "longer"):
        click(widget, "longer")
    assert "True: O can" in repr(widget) and set(notes(widget).values()) == {"true"}


def test_a_long_count_is_cut_into_slices(monkeypatch):
    monkeypatch.setattr(explorer, "SLICE_SECONDS", 0)
    (widget := explore(Board(4, 4)))._answer(Event("mode", 1, {}))
    for _ in range(20):
        widget._answer(Event("more", None, {}))
    assert widget._view["pending"] == "Counting… 0 of 16 moves"
    wait(widget)
    assert f"{census(Board(4, 4).after('d4')).games[X]:,}" in widget._view["cells"][-1]["detail"]


def test_no_slice_waits_for_the_compiler(monkeypatch):
    monkeypatch.setattr(compiled, "_compiling", cache(Future))  # which never finishes
    monkeypatch.setattr(explorer, "EASY_SECONDS", 0.3)
    widget = explore(Board(5, 5))
    widget._answer(Event("more", None, {}))
    assert widget._view["pending"] == "Compiling the search…"
    choose(widget, "rows", 3)
    assert widget.board == Board(3, 5) and "True: O can" in repr(widget)


def test_a_predicate_past_its_budget_is_not_settled_until_the_user_goes_on():
    wait(widget := explore(Board(), goal=lambda end: end.outcome == X, budget=10))
    assert "Not settled" in repr(widget) and "after 10 positions" in repr(widget)
    while shown(widget, "longer"):
        click(widget, "longer")
    assert notes(widget) == notes(explore())


@pytest.mark.parametrize("mode", ["the claim", "grades"])
def test_the_cells_are_the_same_by_search_as_by_table(mode, monkeypatch):
    boards = [middle_game(4, 4, 3 + seed % 2, 5 + seed % 4, seed) for seed in range(12)]

    def seen():
        for board, goal in product(boards, (X, ~O)):
            choose(widget := explore(board, goal=goal), "mode", mode)
            yield widget._view["cells"], repr(widget)

    expected = list(seen())
    only_search(monkeypatch)
    assert list(seen()) == expected


WORK = [(Claim, "within"), (Claim, "holds_at"), (analysis, "sweep_forward"), (analysis, "render")]
SIZES = st.sampled_from([0, 1, 2, 3, 4, 5, 6, 25])
EVENTS = st.tuples(
    st.one_of(
        st.tuples(st.sampled_from(["rows", "cols", "k"]), SIZES),
        st.tuples(st.just("cell"), st.sampled_from(["a1", "b1", "c1", "a2", "b2", "c3", "f6"])),
        st.tuples(st.sampled_from(["undo", "redo", "reset", "empty", "set", "hide"]), st.none()),
        st.tuples(st.sampled_from(["wrap", "merge"]), st.booleans()),
        st.tuples(st.sampled_from(["first", "player", "goal", "depth"]), st.integers(0, 1)),
        st.sampled_from([("mode", 0), ("mode", 1), ("mode", 3), ("draw", None), ("longer", None)]),
    ),
    st.sampled_from(
        [{}] * 8
        + [{"holes": text} for text in ("b1", "", "z9")]
        + [{"position": text} for text in ("X../.../..O", "X./..", "?", "")]
    ),
    st.integers(0, 3),  # how many slices of work a hurried user allows after it
)


@pytest.mark.slow
def test_any_events_at_any_speed_end_as_if_one_waited_for_each(monkeypatch):
    def forbidden(*_):
        raise AssertionError("an event solved or drew")

    def without_work(widget, event):
        with monkeypatch.context() as patch:
            for owner, name in WORK:
                patch.setattr(owner, name, forbidden)
            widget._answer(event)
        assert "solved or drew" not in shown(widget, "error")
        assert len(widget._view["cells"]) == len(widget.board.cells)

    monkeypatch.setattr(explorer, "SLICE_SECONDS", 0)
    monkeypatch.setattr(limits, "DRAWN_BOARDS", 30)  # so that drawings are past their limit too
    sizes = set()

    @settings(max_examples=25)
    @example(5, 5, [(("wrap", True), {}, 0), (("draw", None), {}, 1), (("rows", 0), {}, 0)])
    @example(25, 6, [(("mode", 1), {}, 2), (("cell", "a1"), {"holes": "b1"}, 0)])
    @given(SIZES, SIZES, st.lists(EVENTS, min_size=4, max_size=10))
    def compare(rows, cols, events):
        patient, hurried = explore(budget=5), explore(budget=5)
        resizing = [(("rows", rows), {}, 0), (("cols", cols), {}, 0)]
        for (name, value), typed, slices in resizing + events:
            if name == "longer":  # which, like Stop, means something else during the work
                wait(hurried)
            for widget in patient, hurried:
                without_work(widget, Event(name, value, typed))
            if name in ("rows", "cols"):
                assert getattr(hurried.board, name) == value + 1
            wait(patient)
            for _ in range(slices):
                hurried._answer(Event("more", None, {}))
            assert (hurried._state, hurried._typed) == (patient._state, patient._typed)
            sizes.add(len(patient.board.moves))
        wait(hurried)
        assert shown(hurried, "error") == shown(patient, "error")
        if len(patient.board.moves) <= 16:  # beyond, an earlier search may have settled more
            assert (hurried._view, hurried._picture) == (patient._view, patient._picture)

    compare()
    assert min(sizes) < 4 and max(sizes) > 100 and sizes & set(range(21, 37))


def test_exploring_a_predicate():
    def full(board):
        return "." not in str(board)

    widget = explore(Board.parse("XOX/.O./X.O"), goal=full)
    assert "O cannot force an ending that meets full" in repr(widget)
    click(widget, "c2")
    assert "O can force an ending that meets full" in repr(widget)


def test_the_drawing_follows_the_position_and_leads_to_its_boards():
    click(widget := explore(), "draw", "b2")
    top = widget._picture["top"]
    assert ["a1", "c3"] in [board["path"] for board in widget._picture["boards"]]
    for path in ["b1"], ["a1", "c3"], ["a1", "c3"]:  # clicks that all land on the one drawing
        send(widget, "node", {"top": top, "path": path})
    assert widget._picture["top"] != top and "Moves: b2 a1 c3." in shown(widget, "moves")
    click(widget, "hide", "undo")
    assert not widget._picture and widget.board == Board().after("b2 a1")
    click(widget, "undo", "undo")
    send(widget, "node", {"top": top, "path": ["a1"]})
    assert widget.board == Board() and "another position" in shown(widget, "error")


def test_the_drawing_is_sent_as_svg_at_its_own_size():
    click(widget := explore(), "draw")
    kind, data = widget._picture["src"].split(",")
    assert kind == "data:image/svg+xml;base64"
    points = float(ElementTree.fromstring(b64decode(data)).get("width").removesuffix("pt"))
    assert widget._picture["width"] == round(points / 72 * 110)


def downloads_of(widget):
    files = []
    widget.send = lambda message, buffers=(): files.extend(buffers)
    return files


def test_a_download_waits_for_the_work_and_the_figure_is_the_finished_drawing():
    files = downloads_of(widget := explore())
    assert widget.figure is None
    send(widget, "download", {"kind": "svg"})  # which opens the drawing
    assert files == [saved(widget.figure)] == [saved(draw_tree(game_tree(depth=2, merge=True)))]
    widget._answer(Event("cell", "b2", {}))
    for _ in range(2):
        widget._answer(Event("download", {"kind": "svg"}, {}))
    assert widget.figure is None and "download is waiting" in widget._view["pending"]
    wait(widget)
    assert files[1:] == [saved(draw_tree(game_tree(widget.board, 2, merge=True)))]
    widget._answer(Event("download", {"kind": "svg"}, {}))  # of a finished drawing, so at once
    click(widget, "hide")
    assert widget.figure is None and files[2:] == files[1:2] and not shown(widget, "notice")


@pytest.mark.parametrize("event", [("cell", "a1"), ("goal", 1), ("depth", 0), ("hide", None)])
def test_a_download_is_of_what_was_on_the_screen_or_is_said_to_be_dropped(event):
    files = downloads_of(widget := explore())
    click(widget, "draw")
    for name, value in ("cell", "b2"), ("download", {"kind": "png"}), event:
        widget._answer(Event(name, value, {}))
    click(widget, "c3")
    assert not files and "download was dropped" in shown(widget, "notice")
    send(widget, "download", {"kind": "svg"})
    assert files == [saved(widget.figure)] and not shown(widget, "notice")


def test_a_drawing_that_no_depth_allows_does_not_ask_for_less():
    click(widget := explore(Board(26, 26)), "draw")
    assert "choose fewer Rows or Columns" in shown(widget, "drawing")


def test_one_notice_does_not_replace_another():
    click(widget := explore(Board(holes="b2")), "a1", "b1", "c1")
    click(widget, "set", position="#../.../...")
    assert re.search("these rules forbid: 3.*The holes stay", shown(widget, "notice"))


def test_a_message_that_overtakes_another_waits_for_it():
    widget = explore()
    for number, cell in (2, "a1"), (3, "c3"), (1, "b2"), (2, "a1"):
        widget._receive(
            {"sender": "s", "number": number, "id": "cell", "value": cell, "fields": {}}
        )
    assert widget.board == Board().after("b2 a1 c3") and not widget._waiting


@pytest.mark.parametrize("make", [explore, play, lambda: step_through(game_tree(Board(1, 2)))])
def test_a_widget_is_shown_with_its_still_picture_and_what_colab_needs(make, monkeypatch):
    colab = SimpleNamespace(
        enable_custom_widget_manager=lambda: None, _widgets=SimpleNamespace(_installed_url="a url")
    )
    monkeypatch.setitem(sys.modules, "google.colab.output", colab)
    formatter = DisplayFormatter()
    formatter.ipython_display_formatter.enabled = True
    data, metadata = formatter.format(make())
    assert {WIDGET, "image/png"} <= set(data)
    assert metadata[WIDGET] == {"colab": {"custom_widget_manager": {"url": "a url"}}}


def test_stop_holds_until_the_user_asks_for_more_or_changes_the_question():
    def stopped():
        widget = explore(budget=10)
        for name, value in ("rows", 4), ("cols", 4), ("stop", None):
            widget._answer(Event(name, value, {}))
        return widget

    send(widget := stopped(), "mode", 4)
    click(widget, "draw", "hide", "redo", "set")
    assert "was stopped after 0 nodes" in repr(widget)
    for event in ("longer",), ("cell", "a1"), ("goal", 2), ("mode", 3):
        send(widget := stopped(), *event)
        assert "was stopped" not in repr(widget)


def test_position_removes_no_hole_and_overrides_no_later_control():
    click(widget := explore(Board(holes="b2")), "set", position="#../.../...")
    assert widget.board == Board(holes="a1 b2") and "edit Holes" in shown(widget, "notice")
    choose(widget := explore(), "rows", 4, position="X../.../...")
    choose(widget, "cols", 4)
    choose(widget, "k", 4)
    assert widget.board == Board(4, 4, 4)
    click(widget, "b2", "draw", position="X../.../...")
    assert widget.board == Board(4, 4, 4).after("b2")
    send(widget := explore(board := Board(lines=["a1 b2"])), "wrap", True)
    assert widget.board == board and shown(widget, "error")


def assert_views_agree(widget, truth=None):
    """The cells, the count, the reason and the drawing, as the browser is given them."""
    cells = {cell["name"]: cell["value"] for cell in widget._view["cells"] if cell["open"]}
    status, reason = widget._status(), shown(widget, "reason")
    verdict = {"True": True, "False": False}.get(status.split(":")[0])
    if verdict is not None and cells:
        assert f"True moves: {list(cells.values()).count(True)} of {len(cells)}." in status
        assert (deciding := "OR node" in status) not in cells.values() or verdict == deciding
        assert verdict == deciding or set(cells.values()) == {verdict}
    assert bool(reason) == (verdict is not None)
    if given := re.search(r"next, and takes (\w+)", reason):
        assert cells[given[1]] == verdict
    if truth:
        assert all(x in (None, truth[widget.board.after(move)]) for move, x in cells.items())
    if widget._picture and not widget._view["outdated"]:
        figure = widget._analysis.drawing_for(widget._state).figure
        assert widget._picture["top"] == repr(widget.board)
        letters = [x for x in figure.axes[0].texts if x.get_text() in ("T", "F")]
        to_box = figure.axes[0].transLimits.transform
        spots = [(*to_box(x.get_position()), x.get_text() == "T") for x in letters]
        drawn = dict.fromkeys(figure.regions)
        for x, y, value in spots:  # each letter belongs to the board whose top right is nearest
            corner = lambda node: abs(complex(x, 1 - y) - complex(*figure.regions[node][2:0:-1]))  # noqa: B023, E731
            drawn[min(drawn, key=corner)] = value
        expected = {(): verdict} | {(move,): value for move, value in cells.items()}
        assert all(drawn[node] == expected[node] for node in drawn.keys() & expected)
        return len({*drawn.values()})


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_after_any_event_no_two_views_disagree(seed, monkeypatch):
    only_search(monkeypatch)
    monkeypatch.setattr(explorer, "SLICE_SECONDS", 0)
    start = [Board(3, 4).after("a1 b2 d3"), Board(3, 4, wrap=True).after("a1 c1 b2")][seed % 2]
    chance, truth, mixed = Random(seed), propagate(start, "O", X), 0
    files = downloads_of(widget := explore(start, budget=[3, 2000][seed // 2]))
    for name, value in ("merge", False), ("depth", 0), ("draw", None):
        send(widget, name, value)
    wanted = 0
    for _ in range(30):
        moves = [("cell", move) for move in widget.board.moves[:3]]
        others = [(name, None) for name in ("undo", "reset", "longer", "stop", "stop", "redo")]
        event = chance.choice([*moves, *others, ("download", {"kind": "svg"}), ("mode", 0)])
        searcher._searchers.clear()
        wanted += event[0] == "download" and not widget._downloads
        was_waiting, question = bool(widget._downloads), widget._state.question
        widget._answer(Event(*event, {}))
        if was_waiting and widget._state.question != question:
            assert "download was dropped" in shown(widget, "notice")
            wanted -= 1
        for _ in range(chance.choice([0, 2, 4, 6, 99])):
            mixed += (assert_views_agree(widget, truth) or 0) > 1
            widget._answer(Event("more", None, {}))
            if not widget._view["pending"]:
                assert widget._picture and not widget._view["outdated"] and len(files) == wanted
                assert_views_agree(widget, truth)
                break
        assert not shown(widget, "error")
    assert mixed or files


@pytest.mark.slow
def test_after_stop_the_drawing_and_its_file_show_what_the_cells_show(monkeypatch):
    only_search(monkeypatch)
    monkeypatch.setattr(explorer, "SLICE_SECONDS", 0)
    files = downloads_of(widget := explore(Board(3, 4)))
    for name, value in ("merge", False), ("depth", 0), ("draw", None), ("cell", "a1"):
        widget._answer(Event(name, value, {}))
    while list(notes(widget).values()).count("false") < 3:
        widget._answer(Event("more", None, {}))
    widget._answer(Event("download", {"kind": "svg"}, {}))
    click(widget, "stop")
    assert assert_views_agree(widget) == 3 and files == [saved(widget.figure)]


def test_the_reason_follows_the_verdict_and_its_pairs_can_be_shown():
    choose(widget := explore(), "mode", "the pairs")
    assert "X moves next, and takes b2" in shown(widget, "reason")
    assert " ".join(notes(widget).values()) == "c3 b3 a3 c2 take a2 c1 b1 a1"
    click(widget, "b2", "b1")
    assert " ".join(notes(widget).values()) == "c3  a3 c2  a2 c1 take a1"
    click(widget, "reset", "a1")
    assert " ".join(notes(widget).values()) == " b3 c3 b2 a2 take spare b1 c1"
    click(widget, "reset", "b1", "a2")
    assert "O answers with c2, or a1 if X has taken c2" in shown(widget, "reason")
    assert notes(widget)["c2"] == "→a1" and notes(widget)["b2"] == "→c2"
    assert "An arrow gives O's answer" in shown(widget, "key")


@pytest.mark.parametrize("moves", ["", "a1", "b1 a2 c2"])
def test_the_pairs_stay_for_as_long_as_the_user_follows_them(moves):
    start = Board().after(*moves.split())
    choose(widget := explore(start), "mode", "the pairs")
    reason, chance, spares = explain(start), Random(0), set()
    pairs = {*reason.pairs, *(pair[::-1] for pair in reason.pairs)}
    for _ in range(25):
        click(widget, "reset")
        while (board := widget.board).moves:
            said = {cell: notes(widget)[cell] for cell in board.moves}
            untouched = {pair for pair in pairs if set(pair) <= set(board.moves)}
            named = {pair for pair in untouched if said[pair[0]] != "take"}
            assert {x for x in said.items() if x[1] in board.cells} == named, board
            spares |= {cell for cell in said if said[cell] == "spare"}
            due = [cell for cell in said if said[cell] == "take"]
            assert due == re.findall(r"next, and takes (\w+)", shown(widget, "reason"))
            click(widget, chance.choice(sorted(due if board.to_move is reason.prover else said)))
        assert (widget.board.outcome == X) == reason.holds
    assert (reason.spare in spares) == (len(spares) > 1) == bool(reason.spare)


def test_when_the_spare_is_taken_a_cell_reads_take_and_the_new_spare_is_announced():
    choose(widget := explore(), "mode", "the pairs")
    click(widget, "a1", "c2", "a3")
    assert notes(widget)["b1"] == "take" and "becomes the spare" in shown(widget, "reason")
    click(widget, "b1")
    assert notes(widget)["b3"] == "spare"


@pytest.mark.parametrize("by_search", [False, True])
@pytest.mark.parametrize("start", [Board(3, 4), Board().after("b1 a2")], ids=str)
def test_the_screen_after_an_arrow_says_to_take_its_cell(start, by_search, monkeypatch):
    if by_search:
        only_search(monkeypatch)
    choose(widget := explore(start), "mode", "the pairs")
    arrows = {cell: note[1:] for cell, note in notes(widget).items() if note.startswith("→")}
    assert len(arrows) == (1 if by_search else len(start.moves))
    for move, answer in arrows.items():
        click(widget, move)
        assert notes(widget)[answer] == "take" and f"takes {answer}." in shown(widget, "reason")
        click(widget, "undo")


def test_a_user_who_does_not_wait_gets_the_same_advice():
    widget = explore(Board(3, 4))
    for cell in "a1", "a2", "b1":
        widget._answer(Event("cell", cell, {}))
    wait(widget)
    click(patient := explore(Board(3, 4)), "a1", "a2", "b1")
    assert shown(widget, "reason") == shown(patient, "reason")
    click(widget, "undo", "undo")
    assert "takes a2." in shown(widget, "reason")


def test_the_pairs_go_when_the_prover_leaves_them():
    click(widget := explore(), "a1", "b3")
    assert shown(widget, "reason") == explain(widget.board).why
    click(widget, "undo", "c2", "a3", "a2")  # O may begin any pair
    assert "O pairs b1–b3 and c1–c3. O leaves b2, the spare cell" in shown(widget, "reason")


def test_a_key_says_what_green_means_where_the_cells_do_not():
    widget = explore()
    for mode in "game counts", "random-play chances", "grades", "the pairs":
        choose(widget, "mode", mode)
        assert "A green cell" in shown(widget, "key")


@pytest.mark.parametrize(
    "position",
    [
        ".../.../...",
        "X../.../...",
        "...../",
        "..../..../....",
        "X.../.O../..../....",
        "X...../....../......",
    ],
)
def test_the_explorer_and_the_command_line_give_the_same_words(position, capsys):
    assert main(["verdict", position]) == 0
    sweeps._tables.clear()
    click(widget := explore(), "set", position=position)
    words = shown(widget, "reason")
    assert words == shown(explore(Board.parse(position)), "reason")
    assert "moves next" in words and words in " ".join(capsys.readouterr().out.split())


def test_an_observer_of_the_board_is_called_once_for_each_change_of_position():
    widget, other, changes = explore(), explore(), []
    widget.observe(lambda change: changes.append((change.old, change.new)), "board")
    dlink((widget, "board"), (other, "board"))
    click(widget, "b2", "b2", "draw", "undo")
    widget.board = "X../.../..."
    widget.board = Board().after("a1")
    choose(widget, "cols", 4)
    boards = [Board(), Board().after("b2"), Board(), Board().after("a1"), Board(3, 4)]
    assert changes == list(pairwise(boards)) and other.board == Board(3, 4)
    link((widget, "board"), (other, "board"))
    click(other, "a1")
    assert widget.board == Board(3, 4).after("a1") and not shown(other, "error")


def test_an_observer_that_fails_leaves_the_widget_working():
    (widget := explore()).observe(lambda change: 1 / 0, "board")
    for moves in "b2", "b2 a1":
        click(widget, moves[-2:])
        assert f"Moves: {moves}." in shown(widget, "moves") and "False: O" in repr(widget)
        assert "ZeroDivisionError" in shown(widget, "error")
    with pytest.raises(ZeroDivisionError):
        widget.board = Board(3, 4)
    assert shown(widget, "cols") == 3


def test_search_longer_does_nothing_while_the_search_goes_on():
    widget = explore(budget=10)
    for name, value in ("rows", 4), ("cols", 4), ("longer", None), ("longer", None):
        widget._answer(Event(name, value, {}))
    wait(widget)
    assert "ran out of budget after 10 nodes" in repr(widget)


def test_search_longer_counts_once_in_hurried_clicks_after_the_budget_has_run_out():
    widget = explore(Board(4, 6), budget=10)
    for name in "hide", "longer", "longer":
        widget._answer(Event(name, None, {}))
    wait(widget)
    assert "ran out of budget after 40 nodes" in repr(widget)


def test_the_notice_of_a_dropped_download_goes_once_it_could_be_read():
    widget = explore()
    for name, value in ("download", {"kind": "svg"}), ("hide", None):
        widget._answer(Event(name, value, {}))
    wait(widget)
    assert "download was dropped" in shown(widget, "notice")
    click(widget, "b2")
    assert not shown(widget, "notice")


def test_the_key_says_why_cells_are_blank_and_what_take_means(monkeypatch):
    choose(widget := explore(), "mode", "the pairs")
    assert '"take" is X' in shown(widget, "key") and "blank" not in shown(widget, "key")
    click(widget, "b1")
    assert re.search('"take" is O.*no pairs, which is why cells are blank', shown(widget, "key"))
    only_search(monkeypatch)
    widget.board = Board(3, 4)
    assert "blank cell has an answer that was not looked for" in shown(widget, "key")


def test_a_count_that_is_stopped_says_so():
    widget = explore()
    for name, value in ("mode", 1), ("stop", None):
        widget._answer(Event(name, value, {}))
    wait(widget)
    assert notes(widget)["a1"] == "?" and "was stopped" in shown(widget, "key")
    click(widget, "longer")
    assert "was stopped" not in shown(widget, "key")

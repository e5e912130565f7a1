import gzip
import io
import re
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import matplotlib as mpl
import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pytest
from matplotlib import font_manager
from matplotlib.backends.backend_pdf import PdfPages
from PIL import Image
from samples import MIDDLE, saved

from tictac import (
    Board,
    LimitError,
    Style,
    TictacError,
    draw_board,
    draw_tree,
    figures,
    game_tree,
    openings,
)
from tictac.drawing import placement, sheet, steps, tree
from tictac.drawing.picture import our_settings

mpl.use("agg")
GRAPHS = {
    "tree": lambda: game_tree(Board().after("a1", "b2", "c3", "b1")),
    "merged": lambda: game_tree(Board(), 4, merge=True),
    "wide board": lambda: game_tree(MIDDLE[0], 2),
    "one row": lambda: game_tree(Board(1, 5, 2), merge=True),
    "one node": lambda: game_tree(Board(), 0),
    "forest": lambda: nx.restricted_view(game_tree(Board(), 2), [()], []),
}


@pytest.mark.parametrize("name", GRAPHS)
def test_boards_keep_apart_and_parents_sit_over_their_children(name):
    graph = GRAPHS[name]()
    layers = tree._levels(graph)
    for x in (options := placement.place(graph, layers)):
        assert all(abs(x[a] - x[b]) > 0.999 for row in layers for a, b in combinations(row, 2))
    x = options[0]
    for parent in graph if nx.is_branching(graph) else ():
        if below := [x[child] for child in graph.successors(parent)]:
            assert x[parent] == pytest.approx((min(below) + max(below)) / 2)
    figure = draw_tree(graph)
    assert len(figure.axes) == 1 and len(figure.axes[0].patches) < 25


def test_drawing_neither_changes_nor_heeds_global_settings():
    before, plain = mpl.rcParams.copy(), saved(figures.openings(), "svg")
    assert mpl.rcParams == before and plt.get_fignums() == []
    with plt.style.context("dark_background"):
        assert saved(figures.openings(), "svg") == plain


def test_drawing_on_given_axes():
    figure, (left, right) = plt.subplots(1, 2)
    assert draw_tree(game_tree(Board(), 1), ax=right) is figure
    assert right.patches and not left.patches
    plt.close(figure)


def test_users_text_stays_text():
    with mpl.rc_context({"svg.fonttype": "none"}):  # or text is drawn as outlines
        svg = saved(figures.cells({r"$\nonsense$<b>": {"a1": "$_$"}}), "svg")
    assert rb">$\nonsense$&lt;b&gt;</text>" in svg and b">$_$</text>" in svg


@pytest.mark.parametrize(
    "board", [Board(3, 4), Board.parse("XX./OO./X.O"), Board(1, 1, 1)], ids=repr
)
def test_charts_of_other_positions(board):
    charts = figures.openings(board), figures.lengths(board), figures.cells(openings(board), board)
    assert all(saved(chart, "png").startswith(b"\x89PNG") for chart in charts)


def test_refusals(tmp_path):
    merged = game_tree(Board(3, 4), 5, merge=True)
    with pytest.raises(LimitError, match="less depth, or a later"):
        draw_tree(merged)
    with pytest.raises(LimitError, match="less depth, merge"):
        draw_tree(game_tree(Board(), 4))
    for wrong in Board(), nx.DiGraph(), nx.DiGraph([(1, 2)]):
        with pytest.raises(TictacError, match="game_tree"):
            draw_tree(wrong)
    with pytest.raises(TictacError, match="pdf"):
        figures.verdict().savefig(tmp_path / "verdict.doc")


def test_threads_draw_the_same_bytes_and_leave_the_settings_alone():
    with plt.style.context("dark_background"), ThreadPoolExecutor(4) as pool:
        before = mpl.rcParams.copy()
        assert len(set(pool.map(lambda _: saved(figures.openings(), "svg"), range(8)))) == 1
        assert mpl.rcParams == before


def test_too_many_boards_in_a_strip():
    with pytest.raises(LimitError, match="2,000"):
        figures.cells({str(n): {"a1": n} for n in range(2001)})


def test_saving_as_matplotlib_does(tmp_path):
    figure = figures.verdict()
    figure.savefig(tmp_path / "fig")
    with PdfPages(tmp_path / "pages.pdf") as pages:
        pages.savefig(figure)
        pages.savefig(figures.lengths())
    assert (tmp_path / "pages.pdf").read_bytes().count(b"/Type /Page ") == 2
    assert (tmp_path / "fig.png").read_bytes().startswith(b"\x89PNG")
    with mpl.rc_context({"svg.fonttype": "none"}):
        assert b">AND</text>" in saved(figure, "svg")


def letters(figure):
    return sorted(text.get_text() for text in figure.axes[0].texts if text.get_text() in "TF")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["tree", "one row", "wide board"])
def test_each_step_marks_the_nodes_whose_children_were_marked(name):
    graph, marked = GRAPHS[name](), set()
    whole = draw_tree(graph)
    for step in range(nx.dag_longest_path_length(graph) + 2):
        figure = draw_tree(graph, step=step)
        assert letters(figure) == sorted("FT"[graph.nodes[node]["value"]] for node in marked)
        assert figure.regions == whole.regions and figure.bbox.bounds == whole.bbox.bounds
        marked |= {node for node in graph if set(graph[node]) <= marked}
    assert saved(figure, "svg") == saved(whole, "svg")


def test_a_node_with_no_value_has_no_mark_and_decides_nothing():
    def heavy_edges(figure):
        heavy = [p for p in figure.axes[0].patches if p.get_linewidth() == 1.3]
        in_the_key = bool(heavy)
        return sum(len(p.get_path().vertices) for p in heavy) // 2 - in_the_key

    graph = game_tree(figures.LATE)
    assert [heavy_edges(draw_tree(graph, step=step)) for step in range(5)] == [0, 0, 2, 3, 4]
    graph.nodes["b3",]["value"] = None
    assert letters(draw_tree(graph)) == [*"FFFFFFF", *"TTT"] and heavy_edges(draw_tree(graph)) == 3


def test_a_steps_sentence_is_true_where_the_deciding_move_is_not_drawn():
    graph = game_tree(figures.LATE, follow=lambda board: board.moves[0], side="X")
    assert "A move that is not drawn is false" in steps.frames(graph, None)[-1].sentence


def test_a_figure_does_not_depend_on_what_was_drawn_before():
    def draw(ax=None):
        return saved(draw_board(Board(), {"a1": "i" * 9}, ax=ax, style=Style(font="serif")))

    with mpl.rc_context({"font.serif": ["DejaVu Sans Mono"]}):
        draw(mpl.figure.Figure().subplots())
    after = draw()
    sheet._ems.cache_clear()
    assert draw() == after


def test_a_font_file_keeps_its_face_and_is_added_once(tmp_path):
    italic = Path(mpl.get_data_path(), "fonts/ttf/DejaVuSerif-Italic.ttf")
    (copy := tmp_path / "mine.ttf").write_bytes(italic.read_bytes())
    known = len(font_manager.fontManager.ttflist)
    added = []
    for _ in range(2):
        assert b"DejaVuSerif-Italic" in saved(draw_board(Board(), style=Style(font=copy)))
        added.append(len(font_manager.fontManager.ttflist) - known)
    assert added[0] == added[1]
    del font_manager.fontManager.ttflist[known:]


@pytest.mark.slow
def test_no_format_carries_a_date():
    figure = draw_board(Board())
    svgz = saved(figure, "svgz")
    assert svgz[4:8] == bytes(4) and gzip.decompress(svgz) == saved(figure)
    assert b"Date" not in saved(figure, "eps") + saved(figure, "ps")
    for kind in "pdf", "svg":
        titled = saved(figure, kind, metadata={"Title": "Mine"})
        assert b"Mine" in titled and not re.search(b"CreationDate|dc:date", titled)


def test_a_slide_can_have_each_steps_sentence():
    told = [frame.sentence for frame in steps.frames(game_tree(figures.LATE), None)]
    slides = [figures.method(step=step, sentence=True) for step in range(len(told))]
    for sentence, slide in zip(told, slides, strict=True):
        assert sentence in " ".join(text.get_text() for text in slide.axes[0].texts)
    assert len({slide.bbox.bounds for slide in slides}) == 1

    def full(board):
        return board.ply == 9

    style = Style(words={"own_ending": "voll ({name})"})
    assert (
        "it is voll (full)," in steps.frames(game_tree(figures.LATE, goal=full), style)[1].sentence
    )


@pytest.mark.parametrize("graph", [GRAPHS["tree"](), game_tree(Board(2, 2, 2), merge=True)])
def test_a_worksheet_has_an_empty_box_for_every_mark(graph):
    def boxes(figure):
        found = [p for p in figure.axes[0].patches if p.get_linewidth() == 0.6 and p.zorder == 5]
        return sum(len(patch.get_path().vertices) // 5 for patch in found)

    assert boxes(draw_tree(graph, step=0)) == len(graph) and boxes(draw_tree(graph)) == 0


def test_an_svg_goes_to_any_file_that_is_open_for_text():
    with tempfile.NamedTemporaryFile("w+", encoding="utf-8") as file:
        figures.verdict().savefig(file, format="svg")
        file.seek(0)
        assert file.read().encode() == saved(figures.verdict())


@pytest.mark.parametrize("value", [-1, 0, 0.5, "false"])
def test_a_mark_is_true_false_or_none(value):
    (graph := game_tree(depth=1)).nodes["b2",]["value"] = value
    with pytest.raises(TictacError, match="True, False or None"):
        draw_tree(graph)


def test_numbers_in_cells_keep_their_digits_and_a_missing_one_is_an_empty_cell():
    column = {"a1": 2048.0, "b1": float("nan"), "c1": None, "a2": 12345.6, "b2": 0.25}
    texts = [text.get_text() for text in figures.cells({"n": column}).axes[0].texts]
    assert texts == ["2,048", "12,346", "0.25", *"abc123n"]


def test_a_key_lists_only_what_the_tree_comes_to_show_and_is_the_same_at_every_step():
    def key(figure):
        return {text.get_text() for text in figure.axes[0].texts if " " in text.get_text()}

    first, *rest = (key(figures.method(step=step)) for step in range(5))
    assert first >= {"true here", "false here", "a move that decides"} and rest == [first] * 4
    assert not {"false here", "a move that decides"} & key(
        figures.method(Board.parse("XXX/OO./..."))
    )


def test_a_long_note_goes_under_the_board_sooner_than_shrink_a_mark():
    notes = {"a1": "any reply", "c3": "the opposite cell"}
    figure = draw_board(Board().after("b2 a1 c3"), notes, style=Style(width=2))
    texts = {text.get_text() for text in figure.axes[0].texts}
    assert {"any reply", "*", "* c3: the opposite cell"} <= texts


def test_of_two_bars_that_would_cross_one_pair_is_numbered():
    figure = draw_board(Board(), pairs=["a1 b2", "b1 a2", "c2 b3"], coordinates=False)
    assert [text.get_text() for text in figure.axes[0].texts if len(text.get_text()) == 1] == [
        "1"
    ] * 2


def test_a_control_character_does_not_spoil_an_svg():
    for fonttype in "path", "none":
        with mpl.rc_context({"svg.fonttype": fonttype}):
            figure = draw_board(Board(), {"a1": "a\x01\x0b\uffffb"})
            assert ElementTree.fromstring(saved(figure)).tag.endswith("svg")


def test_a_pdf_that_tex_would_refuse_is_refused_first(tmp_path):
    with pytest.raises(LimitError, match=r"230 inches.*SVG"):
        draw_board(Board(), style=Style(230)).savefig(tmp_path / "wide.pdf")
    assert not list(tmp_path.iterdir())


def test_the_users_settings_for_pgf_are_kept():
    with mpl.rc_context({"pgf.texsystem": "pdflatex", "pgf.preamble": "mine"}), our_settings():
        assert (mpl.rcParams["pgf.texsystem"], mpl.rcParams["pgf.preamble"]) == ("pdflatex", "mine")


def test_neighbours_are_joined_by_a_bar_and_other_pairs_share_a_number():
    figure = draw_board(Board(), {"c3": "mine"}, pairs=[("a1", "b2"), "c1 a3", [(0, 1), "c3"]])
    paths = [x for x in figure.axes[0].patches if len(x.get_path().vertices) == 35]
    bar = max(paths, key=lambda x: x.get_path().get_extents().width)  # the other is in the key
    assert bar.get_path().get_extents().size == pytest.approx([32 * 1.48] * 2)
    assert bar.get_facecolor()[3] == 0  # hollow, so that it hides no highlight
    assert [text.get_text() for text in figure.axes[0].texts][:5] == [*"2112", "mine"]
    for wrong in ["a1 b1", "b1 c1"], ["a1", "b1"], ["a1 b1 c1"]:
        with pytest.raises(TictacError, match="pairs of cells"):
            draw_board(Board(), pairs=wrong)


def test_a_board_that_is_still_unmarked_keeps_its_box_at_every_step():
    tree = game_tree(Board.parse("XOX/.O./X.O"))
    for step, unmarked in enumerate([11, 6, 3, 1, 0]):
        patches = draw_tree(tree, step=step).axes[0].patches
        boxes = [
            x for x in patches if x.get_zorder() == sheet.Layer.BORDER and x.get_facecolor()[3]
        ]
        assert sum(len(x.get_path().vertices) for x in boxes) == 5 * unmarked


def test_in_grey_a_hole_is_unlike_a_cell_that_stands_out():
    figure = draw_board(Board(1, 2, holes="a1"), None, "b1", style=Style(theme="grey"))
    image = np.array(Image.open(io.BytesIO(saved(figure, "png"))).convert("L"))
    height, width = image.shape
    hole, lit = (
        image[height // 2 : height * 3 // 4, x : x + width // 8]
        for x in (width // 4, width * 2 // 3)
    )
    assert lit.std() == 0 and hole.std() > 20

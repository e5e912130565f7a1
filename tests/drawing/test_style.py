"""Figures are measured: their width, the size of their type, overlaps and clipping."""

import pickle
import re
from collections import Counter
from dataclasses import FrozenInstanceError
from functools import partial
from itertools import combinations

import matplotlib as mpl
import networkx as nx
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure
from samples import MIDDLE, ROOT

from tictac import (
    Board,
    Game,
    LimitError,
    Outcome,
    Style,
    TictacError,
    draw_board,
    draw_game,
    draw_reason,
    draw_tree,
    explain,
    figures,
    game_tree,
    openings,
    play_game,
    tables,
)
from tictac.commands import gallery
from tictac.drawing import placement, tree
from tictac.drawing.style import THEMES
from tictac.strategies import anywhere, mirror

LATE, WIDE = Board.parse("XOX/.O./X.O"), Board(3, 4).after("a1 b2 d3 c1")
LONG = "a note that is far too long for any cell " * 4
GALLERY = {name: entry.draw for name, entry in gallery.FIGURES.items()}
OTHERS = {
    "board": partial(draw_board, LATE, {"a1": "first", "a2": LONG, "c2": 14_652}, ["c2"]),
    "large board": partial(draw_board, Board(15, 15).after("h8"), {"h8": "1", "a1": "corner"}),
    "game": partial(draw_game, play_game(anywhere, anywhere, seed=1)),
    "long game": partial(draw_game, play_game(anywhere, anywhere, Board(5, 6, 5), seed=1)),
    "numbered game": partial(
        draw_game, play_game(anywhere, anywhere, Board(4, 5, 4), seed=1), False
    ),
    "line of play": partial(draw_tree, game_tree(LATE), highlight="b3 c2"),
    "merged": partial(draw_tree, game_tree(Board(), 3, True), highlight="c3 b2"),
    "mirror": partial(draw_tree, game_tree(merge=True, follow=mirror, side="X")),
    "one row": partial(draw_tree, game_tree(Board(1, 5, 2), merge=True)),
    "tall board": partial(draw_tree, game_tree(MIDDLE[2], 1)),
    "other rules": partial(draw_tree, game_tree(Board.parse("XO#/.OX/...", wrap=True), 1)),
    "lines": partial(draw_board, Board(3, 4, wrap=True), lines=True),
    "tori": partial(figures.atlas, tables.atlas(9, wrap=True, basis=True)),
    "shift": partial(draw_board, Board(8, 8), pairs=explain(Board(8, 8, wrap=True)).pairs),
    **{
        f"reason at {board!r}": partial(draw_reason, explain(board, "O", goal))
        for board, goal in [
            (Board(), Outcome.X_WINS),
            (Board(3, 4), Outcome.X_WINS),
            (Board(first="O").after("a1"), Outcome.X_WINS),
            (Board(4, 4, 4), Outcome.O_WINS),
            (Board(9, 9, 9), Outcome.DRAW),
            (LATE.after("a2"), Outcome.X_WINS),
        ]
    },
    "one node": partial(draw_tree, game_tree(LATE, 0)),
    "cells": lambda style: figures.cells(openings(WIDE), WIDE, style=style),
    **{
        f"{draw.__name__} of {board}": partial(draw, board)
        for draw in (figures.openings, figures.lengths, figures.verdict, figures.lightest)
        for board in (Board(4, 4), WIDE, LATE)
    },
}


def texts(figure):
    return [text for ax in figure.axes for text in ax.texts]


def said(figure):
    return " ".join(text.get_text() for text in texts(figure))


def colours(figure):
    patches = [patch for ax in figure.axes for patch in ax.patches]
    return {to_hex(c) for p in patches for c in (p.get_facecolor(), p.get_edgecolor()) if c[3]}


def assert_fit_to_print(figure, within=None):
    renderer = FigureCanvasAgg(figure).get_renderer()
    boxes = np.array([text.get_window_extent(renderer).extents for text in texts(figure)])
    assert len(boxes) and min(text.get_fontsize() for text in texts(figure)) >= 7
    apart = (boxes[:, None, :2] >= boxes[None, :, 2:] - 0.3).any(axis=2)
    assert (apart | apart.T | np.eye(len(boxes), dtype=bool)).all(), "text on text"
    drawn = [
        ax.transData.transform(p.get_path().vertices) for ax in figure.axes for p in ax.patches
    ]
    points, (low, high) = (
        np.vstack([boxes.reshape(-1, 2), *drawn]),
        (within or figure.bbox).get_points(),
    )
    assert (points >= low).all() and (points <= high).all(), "clipped"


@pytest.mark.slow
@pytest.mark.parametrize("name", [*GALLERY, *OTHERS])
def test_a_figure_fits_its_width_or_names_one_that_would_do(name):
    draw, promised = (GALLERY | OTHERS)[name], 6.5 if name == "poster" else 3.4
    assert_fit_to_print(draw(style=None))
    for width in 1.2, 3.4, 6.5:
        style = partial(Style, names=("P1", "Player two") if width > 4 else ("X", "O"))
        try:
            figure = draw(style=style(width))
        except LimitError as error:
            assert width < promised or name in ("merged", "large board", "one row")
            width = float(re.search(r"a width of ([\d.]+)", str(error))[1])
            figure = draw(style=style(width))
        assert figure.get_figwidth() == width
        assert_fit_to_print(figure)


@pytest.mark.parametrize("name", [*GALLERY, "game", "line of play", "mirror"])
def test_a_figure_can_be_wholly_in_another_language_and_without_colour(name):
    greek = str.maketrans("abcdefghijklmnopqrstuvwxyz", "αβψδεφγηιξκλμνοπθρστυωςχύζ")
    words = {
        key: re.sub(r"(\{\w+\})|\w", lambda m: m[1] or m[0].lower().translate(greek), phrase)
        for key, phrase in Style().words.items()
    }
    figure = (GALLERY | OTHERS)[name](style=Style(7, "grey", "serif", ("Α", "Β"), words))
    assert not re.search("[A-Za-z]", re.sub(r"\b[a-c]\d?\b", "", said(figure)))
    assert {text.get_fontfamily()[0] for text in texts(figure)} == {"serif"}
    assert all(
        len(set(to_rgb(c))) == 1 for c in colours(figure) | {t.get_color() for t in texts(figure)}
    )
    assert_fit_to_print(figure)


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_contrast(theme):
    def contrast(*pair):
        dim, bright = sorted(np.array(to_rgb(c)) ** 2.2 @ (0.213, 0.715, 0.072) for c in pair)
        return (bright + 0.05) / (dim + 0.05)

    assert min(contrast(c, theme.paper) for c in (theme.ink, theme.muted, theme.true)) > 4.5
    for ground in theme.paper, theme.true_fill, theme.lit:
        assert (
            min(contrast(c, ground) for c in (theme.x, theme.o)) > 3 < contrast(theme.ink, ground)
        )


def test_the_move_just_made_has_an_outline_and_a_dark_tree_no_dark_ink():
    lit = [
        p
        for p in figures.method().axes[0].patches
        if to_hex(p.get_facecolor()) == THEMES["light"].lit
    ]
    assert lit and all(patch.get_edgecolor()[3] for patch in lit)
    dark = figures.method(style=Style(theme="dark"))
    assert colours(dark) | {text.get_color() for text in texts(dark)} <= set(THEMES["dark"])


def test_notes_numbers_and_the_key():
    words = said(figures.cells({"value": {"a1": "on X", "a2": "short", "c2": LONG}}, LATE))
    assert "on X" in words and "short" in words and f"value * c2: {LONG.strip()}" in words
    game = Game(Board(), "a1 b1 a2 b2 a3")
    assert said(draw_game(game)) == "1. X a1 2. O b1 3. X a2 4. O b2 5. X a3 X wins"
    assert said(draw_game("a1 b1 a2", strip=False)).startswith("1 2 3")
    named = said(figures.verdict(style=Style(names=("P1", "{X}"))))
    assert "{X} can force a win for P1" in named and "true here" in named
    assert "here" not in said(figures.verdict(style=Style(key=False)))


def test_a_highlight_follows_the_moves_even_through_mirror_images():
    def path(graph, moves):
        return tree._path(graph, [()], moves)

    assert path(game_tree(LATE), ["b3", (1, 2)]) == [(), ("b3",), ("b3", "c2")]
    assert path(game_tree(Board(), 2, True), "c3 b3") == [(), ("a1",), ("a1", "b1")]
    assert THEMES["light"].highlight in colours(OTHERS["line of play"]()) - colours(
        figures.method()
    )
    for moves in "b2 a1", "z9":
        with pytest.raises(TictacError, match=moves[-2:]):
            draw_tree(game_tree(Board(), 1), highlight=moves)


def test_the_refutation_shows_every_game_with_few_crossings():
    graph = figures._by_rounds(game_tree(follow=mirror, side="X"))
    games = {}
    for node in reversed(list(nx.topological_sort(graph))):
        games[node] = sum(games[n] * edge["count"] for n, edge in graph[node].items()) or 1
    assert games["b2",] == 360
    for node, board in graph.nodes(data="board"):
        played = Counter()
        for _, child in board.children():
            played[(child if child.outcome else child.after(*mirror(child))).canonical()] += 1
        shown = {graph.nodes[n]["board"].canonical(): e["count"] for n, e in graph[node].items()}
        assert shown == played
    (x,) = placement.place(graph, layers := tree._levels(graph))
    pairs = [pair for layer in layers for pair in combinations(graph.out_edges(layer), 2)]
    assert sum((x[a] - x[c]) * (x[b] - x[d]) < 0 for (a, b), (c, d) in pairs) <= 6


def test_in_the_users_axes_their_font_and_colours_apply():
    with mpl.style.context(["dark_background", {"font.family": "serif"}]):
        figure = Figure(figsize=(6.5, 2.6), layout="constrained")
        left, right = figure.subplots(1, 2)
        draw_board(LATE, {"a1": "note"}, ax=left)
        draw_tree(game_tree(Board(), 1), ax=right)
    assert {text.get_fontfamily()[0] for text in texts(figure)} == {"serif"}
    assert min(sum(to_rgb(text.get_color())) for text in texts(figure)) > 1.5
    assert_fit_to_print(figure)
    tiny = Figure(figsize=(1, 1)).subplots()
    with pytest.raises(LimitError, match="inches wide"):
        draw_tree(game_tree(Board(), 1), ax=tiny, style=Style())
    assert draw_tree(game_tree(Board(), 1), ax=tiny).axes[0].patches


def test_a_style_is_a_value():
    style = Style(3.4, names=["P1", "P2"], words={"draws": "remis", "atlas_open": "open"})
    assert eval(repr(style)) == pickle.loads(pickle.dumps(style)) == style != Style()
    assert len({style, Style(), Style()}) == 2
    with pytest.raises(FrozenInstanceError):
        style.width = 1


@pytest.mark.parametrize(
    ("wrong", "cure"),
    [
        *(({"width": w}, "inches") for w in (0, -1, "3", True, float("nan"), 1e9)),
        ({"size": 0}, "points"),
        ({"theme": "gray"}, "grey"),
        ({"names": "P1"}, "P2"),
        ({"font": "No Such Face"}, "font file"),
        ({"words": {"X wins": "-"}}, "did you mean 'x_wins'"),
        ({"words": {"draws": "{n}"}}, "may use {O}, {X}"),
    ],
)
def test_a_bad_style(wrong, cure):
    with pytest.raises(TictacError, match=re.escape(cure)):
        draw_board(Board(), style=Style(**wrong))


@pytest.mark.parametrize(
    ("board", "rules"),
    [
        (Board(wrap=True), "3×3 torus, 3 in a row"),
        (Board(lines=Board().lines[1:]), "3×3, 7 given lines"),
        (Board(k=2), "3×3, 2 in a row"),
    ],
)
def test_a_figure_under_other_rules_says_so_even_with_no_key(board, rules):
    def pictures(start):
        late, style = start.after("a1 b2"), Style(6.5, key=False)
        yield from (
            draw(late, style=style) for draw in (draw_board, figures.verdict, figures.lightest)
        )
        yield from (draw(start, style=style) for draw in (figures.openings, figures.lengths))
        yield draw_game(Game(start, "a1"), style=style)
        yield figures.cells({"n": {"a1": 1}}, start, style=style)

    assert all(rules in said(figure) for figure in pictures(board))
    assert board.k != 2 or not any("3×3" in said(figure) for figure in pictures(Board()))


def test_the_atlas_tells_its_results_apart_and_rings_only_tic_tac_toe():
    flat, tori = (said(figures.atlas(tables.atlas(9, wrap=wrap))) for wrap in (False, True))
    assert "tic-tac-toe" in flat and "torus" not in flat and "argument" not in flat
    assert "torus" in tori and "tic-tac-toe" not in tori
    table, drawn = tables.atlas(4).head(1), set()
    for results in (True, False), (False, True), (False, False):
        table[["hypothesis", "x_can_lose"]] = [results]
        drawn.add(figures.atlas(table).as_bytes("png"))
    assert len(drawn) == 3


def test_the_rows_of_the_openings_line_up():
    heights = Counter(t.get_position()[1] for t in texts(figures.openings()) if "%" in t.get_text())
    assert sorted(heights.values()) == [2, 2, 2, 4, 4, 4]


def test_the_size_magnifies_everything():
    small, large = (figures.method(style=Style(6 * zoom, size=9 * zoom)) for zoom in (1, 2))
    assert large.get_figheight() == pytest.approx(2 * small.get_figheight())
    assert [t.get_fontsize() for t in texts(large)] == [2 * t.get_fontsize() for t in texts(small)]
    widths = [[patch.get_linewidth() for patch in f.axes[0].patches] for f in (small, large)]
    assert widths[1] == [2 * width for width in widths[0]]


def test_boards_in_equal_axes_are_equal():
    figure = Figure(figsize=(3, 2), layout="constrained")
    for ax in figure.subplots(1, 2):
        draw_board(LATE, ax=ax)
    figure.draw_without_rendering()
    left, right = (ax.patches[0].get_window_extent().width for ax in figure.axes)
    assert left == pytest.approx(right, rel=0.01)


def test_a_stored_style_keeps_its_own_phrases_and_takes_todays_for_the_rest():
    style = pickle.loads((ROOT / "tests" / "released" / "style.pickle").read_bytes())
    assert style == Style(3.4, words={"draws": "remis"})
    with_a_phrase_that_is_gone = pickle.dumps(style).replace(b"draws", b"gones")
    assert pickle.loads(with_a_phrase_that_is_gone) == Style(3.4)


def test_a_graphs_claim_takes_the_names_unless_it_is_only_text_or_the_users_own():
    def caption():
        return said(draw_tree(graph, style=Style(names=("P1", "P2"))))

    graph = game_tree(LATE, 0)
    assert "P2 can force a win for P1" in caption()
    graph.graph["claim"] = "X can force a draw"
    assert "X can force a draw" in caption()
    graph.graph = {"claim": "O can force a win for X"}
    assert "O can force a win for X" in caption()


@pytest.mark.parametrize(
    "slide", [Style(13.3, size=20, height=7.5), Style(10, size=14, height=5.6)]
)
@pytest.mark.parametrize("name", [name for name in GALLERY if name != "poster"])
def test_a_figure_fits_a_slide_with_its_type_as_asked(name, slide):
    figure = GALLERY[name](style=slide)
    assert figure.get_figwidth() == slide.width and figure.get_figheight() <= slide.height
    assert min(text.get_fontsize() for text in texts(figure)) > 0.88 * slide.size
    assert_fit_to_print(figure)


def test_for_a_height_the_layout_gives_way_then_the_type_and_then_it_is_refused():
    def largest_type(height):
        figure = figures.method(style=Style(13.3, size=20, height=height))
        assert figure.get_figheight() <= height
        return max(text.get_fontsize() for text in texts(figure))

    assert largest_type(4) == pytest.approx(20) and 12 <= largest_type(3) < 20
    with pytest.raises(LimitError, match="a height of 2 inches") as caught:
        largest_type(2)
    assert largest_type(float(re.search(r"[\d.]+", caught.value.cure)[0])) == pytest.approx(12)
    assert figures.method(style=Style(height=2.5)).get_figheight() <= 2.5


def test_eight_small_boards_fit_a_column_without_their_coordinates():
    figure = Figure(figsize=(3.4, 1.8), layout="constrained")
    for ax in figure.subplots(2, 4).flat:
        draw_board(Board(6, 6), ax=ax, coordinates=False, style=Style(theme="grey"))
    figure.draw_without_rendering()
    assert not texts(figure)
    assert min(ax.patches[0].get_window_extent().width for ax in figure.axes) > 0.6 * figure.dpi


def test_the_figure_of_the_draws_counts_them():
    assert re.findall(r"\d", said(figures.draws())) == ["8", "4", "4"]


@pytest.mark.parametrize(("sentence", "least"), [(False, 0.35), (True, 0.3)])
def test_on_a_low_slide_a_tree_uses_the_room_beside_its_boards(sentence, least):
    figure = figures.method(sentence=sentence, style=Style(width=5.9, height=2.85, size=9))
    left, _, right, _ = figure.regions[()]
    assert 5.9 * (right - left) > least and figure.get_figheight() <= 2.85
    assert_fit_to_print(figure)

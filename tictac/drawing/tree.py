"""A game tree as levels of small boards."""

from collections.abc import Hashable, Iterable
from contextlib import suppress
from functools import partial
from itertools import pairwise
from math import inf
from typing import Any

import networkx as nx
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tictac.checking.games import Game
from tictac.drawing.boards import Panel, light, names_key, paint_board, tile
from tictac.drawing.canvas import render
from tictac.drawing.placement import Levels, paths_join, place
from tictac.drawing.sentences import claim_in_words, decides, explain
from tictac.drawing.sheet import (
    LEADING,
    Cramped,
    Layer,
    Pen,
    Sample,
    Sheet,
    line,
    rectangle,
    square,
)
from tictac.drawing.style import Style
from tictac.drawing.treeplan import Needs, Point, plan
from tictac.rules.geometry import Cell
from tictac.rules.outcomes import Outcome
from tictac.rules.words import Words
from tictac.support import limits
from tictac.support.errors import LimitError, TictacError, quote


def draw_tree(
    graph: "nx.DiGraph[Any]",
    *,
    ax: Axes | None = None,
    highlight: Iterable[Cell] | None = None,
    step: int | None = None,
    sentence: bool = False,
    style: Style | None = None,
) -> Figure:
    """Draw a graph made by `game_tree`, or a part of one, on a new figure or on `ax`.

    `highlight` is a sequence of moves from the top board; that line of play stands out. `step`
    shows the marks known so far: none at 0, the leaves at 1, and then each node whose children are
    all marked. With `sentence`, what that step does is written below. A node whose `value` is
    None never has a mark.
    """
    tree = TreePainter(graph, highlight)
    sentence = limits.flag(sentence, "sentence")
    if step is None and not sentence:
        return render(tree.paint, style, ax)
    step = tree.last_step if step is None else min(limits.whole(step, "step", 0), tree.last_step)
    return render(partial(tree.paint_step, step=step, ring=sentence, write=sentence), style, ax)


class TreePainter:
    """What does not depend on the sheet: the order of the nodes, and when each gets its mark."""

    def __init__(self, graph: "nx.DiGraph[Any]", highlight: Iterable[Cell] | None = None) -> None:
        self.graph = graph
        self.levels = _levels(graph)
        self.path = [] if highlight is None else _path(graph, self.levels[0], highlight)
        self.placements = place(graph, self.levels)
        self.order = [
            n for level in self.levels for n in sorted(level, key=self.placements[0].__getitem__)
        ]
        self.steps: dict[Hashable, int] = {}
        for node in reversed(self.order):
            below = [self.steps.get(child, 0) for child in graph[node]]
            self.steps[node] = 1 + max(below, default=0)
        self.stepwise = False  # if so, every mark needs a place, even where all are alike
        self.has_ring = False
        self.last_step = max(self.steps.values())

    def marked_at(self, step: int) -> list[Hashable]:
        return [node for node in self.order if self.steps[node] == step]

    def explain(self, step: int, say: Words) -> tuple[str, Hashable]:
        return explain(self.graph, step, self.marked_at(step), say)

    def paint_step(self, sheet: Sheet, step: int, ring: bool, write: bool) -> None:
        """In a layout that all steps share. It can ring the example, and write the sentence."""
        self.stepwise = True
        self.has_ring = ring and not write  # in the key; a written sentence explains it
        bottom = self.paint(sheet, ringed=self.order[0] if ring else None) + sheet.size
        if write:
            for n in range(self.last_step + 1):  # to leave room for the longest sentence
                sentence, _ = self.explain(n, sheet.say)
                sheet.paragraph(0, bottom, sheet.width, sentence, bold=True)
        sheet.erase()
        sentence, example = self.explain(step, sheet.say)
        self.paint(sheet, step, ringed=example if ring else None)
        if write:
            sheet.paragraph(0, bottom, sheet.width, sentence, bold=True)

    def paint(self, sheet: Sheet, step: float = inf, ringed: Hashable = None) -> float:
        """With the marks known at a step. Returns the bottom."""
        values: Any = self.graph.nodes(data="value")
        known = {node: value if self.steps[node] <= step else None for node, value in values}
        return _Drawing(sheet, self, known, ringed, worksheet=step < inf).paint()


def _levels(graph: "nx.DiGraph[Any]") -> Levels:
    needed = {"board", "value", "gate", "depth"}
    if isinstance(graph, nx.DiGraph) and len(graph) > limits.DRAWN_BOARDS:
        merged = paths_join(graph)
        raise LimitError(
            f"this tree has {len(graph):,} boards and a drawing is limited to "
            f"{limits.DRAWN_BOARDS:,}",
            f"use less depth, {'' if merged else 'merge=True, '}or a later position",
        )
    has_nodes = isinstance(graph, nx.DiGraph) and len(graph) > 0
    if not has_nodes or any(not needed <= data.keys() for data in graph.nodes.values()):
        raise TictacError(f"cannot draw {quote(graph)}", "give a graph with nodes, from game_tree")
    if graph.is_multigraph():
        raise TictacError("cannot draw a multigraph", "convert it with networkx.DiGraph(graph)")
    for data in graph.nodes.values():
        if not isinstance(data["value"], bool | np.bool_ | None):
            raise TictacError(
                f"a node's value must be True, False or None, not {quote(data['value'])}",
                "turn your values into marks, as with value > 0",
            )
    depths = nx.get_node_attributes(graph, "depth")
    if any(depths[child] <= depths[parent] for parent, child in graph.edges):
        raise TictacError(
            "an edge of this graph does not lead to a greater depth, as a move does",
            "give the graph from game_tree, or a part of it, without reversing it",
        )
    levels: dict[int, list[Hashable]] = {}
    # Sorted, because a subgraph lists its nodes in the order of a set.
    for node in sorted(graph, key=str):
        levels.setdefault(graph.nodes[node]["depth"], []).append(node)
    return [levels[depth] for depth in sorted(levels)]


def _path(graph: "nx.DiGraph[Any]", roots: list[Hashable], moves: Iterable[Cell]) -> list[Hashable]:
    """The nodes along some moves. In a merged graph they may show the game turned."""
    board = nx.get_node_attributes(graph, "board")
    merged = any(n > 1 or t for n, t in _counts_and_turns(graph))
    game = Game(board[roots[0]], moves)
    path = roots[:1]
    for move, position in zip(game, game.boards[1:], strict=True):
        children = list(graph.successors(path[-1]))
        found = [node for node in children if board[node] == position]
        found += [n for n in children if merged and board[n].canonical() == position.canonical()]
        if not found:
            raise TictacError(
                f"the tree does not go on with {move}, move {len(path)} of the highlight",
                "give fewer moves, or draw a tree that has them",
            )
        path.append(found[0])
    return path


def _counts_and_turns(graph: "nx.DiGraph[Any]") -> list[tuple[int, bool]]:
    return [(edge.get("count", 1), bool(edge.get("turned"))) for *_, edge in graph.edges(data=True)]


class _Drawing:
    """In a tree each move is named over its board. Where paths join, edges show counts only."""

    def __init__(
        self,
        sheet: Sheet,
        tree: TreePainter,
        known: dict[Hashable, bool | None],
        ringed: Hashable,
        worksheet: bool,
    ) -> None:
        self.sheet = sheet
        self.graph = graph = tree.graph
        self.levels = levels = tree.levels
        self.path = tree.path
        self.known = known
        self.ringed = ringed
        self.worksheet = worksheet
        self.has_ring = tree.has_ring
        self.joined = paths_join(graph)
        self.values = {data["value"] for data in graph.nodes.values()}  # the same at every step
        self.lettered = tree.stepwise or not self.joined or len(self.values) > 1
        # The drawing of a strategy has a caption in place of gates and a claim.
        self.caption = graph.graph.get("caption_key")
        self.headings = [("", "") if self.caption else self._heading(level) for level in levels]
        self.tags = {node: self._tag(node) for node in graph}
        small = sheet.small
        measure = sheet.measure
        widths = [
            measure(move, small) + measure(mark, small, True) for move, mark in self.tags.values()
        ]
        tag = (max(widths) + 3, LEADING * small + 1) if any(widths) else (0, 0)
        if self.caption:  # each ending has its result under it
            tag = (
                max(
                    measure(sheet.say.result(one), small) for one in (Outcome.DRAW, Outcome.O_WINS)
                ),
                0,
            )
        gates = max(measure(gate, bold=True) for gate, _ in self.headings)
        full = max(gates, *(measure(words, small) for _, words in self.headings))
        rise = 3 * small if self.joined else max(1.3 * small, 2 * small * sheet.zoom)
        self.needs = Needs(
            tag, (0, 0) if self.caption else (full + 6, gates + 2), rise, self.joined
        )
        self.plan = plan(sheet, graph, levels, tree.placements, self.needs)
        if sheet.zoom < 1 and tag[1]:  # height is short, so the labels may go beside the boards
            beside = self.needs._replace(tag=(0, 0), beside=tag[0])
            with suppress(Cramped):
                lower = plan(sheet, graph, levels, tree.placements, beside)
                if lower.cell >= self.plan.cell and not lower.sideways:
                    self.needs, self.plan = beside, lower
        board = graph.nodes[levels[0][0]]["board"]
        self.width, self.height = board.cols * self.plan.cell, board.rows * self.plan.cell
        self.in_full = self.plan.gutter == self.needs.gutters[0]

    def _heading(self, level: list[Hashable]) -> tuple[str, str]:
        say = self.sheet.say
        nodes = [self.graph.nodes[node] for node in level]
        if going := next((node for node in nodes if node["gate"]), None):
            return say(going["gate"].lower()), say("to_move", player=going["board"].to_move)
        return "", say("game_over")

    def _tag(self, node: Hashable) -> tuple[str, str]:
        """The move that led here, and the mark, unless all are alike and the key can say so."""
        edges = [] if self.joined else [edge for *_, edge in self.graph.in_edges(node, data=True)]
        move = " ".join(f"{edge.get('move', '')} {_times(edge)}".strip() for edge in edges)
        value = self.graph.nodes[node]["value"]
        if value is None or not self.lettered:
            return move, ""
        return move, self.sheet.say("true_letter" if value else "false_letter")

    def _goes_on(self, node: Hashable) -> bool:
        return bool(self.graph.nodes[node]["gate"]) and not self.graph.out_degree[node]

    def paint(self) -> float:
        sheet = self.sheet
        corners = self.plan.corners
        for level, (gate, words) in zip(self.levels, self.headings, strict=True):
            x, y = corners[level[0]]
            if self.plan.sideways:
                sheet.text(x + self.width / 2, -self.needs.tag[1] - sheet.size - 2, gate, bold=True)
            else:
                y += self.height / 2
                apart = LEADING * sheet.size / 2 if gate and self.in_full else 0
                sheet.text(self.plan.left, y - apart, gate, align="left", bold=True)
                if self.in_full:
                    sheet.text(
                        self.plan.left, y + apart, words, sheet.small, "left", sheet.theme.muted
                    )
            for node in level:
                self._node(node, *corners[node])
            self._edges(sorted(self.graph.out_edges(level), key=str))
        bottom = max(y for _, y in corners.values()) + self.height + 1.3 * sheet.size
        if sheet.style.key and self.caption:
            bottom = sheet.paragraph(
                0, bottom + 3, sheet.width, sheet.say(self.caption), sheet.small
            )
        elif sheet.style.key and (claim := claim_in_words(self.graph, sheet.say)):
            claim = sheet.say("claim", claim=claim)
            bottom = sheet.paragraph(0, bottom, sheet.width, claim, sheet.small)
        return sheet.key(bottom, names_key(sheet) + self._key())

    def _node(self, node: Hashable, x: float, y: float) -> None:
        sheet = self.sheet
        data = self.graph.nodes[node]
        ways = [edge for *_, edge in self.graph.in_edges(node, data=True) if not edge.get("turned")]
        alone = self.graph.in_degree[node] == 1 and ways
        lit = [ways[0].get("move", "")] if alone else []
        value = self.known[node]
        sheet.regions[node] = (x, y, x + self.width, y + self.height)
        paint_board(sheet, Panel(data["board"], value=value, lit=lit), x, y, self.plan.cell)
        move, letter = self.tags[node]
        over = y - self.needs.tag[1] / 2 - 0.5
        spare = max(0, self.needs.tag[0] - self.width) / 2
        left, right = x - spare, x + self.width + spare
        if self.needs.beside:
            over = y + sheet.small / 2
            left, right = x - 3 - sheet.measure(move, sheet.small), right + 2 + sheet.small
        colour = sheet.theme.true if value else sheet.theme.muted
        sheet.text(left, over, move, sheet.small, "left")
        if value is not None:
            sheet.text(right, over, letter, sheet.small, "right", colour, bold=True)
        elif letter and self.worksheet:
            box = square(right - sheet.small / 2, over, sheet.small)
            sheet.add(box, Pen(Layer.BORDER, fill=sheet.theme.paper, ink=colour, width=0.6))
        if self.caption and (outcome := data["board"].outcome):
            under = y + self.height + 0.8 * sheet.small
            sheet.text(x + self.width / 2, under, sheet.say.result(outcome), sheet.small)
        if self._goes_on(node):
            self._stubs(*self._port(node, out=True), self.plan.sideways)
        if node in self.path or node == self.ringed:
            self._ring(rectangle(x - 1, y - 1, self.width + 2, self.height + 2))

    def _ring(self, frame: Any) -> None:
        self.sheet.add(frame, Pen(Layer.HIGHLIGHT, ink=self.sheet.theme.highlight, width=3.6))

    def _port(self, node: Hashable, out: bool) -> Point:
        x, y = self.plan.corners[node]
        if self.plan.sideways:
            return x + self.width + 1 if out else x - 1, y + self.height / 2
        return x + self.width / 2, y + self.height + 1 if out else y - 1 - self.needs.tag[1]

    def _stubs(self, x: float, y: float, sideways: bool = False) -> None:
        for d in (-3.5, 0, 3.5):
            end = (x + 3.5, y + d) if sideways else (x + d, y + 4.5)
            self.sheet.add(
                line(x, y, *end), Pen(Layer.GROUND, ink=self.sheet.theme.muted, width=0.5)
            )

    def _pen(self, decides: bool, turned: bool) -> Pen:
        theme = self.sheet.theme
        return (
            Pen(Layer.FILL, ink=theme.ink, width=1.3, dashed=turned)
            if decides
            else Pen(Layer.GROUND, ink=theme.muted, width=0.5, dashed=turned)
        )

    def _edges(self, edges: list[tuple[Hashable, Hashable]]) -> None:
        """Those from one level. A count sits in a gap in its edge, clear of the others."""
        ends = np.array([(self._port(a, True), self._port(b, False)) for a, b in edges])
        sheet = self.sheet
        taken: list[Point] = []
        for i, (parent, child) in enumerate(edges):
            edge = self.graph.edges[parent, child]
            start, stop = ends[i]
            pieces = [(*start, *stop)]
            if (parent, child) in pairwise(self.path):
                sheet.add(
                    line(*start, *stop), Pen(Layer.HIGHLIGHT, ink=sheet.theme.highlight, width=4.5)
                )
            if self.joined and (times := _times(edge)):
                box = np.array([sheet.measure("×8", sheet.small) + 1, LEADING * sheet.small])
                along = _clearest(i, ends, box, taken)
                taken.append(tuple(start + along * (stop - start)))
                sheet.text(*taken[-1], times, sheet.small)
                gap = 0.5 / max(abs(stop - start) / box)
                before, after = (
                    start + part * (stop - start)
                    for part in (max(0, along - gap), min(1, along + gap))
                )
                pieces = [(*start, *before), (*after, *stop)]
            pen = self._pen(self._is_heavy((parent, child)), bool(edge.get("turned")))
            for piece in pieces:
                sheet.add(line(*piece), pen)

    def _is_heavy(self, edge: tuple[Hashable, Hashable]) -> bool:
        return self.known[edge[0]] is not None and decides(self.graph, *edge)

    def _key(self) -> list[tuple[Sample | None, str]]:
        """What this drawing needs explained."""
        sheet = self.sheet
        graph = self.graph
        size = self.sheet.small

        def board(value: bool) -> Sample:
            return lambda x, y: tile(sheet, x - 0.8 * size, y - size / 2, 1.6 * size, size, value)

        def edge(pen: Pen) -> Sample:
            return lambda x, y: sheet.add(line(x - 0.8 * size, y, x + 0.9 * size, y), pen)

        counts, turns = zip((1, False), *_counts_and_turns(graph), strict=True)
        deciding = (decides(graph, *edge) for edge in graph.edges)
        entries: list[tuple[str, Sample, object]] = [
            ("true", board(True), True in self.values),
            ("false", board(False), False in self.values),
            ("last", lambda x, y: light(sheet, x, y, size), graph.edges and not self.caption),
            ("ring", lambda x, y: self._ring(square(x, y, 1.3 * size)), self.has_ring),
            ("decides", edge(self._pen(True, False)), any(deciding)),
            ("stubs", lambda x, y: self._stubs(x, y - 2), any(map(self._goes_on, graph))),
            (
                "count",
                lambda x, y: sheet.text(x, y, f"×{min(c for c in counts if c > 1)}", size),
                max(counts) > 1,
            ),
            ("turned", edge(self._pen(False, True)), any(turns)),
            (
                "highlight",
                edge(Pen(Layer.HIGHLIGHT, ink=sheet.theme.highlight, width=4.5)),
                self.path,
            ),
        ]
        gates = {d["gate"]: d["board"].to_move for d in graph.nodes.values() if d["gate"]}
        unsaid = [] if self.in_full else sorted(gates.items())
        return [
            *(
                (None, sheet.say("gate_key", gate=sheet.say(g.lower()), player=p))
                for g, p in unsaid
            ),
            *((sample, sheet.say(f"{kind}_key")) for kind, sample, shown in entries if shown),
        ]


def _times(edge: dict[str, Any]) -> str:
    return f"×{edge['count']}" if edge.get("count", 1) > 1 else ""


def _clearest(i: int, ends: Any, box: Any, taken: list[Point]) -> float:
    """How far along edge i a label is clear of the other labels, and furthest from other edges."""
    along = 0.5 + np.array([0, *(sign * n for n in range(1, 11) for sign in (1, -1))]) * 0.033
    spots = ends[i, 0] + along[:, None] * (ends[i, 1] - ends[i, 0])
    starts = np.delete(ends[:, 0], i, 0)
    runs = np.delete(ends[:, 1] - ends[:, 0], i, 0)
    offsets = spots[:, None] - starts
    nearest = np.clip((offsets * runs).sum(-1) / (runs * runs).sum(-1), 0, 1)[..., None] * runs
    clear = np.linalg.norm(offsets - nearest, axis=-1).min(axis=1, initial=0.6 * box[0])
    for other in taken:
        clear -= 100 * np.maximum(0, 1 - (abs(spots - other) / box).max(axis=1)) ** 0.1
    return float(along[clear.argmax()])

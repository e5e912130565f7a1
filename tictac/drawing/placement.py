"""Where each node of a layered graph goes, from left to right. Neighbours are 1 apart or more."""

from collections.abc import Hashable
from itertools import combinations
from random import Random
from statistics import fmean
from typing import Any

import networkx as nx

Layers = list[list[Hashable]]
Outline = dict[int, tuple[float, float]]  # depth → the leftmost and rightmost places taken


def place(graph: "nx.DiGraph[Any]", layers: Layers) -> dict[Hashable, float]:
    is_forest = all(parents <= 1 for _, parents in graph.in_degree)
    return _tidy(graph, layers) if is_forest else _balanced(graph, layers)


def _tidy(graph: "nx.DiGraph[Any]", layers: Layers) -> dict[Hashable, float]:
    """Push subtrees together until their outlines meet, and centre each parent over its own."""
    outlines: dict[Hashable, Outline] = {}
    offset: dict[Hashable, float] = {}  # from the parent

    def pack(siblings: list[Hashable], depth: int) -> Outline:
        whole: Outline = {}
        for node in siblings:
            own = outlines.pop(node)
            room = (
                whole[d][1] - own[d][0] + (1 if d == depth else 1.15) for d in own if d in whole
            )
            x = offset[node] = max(room, default=0)
            for d, (left, right) in own.items():
                whole[d] = whole.get(d, (left + x,))[0], right + x
        middle = (offset[siblings[0]] + offset[siblings[-1]]) / 2 if siblings else 0
        for node in siblings:
            offset[node] -= middle
        return {d: (left - middle, right - middle) for d, (left, right) in whole.items()}

    for depth in reversed(range(len(layers))):
        for node in layers[depth]:
            outlines[node] = pack(list(graph.successors(node)), depth + 1) | {depth: (0, 0)}
    pack(list(outlines)[::-1], 0)  # the roots
    x: dict[Hashable, float] = {}
    for layer in layers:
        for node in layer:
            x[node] = offset[node] + sum(x[parent] for parent in graph.predecessors(node))
    return x


def _balanced(graph: "nx.DiGraph[Any]", layers: Layers) -> dict[Hashable, float]:
    """The layout with the fewest crossings from several starts; a large graph gets one only."""
    starts = min(40, 150_000 // graph.number_of_edges() ** 2 * 2)
    if starts < 2:
        return _relaxed(graph, layers)
    shuffle = Random(0).random
    orders = ([sorted(layer, key=lambda _: shuffle()) for layer in layers] for _ in range(starts))

    def crossings(x: dict[Hashable, float]) -> int:
        pairs = (pair for layer in layers for pair in combinations(graph.out_edges(layer), 2))
        return sum((x[a] - x[c]) * (x[b] - x[d]) < 0 for (a, b), (c, d) in pairs)

    return min((_relaxed(graph, order) for order in orders), key=crossings)


def _relaxed(graph: "nx.DiGraph[Any]", layers: Layers) -> dict[Hashable, float]:
    """Draw each node towards its neighbours: first to untangle them, then to sit over them."""
    x = {node: i - len(layer) / 2 for layer in layers for i, node in enumerate(layer)}
    around = {node: [*graph.predecessors(node), *graph.successors(node)] for node in x}
    below = {node: list(graph.successors(node)) or around[node] for node in x}
    above = {node: list(graph.predecessors(node)) for node in x}
    sweeps = [(layers[::-1], below), (layers, above)] * 3 + [
        (layers[::-1], around),
        (layers, around),
    ] * 3
    for order, neighbours in sweeps:
        for layer in order:
            wish = {n: fmean([x[other] for other in neighbours[n]] or [x[n]]) for n in layer}
            ranked = sorted(layer, key=wish.__getitem__)
            x.update(zip(ranked, _spread([wish[node] for node in ranked]), strict=True))
    return x


def _spread(wishes: list[float]) -> list[float]:
    """The nearest places to these that are 1 apart: nodes that collide move as one run."""
    runs: list[list[float]] = []
    for i, wish in enumerate(wishes):
        runs.append([wish - i])
        while len(runs) > 1 and fmean(runs[-2]) > fmean(runs[-1]):
            runs[-2:] = [runs[-2] + runs[-1]]
    starts = [start for run in runs for start in [fmean(run)] * len(run)]
    return [start + i for i, start in enumerate(starts)]

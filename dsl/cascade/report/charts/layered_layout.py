"""Boxes and arrows, from left to right in layers, by Sugiyama's method with barycentres.

It uses only sums, products and stable sorts, so every machine draws the same picture. `verify` rests on that, and
no layout library promises it from one version to the next.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from graphlib import TopologicalSorter
from itertools import combinations, pairwise
from typing import NamedTuple

from cascade.report.charts.drawing import Point

# In points: between the boxes of a layer, and between layers. Steep arrows get more room.
GAP, LEAST_STEP, MOST_STEP = 8, 36, 90
SWEEPS = 12
# How much harder a long arrow pulls to be straight than a box pulls towards its neighbours.
STRAIGHTNESS = 4

Arrow = tuple[int, int]
# A box, or a point at which a long arrow passes a layer.
Node = Hashable


class Layout(NamedTuple):
    """An arrow's route is a level stretch in each layer that it meets, given by its two ends."""

    width: float
    height: float
    centres: dict[int, Point]
    routes: list[list[tuple[Point, Point]]]


def lay_out(sizes: Mapping[int, Point], arrows: Sequence[Arrow]) -> Layout:
    layer_of = _layers_of(sizes, arrows)
    layers: list[list[Node]] = [[] for _ in range(1 + max(layer_of.values()))]
    for box in sizes:
        layers[layer_of[box]].append(box)
    chains: list[list[Node]] = []
    for tail, head in arrows:
        passed = range(layer_of[tail] + 1, layer_of[head])
        for layer in passed:
            layers[layer].append((tail, head, layer))
        chains.append([tail, *((tail, head, layer) for layer in passed), head])
    size: dict[Node, Point] = defaultdict(lambda: (0.0, 0.0), sizes.items())
    before, after = defaultdict[Node, list[Node]](list), defaultdict[Node, list[Node]](list)
    for left, right in (link for chain in chains for link in pairwise(chain)):
        before[right].append(left)
        after[left].append(right)

    layers = _untangled(layers, before, after)
    ys = _heights(layers, size, before, after)
    spans = _spans(layers, size, ys, after)
    xs = {
        node: (left + right) / 2 for layer, (left, right) in zip(layers, spans, strict=True) for node in layer
    }

    def port(box: Node, towards: Node, neighbours: list[Node]) -> float:
        """Arrows are spread over the side of a box, in the order of their other ends."""
        place = sorted(neighbours, key=ys.__getitem__).index(towards) - (len(neighbours) - 1) / 2
        return ys[box] + place * min(6, 0.7 * size[box][1] / len(neighbours))

    routes = []
    for (tail, head), chain in zip(arrows, chains, strict=True):
        first, *between, last = spans[layer_of[tail] : layer_of[head] + 1]
        stretches = [
            (xs[tail] + size[tail][0] / 2, first[1]),
            *between,
            (last[0], xs[head] - size[head][0] / 2),
        ]
        levels = [port(tail, chain[1], after[tail]), *map(ys.__getitem__, chain[1:-1])]
        levels.append(port(head, chain[-2], before[head]))
        routes.append([((left, y), (right, y)) for (left, right), y in zip(stretches, levels, strict=True)])
    height = max(ys[node] + size[node][1] / 2 for node in ys) + 1
    return Layout(spans[-1][1] + 1, height, {box: (xs[box], ys[box]) for box in sizes}, routes)


def _layers_of(sizes: Mapping[int, Point], arrows: Sequence[Arrow]) -> dict[int, int]:
    """By the longest path. A box with no cause stands just before its first effect."""
    parents = {box: [tail for tail, head in arrows if head == box] for box in sizes}
    layer_of: dict[int, int] = {}
    for box in TopologicalSorter(parents).static_order():
        layer_of[box] = max((layer_of[parent] + 1 for parent in parents[box]), default=0)
    for box in sizes:
        if not parents[box]:
            layer_of[box] = min((layer_of[head] - 1 for tail, head in arrows if tail == box), default=0)
    return layer_of


def _untangled(
    layers: list[list[Node]], before: Mapping[Node, list[Node]], after: Mapping[Node, list[Node]]
) -> list[list[Node]]:
    place = {node: float(index) for layer in layers for index, node in enumerate(layer)}

    def crossings() -> int:
        links = ([(place[node], place[other]) for node in layer for other in after[node]] for layer in layers)
        return sum((a - c) * (b - d) < 0 for each in links for (a, b), (c, d) in combinations(each, 2))

    fewest, best = crossings(), list(map(list, layers))
    for sweep in range(SWEEPS):
        neighbours, order = (after, layers[-2::-1]) if sweep % 2 else (before, layers[1:])
        for layer in order:
            centres = {node: _mean(neighbours[node], place, place[node]) for node in layer}
            layer.sort(key=centres.__getitem__)
            place.update((node, index) for index, node in enumerate(layer))
        if (count := crossings()) < fewest:
            fewest, best = count, list(map(list, layers))
    return best


def _heights(
    layers: list[list[Node]],
    size: Mapping[Node, Point],
    before: Mapping[Node, list[Node]],
    after: Mapping[Node, list[Node]],
) -> dict[Node, float]:
    ys = {node: 0.0 for layer in layers for node in layer}
    for layer in [*layers, *layers[::-1]] * SWEEPS:
        wanted = [_mean([*before[node], *after[node]], ys, ys[node]) for node in layer]
        ys.update(zip(layer, _without_overlap(wanted, [size[node][1] for node in layer]), strict=True))
    top = min(ys[node] - size[node][1] / 2 for node in ys) - 1
    return {node: y - top for node, y in ys.items()}


def _without_overlap(wanted: Sequence[float], heights: Sequence[float]) -> list[float]:
    """The nearest centres, in least squares, that keep their order and their gaps: pooling adjacent violators."""
    offsets = [0.0]
    for upper, lower in pairwise(heights):
        offsets.append(offsets[-1] + (upper + lower) / 2 + GAP)
    pools: list[tuple[float, int, int]] = []  # the weighted total, the weight, and how many
    for y, offset, height in zip(wanted, offsets, heights, strict=True):
        weight = 1 if height else STRAIGHTNESS
        total, count = weight * (y - offset), 1
        while pools and pools[-1][0] / pools[-1][1] > total / weight:
            earlier = pools.pop()
            total, weight, count = total + earlier[0], weight + earlier[1], count + earlier[2]
        pools.append((total, weight, count))
    starts = [total / weight for total, weight, count in pools for _ in range(count)]
    return [start + offset for start, offset in zip(starts, offsets, strict=True)]


def _spans(
    layers: list[list[Node]],
    size: Mapping[Node, Point],
    ys: Mapping[Node, float],
    after: Mapping[Node, list[Node]],
) -> list[tuple[float, float]]:
    """The left and right edge of each layer."""
    spans, left = [], 1.0
    for layer in layers:
        right = left + max(size[node][0] for node in layer)
        spans.append((left, right))
        drop = max((abs(ys[node] - ys[other]) for node in layer for other in after[node]), default=0)
        left = right + min(max(drop / 3, LEAST_STEP), MOST_STEP)
    return spans


def _mean(nodes: Sequence[Node], values: Mapping[Node, float], otherwise: float) -> float:
    # Python 3.12 changed how `sum` rounds, and `fsum` is the same everywhere.
    return math.fsum(values[node] for node in nodes) / len(nodes) if nodes else otherwise

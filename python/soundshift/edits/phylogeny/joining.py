"""Neighbour joining, and the choice of a root for its unrooted tree."""

from collections.abc import Iterator, Sequence

import numpy as np

from soundshift.arrays import Floats
from soundshift.inputs.tree import Tree

Graph = dict[str, dict[str, float]]


def join_neighbours(names: Sequence[str], distances: Floats, spare: Iterator[str]) -> Graph:
    """Each node's neighbours, with the lengths of the branches to them (Saitou and Nei 1987)."""
    graph: Graph = {name: {} for name in names}
    active, table = list(names), distances.copy()
    while (count := len(active)) > 2:
        spread = table.sum(axis=1) / (count - 2)
        criterion = table - spread[:, None] - spread + np.diag(np.full(count, np.inf))
        a, b = sorted(int(k) for k in np.unravel_index(criterion.argmin(), table.shape))
        joint, to_a = next(spare), (table[a, b] + spread[a] - spread[b]) / 2
        _link(graph, joint, active[a], to_a)
        _link(graph, joint, active[b], table[a, b] - to_a)
        table[a] = table[:, a] = (table[a] + table[b] - table[a, b]) / 2
        table = np.delete(np.delete(table, b, axis=0), b, axis=1)
        active[a] = joint
        del active[b]
    _link(graph, active[0], active[1], table[0, 1])
    return graph


def rooted_at(graph: Graph, ancestor: str) -> Tree:
    return Tree.grow(ancestor, {name: list(near) for name, near in graph.items()})


def rooted_midway(graph: Graph, root: str) -> Tree:
    """The tree with a new root halfway along its longest path."""
    start = _longest_path(graph, next(iter(graph)))[-1][0]
    path = _longest_path(graph, start)
    past = next(k for k in range(1, len(path)) if path[k][1] >= path[-1][1] / 2)
    a, b = path[past - 1][0], path[past][0]
    neighbours = {name: list(near) for name, near in graph.items()} | {root: [a, b]}
    neighbours[a].remove(b)
    neighbours[b].remove(a)
    return Tree.grow(root, neighbours)


def _longest_path(graph: Graph, start: str) -> list[tuple[str, float]]:
    """The nodes on the way to the one furthest from `start`, with their distances."""
    paths, waiting = {start: [(start, 0.0)]}, [start]
    for name in waiting:
        for near, branch in graph[name].items():
            if near not in paths:
                paths[near] = [*paths[name], (near, paths[name][-1][1] + branch)]
                waiting.append(near)
    return max(paths.values(), key=lambda path: path[-1][1])


def _link(graph: Graph, a: str, b: str, branch: float) -> None:
    graph.setdefault(a, {})[b] = graph[b][a] = max(branch, 1e-9)

"""Probabilities with the unseen words summed out.

The sampler fills a pool of words for each node, and pruning sums exactly over every combination
of them. Further draws then show how much of the posterior the pools left out.
"""

import numpy as np

from soundshift.arrays import Bools, Floats, Ints
from soundshift.compiling import inner, kernel
from soundshift.edits.slides.lineages import History
from soundshift.edits.slides.model import (
    Lattice,
    Model,
    edge_probability,
    evolve,
    root_probability,
)
from soundshift.edits.slides.sampler import Histories, Scratch, sweep


@kernel
def sum_out(
    model: Model,
    histories: Histories,
    focus: int,
    draws: int,
    words: Ints,
    space: Scratch,
) -> tuple[Floats, Floats]:
    """For each set, log P(its attested words, `focus` has this word), and log P(attested words).

    `words` is set × candidate × position. It is filled with the pool of `focus`.
    """
    forms, used, hidden, seeds = histories
    sets, nodes, width = forms.shape
    room = words.shape[1]
    pools, sizes = np.zeros((nodes, room, width), np.int32), np.zeros(nodes, np.int64)
    belief, on_path = np.zeros((nodes + 1, room)), np.zeros(nodes, np.bool_)
    inside, tried, found = np.zeros(nodes, np.bool_), np.zeros(nodes), np.zeros(nodes)
    joint, total = np.full((sets, room), -np.inf), np.zeros(sets)
    node = focus
    while node >= 0:
        on_path[node], node = True, model.parents[node]
    for k in range(sets):
        np.random.seed(seeds[k])
        state = forms[k]
        sizes[:], tried[:], found[:] = 0, 0.5, 0.5
        for turn in range(2 * draws):
            sweep(model, History(state, used[k], hidden[k]), space)
            for node in range(nodes):
                parent = model.parents[node]
                if on_path[node] and not used[k, node]:
                    evolve(model, node, state[parent], state[node], turn < draws and turn % 2 == 0)
                if on_path[node] or used[k, node]:
                    inside[node] = _find(pools[node], sizes[node], state[node])
                    if turn < draws and not inside[node] and sizes[node] < room:
                        _copy(state[node], pools[node, sizes[node]])
                        sizes[node] += 1
                    elif turn >= draws and (node == 0 or inside[parent]):
                        tried[node] += 1
                        found[node] += inside[node]
        scale = _prune(model, pools, sizes, on_path, belief, space.lattice)
        mass = 0.0
        for c in range(sizes[focus]):
            _copy(pools[focus, c], words[k, c])
            joint[k, c] = scale + np.log(max(belief[focus, c], 1e-300))
            mass += belief[focus, c]
        total[k] = scale + np.log(max(mass, 1e-300))
        for node in range(nodes):
            total[k] -= np.log(found[node] / tried[node])
    return joint, total


@inner
def _copy(word: Ints, place: Ints) -> None:
    for i in range(len(word)):
        place[i] = word[i]


@inner
def _find(pool: Ints, size: int, word: Ints) -> bool:
    for c in range(size):
        i = 0
        while word[i] and pool[c, i] == word[i]:
            i += 1
        if pool[c, i] == word[i]:
            return True
    return False


@inner
def _prune(
    model: Model, pools: Ints, sizes: Ints, on_path: Bools, belief: Floats, space: Lattice
) -> float:
    """Pass messages up to the path from the root, then down it. Returns the log of their scale."""
    belief[:] = 1
    for c in range(sizes[0]):
        belief[0, c] = root_probability(model, pools[0, c])
    scale = 0.0
    for node in range(len(sizes) - 1, 0, -1):
        if sizes[node] and not on_path[node]:
            scale += _send(model, pools, sizes, belief, node, model.parents[node], space)
    for node in range(1, len(sizes)):
        if on_path[node]:
            scale += _send(model, pools, sizes, belief, model.parents[node], node, space)
    return scale


@inner
def _send(
    model: Model, pools: Ints, sizes: Ints, belief: Floats, sender: int, to: int, space: Lattice
) -> float:
    edge, largest = max(sender, to), 1e-300
    for b in range(sizes[to]):
        message = 0.0
        for a in range(sizes[sender]):
            near, far = pools[sender, a], pools[to, b]
            above, below = (near, far) if to == edge else (far, near)
            message += belief[sender, a] * edge_probability(model, edge, above, below, space)
        belief[to, b] *= message
        largest = max(largest, belief[to, b])
    for b in range(sizes[to]):
        belief[to, b] /= largest
    return np.log(largest)

"""Gibbs moves on one sound and all that descends from it, given the derivations.

Changing one word at a time mixes slowly, since each unseen word is pinned by its neighbours. These
moves change a sound in all of them at once, by pruning over the part of the tree that it reaches.
"""

from typing import NamedTuple

import numpy as np

from soundshift.arrays import Bools, Floats, Ints
from soundshift.compiling import inner
from soundshift.edits.slides.model import Lattice, Model, draw, edge_probability, row_at
from soundshift.edits.transducer import DELETE, INSERT, SUBSTITUTE, draw_derivation, length

MOST_OPTIONS = 12


class History(NamedTuple):
    """One cognate set on the tree. Nodes with no attested word at or below them are summed out."""

    forms: Ints  # node × position
    used: Bools
    hidden: Bools  # used but not attested


class Derivations(NamedTuple):
    """For each edge, its moves in order."""

    moves: Ints
    written: Ints  # the position in the child's word at each move
    first: Ints  # the first move at each position of the parent's word


class Lineage(NamedTuple):
    position: Ints  # by node; -1 where the lineage does not reach
    choices: Ints  # by node: how many sounds it may take
    options: Ints  # node × choice
    below: Floats  # node × choice: the probability of everything that the choice affects below
    weights: Floats


def scratch(nodes: int, width: int) -> tuple[Derivations, Lineage]:
    moves = np.zeros((nodes, 2 * width), np.int64)
    below = np.zeros((nodes + 1, MOST_OPTIONS))
    options, by_node = np.zeros(below.shape, np.int32), np.zeros(nodes, np.int64)
    return (
        Derivations(moves, moves.copy(), moves.copy()),
        Lineage(by_node, by_node.copy(), options, below, np.zeros(MOST_OPTIONS)),
    )


@inner
def derive(model: Model, forms: Ints, edge: int, derivations: Derivations, space: Lattice) -> None:
    """Draw the derivation along one edge, given the words at its ends."""
    above, below, moves = forms[model.parents[edge]], forms[edge], derivations.moves[edge]
    edge_probability(model, edge, above, below, space)
    count = draw_derivation(space.steps, length(above), length(below), space.reach, moves)
    for t in range(count // 2):
        moves[t], moves[count - 1 - t] = moves[count - 1 - t], moves[t]
    i = j = 0
    for t in range(count):
        derivations.written[edge, t] = j
        j += moves[t] != DELETE
        if moves[t] != INSERT:
            i += 1
            derivations.first[edge, i] = t + 1


@inner
def action_of(model: Model, forms: Ints, derivations: Derivations, edge: int, t: int) -> int:
    move, size = derivations.moves[edge, t], len(model.classes)
    return size if move == DELETE else forms[edge, derivations.written[edge, t]] + size * move


@inner
def redraw_lineages(
    model: Model, history: History, derivations: Derivations, line: Lineage
) -> None:
    """Resample each lineage that has an unseen member. One starts wherever a sound first shows."""
    forms, used, _ = history
    for i in range(length(forms[0]) - 1):
        _redraw(model, history, derivations, line, 0, i, 0)
    for edge in range(1, len(used)):
        if used[edge]:
            for i in range(length(forms[model.parents[edge]])):
                for t in range(derivations.first[edge, i], derivations.first[edge, i + 1] - 1):
                    j = derivations.written[edge, t]
                    _redraw(model, history, derivations, line, edge, j, i)


@inner
def _redraw(
    model: Model,
    history: History,
    derivations: Derivations,
    line: Lineage,
    top: int,
    start: int,
    inserted_at: int,
) -> None:
    if not _follow(model, history, derivations, line, top, start):
        return
    forms, used, _ = history
    for node in range(len(used) - 1, top, -1):
        if used[node] and line.position[model.parents[node]] >= 0:
            _prune(model, forms, derivations, line, node)
    for node in range(top, len(used)):
        i, parent, total = line.position[node], model.parents[node], 0.0
        if i < 0 or line.choices[node] == 1:
            continue
        for k in range(line.choices[node]):
            sound = line.options[node, k]
            if node == 0:
                prior = model.bigram[forms[0, i - 1] if i else 0, sound]
                prior *= model.bigram[sound, forms[0, i + 1]]
            elif node == top:
                row = row_at(model, node, forms[parent], inserted_at)
                prior = model.rows[row, len(model.classes) + sound]
            else:
                prior = model.rows[row_at(model, node, forms[parent], line.position[parent]), sound]
            line.weights[k] = prior * line.below[node, k]
            total += line.weights[k]
        if total > 0:
            forms[node, i] = line.options[node, draw(line.weights[: line.choices[node]], total)]


@inner
def _follow(
    model: Model, history: History, derivations: Derivations, line: Lineage, top: int, start: int
) -> bool:
    """Find the lineage's members and their options. Returns whether any has a choice.

    The options depend only on attested sounds and on chance. A member whose sound is not among
    them keeps it, so the move leaves the posterior unchanged.
    """
    forms, used, hidden = history
    shared, count, free = line.options[len(used)], 0, False
    line.position[:] = -1
    line.position[top] = start
    for node in range(top, len(used)):
        if node > top and used[node] and line.position[model.parents[node]] >= 0:
            t = derivations.first[node, line.position[model.parents[node]] + 1] - 1
            if derivations.moves[node, t] == SUBSTITUTE:
                line.position[node] = derivations.written[node, t]
        if line.position[node] >= 0 and not hidden[node]:
            sound = forms[node, line.position[node]]
            if not _holds(shared, count, sound):
                source = model.sources[sound, int(np.random.random() * model.sources.shape[1])]
                count = _include(shared, _include(shared, count, sound), source)
    for node in range(top, len(used)):
        if line.position[node] >= 0:
            sound = forms[node, line.position[node]]
            moves = hidden[node] and count > 1 and _holds(shared, count, sound)
            line.choices[node] = count if moves else 1
            for k in range(line.choices[node]):
                line.options[node, k], line.below[node, k] = shared[k] if moves else sound, 1.0
            free |= moves
    return free


@inner
def _holds(options: Ints, count: int, sound: int) -> bool:
    k = 0
    while k < count and options[k] != sound:
        k += 1
    return k < count


@inner
def _include(options: Ints, count: int, sound: int) -> int:
    if count == len(options) or _holds(options, count, sound):
        return count
    options[count] = sound
    return count + 1


@inner
def _prune(model: Model, forms: Ints, derivations: Derivations, line: Lineage, edge: int) -> None:
    """Fold one edge into its parent's `below`. The sound is also the context of its neighbours."""
    parent = model.parents[edge]
    word, i, first = forms[parent], line.position[parent], derivations.first[edge]
    if line.choices[parent] == 1:
        return
    sound, largest = word[i], 1e-300
    for k in range(line.choices[parent]):
        word[i], weight = line.options[parent, k], 1.0
        for near in range(max(i - 1, 0), i + 2):
            edits = model.rows[row_at(model, edge, word, near)]
            for t in range(first[near], first[near + 1]):
                if near == i and derivations.moves[edge, t] == SUBSTITUTE:
                    onward = 0.0
                    for choice in range(line.choices[edge]):
                        onward += edits[line.options[edge, choice]] * line.below[edge, choice]
                    weight *= onward
                else:
                    weight *= edits[action_of(model, forms, derivations, edge, t)]
        line.below[parent, k] *= weight
        largest = max(largest, line.below[parent, k])
    word[i] = sound
    for k in range(line.choices[parent]):
        line.below[parent, k] /= largest

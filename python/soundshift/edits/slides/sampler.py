"""The E step: resampling the unseen words of each cognate set, and their derivations."""

from typing import NamedTuple

import numpy as np

from soundshift.arrays import Bools, Floats, Ints
from soundshift.compiling import inner, kernel
from soundshift.edits.slides.lineages import (
    Derivations,
    History,
    Lineage,
    action_of,
    derive,
    redraw_lineages,
    scratch,
)
from soundshift.edits.slides.model import Lattice, Model, context, lattice
from soundshift.edits.slides.words import revise_word
from soundshift.edits.transducer import length

PROPOSALS = 6
# The columns of a table of edits.
SET, EDGE, SOURCE, LEFT, RIGHT, ACTION = range(6)


class Histories(NamedTuple):
    """The state of the sampler: a `History` and a seed for each set."""

    forms: Ints
    used: Bools
    hidden: Bools
    seeds: Ints


class Scratch(NamedTuple):
    derivations: Derivations
    lineage: Lineage
    lattice: Lattice
    attested: Floats
    children: Ints
    proposed: Ints


def new_scratch(model: Model, width: int) -> Scratch:
    nodes = len(model.parents)
    derivations, lineage = scratch(nodes, width)
    children, proposed = np.zeros(nodes, np.int64), np.zeros(width, np.int32)
    attested = np.zeros(len(model.classes))
    return Scratch(derivations, lineage, lattice(width), attested, children, proposed)


@inner
def sweep(model: Model, history: History, space: Scratch) -> None:
    """Resample one set's unseen words, and leave a draw of its derivations in `space`."""
    forms, used, hidden = history
    _weigh_attested(history, space.attested)
    for node in range(len(used)):
        if hidden[node]:
            count = 0
            for child in range(node + 1, len(used)):
                if used[child] and model.parents[child] == node:
                    space.children[count] = child
                    count += 1
            children, attested = space.children[:count], space.attested
            revise_word(
                model, forms, node, children, attested, PROPOSALS, space.proposed, space.lattice
            )
    for edge in range(1, len(used)):
        if used[edge]:
            derive(model, forms, edge, space.derivations, space.lattice)
    redraw_lineages(model, history, space.derivations, space.lineage)


@inner
def _weigh_attested(history: History, weights: Floats) -> None:
    forms, used, hidden = history
    weights[:] = 0
    total = 0
    for node in range(len(used)):
        if used[node] and not hidden[node]:
            for i in range(length(forms[node]) - 1):
                total += weights[forms[node, i]] == 0
                weights[forms[node, i]] = 1
    for sound in range(len(weights)):
        weights[sound] /= total


@kernel
def resample(model: Model, histories: Histories, sweeps: int, space: Scratch) -> Ints:
    """Advance each set by some sweeps. Returns the edits of the last, in order."""
    forms, used, hidden, seeds = histories
    edits, count = np.empty((used.size * 2 * forms.shape[2], 6), np.int32), 0
    for k in range(len(forms)):
        np.random.seed(seeds[k])
        for _ in range(sweeps):
            sweep(model, History(forms[k], used[k], hidden[k]), space)
        seeds[k] = np.random.randint(0, 2**31)
        for edge in range(1, used.shape[1]):
            above, first = forms[k, model.parents[edge]], space.derivations.first[edge]
            for i in range(length(above) if used[k, edge] else 0):
                left, right = context(model, above, i)
                for t in range(first[i], first[i + 1]):
                    edit = edits[count]
                    edit[SET], edit[EDGE], edit[SOURCE] = k, edge, above[i]
                    edit[LEFT], edit[RIGHT] = left, right
                    edit[ACTION] = action_of(model, forms[k], space.derivations, edge, t)
                    count += 1
    return edits[:count]

"""Metropolis-Hastings moves on one unseen word, with its derivations summed out."""

import numpy as np

from soundshift.arrays import Floats, Ints
from soundshift.compiling import inner
from soundshift.edits.slides.model import (
    Lattice,
    Model,
    draw,
    edge_probability,
    root_probability,
)
from soundshift.edits.transducer import length

# How many sounds a proposal takes out and puts in. Each is as likely as its reverse.
_SHAPES = ((1, 0), (0, 1)) * 4 + ((1, 1), (1, 1), (2, 1), (1, 2), (2, 0), (0, 2))


@inner
def revise_word(
    model: Model,
    forms: Ints,
    node: int,
    children: Ints,
    attested: Floats,
    proposals: int,
    proposed: Ints,
    space: Lattice,
) -> None:
    """Try to replace short stretches of a word. `attested` weighs the sounds of its cognates."""
    word = forms[node]
    current = _log_probability(model, forms, node, children, word, -np.inf, space)
    for _ in range(proposals):
        old, new = _SHAPES[int(np.random.random() * len(_SHAPES))]
        n = length(word) - 1
        if old > n or n - old + new >= len(word):
            continue
        # The reverse move has as many places to choose from, so only the sounds enter the ratio.
        at, odds = int(np.random.random() * (n - old + 1)), 1.0
        proposed[:] = 0
        for i in range(at):
            proposed[i] = word[i]
        for i in range(at, at + new):
            previous = proposed[i - 1] if i else 0
            if np.random.random() < 0.5:
                proposed[i] = draw(attested, 1.0)
            else:
                proposed[i] = draw(model.followers[previous], 1.0)
            odds /= _chance(model, attested, proposed, i)
        for i in range(at, at + old):
            odds *= _chance(model, attested, word, i)
        for i in range(at + old, n):
            proposed[i - old + new] = word[i]
        needed = current + np.log(np.random.random() / odds)
        reached = _log_probability(model, forms, node, children, proposed, needed, space)
        if reached > needed:
            current = reached
            for i in range(len(word)):
                word[i] = proposed[i]


@inner
def _chance(model: Model, attested: Floats, word: Ints, i: int) -> float:
    return (attested[word[i]] + model.followers[word[i - 1] if i else 0, word[i]]) / 2


@inner
def _log_probability(
    model: Model, forms: Ints, node: int, children: Ints, word: Ints, needed: float, space: Lattice
) -> float:
    """The terms of the joint probability that involve `word`. Stops once it is below `needed`."""
    if node:
        total = np.log(edge_probability(model, node, forms[model.parents[node]], word, space))
    else:
        total = np.log(root_probability(model, word))
    for child in children:
        if total > needed:
            total += np.log(edge_probability(model, child, word, forms[child], space))
    return total

"""The parameters of the model, and the probability of each step down the tree.

An edge is known by the node at its lower end. Node 0 is the root.
"""

from typing import NamedTuple

import numpy as np

from soundshift.arrays import Floats, Ints
from soundshift.compiling import inner
from soundshift.edits.transducer import DELETE, INSERT, SUBSTITUTE, forward, length


class Model(NamedTuple):
    parents: Ints
    classes: Ints  # the class of each sound, as a neighbour
    row_of: Ints  # edge × sound × left class × right class
    rows: Floats  # row × action: the probability of each edit
    bigram: Floats  # sound × next sound, in root words
    # The next two only guide the sampler's proposals.
    followers: Floats  # sound × next sound
    sources: Ints  # for each sound, some that it often comes from

    def sharpened(self) -> Model:
        """An unnormalised model under which the sampler settles on the likeliest history."""
        return self._replace(rows=np.maximum(self.rows, 1e-9) ** 3, bigram=self.bigram**3)


class Lattice(NamedTuple):
    steps: Floats
    reach: Floats


def lattice(width: int) -> Lattice:
    return Lattice(np.zeros((3, width, width)), np.zeros((width, width)))


@inner
def context(model: Model, word: Ints, i: int) -> tuple[int, int]:
    left = model.classes[word[i - 1]] if i else 0
    right = model.classes[word[i + 1]] if word[i] else 0
    return left, right


@inner
def row_at(model: Model, edge: int, word: Ints, i: int) -> int:
    """The row of edit probabilities for position `i` of the parent's word."""
    left, right = context(model, word, i)
    return model.row_of[edge, word[i], left, right]


@inner
def edge_probability(model: Model, edge: int, above: Ints, below: Ints, space: Lattice) -> float:
    """The probability that one word turns into the other, by any derivation."""
    size, n, m = len(model.classes), length(above), length(below)
    for i in range(n):
        edits = model.rows[row_at(model, edge, above, i)]
        for j in range(m):
            space.steps[SUBSTITUTE, i, j] = edits[below[j]]
            space.steps[INSERT, i, j] = edits[size + below[j]]
            space.steps[DELETE, i, j] = edits[size]
    return forward(space.steps, n, m, space.reach)


@inner
def root_probability(model: Model, word: Ints) -> float:
    probability, previous = 1.0, 0
    for i in range(length(word)):
        probability *= model.bigram[previous, word[i]]
        previous = word[i]
    return max(probability, 1e-300)


@inner
def draw(weights: Floats, total: float) -> int:
    point, last = np.random.random() * total, 0
    for k in range(len(weights)):
        if weights[k] > 0:
            point, last = point - weights[k], k
            if point < 0:
                break
    return last


@inner
def evolve(model: Model, edge: int, above: Ints, below: Ints, likeliest: bool) -> None:
    """Write a descendant of `above`, by random edits or else by the likeliest at each step."""
    size, i, j, inserted = len(model.classes), 0, 0, False
    below[:] = 0
    while j < len(below) - 1:
        edits = model.rows[row_at(model, edge, above, i)]
        if likeliest:
            action = 0
            for other in range(size + 1 if inserted else 2 * size):
                action = other if edits[other] > edits[action] else action
        else:
            action = draw(edits, 1.0)
        if action == 0:
            break
        if action != size:
            below[j] = action % size
            j += 1
        inserted = action > size
        i += not inserted

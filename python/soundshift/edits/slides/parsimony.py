"""Where the sampler starts: the history with the fewest changes, column by column."""

import numpy as np

from soundshift.alignment.multiple import ABSENT, align
from soundshift.arrays import Bools, Floats, Ints
from soundshift.compiling import inner, kernel
from soundshift.edits.slides.sampler import Histories

# Sounds are lost more often than gained.
SUBSTITUTION, INSERTION, DELETION = 1.0, 1.6, 0.9


def start(forms: Ints, parents: Ints, scores: Floats, seed: int) -> Histories:
    """Fill the unseen words of `forms`, which is set × node × position."""
    attested = forms[:, :, 0] > 0
    used = attested.copy()
    for node in range(len(parents) - 1, 0, -1):
        used[:, parents[node]] |= used[:, node]
    hidden, filled = used & ~attested, np.array(forms, order="C")
    _fill(filled, hidden, parents, *align(forms, scores), len(scores) - 1)
    return Histories(filled, used, hidden, _seeds(forms, seed))


def _seeds(forms: Ints, seed: int) -> Ints:
    """A set's random numbers depend on its own words, not on its place among the others."""
    salt = np.random.default_rng(seed).integers(2**31, size=forms.shape[:0:-1])
    return np.einsum("snp,pn->s", forms, salt) % (2**31 - 1)


@kernel
def _fill(forms: Ints, hidden: Bools, parents: Ints, sounds: Ints, starts: Ints, gap: int) -> None:
    """Sankoff's algorithm on each column, over the gap and the sounds attested in it."""
    nodes, width = forms.shape[1:]
    options, place = np.zeros(nodes + 1, np.int32), np.zeros(gap + 1, np.int32)
    cost, cheapest = np.zeros((nodes, nodes + 1)), np.zeros(nodes, np.int32)
    chosen, written = np.zeros(nodes, np.int32), np.zeros(nodes, np.int32)
    options[0] = gap
    for k in range(len(forms)):
        written[:] = 0
        for column in sounds[starts[k] : starts[k + 1] - 1]:
            count = 1
            for sound in column:
                if sound != ABSENT and not (
                    place[sound] < count and options[place[sound]] == sound
                ):
                    options[count], place[sound] = sound, count
                    count += 1
            for node in range(nodes):
                for a in range(count):
                    cost[node, a] = 1e6 * (column[node] != ABSENT and column[node] != options[a])
            for node in range(nodes - 1, -1, -1):
                cheapest[node] = 1
                for a in range(2, count):
                    if cost[node, a] < cost[node, cheapest[node]]:
                        cheapest[node] = a
                for a in range(count if node else 0):
                    cost[parents[node], a] += _best(cost[node], cheapest[node], a)[0]
            for node in range(nodes):
                if node:
                    chosen[node] = _best(cost[node], cheapest[node], chosen[parents[node]])[1]
                else:
                    chosen[0] = cheapest[0] if cost[0, cheapest[0]] <= cost[0, 0] else 0
                if hidden[k, node] and chosen[node] and written[node] < width - 1:
                    forms[k, node, written[node]] = options[chosen[node]]
                    written[node] += 1


@inner
def _best(cost: Floats, cheapest: int, above: int) -> tuple[float, np.int64]:
    """A child's least cost and its option, given the parent's. Option 0 is the gap."""
    best = (cost[above], np.int64(above))
    changed = cost[cheapest] + (SUBSTITUTION if above else INSERTION)
    if changed < best[0]:
        best = (changed, np.int64(cheapest))
    if cost[0] + DELETION < best[0]:
        best = (cost[0] + DELETION, np.int64(0))
    return best

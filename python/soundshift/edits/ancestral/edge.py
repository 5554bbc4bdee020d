"""What one edge of the tree does to sounds, as learned from all columns but the one in question.

What it does to a sound in a context has a Dirichlet prior around what it does to that sound
anywhere, and that has one around the phonetic prior. The distributions are summed out against
expected counts (CVB0, Asuncion et al. 2009). So a change is dear once and cheap after that.
"""

import numpy as np

from soundshift.arrays import Bools, Floats, Ints
from soundshift.edits.ancestral.observations import AFFIX, Prior

# The weights of the priors, in columns. Results hardly move between 3 and 20.
ON_EDGE, AT_ROOT = 5.0, 20.0
FIRST_RATE = 2.0  # Of change, before any is learned. Much less would let the majority win.
STRAY = 5e-4  # The chance that a given sound turns up in a place for no regular reason.


class Edge:
    """The steps from each sound that a column may have above to each that it may have below.

    The root has an edge with nothing above, whose outcomes are the ancestor's sounds.
    """

    def __init__(
        self, above: Ints | None, below: Ints, contexts: Ints, counted: Bools, prior: Prior
    ) -> None:
        size, self._is_root = len(prior.root), above is None
        gap = size - 1
        sources = np.full((len(below), 1), gap) if above is None else above
        keys = ((contexts[:, None] * size + sources)[:, :, None] * size + below[:, None]).ravel()
        # Beside each sound is a place where nothing was inserted, which no column shows.
        idle = (np.arange(AFFIX) * size + gap) * size + gap
        distinct, steps = np.unique(np.append(keys, idle).astype(np.int32), return_inverse=True)
        places = np.bincount(contexts, counted, AFFIX)[:AFFIX]
        self._idle = np.bincount(steps[len(keys) :], places, len(distinct))
        self._steps = steps[: len(keys)].astype(np.int32).reshape(*sources.shape, below.shape[1])
        self._pair = np.unique(distinct % size**2, return_inverse=True)[1]
        self._place, outcome = np.divmod(distinct, size)
        self._source = self._place % size
        self._kept = self._source == outcome
        self._odds = prior.root[outcome] if self._is_root else prior.odds.take(distinct)
        self._changing = prior.changing.take(self._place)
        self._stray = STRAY * ((self._source == gap) & ~self._kept & (not self._is_root))
        self._counted = counted[:, None, None]
        self._own: Floats | None = None

    def learn(self, posterior: Floats) -> None:
        self._own = posterior * self._counted

    def probabilities(self) -> Floats:
        """Column × above × below."""
        if self._own is None:
            return self._at(self._prior(FIRST_RATE))
        own, weight = self._own, AT_ROOT if self._is_root else ON_EDGE
        counts = np.bincount(self._steps.ravel(), own.ravel(), len(self._place)) + self._idle
        pairs, sources, places = (
            np.bincount(group, counts)[group] for group in (self._pair, self._source, self._place)
        )
        # In the edge's rate of change, a sound counts about once however common it is.
        shares = counts / (sources + weight)
        changes, chances = shares @ ~self._kept, shares @ (self._kept * self._changing)
        prior = self._prior((changes + 0.1) / (chances + 0.1 / FIRST_RATE))
        rest = weight - own.sum(axis=2, keepdims=True)
        found = _firm(self._at(pairs) - own) + self._at(weight * prior)
        found *= weight / (self._at(sources, 1) + rest)
        found += _firm(self._at(counts) - own)
        found /= self._at(places, 1) + rest
        return found + self._at(self._stray)

    def _prior(self, rate: float) -> Floats:
        if self._is_root:
            return self._odds
        return np.where(self._kept, 1, rate * self._odds) / (1 + rate * self._changing)

    def _at(self, values: Floats, outcomes: int | None = None) -> Floats:
        return values.astype(np.float32).take(self._steps[:, :, :outcomes])


def _firm(counts: Floats) -> Floats:
    """About one less, as in variational Bayes. Else many slight chances would add up to a law."""
    return counts * counts / (counts + 1)

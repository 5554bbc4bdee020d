"""The M step: edit probabilities from the edits that the sampler drew.

Each context's distribution is the mean of a Dirichlet posterior, under one sparse prior.
"""

from functools import cached_property

import numpy as np

from soundshift.arrays import Floats, Ints
from soundshift.edits.slides.model import Model
from soundshift.edits.slides.sampler import ACTION, EDGE, LEFT, RIGHT, SOURCE
from soundshift.phonology.inventory import CLASSES, Inventory

SPARSE = 1.0  # The total weight of the prior.
KEEP, CHANGE, LOSE, GAIN = 0.86, 0.08, 0.04, 0.02
SOURCES_KEPT = 16
_CLASSES = len(CLASSES)


class Estimator:
    """Holds what every M step for one family needs."""

    def __init__(self, alphabet: Inventory, frequency: Floats) -> None:
        self.alphabet, self.frequency = alphabet, frequency

    def estimate(self, parents: Ints, edits: Ints, roots: Ints) -> Model:
        size, nodes = len(self.alphabet), len(parents)
        shape = (nodes, size, _CLASSES, _CLASSES)
        places = np.ravel_multi_index(tuple(edits[:, [EDGE, SOURCE, LEFT, RIGHT]].T), shape)
        places, actions = np.divmod(np.sort(places * 2 * size + edits[:, ACTION]), 2 * size)
        seen = places[np.diff(places, prepend=-1) > 0]
        # Contexts that no edit was drawn in share one row for each edge and sound.
        row_of = np.repeat(np.arange(nodes * size, dtype=np.int32), _CLASSES**2)
        row_of[seen] = nodes * size + np.arange(len(seen))
        general = np.tile(self._base, (nodes, 1))
        rows = row_of[places].astype(np.int64) - nodes * size
        specific = SPARSE * general[seen // _CLASSES**2]
        np.add.at(specific, (rows, actions), np.float32(1))
        specific /= specific.sum(axis=1, keepdims=True)
        bigram = self._bigram(roots)
        followers = np.pad(bigram[:, 1:], ((0, 0), (1, 0)))
        return Model(
            parents,
            self.alphabet.broad_classes,
            row_of.reshape(shape),
            np.concatenate([general, specific]),
            bigram,
            followers / followers.sum(axis=1, keepdims=True),
            self._sources(edits),
        )

    @cached_property
    def _base(self) -> Floats:
        """Sound × action, before any data: sounds mostly stay, and else turn into like ones."""
        size = len(self.alphabet)
        change = np.exp(6 * self.alphabet.similarity) * np.sqrt(self.frequency)
        np.fill_diagonal(change, 0)
        base = np.zeros((size, 2 * size))
        base[1:, :size] = CHANGE * change[1:] / np.maximum(change[1:].sum(axis=1)[:, None], 1e-9)
        base[:, size:] = GAIN * self.frequency
        base[1:, size] = LOSE
        np.fill_diagonal(base, KEEP)
        return (base / base.sum(axis=1, keepdims=True)).astype(np.float32)

    def _bigram(self, roots: Ints) -> Floats:
        size = len(self.alphabet)
        previous = np.pad(roots, ((0, 0), (1, 0)))[:, :-1]
        pairs = np.bincount((previous * size + roots).ravel(), minlength=size**2)
        counts = pairs.reshape(size, size).astype(float)
        counts[0, 0] = 0
        single = counts.sum(axis=0) + 2 * self.frequency + (np.arange(size) == 0)
        counts += 10 * single / single.sum()
        return counts / counts.sum(axis=1, keepdims=True)

    def _sources(self, edits: Ints) -> Ints:
        size = len(self.alphabet)
        pairs = np.bincount(edits[:, SOURCE] * 2 * size + edits[:, ACTION], minlength=2 * size**2)
        weights = (pairs.reshape(size, 2 * size) + 10 * self._base)[:, :size].T
        np.fill_diagonal(weights, 1e-9)
        share = np.cumsum(weights, axis=1) / weights.sum(axis=1, keepdims=True)
        points = (np.arange(SOURCES_KEPT) + 0.5) / SOURCES_KEPT
        return (share[:, None, :] < points[:, None]).sum(axis=2).astype(np.int32, order="C")

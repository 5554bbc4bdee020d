"""The M step: edit probabilities from the edits that the sampler drew.

Each context's distribution is the mean of a Dirichlet posterior. In the 2007 form the prior is
sparse and the same everywhere. In the log-linear form it is centred on a product of factors, which
tie contexts that share a sound, a neighbour's class, a kind of change or an edge.
"""

from collections import Counter
from functools import cached_property

import numpy as np

from soundshift.arrays import Floats, Ints
from soundshift.compiling import kernel
from soundshift.edits.evolution.model import Model
from soundshift.edits.evolution.sampler import ACTION, EDGE, LEFT, RIGHT, SOURCE
from soundshift.phonology.inventory import CLASSES, Inventory

# The Dirichlet priors' total weights, in the 2007 and the log-linear form.
SPARSE, CONCENTRATION = 1.0, 25.0
# How firmly the factors are held near 1: those that ignore context, and those that see it.
GENERAL_SHAPE, SPECIFIC_SHAPE = 1.0, 3.0
KEEP, CHANGE, LOSE, GAIN = 0.86, 0.08, 0.04, 0.02
SOURCES_KEPT = 16
_CLASSES = len(CLASSES)


class Estimator:
    """Holds what every M step for one family needs."""

    def __init__(self, alphabet: Inventory, frequency: Floats, log_linear: bool) -> None:
        self.alphabet, self.log_linear = alphabet, log_linear
        self.classes = alphabet.classes if log_linear else alphabet.broad_classes
        self.frequency = frequency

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
        if self.log_linear:
            self._fit_general(general, places // _CLASSES**2, actions)
        specific = general[seen // _CLASSES**2]
        if self.log_linear:
            self._fit_specific(specific, np.unravel_index(seen, shape), rows, actions)
        _add_counts(specific, rows, actions, CONCENTRATION if self.log_linear else SPARSE)
        bigram = self._bigram(roots)
        followers = np.pad(bigram[:, 1:], ((0, 0), (1, 0)))
        return Model(
            parents,
            self.classes,
            row_of.reshape(shape),
            np.concatenate([general, specific]),
            bigram,
            followers / followers.sum(axis=1, keepdims=True),
            self._sources(edits),
        )

    def _fit_general(self, table: Floats, rows: Ints, actions: Ints) -> None:
        edge, sound = np.divmod(np.arange(len(table)), len(self.alphabet))
        for group, kinds in [
            (sound, self._actions),
            (edge, self._outcomes),
            (edge, self._changes),
            (np.arange(len(table)), self._actions),
        ]:
            _rescale(table, sound, group, kinds, rows, actions, GENERAL_SHAPE)

    def _fit_specific(
        self, table: Floats, contexts: tuple[Ints, ...], rows: Ints, actions: Ints
    ) -> None:
        edge, sound, left, right = (np.ascontiguousarray(part) for part in contexts)
        broad = np.zeros(_CLASSES, int)
        broad[self.alphabet.classes] = self.alphabet.broad_classes
        own = edge * len(self.alphabet) + sound
        for group, kinds in [
            (sound * _CLASSES + right, self._actions),
            (edge * _CLASSES + right, self._changes),
            (edge * _CLASSES + left, self._changes),
            (own * _CLASSES + right, self._actions),
            (own * _CLASSES + left, self._actions),
            ((own * _CLASSES + broad[left]) * _CLASSES + broad[right], self._actions),
        ]:
            _rescale(table, sound, group, kinds, rows, actions, SPECIFIC_SHAPE)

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

    @cached_property
    def _actions(self) -> Ints:
        size = len(self.alphabet)
        return np.tile(np.arange(2 * size, dtype=np.int32), (size, 1))

    @cached_property
    def _outcomes(self) -> Ints:
        """Sound × action: as `_actions`, but keeping a sound is one outcome for all."""
        outcomes = self._actions.copy()
        np.fill_diagonal(outcomes, 0)
        return outcomes

    @cached_property
    def _changes(self) -> Ints:
        """Sound × action: the kind of change, such as voicing, or the loss of a nasal."""
        size, has = len(self.alphabet), self.alphabet.properties.astype(np.int8)
        kinds = self._actions.copy()
        kinds[:, size] = 2 * size + self.alphabet.classes
        np.fill_diagonal(kinds, 2 * size + _CLASSES + self.alphabet.broad_classes)
        near = {
            (x, y): (has[y] - has[x]).tobytes()
            for x in range(1, size)
            for y in np.flatnonzero(np.isin((has != has[x]).sum(axis=1), (1, 2, 3, 4)))
        }
        recurring = [change for change, pairs in Counter(near.values()).items() if pairs > 1]
        numbers = {change: 2 * (size + _CLASSES) + k for k, change in enumerate(recurring)}
        for pair, change in near.items():
            kinds[pair] = numbers.get(change, kinds[pair])
        return kinds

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


def _rescale(
    table: Floats, sound: Ints, group: Ints, kinds: Ints, rows: Ints, actions: Ints, shape: float
) -> None:
    """One step of iterative scaling: fit a factor for each group of rows and kind of action.

    Under a Gamma prior with mean 1, the factor is (observed + shape) / (expected + shape).
    """
    members = np.argsort(group, kind="stable")
    first = np.searchsorted(rows, np.arange(len(table) + 1))
    bounds = np.flatnonzero(np.diff(group[members], prepend=-1, append=-1))
    _scale_groups(table, sound, members, bounds, kinds, kinds.max() + 1, actions, first, shape)


@kernel
def _scale_groups(
    table: Floats,
    sound: Ints,
    members: Ints,
    bounds: Ints,
    kinds: Ints,
    kind_count: int,
    actions: Ints,
    first: Ints,
    shape: float,
) -> None:
    observed, expected = np.empty(kind_count, np.float32), np.empty(kind_count, np.float32)
    for g in range(len(bounds) - 1):
        observed[:], expected[:], evidence = shape, shape, 0
        for row in members[bounds[g] : bounds[g + 1]]:
            kind, total = kinds[sound[row]], np.float32(first[row + 1] - first[row])
            evidence += first[row + 1] - first[row]
            for action in actions[first[row] : first[row + 1]]:
                observed[kind[action]] += 1
            for action in range(table.shape[1] if total else 0):
                expected[np.uint32(kind[action])] += total * table[row, action]
        if not evidence:
            continue
        for k in range(kind_count):
            observed[k] /= expected[k]
        for row in members[bounds[g] : bounds[g + 1]]:
            kind, total = kinds[sound[row]], np.float32(0)
            for action in range(table.shape[1]):
                table[row, action] *= observed[np.uint32(kind[action])]
                total += table[row, action]
            for action in range(table.shape[1]):
                table[row, action] /= total


def _add_counts(table: Floats, rows: Ints, actions: Ints, concentration: float) -> None:
    table *= concentration
    np.add.at(table.reshape(-1), rows * table.shape[1] + actions, np.float32(1))
    table /= table.sum(axis=1, keepdims=True)

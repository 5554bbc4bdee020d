"""Pairs of words through the core. A word is a row of sound numbers, padded with zeros."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from soundshift.alignment.needleman import NOWHERE, Lattice
from soundshift.alignment.scores import GAP_CODE, GAPS, learned_scores
from soundshift.arrays import Floats, Ints

PAIRS_TO_LEARN_FROM = 20_000
_ROUNDS = 3
_CELLS_IN_A_BATCH = 150_000  # About what the processor's cache holds.


@dataclass(frozen=True)
class Batch:
    """Pairs of about one size. `at` says which they are; the words are position × pair."""

    at: Ints
    above: Ints
    below: Ints

    def lattice(self, scores: Floats) -> Lattice:
        match = scores.take(self.above[:, None] * len(scores) + self.below)
        gaps = scores[:, GAP_CODE].take(self.above), scores[GAP_CODE].take(self.below)
        return Lattice(match, *gaps, *self.lengths, GAPS)

    def aligned(self, scores: Floats) -> tuple[Ints, Ints]:
        """The two rows of each best alignment, by column and pair, padded in front with gaps."""
        rows, columns = self.lattice(scores).best_paths()
        return _sounds_at(self.above, rows), _sounds_at(self.below, columns)

    @cached_property
    def lengths(self) -> tuple[Ints, Ints]:
        return np.count_nonzero(self.above, axis=0), np.count_nonzero(self.below, axis=0)


def batches(words: Ints, first: Ints, second: Ints) -> Iterator[Batch]:
    """The pairs `words[first]` and `words[second]`, sorted by size so that little is padding."""
    lengths = np.count_nonzero(words, axis=1).clip(1).astype(np.int32)
    rows, columns = lengths[first], lengths[second]
    order = np.lexsort((columns, rows))
    while len(order):
        at = order[: _CELLS_IN_A_BATCH // ((rows[order[0]] + 1) * 2)]
        cells = (rows[at] + 1) * (np.maximum.accumulate(columns[at]) + 1) * np.arange(len(at))
        at, order = np.split(order, [np.searchsorted(cells, _CELLS_IN_A_BATCH)])
        above, below = words[first[at], : rows[at[-1]]], words[second[at], : columns[at].max()]
        yield Batch(at, above.T.astype(np.intp, order="C"), below.T.astype(np.intp, order="C"))


def best_scores(words: Ints, first: Ints, second: Ints, scores: Floats) -> Floats:
    found = np.empty(len(first), np.float32)
    for batch in batches(words, first, second):
        found[batch.at] = batch.lattice(scores).best_scores()
    return found


def learn(words: Ints, first: Ints, second: Ints, prior: Floats, directed: bool) -> Floats:
    """Scores re-estimated by EM (Jäger 2014; Wieling et al. 2012) on an even sample of the pairs.

    They are `directed` if each pair's first word is the ancestor of its second.
    """
    stride = len(first) // PAIRS_TO_LEARN_FROM + 1
    sample, scores = list(batches(words, first[::stride], second[::stride])), prior
    for _ in range(_ROUNDS if sample else 0):
        counts = count_columns([batch.aligned(scores) for batch in sample], len(prior))
        scores = learned_scores(prior, counts if directed else (counts + counts.T) / 2)
    return scores


def count_columns(alignments: list[tuple[Ints, Ints]], size: int) -> Floats:
    """How often each two sounds share a column, with the gap last."""
    cells = np.concatenate(
        [above % size * size + below % size for above, below in alignments], None
    )
    return np.bincount(cells, minlength=size * size).reshape(size, size).astype(float)


def _sounds_at(words: Ints, positions: Ints) -> Ints:
    return np.where(positions == NOWHERE, GAP_CODE, np.take_along_axis(words, positions, axis=0))

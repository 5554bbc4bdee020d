"""Alignment with scores re-estimated from the data by EM (Jäger 2014; Wieling et al. 2012)."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from soundshift.alignment.needleman import GAP_CODE, Words, best_paths
from soundshift.alignment.ordering import in_syllable_order, sonority
from soundshift.alignment.scores import Scores, learned_scores, phonetic_scores
from soundshift.arrays import Floats, Ints
from soundshift.inputs.records import Alignment, Segments
from soundshift.phonology.segments import GAP
from soundshift.progress import step

Forms = tuple[Segments, Segments]
Batch = tuple[Words, Words]

_ROUNDS = 3
_PAIRS_TO_LEARN_FROM = 20_000
_CELLS_IN_A_BATCH = 200_000


def align_forms(forms: Sequence[Forms]) -> list[Alignment]:
    """Align each etymon with its reflex. Neither order nor repeats change the result."""
    distinct = _by_length(forms)
    sounds = _Inventory(chain.from_iterable(distinct))
    scores = prior = phonetic_scores(sounds.segments)
    with step("Aligning"):
        sample = list(sounds.batches(distinct[:: len(distinct) // _PAIRS_TO_LEARN_FROM + 1]))
        for _ in range(_ROUNDS):
            paths = (best_paths(*batch, scores) for batch in sample)
            scores = learned_scores(prior, sounds.count(paths))
        found = dict(zip(distinct, sounds.align(distinct, scores), strict=True))
    return [found[pair] for pair in forms]


def align_like(forms: Sequence[Forms], earlier: Iterable[Alignment]) -> list[Alignment]:
    """Align new pairs with the scores that earlier alignments imply; known pairs stay as then."""
    found = {(_ungapped(each.etymon), _ungapped(each.reflex)): each for each in earlier}
    new = _by_length(pair for pair in forms if pair not in found)
    sounds = _Inventory(chain.from_iterable([*found, *new]))
    counts = np.zeros((len(sounds.segments) + 1,) * 2)
    columns = Counter(chain.from_iterable(zip(*each, strict=True) for each in found.values()))
    for (above, below), count in columns.items():
        counts[sounds.codes[above], sounds.codes[below]] = count
    scores = learned_scores(phonetic_scores(sounds.segments), counts)
    found.update(zip(new, sounds.align(new, scores), strict=True))
    return [found[pair] for pair in forms]


class _Inventory:
    """Numbers the segments, to carry forms to the aligner and alignments back."""

    def __init__(self, forms: Iterable[Segments]) -> None:
        self.segments = sorted(set(chain.from_iterable(forms)))
        self.codes = {GAP: GAP_CODE, **{sound: at for at, sound in enumerate(self.segments)}}

    def batches(self, forms: Sequence[Forms]) -> Iterator[Batch]:
        """Runs of pairs, which come shortest first, small enough for the processor's cache."""
        longest = np.array([max(len(etymon), len(reflex)) for etymon, reflex in forms])
        first = 0
        while first < len(forms):
            sides = longest[first : first + _CELLS_IN_A_BATCH] + 1
            size = int((sides**2 * np.arange(len(sides)) < _CELLS_IN_A_BATCH).sum())
            etyma, reflexes = zip(*forms[first : first + size], strict=True)
            yield self._words(etyma), self._words(reflexes)
            first += size

    def count(self, paths: Iterable[tuple[Ints, Ints]]) -> Floats:
        """How often each two segments share a column, with the gap last."""
        size = len(self.segments) + 1
        cells = np.concatenate([above % size * size + below % size for above, below in paths], None)
        return np.bincount(cells, minlength=size * size).reshape(size, size).astype(float)

    def align(self, forms: Sequence[Forms], scores: Scores) -> Iterator[Alignment]:
        spelled = np.array([*self.segments, GAP], dtype=object)
        ranks = sonority(self.segments)
        for batch in self.batches(forms):
            above, below = (row.T for row in in_syllable_order(*best_paths(*batch, scores), ranks))
            filled = (above != GAP_CODE) | (below != GAP_CODE)
            ends = filled.sum(axis=1).cumsum().tolist()
            etyma, reflexes = tuple(spelled[above[filled]]), tuple(spelled[below[filled]])
            for start, end in zip([0, *ends], ends, strict=False):
                yield Alignment(etyma[start:end], reflexes[start:end])

    def _words(self, forms: Sequence[Segments]) -> Words:
        lengths = np.array([len(form) for form in forms])
        inside = np.arange(max(lengths.max(), 1)) < lengths[:, None]
        codes = np.zeros(inside.shape, np.intp)
        codes[inside] = list(map(self.codes.__getitem__, chain.from_iterable(forms)))
        return Words(codes.T.copy(), lengths)


def _by_length(forms: Iterable[Forms]) -> list[Forms]:
    return sorted(set(forms), key=lambda pair: (max(len(pair[0]), len(pair[1])), pair))


def _ungapped(row: Segments) -> Segments:
    return tuple(segment for segment in row if segment != GAP)

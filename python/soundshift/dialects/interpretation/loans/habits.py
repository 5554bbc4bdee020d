"""How likely each language is to give each outcome, judged by what it does everywhere else.

A sound's fate may hang on a neighbour, on the next vowel or on its place in the word. So there is
a count table for each such view, and each language weighs the views by how well they predict.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.sparse import csc_array

from soundshift.arrays import Bools, Floats, Ints
from soundshift.dialects.surroundings import surroundings
from soundshift.inputs.records import Segments
from soundshift.phonology.segments import BOUNDARY

# In tokens. Halving or doubling the first two hardly moves the figures in docs/loans.md.
_TO_ALL_LANGUAGES, _TO_NO_CONTEXT, _TO_COMMON_VIEWS = 2.0, 3.0, 5.0
_ROUNDS = 8


@dataclass(frozen=True, eq=False)
class Habits:
    """A place is a position in an etymon, after a loss or not. A row is an outcome at a place."""

    row: Ints  # by token
    language: Ints  # by token
    place: Ints  # by row, in order
    outcome: Ints  # by row
    source: Ints  # by place, in order
    contexts: Ints  # view × place
    outcomes: pd.Index

    @classmethod
    def of(cls, tokens: pd.DataFrame, etyma: Sequence[Segments], language: Ints) -> Habits:
        """`etyma` and `language` are by word."""
        etymon, distinct = pd.factorize(pd.Series(etyma))
        seen = [view for each in distinct for view in _views(each)]
        contexts = np.array([pd.factorize(pd.Series(view))[0] for view in zip(*seen, strict=True)])
        starts = np.cumsum([0, *(len(each) + 1 for each in distinct)])
        spot = starts[etymon[tokens["word"]]] + tokens["position"].to_numpy()
        source = pd.factorize(tokens["source"], sort=True)[0] * 2 + tokens["after_loss"].to_numpy()
        places, place = np.unique(source * len(seen) + spot, return_inverse=True)
        outcome, outcomes = pd.factorize(tokens["outcome"], sort=True)
        language = language[tokens["word"]]
        # What a language usually does needs a row even where no word shows it.
        own = source * (language.max() + 1) + language
        usual = [_commonest(group, outcome) for group in (own, own * len(seen) + contexts[0, spot])]
        rows, row = np.unique(place * len(outcomes) + [outcome, *usual], return_inverse=True)
        source, spot = np.divmod(places, len(seen))
        place, outcome = np.divmod(rows, len(outcomes))
        return cls(row[0], language, place, outcome, source, contexts[:, spot], outcomes)

    def counts(self, weights: Floats) -> Floats:
        """Row × language, with a weight for each token."""
        table = np.zeros((len(self.place), self.language.max() + 1), np.float32)
        np.add.at(table, (self.row, self.language), weights.astype(np.float32))
        return table

    def chances(self, weights: Floats) -> Floats:
        """Row × language. No word at a place counts towards that place's own chances."""
        table = self.counts(weights)
        starts = np.flatnonzero(np.diff(self.source[self.place], prepend=-1, append=-1))
        for rows in (slice(*ends) for ends in pairwise(starts)):
            table[rows] = _blended(self._by_view(rows, table[rows]), table[rows])
        return table

    def _by_view(self, rows: slice, counts: Floats) -> Floats:
        """For the rows of one source. The last view is of all languages together."""
        place, outcome = self.place[rows], self.outcome[rows]
        counts = np.column_stack([counts, counts.sum(axis=1)])
        here = totals(place, counts)

        def smoothed(context: Ints, prior: Floats | float, weight: float) -> Floats:
            seen = totals(context * len(self.outcomes) + outcome, counts) - counts
            return (seen.clip(0) + weight * prior) / (totals(context, counts) - here + weight)

        pooled = smoothed(0 * place, 0.05, 1)[:, -1:]
        plain = smoothed(0 * place, pooled, _TO_ALL_LANGUAGES)
        views = [smoothed(context, plain, _TO_NO_CONTEXT) for context in self.contexts[:, place]]
        return np.array([plain, *views, np.broadcast_to(views[0][:, -1:], plain.shape)])[:, :, :-1]


def sums(group: Ints, values: Floats | Bools) -> Floats:
    """For each group, the sum of its rows of `values`."""
    entries = np.ones(len(group), np.float32), group, np.arange(len(group) + 1)
    return csc_array(entries, shape=(group.max(initial=0) + 1, len(group))) @ values


def totals(group: Ints, values: Floats) -> Floats:
    """For each row of `values`, the sum over the rows of its group."""
    group = pd.factorize(group)[0]
    return sums(group, values).take(group, axis=0)


def _views(etymon: Segments) -> Iterator[tuple[str, ...]]:
    """For each sound, and for the end, what may condition it. The two neighbours come first."""
    around, sounds = surroundings(etymon), (BOUNDARY, *etymon, BOUNDARY, BOUNDARY)
    for left, right, wide in zip(sounds, sounds[2:], [*around, around[-1]], strict=False):
        before, after = wide.shape_left[-3], wide.shape_right[2]
        first_syllable = BOUNDARY * wide.previous_vowel.startswith(BOUNDARY)
        yield (
            f"{left} {right}",
            left + after,
            before + right,
            before + right + wide.second_right,
            wide.second_left + left,
            wide.next_vowel,
            wide.previous_vowel,
            before + wide.shape_right[:5] + wide.vowels_right + first_syllable,
        )


def _blended(views: Floats, counts: Floats) -> Floats:
    """The mean of the views, by weights that EM fits to each language's own tokens."""
    row, language = np.nonzero(counts)
    fits, languages = views[:, row, language], counts.shape[1]
    shares = np.ones((len(views), languages))
    for _ in range(_ROUNDS):
        credit = fits * shares[:, language]
        credit *= counts[row, language] / credit.sum(axis=0)
        earned = np.array([np.bincount(language, each, languages) for each in credit])
        common = earned.sum(axis=1, keepdims=True) + 1
        shares = earned + _TO_COMMON_VIEWS * common / common.sum()
    return np.einsum("vrl,vl->rl", views, (shares / shares.sum(axis=0)).astype(np.float32))


def _commonest(group: Ints, outcome: Ints) -> Ints:
    """For each token, the commonest outcome in its group."""
    group, size = pd.factorize(group)[0], outcome.max() + 1
    cell = pd.factorize(group * size + outcome)[0]
    best = np.zeros(group.max() + 1, int)
    np.maximum.at(best, group, np.bincount(cell)[cell] * size + outcome)
    return best[group] % size

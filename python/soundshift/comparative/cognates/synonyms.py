"""The pairs of words that share a concept, and how far each is more alike than chance."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from soundshift.alignment.pairwise import best_scores
from soundshift.arrays import Floats, Ints

_CHANCE_PAIRS_FOR_A_WORD = 24
_LEAST_CHANCE_PAIRS = 2_000
# A word's or two languages' own mean and variance are shrunk by so many pairs like the rest.
_PRIOR_PAIRS_OF_MEAN, _PRIOR_PAIRS_OF_VARIANCE = 3, 10


class Likeness(NamedTuple):
    z: Floats  # in standard deviations of chance
    p: Floats  # the share of chance pairs that are as alike


@dataclass(frozen=True, eq=False)
class Synonyms:
    """The words come sorted by language. The pairs are `first` and `second`, concept by concept."""

    words: Ints
    language: Ints
    concept: Ints
    first: Ints
    second: Ints

    @classmethod
    def of(cls, words: Ints, language: Ints, concept: Ints) -> Synonyms:
        pairs = [at[np.array(np.triu_indices(len(at), 1))] for at in members_of(concept)]
        return cls(words, language, concept, *np.concatenate(pairs, axis=1, dtype=np.int32))

    def subset(self, pairs: Ints | slice) -> Synonyms:
        first, second = self.first[pairs], self.second[pairs]
        return Synonyms(self.words, self.language, self.concept, first, second)

    @cached_property
    def languages(self) -> int:
        return int(self.language.max()) + 1

    @cached_property
    def language_pair(self) -> Ints:
        return self.language[self.first] * self.languages + self.language[self.second]

    @cached_property
    def lengths(self) -> Ints:
        return np.count_nonzero(self.words, axis=1)

    def likeness(self, scores: Floats) -> Likeness:
        """Each pair's score, against those of its words with words for other concepts.

        That discounts short words, small inventories and the endings that many words have.
        """
        pair, other = self._chance_pairs()
        first, second, between = self.first[pair], other % len(self.words), self.language_pair[pair]
        chance = best_scores(self._forwards_and_backwards, first, other, scores)
        real = best_scores(self.words, self.first, self.second, scores) - chance.mean()
        chance -= chance.mean()

        def of_words(values: Floats, prior: int) -> tuple[Floats, Floats]:
            own = _means(np.append(first, second), np.tile(values, 2), len(self.words), prior) / 2
            return own[self.first] + own[self.second], own[first] + own[second]

        for values, mean in zip(
            (real, chance), of_words(chance, _PRIOR_PAIRS_OF_MEAN), strict=True
        ):
            values -= mean
        of_languages = _means(between, chance, self.languages**2, _PRIOR_PAIRS_OF_MEAN)
        real -= of_languages[self.language_pair]
        chance -= of_languages[between]
        variance = chance.var()
        excesses = of_words(chance**2 - variance, _PRIOR_PAIRS_OF_VARIANCE)
        for values, excess in zip((real, chance), excesses, strict=True):
            values /= np.sqrt(np.maximum(variance + excess, 1))
        as_alike = len(chance) - np.searchsorted(np.sort(chance), real)
        return Likeness(real, ((as_alike + 1) / (len(chance) + 1)).astype(np.float32))

    def _chance_pairs(self) -> tuple[Ints, Ints]:
        """Pairs, each with another word of its second language in place of the second word.

        A word drawn from the same concept is read backwards, so even the shortest list has some.
        """
        wanted = max(_CHANCE_PAIRS_FOR_A_WORD * len(self.words), _LEAST_CHANCE_PAIRS)
        wanted = min(wanted, max(_CHANCE_PAIRS_FOR_A_WORD * len(self.first), _LEAST_CHANCE_PAIRS))
        pair = np.tile(np.arange(len(self.first), dtype=np.int32), -(-wanted // len(self.first)))
        starts = np.searchsorted(self.language, np.arange(self.languages + 1))
        language = self.language[self.second[pair]]
        other = np.random.default_rng(0).integers(starts[language], starts[language + 1])
        other += len(self.words) * (self.concept[other] == self.concept[self.first[pair]])
        return pair, other.astype(np.int32)

    @cached_property
    def _forwards_and_backwards(self) -> Ints:
        positions = (self.lengths[:, None] - 1 - np.arange(self.words.shape[1])).clip(-1)
        return np.vstack([self.words, np.take_along_axis(self.words, positions, axis=1)])


def members_of(group: Ints) -> list[Ints]:
    """For each group, the places that it holds, in order."""
    return np.split(np.argsort(group, kind="stable"), np.bincount(group).cumsum()[:-1])


def _means(group: Ints, values: Floats, groups: int, prior: int) -> Floats:
    totals, counts = np.bincount(group, values, groups), np.bincount(group, minlength=groups)
    return (totals / (counts + prior)).astype(np.float32)

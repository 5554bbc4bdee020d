"""How well each word fits each account of it: inherited, irregular, unrelated or borrowed.

A lender is a language, or the ancestor, which comes last. docs/loans.md says how the constants
were chosen.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import softmax

from soundshift.arrays import Bools, Floats, Ints
from soundshift.dialects.interpretation.loans.habits import Habits, sums, totals
from soundshift.dialects.interpretation.loans.tokens import NO_STRETCH
from soundshift.phonology.segments import BOUNDARY, NULL

SURE = 0.6  # The aligner's certainty, below which a sound gives nothing away.
LOST_MORPHEME = 0.03  # In any language a stretch is lost at least this often.
_ODD, _USUAL = 0.35, 0.4  # An outcome's chance is under the first if odd, over the second if usual.
# How much of a language's rate of odd outcomes shows in each kind of word.
_IN_REGULAR_WORDS, _IN_LOANS, _IN_IRREGULAR_WORDS = 0.15, 0.3, 1.0
_ARBITRARY = 0.02  # The share of an irregular word's outcomes that no table foresees.
_KEPT_BY_ANCESTOR = 0.9
_PRIOR_WITNESSES = 2.0
_LENDER_DIFFERS = 0.3  # The odds on a lender whose own word lacks the telling outcome.
_OWN = 3  # The accounts without a lender.


@dataclass(frozen=True, eq=False)
class Fits:
    """The evidence on one language's words."""

    words: Ints
    own: Floats  # word × (regular, irregular, unrelated), as likelihoods on one scale with `lent`
    suspects: Ints  # the places among `words` of those with an odd sound
    lent: Floats  # suspect × lender; 0 if no sound gives that lender away
    telling: Ints  # suspect × lender: the token that does so most clearly
    noticed: Floats  # by other language: the share of these words that would stand out there


@dataclass(frozen=True, eq=False)
class Evidence:
    tokens: pd.DataFrame
    habits: Habits
    chances: Floats  # row × language

    def of_language(self, language: int) -> Fits:
        at = np.flatnonzero(self.habits.language == language)
        words, word = np.unique(self.tokens["word"].to_numpy()[at], return_inverse=True)
        chances, highest = self.chances[self.habits.row[at]], self._highest[self._place[at]]
        terms = np.log(self._token_fits(at, language, chances)) * self._sure[at, None]
        fits = softmax(self._by_word(at, word, terms), axis=1)
        usual = np.column_stack([chances > _USUAL, self._unchanged[at]])
        shows = (usual[:, language] & (self._sure[at] > SURE))[:, None] & _odd(chances, highest)
        noticed = (sums(word, shows) > 0).sum(axis=0) / max(len(words), 1)

        odd = np.flatnonzero(self.odd[at])
        suspects, starts, suspect = np.unique(word[odd], return_index=True, return_inverse=True)
        gain = np.where(usual[odd], terms[odd, _OWN:] - terms[odd, :1], -np.inf)
        most = np.maximum.reduceat(gain, starts)
        telling = np.maximum.reduceat((gain == most[suspect]) * at[odd, None], starts)
        lent = fits[suspects, _OWN:] * (most > -np.inf)
        lent[:, :-1] *= self._lenders_words[self.habits.row[telling[:, :-1]], range(len(noticed))]
        return Fits(words, fits[:, :_OWN], suspects, lent, telling, noticed)

    @cached_property
    def own(self) -> Floats:
        """Each token's chance in its own language, given what the etymon does in the others."""
        chances = self.chances[self.habits.row, self.habits.language]
        return chances + (1 - chances) * self._shared

    @cached_property
    def usual(self) -> Floats:
        """The chance of the outcome that each token's language would most likely have."""
        return self._highest[self._place, self.habits.language]

    @cached_property
    def odd(self) -> Bools:
        return _odd(self.own, self.usual) & (self._sure > SURE)

    def expected(self, token: int) -> str:
        rows = slice(*np.searchsorted(self.habits.place, self._place[token] + np.arange(2)))
        best = self.chances[rows, self.habits.language[token]].argmax()
        return self.habits.outcomes[self.habits.outcome[rows][best]]

    def _token_fits(self, at: Ints, language: int, chances: Floats) -> Floats:
        """Token × (regular, irregular, unrelated, then each lender)."""
        own, odd_share = chances[:, language], self._odd_shares[1][at]
        inherited = [
            _thinned(own, odd_share, rate) * (1 - _ARBITRARY * rate)
            + _ARBITRARY * rate * self._by_chance[at]
            for rate in (_IN_REGULAR_WORDS, _IN_IRREGULAR_WORDS)
        ]
        lent = _thinned(chances, self._odd_shares[0][self._place[at]], _IN_LOANS)
        learned = (
            _KEPT_BY_ANCESTOR * self._unchanged[at] + (1 - _KEPT_BY_ANCESTOR) * lent[:, language]
        )
        fits = np.column_stack([*inherited, self._by_chance[at], lent, learned]).astype(np.float32)
        return fits + (1 - fits) * self._shared[at, None]

    def _by_word(self, at: Ints, word: Ints, terms: Floats) -> Floats:
        """A lost stretch is one event, which morphology may explain in any language."""
        stretch = self.tokens["stretch"].to_numpy()[at]
        begins = (stretch == NO_STRETCH) | (np.diff(stretch, prepend=NO_STRETCH) != 0)
        events, lost = sums(begins.cumsum() - 1, terms), stretch[begins] != NO_STRETCH
        events[lost] = np.logaddexp(events[lost], np.log(LOST_MORPHEME))
        return sums(word[begins], events)

    @cached_property
    def _shared(self) -> Floats:
        """How far other languages have the same outcome against their own habits.

        Then the etymon is to blame, and not this word. One such witness may be chance.
        """
        shown, attested = self._shown
        excess = shown.sum(axis=1) - (attested * self.chances).sum(axis=1)
        room = (attested * (1 - self.chances)).sum(axis=1)
        own = 1 - self.chances[self.habits.row, self.habits.language]
        witnesses = (excess[self.habits.row] - own - 1).clip(0)
        return (witnesses / (room[self.habits.row] - own + _PRIOR_WITNESSES)).astype(np.float32)

    @cached_property
    def _shown(self) -> tuple[Bools, Bools]:
        """Row × language: whether it has a word with that outcome there, and with any."""
        counts = self.habits.counts(np.ones(len(self.tokens)))
        return counts > 0, totals(self.habits.place, counts) > 0

    @cached_property
    def _lenders_words(self) -> Floats:
        shown, attested = self._shown
        return np.where(attested & ~shown, np.float32(_LENDER_DIFFERS), 1)

    @cached_property
    def _odd_shares(self) -> tuple[Floats, Floats]:
        """The chance of an odd outcome: by place and lender, and for each token's own language.

        Only a token's own language is sure to have a row for its usual outcome.
        """
        odd = sums(self.habits.place, self.chances * _oddness(self.chances))
        every = sums(self.habits.place, self.chances)
        return odd.clip(0, 0.9), (1 - (every - odd)[self._place, self.habits.language]).clip(0, 1)

    @cached_property
    def _by_chance(self) -> Floats:
        """Each token's chance in a word that is hardly related to its etymon."""
        source, outcome = self.habits.source[self._place] // 2, self.habits.outcome[self.habits.row]
        keys = source * len(self.habits.outcomes) + outcome, source, outcome
        both, sources, outcomes = (totals(key, np.ones(len(key))) for key in keys)
        return (both / sources + outcomes / len(outcome)) / 2

    @cached_property
    def _unchanged(self) -> Bools:
        return (self.tokens["source"].replace(BOUNDARY, NULL) == self.tokens["outcome"]).to_numpy()

    @cached_property
    def _sure(self) -> Floats:
        return self.tokens["certainty"].to_numpy(np.float32)

    @cached_property
    def _highest(self) -> Floats:
        starts = np.flatnonzero(np.diff(self.habits.place, prepend=-1))
        return np.maximum.reduceat(self.chances, starts)

    @cached_property
    def _place(self) -> Ints:
        return self.habits.place[self.habits.row]


def _odd(chances: Floats, highest: Floats) -> Bools:
    return (chances < _ODD) & (2 * chances < highest)


def _oddness(chances: Floats) -> Floats:
    return 1 / (1 + np.square(np.square(chances / _ODD)))


def _thinned(chances: Floats, odd_share: Floats, rate: float) -> Floats:
    """The chances if odd outcomes came at only this part of their rate."""
    return chances * (1 - (1 - rate) * _oddness(chances)) / (1 - (1 - rate) * odd_share)

"""What each column of aligned cognates shows: its context, and the sounds it may come from."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from scipy import sparse

from soundshift.arrays import Bools, Floats, Ints
from soundshift.edits.aligned import Aligned
from soundshift.edits.ancestral import phonetics
from soundshift.edits.ancestral.phonetics import CONSONANT, EDGE, FRONT_VOWEL, VOWEL
from soundshift.phonology.inventory import Inventory

# A context is a left and a right neighbour as one number. Affixes have their own.
NEUTRAL, AFFIX = 4 * CONSONANT + VOWEL, 12
MOST_OPTIONS, UNATTESTED_OPTIONS, LEARNED_OPTIONS = 6, 2, 2
NO_SOUND_AT_ROOT = 0.1  # About the share of columns that only some daughter added.


class Prior(NamedTuple):
    odds: Floats  # context × sound × outcome: against the sound's staying, at a rate of 1
    changing: Floats  # their sums
    root: Floats

    @staticmethod
    @lru_cache(maxsize=2)
    def of(alphabet: Inventory) -> Prior:
        size = len(alphabet) + 1
        odds = np.exp(-phonetics.change_costs(alphabet.sounds)).reshape(-1, size, size)
        odds = odds[[*range(AFFIX), NEUTRAL]] * ~np.eye(size, dtype=bool)
        root = np.exp(-phonetics.markedness(alphabet.sounds))
        odds[:, 0] = odds[:, :, 0] = root[0] = 0
        root = np.append(root / root.sum() * (1 - NO_SOUND_AT_ROOT), NO_SOUND_AT_ROOT)
        return Prior(odds, odds.sum(axis=2), root)


@dataclass(frozen=True, eq=False)
class Observations:
    """The first language of `aligned` is the root. Boundaries are columns that nothing reaches."""

    aligned: Aligned

    @cached_property
    def sounds(self) -> Ints:
        """Column × language, negative where unknown. A root with no word has no affix either."""
        sounds = self.aligned.columns.sounds
        sounds = np.where(sounds > 0, sounds, -1)
        sounds[self.affixes & (sounds[:, 0] < 0), 0] = self.aligned.gap
        return sounds

    @cached_property
    def counts(self) -> Ints:
        """Column × sound: how many descendants have it."""
        sounds = self.aligned.columns.sounds[:, 1:]
        column, language = np.nonzero(sounds > 0)
        counts = np.zeros((len(sounds), self.aligned.gap + 1), np.uint16)
        np.add.at(counts, (column, sounds[column, language]), 1)
        return counts

    @cached_property
    def commonest(self) -> Ints:
        """Each column's commonest sound but the gap."""
        return self.counts[:, :-1].argmax(axis=1)

    @cached_property
    def contexts(self) -> Ints:
        left, right = self._neighbours
        return np.where(self.affixes, AFFIX, 4 * np.minimum(left, VOWEL) + right)

    @cached_property
    def affixes(self) -> Bools:
        """Runs that few of the words have, and that are too long to be sound changes: a syllable
        at an edge, or three sounds anywhere. Words gain those far more often than they lose them.
        """
        left, right = self._neighbours
        few, half = (self._lead < least for least in (0, 1))
        few, half = (each & self._segmental & (self.commonest > 0) for each in (few, half))
        # Glottals drop so readily that they are no sign of an affix.
        firm = ~self.aligned.alphabet.having("glottal")[self.commonest]
        sounds, vowels = _run_sums(few, firm), _run_sums(few, self._kinds >= VOWEL)
        syllable = (vowels > 0) & (sounds > vowels) & ((left == EDGE) | (right == EDGE))
        return syllable | (_run_sums(half, firm) > 2)

    def options(self, focus: Ints, learned_from: Bools) -> Ints:
        """Column × option: its commonest sounds, those likeliest to give them, and those that the
        language in `focus` has in like columns. Unused places are negative."""
        prior, counts = Prior.of(self.aligned.alphabet), self.counts
        fits = np.log(prior.odds[NEUTRAL] + np.eye(len(prior.root)) + 1e-9)
        merit = sparse.csr_array(counts).astype(float).sqrt() @ fits.T + np.log(prior.root + 1e-30)
        # Tiers, far enough apart that nothing lower can outweigh them.
        merit += np.where(counts, 1e3 + 30.0 * counts, 0)
        learned = self._learned(focus, learned_from)
        merit[learned] += 1e5
        rooted = np.flatnonzero(self.sounds[:, 0] > 0)
        merit[rooted, self.sounds[rooted, 0]] += 1e6
        known = (self.aligned.columns.sounds[learned_from][:, np.unique(focus)] > 0).any()
        room = MOST_OPTIONS + LEARNED_OPTIONS * known
        options = np.argsort(-merit, axis=1, kind="stable")[:, :room]
        used = (merit > 500).sum(axis=1, keepdims=True) + UNATTESTED_OPTIONS
        return np.where(np.arange(options.shape[1]) < used, options, -1)

    def _learned(self, focus: Ints, learned_from: Bools) -> Bools:
        sounds, size = self.aligned.columns.sounds, self.aligned.gap + 1
        column, language = np.nonzero(sounds > 0)
        entries = np.ones(len(column)), (column, language * size + sounds[column, language])
        has = sparse.csr_array(entries, shape=(len(sounds), sounds.shape[1] * size))
        learned = np.zeros((len(sounds), size), bool)
        for each in np.unique(focus):
            examples = has[learned_from & (sounds[:, each] > 0)]
            together = examples.T @ examples[:, each * size : (each + 1) * size]
            rows = np.flatnonzero((focus == each) & (sounds[:, each] < 0))
            votes = (has[rows] @ (together / (together.sum(axis=1)[:, None] + 1))).toarray()
            least = np.sort(votes, axis=1)[:, [-LEARNED_OPTIONS - 1]]
            learned[rows] = votes > least
        return learned

    @cached_property
    def _lead(self) -> Ints:
        """How many more of the words have a sound than a gap."""
        return self.counts[:, :-1].sum(axis=1).astype(int) - self.counts[:, -1]

    @cached_property
    def _segmental(self) -> Bools:
        return ~self.aligned.alphabet.having("tone")[self.commonest]

    @cached_property
    def _kinds(self) -> Ints:
        alphabet = self.aligned.alphabet
        vowels = np.where(alphabet.having("front") & ~alphabet.having("open"), FRONT_VOWEL, VOWEL)
        kinds = np.where(alphabet.is_vowel, vowels, CONSONANT)
        return np.where(alphabet.having("boundary"), EDGE, kinds)[self.commonest]

    @cached_property
    def _neighbours(self) -> tuple[Ints, Ints]:
        """The kinds of the nearest columns in which most words have a vowel or consonant."""
        solid = self._segmental & (self._lead >= 0)
        places, here = np.flatnonzero(solid), np.arange(len(solid))
        before, after = np.searchsorted(places, here) - 1, np.searchsorted(places, here, "right")
        return self._kinds[places[before]], self._kinds[places[after % len(places)]]


def _run_sums(inside: Bools, values: Bools) -> Floats:
    """For each place inside a run, the sum of `values` over that run."""
    run = np.cumsum(~inside)
    return np.bincount(run, values & inside)[run] * inside

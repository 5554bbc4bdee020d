"""What a match or a gap is worth: first by phonetics, then by what the data's alignments show.

Scores are in nats, on the scale of pointwise mutual information (PMI), in a table of sound × sound
with the gap last. docs/alignment.md says how the constants were chosen.
"""

import numpy as np

from soundshift.alignment.needleman import Gaps, exact
from soundshift.arrays import Bools, Floats
from soundshift.phonology.classes import class_scores
from soundshift.phonology.inventory import Inventory

NEVER = -30.0
GAP_CODE = -1
# Affixes come and go, so gaps are cheap at the edges; a long one inside would string a word out.
GAPS = Gaps(opening=(-0.3, -0.4, -0.3), each=(0.0, -0.45, 0.2))

_UNRELATED = -0.75
_PER_CLASS_POINT = 0.275
_ALL_PROPERTIES_SHARED = 1.5
_VOWEL_WITH_CONSONANT = -3.0
# The weight of the phonetic scores against the data, in columns expected by chance.
_PRIOR_MATCHES = 5.0
_PRIOR_GAPS = 10.0


def phonetic_scores(inventory: Inventory) -> Floats:
    """The scores before any data: sound classes, shared properties and common changes."""
    having = inventory.having
    tone, join = having("tone"), having("boundary")
    match = _UNRELATED + _PER_CLASS_POINT * class_scores(inventory.sounds).clip(0).astype(float)
    match += _ALL_PROPERTIES_SHARED * 2 * inventory.similarity / (1 + inventory.similarity)
    match[_between(having("vowel"), having("consonant"))] = _VOWEL_WITH_CONSONANT
    for first, second, score in _affinities(inventory):
        match[_between(first, second)] += score
    match[_between(tone, ~tone) | _between(join, ~join)] = NEVER
    gap = np.select([tone, join], [-1.0, -0.3], -0.5)
    gap += 0.3 * having("glide", "glottal") + 0.5 * having("syllabic")
    gap -= having("long", "diphthong")
    return exact(np.block([[match, gap[:, None]], [gap, 0]]))


def learned_scores(prior: Floats, counts: Floats) -> Floats:
    """The M step: PMI, shrunk towards the prior. `counts` is of columns."""
    scores, matched, match = prior.copy(), counts[:-1, :-1], prior[:-1, :-1]
    by_chance = np.outer(matched.sum(axis=1), matched.sum(axis=0)) / matched.sum().clip(1)
    pmi = np.log((matched + _PRIOR_MATCHES * np.exp(match)) / (by_chance + _PRIOR_MATCHES))
    scores[:-1, :-1] = np.where(match > NEVER, pmi, NEVER)
    scores[:-1, GAP_CODE] += _pmi_with_gap(counts)
    scores[GAP_CODE, :-1] += _pmi_with_gap(counts.T)
    return exact(scores)


def _affinities(inventory: Inventory) -> list[tuple[Bools, Bools, float]]:
    """Kinds of sound that turn into each other more, or less, than their classes suggest."""
    having = inventory.having

    def vowels(*properties: str) -> Bools:
        return having("vowel") & having(*properties)

    def consonants(*properties: str) -> Bools:
        return having("consonant") & having(*properties)

    vowel, high = vowels("vowel"), vowels("close", "near-close", "close-mid")
    nasal, approximant = consonants("nasal"), consonants("approximant")
    palatal = consonants("palatal", "palatalised", "postalveolar", "alveolopalatal")
    tone = having("tone")
    return [
        (high & vowels("front"), approximant & consonants("palatal"), 2.0),
        (high & vowels("rounded"), consonants("glide", "velarised") & ~palatal, 2.0),
        (vowel, consonants("syllabic") & ~nasal, 2.0),
        (vowels("central", "rhotic"), consonants("rhotic"), 1.0),
        (vowel, approximant, 0.5),
        (nasal, nasal, 0.5),
        (palatal, palatal, 0.3),
        (
            consonants("plosive", "affricate"),
            nasal | approximant | consonants("trill", "tap"),
            -0.5,
        ),
        (tone, tone, -1.0),  # A shared tone says little about which syllables correspond.
    ]


def _between(first: Bools, second: Bools) -> Bools:
    return np.outer(first, second) | np.outer(second, first)


def _pmi_with_gap(counts: Floats) -> Floats:
    gaps, uses = counts[:-1, -1], counts[:-1].sum(axis=1)
    by_chance = uses * gaps.sum() / uses.sum().clip(1)
    return np.log((gaps + _PRIOR_GAPS) / (by_chance + _PRIOR_GAPS))

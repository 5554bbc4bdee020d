"""What a match or a gap is worth: first by phonetics, then by what the data's alignments show.

Scores are in nats, on the scale of pointwise mutual information (PMI). docs/alignment.md says how
the constants were chosen.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from soundshift.arrays import Bools, Floats
from soundshift.phonology.classes import class_scores
from soundshift.phonology.features import describe

NEVER = -30.0
OPEN_GAP = -0.85
OPEN_GAP_AT_START = -0.5
OPEN_GAP_AT_END = -0.3
GAP_AT_AN_EDGE = 0.2  # For each segment: affixes come and go.

_UNRELATED = -0.75
_PER_CLASS_POINT = 0.275
_ALL_PROPERTIES_SHARED = 1.5
_VOWEL_WITH_CONSONANT = -3.0
# The weight of the phonetic scores against the data, in columns expected by chance.
_PRIOR_MATCHES = 5.0
_PRIOR_GAPS = 10.0


@dataclass(frozen=True)
class Scores:
    """By segment number. A deletion leaves out an etymon's segment; an insertion, a reflex's."""

    match: Floats
    deletion: Floats
    insertion: Floats


def having(segments: Sequence[str], *properties: str) -> Bools:
    """Which segments have any of these properties."""
    return np.array([not describe(s).isdisjoint(properties) for s in segments], dtype=bool)


def phonetic_scores(segments: Sequence[str]) -> Scores:
    """The scores before any data: sound classes, shared properties and common changes."""
    tone, join = having(segments, "tone"), having(segments, "boundary")
    match = _UNRELATED + _PER_CLASS_POINT * class_scores(segments).clip(0).astype(float)
    match += _ALL_PROPERTIES_SHARED * _shared_properties(segments)
    match[_between(having(segments, "vowel"), having(segments, "consonant"))] = (
        _VOWEL_WITH_CONSONANT
    )
    for first, second, score in _affinities(segments):
        match[_between(first, second)] += score
    match[_between(tone, ~tone) | _between(join, ~join)] = NEVER
    gap = np.select([tone, join], [-1.0, -0.3], -0.5)
    gap += 0.3 * having(segments, "glide", "glottal") + 0.5 * having(segments, "syllabic")
    gap -= having(segments, "long", "diphthong")
    return Scores(match, gap, gap)


def learned_scores(prior: Scores, counts: Floats) -> Scores:
    """The M step: PMI, shrunk towards the prior. `counts` is of columns, with the gap last."""
    matched = counts[:-1, :-1]
    by_chance = np.outer(matched.sum(axis=1), matched.sum(axis=0)) / matched.sum().clip(1)
    pmi = np.log((matched + _PRIOR_MATCHES * np.exp(prior.match)) / (by_chance + _PRIOR_MATCHES))
    return Scores(
        np.where(prior.match > NEVER, pmi, NEVER),
        prior.deletion + _pmi_with_gap(counts),
        prior.insertion + _pmi_with_gap(counts.T),
    )


def _affinities(segments: Sequence[str]) -> list[tuple[Bools, Bools, float]]:
    """Kinds of sound that turn into each other more, or less, than their classes suggest."""

    def vowels(*properties: str) -> Bools:
        return having(segments, "vowel") & having(segments, *properties)

    def consonants(*properties: str) -> Bools:
        return having(segments, "consonant") & having(segments, *properties)

    vowel, high = vowels("vowel"), vowels("close", "near-close", "close-mid")
    nasal, approximant = consonants("nasal"), consonants("approximant")
    palatal = consonants("palatal", "palatalised", "postalveolar", "alveolopalatal")
    tone = having(segments, "tone")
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


def _shared_properties(segments: Sequence[str]) -> Floats:
    """The cosine between segments' sets of properties. An unknown sound is like itself alone."""
    names = sorted(set().union(*map(describe, segments)))
    has = np.array([[name in describe(s) for name in names] for s in segments], dtype=float)
    has /= np.sqrt(has.sum(axis=1, keepdims=True).clip(1))
    return np.maximum(has @ has.T, np.eye(len(segments)))

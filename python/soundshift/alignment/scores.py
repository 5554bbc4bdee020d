"""What a match or a gap is worth: first by phonetics, then by what the data's alignments show."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from soundshift.arrays import Bools, Floats
from soundshift.phonology.classes import class_scores
from soundshift.phonology.features import describe, is_vowel

# All scores are in nats, on the scale of pointwise mutual information.
W = dict(cls=0.15, feat=1.5, base=-0.5, vv=0.5, vc=-3.0, glide=2.0, rhotic=1.0, syll=2.0, cc=0.0,
  gapc=-1.0, gapv=-1.0, gapweak=0.3, gapt=-1.0, gapj=-0.3, kappa=3.0, w=0.6, kg=10.0, wg=0.5,
  open=-0.6, open0=-0.5, open1=-0.3, edge=0.2, role=0.3, onset=-0.2, rounds=3, first=0.0, son=0.0, gem=0.0, diph=0.0)
NEVER = -30.0


@dataclass(frozen=True)
class Scores:
    """By segment number. A deletion leaves out an etymon's segment; an insertion, a reflex's."""

    match: Floats
    deletion: Floats
    insertion: Floats


def having(segments: Sequence[str], *properties: str) -> Bools:
    return np.array([not describe(s).isdisjoint(properties) for s in segments], dtype=bool)


def phonetic_scores(segments: Sequence[str]) -> Scores:
    vowel, consonant = having(segments, "vowel"), having(segments, "consonant")
    tone, join = having(segments, "tone"), having(segments, "boundary")
    def either(a, b):
        return np.outer(a, b) | np.outer(b, a)
    alike = _shared_properties(segments)
    match = W["base"] + W["cls"] * class_scores(segments).clip(0) + W["feat"] * alike
    match += W["vv"] * np.outer(vowel, vowel)
    across = either(vowel, consonant)
    match[across] = W["vc"]
    high = vowel & having(segments, "close", "near-close", "close-mid")
    match += W["glide"] * (either(high & having(segments,"front"), having(segments, "palatal") & having(segments,"approximant")) | either(high & having(segments,"rounded"), having(segments, "glide","velarised") & consonant&~having(segments,"palatal")))
    match += W["son"] * either(vowel, consonant & having(segments, "approximant"))
    match += W["rhotic"] * either(vowel & having(segments, "central", "rhotic"), consonant & having(segments, "rhotic"))
    match += W["syll"] * either(vowel, consonant & having(segments, "syllabic"))
    match += W["cc"] * either(consonant & having(segments,"plosive","affricate"), consonant & having(segments,"nasal","approximant","trill","tap"))
    match[either(tone, ~tone) | either(join, ~join)] = NEVER
    gap = np.select([vowel, tone, join], [W["gapv"], W["gapt"], W["gapj"]], W["gapc"])
    gap = gap + W["gapweak"] * having(segments, "glide", "glottal") + W["diph"]*having(segments,"long","diphthong")
    return Scores(match, gap, gap)


def learned_scores(prior: Scores, counts: Floats) -> Scores:
    """The M step. `counts` is of aligned columns, with the gap as the last segment."""
    matched = counts[:-1, :-1]
    by_chance = np.outer(matched.sum(axis=1), matched.sum(axis=0)) / max(matched.sum(), 1)
    information = np.log((matched + W["kappa"] * np.exp(prior.match)) / (by_chance + W["kappa"]))
    match = prior.match + W["w"] * (information - prior.match)
    return Scores(
        np.where(prior.match > NEVER, match, NEVER),
        prior.deletion + W["wg"] * _gap_information(counts),
        prior.insertion + W["wg"] * _gap_information(counts.T),
    )


def _gap_information(counts: Floats) -> Floats:
    gaps, uses = counts[:-1, -1], counts[:-1].sum(axis=1)
    by_chance = uses * gaps.sum() / max(uses.sum(), 1)
    return np.log((gaps + W["kg"]) / (by_chance + W["kg"]))


def _shared_properties(segments: Sequence[str]) -> Floats:
    """The cosine between segments' sets of properties. An unknown sound is like itself alone."""
    names = sorted(set().union(*map(describe, segments)))
    has = np.array([[name in describe(s) for name in names] for s in segments], dtype=float)
    has /= np.sqrt(has.sum(axis=1, keepdims=True).clip(1))
    return np.maximum(has @ has.T, np.eye(len(segments)))

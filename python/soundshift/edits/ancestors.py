"""Which attested language, if any, is the ancestor of the others."""

import numpy as np
from scipy.special import entr

from soundshift.alignment.distances import language_distances
from soundshift.arrays import Ints
from soundshift.edits.aligned import Aligned
from soundshift.edits.ancestral.observations import Observations
from soundshift.edits.lexicon import Lexicon, attested_languages
from soundshift.edits.trees.building import WORDS_TO_PLACE
from soundshift.inputs.words import ANCESTOR_OF_PAIRS, WordTable

CLEAR_LEAD = 0.5  # Segments a word.
CLOSE_SISTER = 0.5  # Its distance, as a share of the distance to the usual relative.


def named_ancestor(family: WordTable) -> str | None:
    """The one attested language whose ID or name says that it is the ancestor."""
    named = [
        code
        for code in attested_languages(family)
        if code in (ANCESTOR_OF_PAIRS, "root")
        or any(name.casefold().startswith("proto") for name in (code, family.languages[code].name))
    ]
    return named[0] if len(named) == 1 else None


def likely_ancestor(lexicon: Lexicon, target: str | None) -> str | None:
    """A target that is known from a few words and has no close sister; or else a language that
    has clearly kept more than any other."""
    if target in lexicon.languages and len(lexicon.languages) > 2:
        own = lexicon.languages.index(target)
        known = lexicon.attested[:, own]
        if known.sum() < min(WORDS_TO_PLACE, len(known) / 2):
            distances = np.delete(language_distances(lexicon.forms[known])[own], own)
            if distances.min() > CLOSE_SISTER * np.median(distances):
                return target
    return _least_worn(lexicon)


def _least_worn(lexicon: Lexicon) -> str | None:
    """Sounds wear away and contrasts merge, so an ancestor has both the longest words, affixes
    apart, and more distinctions than its relatives."""
    if _longest((lexicon.forms > 0).sum(axis=2)) is None:
        return None
    aligned = Aligned.of(lexicon, None)
    sounds, gap = aligned.columns.sounds, aligned.gap
    stems = ~Observations(aligned.arranged(["", *aligned.languages])).affixes
    held = (sounds > 0) & (sounds < gap) & stems[:, None]
    longest = _longest(np.add.reduceat(held, aligned.columns.starts[:-1], dtype=int))
    if longest is None:
        return None
    own, leads = sounds[:, longest], []
    for other in np.delete(sounds, longest, axis=1).T:
        if (both := stems & (own > 0) & (other > 0)).any():
            leads.append(_entropy(own[both]) - _entropy(other[both]))
    return aligned.languages[longest] if sum(leads) > 1e-9 else None


def _longest(lengths: Ints) -> int | None:
    attested = lengths > 0
    typical = lengths.sum(axis=1, keepdims=True) / attested.sum(axis=1, keepdims=True).clip(1)
    excess = ((lengths - typical) * attested).sum(axis=0) / attested.sum(axis=0).clip(1)
    return int(excess.argmax()) if excess.max() - np.sort(excess)[-2] >= CLEAR_LEAD else None


def _entropy(sounds: Ints) -> float:
    return float(entr(np.bincount(sounds) / len(sounds)).sum())

"""Which pairs, and which parts of them, are fit to learn from."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from rapidfuzz.distance.Levenshtein import distance

from soundshift.comparative.laws.deriving import Forms, without_joins
from soundshift.phonology.segments import JOINS, Segments

# These bound time and memory. The laws are then weighed against all the words.
MOST_WORDS, LONGEST_WORD = 8_000, 30
_PAIRS_TESTED, _LEAST_RELATEDNESS = 2_000, 3.0  # The second is in standard errors.
_LEAST_NEARER = 0.2  # Edits a word, beyond those errors. Lalo, the remotest data tried, has 0.69.


def usable_pairs(pairs: Sequence[Forms]) -> dict[Forms, int]:
    """Distinct pairs in a fixed order, each with its index. None, if they look unrelated."""
    short = ((at, pair) for at, pair in enumerate(pairs) if max(map(len, pair)) <= LONGEST_WORD)
    index = {_cognate_parts(*pair): at for at, pair in short if all(map(without_joins, pair))}
    usable = sorted(pair for pair in index if all(pair))
    order = np.random.default_rng(0).permutation(len(usable))[:MOST_WORDS]
    if len(usable) < 2 or not _are_related([usable[at] for at in order[:_PAIRS_TESTED]]):
        return {}
    return {usable[at]: index[usable[at]] for at in sorted(order)}


def _cognate_parts(etymon: Segments, reflex: Segments) -> Forms:
    """Without the morphemes that one side has in excess, where the data marks them."""
    etyma, reflexes = _stretches(etymon), _stretches(reflex)
    if len(etyma) == len(reflexes):
        return etyma[0], reflexes[0]
    longer = (
        [(a, reflexes[0]) for a in etyma]
        if etyma[len(reflexes) :]
        else [(etyma[0], b) for b in reflexes]
    )
    return min(longer, key=lambda pair: distance(*pair))


def _stretches(form: Segments) -> list[Segments]:
    """Each run of morphemes, the whole form first."""
    cuts = [0, *(at for at, sound in enumerate(form) if sound in JOINS), len(form)]
    return sorted(
        (without_joins(form[a:b]) for a, b in combinations(cuts, 2)), key=len, reverse=True
    )


def _are_related(pairs: Sequence[Forms]) -> bool:
    """Whether etyma are nearer to their own reflexes than to others of about the same length.

    If not, a law could still bring them nearer, just by making common sounds of rare ones.
    """
    ranked = sorted(pairs, key=lambda pair: len(pair[1]))
    decoys = [reflex for _, reflex in (*ranked[1:], ranked[-2])]
    nearer = np.array(
        [distance(a, c) - distance(a, b) for (a, b), c in zip(ranked, decoys, strict=True)]
    )
    luck = _LEAST_RELATEDNESS * nearer.std() / np.sqrt(len(nearer))
    return bool(nearer.mean() > luck + _LEAST_NEARER)

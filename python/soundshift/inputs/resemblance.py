"""How alike written forms look: a rough guide to what a table's rows and columns are."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from statistics import fmean

from rapidfuzz.distance import Levenshtein

from soundshift.phonology.classes import UNKNOWN, sound_class
from soundshift.phonology.segments import standard

_LETTERS_COMPARED = 40


def resemblance(first: str, second: str) -> float:
    """From 0 to 1, by classes of sounds. Chance gives about 0.2, and cognates 0.5 or more."""
    return Levenshtein.normalized_similarity(_outline(first), _outline(second))


def mean_resemblance(pairs: Iterable[tuple[str, str]]) -> float:
    scores = [resemblance(*pair) for pair in pairs if _outline(pair[0]) and _outline(pair[1])]
    return fmean(scores) if scores else 0


@lru_cache(maxsize=1 << 16)
def _outline(form: str) -> str:
    letters = unicodedata.normalize("NFD", form.replace(" ", "")[:_LETTERS_COMPARED].casefold())
    return "".join(map(_class_of, letters))


@lru_cache(maxsize=1 << 12)
def _class_of(letter: str) -> str:
    if unicodedata.category(letter) not in {"Ll", "Lo"}:
        return ""
    name = sound_class(standard(letter))
    return letter if name == UNKNOWN else name

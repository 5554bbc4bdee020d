"""The phonetic properties of a segment, read off its IPA spelling."""

import unicodedata
from functools import lru_cache
from typing import NamedTuple

from soundshift.phonology import ipa
from soundshift.phonology.segments import BOUNDARY, JOINS, standard


class Features(NamedTuple):
    """The nine features of Cathcart (2019, section 3.3), then ours. None where one is moot."""

    kind: str | None = None
    place: str | None = None
    manner: str | None = None
    voicing: str | None = None
    aspiration: str | None = None
    height: str | None = None
    frontness: str | None = None
    rounding: str | None = None
    orality: str | None = None
    length: str | None = None
    quality: str | None = (
        None  # all that the others leave out: l from r, e from ɛ, one tone's shape
    )


FEATURE_NAMES = Features._fields
PAPER_FEATURES = FEATURE_NAMES[:9]

# The paper's coarser values, for the IPA's finer ones.
_COARSE = {
    **dict.fromkeys(["bilabial", "labiodental"], "labial"),
    **dict.fromkeys(["postalveolar", "alveolopalatal"], "palatal"),
    **dict.fromkeys(["trill", "tap"], "approximant"),
    **dict.fromkeys(["close", "near-close"], "high"),
    **dict.fromkeys(["close-mid", "open-mid"], "mid"),
    **dict.fromkeys(["near-open", "open"], "low"),
    **{"alveolar": "dental", "pharyngeal": "glottal", "click": "plosive", "central": "back"},
}
# The properties that the other features already give, or that are the usual among their like.
_PLAIN = frozenset(
    [
        *("consonant", "vowel", "tone", "voiced", "voiceless", "aspirated", "breathy", "long"),
        *("rounded", "unrounded", "nasalised", "front", "back", "close", "close-mid", "open"),
        *("bilabial", "alveolar", "retroflex", "palatal", "velar", "uvular", "glottal"),
        *("plosive", "affricate", "fricative", "nasal", "approximant", "sibilant", "glide"),
    ]
)
_OF_THE_WHOLE = {"long", "nasalised", "aspirated", "breathy", "ejective", "creaky", "glottalised"}
_SECONDARY = {"labialised", "palatalised", "velarised", "pharyngealised"}
_EXCLUSIVE = (frozenset(["voiced", "voiceless"]), ipa.PLACES)
_COVER_SYMBOLS = {"C": frozenset(["consonant"]), "V": frozenset(["vowel"])}


@lru_cache(maxsize=1 << 16)
def features(segment: str) -> Features:
    """A syllabic consonant is a high back vowel, as r̩ is in the paper."""
    has = describe(segment)
    coarse = _paper_features(has)
    if not has & {"consonant", "vowel", "tone"}:
        return coarse
    length = None if "tone" in has else "long" if has & {"long", "half-long"} else "short"
    return coarse._replace(length=length, quality=" ".join(sorted(has - _PLAIN)) or "plain")


def _paper_features(has: frozenset[str]) -> Features:
    def value(*among: str) -> str | None:
        return next((_COARSE.get(name, name) for name in among if name in has), None)

    if has >= {"consonant", "syllabic"}:
        return Features("vowel")._replace(
            height="high",
            frontness="back",
            rounding="unrounded",
            orality="nasal" if "nasal" in has else "oral",
        )
    if "consonant" in has:
        return Features(
            "consonant",
            value(*ipa.PLACES),
            value(*ipa.MANNERS),
            value("voiced", "voiceless"),
            "aspirated" if has & {"aspirated", "breathy"} else "unaspirated",
        )
    if "vowel" in has:
        return Features(
            "vowel",
            height=value(*ipa.HEIGHTS),
            frontness=value(*ipa.BACKNESSES),
            rounding=value("rounded", "unrounded"),
            orality="nasal" if "nasalised" in has else "oral",
        )
    return Features(value("tone"))


@lru_cache(maxsize=1 << 16)
def describe(segment: str) -> frozenset[str]:
    """Every IPA property of a segment, such as {consonant, voiced, bilabial, plosive, breathy}.

    It holds one of `consonant`, `vowel`, `tone` and `boundary`, or is empty for an unknown sound.
    """
    if segment == BOUNDARY or segment in JOINS:
        return frozenset(["boundary"])
    spelled = _decomposed(segment)
    if spelled and not spelled.strip(ipa.TONE_LETTERS + ipa.SANDHI) and spelled[0] != ipa.SANDHI:
        return _tone(spelled)
    letters: list[frozenset[str]] = []
    early: frozenset[str] = frozenset()
    for symbol in spelled:
        if letter := _COVER_SYMBOLS.get(symbol) or ipa.LETTERS.get(standard(symbol.lower())):
            letters.append(letter)
        elif letters:
            letters[-1] = _marked(letters[-1], ipa.DIACRITICS.get(symbol, frozenset()))
        else:
            early |= {ipa.BEFORE.get(name, name) for name in ipa.DIACRITICS.get(symbol, ())}
    early |= {"overlong"} if "ːː" in spelled else set()
    return _marked(_combined(letters), early) if letters else frozenset()


def is_vowel(segment: str) -> bool:
    """Whether the segment is a vowel or a syllabic consonant."""
    return features(segment).kind == "vowel"


def is_tone(segment: str) -> bool:
    return "tone" in describe(segment)


def foreign_symbols(segment: str) -> str:
    """The characters of a segment that are not IPA."""
    if describe(segment) & {"tone", "boundary"}:
        return ""
    if not describe(segment):
        return segment
    return "".join(
        symbol
        for symbol in _decomposed(segment)
        if symbol not in ipa.LETTERS
        and symbol not in ipa.DIACRITICS
        and unicodedata.category(symbol) != "Lm"
    )


def _decomposed(segment: str) -> str:
    return unicodedata.normalize("NFD", standard(segment)).replace("c\u0327", "ç")


def _marked(letter: frozenset[str], marks: frozenset[str]) -> frozenset[str]:
    if "consonant" not in letter:
        # After a vowel, a raised nasal says that it is nasalised.
        nasal = {"nasalised"} if "nasal-release" in marks else set()
        return letter | nasal | (marks - ipa.PLACES - {"nasal-release"})
    if "lowered" in marks and "fricative" in letter:
        return letter - {"fricative"} | {"approximant"}
    if "raised" in marks and letter >= {"approximant", "rhotic"}:
        return letter - {"approximant"} | {"fricative"}
    for group in _EXCLUSIVE:
        if marks & group:
            letter -= group
    return letter | marks


def _combined(letters: list[frozenset[str]]) -> frozenset[str]:
    """The properties of a segment written with several letters: those of its head, and more."""
    if len(letters) == 1:
        return letters[0]
    shared = frozenset().union(*letters) & _OF_THE_WHOLE
    if vowels := [letter for letter in letters if "vowel" in letter]:
        head = next((vowel for vowel in vowels if "non-syllabic" not in vowel), vowels[0])
        glide = {f"to-{name}" for name in ipa.BACKNESSES if name in vowels[-1]}
        return head | shared | ({"long"} if len(set(letters)) == 1 else {"diphthong", *glide})
    first, rest = letters[0], _combined(letters[1:])
    if first - shared == rest - shared and "click" not in first:
        return first | shared | {"long"}
    if "click" in rest and "click" not in first:
        nasal = {"prenasalised"} if "nasal" in first else set()
        return _marked(rest, first & {"voiced", "voiceless"}) | shared | nasal
    if "plosive" in first and "fricative" in rest:
        place = first & {"dental"} if "alveolar" in rest else frozenset()
        return _marked(rest - {"fricative"}, place) | shared | {"affricate"}
    if first & rest & {"plosive", "nasal"}:
        shared |= rest & _SECONDARY
    if "nasal" in first and rest & {"plosive", "affricate", "fricative"} and "glottal" not in rest:
        return rest | shared | {"prenasalised"}
    return first | shared | {"cluster"}


def _tone(written: str) -> frozenset[str]:
    spelled, sandhi, _ = written.partition(ipa.SANDHI)
    levels = [
        ipa.TONE_BARS.index(mark) + 1 if mark in ipa.TONE_BARS else ipa.TONE_DIGITS.index(mark)
        for mark in spelled
    ]
    start, end = levels[0], levels[-1]
    shape = "rising" if end > start else "falling" if end < start else "level"
    return frozenset(["tone", shape, f"from-{start}", f"to-{end}", *(["sandhi"] if sandhi else [])])

"""Natural classes, as linguists name them: `V`, `C[voiceless stop]`, `V[-low]`."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

from soundshift.phonology import ipa
from soundshift.phonology.features import describe, is_vowel
from soundshift.phonology.segments import standard

KINDS = {"C": "consonant", "V": "vowel", "T": "tone", "X": "sound"}

# Each name, with the IPA properties of which a sound needs one. The commoner names come first.
_CONSONANTS = {
    "voiced": "voiced", "voiceless": "voiceless",
    "stop": "plosive", "nasal": "nasal", "fricative": "fricative", "glide": "glide",
    "liquid": "", "affricate": "affricate", "sibilant": "sibilant", "rhotic": "rhotic",
    "obstruent": "plosive affricate fricative click", "sonorant": "nasal approximant trill tap",
    "labial": "bilabial labiodental", "dental": "dental alveolar", "velar": "velar",
    "palatal": "palatal postalveolar alveolopalatal", "retroflex": "retroflex",
    "uvular": "uvular", "glottal": "glottal",
    "coronal": "dental alveolar postalveolar alveolopalatal retroflex",
    "long": "long", "aspirated": "aspirated breathy", "labialised": "labialised",
    "palatalised": "palatalised", "glottalised": "glottalised ejective implosive",
    "prenasalised": "prenasalised",
}  # fmt: skip
_VOWELS = {
    "front": "front", "back": "back", "high": "close near-close",
    "mid": "close-mid mid open-mid", "low": "near-open open", "rounded": "rounded",
    "long": "long", "short": "", "nasal": "nasalised nasal", "oral": "", "central": "central",
    "unrounded": "unrounded", "diphthong": "diphthong", "retracted": "retracted",
    "breathy": "breathy", "creaky": "creaky",
}  # fmt: skip
_TONES = {"level": "level", "rising": "rising", "falling": "falling"}
_NAMES = {"C": _CONSONANTS, "V": _VOWELS, "T": _TONES}

_MARK_FOR = {
    "long": "ː",
    "nasal": "\u0303",
    "aspirated": "ʰ",
    "labialised": "ʷ",
    "palatalised": "ʲ",
}
_AFFRICATES = ("ts", "dz", "tʃ", "dʒ", "ʈʂ", "ɖʐ", "tɕ", "dʑ", "pf")

FEATURES = frozenset().union(*_NAMES.values(), *ipa.LETTERS.values(), *ipa.DIACRITICS.values())


@dataclass(frozen=True)
class NaturalClass:
    """The sounds of a kind that have all of these features. `-low` asks that one be absent."""

    kind: str
    features: tuple[str, ...] = ()

    def __str__(self) -> str:
        named = f"{self.kind}[{' '.join(self.features)}]".removeprefix("X")
        return named if self.features else self.kind

    def has(self, segment: str) -> bool:
        own = features_of(segment)
        return self.kind in ("X", kind_of(segment)) and all(
            (name.removeprefix("-") in own) != name.startswith("-") for name in self.features
        )


CONSONANT, VOWEL, TONE, _ = map(NaturalClass, KINDS)


@lru_cache(maxsize=1 << 16)
def kind_of(segment: str) -> str:
    """`V`, `T` or `C`. A syllabic consonant is a vowel, and an unknown symbol a consonant."""
    return "V" if is_vowel(segment) else "T" if "tone" in describe(segment) else "C"


@lru_cache(maxsize=1 << 16)
def features_of(segment: str) -> frozenset[str]:
    """A sound's IPA properties, and the names of the broader classes that it falls in."""
    has, kind = describe(segment), kind_of(segment)
    names = {name for name, any_of in _NAMES[kind].items() if has & set(any_of.split())}
    if "sonorant" in names and has & {"lateral", "rhotic"}:
        names.add("liquid")
    if not has & {"long", "diphthong"}:
        names.add("short")
    if "nasal" not in names:
        names.add("oral")
    return has | names


@lru_cache(maxsize=1 << 12)
def moved_into(wanted: NaturalClass, segment: str) -> str:
    """The sound in the class that is most like this one: `b` for `p` and `[voiced]`."""
    if wanted.has(segment):
        return segment
    spelled = unicodedata.normalize("NFD", segment)
    head = "".join(symbol for symbol in spelled if symbol not in ipa.DIACRITICS)
    marks = [symbol for symbol in spelled if symbol in ipa.DIACRITICS]
    added = "".join(_MARK_FOR.get(name, "") for name in wanted.features)
    endings = ["".join(marks), "".join(marks) + added]
    endings += ["".join(marks).replace(mark, "") for mark in marks]
    sounds = (standard(a + b) for a in (head, *_AFFRICATES, *ipa.LETTERS) for b in endings)
    own = describe(segment)
    fitting = (
        sound for sound in sounds if kind_of(sound) == kind_of(segment) and wanted.has(sound)
    )
    return min(fitting, key=lambda sound: len(describe(sound) ^ own), default=segment)


def natural_classes(sounds: Sequence[str]) -> dict[frozenset[str], NaturalClass]:
    """Each set of these sounds that two features can pick out, under its simplest name."""
    found: dict[frozenset[str], NaturalClass] = {}
    for kind in _NAMES:
        own = frozenset(sound for sound in sounds if kind_of(sound) == kind)
        found[own] = NaturalClass(kind)
        having = {name: {s for s in own if name in features_of(s)} for name in _NAMES[kind]}
        if kind == "V":
            having |= {f"-{name}": set(own - having[name]) for name in ("high", "low", "front")}
        for names in _one_or_two(list(having)):
            members = own.intersection(*(having[name] for name in names))
            if len(members) > 1:
                found.setdefault(members, NaturalClass(kind, names))
    found.pop(frozenset(), None)
    return found


def _one_or_two(names: list[str]) -> Iterator[tuple[str, ...]]:
    yield from combinations(names, 1)
    yield from combinations(names, 2)

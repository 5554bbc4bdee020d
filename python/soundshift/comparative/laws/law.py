"""What a sound law is: some changes, and the conditions under which they all happen."""

from typing import NamedTuple

from soundshift.phonology.natural import CONSONANT, TONE, VOWEL, NaturalClass
from soundshift.phonology.segments import BOUNDARY

type Sound = str | NaturalClass

ONCE, OPTIONAL, REPEATED = "", "?", "₀"


class Term(NamedTuple):
    """One place in an environment: any of these sounds, classes or `#`, so many times."""

    any_of: tuple[Sound, ...]
    times: str = ONCE


class Environment(NamedTuple):
    left: tuple[Term, ...] = ()
    right: tuple[Term, ...] = ()


class Condition(NamedTuple):
    """One of these environments must hold; or, with `unless`, none of them."""

    any_of: tuple[Environment, ...]
    unless: bool = False


class Change(NamedTuple):
    """A run of sounds and what it becomes. An empty source inserts; an empty outcome deletes.

    A class as the outcome gives its features to the sound that stood in its place.
    """

    source: tuple[Sound, ...]
    outcome: tuple[Sound, ...]


class Law(NamedTuple):
    """It changes every place that meets all its conditions, at once, as the word stood before.

    A law that holds only `sometimes` is weighed against the words, but derives none of them.
    """

    changes: tuple[Change, ...]
    conditions: tuple[Condition, ...] = ()
    sometimes: bool = False


class Ordering(NamedTuple):
    """One law must precede another, or so many `words` come out worse, such as this `word`."""

    first: int
    second: int
    relation: str
    words: int
    word: int


EDGE, A_VOWEL = Term((BOUNDARY,)), Term((VOWEL,))
# `C₀` stands for all that lies between two vowels, tones included.
CONSONANTS = Term((CONSONANT,), REPEATED)
_SYLLABLE = (CONSONANTS, A_VOWEL)

# The penult if it is heavy, or else the antepenult, as in Latin, Sanskrit and many other languages.
# It depends on the source's own length, which no terms can say, so the applier knows it by sight.
STRESSED = Environment(right=(Term(()),))
# A syllable is heavy if its vowel is long, or is followed by a geminate, or by a consonant and then
# another that is no liquid.
LONG_VOWEL, GEMINATE = NaturalClass("V", ("-short",)), NaturalClass("C", ("long",))
NON_LIQUID = NaturalClass("C", ("-liquid",))

# The places of a vowel that have a name.
SYLLABLES = {
    "under stress by weight": STRESSED,
    "in the first syllable": Environment(left=(EDGE, CONSONANTS)),
    "in the second syllable": Environment(left=(EDGE, *_SYLLABLE, CONSONANTS)),
    "in the last syllable": Environment(right=(CONSONANTS, EDGE)),
    "in the penult": Environment(right=(*_SYLLABLE, CONSONANTS, EDGE)),
    "in the antepenult": Environment(right=(*_SYLLABLE, *_SYLLABLE, CONSONANTS, EDGE)),
    "before the penult": Environment(right=_SYLLABLE * 2),
    "before the antepenult": Environment(right=_SYLLABLE * 3),
    "in a closed syllable": Environment(
        right=(Term((CONSONANT,)), Term((CONSONANT, TONE, BOUNDARY)))
    ),
}


def sounds_in(law: Law) -> set[str]:
    """The sounds that a law names, outside any natural class."""
    environments = [each for condition in law.conditions for each in condition.any_of]
    named = [sound for each in environments for term in sum(each, ()) for sound in term.any_of]
    named += [sound for change in law.changes for sound in (*change.source, *change.outcome)]
    return {sound for sound in named if isinstance(sound, str)} - {BOUNDARY}

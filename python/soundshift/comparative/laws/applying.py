"""Running laws on words. Each law is one regular expression, over all the words at once."""

from collections.abc import Iterable, Sequence
from functools import cache, partial

import regex

from soundshift.comparative.laws.law import (
    CONSONANTS,
    GEMINATE,
    LONG_VOWEL,
    NON_LIQUID,
    ONCE,
    OPTIONAL,
    REPEATED,
    STRESSED,
    Environment,
    Law,
    Sound,
    Term,
)
from soundshift.errors import InputError
from soundshift.phonology.natural import CONSONANT, TONE, VOWEL, NaturalClass, moved_into
from soundshift.phonology.segments import BOUNDARY, Segments

LONGEST_FORM = 500
_FIRST_LETTER = 0x10000  # Far from anything that means something in an expression.
_TIMES = {ONCE: "", OPTIONAL: "?", REPEATED: "*"}
_WEIGHT = (VOWEL, CONSONANT, LONG_VOWEL, GEMINATE, NON_LIQUID)


class Applier:
    """Spells each sound as one letter and each word as `#…#`, so that words are plain strings."""

    def __init__(self) -> None:
        self._letters = {BOUNDARY: BOUNDARY}
        self._sounds: dict[int, str] = {}
        self._members: dict[tuple[Sound, int], str] = {}

    def encode(self, form: Iterable[str]) -> str:
        return f"#{''.join(map(self._letter, form))}#"

    def decode(self, word: str) -> Segments:
        return tuple(self._sounds[ord(letter)] for letter in word[1:-1])

    def apply(self, law: Law, words: Sequence[str]) -> list[str]:
        sources = [self._sequence(Term((s,)) for s in change.source) for change in law.changes]
        text = "\n".join(["", *words, ""])
        outcome = cache(partial(self._outcome, law, sources))
        text, count = regex.subn(self._pattern(law, sources), lambda m: outcome(m[0]), text)
        changed = text.split("\n")[1:-1] if count else list(words)
        grows = any(len(change.outcome) > len(change.source) for change in law.changes)
        if grows and max(map(len, changed), default=0) > LONGEST_FORM + 2:
            raise InputError(f"These laws make a word of more than {LONGEST_FORM} sounds.")
        return changed

    def _pattern(self, law: Law, sources: list[str]) -> str:
        """The source comes first, as the engine then skips quickly to where it stands."""
        by_length: dict[int, list[str]] = {}
        for change, source in zip(law.changes, sources, strict=True):
            by_length.setdefault(len(change.source), []).append(source)
        branches = []
        for length, alike in sorted(by_length.items(), reverse=True):
            branch = f"(?:{'|'.join(alike)})" if length else "(?<=.)(?=.)"
            for environments, unless in law.conditions:
                holds = "|".join(self._environment(each, length) for each in environments)
                branch += f"(?{'!' if unless else '='}{holds})"
            branches.append(branch)
        return "|".join(branches)

    def _environment(self, environment: Environment, length: int) -> str:
        """What must hold just after a source of this length."""
        if environment != STRESSED:
            left, right = map(self._sequence, environment)
            return f"(?<={left}{'.' * length})(?={right})"
        v, c, long, geminate, solid = (self._sequence([Term((each,))]) for each in _WEIGHT)
        between = self._sequence([CONSONANTS])
        heavy, last = f"(?:(?<={long})|(?={geminate}|{c}{solid}))", f"{between}{v}{between}#"
        first_of_two = f"(?<=#{between}.)(?={between}#|{last})"
        stressed = f"{first_of_two}|{heavy}(?={last})|(?={between}{v}(?!{heavy}){last})"
        return f"(?<={v})(?:{stressed})" if length == 1 else "(?!)"

    def _sequence(self, terms: Iterable[Term]) -> str:
        parts = []
        for any_of, times in terms:
            skipped = [TONE] * (times == REPEATED and CONSONANT in any_of)
            letters = "".join(map(self._letters_of, [*any_of, *skipped]))
            parts.append(f"[{letters or '@'}]{_TIMES[times]}")  # No word has an @.
        return "".join(parts)

    def _letters_of(self, sound: Sound) -> str:
        if isinstance(sound, str):
            return self._letter(sound)
        if (key := (sound, len(self._sounds))) not in self._members:
            self._members[key] = "".join(chr(n) for n, s in self._sounds.items() if sound.has(s))
        return self._members[key]

    def _outcome(self, law: Law, sources: list[str], found: str) -> str:
        at = next(at for at, source in enumerate(sources) if regex.fullmatch(source, found))
        return "".join(
            self._letter(
                moved_into(sound, self._sounds[ord(found[place])])
                if isinstance(sound, NaturalClass)
                else sound
            )
            for place, sound in enumerate(law.changes[at].outcome)
        )

    def _letter(self, sound: str) -> str:
        if sound not in self._letters:
            self._letters[sound] = chr(number := _FIRST_LETTER + len(self._sounds))
            self._sounds[number] = sound
        return self._letters[sound]

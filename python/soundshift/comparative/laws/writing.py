"""Laws as linguists write them: `p t k > b d ɡ / V _ V`. `parsing` reads them back."""

import json
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from soundshift.comparative.laws.law import (
    OPTIONAL,
    STRESSED,
    SYLLABLES,
    Environment,
    Law,
    Sound,
    Term,
)
from soundshift.comparative.laws.runs import reads_as
from soundshift.phonology.natural import NaturalClass, kind_of
from soundshift.phonology.segments import BOUNDARY, NULL

_SYLLABLE_NAMES = {environment: name for name, environment in SYLLABLES.items()}


@dataclass(frozen=True)
class Writer:
    """`known` are the sounds that the reader will know. No cluster may look like one."""

    known: Collection[str] = ()

    def law(self, law: Law) -> str:
        change = f"{'sometimes ' * law.sometimes}{self.sources(law)} > {self.outcomes(law)}"
        return f"{change} {self.conditions(law)}".rstrip()

    def sources(self, law: Law) -> str:
        runs = [self._run(change.source) for change in law.changes]
        return _braced(runs) if _merges(law) else " ".join(runs)

    def outcomes(self, law: Law) -> str:
        changes = law.changes[:1] if _merges(law) else law.changes
        return " ".join(self._run(change.outcome) for change in changes)

    def conditions(self, law: Law) -> str:
        of_vowels = all(
            len(source) == 1 and _kind(source[0]) == "V" for source, _ in law.changes
        )  # Counting vowels does not tell which syllable a consonant is in.
        clauses = []
        for at, (environments, unless) in enumerate(law.conditions):
            places = (
                ((of_vowels or each == STRESSED) and _SYLLABLE_NAMES.get(each))
                or self._environment(each)
                for each in environments
            )
            clauses += ["unless" if unless else "and" if at else "/", " or ".join(places)]
        return " ".join(clauses)

    def side(self, terms: Iterable[Term]) -> str:
        return " ".join(map(self._term, terms))

    def _environment(self, environment: Environment) -> str:
        return f"{self.side(environment.left)} _ {self.side(environment.right)}".strip()

    def _term(self, term: Term) -> str:
        text = _braced([self._sound(sound) for sound in term.any_of])
        return f"({text})" if term.times == OPTIONAL else text + term.times

    def _run(self, sounds: Sequence[Sound]) -> str:
        """A cluster, with dots between its sounds if it could be read in another way."""
        parts = [self._sound(sound) for sound in sounds]
        joined, vowels = "".join(parts), [_kind(sound) for sound in sounds].count("V")
        is_clear = vowels < 2 and reads_as(joined, parts, self.known)
        return (joined if is_clear else ".".join(parts)) or NULL

    def _sound(self, sound: Sound) -> str:
        if isinstance(sound, NaturalClass) or sound == BOUNDARY:
            return str(sound)
        is_clear = reads_as(sound, [sound], self.known)
        return sound if is_clear else json.dumps(sound, ensure_ascii=False)


def _merges(law: Law) -> bool:
    return len(law.changes) > 1 and len({change.outcome for change in law.changes}) == 1


def _kind(sound: Sound) -> str:
    return sound.kind if isinstance(sound, NaturalClass) else kind_of(sound)


def _braced(items: list[str]) -> str:
    return items[0] if len(items) == 1 else f"{{{' '.join(items)}}}"

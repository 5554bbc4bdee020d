"""The one table of words: what every reader gives, and what every model takes."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from soundshift.errors import InputError
from soundshift.inputs.languages import find_language, listing
from soundshift.inputs.records import CognateSet, Dropped, Language, Pair, Segments, Word
from soundshift.inputs.supplied import supplied_alignment
from soundshift.progress import say

ANCESTOR_OF_PAIRS = "etymon"
_ALONE = "its cognate set has no proto-form, and too few words to reconstruct one"
LACKS_ETYMON = "its cognate set has no form in"
DOUBTFUL = "its cognacy is marked as doubtful"


@dataclass(frozen=True, eq=False)
class WordTable:
    """Words in input order. Every input row is among them or in `dropped`, or is their etymon.

    `with_etyma` readies it for a model of `pairs`, and `in_sets` for a model of `sets`.
    """

    name: str
    words: Sequence[Word]
    languages: Mapping[str, Language]
    dropped: Sequence[Dropped] = ()
    hashes: Mapping[str, str] = field(default_factory=dict)
    spelling: Mapping[str, str] = field(default_factory=dict)  # the data's own, where it differs
    columns: Mapping[str, str] = field(default_factory=dict)  # which served in each role
    options: Mapping[str, Any] = field(default_factory=dict)  # those that it was read with
    built_in: str = ""  # `example` or `cdial`
    inferred: Mapping[str, Any] = field(default_factory=dict)  # what we found: tables, by file
    set_aside: Sequence[Word] = ()  # the words behind the rows that `dropping` added to `dropped`

    @property
    def has_etyma(self) -> bool:
        return any(word.etymon for word in self.words)

    @property
    def has_sets(self) -> bool:
        return any(word.cognate_set for word in self.words)

    @cached_property
    def pairs(self) -> list[Pair]:
        return [
            Pair(
                word.id,
                word.language,
                word.etymon,
                word.segments,
                supplied_alignment(word) if word.aligned else None,
                word.cognate_set,
                word.loan,
                word.reconstructed,
            )
            for word in self.words
        ]

    @cached_property
    def sets(self) -> list[CognateSet]:
        members: dict[str, list[Word]] = defaultdict(list)
        for word in self.words:
            members[word.cognate_set].append(word)
        found = []
        for name, words in members.items():
            forms = {word.language: word.segments for word in words if word.segments}
            wanted = dict.fromkeys(w.language for w in words if w.language not in forms)
            found.append(CognateSet(name, forms, tuple(wanted)))
        return found

    def details(self, **options: Any) -> dict[str, Any]:
        """What `run.json` records of the data, with a command's own options."""
        return {
            "data": self.name,
            "simulated": self.built_in == "example",
            "options": {**self.options, **options},
            "inputs": dict(self.hashes),
            "columns": dict(self.columns),
        }

    def label(self, language: str) -> str:
        return self.languages[language].label if language in self.languages else language

    def dropping(self, reason_for: Callable[[Word], str | None]) -> Self:
        """Without the words for which there is a reason."""
        kept, dropped, aside = [], list(self.dropped), list(self.set_aside)
        for word in self.words:
            if reason := reason_for(word):
                dropped.append(word.dropped(reason))
                aside.append(word)
            else:
                kept.append(word)
        return replace(self, words=kept, dropped=dropped, set_aside=aside)

    def only(self, languages: Collection[str], reason: str) -> Self:
        """Without the attested words of other languages."""
        kept = set(languages)
        return self.dropping(lambda w: reason if w.segments and w.language not in kept else None)

    def with_etyma(self, ancestor: str | None, guessed: Mapping[str, Segments] = {}) -> Self:
        """Each word with its own etymon, or else with the ancestor's first form in its set.

        `guessed` has the etyma of further sets. The ancestor then need have no word at all.
        """
        if self.has_etyma:
            if ancestor:
                say(f"--ancestor is not used: {self.name} comes as pairs.")
            return self.dropping(_unpaired).nonempty()
        code = ancestor if ancestor and guessed else self.language_named(ancestor)
        unanswered = [
            w
            for w in self.words
            if w.segments or w.language != code or w.cognate_set not in guessed
        ]
        usable = replace(self, words=unanswered).dropping(_unattested)
        known = {w.cognate_set: w for w in reversed(usable.words) if w.language == code}
        etyma: dict[str, tuple[Segments, Segments, bool]]
        etyma = {name: (form, (), True) for name, form in guessed.items()}
        etyma |= {name: (word.segments, word.aligned, False) for name, word in known.items()}
        lacking = _ALONE if guessed else f"{LACKS_ETYMON} {self.label(code)}"
        usable = usable.dropping(lambda word: None if word.cognate_set in etyma else lacking)
        continued = {word.cognate_set for word in usable.words if word.language != code}
        words, dropped = [], list(usable.dropped)
        for word in usable.words:
            if word.language != code:
                words.append(Word(*word[:-3], *etyma[word.cognate_set]))
            elif word is not known[word.cognate_set]:
                dropped.append(_as_etymon(word, "its cognate set already has a proto-form"))
            elif word.cognate_set not in continued:
                dropped.append(_as_etymon(word, "the proto-form has no reflex"))
        languages = {each: place for each, place in self.languages.items() if each != code}
        return replace(usable, words=words, languages=languages, dropped=dropped).nonempty()

    def in_sets(self) -> Self:
        """The first inherited form of each language in each set. Etyma become a language."""
        taken: set[tuple[str, str]] = set()

        def reason_for(word: Word) -> str | None:
            if reason := _unusable(word) or (word.loan and "it is marked as a loan"):
                return reason
            if (word.cognate_set, word.language) in taken:
                return "its language already has a form in this set"
            if word.segments:
                taken.add((word.cognate_set, word.language))
            return None

        table = self.dropping(reason_for).nonempty()
        etyma: dict[str, Segments] = {}
        for word in table.words:
            if word.etymon:
                etyma.setdefault(word.cognate_set, word.etymon)
        if not etyma:
            return table
        first = [Word(name, ANCESTOR_OF_PAIRS, form, name) for name, form in etyma.items()]
        languages = {ANCESTOR_OF_PAIRS: Language(ANCESTOR_OF_PAIRS, ANCESTOR_OF_PAIRS)}
        return replace(
            table, words=[*first, *table.words], languages=languages | {**self.languages}
        )

    def language_named(self, ancestor: str | None) -> str:
        """The ID of the language that `--ancestor` means."""
        if found := ancestor and find_language(ancestor, self.languages.values()):
            return found.id
        names = sorted(map(self.label, self.languages), key=lambda n: "proto" not in n.casefold())
        problem = f"has no language {ancestor}" if ancestor else "comes as cognate sets"
        raise InputError(
            f"{self.name} {problem}. Name the language of the etyma with --ancestor, "
            f"from: {listing(names, 60)}."
        )

    def nonempty(self) -> Self:
        if not any(word.segments for word in self.words):
            first = "".join(f" {row.where}: {row.reason}." for row in self.dropped[:1])
            raise InputError(f"{self.name} has no usable row.{first}")
        return self


def _unusable(word: Word) -> str | None:
    if not word.cognate_set:
        return f"the form is {'a loan, and ' * word.loan}in no cognate set"
    return DOUBTFUL if word.doubtful else None


def _unattested(word: Word, role: str = "form") -> str | None:
    return _unusable(word) if word.segments else f"the {role} is missing"


def _unpaired(word: Word) -> str | None:
    return _unattested(word, "reflex") if word.etymon else "the etymon is missing"


def _as_etymon(word: Word, reason: str) -> Dropped:
    return word.dropped(reason)._replace(etymon=" ".join(word.segments), reflex="")

"""The tables and the text that `laws` writes. docs/laws.md says what each column holds."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Self

import pandas as pd
from rapidfuzz.distance.Levenshtein import distance

from soundshift.comparative.laws.deriving import Derivation, Evidence, derive, without_joins
from soundshift.comparative.laws.law import Law, Ordering, sounds_in
from soundshift.comparative.laws.lawfile import law_lines
from soundshift.comparative.laws.saved import Laws
from soundshift.comparative.laws.sharing import shared_laws
from soundshift.comparative.laws.writing import Writer
from soundshift.inputs.dropping import dropped_table
from soundshift.inputs.records import Segments, Word
from soundshift.inputs.words import WordTable
from soundshift.phonology.segments import NULL
from soundshift.progress import step
from soundshift.storage.folder import Record

_WORDS_SHOWN, _SHARED_SHOWN = 3, 40
_COLUMNS = {
    "laws": "language order law applies exceptions examples confirmed counterexamples",
    "derived": "word_id language etymon reflex derived laws errors exception_to derivation",
    "scores": "language name laws words exact exact_without_laws errors errors_without_laws",
    "order": "language first second relation words example",
    "shared": "law count languages",
}
_RELATIONS = {
    "feeds": "feeds {}", "bleeds": "bleeds {}", "precedes": "precedes {}",
    "counterfeeding": "comes too early for {} to feed it",
    "counterbleeding": "comes before {} can bleed it",
}  # fmt: skip


@dataclass(frozen=True)
class History:
    """One language's words under its laws. `orderings` is None if the order was not tested."""

    language: str
    words: Sequence[Word]
    laws: Sequence[Law]
    orderings: Sequence[tuple[Ordering, Word]] | None
    derivations: Sequence[Derivation]
    evidence: Sequence[Evidence]

    @classmethod
    def of(
        cls,
        language: str,
        words: Sequence[Word],
        laws: Sequence[Law],
        orderings: Sequence[tuple[Ordering, Word]] | None,
    ) -> Self:
        pairs = [(word.etymon, word.segments if _is_scored(word) else ()) for word in words]
        return cls(language, words, laws, orderings, *derive(laws, pairs))


def results(table: WordTable, histories: Sequence[History], details: Record) -> Laws:
    with step("Listing the laws"):
        sounds = {s for word in table.words for s in without_joins(word.etymon + word.segments)}
        sounds.update(*(sounds_in(law) for each in histories for law in each.laws))
        teller, rows = _Teller(table, Writer(sounds)), {}
        for name in ("laws", "derived", "scores", "order"):
            rows[name] = [row for each in histories for row in getattr(teller, name)(each)]
        etyma = list(dict.fromkeys(without_joins(word.etymon) for word in table.words))
        rows["shared"] = [
            (teller.writer.law(law), len(members), ", ".join(map(table.label, members)))
            for law, members in shared_laws({h.language: h.laws for h in histories}, etyma)
        ]
        tables = {name: pd.DataFrame(rows[name], columns=_COLUMNS[name].split()) for name in rows}
        notes = [f"Sound laws for {table.name}{', which is simulated' * details['simulated']}."]
        notes += ["They apply from top to bottom. Edit a copy, and test it with --apply."]
        notes += ["", "Shared by several languages:"] * bool(rows["shared"])
        notes += [
            f"  {law:<40} {languages}" for law, _, languages in rows["shared"][:_SHARED_SHOWN]
        ]
        notes += ["  shared.csv has the rest."] * bool(rows["shared"][_SHARED_SHOWN:])
        sections = {each.language: list(teller.annotated(each)) for each in histories}
        text = "\n".join([*law_lines(notes, sounds, sections), ""])
    return Laws(text, **tables, dropped=dropped_table(table.dropped), details=details)


@dataclass(frozen=True)
class _Teller:
    """Gives one language's rows of each table, with words in the data's own spelling."""

    table: WordTable
    writer: Writer

    def laws(self, history: History) -> Iterator[tuple[Any, ...]]:
        for at, (law, found) in enumerate(zip(history.laws, history.evidence, strict=True)):
            counts = len(found.applies), len(found.exceptions)
            examples = self._listed(history, found.examples)
            shown = examples, len(found.examples), self._listed(history, found.exceptions)
            yield history.language, at + 1, self.writer.law(law), *counts, *shown

    def derived(self, history: History) -> Iterator[tuple[Any, ...]]:
        broken = defaultdict(list)
        for order, evidence in enumerate(history.evidence, start=1):
            for at in evidence.exceptions:
                broken[at].append(str(order))
        for at, (word, found) in enumerate(zip(history.words, history.derivations, strict=True)):
            forms = (
                self._spelled(form, " ") for form in (word.etymon, word.segments, found.derived)
            )
            laws = " ".join([str(law + 1) for law, _ in found.steps])
            steps = [f"{self._spelled(form) or NULL} ({law + 1})" for law, form in found.steps]
            told = " > ".join([self._spelled(word.etymon), *steps])
            errors, escaped = found.errors if _is_scored(word) else None, " ".join(broken[at])
            yield word.id, history.language, *forms, laws, errors, escaped, told

    def scores(self, history: History) -> Iterator[tuple[Any, ...]]:
        scored = [at for at, word in enumerate(history.words) if _is_scored(word)]
        after = [history.derivations[at].errors for at in scored]
        words = (history.words[at] for at in scored)
        before = [distance(without_joins(w.etymon), without_joins(w.segments)) for w in words]
        exact = [[int(not errors) for errors in each] for each in (after, before)]
        means = (round(fmean(each), 4) if each else None for each in [*exact, after, before])
        name = self.table.label(history.language) or "All words"
        yield history.language, name, len(history.laws), len(scored), *means

    def order(self, history: History) -> Iterator[tuple[Any, ...]]:
        for (first, second, relation, words, _), word in history.orderings or ():
            yield history.language, first + 1, second + 1, relation, words, self._pair(word)

    def annotated(self, history: History) -> Iterator[tuple[str, list[str]]]:
        """Each law, with the remarks that `laws.txt` sets under it."""
        orderings = history.orderings or ()
        for _, order, law, applies, against, examples, confirmed, exceptions in self.laws(history):
            remarks = [
                f"{order}. Meets {_words(applies)}. Holds in {confirmed:,}: {examples}".rstrip(": ")
            ]
            remarks += [f"Fails in {against:,}: {exceptions}"] * bool(against)
            if earlier := [str(o.first + 1) for o, _ in orderings if o.second + 1 == order]:
                remarks.append(f"Must follow {', '.join(earlier)}.")
            later = [(each, word) for each, word in orderings if each.first + 1 == order]
            for each, word in later:
                relation = _RELATIONS[each.relation].format(each.second + 1)
                remarks.append(f"It {relation}, in {_words(each.words)}: {self._pair(word)}")
            tested = history.orderings is not None and not history.laws[order - 1].sometimes
            yield law, remarks + ["Its order is free."] * (tested and not earlier and not later)

    def _listed(self, history: History, words: Sequence[int]) -> str:
        pairs = dict.fromkeys(self._pair(history.words[at]) for at in words[: 3 * _WORDS_SHOWN])
        return "; ".join(list(pairs)[:_WORDS_SHOWN])

    def _pair(self, word: Word) -> str:
        return f"{self._spelled(word.etymon)} > {self._spelled(word.segments)}"

    def _spelled(self, form: Segments, between: str = "") -> str:
        spelling = self.table.spelling
        return between.join([spelling.get(sound, sound) for sound in without_joins(form)])


def _is_scored(word: Word) -> bool:
    return bool(word.segments) and not word.loan


def _words(count: int) -> str:
    return f"{count:,} word{'s' * (count != 1)}"

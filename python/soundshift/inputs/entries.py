"""From the entries that a format's reader finds, which are still text, to the table of words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from soundshift.inputs.cells import WANTED
from soundshift.inputs.forms import Form, FormReader
from soundshift.inputs.records import Dropped, Language, Word
from soundshift.inputs.words import WordTable

_LATER_VARIANT = "only a cell's first variant is used"
_LATER_SET = "a form in several cognate sets is used only in the first"


class Code(NamedTuple):
    """One entry of a column of cognate sets: `12`, `-12` for a loan, or `12?` if in doubt."""

    name: str
    loan: bool = False
    doubtful: bool = False


class Entry(NamedTuple):
    """A row of a list, a cell of a wide table, or a morpheme. It joins the first of its sets."""

    id: str
    language: str
    form: str
    where: str
    concept: str = ""
    sets: Sequence[Code] = ()
    loan: bool = False
    doubtful: bool = False
    aligned: str = ""
    etymon: str = ""
    aligned_etymon: str = ""
    fault: str = ""  # why it cannot be used, if its reader knows

    def dropped(self, reason: str) -> Dropped:
        return Dropped(self.id, self.language, self.etymon, self.form, reason, self.where)


@dataclass(frozen=True)
class Entries:
    rows: Sequence[Entry]
    languages: Mapping[str, Language]
    columns: Mapping[str, str]  # which served in each role
    hashes: Mapping[str, str] = field(default_factory=dict)

    def as_words(self, name: str, reader: FormReader) -> WordTable:
        rows = [entry for entry in self.rows if not entry.fault]
        dropped = [entry.dropped(entry.fault) for entry in self.rows if entry.fault]
        in_pairs, aligned, spelled = (
            "etymon" in self.columns,
            cache(reader.aligned),
            cache(" ".join),
        )

        def where(row: int) -> str:
            return rows[row].where

        etyma = reader.read([e.etymon for e in rows], where) if in_pairs else [Form()] * len(rows)
        forms = reader.read([entry.form for entry in rows], where)
        words = []
        for entry, etymon, form in zip(rows, etyma, forms, strict=True):
            if (etymon.fault or form.fault or not entry.language) and (
                reason := _reason(entry, etymon, form, in_pairs)
            ):
                dropped.append(entry.dropped(reason))
                continue
            code = entry.sets[0] if entry.sets else _NO_CODE
            words.append(
                Word(
                    entry.id,
                    entry.language,
                    form.segments,
                    code.name or spelled(etymon.segments),
                    entry.concept,
                    entry.loan or code.loan or form.loan,
                    entry.doubtful or code.doubtful,
                    aligned(entry.aligned),
                    entry.where,
                    etymon.segments,
                    aligned(entry.aligned_etymon),
                )
            )
            if etymon.variants or form.variants or len(entry.sets) > 1:
                dropped += _unused_parts(entry, etymon, form)
        spoken = {word.language for word in words}
        languages = {code: each for code, each in self.languages.items() if code in spoken}
        return WordTable(
            name, words, languages, dropped, self.hashes, reader.spelling, self.columns
        )


_NO_CODE = Code("")


def _reason(entry: Entry, etymon: Form, form: Form, in_pairs: bool) -> str:
    """Why an entry cannot be used. A `?` can: it is a word to predict or to derive."""
    is_wanted = entry.form == WANTED
    if not (entry.language or (is_wanted and in_pairs)):
        return "the language is missing"
    if etymon.fault:
        return f"the etymon {etymon.fault}"
    return "" if is_wanted else f"the {'reflex' if in_pairs else 'form'} {form.fault}"


def _unused_parts(entry: Entry, etymon: Form, form: Form) -> list[Dropped]:
    parts = [
        entry._replace(id=f"{entry.id}~{other.name}").dropped(_LATER_SET)
        for other in entry.sets[1:]
        if other.name != entry.sets[0].name
    ]
    if etymon.variants or form.variants:
        rest = {"etymon": ", ".join(etymon.variants), "form": ", ".join(form.variants)}
        variants = entry._replace(id=f"{entry.id}~", etymon=rest["etymon"], form=rest["form"])
        parts.append(variants.dropped(_LATER_VARIANT))
    return parts

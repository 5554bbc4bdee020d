"""CLDF word lists, with their cognate judgements, borrowings and etyma."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from pycldf.sliceutil import multislice

from soundshift.errors import InputError
from soundshift.inputs import columns
from soundshift.inputs.cognacy import is_marked
from soundshift.inputs.entries import Code, Entries, Entry
from soundshift.inputs.formats.cldf_tables import Table, open_dataset
from soundshift.inputs.formats.long import codes_in, with_sets_named
from soundshift.inputs.languages import read_places
from soundshift.inputs.records import Language
from soundshift.storage.drafts import file_hash


class _Judgement(NamedTuple):
    code: Code
    aligned: str
    slices: Sequence[str]


class _Reader:
    def __init__(self, source: Path, chosen: Mapping[str, str]) -> None:
        self.dataset, self.chosen = open_dataset(source), chosen
        self.used: dict[str, str] = {}
        self.hashes = {} if source.is_dir() else {source.name: file_hash(source)}
        self.table = cache(self._table)
        self.forms = self.table("FormTable")
        self.id = self.forms, self.forms.require("id")

    def _table(self, component: str) -> Table:
        table = Table(self.dataset, component)
        self.hashes[table.file] = table.sheet.checksum
        return table

    def has(self, component: str) -> bool:
        return component in self.dataset

    def column(self, role: str, *names: str) -> int | None:
        """The FormTable's column for a role."""
        at = (
            self.forms.require(self.chosen[role])
            if role in self.chosen
            else self.forms.find(*names)
        )
        if at is None or not any(self.forms.sheet.cells(at)):
            return None
        self.used[role] = self.forms.sheet.header[at]
        return at

    def entries(self, spelled: bool) -> tuple[list[Entry], dict[str, Language]]:
        forms = self.forms
        ids = forms.parsed(self.id[1]).identifiers(self.id[1])
        spoken_in, languages = self._languages()
        role = "reflex" if "reflex" in self.chosen else "form"
        written = forms.texts(self.column(role, "form", "value"))
        texts, faults = written, [""] * len(ids)
        if (
            not spelled
            and role not in self.chosen
            and (at := self.column(role, "segments")) is not None
        ):
            joint = " + " if "+" in forms.separator(at) else " "
            texts = [
                joint.join(filter(None, v)) if isinstance(v, list) else v or ""
                for v in forms.values(at)
            ]
            lacking = f"it has a form but no {forms.sheet.header[at]}"
            faults = [
                lacking if spelling and not text else ""
                for text, spelling in zip(texts, written, strict=True)
            ]
        borrowed = self._borrowed()
        rows = zip(
            ids,
            spoken_in,
            texts,
            written,
            forms.labels(self.column("concept", "parameterReference")),
            forms.texts(self.column("loan", *columns.LOAN)),
            forms.texts(forms.find("alignment")),
            faults,
            strict=True,
        )
        entries = [
            Entry(
                name,
                code,
                text or spelling,
                forms.sheet.where(row),
                concept,
                (),
                is_marked(loan) or name in borrowed,
                aligned=aligned,
                fault=fault,
            )
            for row, (name, code, text, spelling, concept, loan, aligned, fault) in enumerate(rows)
        ]
        return entries, languages

    def with_sets(self, entries: list[Entry], whole: bool) -> list[Entry]:
        if "cognate_set" in self.chosen or not self.has("CognateTable"):
            names = "cognatesetReference", *columns.COGNATE_SET, *columns.PARTIAL_SETS
            if (at := self.column("cognate_set", *names)) is None or whole:
                return entries
            codes = codes_in(self.forms.parsed(at), at)
            entries = [entry._replace(sets=own) for entry, own in zip(entries, codes, strict=True)]
            is_partial = columns.key(self.forms.sheet.header[at]) in columns.PARTIAL_SETS
            return with_sets_named(self.forms.file, entries, is_partial)
        judged = self._judgements({entry.id for entry in entries})
        # Many data sets count morphemes in their slices, where the standard counts segments.
        at = self.forms.find("segments")
        by_morpheme = at is not None and "+" in self.forms.separator(at)
        by_morpheme |= all(
            part.isdigit() and int(part) <= entry.form.count("+") + 1
            for entry in entries
            for each in judged.get(entry.id, ())
            for part in each.slices
        )
        return (
            entries
            if whole
            else [
                part
                for entry in entries
                for part in _judged(entry, judged.get(entry.id, ()), by_morpheme)
            ]
        )

    def with_etyma(self, entries: list[Entry]) -> list[Entry]:
        """Etyma from a column of the forms, their parameters (as in an atlas) or their sets."""
        name = self.used["etymon"] = self.chosen["etymon"]
        for component in filter(self.has, ("ParameterTable", "CognatesetTable")):
            table = self.table(component)
            if (at := table.find(name)) is not None:
                self.used["etymon"] = f"{table.sheet.header[at]} of {table.file}"
                etyma = dict(zip(table.labels(table.require("id")), table.texts(at), strict=True))
                if component == "ParameterTable":
                    entries = [entry._replace(sets=[Code(entry.concept)]) for entry in entries]
                return [
                    e._replace(etymon=etyma.get(e.sets[0].name, "")) if e.sets else e
                    for e in entries
                ]
        own = dict(
            zip(
                self.forms.labels(self.id[1]),
                self.forms.texts(self.forms.require(name)),
                strict=True,
            )
        )
        return [entry._replace(etymon=own.get(entry.id, "")) for entry in entries]

    def _languages(self) -> tuple[list[str], dict[str, Language]]:
        at = self.column("language", "languageReference")
        at = self.forms.require("languageReference") if at is None else at
        places, like = {}, None
        if self.has("LanguageTable"):
            table = self.table("LanguageTable")
            like = table, table.require("id")
            own = [table.find(term) for term in ("name", "latitude", "longitude", "glottocode")]
            places = read_places(table.parsed(like[1], *own), like[1], *own)
        spoken_in = self.forms.labels(at, like)
        return spoken_in, {code: places.get(code, Language(code, code)) for code in spoken_in}

    def _borrowed(self) -> set[str]:
        if not self.has("BorrowingTable"):
            return set()
        table = self.table("BorrowingTable")
        self.used["loan"] = " and ".join(filter(None, [self.used.get("loan"), table.file]))
        return set(table.labels(table.require("targetFormReference"), self.id))

    def _judgements(self, ids: set[str]) -> dict[str, list[_Judgement]]:
        table = self.table("CognateTable")
        sets = table.require("cognatesetReference")
        self.used["cognate_set"] = f"{table.sheet.header[sets]} of {table.file}"
        rows = zip(
            table.labels(table.require("formReference"), self.id),
            table.labels(sets),
            table.texts(table.find(*columns.DOUBT)),
            table.texts(table.find("alignment")),
            table.texts(table.find("segmentSlice")),
            strict=True,
        )
        found: dict[str, list[_Judgement]] = defaultdict(list)
        for row, (form, name, doubt, aligned, slices) in enumerate(rows):
            if form not in ids:
                raise InputError(f"{table.sheet.where(row)}: the FormTable has no form {form}.")
            if name:
                found[form].append(
                    _Judgement(
                        Code(name, name[0] == "-", is_marked(doubt)), aligned, slices.split()
                    )
                )
        return found


def read_cldf(source: Path, chosen: Mapping[str, str], spelled: bool, whole: bool) -> Entries:
    """With `spelled`, a profile will read the forms. With `whole`, none is cut into morphemes."""
    reader = _Reader(source, chosen)
    entries, languages = reader.entries(spelled)
    entries = reader.with_sets(entries, whole)
    if "etymon" in chosen:
        entries = reader.with_etyma(entries)
    return Entries(entries, languages, reader.used, reader.hashes)


def _judged(entry: Entry, judgements: Sequence[_Judgement], by_morpheme: bool) -> Iterator[Entry]:
    """The entry in its sets or, if these hold slices of it, an entry for each slice."""
    if not any(each.slices for each in judgements) or entry.fault:
        aligned = judgements[0].aligned if judgements else ""
        yield entry._replace(sets=[each.code for each in judgements], aligned=aligned)
        return
    units = entry.form.split(" + " if by_morpheme else None)
    for number, each in enumerate(judgements, start=1):
        try:
            form = " ".join(multislice(units, *each.slices)) if each.slices else entry.form
        except ValueError, AssertionError:
            raise InputError(
                f"{entry.where}: {' '.join(each.slices)} is not a slice, such as 2:4."
            ) from None
        name = f"{entry.id}+{number}" if len(judgements) > 1 else entry.id
        yield entry._replace(id=name, form=form, sets=[each.code], aligned=each.aligned)

"""CLDF word lists. pycldf says which file and column holds what; the rows are read as sheets."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import pycldf

from soundshift.errors import InputError
from soundshift.inputs import columns
from soundshift.inputs.entries import Entry, assemble
from soundshift.inputs.forms import FormReader, aligned_row
from soundshift.inputs.languages import read_places
from soundshift.inputs.records import Language
from soundshift.inputs.sheets import Sheet, read_sheet
from soundshift.inputs.wordlists import read_forms, read_sets
from soundshift.inputs.words import WordTable
from soundshift.storage.folder import file_hash


class _Table:
    """One table of a data set, whose columns go by their CLDF terms."""

    def __init__(self, dataset: pycldf.Dataset, component: str, *required: str) -> None:
        self._dataset, self._component = dataset, component
        self.file = str(dataset[component].url)
        self.sheet: Sheet = read_sheet(Path(dataset.directory) / self.file)
        self.sheet.require(*(self.column(term) or [term] for term in required))

    def column(self, term: str) -> list[str]:
        found = self._dataset.get((self._component, term))
        return [found.header] if found else []

    def labels(self, term: str) -> list[str]:
        return self.sheet.labels(self.column(term))


def read_cldf(name: str, metadata: Path, reader: FormReader) -> WordTable:
    dataset = _open(metadata)
    forms = _Table(dataset, "FormTable", "id", "languageReference")
    tables = [forms]
    ids = forms.sheet.identifiers(forms.column("id"))
    if "CognateTable" in dataset:
        tables.append(_Table(dataset, "CognateTable", "formReference", "cognatesetReference"))
        sets, aligned = _judgements(tables[-1], ids)
    else:
        column = [*forms.column("cognatesetReference"), *columns.COGNATE_SET]
        if not forms.sheet.has(column):
            raise InputError(f"{metadata} has no CognateTable, and its forms name no cognate sets.")
        sets = read_sets(forms.sheet, column)
        aligned = forms.sheet.cells([*forms.column("alignment"), *columns.ALIGNMENT])
    spoken_in = forms.labels("languageReference")
    places = {}
    if "LanguageTable" in dataset:
        tables.append(_Table(dataset, "LanguageTable", "id"))
        terms = ("id", "name", "latitude", "longitude")
        places = read_places(tables[-1].sheet, *map(tables[-1].column, terms))
    fields = zip(
        ids,
        spoken_in,
        read_forms(forms.sheet, reader, forms.column("segments"), forms.column("form")),
        sets,
        map(forms.sheet.where, range(len(ids))),
        forms.labels("parameterReference"),
        [aligned_row(cell, reader.profile) for cell in aligned],
        strict=True,
    )
    languages = {c: places.get(c, Language(c, c)) for c in dict.fromkeys(spoken_in) if c}
    hashes = {metadata.name: file_hash(metadata), **{t.file: t.sheet.checksum for t in tables}}
    return replace(assemble(name, [Entry(*row) for row in fields], languages), hashes=hashes)


def _open(metadata: Path) -> pycldf.Dataset:
    try:
        dataset = pycldf.Dataset.from_metadata(metadata.absolute())
        has_forms = "FormTable" in dataset
    except (ValueError, TypeError, KeyError, AttributeError, AssertionError, OSError) as error:
        raise InputError(f"{metadata} is not CLDF metadata: {error}") from None
    if not has_forms:
        raise InputError(f"{metadata} is not a CLDF word list: it has no FormTable.")
    return dataset


def _judgements(table: _Table, ids: list[str]) -> tuple[list[list[str]], list[str]]:
    """For each form, its cognate sets, and its alignment in the first."""
    known = set(ids)
    found: dict[str, dict[str, str]] = defaultdict(dict)
    terms = ("formReference", "cognatesetReference", "alignment")
    for row, (form, name, aligned) in enumerate(zip(*map(table.labels, terms), strict=True)):
        if form not in known:
            raise InputError(f"{table.sheet.where(row)}: the FormTable has no form {form}.")
        if name:
            found[form].setdefault(name, aligned)
    return [list(found[form]) for form in ids], [next(iter(found[f].values()), "") for f in ids]

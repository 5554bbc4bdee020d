"""Word lists in the style of LingPy and EDICTOR: a row for each form."""

import re
from collections.abc import Sequence

from soundshift.errors import InputError
from soundshift.inputs import columns
from soundshift.inputs.entries import Entry, assemble
from soundshift.inputs.forms import Form, FormReader, aligned_row
from soundshift.inputs.languages import read_places
from soundshift.inputs.sheets import Sheet
from soundshift.inputs.words import WordTable

_NO_SET = {"", "?", "-"}
_NUMBERS = re.compile(r"[\d\s,;.]+")
_THOUSANDS = re.compile(r"\d{1,3}(,\d{3})+|\d{1,3} 0\d\d")


def read_wordlist(name: str, sheet: Sheet, reader: FormReader) -> WordTable:
    sheet.require(columns.LANGUAGE, (*columns.SEGMENTS, *columns.FORM), columns.COGNATE_SET)
    fields = zip(
        sheet.identifiers(columns.ID),
        sheet.labels(columns.LANGUAGE),
        read_forms(sheet, reader, columns.SEGMENTS, columns.FORM),
        read_sets(sheet, columns.COGNATE_SET),
        map(sheet.where, range(len(sheet.rows))),
        sheet.labels(columns.CONCEPT),
        [aligned_row(cell, reader.profile) for cell in sheet.cells(columns.ALIGNMENT)],
        strict=True,
    )
    return assemble(name, [Entry(*row) for row in fields], read_places(sheet, name=()))


def read_forms(
    sheet: Sheet, reader: FormReader, segments: Sequence[str], written: Sequence[str]
) -> list[Form]:
    """Each row's segments, or else its written form. A profile is for the written form."""
    best, fallback = (written, segments) if reader.profile else (segments, written)
    cells = sheet.cells(best)
    spare = [
        "" if cell else other for cell, other in zip(cells, sheet.cells(fallback), strict=True)
    ]
    forms = zip(reader.read(cells, sheet.where), reader.read(spare, sheet.where), strict=True)
    return [first if first.text else second for first, second in forms]


def read_sets(sheet: Sheet, column: Sequence[str]) -> list[list[str]]:
    """Each row's cognate sets. Spaces divide numbers, but may be part of a name."""
    sets = []
    for row, cell in enumerate(sheet.labels(column)):
        if _THOUSANDS.fullmatch(cell):
            raise InputError(
                f"{sheet.where(row)}: the cognate ID {cell} may be one number or several. "
                "Leave out the thousands separator, or put a semicolon between sets."
            )
        parts = re.split(r"[\s,;]+" if _NUMBERS.fullmatch(cell) else r"\s*[,;]\s*", cell)
        sets.append([name for name in dict.fromkeys(parts) if name not in _NO_SET])
    return sets

"""Word lists in the style of LingPy and EDICTOR: a row for each form."""

import re
from collections.abc import Sequence

from soundshift.inputs import columns
from soundshift.inputs.cognates import Cognates, Entry
from soundshift.inputs.forms import Form, FormReader
from soundshift.inputs.places import read_places
from soundshift.inputs.sheets import Sheet

_NO_SET = {"", "?", "-"}


def read_wordlist(name: str, sheet: Sheet, reader: FormReader) -> Cognates:
    sheet.require(columns.LANGUAGE, (*columns.SEGMENTS, *columns.FORM), columns.COGNATE_SET)
    fields = zip(
        sheet.identifiers(columns.ID),
        sheet.labels(columns.LANGUAGE),
        read_forms(sheet, reader, columns.SEGMENTS, columns.FORM),
        map(set_names, sheet.labels(columns.COGNATE_SET)),
        map(sheet.where, range(len(sheet.rows))),
        sheet.labels(columns.CONCEPT),
        sheet.cells(columns.ALIGNMENT),
        strict=True,
    )
    return Cognates(name, [Entry(*row) for row in fields], read_places(sheet, name=()))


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


def set_names(cell: str) -> list[str]:
    """The cognate sets in a cell. Spaces divide numbers, but may be part of a name."""
    several = re.fullmatch(r"[\d\s,;.]+", cell)
    parts = re.split(r"[\s,;]+" if several else r"\s*[,;]\s*", cell)
    return [name for name in dict.fromkeys(parts) if name not in _NO_SET]

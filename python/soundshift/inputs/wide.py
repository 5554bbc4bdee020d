"""Wide tables: a row for each cognate set and a column for each language."""

from collections import Counter

from soundshift.errors import InputError
from soundshift.inputs import columns
from soundshift.inputs.entries import Entry, assemble
from soundshift.inputs.forms import FormReader
from soundshift.inputs.limits import MOST_LANGUAGES, MOST_ROWS, require_at_most
from soundshift.inputs.records import Language
from soundshift.inputs.sheets import Sheet
from soundshift.inputs.words import WordTable

_NOT_LANGUAGES = {*columns.ROW_LABEL, *columns.CONCEPT, *columns.REMARK}
_NOT_LANGUAGES |= {f"{name}s" for name in columns.REMARK}
_NO_FORM = {"", "-", "–", "—"}


def read_wide(name: str, sheet: Sheet, reader: FormReader) -> WordTable:
    require_at_most(MOST_LANGUAGES, len(sheet.header) - 1, "languages", sheet.source)
    label = _label_column(sheet)
    languages = _language_columns(sheet, label)
    sets = _set_names(sheet, label)
    filled = [
        (row, at)
        for row, cells in enumerate(sheet.rows)
        for at in languages
        if cells[at] not in _NO_FORM
    ]
    require_at_most(MOST_ROWS, len(filled), "forms", sheet.source)

    def where(cell: int) -> str:
        row, at = filled[cell]
        return f"{sheet.where(row)}, column {languages[at]}"

    forms = reader.read([sheet.rows[row][at] for row, at in filled], where)
    entries = [
        Entry(f"{sets[row]}-{languages[at]}", languages[at], form, [sets[row]], where(cell))
        for cell, ((row, at), form) in enumerate(zip(filled, forms, strict=True))
    ]
    return assemble(name, entries, {code: Language(code, code) for code in languages.values()})


def _label_column(sheet: Sheet) -> int | None:
    """The column that names the sets: one so headed, or a first column of numbers."""
    named = sheet.find(columns.ROW_LABEL)
    numbered = all(cells[0][:1].isdigit() for cells in sheet.rows)
    unheaded = not columns.key(sheet.header[0]) and any(cells[0] for cells in sheet.rows)
    return 0 if named is None and (numbered or unheaded) else named


def _set_names(sheet: Sheet, label: int | None) -> list[str]:
    if label is not None:
        return sheet.identifiers([sheet.header[label]])
    concepts = sheet.labels(columns.CONCEPT)
    distinct = len(set(concepts) - {""}) == len(concepts)
    return sheet.identifiers(columns.CONCEPT if distinct else ())


def _language_columns(sheet: Sheet, label: int | None) -> dict[int, str]:
    languages = {
        at: name
        for at, name in enumerate(sheet.header)
        if at != label and name and columns.key(name) not in _NOT_LANGUAGES
    }
    for at, name in enumerate(sheet.header[1:], start=1):
        if not name and any(cells[at] for cells in sheet.rows):
            raise InputError(f"{sheet.source}: column {at + 1} has no name in the header.")
    if len(languages) < 2:
        raise InputError(
            f"{sheet.source} is not a table of pairs (columns language, etymon, reflex), a word "
            "list (doculect, tokens, cogid) or a wide table (a column for each language). "
            f"Its columns are: {', '.join(sheet.header)[:200]}."
        )
    repeated, times = Counter(languages.values()).most_common(1)[0]
    if times > 1:
        raise InputError(f"{sheet.source} has two columns named {repeated}. Rename one.")
    return languages

"""Wide tables: a column for each language, or, as in dialect atlases, a row for each."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice

from soundshift.errors import InputError
from soundshift.inputs import columns
from soundshift.inputs.cells import WANTED
from soundshift.inputs.cognacy import read_codes
from soundshift.inputs.entries import Code, Entries, Entry
from soundshift.inputs.formats import grid
from soundshift.inputs.languages import listing, read_places
from soundshift.inputs.limits import MOST_ROWS, require_at_most
from soundshift.inputs.records import Language
from soundshift.inputs.resemblance import resemblance
from soundshift.inputs.sheets.sheet import Sheet
from soundshift.progress import say

_ROW_NAMES = {*columns.COGNATE_SET, *columns.CONCEPT}
_SET_LETTER = re.compile(r"(.*\S)\s+[(\[]?([A-Z]|\d{1,2})(\??)[)\]]?")
_UNLIKE = 0.26  # A word's best resemblance to the others of its concept, at which it is no cognate.
_WORDS_COMPARED = 20
_ENOUGH_CONCEPTS, _TOO_MANY_UNLIKE = 30, 0.05  # With more, the sets are better found than assumed.


def read_wide(sheet: Sheet, chosen: Mapping[str, str]) -> Entries:
    grid.require_header(sheet)
    named = {role: sheet.require([name]) for role, name in chosen.items()}
    language = named.get("language", grid.language_column(sheet))
    if language is None and not named and columns.key(sheet.header[0]) not in _ROW_NAMES:
        language = 0 if grid.runs_down(sheet) else None
    found = _by_rows(sheet, language) if language is not None else _by_columns(sheet, named)
    require_at_most(MOST_ROWS, len(found.rows), "forms", sheet.source)
    rows = _with_set_letters(found.rows) or found.rows
    if "cognate_set" not in found.columns and rows is found.rows and "concept" in found.columns:
        rows = _with_cognacy_assumed(sheet.source, rows)
    return replace(found, rows=rows, hashes={"data": sheet.checksum})


def _by_columns(sheet: Sheet, named: Mapping[str, int]) -> Entries:
    label = named.get("cognate_set", _label_column(sheet, named))
    among = [at for at, name in enumerate(sheet.header) if at not in (label, *named.values())]
    codes, transcribed = (
        _companions(sheet, among, columns.COGNATE_SET),
        _companions(sheet, among, columns.TRANSCRIPTION),
    )
    among = [at for at in among if at not in (*codes.values(), *transcribed.values())]
    others = grid.remark_columns(sheet, among, transposed=False)
    holders = [transcribed.get(at, at) for at in among if at not in others]
    others |= grid.unlike_columns(sheet, holders, in_sets=label is not None)
    languages = sorted(
        [at for at in among if at not in others] + [named[r] for r in named.keys() & {"form"}]
    )
    languages = _headed(sheet, languages, "language")
    concept = named.get(
        "concept", next((at for at in sorted(others) if others[at] == "concept"), None)
    )
    concepts = sheet.labels(concept)
    distinct = len(set(concepts) - {""}) == len(concepts)
    names = sheet.identifiers(label if label is not None else concept if distinct else None)
    entries = [
        Entry(
            f"{name}-{sheet.header[at]}",
            sheet.header[at],
            form,
            f"{sheet.where(row)}, column {sheet.header[at]}",
            concepts[row],
            [each._replace(name=f"{name}-{each.name}") for each in read_codes(cells[codes[at]])]
            if at in codes
            else [Code(name)],
            fault="the line is commented out" if label is not None and name[0] == "#" else "",
        )
        for row, (name, cells) in enumerate(zip(names, sheet.rows, strict=True))
        for at in languages
        if (form := cells[transcribed.get(at, at)]) not in grid.NO_FORM
    ]
    used = {"language": "a column for each"}
    # With several rows for a concept, each is a cognate set.
    if label is not None or codes or not distinct:
        used["cognate_set"] = (
            "a row for each" if label is None else sheet.header[label] or "the first"
        )
    if concept is not None:
        used["concept"] = sheet.header[concept]
    if unused := [sheet.header[at] for at in sorted(others) if at != concept and sheet.header[at]]:
        say(f"Not taken for languages: {listing(unused)}. If one is, give --column form=NAME.")
    return Entries(
        entries,
        {sheet.header[at]: Language(sheet.header[at], sheet.header[at]) for at in languages},
        used,
    )


def _by_rows(sheet: Sheet, language: int) -> Entries:
    among = [at for at in range(len(sheet.header)) if at != language]
    others = grid.remark_columns(sheet, among, transposed=True)
    concepts = _headed(sheet, [at for at in among if at not in others], "concept")
    entries = [
        Entry(
            f"{name}-{code}",
            code,
            cells[at],
            f"{sheet.where(row)}, column {name}",
            name,
            [Code(name)],
        )
        for at in concepts
        for name in [sheet.header[at]]
        for row, (code, cells) in enumerate(
            zip(sheet.identifiers(language), sheet.rows, strict=True)
        )
        if cells[at] not in grid.NO_FORM
    ]
    say(f"In {sheet.source}, each row is a language and each column a concept.")
    used = {"language": sheet.header[language] or "the first", "concept": "a column for each"}
    name = sheet.find(columns.NAME)
    return Entries(entries, read_places(sheet, language, name if name in others else None), used)


def _label_column(sheet: Sheet, named: Mapping[str, int]) -> int | None:
    """The column that names the sets: one so headed, or a first column of numbers."""
    found = sheet.find(columns.ROW_LABEL)
    numbered = all(cells[0][:1].isdigit() for cells in sheet.rows)
    unheaded = not columns.key(sheet.header[0]) and any(cells[0] for cells in sheet.rows)
    found = 0 if found is None and (numbered or unheaded) else found
    return None if found in named.values() else found


def _companions(sheet: Sheet, among: Sequence[int], names: Sequence[str]) -> dict[int, int]:
    """For a column such as `Ava`, the one that is headed `Ava IPA` or `Ava cogid`."""
    places = {columns.key(sheet.header[at]): at for at in among if sheet.header[at]}
    return {
        at: places[own + name]
        for own, at in places.items()
        for name in names
        if own + name in places
    }


def _headed(sheet: Sheet, among: Sequence[int], kind: str) -> list[int]:
    """The columns of forms, which must be two or more, each with a name of its own."""
    for at in among:
        if not sheet.header[at] and any(sheet.cells(at)):
            raise InputError(f"{sheet.source}: column {at + 1} has no name in the header.")
    names = Counter(sheet.header[at] for at in among if sheet.header[at])
    if len(names) < 2:
        raise InputError(
            f"{sheet.source} is not a table of pairs (columns language, etymon, reflex), a word "
            "list (language, concept, form) or a wide table (a column for each language). Its "
            f"columns are: {', '.join(sheet.header)[:200]}. Name them with --column ROLE=NAME."
        )
    repeated, times = names.most_common(1)[0]
    if times > 1:
        raise InputError(f"{sheet.source} has two columns for the {kind} {repeated}. Rename one.")
    return [at for at in among if sheet.header[at]]


def _with_set_letters(entries: Sequence[Entry]) -> list[Entry] | None:
    """`mano A`: where most forms have such a code, and each concept's start from the first."""
    found = [_SET_LETTER.fullmatch(entry.form) for entry in entries]
    codes: dict[str, set[str]] = defaultdict(set)
    for entry, each in zip(entries, found, strict=True):
        if each and entry.sets:
            codes[entry.sets[0].name].add(each[2])
    start_alike = sum(not own.isdisjoint(("A", "1")) for own in codes.values())
    if sum(map(bool, found)) < 0.7 * len(entries) or start_alike < 0.9 * len(codes) or not codes:
        return None
    say("The letters or numbers after the forms are read as each concept's cognate sets.")
    return [
        entry._replace(
            form=each[1], sets=[Code(f"{entry.sets[0].name}-{each[2]}", doubtful=bool(each[3]))]
        )
        if each and entry.sets
        else entry._replace(sets=())
        for entry, each in zip(entries, found, strict=True)
    ]


def _with_cognacy_assumed(source: str, entries: Sequence[Entry]) -> list[Entry]:
    """The words of a concept are one set, less those that resemble none of the others."""
    members: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.form != WANTED:
            members[entry.concept].append(entry)
    unlike = {
        entry.id: entry
        for words in members.values()
        for entry in (words if len(words) > 2 else ())
        if not any(
            resemblance(entry.form, other.form) > _UNLIKE
            for other in islice(words, 0, None, len(words) // _WORDS_COMPARED + 1)
            if other is not entry
        )
    }
    if len(members) >= _ENOUGH_CONCEPTS and len(unlike) > _TOO_MANY_UNLIKE * len(entries):
        return [entry._replace(sets=()) for entry in entries]
    shown = listing(f"{e.form} ({e.language}, {e.concept})" for e in unlike.values())
    say(
        f"{source} codes no cognate sets, so the words of each concept are assumed to be cognate"
        + (f", except these, which resemble no other: {shown}" if unlike else "")
        + ". Add a column cogid to settle that, or run `soundshift cognates`."
    )
    return [entry._replace(sets=()) if entry.id in unlike else entry for entry in entries]

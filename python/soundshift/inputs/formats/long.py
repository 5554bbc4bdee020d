"""Tables with a row for each word: pairs of etymon and reflex, and lists as LingPy has them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, repeat

from soundshift.errors import InputError
from soundshift.inputs import columns
from soundshift.inputs.cells import WANTED
from soundshift.inputs.cognacy import is_marked, read_codes, set_names
from soundshift.inputs.entries import Code, Entries, Entry
from soundshift.inputs.formats.grid import LABELS_WITHIN, runs_down
from soundshift.inputs.formats.roles import Roles
from soundshift.inputs.languages import read_places
from soundshift.inputs.sheets.sheet import Sheet
from soundshift.inputs.slips import without_slips
from soundshift.phonology.segments import GAP

_PHONETIC = (*columns.SEGMENTS, *columns.TRANSCRIPTION)
_MORPHEME_BREAK = re.compile(r"\s+[+_]\s+")
_GLUED_BREAK = re.compile(r"(?<=\S)[-+=_ ](?=\S)")


def is_long(sheet: Sheet, chosen: Mapping[str, str]) -> bool:
    """Whether a column holds all the forms, rather than one language's or one concept's."""
    roles = Roles(sheet, chosen)
    if roles.candidates("reflex", columns.REFLEX, columns.SEGMENTS):
        return True
    if (at := roles.find("language", columns.LANGUAGE, roles.mentioning(columns.LANGUAGE))) is None:
        return bool(roles.candidates("", columns.TRANSCRIPTION))
    # In a transposed table `village`, `word` and `set` are concepts, but these are not.
    sure = *columns.ETYMON, *columns.TRANSCRIPTION, "form", *columns.CONCEPT[:4], "cogid"
    if {"form", "etymon"} & chosen.keys() or roles.candidates("", sure):
        return True
    return len(set(sheet.cells(at))) < len(sheet.rows) and (
        at < LABELS_WITHIN or not runs_down(sheet)
    )


def read_long(sheet: Sheet, chosen: Mapping[str, str], spelled: bool, whole: bool) -> Entries:
    """With `spelled`, a profile will read the forms. With `whole`, none is cut into morphemes."""
    roles = Roles(sheet, chosen)
    language = roles.require("language", columns.LANGUAGE, roles.mentioning(columns.LANGUAGE))
    coded = roles.find("cognate_set", columns.COGNATE_SET, columns.PARTIAL_SETS)
    etymon = _phonetic_first(roles, columns.ETYMON)
    in_pairs = bool(roles.candidates("reflex", _phonetic_first(roles, columns.REFLEX)))
    in_pairs |= "etymon" in chosen or (coded is None and bool(roles.candidates("", etymon)))
    etyma = sheet.cells(roles.require("etymon", etymon) if in_pairs else None)
    role = "reflex" if in_pairs and "form" not in chosen else "form"
    forms, faults = _forms(roles, role, spelled)
    concepts = sheet.labels(
        roles.find(
            "concept", columns.CONCEPT, roles.mentioning(columns.GLOSSES), ["english", "item"]
        )
    )
    codes, names = codes_in(sheet, coded), sheet.labels(language)
    slots = etyma if in_pairs else concepts if any(concepts) else codes
    names = without_slips(names, slots, "language")
    concepts = without_slips(concepts, names, "concept")
    if coded is not None and roles.candidates("", columns.DOUBT) and "concept" in roles.used:
        roles.find(columns.FOUND_SETS, ["probability"])
    above, below = _alignments(roles, etyma, forms, in_pairs)
    ids = sheet.identifiers(roles.find("id", columns.ID))
    fields = zip(
        ids,
        names,
        forms,
        map(sheet.where, range(len(ids))),
        concepts,
        codes,
        map(is_marked, sheet.cells(roles.find("loan", columns.LOAN))),
        map(is_marked, sheet.cells(roles.find("doubt", columns.DOUBT))),
        below,
        etyma,
        above,
        (
            "the line is commented out" if name[0] == "#" else fault
            for name, fault in zip(ids, faults, strict=False)
        ),
        strict=True,
    )
    entries = list(map(Entry._make, fields))
    if coded is not None and not whole:
        is_partial = columns.key(sheet.header[coded]) in columns.PARTIAL_SETS
        entries = with_sets_named(sheet.source, entries, is_partial)
    return Entries(entries, read_places(sheet, language), roles.used, {"data": sheet.checksum})


def read_etyma(sheet: Sheet, chosen: Mapping[str, str]) -> Entries | None:
    """A table of etyma with no reflexes, as words to derive; None if it is any other table."""
    roles = Roles(sheet, chosen)
    etymon = roles.find("etymon", _phonetic_first(roles, columns.ETYMON))
    forms = columns.REFLEX, _PHONETIC, columns.WRITTEN, roles.mentioning(columns.REFLEX)
    if etymon is None or roles.candidates("reflex", *forms) or "form" in chosen:
        return None
    language = roles.find("language", columns.LANGUAGE)
    if language is None and not all(
        columns.key(name) in columns.KNOWN or columns.words_of(name) & columns.REMARKS
        for name in sheet.header
    ):
        return None
    rows = zip(
        sheet.identifiers(roles.find("id", columns.ID)),
        sheet.labels(language),
        sheet.cells(etymon),
        strict=True,
    )
    entries = [
        Entry(name, code, WANTED, sheet.where(row), etymon=text)
        for row, (name, code, text) in enumerate(rows)
    ]
    places = {} if language is None else read_places(sheet, language)
    return Entries(entries, places, roles.used, {"data": sheet.checksum})


def codes_in(sheet: Sheet, at: int | None) -> list[tuple[Code, ...]]:
    cells, codes = sheet.labels(at), {}
    for cell in dict.fromkeys(cells):
        try:
            codes[cell] = read_codes(cell)
        except InputError as error:
            raise InputError(f"{sheet.where(cells.index(cell))}: {error}") from None
    return list(map(codes.__getitem__, cells))


def with_sets_named(source: str, entries: list[Entry], is_partial: bool) -> list[Entry]:
    """A word with a set for each morpheme becomes its morphemes, and each set gets its own name."""
    if any(len(entry.sets) > 1 for entry in entries):
        entries = [part for entry in entries for part in _morphemes(entry, is_partial)]
    given = [entry.sets[0].name if entry.sets else "" for entry in entries]
    names = set_names(source, entries)
    return [
        entry if name == old else entry._replace(sets=_renamed(entry.sets, name))
        for entry, name, old in zip(entries, names, given, strict=True)
    ]


def _renamed(codes: Sequence[Code], name: str) -> tuple[Code, ...]:
    return (codes[0]._replace(name=name), *codes[1:])


def _morphemes(entry: Entry, is_partial: bool) -> Iterator[Entry]:
    breaks = _MORPHEME_BREAK if _MORPHEME_BREAK.search(entry.form) else _GLUED_BREAK
    forms = breaks.split(entry.form) if is_partial or breaks is _MORPHEME_BREAK else []
    if len(entry.sets) < 2 or not (is_partial or len(forms) == len(entry.sets)):
        yield entry
    elif len(forms) != len(entry.sets):
        yield entry._replace(fault="it has not as many morphemes as partial cognate sets")
    else:
        rows = _MORPHEME_BREAK.split(entry.aligned)
        aligned = rows if len(rows) == len(forms) else repeat("")
        for number, (form, code, row) in enumerate(
            zip(forms, entry.sets, aligned, strict=False), 1
        ):
            yield entry._replace(id=f"{entry.id}+{number}", form=form, sets=(code,), aligned=row)


def _phonetic_first(roles: Roles, names: Sequence[str]) -> list[str]:
    return [*roles.mentioning(names, _PHONETIC), *names]


def _forms(roles: Roles, role: str, spelled: bool) -> tuple[list[str], Sequence[str]]:
    """Each row's form, from the most phonetic column, and the fault of a row that lacks it."""
    sheet = roles.sheet
    of_etyma = roles.mentioning((*columns.ETYMON, "proto"))
    transcribed = [name for name in roles.mentioning(columns.TRANSCRIPTION) if name not in of_etyma]
    transcribed = [*columns.TRANSCRIPTION, *transcribed]
    written = [*columns.REFLEX, *columns.WRITTEN]
    own = roles.mentioning(columns.REFLEX, _PHONETIC)
    order = (
        (columns.REFLEX, transcribed, written, columns.SEGMENTS)
        if spelled
        else (own, columns.SEGMENTS, transcribed, written)
    )
    best, *others = roles.candidates(role, *order) or [roles.require(role, *order)]
    roles.use(role, best)
    forms, faults = sheet.cells(best), [""] * len(sheet.rows)
    spellings = [] if spelled else roles.candidates("", written)
    for row in [row for row, form in enumerate(forms) if not form] if others else ():
        if (spare := next((at for at in others if sheet.rows[row][at]), None)) is not None:
            forms[row] = sheet.rows[row][spare]
            if spare in spellings and best not in spellings:
                faults[row] = f"it has a {sheet.header[spare]} but no {sheet.header[best]}"
    if (at := roles.find("guess", columns.GUESS)) is not None:
        # A proto-form of ours that nobody has corrected is not yet known.
        guesses = zip(forms, sheet.cells(at), strict=True)
        forms = [WANTED if guess and form == guess else form for form, guess in guesses]
    return forms, faults


def _alignments(
    roles: Roles, etyma: list[str], forms: list[str], in_pairs: bool
) -> tuple[list[str], list[str]]:
    """The rows of etyma and of forms: in columns of their own, or as gaps in the forms."""
    cells = roles.sheet.cells
    if not in_pairs:
        return cells(None), cells(roles.find("alignment", columns.ALIGNMENT))
    above = roles.find("aligned_etymon", columns.ALIGNED_ETYMON)
    below = roles.find("aligned_reflex", columns.ALIGNED_REFLEX)
    if above is None or below is None:
        spaced = (form for form in chain(etyma, forms) if GAP in form and " " in form)
        gapped = any(f" {GAP} " in f" {form} " for form in spaced)
        rows = zip(etyma, forms, strict=True)
        if gapped or all(
            " " in etymon and etymon.count(" ") == form.count(" ") for etymon, form in rows
        ):
            return etyma, forms
    return cells(above), cells(below)

"""The one way in: whatever DATA is, it becomes a `WordTable` here."""

import os
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from soundshift.errors import InputError
from soundshift.inputs import columns
from soundshift.inputs.entries import Entries
from soundshift.inputs.formats.cdial import HASHES, read_cdial
from soundshift.inputs.formats.long import is_long, read_etyma, read_long
from soundshift.inputs.formats.wide import read_wide
from soundshift.inputs.forms import FormReader, code_points
from soundshift.inputs.languages import languages_called, listing, with_places
from soundshift.inputs.limits import MOST_LANGUAGES, require_at_most
from soundshift.inputs.profiles import read_profile
from soundshift.inputs.records import Language
from soundshift.inputs.sheets.opening import read_bytes, read_sheet
from soundshift.inputs.sheets.text import decoded
from soundshift.inputs.words import WordTable
from soundshift.locations import DATA_DIR, File, data_name
from soundshift.phonology.features import foreign_symbols
from soundshift.processes import without_collecting
from soundshift.progress import say, step

type Data = File | pd.DataFrame

EXAMPLE = "example"
CDIAL = "cdial"
_EXAMPLE_PAIRS = DATA_DIR / "example" / "pairs.csv"
_EXAMPLE_FAMILY = DATA_DIR / "example-family" / "wordlist.tsv"
_NOT_CHOSEN = "its language is not among --only"


def read_words(
    data: Data,
    *,
    column: Mapping[str, str] | Sequence[str] | None = None,
    only: File | Collection[str] | None = None,
    profile: File | None = None,
    languages: Data | None = None,
    ancestor: str | None = None,
    family: bool = False,
    whole: bool = False,
    to_derive: bool = False,
) -> WordTable:
    """Read `data`. `only` need not name the `ancestor`.

    With `family`, `example` is the simulated family rather than the dialects. With `whole`, words
    are not cut into the morphemes of their partial cognate sets. With `to_derive`, etyma need no
    reflexes.
    """
    built_in = data if isinstance(data, str) and data in (EXAMPLE, CDIAL) else ""
    chosen = columns.chosen_columns(column)
    with step("Reading"), without_collecting():
        reader = FormReader(read_profile(profile) if profile else None)
        if built_in == CDIAL:
            table = read_cdial()
            table = table.only(_chosen(only, None, table.languages), _NOT_CHOSEN) if only else table
        else:
            source = _located(data, family)
            found = _entries(source, chosen, bool(profile), whole, to_derive)
            found = (
                _of_languages(found, _chosen(only, ancestor, found.languages)) if only else found
            )
            name = "table" if isinstance(data, pd.DataFrame) else built_in or data_name(data)
            require_at_most(MOST_LANGUAGES, len(found.languages), "languages", name)
            table = found.as_words(name, reader)
            table = table if to_derive and table.has_etyma else table.nonempty()
            _announce_oddities(table, reader)
        hashes, places = dict(table.hashes), table.languages
        if reader.profile:
            hashes["profile"] = reader.profile.checksum
        if languages is None and built_in == EXAMPLE and not family:
            languages = _EXAMPLE_PAIRS.with_name("languages.csv")
        if languages is not None:
            sheet = read_sheet(
                languages if isinstance(languages, pd.DataFrame) else Path(languages)
            )
            hashes["languages"], places = sheet.checksum, with_places(places, sheet)
    options: dict[str, object] = {
        "ancestor": ancestor,
        "profile": str(profile) if profile else None,
    }
    options |= {"cognates": "found"} if columns.FOUND_SETS in table.columns else {}
    options |= {"column": chosen} if chosen else {}
    options |= {"only": sorted({word.language for word in table.words})} if only else {}
    return replace(table, languages=places, hashes=hashes, options=options, built_in=built_in)


def has_changed(data: File, recorded: Mapping[str, str]) -> bool:
    """Whether the files of DATA differ from those whose checksums a run recorded."""
    if data in (EXAMPLE, CDIAL):
        return data == CDIAL and not HASHES.items() <= recorded.items()
    source = _located(data, family=False)
    assert isinstance(source, Path)
    if not _is_cldf(source):
        return read_sheet(source).checksum != recorded.get("data")
    from soundshift.inputs.formats.cldf_tables import checksums

    current = checksums(source)
    shared = current.keys() & recorded.keys()
    return not shared or any(current[name] != recorded[name] for name in shared)


def _located(data: Data, family: bool) -> Path | pd.DataFrame:
    """The table, the metadata file or the CLDF folder without one that DATA stands for."""
    if isinstance(data, pd.DataFrame):
        return data
    if isinstance(data, str) and data == EXAMPLE:
        return _EXAMPLE_FAMILY if family else _EXAMPLE_PAIRS
    if not (path := Path(data)).exists():
        raise InputError(f"There is no file {path}. DATA is {EXAMPLE}, {CDIAL} or a file's path.")
    if not path.is_dir():
        return path
    # A clone from Lexibank also has a metadata.json of another kind, beside its cldf folder.
    metadata = [*path.glob("cldf/*metadata.json")] or [*path.glob("*metadata.json")]
    if not metadata and (path / "forms.csv").exists() and not (path / "run.json").exists():
        return path
    if len(metadata) != 1:
        raise InputError(f"{path} is a folder. Name a table or a CLDF metadata file in it.")
    return metadata[0]


def _is_cldf(source: Path) -> bool:
    return source.suffix.lower() == ".json" or source.is_dir()


def _entries(
    source: Path | pd.DataFrame,
    chosen: Mapping[str, str],
    spelled: bool,
    whole: bool,
    to_derive: bool,
) -> Entries:
    if isinstance(source, Path) and _is_cldf(source):
        from soundshift.inputs.formats.cldf import read_cldf  # pycldf is slow to import.

        return read_cldf(source, chosen, spelled, whole)
    sheet = read_sheet(source)
    if to_derive and (etyma := read_etyma(sheet, chosen)):
        return etyma
    if is_long(sheet, chosen):
        return read_long(sheet, chosen, spelled, whole)
    return read_wide(sheet, chosen)


def _chosen(
    only: File | Collection[str], ancestor: str | None, languages: Mapping[str, Language]
) -> set[str]:
    """The languages of a list, or of a file with one on each line."""
    names: Collection[str]
    if isinstance(only, os.PathLike) or (isinstance(only, str) and os.path.isfile(only)):  # noqa: PTH113
        lines = decoded(Path(only), read_bytes(Path(only))).splitlines()
        names = [line for line in lines if not line.startswith("# ")]
    else:
        names = [only] if isinstance(only, str) else only
    found, unknown = set(), []
    for line in filter(str.strip, names):
        # A name may itself hold a comma.
        is_one = languages_called(line.strip(), languages.values())
        for name in (
            [line.strip()] if is_one else filter(None, re.split(r"\s*[,;\t]\s*", line.strip()))
        ):
            called = languages_called(name.strip('"'), languages.values())
            found |= {each.id for each in called}
            unknown += [] if called else [name]
    if unknown or not found:
        raise InputError(
            f"--only is neither a file nor a list of the data's languages: there is no "
            f"{listing(unknown) or 'name in it'}. "
            f"They are {listing((each.label for each in languages.values()), 60)}."
        )
    return found | {each.id for each in languages_called(ancestor or "", languages.values())}


def _of_languages(found: Entries, kept: Collection[str]) -> Entries:
    rows = [row if row.language in kept else row._replace(fault=_NOT_CHOSEN) for row in found.rows]
    return replace(
        found, rows=rows, languages={c: each for c, each in found.languages.items() if c in kept}
    )


def _announce_oddities(table: WordTable, reader: FormReader) -> None:
    if foreign := "".join(map(foreign_symbols, reader.sounds)):
        say(f"Not IPA, and kept as written: {code_points(foreign)}. Is a --profile needed?")
    cases = Counter(columns.key(code) for code in table.languages)
    if alike := [code for code in table.languages if cases[columns.key(code)] > 1]:
        say(f"These nearly equal names count as different languages: {listing(alike)}.")

"""The one way in: whatever DATA is, it becomes a Corpus or a Family here."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from soundshift.errors import InputError
from soundshift.inputs import columns
from soundshift.inputs.cdial import HASHES, read_cdial
from soundshift.inputs.forms import FormReader, code_points
from soundshift.inputs.languages import listing, with_places
from soundshift.inputs.limits import MOST_LANGUAGES, require_at_most
from soundshift.inputs.pairs import read_pairs
from soundshift.inputs.profiles import read_profile
from soundshift.inputs.sheets import Sheet, read_sheet
from soundshift.inputs.wide import read_wide
from soundshift.inputs.wordlists import read_wordlist
from soundshift.inputs.words import WordTable
from soundshift.locations import DATA_DIR, File
from soundshift.phonology.features import foreign_symbols
from soundshift.progress import say, step

type Data = File | pd.DataFrame

EXAMPLE = "example"
CDIAL = "cdial"
_EXAMPLE_PAIRS = DATA_DIR / "example" / "pairs.csv"
_EXAMPLE_FAMILY = DATA_DIR / "example-family" / "wordlist.tsv"


def is_named(data: Data, name: str) -> bool:
    """Whether DATA is this built-in name, and not a path that happens to be spelled so."""
    return isinstance(data, str) and data == name


def read_words(
    data: Data,
    *,
    column: Mapping[str, str] | Sequence[str] | None = None,
    only: File | Collection[str] | None = None,
    profile: File | None = None,
    languages: Data | None = None,
    ancestor: str | None = None,
    family: bool = False,
) -> WordTable:
    with step("Reading"):
        reader = FormReader(read_profile(profile) if profile else None)
        table = _read_format(data, reader, _EXAMPLE_FAMILY if family else _EXAMPLE_PAIRS)
        built_in = next((name for name in (EXAMPLE, CDIAL) if is_named(data, name)), "")
        if languages is None and built_in == EXAMPLE and not family:
            languages = _EXAMPLE_PAIRS.with_name("languages.csv")
        options = {"ancestor": ancestor, "profile": str(profile) if profile else None}
        table = replace(table, built_in=built_in, options=options)
        return _placed(_finished(table, reader, usable=bool(table.words)), languages)


def data_hashes(data: Data) -> Mapping[str, str]:
    """The checksums of DATA's own files, as `read_corpus` would record them."""
    if is_named(data, CDIAL):
        return HASHES
    source = _located(data, _EXAMPLE_PAIRS)
    if _is_cldf(source):
        return _read_format(data, FormReader(), _EXAMPLE_PAIRS).hashes
    return {"data": read_sheet(source).checksum}


def _read_format(data: Data, reader: FormReader, example: Path) -> WordTable:
    """Tell the format from the file's ending and its columns, and read it."""
    if is_named(data, CDIAL):
        return read_cdial()
    source = _located(data, example)
    if isinstance(source, pd.DataFrame):
        return _read_table("table", read_sheet(source), reader)
    if not _is_cldf(source):
        return _read_table(
            EXAMPLE if source == example else source.stem, read_sheet(source), reader
        )
    from soundshift.inputs.cldf import read_cldf  # pycldf is slow to import.

    folder = source.resolve().parent
    return read_cldf((folder.parent if folder.name == "cldf" else folder).name, source, reader)


def _is_cldf(source: Path | pd.DataFrame) -> bool:
    return isinstance(source, Path) and source.suffix.lower() == ".json"


def _located(data: Data, example: Path) -> Path | pd.DataFrame:
    """The table or metadata file that DATA stands for."""
    if isinstance(data, pd.DataFrame):
        return data
    path = example if is_named(data, EXAMPLE) else Path(data)
    if not path.exists():
        raise InputError(f"There is no file {path}. DATA is {EXAMPLE}, {CDIAL} or a file's path.")
    if not path.is_dir():
        return path
    metadata = [*path.glob("*metadata.json"), *path.glob("cldf/*metadata.json")]
    if len(metadata) != 1:
        raise InputError(f"{path} is a folder. Name a table or a CLDF metadata file in it.")
    return metadata[0]


def _read_table(name: str, sheet: Sheet, reader: FormReader) -> WordTable:
    require_at_most(
        MOST_LANGUAGES, len(set(sheet.cells(columns.LANGUAGE))), "languages", sheet.source
    )
    hashes = {"data": sheet.checksum}
    listed = sheet.has(columns.LANGUAGE)
    in_sets = sheet.has(columns.COGNATE_SET) or sheet.has(columns.SEGMENTS)
    in_sets |= sheet.has(columns.CONCEPT) and not sheet.has(columns.ETYMON)
    if sheet.has(columns.REFLEX) or (listed and not in_sets):
        return replace(read_pairs(name, sheet, reader), hashes=hashes)
    read = read_wordlist if listed or sheet.has(columns.SEGMENTS) else read_wide
    return replace(read(name, sheet, reader), hashes=hashes)


def _placed(found: WordTable, table: Data | None) -> WordTable:
    if table is None:
        return found
    sheet = read_sheet(table if isinstance(table, pd.DataFrame) else Path(table))
    hashes = {**found.hashes, "languages": sheet.checksum}
    return replace(found, languages=with_places(found.languages, sheet), hashes=hashes)


def _finished(found: WordTable, reader: FormReader, usable: bool) -> WordTable:
    require_at_most(MOST_LANGUAGES, len(found.languages), "languages", found.name)
    if not usable:
        first = "".join(f" {row.where}: {row.reason}." for row in found.dropped[:1])
        raise InputError(f"{found.name} has no usable row.{first}")
    if foreign := "".join(map(foreign_symbols, reader.sounds)):
        say(f"Not IPA, and kept as written: {code_points(foreign)}. Is a --profile needed?")
    cases = Counter(columns.key(code) for code in found.languages)
    if alike := [code for code in found.languages if cases[columns.key(code)] > 1]:
        say(f"These nearly equal names count as different languages: {listing(alike)}.")
    hashes = {**found.hashes, **({"profile": reader.profile.checksum} if reader.profile else {})}
    return replace(found, hashes=hashes, spelling=reader.spelling)

"""The tables of a CLDF data set, read as its metadata says: dialect, nulls, lists and types."""

import csv
import hashlib
import io
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import pycldf
from csvw.dsv import UnicodeReaderWithLineNumber
from csvw.dsv_dialects import Dialect

from soundshift.errors import InputError
from soundshift.inputs.limits import MOST_BYTES, require_at_most
from soundshift.inputs.sheets.opening import read_bytes
from soundshift.inputs.sheets.sheet import Sheet, cell_text, label, under

_USUAL_FILES = {
    "CognateTable": "cognates.csv",
    "LanguageTable": "languages.csv",
    "ParameterTable": "parameters.csv",
    "BorrowingTable": "borrowings.csv",
}


def open_dataset(source: Path) -> pycldf.Dataset:
    """From its metadata, or from a folder whose files have the standard names."""
    try:
        if source.is_dir():
            dataset = pycldf.Wordlist.from_metadata(source.absolute())
            for component, file in _USUAL_FILES.items():
                if (source / file).exists():
                    dataset.add_component(component)
        else:
            dataset = pycldf.Dataset.from_metadata(source.absolute())
        has_forms = "FormTable" in dataset
    except (ValueError, TypeError, KeyError, AttributeError, AssertionError, OSError) as error:
        raise InputError(f"{source} is not CLDF metadata: {error}") from None
    if not has_forms:
        raise InputError(f"{source} is not a CLDF word list: it has no FormTable.")
    return dataset


def checksums(source: Path) -> dict[str, str]:
    """Of the metadata and of each table, as `Table` reports them."""
    dataset = open_dataset(source)
    files = {str(table.url): Path(dataset.directory) / str(table.url) for table in dataset.tables}
    files |= {} if source.is_dir() else {source.name: source}
    found = {name: path for name, path in files.items() if any(path.parent.glob(f"{path.name}*"))}
    return {name: hashlib.sha256(_content(path)).hexdigest() for name, path in found.items()}


class Table:
    """One table, whose columns go by their CLDF terms or by their names.

    Only the columns that are asked for are parsed, and each distinct cell once.
    """

    def __init__(self, dataset: pycldf.Dataset, component: str) -> None:
        self._dataset, self._table = dataset, dataset[component]
        self.file = str(self._table.url)
        dialect = self._table.dialect or dataset.tablegroup.dialect or Dialect(commentPrefix=None)
        content = _content(Path(dataset.directory) / self.file)
        try:
            text = io.StringIO(content.decode(dialect.python_encoding).lstrip("\ufeff"), newline="")
            with UnicodeReaderWithLineNumber(text, dialect=dialect) as reader:
                rows = (row for row in reader if any(map(str.strip, row[1])))
                declared = [column.header for column in self._table.tableSchema.columns]
                header = next(rows, (0, declared))[1] if dialect.header else declared
                self.sheet = under(
                    header, rows, self.file, hashlib.sha256(content).hexdigest(), "line"
                )
        except (UnicodeDecodeError, csv.Error) as error:
            raise InputError(f"{self.file} is not as its metadata describes it: {error}.") from None

    def find(self, *names: str) -> int | None:
        declared = (self._dataset.get((self._table, name)) for name in names)
        return self.sheet.find([*(column.header for column in declared if column), *names])

    def require(self, name: str) -> int:
        at = self.find(name)
        declared = self._dataset.get((self._table, name))
        return self.sheet.require([declared.header if declared else name]) if at is None else at

    def values(self, at: int | None, like: tuple[Table, int] | None = None) -> list[Any]:
        """A column's values. A reference is read `like` the column that it refers to."""
        table, place = like or (self, at)
        column = None if place is None else table._table.get_column(table.sheet.header[place])
        cells = self.sheet.cells(at)
        parsed = {cell: _parsed(column, cell.strip()) for cell in set(cells)}
        return list(map(parsed.__getitem__, cells))

    def texts(self, at: int | None, like: tuple[Table, int] | None = None) -> list[str]:
        return [
            value if type(value) is str else cell_text(value) for value in self.values(at, like)
        ]

    def labels(self, at: int | None, like: tuple[Table, int] | None = None) -> list[str]:
        return list(map(label, self.texts(at, like)))

    def parsed(self, *places: int | None) -> Sheet:
        """A sheet in which these columns have their values, as text."""
        texts = {at: self.labels(at) for at in places if at is not None}
        filled = [texts.get(at) or self.sheet.cells(at) for at in range(len(self.sheet.header))]
        return replace(self.sheet, rows=list(zip(*filled, strict=True)))

    def separator(self, at: int) -> str:
        column = self._table.get_column(self.sheet.header[at])
        return (column and column.inherit("separator")) or " "


def _parsed(column: Any, cell: str) -> Any:
    """A cell that breaks its column's rules is left as text, for the code that uses it to judge."""
    try:
        return column.read(cell) if column else cell
    except ValueError:
        return None if cell in column.inherit_null() else cell


def _content(path: Path) -> bytes:
    zipped = path.with_name(f"{path.name}.zip")
    if path.exists() or not zipped.exists():
        return read_bytes(path)
    try:
        archive = zipfile.ZipFile(io.BytesIO(read_bytes(zipped)))
        member = next(each for each in archive.infolist() if each.filename.endswith(path.name))
        require_at_most(MOST_BYTES, member.file_size, "bytes when unpacked", str(zipped))
        return archive.read(member)
    except zipfile.BadZipFile, StopIteration:
        raise InputError(f"{zipped} is not a zip file that holds {path.name}.") from None

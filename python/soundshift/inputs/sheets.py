"""A CSV, TSV or xlsx file, or a DataFrame, as rows of text that know their line numbers."""

import csv
import hashlib
import io
import unicodedata
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from statistics import median_low

import pandas as pd

from soundshift.errors import InputError
from soundshift.inputs import columns
from soundshift.inputs.limits import MOST_BYTES, MOST_CELLS, MOST_ROWS, require_at_most

_HEADER_WITHIN = 50
_COMMENT = ("#", "@")
_PLAIN = {
    **{full_width: full_width - 0xFEE0 for full_width in range(0xFF01, 0xFF5F)},
    **dict.fromkeys(map(ord, "\0\u00ad\u200b\u200e\u200f\u2060\ufeff")),
}
Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Sheet:
    """The rows below a header, without comments and empty rows. All are as wide as the header."""

    source: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    lines: Sequence[int]
    checksum: str
    unit: str = "line"

    def where(self, row: int) -> str:
        return f"{self.source}, {self.unit} {self.lines[row]}"

    def find(self, names: Sequence[str]) -> int | None:
        """The position of the first of these columns that the sheet has."""
        keys = [columns.key(name) for name in self.header]
        for name in map(columns.key, names):
            if keys.count(name) > 1:
                raise InputError(f"{self.source} has two columns named {name}. Rename one.")
            if name in keys:
                return keys.index(name)
        return None

    def has(self, names: Sequence[str]) -> bool:
        return self.find(names) is not None

    def cells(self, names: Sequence[str]) -> list[str]:
        """A column's cells, which are all empty if there is no such column."""
        at = self.find(names)
        return [""] * len(self.rows) if at is None else [row[at] for row in self.rows]

    def labels(self, names: Sequence[str]) -> list[str]:
        """A column of names or IDs, in which composed and decomposed letters are the same."""
        return [label(cell) for cell in self.cells(names)]

    def require(self, *wanted: Sequence[str]) -> None:
        if missing := [names[0] for names in wanted if not self.has(names)]:
            raise InputError(
                f"{self.source} has no column named {' or '.join(missing)}. "
                f"Its columns are: {', '.join(self.header[:20])}."
            )

    def identifiers(self, names: Sequence[str]) -> list[str]:
        """A different ID for each row: the sheet's own, or else the row's number from 1."""
        own = self.labels(names)
        if not any(own):
            return [str(number + 1) for number in range(len(own))]
        first: dict[str, int] = {}
        for row, name in enumerate(own):
            if first.setdefault(name or f"row-{row + 1}", row) != row:
                raise InputError(
                    f"{self.where(row)}: the ID {name} is repeated from {self.unit} "
                    f"{self.lines[first[name]]}. Give each row its own ID."
                )
        return list(first)


def label(cell: str) -> str:
    if cell.isascii() and cell.isprintable():
        return cell
    return unicodedata.normalize("NFC", " ".join(cell.translate(_PLAIN).split()))


def read_sheet(source: Path | pd.DataFrame) -> Sheet:
    if isinstance(source, pd.DataFrame):
        return _frame_sheet(source)
    content = read_bytes(source)
    in_workbook = source.suffix.lower() in {".xlsx", ".xlsm"}
    rows = _workbook_rows(source, content) if in_workbook else _text_rows(source, content)
    checksum = hashlib.sha256(content).hexdigest()
    return _below_header(source.name, rows, checksum, "row" if in_workbook else "line")


def read_bytes(path: Path) -> bytes:
    try:
        require_at_most(MOST_BYTES, path.stat().st_size, "bytes", str(path))
        with path.open("rb") as file:
            return file.read(MOST_BYTES)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def _frame_sheet(frame: pd.DataFrame) -> Sheet:
    require_at_most(MOST_ROWS, len(frame), "rows", "The DataFrame")
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    cells = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    rows = [[_text(cell) for cell in row] for row in [list(frame.columns), *cells]]
    checksum = hashlib.sha256(repr(rows).encode()).hexdigest()
    return _below_header("The DataFrame", enumerate(rows), checksum, "row")


def _text(cell: object) -> str:
    if isinstance(cell, list | tuple):
        return " ".join(map(str, cell))
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else str(cell).strip()


def _workbook_rows(path: Path, content: bytes) -> Iterator[Row]:
    """The rows of the first worksheet that names known columns, or else of the first."""
    import openpyxl

    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist())
        require_at_most(MOST_BYTES, unpacked, "bytes when unpacked", str(path))
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    except zipfile.BadZipFile, KeyError, SyntaxError:
        raise InputError(f"{path} is not an xlsx workbook. Save it again as one.") from None

    def rows(sheet: openpyxl.worksheet.worksheet.Worksheet) -> Iterator[Row]:
        sheet.reset_dimensions()  # Some programs record a wrong size, which would hide rows.
        return enumerate(([_text(cell) for cell in row] for row in sheet.values), start=1)

    for sheet in book.worksheets:
        if any(_names_known_columns(cells) for _, cells in islice(rows(sheet), _HEADER_WITHIN)):
            return rows(sheet)
    return rows(book.worksheets[0])


def _text_rows(path: Path, content: bytes) -> Iterator[Row]:
    line_ends = max(content.count(b"\n"), content.count(b"\r"))
    require_at_most(MOST_ROWS, line_ends - 1, "rows", str(path))
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{path}, line {line}: this is not UTF-8 text. Save the table as CSV UTF-8 or as xlsx."
        ) from None
    delimiter = _delimiter(text)
    require_at_most(MOST_CELLS, text.count(delimiter), "cells", str(path))
    # LingPy and EDICTOR do not quote, so a quotation mark in their files may stay open.
    tabs = delimiter == "\t"
    reader = csv.reader(
        io.StringIO(text, newline=None),
        delimiter=delimiter,
        quoting=csv.QUOTE_NONE if tabs else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=True,
    )
    tidy = _unquoted if tabs and '"' in text else str.strip
    line = 1
    try:
        for cells in reader:
            yield line, list(map(tidy, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: {error}. Check its quotation marks.") from None


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    quoted = len(cell) > 1 and cell[0] == cell[-1] == '"'
    return cell[1:-1].replace('""', '"').strip() if quoted else cell


def _delimiter(text: str) -> str:
    """The separator that most lines have most of. Tabs win, since no cell holds one."""
    lines = [line for line in text[:100_000].splitlines() if line.strip() and line[0] not in "#@"]
    for mark in "\t;,|":
        if any(mark in line and _names_known_columns(line.split(mark)) for line in lines[:20]):
            return mark
    usual = {mark: median_low([line.count(mark) for line in lines] or [0]) for mark in "\t;,|"}
    return "\t" if usual["\t"] else max(usual, key=usual.__getitem__)


def _names_known_columns(cells: Sequence[str]) -> bool:
    return len(columns.KNOWN.intersection(map(columns.key, cells[:_HEADER_WITHIN]))) > 1


def _below_header(source: str, rows: Iterator[Row], checksum: str, unit: str) -> Sheet:
    filled = (row for row in rows if any(row[1]) and not _is_comment(row[1]))
    top = list(islice(filled, _HEADER_WITHIN))
    if not top:
        raise InputError(f"{source} is empty.")
    at = _header_position([cells for _, cells in top])
    header = top[at][1]
    width = len(header)
    # A form may begin with `#`, but an ID or a language does not.
    labels_first = columns.key(header[0]) in (*columns.ROW_LABEL, *columns.LANGUAGE)
    body: list[list[str]] = []
    lines = []
    for line, cells in chain(top[at + 1 :], filled):
        if cells == header or (labels_first and cells[0].startswith("#")):
            continue
        if len(cells) != width:
            if any(cells[width:]):
                raise InputError(
                    f"{source}, {unit} {line}: there are {len(cells)} cells, but the header has "
                    f"{width}. Put quotation marks around a cell that holds the separator."
                )
            require_at_most(MOST_CELLS, width * len(body), "cells", source)
            cells = cells[:width] + [""] * (width - len(cells))
        body.append(cells)
        lines.append(line)
    require_at_most(MOST_ROWS, len(body), "rows", source)
    if not body:
        raise InputError(f"{source} has no rows below its header.")
    return Sheet(source, [label(name) for name in header], body, lines, checksum, unit)


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith(_COMMENT) and not any(cells[1:])


def _header_position(top: list[list[str]]) -> int:
    """The first row that names known columns, or else the first that fills the table's width."""
    widths = [sum(map(bool, cells)) for cells in top]
    full = max(max(widths) - 1, min(max(widths), 2))
    for at, cells in enumerate(top):
        labelled = widths[at] > 2 and columns.key(cells[0]) in columns.KNOWN
        if _names_known_columns(cells) or (labelled and not cells[0].startswith(_COMMENT)):
            return at
    return next(at for at, width in enumerate(widths) if width >= full)

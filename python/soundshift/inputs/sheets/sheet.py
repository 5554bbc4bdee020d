"""Rows of text under a header, which know their line numbers."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from soundshift.errors import InputError
from soundshift.inputs import columns
from soundshift.inputs.limits import MOST_CELLS, MOST_ROWS

HEADER_WITHIN = 50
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

    def find(self, names: Iterable[str]) -> int | None:
        """The position of the first of these columns that the sheet has."""
        keys = [columns.key(name) for name in self.header]
        for name in map(columns.key, names):
            if keys.count(name) > 1:
                raise InputError(f"{self.source} has two columns named {name}. Rename one.")
            if name in keys:
                return keys.index(name)
        return None

    def require(self, names: Sequence[str], advice: str = "") -> int:
        if (at := self.find(names)) is None:
            raise InputError(
                f"{self.source} has no column named {names[0]}. "
                f"Its columns are: {', '.join(self.header[:20])}.{advice}"
            )
        return at

    def cells(self, at: int | None) -> list[str]:
        """A column's cells, which are all empty if there is no such column."""
        return [""] * len(self.rows) if at is None else [row[at] for row in self.rows]

    def labels(self, at: int | None) -> list[str]:
        """A column of names or IDs, in which composed and decomposed letters are the same."""
        cells = self.cells(at)
        tidy = {cell: label(cell) for cell in set(cells)}
        return list(map(tidy.__getitem__, cells))

    def identifiers(self, at: int | None) -> list[str]:
        """A different ID for each row: the sheet's own, or else the row's number from 1."""
        own = list(map(label, self.cells(at)))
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


def cell_text(cell: object) -> str:
    if isinstance(cell, list | tuple):
        return " ".join(map(cell_text, cell))
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else str(cell).strip()


def names_known_columns(cells: Sequence[str]) -> bool:
    return len(columns.KNOWN.intersection(map(columns.key, cells[:HEADER_WITHIN]))) > 1


def below_header(source: str, rows: Iterable[Row], checksum: str, unit: str) -> Sheet:
    """The sheet under the header, which a title or comments may precede."""
    filled = (row for row in rows if any(row[1]) and not _is_comment(row[1]))
    top = list(islice(filled, HEADER_WITHIN))
    if not top:
        raise InputError(f"{source} is empty.")
    at = _header_position([cells for _, cells in top])
    sheet = under(top[at][1], chain(top[at + 1 :], filled), source, checksum, unit)
    if not sheet.rows:
        raise InputError(f"{source} has no rows below its header.")
    return sheet


def under(header: list[str], rows: Iterable[Row], source: str, checksum: str, unit: str) -> Sheet:
    width = len(header)
    most = min(MOST_ROWS, MOST_CELLS // width)
    body: list[list[str]] = []
    lines = []
    for line, cells in rows:
        if cells == header or (cells[0][:1] == "#" and _is_prose(cells, width)):
            continue
        if len(cells) != width:
            if any(cells[width:]):
                raise InputError(
                    f"{source}, {unit} {line}: there are {len(cells)} cells, but the header has "
                    f"{width}. Put quotation marks around a cell that holds the separator."
                )
            cells = cells[:width] + [""] * (width - len(cells))
        body.append(cells)
        lines.append(line)
        if len(body) > most:
            limit = f"{MOST_ROWS:,} rows" if most == MOST_ROWS else f"{MOST_CELLS:,} cells"
            raise InputError(f"{source} passes the limit of {limit}.")
    return Sheet(source, [label(name) for name in header], body, lines, checksum, unit)


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith(_COMMENT) and not any(cells[1:])


def _is_prose(cells: list[str], width: int) -> bool:
    """Whether a line that starts with `#` is a comment that happens to hold separators."""
    return cells[0].startswith(("#@", "##")) or len(cells) != width or cells[0][1:2] == " "


def _header_position(top: list[list[str]]) -> int:
    """The first row that names known columns, or else the first that fills the table's width."""
    widths = [sum(map(bool, cells)) for cells in top]
    full = max(max(widths) - 1, min(max(widths), 2))
    first = next(at for at, width in enumerate(widths) if width >= full)
    for at, cells in enumerate(top):
        labelled = widths[at] > 2 and columns.key(cells[0]) in columns.KNOWN
        # Further down a wide table, `word` or `village` in the first column is a concept.
        labelled &= at <= first + 2 and not cells[0].startswith(_COMMENT)
        if names_known_columns(cells) or labelled:
            return at
    return first

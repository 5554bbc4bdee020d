"""The rows of a text file, whatever divides its cells."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path
from statistics import median_low

from soundshift.errors import InputError
from soundshift.inputs.limits import MOST_CELLS, MOST_ROWS, require_at_most
from soundshift.inputs.sheets.sheet import Row, names_known_columns
from soundshift.storage.tables import unguard

# LingPy appends its alignments, distances and scorers in blocks such as <msa id="1"> … </msa>.
_BLOCK = re.compile(
    r"^<(msa|dst|json|scorer|taxa|tre|csv)\b[^\n]*>\s*$.*?(?:^</\1>|\Z)", re.M | re.S
)
# A cell that a spreadsheet quoted, for the tabs or else the line breaks in it.
_QUOTED = re.compile(r'(?<![^\t\r\n])"(?:(?:[^"\t]|"")*+|(?:[^"\r\n]|"")*+)"(?![^\t\r\n])')
_OPEN_QUOTE = re.compile(r'(?<![^\t\r\n]) *"')
_GUARD = re.compile("'[-=+@]")


def decoded(path: Path, content: bytes) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{path}, line {line}: this is not UTF-8 text. Save it as UTF-8; a table may also be "
            "saved as xlsx."
        ) from None


def text_rows(path: Path, content: bytes) -> Iterator[Row]:
    line_ends = max(content.count(b"\n"), content.count(b"\r"))
    require_at_most(MOST_ROWS, line_ends - 1, "rows", str(path))
    text = decoded(path, content)
    if "\n<" in text:
        text = _BLOCK.sub(lambda block: "\n" * block[0].count("\n"), text)
    delimiter = _delimiter(text)
    require_at_most(MOST_CELLS, text.count(delimiter) + line_ends, "cells", str(path))
    # LingPy and EDICTOR do not quote, so a quotation mark in their files may stay open.
    bare = delimiter == "\t" and '"' in text and bool(_OPEN_QUOTE.search(_QUOTED.sub("", text)))
    reader = csv.reader(
        io.StringIO(text, newline=None),
        delimiter=delimiter,
        quoting=csv.QUOTE_NONE if bare else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=True,
    )
    tidy = _unquoted if bare else str.strip
    is_guarded = _GUARD.search(text)  # as the tables that we write are
    line = 1
    try:
        for cells in reader:
            yield line, list(map(unguard, map(tidy, cells)) if is_guarded else map(tidy, cells))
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
        if any(mark in line and names_known_columns(line.split(mark)) for line in lines[:20]):
            return mark
    usual = {mark: median_low([line.count(mark) for line in lines] or [0]) for mark in "\t;,|"}
    return "\t" if usual["\t"] else max(usual, key=usual.__getitem__)

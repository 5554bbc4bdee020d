"""The rows of an xlsx workbook, as its author sees them."""

import io
import re
import unicodedata
import zipfile
from collections.abc import Iterator
from functools import cache, reduce
from itertools import chain
from pathlib import Path
from xml.etree import ElementTree

import python_calamine as calamine

from soundshift.errors import InputError
from soundshift.inputs.languages import listing
from soundshift.inputs.limits import MOST_BYTES, MOST_CELLS, require_at_most
from soundshift.inputs.sheets.sheet import HEADER_WITHIN, Row, cell_text, names_known_columns
from soundshift.progress import say

_FILLED_CELL = re.compile(rb'[<:]c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>')
_ESCAPE = re.compile(r"_x(00[01][0-9A-Fa-f])_")  # Excel's way to write a line break or a tab.


def workbook_rows(path: Path, content: bytes) -> Iterator[Row]:
    """The rows of the first visible sheet that names known columns, or else of the fullest."""
    try:
        book = calamine.CalamineWorkbook.from_filelike(_vetted(path, content))
        visible = [
            book.get_sheet_by_name(each.name, load_merged_cells=True)
            for each in book.sheets_metadata
            if each.visible == calamine.SheetVisibleEnum.Visible
            and each.typ == calamine.SheetTypeEnum.WorkSheet
        ]
    except zipfile.BadZipFile, calamine.CalamineError, SyntaxError:
        raise InputError(f"{path} is not an xlsx workbook. Save it again as one.") from None
    filled = [sheet for sheet in visible if sheet.height]
    if not filled:
        raise InputError(f"{path} has no visible sheet with anything on it.")
    headed = (s for s in filled if any(map(names_known_columns, _cells(s, HEADER_WITHIN))))
    sheet = next(headed, None) or max(filled, key=lambda each: each.height * each.width)
    if others := [each.name for each in filled if each is not sheet]:
        say(f"Of {path.name}, the sheet {sheet.name} is read, and not {listing(others)}.")
    rows = _cells(sheet)
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        if top < len(rows) and left < len(rows[top]):
            is_title = top == bottom and sum(map(bool, rows[top])) == 1
            for row in [] if is_title else rows[top : bottom + 1]:
                row[left : right + 1] = [rows[top][left]] * len(row[left : right + 1])
    margin = sheet.start[1] if sheet.start else 0
    return enumerate((row[margin:] for row in rows), start=1)


def _cells(sheet: calamine.CalamineSheet, most: int | None = None) -> list[list[str]]:
    rows = sheet.to_python(skip_empty_area=False, nrows=most, preserve_errors=True)
    return [list(map(_text, row)) for row in rows]


def _text(cell: object) -> str:
    if isinstance(cell, str) and "_x" in cell:
        cell = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), cell)
    return cell.value if isinstance(cell, calamine.CellError) else cell_text(cell)


def _vetted(path: Path, content: bytes) -> io.BytesIO:
    """The workbook, held to the limits before it is parsed, with raised letters written as such."""
    archive, rewritten = zipfile.ZipFile(io.BytesIO(content)), io.BytesIO()
    unpacked = sum(part.file_size for part in archive.infolist())
    require_at_most(MOST_BYTES, unpacked, "bytes when unpacked", str(path))
    with zipfile.ZipFile(rewritten, "w") as copy:
        for name in dict.fromkeys(archive.namelist()):
            part = archive.read(name)
            if "worksheets/" in name:
                require_at_most(MOST_CELLS, _extent(part), "cells", str(path))
            has_text = "worksheets/" in name or "sharedstrings" in name.lower()
            copy.writestr(name, _raised(part) if has_text and b"vertAlign" in part else part)
    rewritten.seek(0)
    return rewritten


def _extent(sheet: bytes) -> int:
    """The cells of the rectangle that holds the filled ones. A reader makes room for them all."""
    letters, rows = set(), 0
    for cell in _FILLED_CELL.finditer(sheet):
        letters.add(cell[1])
        rows = max(rows, int(cell[2]))
    numbers = (reduce(lambda n, letter: 26 * n + letter - 64, name, 0) for name in letters)
    return rows * max(numbers, default=0)


def _raised(part: bytes) -> bytes:
    root = ElementTree.fromstring(part)
    for run in root.iterfind(".//{*}r"):
        shift, text = run.find("{*}rPr/{*}vertAlign"), run.find("{*}t")
        if shift is not None and text is not None and text.text:
            text.text = text.text.translate(_shifted(shift.get("val", "")))
    return ElementTree.tostring(root)


@cache
def _shifted(position: str) -> dict[int, str]:
    """Each character's form in `superscript` or `subscript`, where Unicode has one."""
    tag = f"<{position.removesuffix('script')}> "
    codes = chain(
        range(0xB2, 0xBA), range(0x2B0, 0x2E5), range(0x1D2C, 0x1DC0), range(0x2070, 0x208F)
    )
    plain = {chr(code): unicodedata.decomposition(chr(code)) for code in codes}
    found = {
        int(of.removeprefix(tag), 16): sign for sign, of in plain.items() if of.startswith(tag)
    }
    return found | ({ord("ʔ"): "ˀ"} if position == "superscript" else {})

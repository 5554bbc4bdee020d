"""A sheet from a file or a DataFrame."""

import hashlib
from pathlib import Path

import pandas as pd

from soundshift.errors import InputError
from soundshift.inputs.limits import MOST_BYTES, MOST_CELLS, MOST_ROWS, require_at_most
from soundshift.inputs.sheets.sheet import Sheet, below_header, cell_text
from soundshift.inputs.sheets.text import text_rows

_OTHER_WORKBOOKS = {".xls", ".xlsb", ".ods", ".numbers"}


def read_sheet(source: Path | pd.DataFrame) -> Sheet:
    if isinstance(source, pd.DataFrame):
        return _frame_sheet(source)
    content, ending = read_bytes(source), source.suffix.lower()
    checksum = hashlib.sha256(content).hexdigest()
    if ending in _OTHER_WORKBOOKS:
        raise InputError(
            f"{source} is a workbook of another kind. Save it as xlsx or as CSV UTF-8."
        )
    if ending in {".xlsx", ".xlsm"}:
        from soundshift.inputs.sheets.workbook import workbook_rows

        return below_header(source.name, workbook_rows(source, content), checksum, "row")
    return below_header(source.name, text_rows(source, content), checksum, "line")


def read_bytes(path: Path, most: int = MOST_BYTES) -> bytes:
    try:
        require_at_most(most, path.stat().st_size, "bytes", str(path))
        with path.open("rb") as file:
            return file.read(most)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def _frame_sheet(frame: pd.DataFrame) -> Sheet:
    require_at_most(MOST_ROWS, len(frame), "rows", "The DataFrame")
    require_at_most(MOST_CELLS, frame.size, "cells", "The DataFrame")
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    cells = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    rows = [[cell_text(cell) for cell in row] for row in [list(frame.columns), *cells]]
    checksum = hashlib.sha256(repr(rows).encode()).hexdigest()
    return below_header("The DataFrame", enumerate(rows), checksum, "row")

"""Tidy CSV files whose text stays text in a spreadsheet."""

import re
from collections.abc import Collection
from pathlib import Path

import pandas as pd

# Gapped forms (`- a b`) and plain numbers stay as they are: neither can call a function or reach
# another program, and R and pandas must get them unchanged.
_FORMULA = r"'*(?![-+]?[\d.]+$)(?!-(?: [^(|!=]*)?$)\s*[-=+@]"
_NEEDS_GUARD = re.compile(_FORMULA)
_GUARD = re.compile(f"^'(?={_FORMULA})")


def write_table(table: pd.DataFrame, path: Path) -> None:
    """Write a table, with an apostrophe before any text that a spreadsheet would run."""
    guarded = table.rename(columns=_guard)
    for name in guarded.select_dtypes(exclude=["number", "bool"]):
        column = guarded[name].astype(object)
        risky = {text: safe for text in column.dropna().unique() if (safe := _guard(text)) != text}
        if risky:
            guarded[name] = column.map(risky).fillna(column)
    guarded.to_csv(path, index=False, lineterminator="\n", float_format="%.8g", encoding="utf-8")


def read_table(path: Path, numeric: Collection[str] = ()) -> pd.DataFrame:
    """Read what `write_table` wrote. Columns are text, unless named in `numeric`."""
    table = pd.read_csv(path, dtype=str, keep_default_na=False, encoding="utf-8")
    for name in table:
        if name in numeric:
            table[name] = pd.to_numeric(table[name].mask(table[name] == ""))
        elif table[name].str.startswith("'").any():
            table[name] = table[name].map(_unguard)
    return table.rename(columns=_unguard)


def _guard(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    text = cell.replace("\r", "\n")  # the CSV writer would leave it unquoted, to start a row
    return f"'{text}" if _NEEDS_GUARD.match(text) else text


def _unguard(cell: str) -> str:
    return _GUARD.sub("", cell)

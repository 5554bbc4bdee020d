"""Tidy CSV files whose text stays text in a spreadsheet."""

import csv
import re
from collections.abc import Collection
from pathlib import Path

import numpy as np
import pandas as pd

Table = pd.DataFrame

# Gapped forms (`- a b`) and plain numbers stay as they are: neither can call a function or reach
# another program, and R and pandas must get them unchanged.
_FORMULA = r"'*(?![-+]?[\d.]+$)(?!-(?: [^(|!=]*)?$)\s*[-=+@]"
_NEEDS_GUARD = re.compile(_FORMULA)
_GUARD = re.compile(f"^'(?={_FORMULA})")


def write_table(table: pd.DataFrame, path: Path) -> None:
    """Write a table, with an apostrophe before any text that a spreadsheet would run."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=_separator(path), lineterminator="\n")
        writer.writerow(map(_guard, table.columns))
        writer.writerows(zip(*(_cells(column) for _, column in table.items()), strict=True))


def read_table(path: Path, numeric: Collection[str] = ()) -> pd.DataFrame:
    """Read what `write_table` wrote. Columns are text, unless named in `numeric`."""
    table = pd.read_csv(
        path, sep=_separator(path), dtype=str, keep_default_na=False, encoding="utf-8"
    )
    for name in table:
        if name in numeric:
            table[name] = pd.to_numeric(table[name].mask(table[name] == ""))
        elif table[name].str.startswith("'").any():
            table[name] = table[name].map(unguard)
    return table.rename(columns=unguard)


def _separator(path: Path) -> str:
    return "\t" if path.suffix == ".tsv" else ","


def _cells(column: pd.Series) -> list[object]:
    """Each distinct value is formatted once, which is several times faster than `to_csv`."""
    codes, values = pd.factorize(column)
    formatted = map("{:.8g}".format if column.dtype.kind == "f" else _guard, values.tolist())
    return np.array([*formatted, ""], dtype=object)[codes].tolist()  # a missing value has code -1


def _guard(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    text = cell.replace("\r", "\n")  # the CSV writer would leave it unquoted, to start a row
    return f"'{text}" if _NEEDS_GUARD.match(text) else text


def unguard(cell: str) -> str:
    return _GUARD.sub("", cell)

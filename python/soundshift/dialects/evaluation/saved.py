"""A finished comparison, as `compare` returns it and as it is read back from its folder."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import pandas as pd

from soundshift.errors import InputError
from soundshift.storage.folder import Record, read_record
from soundshift.storage.tables import read_table

TABLE_FILE, NULL_FILE = "comparison.csv", "comparison_null.csv"


@dataclass(frozen=True, eq=False)
class Comparison:
    """`null` is like `table`, with language labels shuffled. `details` is as in `run.json`."""

    table: pd.DataFrame
    null: pd.DataFrame
    details: Record

    @property
    def recommendation(self) -> str:
        return self.details["recommendation"]

    @property
    def null_check(self) -> str:
        return self.details["null_check"]


def load_comparison(folder: str | PathLike[str]) -> Comparison:
    """Open a saved comparison. One whose tables were changed since is refused."""
    folder = Path(folder)
    if (command := read_record(folder)["command"]) != "compare":
        raise InputError(f"{folder} holds the results of `soundshift {command}`, not a comparison.")
    details = read_record(folder, [TABLE_FILE, NULL_FILE])
    return Comparison(_read(folder / TABLE_FILE), _read(folder / NULL_FILE), details)


def _read(path: Path) -> pd.DataFrame:
    table = read_table(path, ["K", "loss", "se", "difference", "difference_se"])
    return table.astype({"K": "Int64"}).assign(recommended=table["recommended"] == "True")

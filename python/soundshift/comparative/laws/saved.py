"""The results of `laws`, as returned and as read back from their folder."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from soundshift.errors import InputError
from soundshift.locations import File
from soundshift.storage.folder import Record, read_record, replacing
from soundshift.storage.tables import read_table, write_table

_TEXT = "laws.txt"
# Each table, with its columns of numbers.
_TABLES = {
    "laws": ("order", "applies", "exceptions", "confirmed"),
    "derived": ("errors",),
    "scores": ("laws", "words", "exact", "exact_without_laws", "errors", "errors_without_laws"),
    "order": ("first", "second", "words"),
    "shared": ("count",),
    "dropped": (),
}
LAW_FILES = (_TEXT, *(f"{name}.csv" for name in _TABLES))


@dataclass(frozen=True, eq=False)
class Laws:
    """Each table is the CSV file of its name. `text` is `laws.txt`, and `details` is `run.json`."""

    text: str
    laws: pd.DataFrame
    derived: pd.DataFrame
    scores: pd.DataFrame
    order: pd.DataFrame
    shared: pd.DataFrame
    dropped: pd.DataFrame
    details: Record

    def write(self, folder: Path) -> None:
        with replacing(folder, "laws", self.details) as draft:
            (draft / _TEXT).write_text(self.text, encoding="utf-8")
            for name in _TABLES:
                write_table(getattr(self, name), draft / f"{name}.csv")


def load_laws(folder: File) -> Laws:
    """Open the results of `soundshift laws`. `laws.txt` may have been edited since."""
    folder = Path(folder)
    if (found := read_record(folder)["command"]) != "laws":
        raise InputError(f"{folder} holds the results of `soundshift {found}`, not `laws`.")
    details = read_record(folder, LAW_FILES[1:])
    text = (folder / _TEXT).read_text("utf-8", "replace") if (folder / _TEXT).is_file() else ""
    tables = {
        name: read_table(folder / f"{name}.csv", numeric) for name, numeric in _TABLES.items()
    }
    return Laws(text, **tables, details=details)

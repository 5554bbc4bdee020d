"""The folders that checks and reports read, and whose results they join rather than replace."""

from collections.abc import Collection, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TypeVar

import pandas as pd

from soundshift.errors import InputError
from soundshift.storage.folder import RECORD, check_destination, extending, read_record, replacing
from soundshift.storage.tables import write_table

Files = Mapping[Path, bytes | pd.DataFrame]
Folder = str | PathLike[str]
Result = TypeVar("Result")


def distinct[Result](sources: Sequence[Result | Folder]) -> list[Result | Path]:
    """Results and their folders, in order. One that is given twice is kept once."""
    if not sources:
        raise InputError("Name at least one folder of results.")
    found: dict[object, Result | Path] = {}
    for source in sources:
        if isinstance(source, str | PathLike):
            found.setdefault(Path(source).resolve(), Path(source))
        else:
            found.setdefault(id(source), source)
    return list(found.values())


def check_writable(folder: Path, command: str, names: Collection[str]) -> None:
    check_destination(folder, _owner(folder, command), names)


def publish(folder: Path, command: str, files: Files) -> None:
    """Add the files to the results in `folder`, or make them a results folder of their own."""
    joins = _owner(folder, command) != command
    with extending(folder) if joins else replacing(folder, command, {}) as draft:
        for name, content in files.items():
            (draft / name).parent.mkdir(exist_ok=True)
            if isinstance(content, bytes):
                (draft / name).write_bytes(content)
            else:
                write_table(content, draft / name)


def _owner(folder: Path, command: str) -> str:
    return read_record(folder)["command"] if (folder / RECORD).exists() else command

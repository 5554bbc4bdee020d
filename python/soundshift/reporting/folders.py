"""The folders that checks and reports read, and whose results they join rather than replace."""

from collections.abc import Collection, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TypeVar

import pandas as pd

from soundshift.errors import InputError
from soundshift.storage.folder import (
    RECORD,
    check_destination,
    extending,
    read_record,
    replacing,
)
from soundshift.storage.showing import note_shown
from soundshift.storage.tables import write_table

Files = Mapping[Path, bytes | pd.DataFrame]
_VIEWS = ("ppc", "report")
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


def folders_of(sources: Sequence[object]) -> list[Path]:
    """The folders that results were given as, or were saved in."""
    found = (each if isinstance(each, Path) else getattr(each, "folder", None) for each in sources)
    return [folder for folder in dict.fromkeys(found) if folder]


def check_writable(
    folder: Path, command: str, names: Collection[str], shown: Sequence[Path]
) -> None:
    """A page or a figure must not lie among results that it does not show."""
    owner = _owner(folder, command)
    if owner not in _VIEWS and folder.resolve() not in {each.resolve() for each in shown}:
        raise InputError(
            f"{folder} holds other results, of `soundshift {owner}`, and what `{command}` writes "
            "would pass for theirs. Choose another --out."
        )
    check_destination(folder, owner, names)


def publish(folder: Path, command: str, files: Files, shown: Sequence[Path] = ()) -> None:
    """Add the files to the results in `folder`, or make them a results folder of their own.

    They are marked as outdated when the results in any of the folders `shown` are replaced.
    """
    joins = _owner(folder, command) != command
    with extending(folder) if joins else replacing(folder, command, {}) as draft:
        for name, content in files.items():
            (draft / name).parent.mkdir(exist_ok=True)
            if isinstance(content, bytes):
                (draft / name).write_bytes(content)
            else:
                write_table(content, draft / name)
    # In a fit's own folder, the table of checks is of that fit alone.
    names = [name.as_posix() for name in files if not joins or name != Path("ppc.csv")]
    for source in shown:
        if source.resolve() != folder.resolve():
            note_shown(source, folder, names)


def _owner(folder: Path, command: str) -> str:
    return read_record(folder)["command"] if (folder / RECORD).exists() else command

"""A results folder: opening it, and replacing or extending what it holds."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from soundshift.errors import InputError
from soundshift.locations import File
from soundshift.storage.drafts import (
    FORMAT_VERSION,
    RECORD,
    WORKSPACE,
    Record,
    commit,
    current_record,
    drafting,
    files_in,
    is_unchanged,
    refuse_overwriting,
)
from soundshift.storage.showing import outdated, retire_what_showed
from soundshift.storage.tables import Table, write_table

# Each command writes all that the ones listed for it write, so it may replace their results.
_SUPERSEDES = {"prepare": {"align"}, "fit": {"align", "prepare"}}


def read_record(folder: Path, verify: Collection[str] = ()) -> Record:
    """A folder's `run.json`, after checking that the files in `verify` are as they were written."""
    record = current_record(folder)
    if not record:
        raise InputError(f"{folder} holds no soundshift results: it has no {RECORD} of ours.")
    for name in verify:
        if not is_unchanged(folder, name, record):
            state = "was changed after it was written" if (folder / name).exists() else "is missing"
            raise InputError(
                f"{folder / name} {state}, so these results do not match their tables. "
                "Restore the file, or run the command again with another --out."
            )
    return record


def holds(folder: Path, details: Mapping[str, Any]) -> bool:
    """Whether the folder has whole results that were made with these details."""
    record = current_record(folder)
    wanted = json.loads(json.dumps(details, default=str))
    return all(record.get(key) == value for key, value in wanted.items()) and all(
        is_unchanged(folder, name, record) for name in record["files"]
    )


def scratch_in(folder: Path, purpose: str) -> Path:
    """A hidden place for unfinished work that a rerun can pick up."""
    return folder / WORKSPACE / purpose


def check_destination(folder: Path, command: str, names: Collection[str] = ()) -> None:
    """Refuse before the work, not after it, if `command` could not write `names` in `folder`."""
    for path in (folder, *folder.parents):
        if path.exists() and not path.is_dir():
            raise InputError(f"{path} is a file, not a folder. Choose another --out.")
    earlier = current_record(folder)
    if earlier and earlier["command"] not in {command, *_SUPERSEDES.get(command, ())}:
        raise InputError(
            f"{folder} holds the results of `soundshift {earlier['command']}`, which "
            f"`soundshift {command}` would remove. Choose another --out."
        )
    refuse_overwriting(folder, names if earlier else [RECORD, *names], earlier)


def reserve(out: File | None, command: str, names: Iterable[str] = ()) -> Path | None:
    """The folder that `out` names, if any, once `check_destination` has passed it."""
    if out is not None:
        check_destination(Path(out), command, list(names))
    return None if out is None else Path(out)


def refuse_replacing(inputs: Collection[Path], out: File) -> None:
    """New results replace all the old ones, so none of those may be an input."""
    folder = Path(out)
    for name in [*earlier["files"], RECORD] if (earlier := current_record(folder)) else ():
        for source in inputs:
            if source.is_file() and (folder / name).is_file() and source.samefile(folder / name):
                raise InputError(
                    f"The input {source} is one of the results in {folder}, which this command "
                    "would replace. Choose another --out."
                )


def save_tables(
    folder: Path, command: str, details: Mapping[str, Any], tables: Mapping[str, Table]
) -> None:
    """Replace the results in `folder` by these tables, by the names of their files."""
    with replacing(folder, command, details) as draft:
        for name, table in tables.items():
            write_table(table, draft / name)


def add_tables(folder: Path, tables: Mapping[str, Table]) -> None:
    with extending(folder) as draft:
        for name, table in tables.items():
            write_table(table, draft / name)


@contextmanager
def replacing(folder: Path, command: str, details: Mapping[str, Any]) -> Iterator[Path]:
    """Yield a draft folder whose files then replace all earlier results in `folder`.

    `details` (options, seed, input hashes and so on) go into `run.json`.
    """
    check_destination(folder, command)
    head = {"format_version": FORMAT_VERSION, "soundshift_version": version("soundshift")}
    with drafting(folder) as draft:
        yield draft
        commit(folder, draft, {**head, "command": command, **details, "files": {}})
    retire_what_showed(folder)


@contextmanager
def extending(folder: Path) -> Iterator[Path]:
    """Yield a draft folder whose files then join the results in `folder`."""
    read_record(folder)
    with drafting(folder) as draft:
        yield draft
        record, renewed = read_record(folder), set(map(outdated, files_in(draft)))
        record["files"] = {
            name: code for name, code in record["files"].items() if name not in renewed
        }
        commit(folder, draft, record)

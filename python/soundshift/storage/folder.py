"""A results folder, which changes all at once and never loses a file that is not ours.

`run.json` lists each file that soundshift wrote, with its checksum. New results are written to a
hidden draft folder. Renaming the draft commits them; moving them into place is then replayed by
whoever next opens the folder, should the writer die half way.
"""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from soundshift.errors import InputError
from soundshift.locations import File
from soundshift.progress import say
from soundshift.storage.tables import Table, write_table

FORMAT_VERSION = 1
RECORD = "run.json"
_WORKSPACE = ".soundshift"
_COMMITTED = "committed"
_SHOWN = "shown-in.json"

# Each command writes all that the ones listed for it write, so it may replace their results.
_SUPERSEDES = {"prepare": {"align"}, "fit": {"align", "prepare"}}

Record = dict[str, Any]


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_record(folder: Path, verify: Collection[str] = ()) -> Record:
    """A folder's `run.json`, after checking that the files in `verify` are as they were written."""
    record = _current_record(folder)
    if not record:
        raise InputError(f"{folder} holds no soundshift results: it has no {RECORD} of ours.")
    for name in verify:
        if not _is_unchanged(folder, name, record):
            state = "was changed after it was written" if (folder / name).exists() else "is missing"
            raise InputError(
                f"{folder / name} {state}, so these results do not match their tables. "
                "Restore the file, or run the command again with another --out."
            )
    return record


def holds(folder: Path, details: Mapping[str, Any]) -> bool:
    """Whether the folder has whole results that were made with these details."""
    record = _current_record(folder)
    wanted = json.loads(json.dumps(details, default=str))
    return all(record.get(key) == value for key, value in wanted.items()) and all(
        _is_unchanged(folder, name, record) for name in record["files"]
    )


def scratch_in(folder: Path, purpose: str) -> Path:
    """A hidden place for unfinished work that a rerun can pick up."""
    return folder / _WORKSPACE / purpose


def check_destination(folder: Path, command: str, names: Collection[str] = ()) -> None:
    """Refuse before the work, not after it, if `command` could not write `names` in `folder`."""
    for path in (folder, *folder.parents):
        if path.exists() and not path.is_dir():
            raise InputError(f"{path} is a file, not a folder. Choose another --out.")
    earlier = _current_record(folder)
    if earlier and earlier["command"] not in {command, *_SUPERSEDES.get(command, ())}:
        raise InputError(
            f"{folder} holds the results of `soundshift {earlier['command']}`, which "
            f"`soundshift {command}` would remove. Choose another --out."
        )
    _refuse_overwriting(folder, names if earlier else [RECORD, *names], earlier)


def reserve(out: File | None, command: str, names: Iterable[str] = ()) -> Path | None:
    """The folder that `out` names, if any, once `check_destination` has passed it."""
    if out is not None:
        check_destination(Path(out), command, list(names))
    return None if out is None else Path(out)


def refuse_replacing(inputs: Collection[Path], out: File) -> None:
    """New results replace all the old ones, so none of those may be an input."""
    folder = Path(out)
    for name in [*earlier["files"], RECORD] if (earlier := _current_record(folder)) else ():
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
    with _draft(folder) as draft:
        yield draft
        _commit(folder, draft, {**head, "command": command, **details, "files": {}})
    _retire_what_showed(folder)


@contextmanager
def extending(folder: Path) -> Iterator[Path]:
    """Yield a draft folder whose files then join the results in `folder`."""
    read_record(folder)
    with _draft(folder) as draft:
        yield draft
        record, renewed = read_record(folder), set(map(_outdated, _files_in(draft)))
        record["files"] = {
            name: code for name, code in record["files"].items() if name not in renewed
        }
        _commit(folder, draft, record)


def note_shown(source: Path, folder: Path, names: Collection[str]) -> None:
    """Note that these files of `folder` show the results in `source`, and go stale with them."""
    written = read_record(folder)["files"]
    # A source that cannot be written to cannot be replaced either.
    with suppress(OSError, ValueError), _locked(source):
        there, back = (
            os.path.relpath(a.resolve(), b.resolve())
            for a, b in ((folder, source), (source, folder))
        )
        shown = _shown_in(source)
        shown.setdefault(there, {"back": back, "files": {}})["files"] |= {
            n: written[n] for n in names
        }
        (source / _WORKSPACE / _SHOWN).write_text(json.dumps(shown), encoding="utf-8")


def _shown_in(source: Path) -> Record:
    with suppress(OSError, ValueError):
        return json.loads((source / _WORKSPACE / _SHOWN).read_text(encoding="utf-8"))
    return {}


def _retire_what_showed(source: Path) -> None:
    """Rename the pages and figures in other folders that show the results just replaced."""
    for there, shown in _shown_in(source).items():
        folder = (source.resolve() / there).resolve()
        stale = [name for name in shown["files"] if _is_unchanged(folder, name, shown)]
        # A copy of the source was never shown, although it carries the note.
        if stale and (folder / shown["back"]).resolve() == source.resolve():
            with suppress(InputError, OSError), _draft(folder) as draft:
                record = read_record(folder)
                for name in stale:
                    (draft / name).parent.mkdir(exist_ok=True)
                    shutil.copyfile(folder / name, draft / _outdated(name))
                    record["files"].pop(name, None)
                _commit(folder, draft, record)
                say(
                    f"The page or figures in {folder} showed the old {source}, "
                    "and are now named *.outdated.*"
                )
    (source / _WORKSPACE / _SHOWN).unlink(missing_ok=True)


def _outdated(name: str) -> str:
    stem, dot, ending = name.rpartition(".")
    return f"{stem}.outdated{dot}{ending}"


@contextmanager
def _draft(folder: Path) -> Iterator[Path]:
    with _locked(folder):
        _publish(folder)
        for abandoned in (folder / _WORKSPACE).glob("draft-*"):
            shutil.rmtree(abandoned)
        draft = Path(tempfile.mkdtemp(prefix="draft-", dir=folder / _WORKSPACE))
        try:
            yield draft
        finally:
            shutil.rmtree(draft, ignore_errors=True)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    (folder / _WORKSPACE).mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / _WORKSPACE / "lock", timeout=120):
            yield
    except Timeout:
        raise InputError(f"Another soundshift command is writing to {folder}.") from None


def _commit(folder: Path, draft: Path, record: Record) -> None:
    written = {name: file_hash(draft / name) for name in _files_in(draft)}
    _refuse_overwriting(folder, written, _own_record(folder))
    record["files"] |= written
    text = json.dumps(record, indent=2, ensure_ascii=False, default=str)
    (draft / RECORD).write_text(text + "\n", encoding="utf-8")
    draft.rename(folder / _WORKSPACE / _COMMITTED)
    _publish(folder)


def _publish(folder: Path) -> None:
    """Move committed files into place, the record last. Safe to repeat from any point."""
    committed = folder / _WORKSPACE / _COMMITTED
    if record := _own_record(committed):
        earlier = _own_record(folder) or {"files": {}}
        for name in earlier["files"].keys() - record["files"].keys():
            if _is_unchanged(folder, name, earlier):
                (folder / name).unlink()
        for name in sorted(_files_in(committed), key=RECORD.__eq__):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (committed / name).replace(folder / name)
    shutil.rmtree(committed, ignore_errors=True)


def _refuse_overwriting(folder: Path, names: Collection[str], earlier: Record) -> None:
    for name in names:
        if (folder / name).exists() and not _is_unchanged(folder, name, earlier):
            raise InputError(
                f"{folder / name} was not written by soundshift, or was edited since, so it will "
                "not be overwritten. Move it, or choose another --out."
            )


def _is_unchanged(folder: Path, name: str, record: Record) -> bool:
    path = folder / name
    inside = path.resolve().is_relative_to(folder.resolve())
    return inside and path.is_file() and file_hash(path) == record.get("files", {}).get(name)


def _current_record(folder: Path) -> Record:
    """The folder's record, or an empty one, once any interrupted writer's work is finished."""
    if (folder / _WORKSPACE / _COMMITTED).is_dir():
        with _locked(folder):
            _publish(folder)
    return _own_record(folder)


def _own_record(folder: Path) -> Record:
    record = None
    with suppress(FileNotFoundError, NotADirectoryError, ValueError):
        record = json.loads((folder / RECORD).read_text(encoding="utf-8"))
    if not isinstance(record, dict) or not {"format_version", "command", "files"} <= record.keys():
        return {}
    if record["format_version"] > FORMAT_VERSION:
        raise InputError(f"{folder} was written by a newer soundshift. Upgrade to open it.")
    return record


def _files_in(folder: Path) -> list[str]:
    return sorted(p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file())

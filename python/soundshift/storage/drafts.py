"""How a folder changes all at once, and never loses a file that is not ours.

`run.json` lists each file that soundshift wrote, with its checksum. New results are written to a
hidden draft folder. Renaming the draft commits them; moving them into place is then replayed by
whoever next opens the folder, should the writer die half way.
"""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from soundshift.errors import InputError

FORMAT_VERSION = 2
RECORD = "run.json"
WORKSPACE = ".soundshift"
_COMMITTED = "committed"

Record = dict[str, Any]


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def current_record(folder: Path) -> Record:
    """The folder's record, or an empty one, once any interrupted writer's work is finished."""
    if (folder / WORKSPACE / _COMMITTED).is_dir():
        with locked(folder):
            _publish(folder)
    return _own_record(folder)


def is_unchanged(folder: Path, name: str, record: Record) -> bool:
    path = folder / name
    inside = path.resolve().is_relative_to(folder.resolve())
    return inside and path.is_file() and file_hash(path) == record.get("files", {}).get(name)


def files_in(folder: Path) -> list[str]:
    return sorted(p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file())


def refuse_overwriting(folder: Path, names: Collection[str], earlier: Record) -> None:
    for name in names:
        if (folder / name).exists() and not is_unchanged(folder, name, earlier):
            raise InputError(
                f"{folder / name} was not written by soundshift, or was edited since, so it will "
                "not be overwritten. Move it, or choose another --out."
            )


@contextmanager
def drafting(folder: Path) -> Iterator[Path]:
    with locked(folder):
        _publish(folder)
        for abandoned in (folder / WORKSPACE).glob("draft-*"):
            shutil.rmtree(abandoned)
        draft = Path(tempfile.mkdtemp(prefix="draft-", dir=folder / WORKSPACE))
        try:
            yield draft
        finally:
            shutil.rmtree(draft, ignore_errors=True)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    (folder / WORKSPACE).mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / WORKSPACE / "lock", timeout=120):
            yield
    except Timeout:
        raise InputError(f"Another soundshift command is writing to {folder}.") from None


def commit(folder: Path, draft: Path, record: Record) -> None:
    written = {name: file_hash(draft / name) for name in files_in(draft)}
    refuse_overwriting(folder, written, _own_record(folder))
    record["files"] |= written
    text = json.dumps(record, indent=2, ensure_ascii=False, default=str)
    (draft / RECORD).write_text(text + "\n", encoding="utf-8")
    draft.rename(folder / WORKSPACE / _COMMITTED)
    _publish(folder)


def _publish(folder: Path) -> None:
    """Move committed files into place, the record last. Safe to repeat from any point."""
    committed = folder / WORKSPACE / _COMMITTED
    if record := _own_record(committed):
        earlier = _own_record(folder) or {"files": {}}
        for name in earlier["files"].keys() - record["files"].keys():
            if is_unchanged(folder, name, earlier):
                (folder / name).unlink()
        for name in sorted(files_in(committed), key=RECORD.__eq__):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (committed / name).replace(folder / name)
    shutil.rmtree(committed, ignore_errors=True)


def _own_record(folder: Path) -> Record:
    record = None
    with suppress(FileNotFoundError, NotADirectoryError, ValueError):
        record = json.loads((folder / RECORD).read_text(encoding="utf-8"))
    if not isinstance(record, dict) or not {"format_version", "command", "files"} <= record.keys():
        return {}
    if record["format_version"] > FORMAT_VERSION:
        raise InputError(f"{folder} was written by a newer soundshift. Upgrade to open it.")
    return record

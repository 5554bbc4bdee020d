"""Pages and figures that show another folder's results, and go stale with them."""

import json
import os
import shutil
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from soundshift.errors import InputError
from soundshift.progress import say
from soundshift.storage.drafts import (
    WORKSPACE,
    Record,
    commit,
    current_record,
    drafting,
    is_unchanged,
    locked,
)

_SHOWN = "shown-in.json"


def note_shown(source: Path, folder: Path, names: Collection[str]) -> None:
    """Note that these files of `folder` show the results in `source`, and go stale with them."""
    written = current_record(folder)["files"]
    # A source that cannot be written to cannot be replaced either.
    with suppress(OSError, ValueError), locked(source):
        there, back = (
            os.path.relpath(a.resolve(), b.resolve())
            for a, b in ((folder, source), (source, folder))
        )
        shown = _shown_in(source)
        shown.setdefault(there, {"back": back, "files": {}})["files"] |= {
            n: written[n] for n in names
        }
        (source / WORKSPACE / _SHOWN).write_text(json.dumps(shown), encoding="utf-8")


def retire_what_showed(source: Path) -> None:
    """Rename the pages and figures in other folders that show the results just replaced."""
    for there, shown in _shown_in(source).items():
        folder = (source.resolve() / there).resolve()
        stale = [name for name in shown["files"] if is_unchanged(folder, name, shown)]
        # A copy of the source was never shown, although it carries the note.
        is_original = (folder / shown["back"]).resolve() == source.resolve()
        if stale and is_original and current_record(folder):
            with suppress(InputError, OSError), drafting(folder) as draft:
                record = current_record(folder)
                for name in stale:
                    (draft / name).parent.mkdir(exist_ok=True)
                    shutil.copyfile(folder / name, draft / outdated(name))
                    record["files"].pop(name, None)
                commit(folder, draft, record)
                say(
                    f"The page or figures in {folder} showed the old {source}, "
                    "and are now named *.outdated.*"
                )
    (source / WORKSPACE / _SHOWN).unlink(missing_ok=True)


def outdated(name: str) -> str:
    stem, dot, ending = name.rpartition(".")
    return f"{stem}.outdated{dot}{ending}"


def _shown_in(source: Path) -> Record:
    with suppress(OSError, ValueError):
        return json.loads((source / WORKSPACE / _SHOWN).read_text(encoding="utf-8"))
    return {}

"""Finds the saved results of a data set, for `make ppc` and `make report`."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from soundshift import progress
from soundshift.errors import InputError
from soundshift.inputs.reading import CDIAL, EXAMPLE, data_hashes
from soundshift.storage.folder import RECORD, read_record

_FIRST = ("diagonal", "bgp", "ggp", "shared")


def results_of(
    data: str,
    home: Path,
    chosen: Sequence[Path],
    commands: Collection[str],
    options: Mapping[str, Any],
) -> list[Path]:
    """The `chosen` folders, or else all in `home` that `commands` wrote; if none, a new GGP fit.

    Results of other data, or fits with other values of these `options`, are refused.
    """
    saved = [folder for folder in chosen or home.glob("*/") if (folder / RECORD).exists()]
    records = {folder: read_record(folder) for folder in saved}
    records = {folder: run for folder, run in records.items() if run["command"] in commands}
    if not records:
        from soundshift.dialects.fitting import fit

        folder = chosen[0] if chosen else home / "ggp"
        progress.say(f"There is no fit of {data} yet, so the GGP is fitted into {folder} first.")
        fit(data, out=folder, **options)
        return [folder]
    current = {} if data in {EXAMPLE, CDIAL} else data_hashes(data)
    for folder, run in records.items():
        again = f"Run `soundshift {run['command']}` again, or remove that folder."
        other_data = data in {EXAMPLE, CDIAL} and run["data"] != data
        if other_data or not set(current.values()) <= set(run["inputs"].values()):
            raise InputError(f"{folder} was not made from {data} as it is now. {again}")
        for name, value in options.items() if run["command"] == "fit" else ():
            if (used := run["options"][name]) != value:
                raise InputError(f"{folder} was fitted with {name} = {used}, not {value}. {again}")
    return list(chosen) or sorted(records, key=lambda f: (*(f.name != m for m in _FIRST), f.name))

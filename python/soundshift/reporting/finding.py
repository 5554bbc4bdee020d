"""Finds the saved results of a data set, for `make ppc` and `make report`."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from soundshift.errors import InputError
from soundshift.inputs.reading import CDIAL, EXAMPLE, has_changed
from soundshift.locations import results_folder
from soundshift.storage.folder import RECORD, read_record

_FIRST = ("diagonal", "bgp", "ggp", "shared")


def results_of(
    chosen: Sequence[Any],
    commands: Collection[str],
    data: str | None = None,
    K: int | None = None,
    backend: str | None = None,
    fit_seed: int | None = None,
) -> list[Any]:
    """The `chosen` results, or else all that `commands` wrote of `data`, which may be none.

    Results of other data, or fits with other options than these, are refused.
    """
    if data is None:
        if not chosen:
            raise InputError("Name a results folder, such as results/example/ggp, or give --data.")
        return list(chosen)
    folders = [Path(each) for each in chosen] or results_folder(data).glob("*/")
    records = {folder: read_record(folder) for folder in folders if (folder / RECORD).exists()}
    records = {folder: run for folder, run in records.items() if run["command"] in commands}
    if not records:
        return []
    options = {"K": K, "backend": backend, "seed": fit_seed}
    for folder, run in records.items():
        again = f"Run `soundshift {run['command']}` again, or remove that folder."
        other_data = data in {EXAMPLE, CDIAL} and run["data"] != data
        if other_data or has_changed(data, run["inputs"]):
            raise InputError(f"{folder} was not made from {data} as it is now. {again}")
        for name, value in options.items() if run["command"] == "fit" else ():
            if value is not None and (used := run["options"][name]) != value:
                raise InputError(f"{folder} was fitted with {name} = {used}, not {value}. {again}")
    return list(chosen) or sorted(records, key=lambda f: (*(f.name != m for m in _FIRST), f.name))

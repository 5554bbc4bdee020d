"""How `ppc` and `report` are told which results to open."""

from collections.abc import Collection
from pathlib import Path
from typing import Annotated

from typer import Option

from soundshift import progress
from soundshift.cli.options import results_folder
from soundshift.errors import InputError


def chosen(
    folders: list[Path] | None,
    commands: Collection[str],
    *,
    data: Annotated[
        str | None,
        Option(
            "--data",
            metavar="DATA",
            help="Refuse results of other data. Without DIR, take all in results/<data>/. "
            "If there are none, fit the GGP first.",
        ),
    ] = None,
    K: Annotated[
        int | None, Option("-K", metavar="N", help="With --data: what the fits must have.")
    ] = None,
    backend: Annotated[
        str | None, Option(metavar="advi|nuts", help="With --data: likewise.")
    ] = None,
    fit_seed: Annotated[int | None, Option(metavar="N", help="With --data: likewise.")] = None,
) -> list[Path]:
    if data is None:
        if not folders:
            raise InputError("Name a results folder, such as results/example/ggp, or give --data.")
        return folders
    with progress.step("Loading"):
        from soundshift.reporting.finding import results_of

    options = {"K": K, "backend": backend, "seed": fit_seed}
    given = {name: value for name, value in options.items() if value is not None}
    return results_of(data, results_folder(None, data, ""), folders or [], commands, given)

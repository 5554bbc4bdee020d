"""How `ppc` and `report` are told which results to open."""

from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from soundshift.cli.options import results_folder
from soundshift.errors import InputError

Of = Annotated[
    str | None,
    Option(
        "--data",
        metavar="DATA",
        help="Refuse results of other data. Without DIR, take all in results/<data>/. "
        "If there are none, fit the GGP first.",
    ),
]
Components = Annotated[int | None, Option("-K", help="With --data: what the fits must have.")]
Backend = Annotated[str | None, Option(metavar="advi|nuts", help="With --data: likewise.")]
FitSeed = Annotated[int | None, Option(help="With --data: likewise.")]


def chosen(
    folders: list[Path] | None, data: str | None, commands: Collection[str], **options: Any
) -> list[Path]:
    if data is None:
        if not folders:
            raise InputError("Name a results folder, such as results/example/ggp, or give --data.")
        return folders
    from soundshift.reporting.finding import results_of

    given = {name: value for name, value in options.items() if value is not None}
    return results_of(data, results_folder(None, data, ""), folders or [], commands, given)

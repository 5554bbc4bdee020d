from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import soundshift
from soundshift.cli import options, saved_results

SHOWN = ("fit", "compare", "reconstruct", "trees")


@options.also(saved_results.chosen)
def command(
    folders: Annotated[
        list[Path] | None,
        Argument(metavar="DIR...", help="Results of fit, compare, reconstruct, trees or paper."),
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Write here. [default: the first DIR]")
    ] = None,
    **which: Any,
) -> None:
    """Write report.html: one page about saved results, which works offline."""
    folders = saved_results.chosen(folders, SHOWN, **which)
    print(f"Wrote {soundshift.report(*folders, out=out).path}")

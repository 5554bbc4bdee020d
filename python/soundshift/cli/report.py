from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def command(
    folders: Annotated[
        list[Path],
        Argument(metavar="DIR...", help="Results of fit, compare, reconstruct or trees."),
    ],
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Write here. [default: the first DIR]")
    ] = None,
) -> None:
    """Write report.html: one page about saved results, which works offline."""
    from soundshift import progress

    with progress.step("Loading"):
        from soundshift.reporting.page import report

    print(f"Wrote {report(*folders, out=out).path}")

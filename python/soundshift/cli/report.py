from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from soundshift.cli import saved_results

SHOWN = ("fit", "compare", "reconstruct", "trees")


def command(
    folders: Annotated[
        list[Path] | None,
        Argument(metavar="DIR...", help="Results of fit, compare, reconstruct or trees."),
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Write here. [default: the first DIR]")
    ] = None,
    data: saved_results.Of = None,
    components: saved_results.Components = None,
    backend: saved_results.Backend = None,
    fit_seed: saved_results.FitSeed = None,
) -> None:
    """Write report.html: one page about saved results, which works offline."""
    from soundshift import progress

    with progress.step("Loading"):
        from soundshift.reporting.page import report

    folders = saved_results.chosen(
        folders, data, SHOWN, K=components, backend=backend, seed=fit_seed
    )
    print(f"Wrote {report(*folders, out=out).path}")

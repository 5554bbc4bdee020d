from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from soundshift.cli import saved_results
from soundshift.cli.options import Seed


def command(
    folders: Annotated[
        list[Path] | None, Argument(metavar="DIR...", help="Folders of saved fits.")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Write here. [default: in each fit's folder]")
    ] = None,
    seed: Seed = 1,
    data: saved_results.Of = None,
    components: saved_results.Components = None,
    backend: saved_results.Backend = None,
    fit_seed: saved_results.FitSeed = None,
) -> None:
    """Check saved fits and draw the figures, with several fits shown together."""
    from soundshift import progress

    with progress.step("Loading"):
        from soundshift.reporting.checking import ppc

    folders = saved_results.chosen(
        folders, data, ["fit"], K=components, backend=backend, seed=fit_seed
    )
    checks = ppc(*folders, out=out, seed=seed)
    for checked in checks.fits:
        simulated = " (simulated data)" if checked.fit.run.get("simulated") else ""
        print(f"{checked.label}, in {checked.fit.folder}{simulated}")
        for name, value, remark in checked.readings():
            print(f"  {name:<14}{value:<25} {remark}")
    if "map" not in checks.figures:
        print("No map: no language has coordinates.")
    where = out or (folders[0] if len(checks.fits) == 1 else "each fit's folder")
    print(f"Intervals are 90%. Wrote ppc.csv and figures/ (PNG and PDF) in {where}:")
    print(f"  {', '.join(checks.figures)}")

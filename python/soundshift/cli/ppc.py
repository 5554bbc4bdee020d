from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import soundshift
from soundshift.cli import options, saved_results


@options.also(saved_results.chosen)
def command(
    folders: Annotated[
        list[Path] | None, Argument(metavar="DIR...", help="Folders of saved fits.")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Write here. [default: in each fit's folder]")
    ] = None,
    seed: options.Seed = 1,
    **which: Any,
) -> None:
    """Check saved fits and draw the figures, with several fits shown together."""
    folders = saved_results.chosen(folders, ["fit"], **which)
    checks = soundshift.ppc(*folders, out=out, seed=seed)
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

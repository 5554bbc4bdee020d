from collections.abc import Iterator, Mapping
from typing import Any

from soundshift.reporting import Checks


def summary(result: Checks, given: Mapping[str, Any]) -> Iterator[str]:
    for checked in result.fits:
        simulated = " (simulated data)" if checked.fit.run.get("simulated") else ""
        yield f"{checked.label}, in {checked.fit.folder}{simulated}"
        for name, value, remark in checked.readings():
            yield f"  {name:<14}{value:<25} {remark}"
    if "map" not in result.figures:
        yield "No map: no language has coordinates."
    where = given.get("out") or (
        result.fits[0].fit.folder if len(result.fits) == 1 else "each fit's folder"
    )
    yield f"Intervals are 90%. Wrote ppc.csv and figures/ (PNG and PDF) in {where}:"
    yield f"  {', '.join(result.figures)}"

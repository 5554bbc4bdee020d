from __future__ import annotations

from typing import Annotated, Unpack

from soundshift import reporting
from soundshift.commands.declaring import Option, command
from soundshift.commands.options import Finding
from soundshift.errors import InputError
from soundshift.locations import File

type _Result = reporting.Result | File
type _Out = Annotated[
    File | None, Option("DIR", "Write here. [default: the first DIR]", variable="TO")
]


@command
def report(
    *results: Annotated[_Result, Option("DIR...", "Folders of results.", variable="OUT")],
    out: _Out = None,
    **which: Unpack[Finding],
) -> reporting.Report:
    """Write report.html: one page about saved results, which works offline.

    Each is given as its folder, or as its function returned it. The page and the figures go in
    `out`, or else in the first folder given. With neither, nothing is written.
    """
    found = reporting.results_of(results, reporting.LOADERS, **which)
    if not found and (data := which.get("data")):
        raise InputError(
            f"There are no results of {data} to report on. Make some first, with `make fit-ggp` "
            "or `soundshift fit`."
        )
    return reporting.make_report(found, out)

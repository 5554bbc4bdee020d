from __future__ import annotations

from typing import Annotated, Unpack

from soundshift import dialects, progress, reporting
from soundshift.commands.declaring import Option, command
from soundshift.commands.fit import fit
from soundshift.commands.options import Finding
from soundshift.locations import File, results_folder

type _Fit = dialects.Fit | File
type _Out = Annotated[
    File | None, Option("DIR", "Write here. [default: in each fit's folder]", variable="TO")
]
type _Seed = Annotated[
    int, Option("N", "The Mantel test's.", int, least=0, most=2**32 - 1, variable="TEST_SEED")
]


@command
def ppc(
    *fits: Annotated[_Fit, Option("DIR...", "Folders of saved fits.", variable="OUT")],
    out: _Out = None,
    seed: _Seed = 1,
    **which: Unpack[Finding],
) -> reporting.Checks:
    """Check saved fits and draw the figures, with several fits shown together.

    Each folder gets its own `ppc.csv` and the figures; for a `Fit`, nothing is written. With
    `out`, one table for all fits and the figures go there instead. If `data` has no fit yet, the
    GGP is fitted first.
    """
    found = reporting.results_of(fits, ["fit"], **which)
    if not found and (data := which.get("data")):
        folder = fits[0] if fits else results_folder(data, "ggp")
        assert not isinstance(folder, dialects.Fit)
        progress.say(f"There is no fit of {data} yet, so the GGP is fitted into {folder} first.")
        backend, fit_seed = which.get("backend") or "advi", which.get("fit_seed")
        fit_seed = 1 if fit_seed is None else fit_seed
        fit(data, out=folder, K=which.get("K"), backend=backend, seed=fit_seed)
        found = [folder]
    return reporting.check_fits(found, out, seed)

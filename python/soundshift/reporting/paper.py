"""`soundshift paper`: the whole analysis of Cathcart (2019), with our values beside its own."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from soundshift import progress
from soundshift.dialects.fitting import fit
from soundshift.dialects.settings import Settings
from soundshift.dialects.terms.catalogue import compile_models
from soundshift.reporting.checking import CHECKS_FILE, Checks, check_together
from soundshift.reporting.folders import Folder, publish
from soundshift.reporting.lineup import PAPER_MODELS
from soundshift.storage.folder import check_destination

TABLE_FILE = "paper.csv"
# Sections 6.3.1 and 6.1. The paper shows accuracy only as a histogram.
PUBLISHED = {
    "entropy": {"diagonal": 1.058, "bgp": 1.255, "ggp": 1.259},
    "accuracy": {},
    "geography_rho": {"diagonal": 0.28, "bgp": 0.34, "ggp": 0.26},
}


@dataclass(frozen=True, eq=False)
class Replication:
    """`table` is `paper.csv`. `checks` holds the three fits, all their checks and the figures."""

    table: pd.DataFrame
    checks: Checks


def paper(
    *, out: Folder | None = None, starts: int = Settings.starts, seed: int = Settings.seed
) -> Replication:
    """Fit the Diagonal, BGP and GGP models to the paper's corpus, with its own alignments.

    Each fit goes in a folder of its own inside `out`, where a rerun finds its finished starts.
    """
    folder = Path(out) if out else None
    if folder:
        check_destination(folder, "paper", [TABLE_FILE, CHECKS_FILE])
    compile_models(PAPER_MODELS)
    fits = []
    for number, model in enumerate(PAPER_MODELS, start=1):
        progress.say(f"Model {number} of {len(PAPER_MODELS)}: {model}")
        own = folder and folder / model
        fits.append(
            fit("cdial", model=model, alignments="supplied", starts=starts, seed=seed, out=own)
        )
    checks = check_together(fits)
    table = beside_published(checks)
    if folder:
        with progress.step("Saving the figures"):
            tables = {Path(TABLE_FILE): table, Path(CHECKS_FILE): checks.table}
            publish(folder, "paper", {**tables, **checks.figure_files()})
    return Replication(table, checks)


def beside_published(checks: Checks) -> pd.DataFrame:
    """A row for each check and model. ρ comes with its lowest and highest over the starts."""
    rows = []
    for statistic, published in PUBLISHED.items():
        for checked in checks.fits:
            model = checked.fit.model
            row = {"statistic": statistic, "model": model, "paper": published.get(model)}
            row |= checked.statistics.loc[statistic, ["value", "lower", "upper"]].to_dict()
            if statistic == "geography_rho":
                starts = checked.rho_by_start
                row |= {"lowest_start": starts.min(), "highest_start": starts.max()}
                row["mantel_p"] = checked.statistics.loc["geography_mantel_p", "value"]
            rows.append(row)
    return pd.DataFrame(rows)

"""`soundshift paper`: the whole analysis of Cathcart (2019), with our values beside its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from soundshift import progress
from soundshift.dialects.saved import Fit
from soundshift.reporting.checking import CHECKS_FILE, Checks, check_together
from soundshift.reporting.folders import publish

TABLE_FILE = "paper.csv"
REPLICATION_FILES = (TABLE_FILE, CHECKS_FILE)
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


def replicate(fits: Sequence[Fit], folder: Path | None) -> Replication:
    """Check the fits of the paper's three models, and save the table and figures in `folder`."""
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

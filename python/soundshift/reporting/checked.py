"""Every check of one fit, as numbers and in words."""

from dataclasses import dataclass
from math import log

import pandas as pd

from soundshift.dialects.saved import Fit
from soundshift.reporting.geography import check_geography
from soundshift.reporting.predictive import check_predictions


@dataclass(frozen=True, eq=False)
class CheckedFit:
    """`statistics` is `ppc.csv`, indexed by statistic. `draws` and `pairs` are what is plotted."""

    fit: Fit
    label: str
    statistics: pd.DataFrame
    draws: pd.DataFrame
    pairs: pd.DataFrame

    @property
    def rho_by_start(self) -> pd.Series:
        return self.statistics["value"].filter(like="geography_rho_start_")

    def readings(self) -> list[tuple[str, str, str]]:
        """For each check: its name, its value with the interval, and what to hold it against."""
        value, components = self.statistics["value"], self.fit.posterior.theta.shape[-1]
        remarks = {
            ("Entropy", "entropy"): f"0 is certain, {log(components):.2f} is no idea",
            ("Accuracy", "accuracy"): f"one count table gets {value['accuracy_pooled_counts']:.3f}",
            ("Geography ρ", "geography_rho"): self.geography_remark,
        }
        if "heldout_loss" in value:
            remarks["Held-out loss", "heldout_loss"] = (
                f"strong counts {value['heldout_loss_strong_counts']:.3f}, "
                f"pooled counts {value['heldout_loss_pooled_counts']:.3f}"
            )
        readings = []
        for (name, statistic), remark in remarks.items():
            row = self.statistics.loc[statistic]
            if pd.isna(row["value"]):
                readings.append((name, "not computed", row["note"]))
            else:
                figure = f"{row['value']:.3f} ({row['lower']:.3f} to {row['upper']:.3f})"
                readings.append((name, figure, "; ".join(filter(None, [remark, row["note"]]))))
        return readings

    @property
    def geography_remark(self) -> str:
        remark = f"Mantel p = {self.statistics.loc['geography_mantel_p', 'value']:.2g}"
        starts = self.rho_by_start
        if len(starts) > 1:
            remark += f"; starts give {starts.min():.2f} to {starts.max():.2f}"
        return remark


def check_fit(fit: Fit, label: str, seed: int) -> CheckedFit:
    predictive, geography = check_predictions(fit), check_geography(fit, seed)
    statistics = pd.DataFrame(predictive.statistics + geography.statistics).set_index("statistic")
    return CheckedFit(fit, label, statistics, predictive.draws, geography.pairs)

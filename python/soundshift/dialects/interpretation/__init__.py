"""What a fit's components mean: their changes, their words, the loans, and how sure they are.

Every table describes the mean of all draws, as `theta.csv` and the figures do.
"""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd
from scipy.special import softmax

from soundshift.arrays import Floats
from soundshift.dialects.dataset import Dataset
from soundshift.dialects.interpretation.components import component_columns, distinctive_changes
from soundshift.dialects.interpretation.groups import Groups
from soundshift.dialects.interpretation.loans import rank_loans, with_components
from soundshift.dialects.interpretation.observed import observed_changes
from soundshift.dialects.interpretation.pong import write_pong
from soundshift.dialects.interpretation.wide_rules import among_components, wide_rules
from soundshift.dialects.saved import Fit
from soundshift.progress import step
from soundshift.storage.tables import write_table

TABLES = ("components", "word_components", "loans", "recurrence", "innovations")


@dataclass(frozen=True, eq=False)
class Interpretation:
    """Tables about a fit, each made on first use. `docs/groups.md` lists their columns."""

    fit: Fit
    ranked_loans: pd.DataFrame | None = None  # if they were found while the fit ran

    @cached_property
    def components(self) -> pd.DataFrame:
        """Each component's most distinctive changes, with intervals and example words."""
        table = distinctive_changes(self.fit.dataset, self.fit.posterior, self._word_probabilities)
        return among_components(self.wide_rules, table) if self.fit.posterior.effects else table

    @cached_property
    def wide_rules(self) -> pd.DataFrame:
        """Each component's changes whose condition lies beyond the next sound."""
        return wide_rules(self.fit.fitted, self.fit.posterior.mean)

    @cached_property
    def word_components(self) -> pd.DataFrame:
        """Each word's probability of each component."""
        words = self.fit.dataset.words[["word_id", "language"]]
        return words.assign(**component_columns(self._word_probabilities))

    @cached_property
    def loans(self) -> pd.DataFrame:
        """Likely loans, then irregular forms and changed morphology, the likeliest loans first."""
        fit, ranked = self.fit, self.ranked_loans
        if ranked is None:
            with step("Looking for loans"):
                ranked = rank_loans(fit.dataset, fit.aligned)
        return with_components(ranked, fit.dataset, fit.posterior.mean.theta)

    @cached_property
    def recurrence(self) -> pd.DataFrame:
        """Each component's members, and how often resampled data and other starts find it."""
        return self._groups.recurrence(self._word_probabilities.mean(axis=0))

    @cached_property
    def innovations(self) -> pd.DataFrame:
        """The changes that each component's members share and most other languages lack."""
        return self._groups.innovations()

    @cached_property
    def observed(self) -> Dataset:
        """The aligned words with all their changes, modelled or not."""
        return observed_changes(self.fit)

    @cached_property
    def _groups(self) -> Groups:
        return Groups(self.fit.dataset, self.fit.posterior, self.observed)

    @cached_property
    def _word_probabilities(self) -> Floats:
        return softmax(self.fit.posterior.mean.log_joint(self.fit.dataset), axis=1)


def write_interpretation(interpretation: Interpretation, folder: Path) -> None:
    """Write each table of `Interpretation` as a CSV file, and pong's input in `pong/`."""
    fit = interpretation.fit
    for name in (*TABLES, "wide_rules") if fit.posterior.effects else TABLES:
        write_table(getattr(interpretation, name), folder / f"{name}.csv")
    write_pong(fit, folder / "pong")

"""What a fit's components mean: their changes, their words, the loans, and which ones recur."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from soundshift.dialects.interpretation.components import distinctive_changes
from soundshift.dialects.interpretation.loans import rank_loans
from soundshift.dialects.interpretation.modes import Modes, component_columns
from soundshift.dialects.interpretation.pong import write_pong
from soundshift.dialects.saved import Fit
from soundshift.storage.tables import write_table

TABLES = ("components", "word_components", "loans", "recurrence")


@dataclass(frozen=True, eq=False)
class Interpretation:
    """Tables about a fit, each made on first use. `docs/comparing.md` lists their columns."""

    fit: Fit

    @cached_property
    def components(self) -> pd.DataFrame:
        """Each component's most distinctive changes, with intervals and example words."""
        return distinctive_changes(self._modes)

    @cached_property
    def word_components(self) -> pd.DataFrame:
        """Each word's probability of each component."""
        words = self.fit.dataset.words[["word_id", "language"]]
        return words.assign(**component_columns(self._modes.word_probabilities))

    @cached_property
    def loans(self) -> pd.DataFrame:
        """Likely loans, then irregular forms, the clearest first."""
        return rank_loans(self._modes)

    @cached_property
    def recurrence(self) -> pd.DataFrame:
        """In how many starts each component was found."""
        return self._modes.recurrence()

    @cached_property
    def _modes(self) -> Modes:
        return Modes(self.fit.dataset, self.fit.posterior)


def write_interpretation(fit: Fit, folder: Path) -> None:
    """Write each table of `Interpretation` as a CSV file, and pong's input in `pong/`."""
    interpretation = Interpretation(fit)
    for name in TABLES:
        write_table(getattr(interpretation, name), folder / f"{name}.csv")
    write_pong(fit, folder / "pong")

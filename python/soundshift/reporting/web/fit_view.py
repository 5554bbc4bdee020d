"""What the page shows of one fit, with components under the numbers that all fits share."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from soundshift.dialects.interpretation import Interpretation
from soundshift.phonology.notation import rule
from soundshift.reporting.checked import CheckedFit
from soundshift.reporting.figures.relevance import has_two_scales
from soundshift.reporting.lineup import ShownFit
from soundshift.reporting.web.searchable import Column, searchable
from soundshift.storage.folder import read_record
from soundshift.storage.tables import read_table

PROFILE_RULES = 6


@dataclass(frozen=True, eq=False)
class FitView:
    shown: ShownFit
    checked: CheckedFit
    map: Figure | None
    relevance: Figure | None

    @cached_property
    def meaning(self) -> Interpretation:
        return Interpretation(self.shown.fit)

    @property
    def two_scales(self) -> bool:
        return has_two_scales(self.shown.fit)

    @property
    def unplaced(self) -> list[str]:
        languages = self.shown.fit.dataset.languages
        return list(languages["name"][languages[["latitude", "longitude"]].isna().any(axis=1)])

    @cached_property
    def recurrence(self) -> pd.DataFrame:
        """The components that can be seen in the figures; `number` is what they are shown as."""
        table = self.meaning.recurrence
        table = table.assign(number=self._numbers(table["component"]))
        return table[table["number"].isin(self.shown.visible)].sort_values("number")

    def profile(self, component: int) -> pd.DataFrame:
        """The most distinctive changes of one of the fit's own components."""
        table = self.meaning.components
        return table[table["component"] == component].head(PROFILE_RULES)

    def words(self) -> list[dict[str, Any]]:
        words, likeliest = self.shown.fit.dataset.words, self.meaning.word_components
        return searchable(
            Column("ID", words["word_id"]),
            Column("Language", self._names(words["language"]), menu=True),
            Column("Etymon", words["etymon"], "ipa"),
            Column("Reflex", words["reflex"], "ipa"),
            Column("Changes", self._changes_by_word(), "ipa"),
            Column("Component", self._numbers(likeliest["component"]), "component", menu=True),
            Column("Probability", likeliest["probability"], "probability"),
        )

    def loans(self) -> list[dict[str, Any]]:
        loans = self.meaning.loans
        return searchable(
            Column("Language", self._names(loans["language"]), menu=True),
            Column("Etymon", loans["etymon"], "ipa"),
            Column("Reflex", loans["reflex"], "ipa"),
            Column("Given away by", loans["rule"], "ipa"),
            Column("Usual", loans["expected"], "ipa"),
            Column("Kind", loans["kind"], menu=True),
            Column("Source", self._numbers(loans["source_component"]), "component"),
            Column("As in", self._names(loans["source_language"])),
            Column("Score", loans["score"], "probability"),
        )

    def dropped(self) -> pd.DataFrame:
        """How many input rows the model does not see, for each reason."""
        fit = self.shown.fit
        if not fit.folder or "dropped.csv" not in fit.run["files"]:
            return pd.DataFrame()
        read_record(fit.folder, ["dropped.csv"])
        reasons = read_table(fit.folder / "dropped.csv")["reason"]
        return reasons.value_counts().reset_index(name="rows")

    def _numbers(self, components: pd.Series) -> pd.Series:
        return components.map(dict(enumerate(self.shown.numbers, start=1))).astype("Int64")

    def _names(self, languages: pd.Series) -> pd.Series:
        return languages.map(self.shown.fit.dataset.languages.set_index("language")["name"])

    def _changes_by_word(self) -> list[str]:
        dataset = self.shown.fit.dataset
        parts = dataset.changes[["left", "source", "right", "outcome"]].to_numpy()
        rules = np.array([rule(*change) for change in parts], dtype=object)
        seen, bounds = rules[dataset.counts.indices].tolist(), dataset.counts.indptr.tolist()
        return ["\n".join(seen[first:last]) for first, last in pairwise(bounds)]

"""What the page shows of sound laws and of cognate sets."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from soundshift.comparative import Cognates, Laws
from soundshift.reporting.web.searchable import Column, Encoded, searchable


@dataclass(frozen=True, eq=False)
class LawsView:
    result: Laws

    @property
    def applied(self) -> bool:
        """Whether the laws are a user's own, rather than found in these words."""
        return bool(self.result.details.get("options", {}).get("apply"))

    @property
    def reconstructed(self) -> bool:
        """Whether some or all of the etyma are the program's own guesses."""
        return self.result.details.get("options", {}).get("etyma") == "reconstructed"

    def scores(self) -> list[Encoded]:
        scores = self.result.scores
        return searchable(
            Column("Language", scores["name"]),
            Column("Laws", scores["laws"], "count"),
            Column("Words", scores["words"], "count"),
            Column("Derived exactly", scores["exact"], "probability"),
            Column("With no laws", scores["exact_without_laws"], "probability"),
        )

    def laws(self) -> list[Encoded]:
        laws, order = self.result.laws, self.result.order
        earlier = order.groupby(["language", "second"])["first"].agg(_listed)
        return searchable(
            self._languages(laws),
            Column("Order", laws["order"], "count"),
            Column("Law", laws["law"], "long"),
            Column(
                "After",
                [earlier.get(key, "") for key in zip(laws["language"], laws["order"], strict=True)],
            ),
            Column("Holds", laws["confirmed"], "count"),
            Column("Fails", laws["exceptions"], "count"),
            Column("Examples", laws["examples"], "long"),
            Column("Exceptions", laws["counterexamples"], "long"),
        )

    def shared(self) -> list[Encoded]:
        shared = self.result.shared
        return searchable(
            Column("Law", shared["law"], "long"),
            Column("Count", shared["count"], "count"),
            Column("Languages", shared["languages"]),
        )

    def derived(self) -> list[Encoded]:
        derived = self.result.derived
        verdict = (derived["errors"] == 0).map({True: "exact", False: "wrong"})
        return searchable(
            self._languages(derived),
            Column("Derivation", derived["derivation"], "long"),
            Column("Attested", derived["reflex"].str.replace(" ", ""), "ipa"),
            Column("Result", verdict.mask(derived["errors"].isna(), "not scored"), menu=True),
            Column("Exception to", derived["exception_to"]),
        )

    def _languages(self, table: pd.DataFrame) -> Column:
        names = self.result.scores.set_index("language")["name"]
        return Column("Language", table["language"].map(names), menu=True)


@dataclass(frozen=True, eq=False)
class CognatesView:
    result: Cognates

    @cached_property
    def sizes(self) -> pd.Series:
        """The number of words in each word's set."""
        return self.result.table.groupby("cognate_set")["word_id"].transform("size")

    def words(self) -> list[Encoded]:
        """By concept, with the largest set first."""
        table = self.result.table.assign(
            size=-self.sizes, aligned=self.result.wordlist["ALIGNMENT"]
        )
        table = table.sort_values(["concept", "size", "cognate_set"], kind="stable")
        status = table["doubtful"].map({True: "doubtful", False: "likely"})
        return searchable(
            Column("Concept", table["concept"], menu=True),
            Column("Set", table["cognate_set"]),
            Column("Language", table["language"], menu=True),
            Column("Form", table["aligned"], "aligned"),
            Column("Member", status.mask(table["size"] == -1, "alone"), menu=True),
            Column("Probability", table["probability"], "probability"),
        )


def _listed(numbers: pd.Series) -> str:
    return ", ".join(map(str, sorted(numbers)))

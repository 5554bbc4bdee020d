"""What the page shows of a reconstruction and of a ranking of trees."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from soundshift.edits.saved import Reconstruction, TreeRanking
from soundshift.inputs.tree import Tree
from soundshift.inputs.trees import parse_tree
from soundshift.reporting.web.searchable import Column, searchable

RULES_PER_EDGE = 6
TREES_DRAWN = 3


@dataclass(frozen=True, eq=False)
class ReconstructionView:
    result: Reconstruction

    def tree(self) -> dict[str, Any]:
        return _drawable(self.result.tree)

    def edges(self) -> Iterator[tuple[str, str, pd.DataFrame]]:
        """Parent, child and top rules of each edge that has any, from the root down."""
        tree, by_child = self.result.tree, dict(iter(self.result.rules.groupby("child")))
        for child, parent in zip(tree.names[1:], tree.parents[1:], strict=True):
            if child in by_child:
                yield tree.names[parent], child, by_child[child].nsmallest(RULES_PER_EDGE, "rank")

    def rules(self) -> list[dict[str, Any]]:
        rules = self.result.rules
        return searchable(
            Column("Edge", rules["parent"] + " → " + rules["child"], menu=True),
            Column("Rank", rules["rank"], "count"),
            Column("Rule", rules["rule"], "ipa"),
            Column("Probability", rules["probability"], "probability"),
            Column("Count", rules["count"], "count"),
            Column("Example", rules["example"], "ipa"),
        )

    def forms(self) -> list[dict[str, Any]]:
        forms = self.result.forms
        return searchable(
            Column("Cognate set", forms["cognate_set"]),
            Column("Language", forms["language"], menu=True),
            Column("Rank", forms["rank"], "count", menu=True),
            Column("Form", forms["segments"], "ipa"),
            Column("Probability", forms["probability"], "probability"),
        )

    def sets(self) -> list[dict[str, Any]]:
        """A row for each cognate set, from which the reader picks a derivation to see."""
        steps = self.result.derivations
        oldest = steps.drop_duplicates("cognate_set")
        attested = steps[steps["status"] == "attested"].groupby("cognate_set")["segments"]
        forms = attested.agg(lambda forms: ",  ".join(dict.fromkeys(forms)))
        return searchable(
            Column("Cognate set", oldest["cognate_set"]),
            Column("Oldest form", oldest["segments"], "ipa"),
            Column("Attested forms", oldest["cognate_set"].map(forms), "ipa"),
        )

    def derivations(self) -> dict[str, Any]:
        steps = self.result.derivations
        names = ("cognate_set", "language", "status", "segments", "parent_aligned", "aligned")
        columns = searchable(*(Column(name, steps[name]) for name in (*names, "changes")))
        return {"tree": self.tree(), "steps": columns}


@dataclass(frozen=True, eq=False)
class RankingView:
    result: TreeRanking

    def best(self) -> Iterator[tuple[Any, dict[str, Any]]]:
        """The first rows of `trees.csv`, each with its tree."""
        for row in self.result.table.head(TREES_DRAWN).itertuples():
            tree = parse_tree(row.newick)
            # `parse_tree` makes up names for unnamed nodes, and those are not worth drawing.
            inner = {name for name in tree.names if tree.branches[name] and name not in row.newick}
            yield row, _drawable(tree, unnamed=inner)


def _drawable(tree: Tree, unnamed: Collection[str] = ()) -> dict[str, Any]:
    return {"names": tree.names, "parents": tree.parents, "unnamed": sorted(unnamed)}

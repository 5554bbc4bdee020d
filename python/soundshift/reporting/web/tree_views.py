"""What the page shows of a reconstruction and of a ranking of trees."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import newick
import pandas as pd

from soundshift.edits.saved import Reconstruction, TreeRanking
from soundshift.reporting.web.searchable import Column, searchable

RULES_PER_EDGE = 6
TREES_DRAWN = 3


@dataclass(frozen=True, eq=False)
class ReconstructionView:
    result: Reconstruction

    def tree(self) -> dict[str, Any]:
        tree = self.result.tree
        return {"names": tree.names, "parents": tree.parents, "support": [None] * len(tree.names)}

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
            Column("Attested forms", oldest["cognate_set"].map(forms), "long"),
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
            yield row, drawable(row.newick)


def drawable(text: str) -> dict[str, Any]:
    """Newick text as lists, each parent before its children. A number at a fork is its support."""
    nodes = list(newick.loads(text)[0].walk())
    place = {id(node): at for at, node in enumerate(nodes)}
    names = [node.unquoted_name or "" for node in nodes]
    support = [
        float(name) if node.descendants and re.fullmatch(r"[01]\.\d+", name) else None
        for node, name in zip(nodes, names, strict=True)
    ]
    parents = [place.get(id(node.ancestor), -1) for node in nodes]
    return {"names": names, "parents": parents, "support": support}

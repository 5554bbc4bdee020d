"""What the page shows of a reconstruction and of a ranking of trees."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import newick
import pandas as pd

from soundshift.edits.saved import Reconstruction, TreeRanking
from soundshift.inputs.trees import BACKSLASH
from soundshift.reporting.web.searchable import Column, Encoded, searchable
from soundshift.storage.folder import Record

RULES_PER_EDGE = 6
MOST_COLUMNS = 10  # More languages than this would not fit across a printed page.
TREES_DRAWN = 3


@dataclass(frozen=True, eq=False)
class ReconstructionView:
    result: Reconstruction

    @classmethod
    def of(cls, result: Reconstruction) -> ReconstructionView:
        """With the languages' names in place of their IDs."""
        names = _names(result.details)
        columns = dict.fromkeys(("language", "parent", "child"), names)
        tables: dict[str, Any] = {
            name: table.replace(columns)
            for name, table in vars(result).items()
            if isinstance(table, pd.DataFrame)
        }
        tree = replace(result.tree, names=tuple(names.get(n, n) for n in result.tree.names))
        return cls(replace(result, tree=tree, **tables))

    def tree(self) -> dict[str, Any]:
        tree = self.result.tree
        return {"names": tree.names, "parents": tree.parents}

    def edges(self) -> Iterator[tuple[str, str, list[str], pd.DataFrame]]:
        """Parent, child, the languages below and the top rules of each edge that has any."""
        tree, by_child = self.result.tree, dict(iter(self.result.rules.groupby("child")))
        clades = tree.clades(tree.leaves)
        for child, parent in zip(tree.names[1:], tree.parents[1:], strict=True):
            if child in by_child:
                top = by_child[child].nsmallest(RULES_PER_EDGE, "rank")
                yield tree.names[parent], child, sorted(clades[child] - {child}), top

    def correspondences(self) -> list[Encoded]:
        """A row for each pattern, with a column for each language if they are few."""
        table = self.result.correspondences
        heads = table.loc[table.groupby("pattern")["count"].idxmax()].set_index("pattern")
        examples = heads["examples"].str.replace(" ", "").str.replace(";", ", ")
        languages = [name for name in self.result.tree.names if name in set(table["language"])]
        if len(languages) <= MOST_COLUMNS:
            grid = table.pivot(index="pattern", columns="language", values="reflex")
            reflexes = [Column(name, grid[name], "ipa") for name in languages]
        else:
            reflexes = [Column("Reflexes", table.groupby("pattern").apply(_by_reflex), "long")]
        return searchable(
            Column("Pattern", heads.index, "count"),
            Column("Proto", "*" + heads["proto"], "ipa", menu=True),
            *reflexes,
            Column("Words", heads["count"], "count"),
            Column("Examples", heads["language"] + "; " + examples, "long"),
        )

    def irregular(self) -> list[Encoded]:
        table = self.result.irregular.drop_duplicates()
        return searchable(
            *self._named(table["cognate_set"]),
            Column("Language", table["language"], menu=True),
            Column("Form", table["segments"], "ipa"),
            Column("Pattern", table["pattern"], "count"),
            Column("Proto", "*" + table["proto"], "ipa", menu=True),
            Column("Expected", table["expected"], "ipa"),
            Column("Found", table["found"], "ipa"),
        )

    def settle(self) -> list[Encoded]:
        table = self.result.settle
        return searchable(
            *self._named(table["cognate_set"]),
            Column("Language", table["language"]),
            Column("In doubt", table["doubts"], "ipa"),
            Column("Attested forms", table["cognate_set"].map(self._attested), "long"),
        )

    def rules(self) -> list[Encoded]:
        rules = self.result.rules
        return searchable(
            Column("Edge", rules["parent"] + " → " + rules["child"], menu=True),
            Column("Rank", rules["rank"], "count"),
            Column("Rule", rules["rule"], "ipa"),
            Column("Probability", rules["probability"], "probability"),
            Column("Count", rules["count"], "count"),
            Column("Example", rules["example"], "ipa"),
        )

    def forms(self) -> list[Encoded]:
        forms = self.result.forms
        return searchable(
            *self._named(forms["cognate_set"]),
            Column("Language", forms["language"], menu=True),
            Column("Rank", forms["rank"], "count", menu=True),
            Column("Form", forms["segments"], "ipa"),
            Column("Probability", forms["probability"], "probability"),
            *([Column("In doubt", forms["doubts"], "ipa")] if "doubts" in forms else []),
        )

    def sets(self) -> list[Encoded]:
        """A row for each cognate set, from which the reader picks a derivation to see."""
        oldest = self.result.derivations.drop_duplicates("cognate_set")
        forms = oldest["segments"].mask(oldest["status"] != "attested", "*" + oldest["segments"])
        return searchable(
            *self._named(oldest["cognate_set"]),
            Column("Oldest form", forms, "ipa"),
            Column("Attested forms", oldest["cognate_set"].map(self._attested), "long"),
        )

    def derivations(self) -> dict[str, Any]:
        steps = self.result.derivations
        names = ("cognate_set", "language", "status", "segments", "parent_aligned", "aligned")
        columns = searchable(*(Column(name, steps[name]) for name in (*names, "changes")))
        return {"tree": self.tree(), "steps": columns}

    def _named(self, sets: pd.Series) -> list[Column]:
        """The sets' IDs, and their concepts if the data has any."""
        words, ids = self.result.wordlist, Column("Cognate set", sets)
        if words.empty or words["CONCEPT"].equals(own := words.get("ORIGINAL_SET", words["COGID"])):
            return [ids]
        return [ids, Column("Concept", sets.map(words["CONCEPT"].groupby(own).first()))]

    @cached_property
    def _attested(self) -> pd.Series:
        steps = self.result.derivations.query("status == 'attested'")
        forms = steps["segments"].str.replace(" ", "").groupby(steps["cognate_set"])
        return forms.agg(lambda own: ", ".join(dict.fromkeys(own)))


@dataclass(frozen=True, eq=False)
class RankingView:
    result: TreeRanking

    def best(self) -> Iterator[tuple[Any, dict[str, Any]]]:
        """The first rows of `trees.csv`, each with its tree."""
        for row in self.result.table.head(TREES_DRAWN).itertuples():
            tree = drawable(row.newick)
            yield row, tree | {"names": self.named(tree["names"])}

    def named(self, languages: list[str]) -> list[str]:
        names = _names(self.result.details)
        return [names.get(language, language) for language in languages]

    def clades(self) -> Iterator[tuple[pd.Series, pd.DataFrame, pd.DataFrame]]:
        """Each subgroup of the best tree that has innovations: its first row, laws and words."""
        table = self.result.innovations
        for _, rows in table.groupby("clade", sort=False) if len(table) else ():
            yield rows.iloc[0], rows[rows["kind"] == "sound"], rows[rows["kind"] == "word"]


def drawable(text: str) -> dict[str, Any]:
    """Newick text as lists, each parent before its children. A number at a fork is its support."""
    nodes = list(newick.loads(text.replace("\\", BACKSLASH))[0].walk())
    place = {id(node): at for at, node in enumerate(nodes)}
    names = [(node.unquoted_name or "").replace(BACKSLASH, "\\") for node in nodes]
    support = [
        float(name) if node.descendants and re.fullmatch(r"[01]\.\d+", name) else None
        for node, name in zip(nodes, names, strict=True)
    ]
    parents = [place.get(id(node.ancestor), -1) for node in nodes]
    lengths = [max(node.length, 0) for node in nodes]
    return {"names": names, "parents": parents, "support": support, "lengths": lengths}


def _names(details: Record) -> dict[str, str]:
    """By ID, the names that differ from it. A name that two would share gains the ID."""
    names = details.get("names", {})
    uses = Counter([*names, *names.values()])
    return {code: f"{name} ({code})" if uses[name] > 1 else name for code, name in names.items()}


def _by_reflex(pattern: pd.DataFrame) -> str:
    """`t in A, B; k in C`, the commonest reflex first. A long first list is only counted."""
    languages = pattern.groupby("reflex")["language"].agg(list).items()
    ranked = sorted(languages, key=lambda each: -len(each[1]))
    if len(ranked[0][1]) > MOST_COLUMNS:
        ranked[0] = ranked[0][0], [f"{len(ranked[0][1])} languages"]
    return "; ".join(f"{reflex} in {', '.join(names)}" for reflex, names in ranked)

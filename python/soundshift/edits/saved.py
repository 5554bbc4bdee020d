"""The results of `reconstruct` and `trees`, as returned and as read back from their folders."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import pandas as pd

from soundshift.errors import InputError
from soundshift.inputs.tree import Tree
from soundshift.inputs.trees import parse_tree
from soundshift.storage.folder import Record, read_record, replacing
from soundshift.storage.tables import read_table, write_table

TREE_FILE = "tree.nwk"
RECONSTRUCTION_FILES = ("forms.csv", "rules.csv", "derivations.csv", "dropped.csv", TREE_FILE)
_TREE_FIGURES = ("log_lik", "se", "log_ratio", "log_ratio_se", "support")
RANKING_FILES = ("trees.csv", "dropped.csv", TREE_FILE)


@dataclass(frozen=True, eq=False)
class Reconstruction:
    """Each table is the CSV file of the same name. `details` is the content of `run.json`."""

    forms: pd.DataFrame
    rules: pd.DataFrame
    derivations: pd.DataFrame
    dropped: pd.DataFrame
    tree: Tree
    details: Record

    @property
    def best(self) -> pd.DataFrame:
        """The most probable candidate for each predicted form."""
        return self.forms[self.forms["rank"] == 1].reset_index(drop=True)

    def write(self, folder: Path) -> None:
        with replacing(folder, "reconstruct", self.details) as draft:
            for name in ("forms", "rules", "derivations", "dropped"):
                write_table(getattr(self, name), draft / f"{name}.csv")
            (draft / TREE_FILE).write_text(f"{self.tree.newick()}\n", encoding="utf-8")


@dataclass(frozen=True, eq=False)
class TreeRanking:
    """`table` is `trees.csv`, best first. `details` is the content of `run.json`."""

    table: pd.DataFrame
    dropped: pd.DataFrame
    details: Record

    @property
    def trees(self) -> list[Tree]:
        return [parse_tree(text) for text in self.table["newick"]]

    def write(self, folder: Path) -> None:
        with replacing(folder, "trees", self.details) as draft:
            write_table(self.table, draft / "trees.csv")
            write_table(self.dropped, draft / "dropped.csv")
            (draft / TREE_FILE).write_text(f"{self.table['newick'].iloc[0]}\n", encoding="utf-8")


def load_reconstruction(folder: str | PathLike[str]) -> Reconstruction:
    """Open the results of `soundshift reconstruct`."""
    folder = Path(folder)
    details = _record(folder, "reconstruct", RECONSTRUCTION_FILES)
    return Reconstruction(
        read_table(folder / "forms.csv", ["probability", "rank"]),
        read_table(folder / "rules.csv", ["probability", "count", "rank"]),
        read_table(folder / "derivations.csv"),
        read_table(folder / "dropped.csv"),
        parse_tree((folder / TREE_FILE).read_text(encoding="utf-8")),
        details,
    )


def load_trees(folder: str | PathLike[str]) -> TreeRanking:
    """Open the results of `soundshift trees`."""
    folder = Path(folder)
    details = _record(folder, "trees", RANKING_FILES)
    table = read_table(folder / "trees.csv", _TREE_FIGURES)
    return TreeRanking(table, read_table(folder / "dropped.csv"), details)


def _record(folder: Path, command: str, files: Sequence[str]) -> Record:
    if (found := read_record(folder)["command"]) != command:
        raise InputError(f"{folder} holds the results of `soundshift {found}`, not `{command}`.")
    return read_record(folder, files)

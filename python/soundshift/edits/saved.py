"""The results of `reconstruct` and `trees`, as returned and as read back from their folders."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import pandas as pd

from soundshift.comparative.wordlist import WORDLIST_FILE
from soundshift.errors import InputError
from soundshift.inputs.tree import Tree
from soundshift.inputs.trees import parse_tree
from soundshift.storage.folder import Record, read_record, replacing
from soundshift.storage.tables import read_table, write_table

TREE_FILE = "tree.nwk"
_FIRST_TABLES = ("forms", "rules", "derivations", "dropped")
# Folders of version 0.2.0 lack these, and `innovations`.
_LATER_TABLES = ("correspondences", "irregular", "settle")
_TABLE_FILES = tuple(f"{name}.csv" for name in (*_FIRST_TABLES, *_LATER_TABLES))
RECONSTRUCTION_FILES = (*_TABLE_FILES, TREE_FILE, WORDLIST_FILE)
RANKING_FILES = ("trees.csv", "dropped.csv", TREE_FILE, "innovations.csv")
_NUMBERS = {
    *("probability", "count", "rank", "order", "pattern", "bears_on"),
    *("log_lik", "se", "log_ratio", "log_ratio_se", "support"),
}


@dataclass(frozen=True, eq=False)
class Reconstruction:
    """Each table is the CSV file of the same name. `details` is the content of `run.json`."""

    forms: pd.DataFrame
    rules: pd.DataFrame
    derivations: pd.DataFrame
    dropped: pd.DataFrame
    tree: Tree
    details: Record
    correspondences: pd.DataFrame
    irregular: pd.DataFrame
    settle: pd.DataFrame
    wordlist: pd.DataFrame

    @property
    def best(self) -> pd.DataFrame:
        """The most probable candidate for each predicted form."""
        return self.forms[self.forms["rank"] == 1].reset_index(drop=True)

    def write(self, folder: Path) -> None:
        with replacing(folder, "reconstruct", self.details) as draft:
            for name in (*_FIRST_TABLES, *_LATER_TABLES):
                write_table(getattr(self, name), draft / f"{name}.csv")
            write_table(self.wordlist, draft / WORDLIST_FILE)
            (draft / TREE_FILE).write_text(f"{self.tree.newick()}\n", encoding="utf-8")


@dataclass(frozen=True, eq=False)
class TreeRanking:
    """`table` is `trees.csv`, best first. `details` is the content of `run.json`."""

    table: pd.DataFrame
    dropped: pd.DataFrame
    details: Record
    innovations: pd.DataFrame

    @property
    def trees(self) -> list[Tree]:
        return [parse_tree(text) for text in self.table["newick"]]

    def write(self, folder: Path) -> None:
        with replacing(folder, "trees", self.details) as draft:
            write_table(self.table, draft / "trees.csv")
            write_table(self.dropped, draft / "dropped.csv")
            write_table(self.innovations, draft / "innovations.csv")
            (draft / TREE_FILE).write_text(f"{self.table['newick'].iloc[0]}\n", encoding="utf-8")


def load_reconstruction(folder: str | PathLike[str]) -> Reconstruction:
    """Open the results of `soundshift reconstruct`."""
    folder = Path(folder)
    details = _record(folder, "reconstruct", [*_TABLE_FILES[: len(_FIRST_TABLES)], TREE_FILE])
    return Reconstruction(
        tree=parse_tree((folder / TREE_FILE).read_text(encoding="utf-8")),
        details=details,
        wordlist=_table(folder / WORDLIST_FILE),
        **{Path(name).stem: _table(folder / name) for name in _TABLE_FILES},
    )


def load_trees(folder: str | PathLike[str]) -> TreeRanking:
    """Open the results of `soundshift trees`."""
    folder = Path(folder)
    details = _record(folder, "trees", RANKING_FILES[:-1])
    table, dropped = _table(folder / "trees.csv"), _table(folder / "dropped.csv")
    return TreeRanking(table, dropped, details, _table(folder / "innovations.csv"))


def _table(path: Path) -> pd.DataFrame:
    return read_table(path, _NUMBERS) if path.exists() else pd.DataFrame()


def _record(folder: Path, command: str, files: Sequence[str]) -> Record:
    if (found := read_record(folder)["command"]) != command:
        raise InputError(f"{folder} holds the results of `soundshift {found}`, not `{command}`.")
    return read_record(folder, files)

"""The results of `cognates`, as returned and as read back from their folder."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from soundshift.alignment.multiple import align_sets
from soundshift.comparative.cognates import Judgement
from soundshift.comparative.wordlist import WORDLIST_FILE, wordlist_table
from soundshift.errors import InputError
from soundshift.inputs.dropping import dropped_table
from soundshift.inputs.records import Word
from soundshift.locations import File
from soundshift.progress import step
from soundshift.storage.folder import Record, read_record, replacing
from soundshift.storage.tables import read_table, write_table

COGNATE_FILES = ("cognates.csv", WORDLIST_FILE, "dropped.csv")


@dataclass(frozen=True, eq=False)
class Cognates:
    """`table` is `cognates.csv`, `wordlist` is `wordlist.tsv`, and `details` is `run.json`."""

    table: pd.DataFrame
    wordlist: pd.DataFrame
    dropped: pd.DataFrame
    details: Record

    @classmethod
    def of(cls, judgement: Judgement) -> Cognates:
        found = judgement.table
        rows = [
            (w.id, w.language, w.concept, " ".join(found.spelling.get(s, s) for s in w.segments))
            for w in found.words
        ]
        table = pd.DataFrame(rows, columns=["word_id", "language", "concept", "segments"]).assign(
            cognate_set=[word.cognate_set for word in found.words],
            doubtful=[word.doubtful for word in found.words],
            probability=judgement.probability.round(3),
        )
        families = [list(map(found.label, family)) for family in judgement.families]
        wordlist = wordlist_table(_aligned(found.words), found.spelling).astype(str)
        details = {**found.details(), "families": families}
        return cls(table, wordlist, dropped_table(found.dropped), details)

    def write(self, folder: Path) -> None:
        with replacing(folder, "cognates", self.details) as draft:
            for name, table in zip(
                COGNATE_FILES, (self.table, self.wordlist, self.dropped), strict=True
            ):
                write_table(table, draft / name)


def load_cognates(folder: File) -> Cognates:
    """Open the results of `soundshift cognates`."""
    folder = Path(folder)
    if (found := read_record(folder)["command"]) != "cognates":
        raise InputError(f"{folder} holds the results of `soundshift {found}`, not `cognates`.")
    details = read_record(folder, COGNATE_FILES)
    table = read_table(folder / "cognates.csv", ["probability"])
    table["doubtful"] = table["doubtful"].str.lower() == "true"
    return Cognates(
        table, read_table(folder / WORDLIST_FILE), read_table(folder / "dropped.csv"), details
    )


def _aligned(words: Sequence[Word]) -> list[Word]:
    sets: dict[str, list[Word]] = {}
    for word in words:
        sets.setdefault(word.cognate_set, []).append(word)
    with step("Aligning the sets"):
        rows = align_sets([[word.segments for word in members] for members in sets.values()])
    of_set = dict(zip(sets, map(iter, rows), strict=True))
    return [word._replace(aligned=next(of_set[word.cognate_set])) for word in words]

"""The results of `cognates`, as returned and as read back from their folder."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from soundshift.comparative.cognates import Judgement
from soundshift.errors import InputError
from soundshift.inputs.dropping import dropped_table
from soundshift.locations import File
from soundshift.storage.folder import Record, read_record, replacing
from soundshift.storage.tables import read_table, write_table

COGNATE_FILES = ("cognates.csv", "dropped.csv")


@dataclass(frozen=True, eq=False)
class Cognates:
    """`table` is `cognates.csv`. `details` is the content of `run.json`."""

    table: pd.DataFrame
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
        return cls(table, dropped_table(found.dropped), {**found.details(), "families": families})

    def write(self, folder: Path) -> None:
        with replacing(folder, "cognates", self.details) as draft:
            write_table(self.table, draft / "cognates.csv")
            write_table(self.dropped, draft / "dropped.csv")


def load_cognates(folder: File) -> Cognates:
    """Open the results of `soundshift cognates`."""
    folder = Path(folder)
    if (found := read_record(folder)["command"]) != "cognates":
        raise InputError(f"{folder} holds the results of `soundshift {found}`, not `cognates`.")
    details = read_record(folder, COGNATE_FILES)
    table = read_table(folder / "cognates.csv", ["probability"])
    table["doubtful"] = table["doubtful"].str.lower() == "true"
    return Cognates(table, read_table(folder / "dropped.csv"), details)

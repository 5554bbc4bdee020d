"""A fit's groups in a few lines."""

from collections.abc import Iterator

import pandas as pd

from soundshift.dialects.interpretation import Interpretation
from soundshift.dialects.saved import Fit
from soundshift.storage.folder import read_record
from soundshift.storage.tables import read_table

MOST_GROUPS_SHOWN = 24
_TEXT = ("recurs", "languages", "members", "rests_on")


def recurrence_of(fit: Fit) -> pd.DataFrame:
    """The table of `recurrence.csv`, from the fit's folder if that spares resampling again."""
    if not fit.folder or "innovations.csv" not in fit.run.get("files", {}):
        return Interpretation(fit).recurrence
    read_record(fit.folder, ["recurrence.csv"])
    names = read_table(fit.folder / "recurrence.csv").columns
    table = read_table(fit.folder / "recurrence.csv", [name for name in names if name not in _TEXT])
    return table.assign(recurs=table["recurs"] == "True")


def group_lines(fit: Fit) -> Iterator[str]:
    table = recurrence_of(fit)
    if len(table) == 1:
        return
    yield "Component  Share  Support  Strongest in"
    for row in table.head(MOST_GROUPS_SHOWN).itertuples():
        remark = f" (rests on one change: {row.rests_on})" if row.rests_on else ""
        remark += "" if row.recurs else " (not a supported group)"
        languages = row.languages.replace("; ", ", ") or "no language"
        yield f"{row.component:>9}  {row.share:>5.0%}  {row.support:>7.0%}  {languages}{remark}"
    if len(rest := table[MOST_GROUPS_SHOWN:]):
        yield f"{len(rest):>4} more  {rest['share'].sum():>5.0%}"
    if not table["recurs"].any():
        yield "The data support none of these as a group of languages."

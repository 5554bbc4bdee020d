"""A fit's groups in a few lines."""

from collections.abc import Iterator

import pandas as pd

from soundshift.dialects.interpretation import Interpretation
from soundshift.dialects.saved import Fit
from soundshift.storage.folder import read_record
from soundshift.storage.tables import read_table

MOST_GROUPS_SHOWN = 24
MOST_INNOVATIONS_SHOWN = 3
UNSUPPORTED = "Not a supported group."
_NUMBERS = {
    "recurrence": ("component", "share", "support", "starts", "found_in"),
    "innovations": ("component", "members", "attested", "rate", "score"),
    "loans": ("rank", "probability", "source_component"),
}


def saved_table(meaning: Interpretation, name: str) -> pd.DataFrame:
    """A table that is slow to make, from the fit's folder if this version wrote it there."""
    folder, file = meaning.fit.folder, f"{name}.csv"
    if not folder or "innovations.csv" not in meaning.fit.run.get("files", {}):
        return getattr(meaning, name)
    read_record(folder, [file])
    table = read_table(folder / file, _NUMBERS[name])
    return table.assign(recurs=table["recurs"] == "True") if "recurs" in table else table


def group_lines(fit: Fit) -> Iterator[str]:
    meaning = Interpretation(fit)
    table, shared = (saved_table(meaning, name) for name in ("recurrence", "innovations"))
    if len(table) == 1:
        return
    yield "Component  Share  Support  Strongest in"
    for row in table.head(MOST_GROUPS_SHOWN).itertuples():
        languages = row.languages.replace("; ", ", ") or "no language"
        yield f"{row.component:>9}  {row.share:>5.0%}  {row.support:>7.0%}  {languages}"
        rules = shared.loc[shared["component"] == row.component, "rule"]
        remarks = {
            "Innovations": "; ".join(rules[:MOST_INNOVATIONS_SHOWN]) or "none of its own",
            "Rests on one change": row.rests_on,
            "Doubtful members": row.doubtful.replace("; ", ", "),
        }
        lines = [f"{title}: {text}" for title, text in remarks.items() if text]
        yield from (" " * 27 + line for line in (lines if row.recurs else [UNSUPPORTED]))
    if len(rest := table[MOST_GROUPS_SHOWN:]):
        yield f"{len(rest):>4} more  {rest['share'].sum():>5.0%}"
    if not table["recurs"].any():
        yield "The data support none of these as a group of languages."

"""The account of the rows that a model does not see."""

from collections.abc import Iterable

import pandas as pd

from soundshift.inputs.records import Dropped
from soundshift.progress import say

_REASONS_SHOWN = 6


def dropped_table(rows: Iterable[Dropped]) -> pd.DataFrame:
    """The table of `dropped.csv`."""
    return pd.DataFrame(list(rows), columns=list(Dropped._fields), dtype=str)


def reasons(dropped: pd.DataFrame) -> pd.DataFrame:
    """`reason, rows, first`: how many rows each reason accounts for, and where the first is."""
    places = dropped["where"].mask(dropped["where"] == "", "word " + dropped["word_id"])
    groups = places.groupby(dropped["reason"], sort=False)
    return groups.agg(rows="size", first="first").reset_index()


def announce_dropped(dropped: pd.DataFrame) -> None:
    summary = reasons(dropped)
    for reason, rows, first in summary.head(_REASONS_SHOWN).itertuples(index=False):
        say(f"Dropped {rows:,}: {reason} ({'first: ' * (rows > 1)}{first}).")
    if rest := summary["rows"].iloc[_REASONS_SHOWN:].sum():
        say(f"Dropped {rest:,} for other reasons; dropped.csv lists them all.")

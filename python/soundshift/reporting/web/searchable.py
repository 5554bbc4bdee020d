"""Long tables as compact data, of which the browser draws one page at a time."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import pandas as pd

type Encoded = dict[str, Any]


class Column(NamedTuple):
    """With `menu`, the table can be narrowed to one value. `long` is IPA that wraps."""

    title: str
    values: Any
    kind: Literal["text", "ipa", "long", "aligned", "count", "probability", "component"] = "text"
    menu: bool = False
    colours: Sequence[str] = ()  # of components 1, 2 and so on


def searchable(*columns: Column) -> list[Encoded]:
    """For each column, its distinct values in order, and the place among them of each row's."""
    encoded = []
    for column in columns:
        values = pd.Series(column.values)
        if column.kind in ("count", "probability"):
            values = values.astype(float).round(2 if column.kind == "probability" else 0)
        codes, distinct = pd.factorize(values, sort=True)  # A missing value's code is -1.
        encoded.append(column._asdict() | {"values": distinct.tolist(), "codes": codes.tolist()})
    return encoded

"""Long tables as compact data, of which the browser draws one page at a time."""

from typing import Any, Literal, NamedTuple

import pandas as pd

from soundshift.reporting.figures.style import component_colour


class Column(NamedTuple):
    """With `menu`, the table can be narrowed to one of the column's values."""

    title: str
    values: Any
    kind: Literal["text", "ipa", "count", "probability", "component"] = "text"
    menu: bool = False


def searchable(*columns: Column) -> list[dict[str, Any]]:
    """For each column, its distinct values in order, and the place among them of each row's."""
    encoded = []
    for column in columns:
        values = pd.Series(column.values)
        if column.kind in ("count", "probability"):
            values = values.astype(float).round(2 if column.kind == "probability" else 0)
        codes, distinct = pd.factorize(values, sort=True)  # A missing value's code is -1.
        encoded.append(column._asdict() | {"values": distinct.tolist(), "codes": codes.tolist()})
        if column.kind == "component":
            encoded[-1]["colours"] = [component_colour(number) for number in distinct]
    return encoded

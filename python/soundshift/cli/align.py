from collections.abc import Iterator, Mapping
from typing import Any

from soundshift.storage import Table


def summary(table: Table, given: Mapping[str, Any]) -> Iterator[str]:
    pairs = "simulated pairs" if given["data"] == "example" else "pairs"
    yield f"Aligned {len(table):,} {pairs}. Results are in {given['out']}"

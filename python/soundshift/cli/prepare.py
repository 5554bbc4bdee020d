from collections.abc import Iterator, Mapping
from typing import Any

from soundshift.dialects import Prepared


def summary(result: Prepared, given: Mapping[str, Any]) -> Iterator[str]:
    origin = "Simulated data: " if result.details["simulated"] else ""
    yield f"{origin}{result}\nWritten to {given['out']}"

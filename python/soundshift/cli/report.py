from collections.abc import Iterator, Mapping
from typing import Any

from soundshift.reporting import Report


def summary(result: Report, given: Mapping[str, Any]) -> Iterator[str]:
    yield f"Wrote {result.path}"

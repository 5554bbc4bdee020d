from collections.abc import Iterator, Mapping
from typing import Any


def summary(models: list[str], given: Mapping[str, Any]) -> Iterator[str]:
    yield f"Ready: {', '.join(models)}"

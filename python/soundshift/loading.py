"""Packages whose names are imported on first use, so that `--help` waits for no NumPy."""

from collections.abc import Callable
from typing import Any

import lazy_loader


def attach(package: str, file: str) -> tuple[Callable[[str], Any], Callable[[], list[str]], Any]:
    """A package's `__getattr__`, `__dir__` and `__all__`, for the names in its `__init__.pyi`."""
    load, listed, names = lazy_loader.attach_stub(package, file)

    def loaded(name: str) -> Any:
        if name not in names:
            return load(name)
        from soundshift.progress import step

        with step("Loading"):
            return load(name)

    return loaded, listed, names

"""Bayesian models of sound change. Each command is the function of the same name."""

from typing import Any

import lazy_loader

# `__init__.pyi` lists the names. Each is imported on first use, so `--help` waits for no NumPy.
_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> Any:
    if name not in __all__:
        return _load(name)
    from soundshift.progress import step

    with step("Loading"):
        return _load(name)

"""Bayesian models of sound change. Each command is the function of the same name."""

from importlib import import_module
from typing import Any

# Imported on first use, so that `soundshift --help` does not wait for NumPy.
_HOMES = {
    "InputError": "errors",
    "RunError": "errors",
    "check": "dialects.screening",
    "align": "alignment.command",
    "prepare": "dialects.preparing",
    "fit": "dialects.fitting",
    "compile_models": "dialects.models.catalogue",
    "load_fit": "dialects.saved",
    "compare": "reporting.comparing",
    "predict": "dialects.predicting",
    "reconstruct": "edits.reconstructing",
    "trees": "edits.choosing",
    "ppc": "reporting.checking",
    "report": "reporting.page",
    "paper": "reporting.paper",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'soundshift' has no attribute {name!r}")
    return getattr(import_module(f"soundshift.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__

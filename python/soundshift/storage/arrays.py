"""Finished pieces of a long job, kept as arrays so that a rerun can go on from them."""

import zipfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np


def keep_arrays(arrays: Mapping[str, Any], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savez(path, allow_pickle=False, **arrays)


def kept_arrays(path: Path) -> dict[str, Any]:
    """Nothing, if there is no such file or its writer was cut short."""
    with suppress(OSError, EOFError, ValueError, zipfile.BadZipFile), np.load(path) as kept:
        return dict(kept)
    return {}

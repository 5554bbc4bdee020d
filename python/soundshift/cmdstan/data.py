"""Writes Stan's input. This is the only module that counts from 1 for Stan."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import orjson
from scipy.sparse import issparse

from soundshift.arrays import Ints


class Positions(NamedTuple):
    """Indices that count from 0."""

    values: Ints


def write_data(values: Mapping[str, Any], path: Path) -> Path:
    """A sparse matrix `A` becomes Stan's CSR tuple, with its number of entries in `A_size`."""
    sizes = {f"{name}_size": value.nnz for name, value in values.items() if issparse(value)}
    encoded = {name: _encode(value) for name, value in values.items()}
    path.write_bytes(orjson.dumps(encoded | sizes, option=orjson.OPT_SERIALIZE_NUMPY))
    return path


def _encode(value: Any) -> Any:
    if issparse(value):
        rows = value.tocsr()
        return _encode((rows.data, Positions(rows.indices), Positions(rows.indptr)))
    if isinstance(value, Positions):
        return _encode(value.values + 1)
    if isinstance(value, tuple):
        return {str(slot): _encode(item) for slot, item in enumerate(value, start=1)}
    return np.ascontiguousarray(value) if isinstance(value, np.ndarray) else value

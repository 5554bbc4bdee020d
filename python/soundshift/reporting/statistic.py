"""A row of `ppc.csv`."""

from math import nan
from typing import NamedTuple

import numpy as np

from soundshift.arrays import Floats
from soundshift.dialects.saved import INTERVAL


class Statistic(NamedTuple):
    """One that cannot be computed has no value, and a note that says why."""

    statistic: str
    value: float = nan
    lower: float = nan
    upper: float = nan
    note: str = ""


def from_draws(name: str, draws: Floats, value: float | None = None, note: str = "") -> Statistic:
    """The mean of the draws, or `value`, with their 90% interval widened if need be to hold it."""
    value = float(draws.mean()) if value is None else value
    lower, upper = np.quantile(draws, INTERVAL)
    return Statistic(name, value, min(lower, value), max(upper, value), note)

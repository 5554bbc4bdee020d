"""The data of `diagonal.stan`, whose wide prior leaves most logits with a skewed posterior.

The logit of an outcome that a component lacks is free far below the commonest outcome's, and meets
a wall near it. A Gaussian guide would need tiny steps at that wall, so this one bends.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import diags_array
from scipy.special import expit, ndtr, softmax

from soundshift.arrays import Floats
from soundshift.dialects.evaluation.baselines import membership
from soundshift.dialects.terms.guide import Guide
from soundshift.dialects.terms.structures import Structure, Values

LEVELS = np.linspace(-2.25, 2.25, 7)  # The raw values whose logits are matched.
ROUNDING = 0.5  # of the bend, as stan/functions/skew.stan has it
CONTRAST_SD = 1.25  # In prior sds: between a contrast's alone, and given its context's others.
_GRID = np.sinh(np.linspace(-8, 8, 65)) / np.sinh(8)  # Fine near the middle, and wide.


class Independent(Structure):
    """Each logit is held as its contrast with its component's commonest outcome in the context."""

    gaussian_guide = False

    def stan_data(self, guide: Guide, scales: Mapping[str, Any], K: int) -> Values:
        power, offset = (each.ravel() for each in guide.factors)
        local = self.changes["context_id"].to_numpy() - 1
        context = np.add.outer(np.arange(K) * (local[-1] + 1), local).ravel()
        counts = power * (1 - offset.clip(max=0.9))
        commonest = pd.Series(counts).groupby(context).transform("idxmax").to_numpy()
        own = np.flatnonzero(commonest != np.arange(len(context)))
        other, sd = commonest[own], CONTRAST_SD * scales["psi_scale"]

        middle = np.log((counts[own] + 0.5) / (counts[other] + 0.5))
        grid = middle[:, None] + (4 * sd + abs(middle[:, None])) * _GRID
        log_density = -0.5 * (grid / sd) ** 2
        for at, sign in ((own, 1), (other, -1)):
            log_density += power[at, None] * np.log(expit(sign * grid) + offset[at, None] + 1e-300)

        chosen, sums = membership(own, len(context)), membership(context, context[-1] + 1)
        means = sums.T @ diags_array(1 / np.bincount(context)) @ sums @ chosen
        return {"basis": chosen - means, "psi_guide": _bend(_quantiles(grid, log_density))}


def _quantiles(grid: Floats, log_density: Floats) -> Floats:
    """For each row, at the levels' normal probabilities."""
    mass = softmax(np.logaddexp(log_density[:, 1:], log_density[:, :-1]) + np.log(np.diff(grid)), 1)
    below = mass.cumsum(axis=1) - mass
    filled = (((level - below) / (mass + 1e-300)).clip(0, 1) for level in ndtr(LEVELS))
    return grid[:, :1] + np.column_stack([np.vecdot(share, np.diff(grid)) for share in filled])


def _bend(quantiles: Floats) -> tuple[Floats, ...]:
    """A hyperbola with their steepest and flattest slopes, their span and their median."""
    slopes = np.diff(quantiles) / np.diff(LEVELS)
    steep, flat = slopes.max(axis=1), slopes.min(axis=1)
    knee = LEVELS[0] + np.ptp(LEVELS) * (slopes.mean(axis=1) - flat) / (steep - flat + 1e-12)
    slope, bend = (steep + flat) / 2, (steep - flat) / 2
    return np.median(quantiles, axis=1) + bend * np.hypot(knee, ROUNDING), slope, bend, knee

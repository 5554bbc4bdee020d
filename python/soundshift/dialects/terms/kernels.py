"""The data of `ggp.stan`: changes covary by the features that they share."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import block_diag, coo_array, csr_array, diags_array

from soundshift.arrays import Floats
from soundshift.cmdstan.data import Positions
from soundshift.cmdstan.runs import Draws
from soundshift.dialects.bags import for_each_component
from soundshift.dialects.evaluation.baselines import membership
from soundshift.dialects.terms.contrasts import Contrasts
from soundshift.dialects.terms.dimensions import CHANGE_AND_ENVIRONMENT, Parts
from soundshift.dialects.terms.guide import Guide
from soundshift.dialects.terms.structures import Structure, Values
from soundshift.phonology.features import FEATURE_NAMES

MULTIPLIER = 0.2  # of asinh_sigma and inv_rho, as ggp.stan declares them
NEGLIGIBLE = 2e-3  # The guide leaves out a dependence that explains less of a variance.


@dataclass(frozen=True, eq=False)
class Kernel:
    """What sets the GGP's variants apart, and how much of it is kept."""

    parts: Parts
    one_scale: bool = False
    additive: bool = False
    features: tuple[str, ...] = FEATURE_NAMES
    largest_block: int = 120  # Factorising such blocks costs less than the likelihood does.


GRANULAR = Kernel(CHANGE_AND_ENVIRONMENT)


class FeatureKernel(Structure):
    def __init__(self, changes: pd.DataFrame, kernel: Kernel = GRANULAR) -> None:
        self.contrasts = Contrasts.of(changes, kernel.parts, kernel.features, kernel.largest_block)
        self.dimensions, self._delta = self.contrasts.dimensions, self.contrasts.delta
        self._additive = kernel.additive
        if kernel.one_scale:
            self.dimensions, self._delta = ("all",), self._delta.sum(axis=1, keepdims=True)
        if not self.contrasts.exact:
            self.route = (
                f"the kernel is cut between unlike sources into {len(self.contrasts.cells)} "
                "independent blocks"
            )

    def first_scales(self) -> Values:
        """About what real data give: the change matters far more than its environment."""
        inv_rho = [1.2 if name.startswith("change") else 0.3 for name in self.dimensions]
        return {"alpha": 3.0, "asinh_sigma": 1.0, "inv_rho": np.array(inv_rho)}

    def unconstrained(self, name: str, scale: Floats) -> Floats:
        return np.log(scale) if name == "alpha" else scale / MULTIPLIER

    def reported(self, draws: Draws) -> Draws:
        return {name: draws[name] for name in ("alpha", "sigma")}

    def stan_data(self, guide: Guide, scales: Mapping[str, Any], K: int) -> Values:
        contrasts, changes = self.contrasts, guide.basis.shape[0] // K
        kernel = scales["alpha"] ** 2 * self._kernel(scales["inv_rho"] ** 2)
        factors = contrasts.factors(kernel, np.sinh(scales["asinh_sigma"]) ** 2 + 1e-6)
        basis = for_each_component(membership(contrasts.change, changes), K)
        mean, spread, unknown = _guide_white_noise(guide, basis, factors, K)
        cells = np.concatenate(contrasts.cells, axis=None)
        return {
            "basis": basis,
            "D": len(self.dimensions),
            "P": len(self._delta),
            "delta": self._delta,
            "additive": int(self._additive),
            "blocks": len(factors),
            "block_size": [len(factor) for factor in factors],
            "E": len(contrasts.of_noise),
            "of_kernel": contrasts.of_kernel,
            "of_noise": contrasts.of_noise,
            "cells": len(cells),
            "cell_covariance": Positions(cells),
            "guessed_factor": np.concatenate([factor.T for factor in factors], axis=None),
            "guessed_diagonal": np.concatenate([factor.diagonal() for factor in factors]),
            "unknown": unknown.reshape(K, -1).T,
            "white_mean": mean,
            "white_spread": spread,
        }

    def _kernel(self, relevance: Floats) -> Floats:
        """The program's kernel. The guide needs it to know what the white noise does."""
        if self._additive:
            return 1 + self._delta @ np.expm1(-0.5 * relevance) / len(relevance)
        return np.exp(-0.5 * self._delta @ relevance)


def _guide_white_noise(
    guide: Guide, basis: csr_array, factors: list[Floats], K: int
) -> tuple[Floats, csr_array, Floats]:
    """The white noise's guessed posterior: its mean, a factor of its covariance, and its sds."""
    effect = guide.basis.T @ basis
    curvature = csr_array(effect.T @ diags_array(guide.precision) @ effect)
    pull, top = effect.T @ guide.pull, 0
    means, spreads, sds = [], [], []
    for factor in factors * K:
        span = slice(top, top := top + len(factor))
        precision = np.eye(len(factor)) + factor.T @ (curvature[span, span] @ factor)
        covariance = np.linalg.inv(precision)
        spread = np.linalg.cholesky(covariance)
        matters = spread**2 * precision.diagonal()[:, None] > NEGLIGIBLE
        means.append(covariance @ (pull[span] @ factor))
        spreads.append(coo_array(spread * matters))
        sds.append(np.sqrt(covariance.diagonal().clip(0, 1)))
    return np.concatenate(means), block_diag(spreads, format="csr"), np.concatenate(sds)

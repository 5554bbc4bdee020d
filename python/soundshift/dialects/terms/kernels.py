"""The data of `ggp.stan`: changes covary by the features that they share."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from soundshift.arrays import Floats
from soundshift.cmdstan.data import Positions
from soundshift.cmdstan.runs import Draws
from soundshift.dialects.bags import for_each_component
from soundshift.dialects.evaluation.baselines import membership
from soundshift.dialects.terms.contrasts import Contrasts
from soundshift.dialects.terms.dimensions import CHANGE_AND_ENVIRONMENT, Parts
from soundshift.dialects.terms.guide import Guide
from soundshift.dialects.terms.structures import Structure, Values
from soundshift.dialects.terms.white_noise import WhiteNoise
from soundshift.phonology.features import FEATURE_NAMES

MULTIPLIER = 0.2  # of asinh_sigma and inv_rho, as ggp.stan declares them
JITTER = 1e-6  # as ggp.stan adds it to sigma's square
NUDGE = 1e-5  # for slopes by finite differences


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
        sigma, each = np.sinh(scales["asinh_sigma"]), np.exp(-(scales["inv_rho"] ** 2) / 2)
        guess = np.hstack([np.log(scales["alpha"]), np.log1p(sigma**2), each])
        nudges = np.where(guess > 0.5, -NUDGE, NUDGE)  # A kernel must stay between 0 and 1.
        factors, *nudged = map(self._factors, [guess, *guess + np.diag(nudges)])
        slopes = [
            np.linalg.inv(factor) @ (moved - factor) / nudges[:, None, None]
            for factor, *moved in zip(factors, *nudged, strict=True)
        ]
        basis = for_each_component(membership(contrasts.change, changes), K)
        white = WhiteNoise.guessed(guide, basis, factors * K, slopes * K)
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
            "unknown": white.sd.reshape(K, -1).T,
            "white_mean": white.mean - white.slopes @ guess,
            "by_alpha": white.slopes[:, 0],
            "by_sigma": white.slopes[:, 1],
            "by_kernel": white.slopes[:, 2:],
            "white_spread": white.spread,
        }

    def _factors(self, terms: Floats) -> list[Floats]:
        """The program's, from log alpha, log(1 + sigma^2) and each dimension's own kernel."""
        log_alpha, noise, each = terms[0], np.expm1(terms[1]) + JITTER, terms[2:]
        kernel = np.exp(self._delta @ np.log(each + 1e-300))
        if self._additive:
            kernel = 1 + self._delta @ (each - 1) / len(each)
        return self.contrasts.factors(np.exp(2 * log_alpha) * kernel, noise)

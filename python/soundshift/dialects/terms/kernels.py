"""The data of `ggp.stan`: changes covary by the features that they share."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, diags_array

from soundshift.arrays import Floats
from soundshift.cmdstan.data import Positions
from soundshift.cmdstan.runs import Draws
from soundshift.dialects.bags import for_each_component
from soundshift.dialects.terms.contrasts import Contrasts
from soundshift.dialects.terms.dimensions import CHANGE_AND_ENVIRONMENT, Parts
from soundshift.dialects.terms.guide import Guide
from soundshift.dialects.terms.structures import Structure, Values
from soundshift.phonology.features import FEATURE_NAMES

INV_RHO_MULTIPLIER = 0.2  # as ggp.stan declares it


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
        return {"alpha": 3.0, "sigma": 1.0, "inv_rho": np.array(inv_rho)}

    def unconstrained(self, name: str, scale: Floats) -> Floats:
        return scale / INV_RHO_MULTIPLIER if name == "inv_rho" else np.log(scale)

    def reported(self, draws: Draws) -> Draws:
        return {name: draws[name] for name in ("alpha", "sigma")}

    def stan_data(self, guide: Guide, scales: Mapping[str, Any], K: int) -> Values:
        contrasts, guide = self.contrasts, guide.blurred(scales["sigma"])
        effect = csr_array(guide.basis.T @ for_each_component(contrasts.design, K))
        factors = contrasts.factors(self._kernel(scales["inv_rho"] ** 2))
        rotation, (precision, pull, squared) = _guide_white_noise(
            guide, effect, factors, K, scales["alpha"]
        )
        # The program blurs the guide itself, so undo this much of that.
        blur = squared / np.maximum(precision, 1e-9)
        kept = np.maximum(1 - scales["sigma"] ** 2 * blur, 1e-3)
        cells = np.concatenate(contrasts.cells, axis=None)
        return {
            "D": len(self.dimensions),
            "P": len(self._delta),
            "delta": self._delta,
            "additive": int(self._additive),
            "N": contrasts.design.shape[1],
            "blocks": len(factors),
            "block_size": [len(factor) for factor in factors],
            "E": len(contrasts.jitter),
            "covariance": contrasts.covariance,
            "jitter": contrasts.jitter,
            "cells": len(cells),
            "cell_covariance": Positions(cells),
            "rotation": rotation,
            "f_effect": effect,
            "z_guide": (precision / kept, pull / kept),
            "z_blur": blur.clip(min=0) / kept,
        }

    def _kernel(self, relevance: Floats) -> Floats:
        """The program's kernel. The guide needs it to know what the white noise does."""
        if self._additive:
            return 1 + self._delta @ np.expm1(-0.5 * relevance) / len(relevance)
        return np.exp(-0.5 * self._delta @ relevance)


def _guide_white_noise(
    guide: Guide, effect: csr_array, factors: list[Floats], K: int, alpha: float
) -> tuple[Floats, Floats]:
    """One rotation for all components, suited to their summed curvature, and the guide after it.

    That is its precision, its pull, and how fast its precision falls as the noise's variance rises.
    """
    size, top = effect.shape[1] // K, 0
    curvature, squared = (
        csr_array(effect.T @ diags_array(guide.precision**power) @ effect) for power in (1, 2)
    )
    slope = (effect.T @ guide.pull).reshape(K, size)
    found, rotations = np.empty((3, K, size)), []
    for factor in factors:
        rows = slice(top, top := top + len(factor))
        spans = [slice(k * size + rows.start, k * size + rows.stop) for k in range(K)]
        blocks = [curvature[span, span] for span in spans]
        _, rotation = np.linalg.eigh(factor.T @ (sum(blocks) @ factor))
        rotated = factor @ rotation
        for k, span in enumerate(spans):
            joint = rotated.T @ (blocks[k] @ rotated) + np.eye(len(factor)) / alpha**2
            # The rotation leaves correlations, so the pull is the one that gives the joint mean.
            mean = np.linalg.solve(joint, slope[k, rows] @ rotated)
            falling = (rotated * (squared[span, span] @ rotated)).sum(axis=0)
            found[:, k, rows] = joint.diagonal() - alpha**-2, joint.diagonal() * mean, falling
        rotations.append(rotation.ravel(order="F"))
    return np.concatenate(rotations), found.reshape(3, -1)

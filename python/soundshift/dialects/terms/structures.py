"""How a prior ties sound changes together, as the data and starting values of its program."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, diags_array, eye_array, vstack

from soundshift.arrays import Floats, Ints
from soundshift.cmdstan.data import Positions
from soundshift.dialects.bags import for_each_component
from soundshift.dialects.evaluation.baselines import membership
from soundshift.dialects.terms.contrasts import Contrasts
from soundshift.dialects.terms.dimensions import CHANGE_AND_ENVIRONMENT, Parts
from soundshift.dialects.terms.guide import Guide

BACKFITTING_ROUNDS = 3
LARGEST_BLOCK = 600

Values = dict[str, Any]


def change_types(changes: pd.DataFrame) -> tuple[csr_array, Ints]:
    """Which source and outcome each change has (change by type), and each type's source."""
    kind = changes.groupby(["source", "outcome"]).ngroup().to_numpy()
    source = changes.groupby("source").ngroup().groupby(kind).first().to_numpy()
    return csr_array(membership(kind, len(source)).T), source


class Structure:
    """Changes that are independent of each other."""

    reported: tuple[str, ...] = ()  # the program's scalars that users see as scales
    dimensions: tuple[str, ...] = ()  # what each element of its `inv_rho` stands for
    noise = ""  # the scale of each logit's own noise, if it is learned
    route = ""  # any approximation, in words

    def __init__(self, changes: pd.DataFrame) -> None:
        self.changes = changes

    def first_scales(self) -> Values:
        """Starting values of the positive parameters, which the program declares first."""
        return {}

    def stan_data(self, guide: Guide, scales: Mapping[str, Any], K: int) -> Values:
        """The program's data beyond `words.stan`. Each `x_guide` guides a parameter `x_raw`."""
        return {}


class TypeEffects(Structure):
    """Changes with the same source and outcome share an effect."""

    reported: tuple[str, ...] = ("type_sd", "noise_sd", "alpha", "sigma")
    dimensions: tuple[str, ...] = ("change", "environment")
    noise = "noise_sd"

    def first_scales(self) -> Values:
        return {"type_sd": 2.0, "noise_sd": 1.5, "noise_ratio": 0.5, "inv_rho_change": 2.0}

    def stan_data(self, guide: Guide, scales: Mapping[str, Any], K: int) -> Values:
        effect, u = self._by_type(guide.blurred(scales[self.noise]), K)
        return {"T": len(u.pull) // K, "u_effect": effect, "u_guide": u.pair}

    def _by_type(self, guide: Guide, K: int) -> tuple[csr_array, Guide]:
        types, source = change_types(self.changes)
        group = np.add.outer(np.arange(K) * len(source), source).ravel()
        return guide.for_effects(for_each_component(types, K), group)


class SharedMeans(TypeEffects):
    """Besides, all components share an effect of each type (v) and of each change (mu)."""

    reported = ("type_sd", "noise_sd", "shared_type_sd", "shared_change_sd")
    dimensions = ()

    def first_scales(self) -> Values:
        return dict(zip(self.reported, (2.0, 1.0, 1.5, 1.0), strict=True))

    def stan_data(self, guide: Guide, scales: Mapping[str, Any], K: int) -> Values:
        _, source = change_types(self.changes)
        context = self.changes["context_id"].to_numpy()
        guide = without_mu = guide.blurred(scales[self.noise])
        # u and mu explain the same data, so each is guided by what the other leaves over.
        for _ in range(BACKFITTING_ROUNDS):
            u_effect, u = self._by_type(without_mu, K)
            v_effect, v = u.blurred(scales["type_sd"]).for_effects(_for_all(source, K), source)
            u_mean = u.mean(v_effect @ v.mean(0, scales["shared_type_sd"]), scales["type_sd"])
            mu_effect, mu = guide.less(u_effect @ u_mean).for_effects(_for_all(context, K), context)
            without_mu = guide.less(mu_effect @ mu.mean(0, scales["shared_change_sd"]))
        effects = {"u_effect": u_effect, "v_effect": v_effect, "mu_effect": mu_effect}
        guides = {"u_guide": u.pair, "v_guide": v.pair, "mu_guide": mu.pair}
        return {"T": len(source), **effects, **guides}


class FeatureKernel(Structure):
    """Changes covary by the features that they share, with a length scale for each."""

    reported = ("alpha", "sigma")
    noise = "sigma"

    def __init__(
        self,
        changes: pd.DataFrame,
        parts: Parts = CHANGE_AND_ENVIRONMENT,
        largest_block: int = LARGEST_BLOCK,
    ) -> None:
        self.contrasts = Contrasts.of(changes, parts, largest_block)
        self.dimensions, self.delta = self.contrasts.dimensions, self.contrasts.delta
        if not self.contrasts.exact:
            self.route = (
                f"the kernel is cut between unlike sources into {len(self.contrasts.cells)} "
                "independent blocks"
            )

    def first_scales(self) -> Values:
        return {"alpha": 3.0, "sigma": 1.2, "inv_rho": np.full(len(self.dimensions), 0.6)}

    def kernel(self, relevance: Floats) -> Floats:
        """The program's kernel. The guide needs it to know what the white noise does."""
        return np.exp(-0.5 * self.delta @ relevance)

    def stan_data(self, guide: Guide, scales: Mapping[str, Any], K: int) -> Values:
        contrasts, guide = self.contrasts, guide.blurred(scales[self.noise])
        effect = csr_array(guide.basis.T @ for_each_component(contrasts.design, K))
        factors = contrasts.factors(self.kernel(scales["inv_rho"] ** 2))
        rotation, z_guide = _guide_white_noise(guide, effect, factors, K)
        cells = np.concatenate(contrasts.cells, axis=None)
        return {
            "D": len(self.dimensions),
            "P": len(self.delta),
            "delta": self.delta,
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
            "z_guide": z_guide,
        }


class SingleScaleKernel(FeatureKernel):
    def __init__(self, changes: pd.DataFrame) -> None:
        super().__init__(changes)
        self.dimensions, self.delta = ("all",), self.delta.sum(axis=1, keepdims=True)


class AdditiveKernel(FeatureKernel):
    def kernel(self, relevance: Floats) -> Floats:
        return 1 + self.delta @ np.expm1(-0.5 * relevance) / len(relevance)


def _for_all(effects: Ints, K: int) -> csr_array:
    """The design that gives every component the same effects."""
    return csr_array(vstack([eye_array(len(effects))] * K))


def _guide_white_noise(
    guide: Guide, effect: csr_array, factors: list[Floats], K: int
) -> tuple[Floats, tuple[Floats, Floats]]:
    """One rotation for all components, suited to their summed curvature, and the guide after it."""
    size, top = effect.shape[1] // K, 0
    curvature = csr_array(effect.T @ diags_array(guide.precision) @ effect)
    slope = (effect.T @ guide.pull).reshape(K, size)
    precision, pull, rotations = np.empty((K, size)), np.empty((K, size)), []
    for factor in factors:
        rows = slice(top, top := top + len(factor))
        spans = [slice(k * size + rows.start, k * size + rows.stop) for k in range(K)]
        blocks = [curvature[span, span] for span in spans]
        _, rotation = np.linalg.eigh(factor.T @ (sum(blocks) @ factor))
        rotated = factor @ rotation
        precision[:, rows] = [(rotated * (block @ rotated)).sum(axis=0) for block in blocks]
        pull[:, rows] = slope[:, rows] @ rotated
        rotations.append(rotation.ravel(order="F"))
    return np.concatenate(rotations), (precision.ravel(), pull.ravel())

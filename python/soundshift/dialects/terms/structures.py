"""How a prior ties sound changes together, as the data and starting values of its program."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import block_diag, csr_array, eye_array, hstack, vstack

from soundshift.arrays import Floats, Ints
from soundshift.cmdstan.runs import Draws
from soundshift.dialects.bags import for_each_component
from soundshift.dialects.evaluation.baselines import membership
from soundshift.dialects.terms.guide import Guide

BACKFITTING_ROUNDS = 3
FIRST_SD = 1.8  # Between the scales that real data give.

Values = dict[str, Any]


class Structure:
    """Changes that are independent of each other."""

    dimensions: tuple[str, ...] = ()  # what each element of the program's `inv_rho` stands for
    route = ""  # any approximation, in words
    gaussian_guide = True  # A metric improves on such a guide, but only spoils one that bends.

    def __init__(self, changes: pd.DataFrame) -> None:
        self.changes = changes

    def first_scales(self) -> Values:
        """Starting values of the program's positive parameters."""
        return {}

    def unconstrained(self, name: str, scale: Floats) -> Floats:
        """One of those parameters, as the sampler sees it."""
        return np.log(scale)

    def stan_data(self, guide: Guide, scales: Mapping[str, Any], K: int) -> Values:
        """The program's coordinates for psi, and its prior's data, given fixed and guessed scales.

        Each `x_guide` guides a parameter `x_raw`.
        """
        return {"basis": guide.basis, "psi_guide": guide.pair}

    def reported(self, draws: Draws) -> Draws:
        """The scales that users see."""
        return {}


class Term(NamedTuple):
    """An effect for each distinct value of some columns of `changes.csv`.

    `own` names the scale of each component's effects, and `common` that of the effects which all
    components share. A term needs only one of the two.
    """

    by: tuple[str, ...]
    own: str = ""
    common: str = ""

    def design(self, changes: pd.DataFrame) -> tuple[csr_array, Ints]:
        """Change by effect, and groups of effects such that few contexts have two groups."""
        effect = changes.groupby(list(self.by)).ngroup()
        in_one_context = changes.groupby(effect)["context_id"].nunique().max() == 1
        group = changes.groupby("context_id" if in_one_context else "source").ngroup()
        first = group.groupby(effect).first().to_numpy()
        return csr_array(membership(effect.to_numpy(), len(first)).T), first


class SumOfTerms(Structure):
    """The data of `terms.stan`: each logit is a sum of the terms' effects, and noise."""

    def __init__(self, changes: pd.DataFrame, terms: tuple[Term, ...]) -> None:
        self._designs = {term: term.design(changes) for term in terms}
        self._own = [term for term in terms if term.own]
        self._common = [term for term in terms if term.common]

    def first_scales(self) -> Values:
        own, common = (np.full(len(terms), FIRST_SD) for terms in (self._own, self._common))
        return {"noise_sd": FIRST_SD, "own_sd": own, "common_sd": common}

    def reported(self, draws: Draws) -> Draws:
        own = {term.own: draws["own_sd"][..., at] for at, term in enumerate(self._own)}
        common = {term.common: draws["common_sd"][..., at] for at, term in enumerate(self._common)}
        return own | {"noise_sd": draws["noise_sd"]} | common

    def stan_data(self, guide: Guide, scales: Mapping[str, Any], K: int) -> Values:
        data = super().stan_data(guide, scales, K)
        sd, guide = self.reported(dict(scales)), guide.blurred(scales["noise_sd"])
        guided: dict[Term, _Guided] = {}
        # The terms explain the same data, so each is guided by what the others leave over.
        for _ in range(BACKFITTING_ROUNDS if len(self._designs) > 1 else 1):
            for term, design in self._designs.items():
                others = sum(each.explained for other, each in guided.items() if other != term)
                guided[term] = _Guided(term, *design, guide.less(others), sd, K)
        for part, terms in (("own", self._own), ("common", self._common)):
            if guides := [guided[term].guides[part] for term in terms]:
                data[f"{part}_terms"] = len(terms)
                data[f"{part}_size"] = [len(each.pull) for each in guides]
                data[f"{part}_guide"] = tuple(np.hstack([each.pair for each in guides]))
                data[f"{part}_effect"] = hstack([guided[term].effects[part] for term in terms])
        if self._common:
            means = [guided[term].own_mean for term in self._designs]
            data["own_mean"] = block_diag(means)
        return data


class BinaryKernel(SumOfTerms):
    """The data of `bgp.stan`, whose kernel comes down to one term."""

    dimensions = ("change", "environment")

    def __init__(self, changes: pd.DataFrame) -> None:
        super().__init__(changes, (Term(("source", "outcome"), own="type_sd"),))

    def first_scales(self) -> Values:
        return {"type_sd": 3.0, "noise_sd": FIRST_SD, "noise_ratio": 0.5, "inv_rho_change": 2.0}

    def reported(self, draws: Draws) -> Draws:
        names = ("type_sd", "noise_sd", "alpha", "sigma")
        return {name: draws[name] for name in names if name in draws}


class _Guided:
    """One term's guides, the maps from their coordinates to psi's, and its guessed part of psi."""

    def __init__(
        self, term: Term, design: csr_array, group: Ints, guide: Guide, sd: Draws, K: int
    ) -> None:
        self.guides: dict[str, Guide] = {}
        self.effects: dict[str, csr_array] = {}
        self.own_mean = csr_array((K * len(group) * bool(term.own), len(group) * bool(term.common)))
        below, common_design, mean = guide, vstack([design] * K), 0.0
        if term.own:
            groups = np.add.outer(np.arange(K) * (group.max() + 1), group).ravel()
            self.effects["own"], own = guide.for_effects(for_each_component(design, K), groups)
            self.guides["own"], below = own, own.blurred(sd[term.own])
            common_design = vstack([eye_array(len(group))] * K)
        if term.common:
            effect, self.guides["common"] = below.for_effects(csr_array(common_design), group)
            mean = effect @ self.guides["common"].mean(0, sd[term.common])
            if term.own:
                self.own_mean, effect = effect, csr_array((len(guide.pull), len(group)))
            self.effects["common"] = effect
        self.explained: Floats | float = (
            self.effects["own"] @ own.mean(mean, sd[term.own]) if term.own else mean
        )

"""A data set under one model: what goes into its Stan program, and what comes out of it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from soundshift.arrays import Floats
from soundshift.cmdstan.runs import Draws, Program
from soundshift.dialects.bags import Words
from soundshift.dialects.dataset import Dataset
from soundshift.dialects.posterior import Posterior
from soundshift.dialects.settings import Settings
from soundshift.dialects.terms.catalogue import find_model
from soundshift.dialects.terms.guide import Guide, theta_guide
from soundshift.errors import RunError

_SAMPLER_COLUMNS = {
    "lp__": ("lp", float),
    "divergent__": ("diverging", bool),
    "n_leapfrog__": ("n_steps", int),
    "treedepth__": ("tree_depth", int),
}


class Problem:
    """All the starts of a fit share one."""

    def __init__(self, dataset: Dataset, settings: Settings) -> None:
        model, settings = find_model(settings.model), settings.resolved(dataset)
        assert settings.K
        self.dataset, self.settings, self.K = dataset, settings, settings.K
        self.program = Program(model.program)
        self.words = Words.of(dataset)
        self.structure = model.structure(dataset.changes)

    def stan_input(
        self, guide: Guide, scales: Mapping[str, Any]
    ) -> tuple[dict[str, Any], dict[str, Floats]]:
        """The data, and the values that put the guided parameters at their guessed means."""
        data: dict[str, Any] = {"basis": guide.basis, "psi_guide": guide.pair}
        data |= self.structure.stan_data(guide, scales, self.K)
        centres: dict[str, Floats] = {
            name.replace("_guide", "_raw"): np.zeros(len(pair[0]))
            for name, pair in data.items()
            if name.endswith("_guide")
        }
        data |= {"theta_guide": theta_guide(self.words), **self.words.stan_data(self.K)}
        return {**data, **self.settings.priors}, centres

    def theta_and_log_phi(self, draws: Draws, guide: Guide) -> tuple[Floats, Floats]:
        theta = np.exp(draws["log_theta"]).transpose(0, 2, 1)
        psi = (draws["psi"] @ guide.basis.T).reshape(len(theta), self.K, -1)
        if not (np.isfinite(psi).all() and np.isfinite(theta).all()):
            raise RunError("Its draws were not finite.")
        dataset = self.dataset
        psi -= np.maximum.reduceat(psi, dataset.context_start, axis=-1)[..., dataset.change_context]
        log_phi = psi - np.log(dataset.context_totals(np.exp(psi)))
        return theta / theta.sum(axis=-1, keepdims=True), log_phi

    def posterior(self, draws: Draws, guide: Guide) -> Posterior:
        """One chain as a posterior with one start."""
        theta, log_phi = self.theta_and_log_phi(draws, guide)
        dimensions = enumerate(self.structure.dimensions)
        return Posterior(
            theta[None].astype(np.float32),
            np.exp(log_phi[None], dtype=np.float32),
            {name: draws[name][None] for name in self.structure.reported},
            {name: draws["inv_rho"][None, :, at] ** 2 for at, name in dimensions},
            {
                name: draws[column][None].astype(kind)
                for column, (name, kind) in _SAMPLER_COLUMNS.items()
                if column in draws
            },
        )

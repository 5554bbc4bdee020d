"""A data set under one model: what goes into its Stan program, and what comes out of it."""

from dataclasses import replace
from typing import Any

import numpy as np

from soundshift.arrays import Floats
from soundshift.cmdstan.runs import Draws, Program, Values
from soundshift.dialects.bags import Words
from soundshift.dialects.dataset import Dataset
from soundshift.dialects.posterior import Posterior
from soundshift.dialects.sampling.splitting import Split
from soundshift.dialects.search import Mode, find_mode
from soundshift.dialects.settings import Settings, check_size
from soundshift.dialects.terms.catalogue import find_model
from soundshift.dialects.terms.guide import Guide, theta_guide
from soundshift.dialects.terms.kernels import FeatureKernel, Kernel
from soundshift.dialects.terms.structures import Structure
from soundshift.errors import RunError
from soundshift.phonology.features import PAPER_FEATURES

# In standard errors. With more room, each scout wanders off to a small mode of its own.
REACH, REACH_OF_ABSENT, GROWTH = 3.0, 0.8, 0.5
EM_ROUNDS = 40
EXACT_BLOCK = 600  # The paper's corpus needs 412.

# CmdStan's columns, under ArviZ's names.
_SAMPLER_COLUMNS = {
    "lp__": ("lp", float),
    "energy__": ("energy", float),
    "accept_stat__": ("acceptance_rate", float),
    "stepsize__": ("step_size", float),
    "divergent__": ("diverging", bool),
    "n_leapfrog__": ("n_steps", int),
    "treedepth__": ("tree_depth", int),
}


class Problem:
    """All the starts of a fit share one, and its `mode`."""

    def __init__(self, dataset: Dataset, settings: Settings, mode: Mode | None = None) -> None:
        model, settings = find_model(settings.model), settings.resolved(dataset)
        self.dataset, self.settings = dataset, settings
        self.mode = mode or find_mode(dataset, settings.K)
        check_size(dataset, self.mode.K)
        self.program = Program(model.program)
        self.words = Words.of(dataset)
        if isinstance(kernel := model.structure, Kernel):
            if settings.as_in_paper:
                kernel = replace(kernel, features=PAPER_FEATURES)
            if settings.as_in_paper or settings.backend == "nuts":
                kernel = replace(kernel, largest_block=EXACT_BLOCK)
            self.structure: Structure = FeatureKernel(dataset.changes, kernel)
        else:
            self.structure = kernel(dataset.changes)

    def stan_input(self, guide: Guide, scales: Values) -> tuple[dict[str, Any], Draws]:
        """The data, and the values that put the guided parameters at their guessed means."""
        data = self.structure.stan_data(guide, {**self.settings.priors, **scales}, self.mode.K)
        centres: Draws = {
            name.replace("_guide", "_raw"): np.zeros(len(pair[0]))
            for name, pair in (data | {"psi_guide": guide.pair}).items()
            if name.endswith("_guide")
        }
        return {**data, "theta_guide": theta_guide(self.words), **self.settings.priors}, centres

    def without_changes(self) -> tuple[dict[str, Any], Draws]:
        """The least data that the program takes, and values for all parameters but theta's."""
        one = self.dataset.with_words(np.arange(1))
        one = replace(
            one,
            changes=one.changes[:2].assign(context_id=1),
            tokens=one.words[["word_id"]].assign(change_id=1),
        )
        log_phi = np.log(np.full((1, self.mode.K, 2), 0.5))
        least = Problem(one, self.settings, replace(self.mode, log_phi=log_phi[0]))
        split = Split(least.words, self.mode.theta[None], log_phi)
        scales = least.structure.first_scales()
        data, centres = least.stan_input(split.guide(log_phi), scales)
        return data | least.likelihood(split, exact=False), centres | scales

    def likelihood(self, split: Split, exact: bool) -> dict[str, Any]:
        """The data of the exact likelihood, or of the split one."""
        return self.words.stan_data(self.mode.K, exact) | split.stan_data()

    def near(self, *thetas: Floats, loosely: bool = False) -> dict[str, Any]:
        """The data that keep a chain near these estimates. See `stan/functions/shares.stan`."""
        standard_error = 0.5 / np.sqrt(theta_guide(self.words))
        roots = np.sqrt(thetas).swapaxes(1, 2) / standard_error
        highest = roots.max(axis=0)
        highest += np.clip(GROWTH * highest, REACH if loosely else REACH_OF_ABSENT, REACH)
        lowest = np.maximum(roots.min(axis=0) - REACH, -0.2 * highest)  # Zero stays in reach.
        middle, reach = (highest + lowest) / 2, (highest - lowest) / 2
        return {"mode": (middle * standard_error, reach * standard_error)}

    def likeliest_theta(self, log_phi: Floats) -> Floats:
        """With no prior, which would hide small shares."""
        theta = np.ones_like(self.mode.theta)
        for _ in range(EM_ROUNDS):
            theta = self.words.per_language(self.words.responsibilities(theta, log_phi)) + 1e-9
        return theta / theta.sum(axis=1, keepdims=True)

    def theta_and_log_phi(self, draws: Draws, data: Values) -> tuple[Floats, Floats]:
        """With the leading axes of the draws."""
        theta, psi = np.exp(draws["log_theta"]).swapaxes(-1, -2), draws["psi"]
        psi = (psi.reshape(-1, psi.shape[-1]) @ data["basis"].T).reshape(
            *psi.shape[:-1], self.mode.K, -1
        )
        if not (np.isfinite(psi).all() and np.isfinite(theta).all()):
            raise RunError("CmdStan's draws were not finite.")
        return theta / theta.sum(axis=-1, keepdims=True), self.dataset.log_softmax(psi)

    def posterior(self, draws: Draws, data: Values) -> Posterior:
        """From draws with leading axes of chains and draws."""
        theta, log_phi = self.theta_and_log_phi(draws, data)
        dimensions = enumerate(self.structure.dimensions)
        return Posterior(
            theta.astype(np.float32),
            np.exp(log_phi, dtype=np.float32),
            self.structure.reported(draws),
            {name: draws["inv_rho"][..., at] ** 2 for at, name in dimensions},
            {
                name: draws[column].astype(kind)
                for column, (name, kind) in _SAMPLER_COLUMNS.items()
                if column in draws
            },
        )

"""The chains of one fit, and the warm-up that they share.

ADVI refines the search's mode under the model itself. It shrinks the prior's scales and is too
sure of everything, so it gives no results. The chains start from its draws, and their own first
draws then choose the coordinates and the metric in which they go on.
"""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np

from soundshift.arrays import Floats
from soundshift.cmdstan.runs import Draws
from soundshift.dialects.posterior import Posterior
from soundshift.dialects.sampling.chain import Chain, first_step_size, planned, retuned
from soundshift.dialects.sampling.problem import Problem
from soundshift.dialects.terms.guide import psi_guide, raw_theta
from soundshift.errors import RunError
from soundshift.processes import available_cores, in_parallel

ADVI_STEPS, ADVI_DRAWS = 200, 16
ADVI_STEP_SIZES = (0.5, 0.25, 0.1)  # Each is tried if the last one crashed.
ADVI_SEED = 1  # Not the user's: the refined mode is the same for every seed.
PILOT, STAGE = 3, 10
GUIDE_DRAWS = 24
PRIOR_DRAWS = 10  # The weight of the first guess at each variance.


class Starts:
    """`tick` follows each iteration of each chain. Laps are kept under the name `keep_as`."""

    def __init__(
        self, problem: Problem, keep_as: Path | None = None, tick: Callable[[], None] = lambda: None
    ) -> None:
        self._problem, mode = problem, problem.mode
        self._near = problem.near(mode.theta, loosely=True)
        scales = problem.structure.first_scales()
        init = self._guide_by(mode.theta[None], mode.log_phi[None], scales) | scales
        init |= {
            "theta_raw": raw_theta(mode.theta, problem.words),
            "stick_raw": np.zeros(mode.K - 1),
        }
        draws, self.elbo = self._advi(init)
        theta, log_phi = problem.theta_and_log_phi(draws, self._guide)
        likeliest = problem.likeliest_theta(np.log(np.exp(log_phi).mean(axis=0)))
        self._near = problem.near(theta.mean(axis=0), likeliest)
        # In the order in which the program declares them, as its metric must be.
        self._shapes = {name: x.shape[1:] for name, x in draws.items() if name in init}
        self._scale_sd = {name: np.log(draws[name]).std(axis=0).clip(max=1) for name in scales}
        self._variances = {name: np.ones(shape) for name, shape in self._shapes.items()}
        self._variances |= {name: sd**2 for name, sd in self._scale_sd.items()}
        self._step_size = first_step_size(sum(each.size for each in self._variances.values()))
        seeds = np.random.SeedSequence(problem.settings.seed).generate_state(
            problem.settings.starts
        )
        self.chains = [
            Chain(
                problem.program,
                {name: draws[name][seed % ADVI_DRAWS] for name in self._shapes},
                seed,
                keep_as,
                tick,
            )
            for seed in (seeds >> 1).tolist()
        ]

    def warm_up(self) -> None:
        self._lap(PILOT)
        self._renew_guide(self._lap(STAGE))
        self._lap(PILOT)
        self._adapt(self._lap(STAGE), self._shapes)
        self._lap(PILOT)

    def draw(self, draws: int, thin: int = 1, nuts: bool = False) -> Posterior:
        lap = self._lap(draws, thin, nuts)
        self._adapt(lap, self._scale_sd)  # A short warm-up sees too little of the scales' range.
        return self._problem.posterior(lap, self._guide)

    def _advi(self, init: dict[str, Any]) -> tuple[Draws, float]:
        for step_size in ADVI_STEP_SIZES:
            try:
                return self._problem.program.advi(
                    self._data | self._near, init, ADVI_SEED, ADVI_STEPS, step_size, ADVI_DRAWS
                )
            except RunError as error:
                failure = error
        raise failure

    def _guide_by(
        self, theta: Floats, log_phi: Floats, scales: dict[str, Any]
    ) -> dict[str, Floats]:
        """Choose coordinates that suit these draws. Returns the guided parameters' centres."""
        self._guide = psi_guide(self._problem.words, zip(theta, log_phi, strict=True))
        self._data, centres = self._problem.stan_input(self._guide, scales)
        return centres

    def _renew_guide(self, draws: Draws) -> None:
        latest = {
            n: x.swapaxes(0, 1).reshape(x.shape[0] * x.shape[1], *x.shape[2:])[-GUIDE_DRAWS:]
            for n, x in draws.items()
        }
        scales = {name: np.median(latest[name], axis=0) for name in self._scale_sd}
        centres = self._guide_by(*self._problem.theta_and_log_phi(latest, self._guide), scales)
        for chain in self.chains:
            chain.scatter(centres)

    def _lap(self, draws: int, thin: int = 1, nuts: bool = False) -> Draws:
        """Every chain's next draws, with a leading axis of chains."""
        data, count = self._data | self._near, len(self.chains)
        metric = np.concatenate([np.ravel(each, order="F") for each in self._variances.values()])
        plan = planned(draws, thin, self._step_size, metric, nuts)
        # Three chains on two cores end sooner all at once than two and then one.
        workers = count if count < 2 * available_cores() else None
        laps = in_parallel(lambda chain: chain.lap(data, plan), self.chains, workers)
        found = {name: np.stack([lap[name] for lap in laps]) for name in laps[0]}
        if not nuts:
            wanted = retuned(np.median(found["stepsize__"]), found["accept_stat__"].mean())
            # Coming from a guess, nearly any step is accepted. So a pilot may only shorten it.
            self._step_size = wanted if draws > PILOT else min(wanted, self._step_size)
        return found

    def _adapt(self, draws: Draws, names: Iterable[str]) -> None:
        """Set the metric halfway between a parameter's variance given the others and in all."""
        for name in names:
            given = self._scale_sd.get(name, 1.0)
            values = np.log(draws[name]) if name in self._scale_sd else draws[name]
            count = values.shape[0] * values.shape[1]
            variance = count * values.var(axis=(0, 1)) + PRIOR_DRAWS * given**2
            self._variances[name] = given * np.sqrt(variance / (count + PRIOR_DRAWS))

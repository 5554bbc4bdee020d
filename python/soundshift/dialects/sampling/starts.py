"""The chains of one fit, and the warm-up that they share.

ADVI refines the search's mode under the model itself. It shrinks the prior's scales and is too
sure of everything, so it gives no results. Two short chains, the scouts, go on from it with the
exact likelihood. Their draws settle the split likelihood and the coordinates in which the user's
chains then run. Up to there, nothing depends on the user's seed or number of starts.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from soundshift.arrays import Floats
from soundshift.cmdstan.runs import Draws, Tick
from soundshift.dialects.posterior import Posterior
from soundshift.dialects.sampling.chain import Chain, Pace
from soundshift.dialects.sampling.problem import Problem
from soundshift.dialects.sampling.splitting import Split
from soundshift.dialects.terms.guide import psi_guide, raw_theta
from soundshift.errors import RunError
from soundshift.processes import available_cores, in_parallel

ADVI_STEPS, ADVI_DRAWS = 200, 16  # Three times the steps overfit: 2% more loss on the corpus.
ADVI_STEP_SIZES = (0.5, 0.25, 0.1)  # Each is tried if the last one crashed.
ADVI_SEED, SCOUT_SEEDS = 1, (2, 3)
PILOT, SCOUTING, STAGE = 4, 14, 10  # iterations
SPLIT_WIDTH = 3  # Of the neighbourhood. At 1, intervals covered 82% of simulated theta; at 3, 87%.
SHARES_STEP = 0.19  # Theta bears this step, and needs it to pass between absent and small shares.
PRIOR_DRAWS = 10  # The weight of the first guess at each variance.
SCALES_SPEED = 2.7  # How much faster a lone scale can move, at no cost in acceptance.


class Starts:
    """Laps are kept under the name `keep_as`."""

    def __init__(self, problem: Problem, keep_as: Path | None = None) -> None:
        self._problem, self._keep_as = problem, keep_as
        self._variances: Draws = {}  # the metric, by parameter
        draws = self._refine()
        scouts = self._chains(SCOUT_SEEDS, draws)
        self._lap(scouts, PILOT, exact=True)
        laps = self._lap(scouts, SCOUTING, exact=True)
        self._adapt(laps, self._scale_sd)
        draws = {name: np.concatenate(x) for name, x in laps.items()}
        scales = {name: np.median(abs(draws[name]), axis=0) for name in self._scale_sd}
        centres = self._centre_on(*problem.theta_and_log_phi(draws, self._guide), scales)
        seeds = np.random.SeedSequence(problem.settings.seed).generate_state(
            problem.settings.starts
        )
        self.chains = self._chains((seeds >> 1).tolist(), draws)
        for chain in self.chains:
            chain.scatter(centres)
        # The effects settle first, or the scales would follow their errors.
        moving = self._variances
        self._variances = moving | {name: 1e-6 * moving[name] for name in self._scale_sd}
        self._lap(self.chains, PILOT)
        self._variances = moving
        self._adapt(self._lap(self.chains, STAGE), self._shapes)

    def draw(
        self, draws: int, thin: int = 1, nuts: bool = False, tick: Tick = lambda: None
    ) -> Posterior:
        """NUTS runs on the exact likelihood. `tick` follows each iteration of each chain."""
        lap = self._lap(self.chains, draws, thin, exact=nuts, nuts=nuts, tick=tick)
        self._adapt(lap, self._scale_sd)  # A short warm-up sees too little of the scales' range.
        return self._problem.posterior(lap, self._guide)

    def _refine(self) -> Draws:
        """ADVI's draws. They set the neighbourhood that is sampled, and the first metric."""
        problem, mode = self._problem, self._problem.mode
        self._near = problem.near(mode.theta, loosely=True)
        scales = problem.structure.first_scales()
        init = self._centre_on(mode.theta[None], mode.log_phi[None], scales) | scales
        init["theta_raw"] = raw_theta(mode.theta, problem.words)
        draws, self.elbo = self._advi(init | {"stick_raw": np.zeros(mode.K - 1)})
        theta, log_phi = problem.theta_and_log_phi(draws, self._guide)
        likeliest = problem.likeliest_theta(np.log(np.exp(log_phi).mean(axis=0) + 1e-300))
        self._near = problem.near(theta.mean(axis=0), likeliest)
        # In the order in which the program declares them, as its metric must be.
        self._shapes = {n: x.shape[1:] for n, x in draws.items() if n in {*init, "stick_raw"}}
        self._scale_sd = {
            name: problem.structure.unconstrained(name, draws[name]).std(axis=0).clip(max=1)
            for name in scales
        }
        self._variances = {name: np.ones(shape) for name, shape in self._shapes.items()}
        self._variances |= {name: sd**2 for name, sd in self._scale_sd.items()}
        self._pace = Pace(sum(each.size for each in self._variances.values()))
        return draws

    def _advi(self, init: dict[str, Any]) -> tuple[Draws, float]:
        for step_size in ADVI_STEP_SIZES:
            try:
                return self._problem.program.advi(
                    self._input(exact=True), init, ADVI_SEED, ADVI_STEPS, step_size, ADVI_DRAWS
                )
            except RunError as error:
                failure = error
        raise failure

    def _chains(self, seeds: Sequence[int], draws: Draws) -> list[Chain]:
        """Each starts from one of the draws."""
        states = ({n: draws[n][seed % len(draws[n])] for n in self._shapes} for seed in seeds)
        return [
            Chain(self._problem.program, state, seed, self._keep_as)
            for state, seed in zip(states, seeds, strict=True)
        ]

    def _centre_on(self, theta: Floats, log_phi: Floats, scales: dict[str, Any]) -> Draws:
        """Fit the split and the coordinates to draws. Returns the guided parameters' centres."""
        words = self._problem.words
        self._split = Split(words, theta, log_phi)
        self._guide = psi_guide(words, log_phi, *self._split.counts_and_doubt(log_phi))
        self._data, centres = self._problem.stan_input(self._guide, scales)
        return centres

    def _input(self, exact: bool) -> dict[str, Any]:
        data = self._data | self._near | self._problem.likelihood(self._split, exact)
        return data if exact else data | {"mode_width": SPLIT_WIDTH * data["mode_width"]}

    def _lap(
        self,
        chains: list[Chain],
        draws: int,
        thin: int = 1,
        exact: bool = False,
        nuts: bool = False,
        tick: Tick = lambda: None,
    ) -> Draws:
        """Every chain's next draws, with a leading axis of chains."""
        data = self._input(exact)
        metric = np.concatenate([np.ravel(each, order="F") for each in self._variances.values()])
        plan = self._pace.plan(draws, thin, metric, nuts)
        # Three chains on two cores end sooner all at once than two and then one.
        workers = len(chains) if len(chains) < 2 * available_cores() else None
        laps = in_parallel(lambda chain: chain.lap(data, plan, tick), chains, workers)
        found = {name: np.stack([lap[name] for lap in laps]) for name in laps[0]}
        if not nuts:
            # Coming from a guess, nearly any step is accepted. So a pilot may only shorten it.
            self._pace.retune(found, may_grow=draws > PILOT)
        return found

    def _adapt(self, draws: Draws, names: Iterable[str]) -> None:
        """Set the metric halfway between a parameter's variance given the others and in all."""
        scales = sum(map(np.size, self._scale_sd.values()))
        for name in names:
            values, given = draws[name], self._scale_sd.get(name, 1.0)
            speed: Floats | float = 1
            if name in self._scale_sd:
                values = self._problem.structure.unconstrained(name, abs(values))
                speed = np.where(given < 0.5, SCALES_SPEED * scales**-0.25, 1)
            elif name == "theta_raw":
                speed = np.clip(SHARES_STEP / self._pace.step_size, 1, 1.7)
            count = values.shape[0] * values.shape[1]
            variance = count * values.var(axis=(0, 1)) + PRIOR_DRAWS * given**2
            self._variances[name] = speed**2 * given * np.sqrt(variance / (count + PRIOR_DRAWS))

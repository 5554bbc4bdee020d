"""The chains of one fit, and the warm-up that they share.

ADVI refines the search's mode under the model itself. It shrinks the prior's scales and is too
sure of everything, so it gives no results. Two short chains, the scouts, go on from it with the
exact likelihood. Their draws settle the split likelihood and the coordinates in which the user's
chains then run. Up to there, nothing depends on the user's seed or number of starts. Under the
split likelihood theta is independent of the rest, so each start has a second chain for it.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from soundshift.arrays import Floats
from soundshift.cmdstan.runs import Draws, Tick
from soundshift.dialects.posterior import Posterior
from soundshift.dialects.sampling.chain import Chain
from soundshift.dialects.sampling.problem import Problem
from soundshift.dialects.sampling.splitting import Split
from soundshift.dialects.sampling.team import PILOT, Team
from soundshift.dialects.terms.guide import raw_theta
from soundshift.errors import RunError

ADVI_STEPS, ADVI_DRAWS = 200, 16  # Three times the steps overfit: 2% more loss on the corpus.
ADVI_STEP_SIZES = (0.5, 0.25, 0.1)  # Each is tried if the last one crashed.
ADVI_SEED, SCOUT_SEEDS = 1, (2, 3)
SCOUTING, STAGE = 14, 10  # iterations
SPLIT_WIDTH = 3  # Of the neighbourhood. At 1, intervals covered 82% of simulated theta; at 3, 87%.
SHARES = ("stick_raw", "theta_raw")  # The parameters behind theta.
SHARES_THIN = 5  # Theta is slow to pass between absent and small shares, but its steps cost little.


class Starts:
    """Laps are kept under the name `keep_as`."""

    def __init__(self, problem: Problem, keep_as: Path | None = None) -> None:
        self._problem, self._keep_as = problem, keep_as
        self._nuts = problem.settings.backend == "nuts"
        draws = self._refine()
        scouts = Team(self._chains(SCOUT_SEEDS, draws), self._input(exact=True), self._variances)
        draws = self._scout(scouts)
        scales = {name: np.median(abs(draws[name]), axis=0) for name in self._scale_sd}
        centres = self._centre_on(*problem.theta_and_log_phi(draws, self._data), scales)
        seeds = np.random.SeedSequence(problem.settings.seed).generate_state(
            2 * problem.settings.starts
        )
        own, of_shares = (seeds >> 1).reshape(-1, 2).T.tolist()
        self.chains = self._chains(own, draws)
        held = () if self._nuts else SHARES
        self._team = Team(self.chains, self._input(self._nuts), scouts.variances, held, scouts.pace)
        self._settle(self._team, centres)
        self._shares = None if self._nuts else self._for_shares(of_shares, draws)

    def draw(self, draws: int, thin: int = 1, tick: Tick = lambda: None) -> Posterior:
        """`tick` follows each iteration of each start."""
        lap = self._team.lap(draws, thin, self._nuts, tick)
        if self._problem.structure.gaussian_guide:
            self._team.adapt(lap, self._variances.keys() - {*self._team.held, *self._scale_sd})
        self._team.adapt_scales(lap, self._scale_sd, self._problem.structure)
        if self._shares:
            lap["log_theta"] = self._shares.lap(draws, SHARES_THIN * thin)["log_theta"]
        return self._problem.posterior(lap, self._data)

    def _refine(self) -> Draws:
        """ADVI's draws. They set the neighbourhood that is sampled, and the first metric."""
        problem, mode = self._problem, self._problem.mode
        self._near = problem.near(mode.theta, loosely=True)
        scales = problem.structure.first_scales()
        init = self._centre_on(mode.theta[None], mode.log_phi[None], scales) | scales
        init["theta_raw"] = raw_theta(mode.theta, problem.words)
        draws, self.elbo = self._advi(init | {"stick_raw": np.zeros(mode.K - 1)})
        theta, log_phi = problem.theta_and_log_phi(draws, self._data)
        likeliest = problem.likeliest_theta(np.log(np.exp(log_phi).mean(axis=0) + 1e-300))
        self._near = problem.near(theta.mean(axis=0), likeliest)
        self._scale_sd = {
            name: problem.structure.unconstrained(name, draws[name]).std(axis=0).clip(max=1)
            for name in scales
        }
        # In the order in which the program declares them, as its metric must be.
        self._variances: Draws = {
            n: np.ones(x.shape[1:]) for n, x in draws.items() if n in {*init, *SHARES}
        }
        self._variances |= {name: sd**2 for name, sd in self._scale_sd.items()}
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

    def _scout(self, team: Team) -> Draws:
        team.lap(PILOT)
        laps = team.lap(SCOUTING)
        team.adapt_scales(laps, self._scale_sd, self._problem.structure)
        return {name: np.concatenate(x) for name, x in laps.items()}

    def _settle(self, team: Team, centres: Draws) -> None:
        """The effects move first, or the scales would follow their errors."""
        for chain in team.chains:
            chain.scatter(centres)
        held, team.held = team.held, {*team.held, *self._scale_sd}
        team.lap(PILOT)
        team.held = held

    def _for_shares(self, seeds: Sequence[int], draws: Draws) -> Team:
        """Chains for theta alone. They run the same program, with next to no sound changes."""
        data, rest = self._problem.without_changes()
        whole = self._team.data
        data |= {name: whole[name] for name in whole if name.startswith(("theta", "mode"))}
        chains = self._chains(seeds, draws, **rest)
        variances: Draws = {
            n: np.ones(np.shape(rest.get(n, x))) for n, x in self._variances.items()
        }
        team = Team(chains, data, variances, rest)
        team.lap(PILOT)
        team.adapt(team.lap(STAGE, SHARES_THIN), variances.keys() & SHARES)
        return team

    def _chains(self, seeds: Sequence[int], draws: Draws, **fixed: Floats) -> list[Chain]:
        """Each starts from one of the draws."""
        states = ({n: draws[n][seed % len(draws[n])] for n in self._variances} for seed in seeds)
        return [
            Chain(self._problem.program, state | fixed, seed, self._keep_as)
            for state, seed in zip(states, seeds, strict=True)
        ]

    def _centre_on(self, theta: Floats, log_phi: Floats, scales: dict[str, Any]) -> Draws:
        """Fit the split and the coordinates to draws. Returns the guided parameters' centres."""
        self._split = Split(self._problem.words, theta, log_phi)
        self._data, centres = self._problem.stan_input(self._split.guide(log_phi), scales)
        return centres

    def _input(self, exact: bool) -> dict[str, Any]:
        data = self._data | self._near | self._problem.likelihood(self._split, exact)
        return data if exact else data | {"mode_width": SPLIT_WIDTH * data["mode_width"]}

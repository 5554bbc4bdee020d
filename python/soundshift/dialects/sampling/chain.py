"""HMC from ADVI's solution, in laps: each goes on where the last ended, with a retuned step.

Trajectories have a fixed length, and the chain moves to their end. NUTS stops anywhere along one,
so it needs more gradients to carry the slowly moving scales equally far.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.special import ndtri

from soundshift.arrays import Floats
from soundshift.cmdstan.runs import Chain, Draws, Program

PILOT, DRAWS, NUTS_DRAWS = 6, 48, 400
SHORTEST_WARMUP, LONGEST_WARMUP = 32, 96
WARMUP_BUDGET = 6_400_000  # iterations times components times tokens
TRAJECTORY = 1.5 * np.pi  # takes a standard normal to an independent draw
MOST_LEAPFROGS = 32
WANTED_ACCEPTANCE, LOWEST_ACCEPTANCE = 0.75, 0.45
MOST_TRIES = 6
MOST_THINNING = 8
NUTS_CAUTION = 0.9


class Sampler:
    """One chain from `state`. Another thread may read `share_done`."""

    def __init__(
        self,
        program: Program,
        data: Mapping[str, Any],
        state: Mapping[str, Any],
        variances: Floats,
        seed: int,
    ) -> None:
        self._program, self._data, self._state = program, data, state
        self._variances, self._seeds = variances, np.random.default_rng(seed)
        self._step_size = first_step_size(len(variances))
        self._done, self._planned = 0, PILOT + DRAWS

    @property
    def share_done(self) -> float:
        return min(self._done / self._planned, 1)

    def draws(self, backend: str, warmup: int, noise: str) -> Draws:
        """`noise` names the scale of the logits' own noise, if the program learns one.

        Where sound laws have few exceptions, ADVI finds far too little of it, and the guide's
        coordinates are too tight. Crossing the posterior then takes longer by the square of the
        noise's growth, so the chain goes on and is thinned to match.
        """
        long_draws = NUTS_DRAWS if backend == "nuts" else 0
        self._planned += warmup + long_draws
        found, thin = self._state.get(noise, 0), 1
        first = self._step_size
        self._lap(PILOT)
        # Coming from ADVI's solution, nearly any step is accepted, so a pilot may only shorten it.
        self._step_size = min(self._step_size, first)
        self._lap(warmup // 2, thin=2)
        draws = self._lap(DRAWS)
        while noise and thin < MOST_THINNING and _growth(found, draws[noise]) ** 2 > 2 * thin:
            self._planned += thin * (2 * (SHORTEST_WARMUP + DRAWS) + long_draws)
            thin *= 2
            self._lap(SHORTEST_WARMUP, thin)
            draws = self._lap(DRAWS, thin)
        if long_draws:
            step_size = NUTS_CAUTION * self._step_size
            return self._run(Chain(long_draws, thin, step_size, self._variances, None))
        return draws

    def _lap(self, count: int, thin: int = 1) -> Draws:
        """A lap that accepts too few proposals is run again."""
        for _ in range(MOST_TRIES):
            leapfrogs = int(np.clip(round(TRAJECTORY / self._step_size), 1, MOST_LEAPFROGS))
            chain = Chain(count, thin, self._step_size, self._variances, leapfrogs)
            draws = self._run(chain)
            acceptance = float(draws["accept_stat__"].mean())
            self._step_size = retuned(self._step_size, acceptance)
            if acceptance > LOWEST_ACCEPTANCE:
                break
            self._planned += chain.iterations
        return draws

    def _run(self, chain: Chain) -> Draws:
        seed = int(self._seeds.integers(2**31))
        draws = self._program.hmc(self._data, self._state, seed, chain, self._tick)
        self._state = {name: draws[name][-1] for name in self._state}
        return draws

    def _tick(self) -> None:
        self._done += 1


def _growth(found: float, draws: Floats) -> float:
    """Noise below 1 hardly shapes a guide, however many times it grows."""
    return float(np.hypot(1, np.median(draws)) / np.hypot(1, max(found, 1)))


def warmup_for(components: int, tokens: int) -> int:
    """Longer where that is cheap, so that a component which EM split in two can merge again."""
    return int(np.clip(WARMUP_BUDGET // (components * tokens), SHORTEST_WARMUP, LONGEST_WARMUP))


def first_step_size(dimensions: int) -> float:
    """About right for a standard normal, which the guides aim at."""
    return min(1.5 * dimensions**-0.25, 0.4)


def retuned(step_size: float, acceptance: float) -> float:
    """The step size that should give the wanted acceptance.

    In many dimensions, acceptance is 2 Phi(-c step^p), with Phi the normal's CDF. p is 2 for a
    normal posterior, and about 3 for these.
    """
    ratio = ndtri(WANTED_ACCEPTANCE / 2) / ndtri(np.clip(acceptance, 0.001, 0.92) / 2)
    return float(step_size * np.cbrt(ratio))

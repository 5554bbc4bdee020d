"""A chain of HMC, run in laps: each goes on where the last ended.

Trajectories have a fixed length, and the chain moves to their end. NUTS stops anywhere along one,
so it needs more gradients to carry the slowly moving scales equally far.
"""

import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.special import ndtri

from soundshift.arrays import Floats
from soundshift.cmdstan.runs import Draws, Lap, Program, Tick, Values
from soundshift.storage.arrays import keep_arrays, kept_arrays

TRAJECTORY = 1.8  # Near pi, a standard normal would only change its sign.
MOST_LEAPFROGS = 64
WANTED_ACCEPTANCE, LOWEST_ACCEPTANCE = 0.75, 0.2
MOST_TRIES = 6
NUTS_CAUTION = 0.9


class Chain:
    """Starts from `state`. Laps are kept under the name `keep_as`, for a rerun."""

    def __init__(self, program: Program, state: Draws, seed: int, keep_as: Path | None) -> None:
        self._program, self._state, self._keep_as = program, state, keep_as
        self._random = np.random.default_rng(seed)
        self.seed, self.iterations, self.seconds, self.retries = seed, 0, 0.0, 0

    def scatter(self, centres: Draws) -> None:
        """Go on from a draw of the guide, after the coordinates of these parameters changed."""
        self._state |= {name: self._random.normal(centre) for name, centre in centres.items()}

    def lap(self, data: Values, lap: Lap, tick: Tick) -> Draws:
        """A lap in which the chain is stuck is run again, with half the step."""
        for _ in range(MOST_TRIES):
            draws = self._run(data, lap, tick)
            if draws["accept_stat__"].mean() > LOWEST_ACCEPTANCE:
                break
            lap, self.retries = replace(lap, step_size=lap.step_size / 2), self.retries + 1
        return draws

    def _run(self, data: Values, lap: Lap, tick: Tick) -> Draws:
        seed, began = int(self._random.integers(2**31)), time.monotonic()
        path = self._keep_as and Path(f"{self._keep_as}-{seed}-{lap.digest}.npz")
        if not (draws := path and kept_arrays(path)):
            draws = self._program.hmc(data, self._state, seed, lap, tick)
            if path:
                keep_arrays(draws, path)
        self._state = {name: draws[name][-1].astype(float) for name in self._state}
        self.iterations += lap.iterations
        self.seconds += time.monotonic() - began
        return draws


class Pace:
    """The length of the steps, which all chains share."""

    def __init__(self, dimensions: int) -> None:
        self.step_size = first_step_size(dimensions)
        self._longest_step = 1.1 * self.step_size

    def plan(self, draws: int, thin: int, variances: Floats, nuts: bool) -> Lap:
        if nuts:
            return Lap(draws, thin, NUTS_CAUTION * self.step_size, variances, None)
        leapfrogs = int(np.clip(round(TRAJECTORY / self.step_size), 1, MOST_LEAPFROGS))
        return Lap(draws, thin, self.step_size, variances, leapfrogs)

    def retune(self, lap: Draws, may_grow: bool) -> None:
        wanted = retuned(*(float(lap[name].mean()) for name in ("stepsize__", "accept_stat__")))
        self.step_size = min(wanted, self._longest_step if may_grow else self.step_size)


def first_step_size(dimensions: int) -> float:
    """About right for a standard normal, which the guides aim at."""
    return min(1.2 * dimensions**-0.25, 0.4)


def retuned(step_size: float, acceptance: float) -> float:
    """The step size that should give the wanted acceptance.

    In many dimensions, acceptance is 2 Phi(-c step^p), with Phi the normal's CDF. p is 2 for a
    normal posterior, and about 3 for these.
    """
    ratio = ndtri(WANTED_ACCEPTANCE / 2) / ndtri(np.clip(acceptance, 0.001, 0.92) / 2)
    return float(step_size * np.cbrt(ratio))

"""One start: EM picks a mode, ADVI fits it, and NUTS from that fit draws from the posterior.

Mean-field ADVI alone shrinks the prior's scales and is too sure of everything, so even the `advi`
backend ends with a short chain.
"""

import threading
import time
from dataclasses import dataclass
from typing import Any

import numpy as np

from soundshift.arrays import Floats
from soundshift.cmdstan.runs import Chain, Draws
from soundshift.dialects.dataset import Dataset
from soundshift.dialects.models.guide import Guide, psi_guide, raw_theta
from soundshift.dialects.models.initial import rough_fit
from soundshift.dialects.models.structures import change_types
from soundshift.dialects.posterior import Posterior
from soundshift.dialects.problem import Problem
from soundshift.dialects.settings import Settings
from soundshift.errors import RunError

CHAINS = {"advi": Chain(warmup=16, draws=48, max_depth=5), "nuts": Chain(100, 400, max_depth=8)}
USUAL_LEAPFROGS = 31
ADVI_STEPS = 250  # in each round; the guide is renewed between rounds
ADVI_STEP_SIZE = 0.5
ADVI_DRAWS = 20
FEWEST_ROUNDS, MOST_ROUNDS = 2, 6
ADVI_OVERCONFIDENCE = 3  # roughly how much too narrow it finds the posterior of a scale
ATTEMPTS = 3
NEGLIGIBLE_GAIN = 0.005  # nats per token; NUTS makes up this much
LOWEST_ACCEPTANCE = 0.5


@dataclass(frozen=True, eq=False)
class Start:
    """`posterior` has one start. `summary` is its row of `starts.csv`, less the agreement."""

    posterior: Posterior
    summary: dict[str, Any]


def run_start(dataset: Dataset, settings: Settings, number: int) -> Start:
    """Run start `number`, counted from 0. It needs one core and depends on no other start."""
    return StartRunner(dataset, settings, number).run()


def has_levelled(trace: Floats, tokens: float) -> bool:
    """Whether the rise over the second half of an ELBO trace is within noise, or negligible."""
    tail = trace[len(trace) // 2 - 1 :]
    if not np.isfinite(tail).all():
        return False
    (rise, _), covariance = np.polyfit(np.linspace(0, 1, len(tail)), tail, 1, cov=True)
    return rise < NEGLIGIBLE_GAIN * tokens + 2 * np.sqrt(covariance[0, 0])


@dataclass(frozen=True, eq=False)
class Approximation:
    """ADVI's last round."""

    guide: Guide
    data: dict[str, Any]
    draws: Draws
    trace: Floats
    levelled: bool


class StartRunner:
    """Another thread may read `share_done` and set `stopped`."""

    def __init__(self, dataset: Dataset, settings: Settings, number: int) -> None:
        self.stopped = threading.Event()
        self._problem = Problem(dataset, settings)
        self._seed, self._number, self._chain = settings.seed, number, CHAINS[settings.backend]
        self._steps, self._iterations, self._sampling = 0, 0, False

    def share_done(self) -> float:
        fitting, chain = FEWEST_ROUNDS * ADVI_STEPS, self._chain
        if self._sampling:
            self._iterations = max(self._iterations, self._problem.program.iterations_written())
        done = min(self._steps, fitting) + USUAL_LEAPFROGS * self._iterations
        planned = fitting + USUAL_LEAPFROGS * (chain.warmup + chain.draws)
        return min(done / planned, 1)

    def run(self) -> Start:
        """A start that crashes or does not converge is tried again, from a new point."""
        began, start, failure = time.monotonic(), None, ""
        for attempt in range(ATTEMPTS):
            entropy = np.random.SeedSequence([self._seed, self._number, attempt])
            try:
                start = self._attempt(int(entropy.generate_state(1)[0] >> 1), 0.5**attempt)
            except RunError as error:
                failure = str(error)
            if start and start.summary["converged"]:
                break
        if start is None:
            raise RunError(f"Start {self._number + 1} failed {ATTEMPTS} times. {failure}")
        seconds = round(time.monotonic() - began, 1)
        return Start(start.posterior, start.summary | {"seconds": seconds, "attempts": attempt + 1})

    def _attempt(self, seed: int, caution: float) -> Start:
        self._steps, self._iterations, self._sampling = 0, 0, False
        fitted = self._approximate(seed, caution * ADVI_STEP_SIZE)
        self._check_not_stopped()
        self._sampling = True
        init, metric = self._chain_start(fitted.draws)
        draws = self._problem.program.nuts(fitted.data, init, seed, self._chain, metric)
        # The programs leave out the constant of each normal density.
        elbo = fitted.trace[-3:].mean() - len(metric) * np.log(2 * np.pi) / 2
        moving = draws["accept_stat__"].mean() > LOWEST_ACCEPTANCE
        summary = {
            "start": self._number + 1,
            "seed": seed,
            "elbo": round(float(elbo), 1),
            "iterations": self._steps,
            "converged": bool(fitted.levelled and moving),
            "divergences": int(draws["divergent__"].sum()),
        }
        return Start(self._problem.posterior(draws, fitted.guide), summary)

    def _approximate(self, seed: int, step_size: float) -> Approximation:
        """Rounds of ADVI, each guided by the one before, until the ELBO has levelled."""
        problem, words = self._problem, self._problem.words
        self._check_not_stopped()
        theta, log_phi = rough_fit(words, change_types(problem.dataset.changes)[0], problem.K, seed)
        guide, scales = psi_guide(words, [(theta, log_phi)]), problem.structure.first_scales()
        init = {"theta_raw": raw_theta(theta, words)}
        while True:
            data, centres = problem.stan_input(guide, scales)
            self._check_not_stopped()
            draws, trace = problem.program.advi(
                data, init | scales | centres, seed, ADVI_STEPS, step_size, ADVI_DRAWS
            )
            self._steps += ADVI_STEPS
            levelled = has_levelled(trace, len(problem.dataset.tokens))
            if self._steps >= (FEWEST_ROUNDS if levelled else MOST_ROUNDS) * ADVI_STEPS:
                return Approximation(guide, data, draws, trace, levelled)
            guide = psi_guide(words, zip(*problem.theta_and_log_phi(draws, guide), strict=True))
            scales = {name: np.median(draws[name], axis=0) for name in scales}
            init = {name: draws[name].mean(axis=0) for name in draws if name.endswith("_raw")}

    def _chain_start(self, draws: Draws) -> tuple[dict[str, Any], Floats]:
        """Where NUTS starts, and its metric. The guides have standardised all but the scales."""
        init = {name: values[-1] for name, values in draws.items() if name.endswith("_raw")}
        guided, spreads = sum(map(np.size, init.values())), []
        for name in self._problem.structure.first_scales():
            init[name] = np.median(draws[name], axis=0)
            spreads.append(ADVI_OVERCONFIDENCE * np.log(draws[name]).std(axis=0).ravel())
        return init, np.concatenate([*spreads, np.ones(guided)]).clip(max=1) ** 2

    def _check_not_stopped(self) -> None:
        if self.stopped.is_set():
            raise KeyboardInterrupt

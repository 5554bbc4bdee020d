"""One start: EM picks a mode, ADVI fits it, and HMC from that fit draws from the posterior.

Mean-field ADVI alone shrinks the prior's scales and is too sure of everything, so even the `advi`
backend ends with a short chain.
"""

import threading
import time
from dataclasses import dataclass
from typing import Any

import numpy as np

from soundshift.arrays import Floats
from soundshift.cmdstan.runs import Draws
from soundshift.dialects.posterior import Posterior
from soundshift.dialects.sampling.chain import LOWEST_ACCEPTANCE, Sampler, warmup_for
from soundshift.dialects.sampling.problem import Problem
from soundshift.dialects.search.initial import rough_fit
from soundshift.dialects.terms.guide import Guide, psi_guide, raw_theta
from soundshift.dialects.terms.structures import change_types
from soundshift.errors import RunError

ADVI_STEPS = 250  # in each round; the guide is renewed between rounds
ADVI_STEP_SIZE = 0.5
ADVI_DRAWS = 20
FEWEST_ROUNDS, MOST_ROUNDS = 2, 6
ADVI_SHRINKAGE = 1.5  # about how much too low it finds the prior's scales
ADVI_OVERCONFIDENCE = 1.5  # widening their spread by more would shorten HMC's steps
ADVI_SHARE_OF_TIME = {"advi": 0.25, "nuts": 0.03}
ATTEMPTS = 3
NEGLIGIBLE_GAIN = 0.005  # nats per token; HMC makes up this much


@dataclass(frozen=True, eq=False)
class Start:
    """`posterior` has one start. `summary` is its row of `starts.csv`, less the agreement."""

    posterior: Posterior
    summary: dict[str, Any]


def has_levelled(trace: Floats, tokens: float) -> bool:
    """Whether the rise over the second half of an ELBO trace is within noise, or negligible."""
    tail = trace[len(trace) // 2 - 1 :]
    if not np.isfinite(tail).all():
        return False
    (rise, _), covariance = np.polyfit(np.linspace(0, 1, len(tail)), tail, 1, cov=True)
    return rise < NEGLIGIBLE_GAIN * tokens + 2 * np.sqrt(covariance[0, 0])


@dataclass(frozen=True, eq=False)
class Stage:
    """What a round of ADVI is given. `init` has the guide's own scales and guessed means."""

    guide: Guide
    data: dict[str, Any]
    init: dict[str, Any]


class StartRunner:
    """Start `number`, counted from 0. It needs one core and depends on no other start.

    Another thread may read `share_done` and set `stopped`.
    """

    def __init__(self, problem: Problem, number: int) -> None:
        self.stopped = threading.Event()
        self._problem, self._number = problem, number
        self._steps = 0
        self._sampler: Sampler | None = None

    @property
    def share_done(self) -> float:
        advi = ADVI_SHARE_OF_TIME[self._problem.settings.backend]
        if self._sampler:
            return advi + (1 - advi) * self._sampler.share_done
        return advi * min(self._steps / (FEWEST_ROUNDS * ADVI_STEPS), 1)

    def run(self) -> Start:
        """A start that crashes or does not converge is tried again, from a new point."""
        began, start, failure = time.monotonic(), None, ""
        for attempt in range(ATTEMPTS):
            entropy = np.random.SeedSequence([self._problem.settings.seed, self._number, attempt])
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
        problem, self._steps, self._sampler = self._problem, 0, None
        tokens = len(problem.dataset.tokens)
        stage, draws, trace = self._approximate(seed, caution * ADVI_STEP_SIZE)
        state = {name: values[-1] for name, values in _raw(draws).items()} | self._scales(draws)
        metric = self._metric(draws)
        self._sampler = Sampler(problem.program, stage.data, state, metric, seed)
        warmup = warmup_for(problem.K, tokens)
        draws = self._sampler.draws(problem.settings.backend, warmup, problem.structure.noise)
        # The programs leave out the constant of each normal density.
        elbo = trace[-3:].mean() - len(metric) * np.log(2 * np.pi) / 2
        moving = draws["accept_stat__"].mean() > LOWEST_ACCEPTANCE
        summary = {
            "start": self._number + 1,
            "seed": seed,
            "elbo": round(float(elbo), 1),
            "iterations": self._steps,
            "converged": bool(moving and has_levelled(trace, tokens)),
            "divergences": int(draws["divergent__"].sum()),
        }
        return Start(problem.posterior(draws, stage.guide), summary)

    def _approximate(self, seed: int, step_size: float) -> tuple[Stage, Draws, Floats]:
        """Rounds of ADVI, each guided by the one before, until the ELBO has levelled."""
        problem, words = self._problem, self._problem.words
        self._check_not_stopped()
        theta, log_phi = rough_fit(words, change_types(problem.dataset.changes)[0], problem.K, seed)
        guide, init = psi_guide(words, [(theta, log_phi)]), {"theta_raw": raw_theta(theta, words)}
        stage = self._stage(guide, problem.structure.first_scales(), init)
        while True:
            draws, trace = problem.program.advi(
                stage.data, stage.init, seed, ADVI_STEPS, step_size, ADVI_DRAWS
            )
            self._steps += ADVI_STEPS
            levelled = has_levelled(trace, len(problem.dataset.tokens))
            if self._steps >= (FEWEST_ROUNDS if levelled else MOST_ROUNDS) * ADVI_STEPS:
                return stage, draws, trace
            thetas, log_phis = problem.theta_and_log_phi(draws, stage.guide)
            guide = psi_guide(words, zip(thetas, log_phis, strict=True))
            init = {name: values.mean(axis=0) for name, values in _raw(draws).items()}
            stage = self._stage(guide, self._scales(draws), init)

    def _stage(self, guide: Guide, scales: dict[str, Any], init: dict[str, Any]) -> Stage:
        """The coordinates suit scales above ADVI's, since that is where HMC will go."""
        shrunk = set(scales).intersection(self._problem.structure.reported)
        scales = scales | {name: ADVI_SHRINKAGE * scales[name] for name in shrunk}
        data, centres = self._problem.stan_input(guide, scales)
        self._check_not_stopped()
        return Stage(guide, data, init | scales | centres)

    def _scales(self, draws: Draws) -> dict[str, Any]:
        return {n: np.median(draws[n], axis=0) for n in self._problem.structure.first_scales()}

    def _metric(self, draws: Draws) -> Floats:
        """From ADVI's draws of the scales. The guides have standardised everything else."""
        guided = sum(values[0].size for values in _raw(draws).values())
        spreads = [np.log(draws[name]).std(axis=0).ravel() for name in self._scales(draws)]
        widened = [ADVI_OVERCONFIDENCE * spread for spread in spreads]
        return np.concatenate([*widened, np.ones(guided)]).clip(max=1) ** 2

    def _check_not_stopped(self) -> None:
        if self.stopped.is_set():
            raise KeyboardInterrupt


def _raw(draws: Draws) -> Draws:
    return {name: values for name, values in draws.items() if name.endswith("_raw")}

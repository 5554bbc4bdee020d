"""One start: EM picks a mode, ADVI fits it, and NUTS from that fit draws from the posterior.

Mean-field ADVI alone shrinks the prior's scales and is too sure of everything, so even the `advi`
backend ends with a short chain.
"""

import threading
import time
from dataclasses import dataclass, replace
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

LONG_CHAIN = Chain(warmup=50, draws=400, max_depth=8)
GROWTH, PATIENT_WARMUP, PATIENT_THINNING = 1.4, 120, 4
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


def short_chain(tokens: int) -> Chain:
    """More data narrows the posterior, so that ADVI's solution lies more deviations from it."""
    return Chain(warmup=int(np.clip(np.sqrt(tokens) / 5, 16, 48)), draws=48, max_depth=5)


def has_levelled(trace: Floats, tokens: float) -> bool:
    """Whether the rise over the second half of an ELBO trace is within noise, or negligible."""
    tail = trace[len(trace) // 2 - 1 :]
    if not np.isfinite(tail).all():
        return False
    (rise, _), covariance = np.polyfit(np.linspace(0, 1, len(tail)), tail, 1, cov=True)
    return rise < NEGLIGIBLE_GAIN * tokens + 2 * np.sqrt(covariance[0, 0])


@dataclass(frozen=True, eq=False)
class Stage:
    """What one run of Stan is given. `init` has the guide's own scales and guessed means."""

    guide: Guide
    data: dict[str, Any]
    init: dict[str, Any]


class StartRunner:
    """Another thread may read `share_done` and set `stopped`."""

    def __init__(self, dataset: Dataset, settings: Settings, number: int) -> None:
        self.stopped = threading.Event()
        self._problem = Problem(dataset, settings)
        self._seed, self._number = settings.seed, number
        self._short = short_chain(len(dataset.tokens))
        self._chain = LONG_CHAIN if settings.backend == "nuts" else self._short
        self._steps = self._iterations = 0
        self._running: Chain | None = None

    def share_done(self) -> float:
        fitting, chain = FEWEST_ROUNDS * ADVI_STEPS, self._chain
        if self._running and self._running.draws == chain.draws:
            chain = self._running
            self._iterations = max(self._iterations, self._problem.program.iterations_written())
        done = min(self._steps, fitting) + USUAL_LEAPFROGS * self._iterations * chain.thin
        return min(
            done / (fitting + USUAL_LEAPFROGS * (chain.warmup + chain.draws * chain.thin)), 1
        )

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
        self._steps, self._iterations, self._running = 0, 0, None
        stage, draws, trace = self._approximate(seed, caution * ADVI_STEP_SIZE)
        metric = self._metric(draws)
        stage, draws = self._sample(stage, draws, metric, seed)
        # The programs leave out the constant of each normal density.
        elbo = trace[-3:].mean() - len(metric) * np.log(2 * np.pi) / 2
        moving = draws["accept_stat__"].mean() > LOWEST_ACCEPTANCE
        summary = {
            "start": self._number + 1,
            "seed": seed,
            "elbo": round(float(elbo), 1),
            "iterations": self._steps,
            "converged": bool(moving and has_levelled(trace, len(self._problem.dataset.tokens))),
            "divergences": int(draws["divergent__"].sum()),
        }
        return Start(self._problem.posterior(draws, stage.guide), summary)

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
            stage = self._next_stage(stage, draws)

    def _sample(self, stage: Stage, draws: Draws, metric: Floats, seed: int) -> tuple[Stage, Draws]:
        """NUTS from ADVI's last draw.

        Where sound laws have few exceptions, ADVI finds far too little noise in the logits, and
        the noise's scale mixes slowly. A short chain that shows this renews the guide, and a
        longer, thinned one follows.
        """
        chain, noise = self._chain, self._problem.structure.noise
        init = {name: values[-1] for name, values in draws.items() if name.endswith("_raw")}
        draws = self._nuts(stage, init | self._scales(draws), seed, self._short, metric)
        # Noise well below 1 hardly shapes a guide, however many times it grows.
        if noise and np.hypot(1, np.median(draws[noise])) > GROWTH * np.hypot(1, stage.init[noise]):
            stage = self._next_stage(stage, draws)
            patient = replace(chain, warmup=PATIENT_WARMUP, thin=PATIENT_THINNING)
            return stage, self._nuts(stage, stage.init, seed, patient, metric)
        if chain != self._short:
            draws = self._nuts(
                stage, {n: draws[n][-1] for n in init | stage.init}, seed, chain, metric
            )
        return stage, draws

    def _nuts(
        self, stage: Stage, init: dict[str, Any], seed: int, chain: Chain, metric: Floats
    ) -> Draws:
        self._check_not_stopped()
        self._running, self._iterations = chain, 0
        return self._problem.program.nuts(stage.data, init, seed, chain, metric)

    def _next_stage(self, stage: Stage, draws: Draws) -> Stage:
        problem = self._problem
        thetas, log_phis = problem.theta_and_log_phi(draws, stage.guide)
        guide = psi_guide(problem.words, zip(thetas, log_phis, strict=True))
        init = {name: draws[name].mean(axis=0) for name in draws if name.endswith("_raw")}
        return self._stage(guide, self._scales(draws), init)

    def _stage(self, guide: Guide, scales: dict[str, Any], init: dict[str, Any]) -> Stage:
        data, centres = self._problem.stan_input(guide, scales)
        self._check_not_stopped()
        return Stage(guide, data, init | scales | centres)

    def _scales(self, draws: Draws) -> dict[str, Any]:
        return {n: np.median(draws[n], axis=0) for n in self._problem.structure.first_scales()}

    def _metric(self, draws: Draws) -> Floats:
        """From ADVI's draws of the scales. The guides have standardised everything else."""
        guided = sum(values[0].size for name, values in draws.items() if name.endswith("_raw"))
        spreads = [np.log(draws[name]).std(axis=0).ravel() for name in self._scales(draws)]
        widened = [ADVI_OVERCONFIDENCE * spread for spread in spreads]
        return np.concatenate([*widened, np.ones(guided)]).clip(max=1) ** 2

    def _check_not_stopped(self) -> None:
        if self.stopped.is_set():
            raise KeyboardInterrupt

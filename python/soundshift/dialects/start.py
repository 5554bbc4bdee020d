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
from soundshift.cmdstan.runs import Chain, Draws, Program
from soundshift.dialects.dataset import Dataset
from soundshift.dialects.models.catalogue import find_model
from soundshift.dialects.models.guide import Guide, psi_guide, raw_theta, theta_guide
from soundshift.dialects.models.initial import rough_fit
from soundshift.dialects.models.structures import change_types
from soundshift.dialects.models.words import Words
from soundshift.dialects.posterior import Posterior
from soundshift.dialects.settings import Settings
from soundshift.errors import RunError

CHAINS = {"advi": Chain(warmup=15, draws=50, max_depth=5), "nuts": Chain(100, 400, max_depth=8)}
USUAL_LEAPFROGS = 31
ADVI_STEPS = 250  # in each round; the guide is renewed between rounds
ADVI_STEP_SIZE = 0.5
ADVI_DRAWS = 20
FEWEST_ROUNDS, MOST_ROUNDS = 2, 6
ATTEMPTS = 3
NEGLIGIBLE_GAIN = 0.002  # nats per token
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


class StartRunner:
    """Another thread may read `share_done` and set `stopped`."""

    def __init__(self, dataset: Dataset, settings: Settings, number: int) -> None:
        self.stopped = threading.Event()
        self._dataset, self._settings, self._number = dataset, settings.resolved(dataset), number
        self._model, self._chain = find_model(settings.model), CHAINS[settings.backend]
        self._program = Program(self._model.program)
        self._steps, self._sampling, self._finished = 0, False, False

    def share_done(self) -> float:
        fitting, chain = FEWEST_ROUNDS * ADVI_STEPS, self._chain
        iterations = self._program.iterations_written() if self._sampling else 0
        done = min(self._steps, fitting) + USUAL_LEAPFROGS * iterations
        planned = fitting + USUAL_LEAPFROGS * (chain.warmup + chain.draws)
        return 1 if self._finished else done / planned

    def run(self) -> Start:
        """A start that crashes or does not converge is tried again, from a new point."""
        began, start, failure = time.monotonic(), None, RunError("The start was stopped.")
        self._words = Words.of(self._dataset)
        self._structure = self._model.structure(self._dataset.changes)
        for attempt in range(ATTEMPTS):
            entropy = np.random.SeedSequence([self._settings.seed, self._number, attempt])
            try:
                start = self._attempt(int(entropy.generate_state(1)[0] >> 1), 0.5**attempt)
            except RunError as error:
                failure = error
            if start and start.summary["converged"]:
                break
        if start is None:
            raise RunError(f"Start {self._number + 1} failed {ATTEMPTS} times. {failure}")
        self._finished = True
        seconds = round(time.monotonic() - began, 1)
        return Start(start.posterior, start.summary | {"seconds": seconds, "attempts": attempt + 1})

    def _attempt(self, seed: int, caution: float) -> Start:
        self._steps, self._sampling, words = 0, False, self._words
        K = self._settings.K or 1
        theta, log_phi = rough_fit(words, change_types(self._dataset.changes)[0], K, seed)
        scales = self._structure.first_scales()
        init, thetas, log_phis = {"theta_raw": raw_theta(theta, words)}, theta[None], log_phi[None]
        for round_number in range(1, MOST_ROUNDS + 1):
            guide = psi_guide(words, zip(thetas, log_phis, strict=True))
            data, centres = self._stan_input(guide, scales, K)
            self._check_not_stopped()
            draws, trace = self._program.advi(
                data,
                init | scales | centres,
                seed,
                ADVI_STEPS,
                caution * ADVI_STEP_SIZE,
                ADVI_DRAWS,
            )
            self._steps += ADVI_STEPS
            levelled = has_levelled(trace, len(self._dataset.tokens))
            if levelled and round_number >= FEWEST_ROUNDS:
                break
            thetas, log_phis = self._theta_and_log_phi(draws, guide)
            scales = {name: np.median(draws[name], axis=0) for name in scales}
            init = {name: draws[name].mean(axis=0) for name in draws if name.endswith("_raw")}

        self._check_not_stopped()
        self._sampling = True
        last = {name: values[-1] for name, values in draws.items() if not name.endswith("__")}
        draws = self._program.nuts(data, last, seed, self._chain, _metric(draws, list(scales)))
        summary = {
            "start": self._number + 1,
            "seed": seed,
            "elbo": round(float(trace[-3:].mean()), 1),
            "iterations": self._steps,
            "converged": bool(levelled and draws["accept_stat__"].mean() > LOWEST_ACCEPTANCE),
            "divergences": int(draws["divergent__"].sum()),
        }
        return Start(self._posterior(draws, guide), summary)

    def _stan_input(
        self, guide: Guide, scales: dict[str, Any], K: int
    ) -> tuple[dict[str, Any], dict[str, Floats]]:
        """The data, and the values at which the guided parameters are at their guessed means."""
        data = {"basis": guide.basis, "psi_guide": guide.pair}
        data |= self._structure.stan_data(guide, scales, K)
        centres = {
            name.replace("_guide", "_raw"): np.zeros(len(pair[0]))
            for name, pair in data.items()
            if name.endswith("_guide")
        }
        data |= {"theta_guide": theta_guide(self._words), **self._words.stan_data(K)}
        return data | dict(self._settings.priors), centres

    def _theta_and_log_phi(self, draws: Draws, guide: Guide) -> tuple[Floats, Floats]:
        theta = np.exp(draws["log_theta"]).transpose(0, 2, 1)
        psi = (draws["psi"] @ guide.basis.T).reshape(len(theta), theta.shape[-1], -1)
        if not (np.isfinite(psi).all() and np.isfinite(theta).all()):
            raise RunError("Its draws were not finite.")
        dataset = self._dataset
        psi -= np.maximum.reduceat(psi, dataset.context_start, axis=-1)[..., dataset.change_context]
        log_phi = psi - np.log(dataset.context_totals(np.exp(psi)))
        return theta / theta.sum(axis=-1, keepdims=True), log_phi

    def _posterior(self, draws: Draws, guide: Guide) -> Posterior:
        theta, log_phi = self._theta_and_log_phi(draws, guide)
        dimensions = enumerate(self._structure.dimensions)
        return Posterior(
            theta[None].astype(np.float32),
            np.exp(log_phi[None], dtype=np.float32),
            {name: draws[name][None] for name in self._structure.reported},
            {name: draws["inv_rho"][None, :, at] ** 2 for at, name in dimensions},
            {
                "lp": draws["lp__"][None],
                "diverging": draws["divergent__"][None].astype(bool),
                "n_steps": draws["n_leapfrog__"][None].astype(int),
                "tree_depth": draws["treedepth__"][None].astype(int),
            },
        )

    def _check_not_stopped(self) -> None:
        if self.stopped.is_set():
            raise KeyboardInterrupt


def _metric(draws: Draws, scales: list[str]) -> Floats:
    """ADVI's variances for the scales. The guides have already standardised all the rest."""
    guided = sum(values[0].size for name, values in draws.items() if name.endswith("_raw"))
    variances = [np.log(draws[name]).var(axis=0).ravel() for name in scales]
    return np.concatenate([*variances, np.ones(guided)])

"""Runs a fit's chains side by side in one mode, until they agree."""

import hashlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from soundshift import progress
from soundshift.arrays import Bools
from soundshift.cmdstan.build import source_text
from soundshift.dialects.dataset import Dataset
from soundshift.dialects.matching import agreement
from soundshift.dialects.posterior import Posterior
from soundshift.dialects.sampling.chain import LOWEST_ACCEPTANCE
from soundshift.dialects.sampling.diagnostics import has_converged
from soundshift.dialects.sampling.problem import Problem
from soundshift.dialects.sampling.starts import STAGE, Starts
from soundshift.dialects.sampling.tilting import fit_effects
from soundshift.dialects.settings import Settings
from soundshift.dialects.terms.catalogue import find_model

# Raise this when a change to the search, the terms or the sampler should make saved fits stale.
REVISION = 3
FIRST_DRAWS, LAP_DRAWS, MOST_DRAWS, NUTS_DRAWS = 48, 18, 100, 400
SCORING_DRAWS = 24
MOST_ITERATIONS = 1000


def infer(problem: Problem, keep_in: Path | None = None) -> tuple[Posterior, pd.DataFrame]:
    """The posterior and the table of starts.

    Finished laps are saved in the folder `keep_in`, and the same call later reuses them.
    """
    settings, nuts = problem.settings, problem.settings.backend == "nuts"
    keep_as = keep_in and keep_in / fingerprint(problem.dataset, settings)
    first, lap, most = (
        (NUTS_DRAWS, NUTS_DRAWS // 2, NUTS_DRAWS) if nuts else (FIRST_DRAWS, LAP_DRAWS, MOST_DRAWS)
    )
    with progress.step("Warming up"):
        starts = Starts(problem, keep_as)
    with progress.step("Sampling", first * settings.starts) as step:
        # The first few draws tune the step and the metric for the rest.
        posterior, thin = starts.draw(STAGE, 1, step.advance), 1
        posterior = posterior.followed_by(starts.draw(first - STAGE, 1, step.advance))
    while not has_converged(posterior) and starts.chains[0].iterations < MOST_ITERATIONS:
        done = f"{starts.chains[0].iterations:,} iterations of about {MOST_ITERATIONS:,} at most"
        if thin == 1:  # The earliest draws are the least settled, so each lap displaces some.
            posterior = posterior.sliced(slice(lap // 6, None))
        if posterior.theta.shape[1] > most:
            posterior, thin = posterior.sliced(slice(None, None, 2)), 2 * thin
        with progress.step(f"Sampling until the starts agree ({done})"):
            posterior = posterior.followed_by(starts.draw(lap, thin))
    return _finished(posterior, problem), _table(starts, posterior)


def infer_briefly(problem: Problem) -> Posterior:
    """Enough draws to score held-out words, which takes far fewer than intervals do."""
    starts, nuts = Starts(problem), problem.settings.backend == "nuts"
    return _finished(starts.draw(NUTS_DRAWS if nuts else SCORING_DRAWS), problem)


def moving(posterior: Posterior) -> Bools:
    """For each start, whether it accepted enough of its proposals."""
    return posterior.sampler["acceptance_rate"].mean(axis=1) > LOWEST_ACCEPTANCE


def _finished(posterior: Posterior, problem: Problem) -> Posterior:
    """With the largest component first, and the model's effects if it has any."""
    order = np.argsort(-posterior.mean.theta.sum(axis=0), kind="stable")
    posterior = replace(
        posterior, theta=posterior.theta[..., order], phi=posterior.phi[:, :, order]
    )
    if not find_model(problem.settings.model).has_effects:
        return posterior
    with progress.step("Fitting wide contexts, etyma and languages"):
        effects = fit_effects(problem.dataset, posterior.mean, problem.settings.priors)
    return replace(posterior, effects=effects)


def _table(starts: Starts, posterior: Posterior) -> pd.DataFrame:
    chains = starts.chains
    return pd.DataFrame(
        {
            "start": np.arange(len(chains)) + 1,
            "seed": [chain.seed for chain in chains],
            "elbo": round(starts.elbo, 1),
            "iterations": [chain.iterations for chain in chains],
            "seconds": [round(chain.seconds, 1) for chain in chains],
            "converged": moving(posterior) & has_converged(posterior),
            "agreement": agreement(posterior).round(4),
            "attempts": [chain.retries + 1 for chain in chains],
            "divergences": posterior.sampler["diverging"].sum(axis=1),
        }
    )


def fingerprint(dataset: Dataset, settings: Settings) -> str:
    """A name that changes with the data, the options and the model."""
    sources = list(map(source_text, find_model(settings.model).programs))
    digest = hashlib.sha256(repr((REVISION, settings, sources)).encode())
    for table in (dataset.words, dataset.changes, dataset.tokens, dataset.languages[["language"]]):
        digest.update(pd.util.hash_pandas_object(table, index=False).to_numpy().tobytes())
    return digest.hexdigest()[:20]

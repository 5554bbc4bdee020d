"""From prepared data to a results folder."""

import shutil
from dataclasses import asdict, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from soundshift import progress
from soundshift.cmdstan.toolchain import find_toolchain
from soundshift.dialects.dataset import Dataset
from soundshift.dialects.evaluation.baselines import strong_log_lik
from soundshift.dialects.folds import held_out, holdout_mask
from soundshift.dialects.interpretation import TABLES, Interpretation, write_interpretation
from soundshift.dialects.interpretation.hierarchy import hierarchy
from soundshift.dialects.interpretation.loans import rank_loans
from soundshift.dialects.posterior import Posterior
from soundshift.dialects.preparing import PREPARED_FILES, Prepared
from soundshift.dialects.sampling.diagnostics import convergence_table, diagnose
from soundshift.dialects.sampling.inference import fingerprint, infer
from soundshift.dialects.sampling.problem import Problem
from soundshift.dialects.saved import FIT_FILES, HIERARCHY_FILE, Fit, load_fit
from soundshift.dialects.settings import Settings
from soundshift.processes import meanwhile
from soundshift.storage.folder import holds, read_record, replacing, scratch_in
from soundshift.storage.tables import write_table

_PACKAGES = ("cmdstanpy", "numpy", "scipy", "pandas", "lingpy")
CONVERGENCE_FILE = "convergence.csv"
FITTED_FILES = (
    *PREPARED_FILES,
    *FIT_FILES,
    CONVERGENCE_FILE,
    HIERARCHY_FILE,
    *(f"{name}.csv" for name in TABLES),
)


def fit_prepared(
    prepared: Prepared, settings: Settings, holdout: float, folder: Path | None
) -> Fit:
    """Fit, and save in `folder`. A folder that already holds this very fit is opened instead."""
    model, seed = settings.model, settings.seed
    dataset = prepared.dataset
    held = holdout_mask(dataset, holdout, seed) if holdout else np.zeros(len(dataset.words), bool)
    train, test = held_out(dataset, held)
    settings = settings.resolved(train)
    options = {**prepared.details["options"], **asdict(settings), "holdout": holdout}
    run = {**prepared.details, "options": options, "seed": seed}
    run["fingerprint"] = fingerprint(train, settings)
    if folder and holds(folder, run):
        progress.say(f"{folder} already holds this fit.")
        return load_fit(folder)

    progress.say(f"Fitting {model} to {prepared}.")
    with progress.step(f"Fitting {model}"):
        problem = Problem(train, settings)
        # Neither needs the draws, and the warm-up leaves cores idle.
        nesting = meanwhile(lambda: hierarchy(prepared.corpus, dataset))
        loans = meanwhile(lambda: rank_loans(dataset, prepared.alignments) if folder else None)
        run["search"] = problem.mode.reason
        posterior, table = infer(problem, folder and scratch_in(folder, "starts"))
    with progress.step("Summarising the draws"):
        convergence = convergence_table(posterior)
        shortcut = problem.structure.route
        run["diagnostics"], run["notes"] = diagnose(posterior, table, shortcut, convergence)
        run["versions"] = {"cmdstan": find_toolchain().version} | {p: version(p) for p in _PACKAGES}
        heldout = pd.DataFrame({"word_id": test.words["word_id"], "log_lik": np.nan})
        if holdout:
            heldout["log_lik"] = posterior.log_probability(test)
            run["heldout"] = _losses(heldout, posterior, train, test)
        result = Fit(
            dataset, posterior, table, heldout, run, folder, prepared.alignments, nesting.result()
        )
        if folder:
            meaning = Interpretation(result, loans.result())
            result = replace(result, run=_save(meaning, prepared, convergence, folder))
            shutil.rmtree(scratch_in(folder, "starts"), ignore_errors=True)
    return result


def _losses(
    heldout: pd.DataFrame, posterior: Posterior, train: Dataset, test: Dataset
) -> dict[str, float]:
    scores = {"loss": heldout["log_lik"].to_numpy(), "baseline_loss": strong_log_lik(train, test)}
    if effects := posterior.effects:
        # The baseline knows nothing of an etymon's other reflexes.
        blind = replace(posterior, effects=effects.without_etyma())
        scores["loss_without_etymon"] = blind.log_probability(test)
    losses = {name: float(-each.sum() / len(test.tokens)) for name, each in scores.items()}
    return {"words": len(heldout), **losses}


def _save(
    meaning: Interpretation, prepared: Prepared, convergence: pd.DataFrame, folder: Path
) -> dict[str, Any]:
    with replacing(folder, "fit", meaning.fit.run) as draft:
        prepared.write(draft)
        meaning.fit.write(draft)
        write_interpretation(meaning, draft)
        write_table(convergence, draft / CONVERGENCE_FILE)
    return read_record(folder)

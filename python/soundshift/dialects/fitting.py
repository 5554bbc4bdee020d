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
from soundshift.dialects.folds import holdout_mask
from soundshift.dialects.interpretation import TABLES, write_interpretation
from soundshift.dialects.interpretation.hierarchy import hierarchy
from soundshift.dialects.posterior import log_predictive
from soundshift.dialects.preparing import PREPARED_FILES, Prepared
from soundshift.dialects.sampling.diagnostics import convergence_table, diagnose
from soundshift.dialects.sampling.inference import fingerprint, infer
from soundshift.dialects.sampling.problem import Problem
from soundshift.dialects.saved import FIT_FILES, HIERARCHY_FILE, Fit, load_fit
from soundshift.dialects.settings import Settings
from soundshift.storage.folder import holds, read_record, replacing, scratch_in
from soundshift.storage.tables import write_table

_PACKAGES = ("cmdstanpy", "numpy", "scipy", "pandas", "lingpy")
FITTED_FILES = (*PREPARED_FILES, *FIT_FILES, HIERARCHY_FILE, *(f"{name}.csv" for name in TABLES))


def fit_prepared(
    prepared: Prepared, settings: Settings, holdout: float, folder: Path | None
) -> Fit:
    """Fit, and save in `folder`. A folder that already holds this very fit is opened instead."""
    model, backend, starts, seed = settings.model, settings.backend, settings.starts, settings.seed
    dataset = prepared.dataset
    held = holdout_mask(dataset, holdout, seed) if holdout else np.zeros(len(dataset.words), bool)
    train, test = (dataset.with_words(np.flatnonzero(side)) for side in (~held, held))
    settings = settings.resolved(train)
    options = {**prepared.details["options"], **asdict(settings), "holdout": holdout}
    run = {**prepared.details, "options": options, "seed": seed}
    run["fingerprint"] = fingerprint(train, settings)
    if folder and holds(folder, run):
        progress.say(f"{folder} already holds this fit.")
        return load_fit(folder)

    progress.say(f"Fitting {model} (K = {settings.K}, starts = {starts}) to {prepared}.")
    with progress.step(f"Fitting {model}"):
        problem = Problem(train, settings)
        posterior, table = infer(problem, folder and scratch_in(folder, "starts"))
    with progress.step("Summarising the draws"):
        convergence = convergence_table(posterior) if backend == "nuts" else None
        shortcut = problem.structure.route
        run["diagnostics"], run["notes"] = diagnose(posterior, table, shortcut, convergence)
        run["versions"] = {"cmdstan": find_toolchain().version} | {p: version(p) for p in _PACKAGES}
        heldout = pd.DataFrame({"word_id": test.words["word_id"], "log_lik": np.nan})
        if holdout:
            heldout["log_lik"] = log_predictive(posterior, test)
            run["heldout"] = _losses(heldout, train, test)
        nesting = hierarchy(prepared.corpus, list(dataset.languages["language"]))
        result = Fit(dataset, posterior, table, heldout, run, folder, prepared.alignments, nesting)
        if folder:
            result = replace(result, run=_save(result, prepared, convergence, folder))
            shutil.rmtree(scratch_in(folder, "starts"), ignore_errors=True)
    return result


def _losses(heldout: pd.DataFrame, train: Dataset, test: Dataset) -> dict[str, float]:
    tokens = len(test.tokens)
    return {
        "words": len(heldout),
        "loss": float(-heldout["log_lik"].sum() / tokens),
        "baseline_loss": float(-strong_log_lik(train, test).sum() / tokens),
    }


def _save(
    result: Fit, prepared: Prepared, convergence: pd.DataFrame | None, folder: Path
) -> dict[str, Any]:
    with replacing(folder, "fit", result.run) as draft:
        prepared.write(draft)
        result.write(draft)
        write_interpretation(result, draft)
        if convergence is not None:
            write_table(convergence, draft / "convergence.csv")
    return read_record(folder)

"""`soundshift fit`: from a user's data to a results folder."""

import shutil
from collections.abc import Mapping
from dataclasses import asdict, replace
from importlib.metadata import version
from os import PathLike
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
from soundshift.dialects.posterior import log_predictive
from soundshift.dialects.preparing import PREPARED_FILES, Prepared, prepare
from soundshift.dialects.sampling.diagnostics import convergence_table, diagnose
from soundshift.dialects.sampling.inference import fingerprint, infer
from soundshift.dialects.sampling.problem import Problem
from soundshift.dialects.saved import FIT_FILES, Fit, load_fit
from soundshift.dialects.settings import Settings
from soundshift.inputs.reading import Data
from soundshift.storage.folder import check_destination, holds, read_record, replacing, scratch_in
from soundshift.storage.tables import write_table

_PACKAGES = ("cmdstanpy", "numpy", "scipy", "pandas", "lingpy")
_FILES = (*PREPARED_FILES, *FIT_FILES, *(f"{name}.csv" for name in TABLES))


def fit(
    data: Data,
    *,
    model: str = Settings.model,
    out: str | PathLike[str] | None = None,
    K: int | None = None,
    backend: str = Settings.backend,
    starts: int = Settings.starts,
    seed: int = Settings.seed,
    holdout: float = 0,
    priors: Mapping[str, float] | None = None,
    **preparation: Any,
) -> Fit:
    """Fit an admixture model to `data`: `example`, `cdial`, a path or a DataFrame.

    `K` is the number of components; by default 10 (20 for `shared`), or fewer for small data.
    `holdout` is the share of words to leave out and score. `priors` overrides the model's own
    by name. Other keywords go to `prepare`. With `out`, the results are also written there;
    a folder that already holds this very fit is opened instead.
    """
    settings = Settings(model, K, backend, starts, seed, priors or {})
    folder = None if out is None else Path(out)
    if folder:
        check_destination(folder, "fit", _FILES)
    prepared = prepare(data, **preparation)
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
        result = Fit(dataset, posterior, table, heldout, run, folder, prepared.alignments)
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

"""`soundshift compare`: which model and how many components predict unseen words best."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from soundshift import progress
from soundshift.dialects.dataset import Dataset
from soundshift.dialects.evaluation.cluster import dask_cluster
from soundshift.dialects.evaluation.grid import Grid
from soundshift.dialects.evaluation.saved import NULL_FILE, TABLE_FILE, Comparison
from soundshift.dialects.evaluation.verdict import Judge
from soundshift.dialects.folds import fold_of
from soundshift.dialects.preparing import Prepared
from soundshift.dialects.settings import Settings
from soundshift.dialects.terms.catalogue import compile_models
from soundshift.errors import InputError
from soundshift.processes import local_cores
from soundshift.storage.folder import replacing, scratch_in
from soundshift.storage.tables import write_table

USUAL_MODELS = ("diagonal", "bgp", "ggp", "shared")
USUAL_K = (2, 4, 8, 16)
MOST_FITS = 20_000
DROPPED_FILE = "dropped.csv"
COMPARISON_FILES = (TABLE_FILE, NULL_FILE, DROPPED_FILE)


@dataclass(frozen=True)
class Plan:
    """What to compare. With no `sizes`, they suit the data."""

    models: list[str]
    sizes: list[int]
    folds: int
    starts: int
    backend: str
    seed: int

    @classmethod
    def of(
        cls, model: str | Sequence[str] | None, K: int | Sequence[int] | None, *rest: Any
    ) -> Plan:
        models = [model] if isinstance(model, str) else list(dict.fromkeys(model or USUAL_MODELS))
        plan = cls(models, [] if K is None else np.unique(K).tolist(), *rest)
        # Making the settings checks them, before the data is read.
        if len(plan.settings_for(plan.sizes or USUAL_K)) * plan.folds * plan.starts > MOST_FITS:
            raise InputError(f"This grid passes the limit of {MOST_FITS:,} fits. Make it smaller.")
        return plan

    def settings_for(self, sizes: Sequence[int]) -> list[Settings]:
        rest = self.backend, self.starts, self.seed
        return [Settings(name, k, *rest) for k in sizes for name in self.models]


def cross_validate(
    prepared: Prepared, plan: Plan, scheduler: str | None, folder: Path | None
) -> Comparison:
    """Fits run on this machine's cores, or on the Dask cluster at the address `scheduler`."""
    models, sizes, folds, starts, backend, seed = astuple(plan)
    dataset = prepared.dataset
    sizes = sizes or sorted({min(k, max(len(dataset.languages), 2)) for k in USUAL_K})
    candidates = [settings.resolved(dataset) for settings in plan.settings_for(sizes)]
    fold = fold_of(dataset, folds, seed)
    judge = Judge(dataset, fold)
    if not scheduler:
        compile_models(models)
    with dask_cluster(scheduler) if scheduler else local_cores() as executor:
        grid = Grid(executor, fold, folder and scratch_in(folder, "scores"))
        scores = grid.cross_validate("Cross-validating", dataset, candidates)
        chosen = judge.choose(scores)
        again = [each for each in candidates if (each.model, each.K) == chosen]
        null = grid.cross_validate("Null check", shuffle_languages(dataset, seed), again)

    options = {"model": models, "K": sizes, "folds": folds, "starts": starts, "backend": backend}
    details = {
        **prepared.details,
        "options": {**prepared.details["options"], **options, "seed": seed},
        "seed": seed,
        "recommendation": judge.recommendation(scores),
        "null_check": judge.null_check(scores, null),
        "notes": [
            f"Fits of {row} whose chains got stuck: {count}. Its loss may be too high."
            for row, count in Counter(grid.stuck).items()
        ],
    }
    best = scores[judge.best(scores)]
    by_model = sorted(scores, key=lambda row: models.index(row.model) if row.K else len(models))
    table = judge.table({row: scores[row] for row in by_model}, best, chosen)
    result = Comparison(table, judge.table(null, best, chosen=None), details)
    if folder:
        with progress.step("Writing"), replacing(folder, "compare", details) as draft:
            write_table(result.table, draft / TABLE_FILE)
            write_table(result.null, draft / NULL_FILE)
            write_table(prepared.dropped, draft / DROPPED_FILE)
    return result


def shuffle_languages(dataset: Dataset, seed: int) -> Dataset:
    """The same words, with their language labels dealt out at random."""
    labels = np.random.default_rng(seed).permutation(dataset.words["language"].to_numpy())
    return replace(dataset, words=dataset.words.assign(language=labels))

"""The grid of model x K x fold x start. Each cell is a job that can run anywhere, and is kept."""

from collections.abc import Sequence
from concurrent.futures import Executor, as_completed
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import logsumexp
from threadpoolctl import threadpool_limits

from soundshift import progress
from soundshift.arrays import Floats, Ints
from soundshift.dialects.dataset import Dataset
from soundshift.dialects.evaluation.baselines import pooled_log_lik, strong_log_lik
from soundshift.dialects.evaluation.verdict import POOLED, STRONG, Candidate, Scores
from soundshift.dialects.posterior import log_predictive
from soundshift.dialects.sampling.inference import fingerprint
from soundshift.dialects.sampling.problem import Problem
from soundshift.dialects.sampling.start import StartRunner
from soundshift.dialects.settings import Settings
from soundshift.storage.arrays import keep_arrays, kept_arrays


class Outcome(NamedTuple):
    log_lik: Floats  # of each word of the fold
    converged: bool


@dataclass(frozen=True, eq=False)
class Job:
    dataset: Dataset  # as `_numbered` leaves it
    settings: Settings
    fold: int
    start: int

    @cached_property
    def name(self) -> str:
        """Changes with the data, the folds, the options and the code."""
        key = fingerprint(self.dataset, replace(self.settings, starts=1))
        return f"{key}-{self.fold}-{self.start}"

    def run(self) -> Outcome:
        train, test = _sides(self.dataset, self.fold)
        with threadpool_limits(1):
            start = StartRunner(Problem(train, self.settings), self.start).run()
            log_lik = log_predictive(start.posterior, test)
        return Outcome(log_lik, start.summary["converged"])


@dataclass(frozen=True, eq=False)
class Grid:
    """`fold` is each word's. Finished jobs are kept in the folder `keep_in`, and not run again."""

    executor: Executor
    fold: Ints
    keep_in: Path | None
    unconverged: list[Candidate] = field(default_factory=list)  # an entry for each such job

    def cross_validate(
        self, title: str, dataset: Dataset, candidates: Sequence[Settings]
    ) -> Scores:
        """Every word's held-out score under each candidate and baseline. Starts are pooled."""
        dataset, folds = _numbered(dataset, self.fold), range(self.fold.max() + 1)
        jobs = [
            Job(dataset, settings, fold, start)
            for fold in folds
            for settings in candidates
            for start in range(settings.starts)
        ]
        outcomes = self._run(title, jobs)
        self.unconverged.extend(_row(job.settings) for job in jobs if not outcomes[job].converged)
        by_start = {_row(each): np.empty((each.starts, len(self.fold))) for each in candidates}
        for job in jobs:
            by_start[_row(job.settings)][job.start, self.fold == job.fold] = outcomes[job].log_lik
        scores = {row: logsumexp(own, axis=0) - np.log(len(own)) for row, own in by_start.items()}
        for row, baseline in ((POOLED, pooled_log_lik), (STRONG, strong_log_lik)):
            scores[row] = np.empty(len(self.fold))
            for fold in folds:
                scores[row][self.fold == fold] = baseline(*_sides(dataset, fold))
        return scores

    def _run(self, title: str, jobs: Sequence[Job]) -> dict[Job, Outcome]:
        with progress.step(title) as step:
            outcomes = {job: outcome for job in jobs if (outcome := self._load(job))}
            reused = f", {len(outcomes)} of them finished earlier" if outcomes else ""
            progress.say(f"{title}: {len(jobs)} fits{reused}.")
            running = {self.executor.submit(job.run): job for job in jobs if job not in outcomes}
            step.total = len(running)
            for future in as_completed(running):
                job = running[future]
                outcomes[job] = future.result()
                self._save(job, outcomes[job])
                step.advance()
        return outcomes

    def _save(self, job: Job, outcome: Outcome) -> None:
        if self.keep_in:
            keep_arrays(outcome._asdict(), self.keep_in / f"{job.name}.npz")

    def _load(self, job: Job) -> Outcome | None:
        if kept := self.keep_in and kept_arrays(self.keep_in / f"{job.name}.npz"):
            return Outcome(kept["log_lik"], bool(kept["converged"]))
        return None


def _numbered(dataset: Dataset, fold: Ints) -> Dataset:
    """Words as small numbers with their folds, since a copy goes to a cluster with every job."""
    words = dataset.words[["language"]].astype("category")
    words = words.assign(word_id=np.arange(len(words), dtype=np.int32), fold=fold.astype(np.int32))
    word = pd.Index(dataset.words["word_id"]).get_indexer(dataset.tokens["word_id"])
    tokens = dataset.tokens.assign(word_id=word).astype(np.int32)
    return Dataset(words, dataset.changes, tokens, dataset.languages)


def _sides(dataset: Dataset, fold: int) -> tuple[Dataset, Dataset]:
    held = dataset.words["fold"].to_numpy() == fold
    return dataset.with_words(np.flatnonzero(~held)), dataset.with_words(np.flatnonzero(held))


def _row(settings: Settings) -> Candidate:
    return Candidate(settings.model, settings.K)

"""The grid of model x K x fold. Each cell is a job that can run anywhere, and is kept."""

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor, Future, as_completed
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from soundshift import progress
from soundshift.arrays import Floats, Ints
from soundshift.dialects.dataset import Dataset
from soundshift.dialects.evaluation.baselines import pooled_log_lik, strong_log_lik
from soundshift.dialects.evaluation.verdict import POOLED, STRONG, Candidate, Scores
from soundshift.dialects.folds import held_out
from soundshift.dialects.sampling.inference import fingerprint, infer_briefly, moving
from soundshift.dialects.sampling.problem import Problem
from soundshift.dialects.search import Mode, find_mode
from soundshift.dialects.settings import Settings
from soundshift.processes import local_cores
from soundshift.storage.arrays import keep_arrays, kept_arrays


class Outcome(NamedTuple):
    log_lik: Floats  # of each word of the fold
    moved: bool  # whether the chains accepted enough of their proposals


@dataclass(frozen=True, eq=False)
class Job:
    dataset: Dataset  # as `_numbered` leaves it
    settings: Settings
    fold: int

    @cached_property
    def name(self) -> str:
        """Changes with the data, the folds, the options and the model."""
        return f"{fingerprint(self.dataset, self.settings)}-{self.fold}"

    def run(self, mode: Mode) -> Outcome:
        train, test = _sides(self.dataset, self.fold)
        with local_cores(1) as core:
            posterior = core.submit(infer_briefly, Problem(train, self.settings, mode)).result()
        return Outcome(posterior.log_probability(test), bool(moving(posterior).all()))


@dataclass(frozen=True, eq=False)
class Grid:
    """`fold` is each word's. Finished jobs are kept in the folder `keep_in`, and not run again."""

    executor: Executor
    fold: Ints
    keep_in: Path | None
    stuck: list[Candidate] = field(default_factory=list)  # an entry for each such job

    def cross_validate(
        self, title: str, dataset: Dataset, candidates: Sequence[Settings]
    ) -> Scores:
        """Every word's held-out score under each candidate and baseline."""
        dataset, folds = _numbered(dataset, self.fold), range(self.fold.max() + 1)
        jobs = [Job(dataset, settings, fold) for fold in folds for settings in candidates]
        outcomes = self._run(title, jobs)
        self.stuck.extend(_row(job.settings) for job in jobs if not outcomes[job].moved)
        scores = {_row(each): np.empty(len(self.fold)) for each in candidates}
        for job in jobs:
            scores[_row(job.settings)][self.fold == job.fold] = outcomes[job].log_lik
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
            step.total = len(jobs) - len(outcomes)
            running: dict[Future[Outcome], Job] = {}
            modes: dict[tuple[int, int | None], Mode] = {}  # The models share each search.

            def collect(finished: Iterable[Future[Outcome]]) -> None:
                for future in finished:
                    job = running.pop(future)
                    outcomes[job] = future.result()
                    self._save(job, outcomes[job])
                    step.advance()

            for job in [job for job in jobs if job not in outcomes]:
                if (key := (job.fold, job.settings.K)) not in modes:
                    modes[key] = find_mode(_sides(job.dataset, job.fold)[0], job.settings.K)
                running[self.executor.submit(job.run, modes[key])] = job
                collect([future for future in running if future.done()])
            collect(as_completed(list(running)))
        return outcomes

    def _save(self, job: Job, outcome: Outcome) -> None:
        if self.keep_in:
            keep_arrays(outcome._asdict(), self.keep_in / f"{job.name}.npz")

    def _load(self, job: Job) -> Outcome | None:
        if kept := self.keep_in and kept_arrays(self.keep_in / f"{job.name}.npz"):
            return Outcome(kept["log_lik"], bool(kept["moved"]))
        return None


def _numbered(dataset: Dataset, fold: Ints) -> Dataset:
    """Words as small numbers with their folds, since a copy goes to a cluster with every job."""
    words = dataset.words[["language", "etymon", "etymon_id"]].astype("category")
    words = words.assign(word_id=np.arange(len(words), dtype=np.int32), fold=fold.astype(np.int32))
    tokens = dataset.tokens.assign(word_id=dataset.token_word).astype(np.int32)
    return Dataset(words, dataset.changes, tokens, dataset.languages)


def _sides(dataset: Dataset, fold: int) -> tuple[Dataset, Dataset]:
    return held_out(dataset, dataset.words["fold"].to_numpy() == fold)


def _row(settings: Settings) -> Candidate:
    return Candidate(settings.model, settings.K)

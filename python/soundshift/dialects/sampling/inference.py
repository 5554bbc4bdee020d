"""Runs a fit's starts side by side, keeps each as it finishes, and pools them."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import pandas as pd

from soundshift import locations, progress
from soundshift.dialects.bags import Words
from soundshift.dialects.dataset import Dataset
from soundshift.dialects.matching import agreement, pool
from soundshift.dialects.posterior import Posterior
from soundshift.dialects.sampling.problem import Problem
from soundshift.dialects.sampling.start import Start, StartRunner
from soundshift.dialects.settings import Settings
from soundshift.processes import available_cores, local_cores
from soundshift.storage.arrays import keep_arrays, kept_arrays

START_COLUMNS = [
    *("start", "seed", "elbo", "iterations", "seconds", "converged", "agreement"),
    *("attempts", "divergences"),
]
_NAMED_DRAWS = ("scales", "relevance", "sampler")


def infer(problem: Problem, keep_in: Path | None = None) -> tuple[Posterior, pd.DataFrame]:
    """The pooled posterior and the table of starts.

    Finished starts are saved in the folder `keep_in`, and the same call later reuses them.
    """
    settings = problem.settings
    key = fingerprint(problem.dataset, replace(settings, starts=1))
    paths = [keep_in and keep_in / f"{key}-{number}.npz" for number in range(settings.starts)]
    starts = {number: start for number, path in enumerate(paths) if (start := _load(path))}
    if starts:
        progress.say(f"Reusing {len(starts)} of {settings.starts} starts from an earlier run.")
    missing = [number for number in range(settings.starts) if number not in starts]
    runners = {number: StartRunner(problem, number) for number in missing}

    def run(number: int) -> None:
        starts[number] = runners[number].run()
        if path := paths[number]:
            _save(starts[number], path)

    def done() -> float:
        return sum(runner.share_done for runner in runners.values())

    # Three starts on two cores end sooner all at once than two and then one.
    workers = len(missing) if len(missing) < 2 * available_cores() else None
    with (
        progress.step(f"Fitting {settings.model}", len(runners), done),
        local_cores(workers) as threads,
    ):
        try:
            list(threads.map(run, missing))
        finally:
            for runner in runners.values():
                runner.stopped.set()
        return combine([starts[number] for number in range(settings.starts)], problem.words)


def combine(starts: Sequence[Start], words: Words) -> tuple[Posterior, pd.DataFrame]:
    table = pd.DataFrame([start.summary for start in starts])
    best = int(table["elbo"].argmax())
    posterior = pool([start.posterior for start in starts], words, best)
    return posterior, table.assign(agreement=agreement(posterior).round(4))[START_COLUMNS]


def fingerprint(dataset: Dataset, settings: Settings) -> str:
    """A name that changes with anything that could change the fit: data, options or code."""
    digest = hashlib.sha256(_code_hash() + repr(settings).encode())
    for table in (dataset.words, dataset.changes, dataset.tokens, dataset.languages[["language"]]):
        digest.update(pd.util.hash_pandas_object(table, index=False).to_numpy().tobytes())
    return digest.hexdigest()[:20]


@cache
def _code_hash() -> bytes:
    package = Path(locations.__file__).parent
    sources = {*package.rglob("*.py"), *locations.STAN_DIR.rglob("*.stan")}
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(sources))).digest()


def _save(start: Start, path: Path) -> None:
    posterior = start.posterior
    arrays = {"theta": posterior.theta, "phi": posterior.phi}
    for group in _NAMED_DRAWS:
        arrays |= {f"{group} {name}": draws for name, draws in getattr(posterior, group).items()}
    keep_arrays(arrays | {"summary": json.dumps(start.summary)}, path)


def _load(path: Path | None) -> Start | None:
    if not (saved := path and kept_arrays(path)):
        return None
    named = [
        {key.split()[1]: saved[key] for key in saved if key.startswith(f"{group} ")}
        for group in _NAMED_DRAWS
    ]
    return Start(Posterior(saved["theta"], saved["phi"], *named), json.loads(str(saved["summary"])))

import json
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest

import loopback_only
import soundshift
from soundshift.cli import main
from soundshift.dialects.evaluation import cluster, grid
from soundshift.dialects.evaluation.baselines import strong_log_lik
from soundshift.dialects.evaluation.saved import load_comparison
from soundshift.dialects.folds import fold_of
from soundshift.dialects.sampling.inference import infer_briefly
from soundshift.dialects.sampling.problem import Problem
from soundshift.dialects.settings import Settings
from soundshift.dialects.simulation.corpus import simulate

GRID = {"model": "bgp", "K": [1, 2], "folds": 2, "starts": 2}
FLAGS = ["--model", "bgp", "-K", "1,2", "--folds", "2", "--starts", "2"]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("two groups")
    simulate(words=300, languages=8, groups=2).write(folder)
    return folder / "pairs.csv"


@pytest.fixture(scope="module")
def compared(data):
    soundshift.compare(data, out=data.parent / "compared", **GRID)
    return data.parent / "compared"


@pytest.fixture
def fits_run(monkeypatch):
    jobs, run = [], grid.Job.run
    monkeypatch.setattr(grid.Job, "run", lambda job, mode: jobs.append(job) or run(job, mode))
    return jobs


def test_the_true_number_of_groups_is_recommended_and_passes_the_null_check(compared):
    result = load_comparison(compared)
    table = result.table
    assert list(table.columns[:5]) == ["model", "K", "loss", "se", "recommended"]
    assert list(table["model"]) == ["bgp", "bgp", "pooled counts", "strong counts"]
    assert list(table["K"][table["recommended"]]) == [2]
    assert result.recommendation.startswith("Use --model bgp -K 2")
    assert "real differences" in result.null_check
    assert (result.null["difference"] > 0.05).all()
    assert (compared / "figures" / "comparison.png").stat().st_size > 10_000


def test_labels_that_mean_nothing_fail_the_null_check(data):
    pairs = pd.read_csv(data)
    pairs["language"] = np.random.default_rng(0).choice(["a", "b", "c"], len(pairs))
    result = soundshift.compare(pairs, model="bgp", folds=2)
    assert list(result.table["K"].dropna()) == [2, 3]  # By default, no more than the languages.
    assert "do not read" in result.null_check


def test_losses_are_those_of_ordinary_fits_on_the_same_folds(data, compared):
    dataset = soundshift.prepare(data).dataset
    fold, model, baseline = fold_of(dataset, 2, seed=1), 0, 0
    for held in (fold == 0, fold == 1):
        train, test = (dataset.with_words(np.flatnonzero(side)) for side in (~held, held))
        posterior = infer_briefly(Problem(train, Settings("bgp", 2, starts=2)))
        model -= posterior.log_probability(test).sum()
        baseline -= strong_log_lik(train, test).sum()
    losses = load_comparison(compared).table["loss"][[1, 3]] * len(dataset.tokens)
    assert list(losses) == pytest.approx([model, baseline], rel=1e-5)


def test_a_rerun_repeats_only_the_fit_that_was_cut_short(data, compared, fits_run, capsys):
    before = (compared / "comparison.csv").read_bytes()
    cut_short = min(compared.rglob("*.npz"))
    cut_short.write_bytes(cut_short.read_bytes()[:100])
    assert main(["compare", str(data), *FLAGS, "--out", str(compared)]) == 0
    assert len(fits_run) == 1
    assert (compared / "comparison.csv").read_bytes() == before
    assert "Use --model bgp -K 2" in capsys.readouterr().out


def test_changed_data_or_seed_reuses_nothing(data, tmp_path, fits_run):
    pairs = pd.read_csv(data)
    for table, seed in ((pairs, 1), (pairs, 2), (pairs[20:], 1)):
        fits_run.clear()
        soundshift.compare(table, model="bgp", K=1, folds=2, seed=seed, out=tmp_path)
        assert len(fits_run) == 4


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["-K", "two"], "whole numbers"),
        (["-K", "0"], "-K must be between"),
        (["--model", "bgp,lda"], "no model 'lda'"),
        (["--folds", "1"], "at least 2"),
        (["--folds", "100000"], "limit of"),
    ],
)
def test_bad_options_are_refused_before_any_fit(data, tmp_path, fits_run, capsys, flags, said):
    assert main(["compare", str(data), *flags, "--out", str(tmp_path)]) == 2
    assert said in capsys.readouterr().err
    assert not fits_run


def test_a_scheduler_that_does_not_answer_is_named(data, monkeypatch):
    monkeypatch.setattr(cluster, "SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(soundshift.InputError, match=f"No Dask scheduler answers at {address}"):
            soundshift.compare(data, scheduler=address, **GRID)


def test_a_scheduler_without_dask_says_what_to_install(data, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(soundshift.InputError, match=r"\.\[cluster\]"):
        soundshift.compare(data, scheduler="tcp://127.0.0.1:1", **GRID)


@pytest.fixture
def launch(tmp_path):
    """Starts processes that can reach only this machine, and ends them after the test."""
    started = []

    def start(entry, *arguments):
        command = [sys.executable, loopback_only.__file__, entry, *map(str, arguments)]
        started.append(psutil.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL))
        return started[-1]

    yield start
    for process in started:
        kill_with_children(process)


def kill_with_children(process):
    with suppress(psutil.NoSuchProcess):
        process.suspend()
        for each in (*process.children(recursive=True), process):
            with suppress(psutil.NoSuchProcess):
                each.kill()
    process.wait()


def wait_for(condition, *processes):
    deadline = time.monotonic() + 300
    while not (found := condition()):
        assert time.monotonic() < deadline
        assert all(process.poll() is None for process in processes)
        time.sleep(0.01)
    return found


def address_in(path: Path):
    with suppress(FileNotFoundError, ValueError):
        return json.loads(path.read_text())["address"]


def test_a_cluster_that_loses_a_worker_gives_the_local_result(data, compared, launch, tmp_path):
    private = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    contact, out = tmp_path / "scheduler.json", tmp_path / "out"
    scheduler = launch(
        "distributed.cli.dask_scheduler:main", *private, "--port", 0, "--scheduler-file", contact
    )
    address = wait_for(lambda: address_in(contact), scheduler)
    victim, survivor = (
        launch("distributed.cli.dask_worker:main", address, *private, "--no-nanny", "--nthreads", 1)
        for _ in range(2)
    )
    run = launch(
        "soundshift.cli:run", "compare", data, *FLAGS, "--scheduler", address, "--out", out
    )

    def victim_is_fitting():
        with suppress(psutil.NoSuchProcess):
            return any(child.name().startswith("bgp") for child in victim.children())

    wait_for(victim_is_fitting, scheduler, victim, survivor, run)
    kill_with_children(victim)
    wait_for(lambda: run.poll() is not None, scheduler, survivor)
    assert run.returncode == 0
    for name in ("comparison.csv", "comparison_null.csv"):
        assert (out / name).read_bytes() == (compared / name).read_bytes()

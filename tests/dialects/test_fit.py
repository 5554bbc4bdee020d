"""`soundshift fit` as users run it."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest
from scipy.optimize import linear_sum_assignment

import soundshift
from saved_results import synthetic_fit
from soundshift.cli import main
from soundshift.dialects import group_lines
from soundshift.dialects.simulation.corpus import simulate
from soundshift.locations import DATA_DIR

COMMAND = Path(sys.executable).with_name("soundshift")
SUMMARY = ["mean", "sd", "lower", "upper"]


@pytest.fixture(scope="module")
def pairs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("données simulées")
    simulate(900, 6, 2).write(folder)
    return folder / "pairs.csv"


@pytest.fixture(scope="module")
def fitted(pairs):
    out = pairs.with_name("a fit")
    assert main(["fit", str(pairs), "--model", "bgp", "--holdout", "0.2", "--out", str(out)]) == 0
    return out


def snapshot(folder):
    return {p.name: p.read_bytes() for p in folder.glob("*.csv") if p.name != "starts.csv"}


@pytest.mark.parametrize("model", ["diagonal", "bgp", "ggp", "shared"])
def test_each_model_recovers_the_examples_truth(model):
    fit = soundshift.fit("example", model=model, starts=2)
    true = pd.read_csv(DATA_DIR / "example/true_theta.csv")
    true = true.pivot(index="language", columns="component", values="share")
    found = fit.theta.pivot(index="language", columns="component", values="mean").loc[true.index]
    order = linear_sum_assignment(true.to_numpy().T @ found.to_numpy(), maximize=True)[1]
    assert np.abs(found.to_numpy()[:, order] - true.to_numpy()).mean() < 0.04
    assert fit.starts["converged"].all()


def test_the_files_have_the_promised_columns_and_sums(fitted):
    tables = {p.stem: pd.read_csv(p, keep_default_na=False) for p in fitted.glob("*.csv")}
    theta, phi = tables["theta"], tables["phi"].merge(tables["changes"], on="change_id")
    assert list(theta) == ["language", "component", *SUMMARY]
    assert list(tables["phi"]) == ["component", "change_id", *SUMMARY]
    assert list(tables["relevance"]) == ["dimension", *SUMMARY]
    assert " ".join(tables["starts"]).startswith("start seed elbo iterations seconds converged agr")
    np.testing.assert_allclose(theta.groupby("language")["mean"].sum(), 1, atol=1e-6)
    np.testing.assert_allclose(phi.groupby(["component", "context_id"])["mean"].sum(), 1, atol=1e-6)
    assert theta.groupby("component")["mean"].mean().is_monotonic_decreasing
    assert tables["heldout"]["word_id"].isin(tables["words"]["word_id"]).all()
    assert len(tables["heldout"]) == pytest.approx(0.2 * len(tables["words"]), rel=0.1)
    assert json.loads((fitted / "run.json").read_text())["versions"]["cmdstan"]


@pytest.mark.parametrize(("components", "unlisted"), [(3, 0), (28, 4)])
def test_the_printed_shares_account_for_every_component(components, unlisted):
    fit = synthetic_fit(languages=components, components=components)
    rows = [line.split() for line in group_lines(fit) if "%" in line]
    assert len(rows) == components - unlisted + bool(unlisted)
    assert (rows[-1][:2] == [str(unlisted), "more"]) == bool(unlisted)
    shares = [next(int(word[:-1]) for word in row if word.endswith("%")) for row in rows]
    assert sum(shares) == pytest.approx(100, abs=len(rows) / 2)


def test_arviz_opens_the_draws(fitted):
    import arviz

    saved, fit = arviz.from_netcdf(fitted / "posterior.nc"), soundshift.load_fit(fitted)
    assert (saved.posterior["theta"] == fit.to_arviz().posterior["theta"]).all()
    assert saved.sample_stats["diverging"].shape == fit.posterior.theta.shape[:2]
    assert set(saved.children) == {"posterior", "sample_stats", "observed_data", "constant_data"}
    assert (arviz.bfmi(saved)["energy"] > 0.3).all()


@pytest.mark.filterwarnings("ignore:Estimated shape")
def test_loo_agrees_with_the_held_out_words(fitted):
    import arviz

    fit = soundshift.load_fit(fitted)
    loo = arviz.loo(fit.to_arviz(log_likelihood=True))
    assert -loo.elpd / len(fit.fitted.tokens) == pytest.approx(fit.run["heldout"]["loss"], rel=0.3)


def test_two_seeds_give_one_answer(pairs):
    first, second = (soundshift.fit(pairs, model="bgp", seed=seed) for seed in (1, 2))
    assert np.minimum(first.theta["mean"], second.theta["mean"]).sum() / 6 > 0.95
    assert "The data chose K = 2" in first.run["search"]


def test_data_too_small_for_groups_get_that_answer(pairs, tmp_path, capsys):
    pd.read_csv(pairs).groupby("language").head(5).to_csv(tmp_path / "few.csv", index=False)
    assert main(["fit", str(tmp_path / "few.csv"), "--out", str(tmp_path / "out")]) == 0
    assert "support no groups" in capsys.readouterr().out


def test_nuts_reports_its_diagnostics(pairs, tmp_path, capsys):
    options = ["--model", "bgp", "-K", "2", "--backend", "nuts", "--starts", "2"]
    assert main(["fit", str(pairs), *options, "--out", str(tmp_path)]) == 0
    assert "R-hat" in capsys.readouterr().out
    table = pd.read_csv(tmp_path / "convergence.csv", index_col="parameter")
    assert table.loc["type_sd", "r_hat"] < 1.05
    assert table.loc["type_sd", "ess"] > 100


def test_a_rerun_is_skipped_until_the_data_change(pairs, fitted, tmp_path, capsys):
    data, out = Path(shutil.copy(pairs, tmp_path)), tmp_path / "out"
    arguments = ["fit", str(data), "--model", "bgp", "--starts", "1", "--out", str(out)]
    assert main(arguments) == main(arguments) == 0
    assert capsys.readouterr().err.count("already holds") == 1
    before = snapshot(out)
    data.write_text("".join(data.read_text().splitlines(keepends=True)[:-50]))
    assert main(arguments) == 0
    assert snapshot(out)["theta.csv"] != before["theta.csv"]


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs control of the cores")
def test_the_same_seed_gives_the_same_files_on_one_core(pairs, fitted, tmp_path):
    subprocess.run(
        [COMMAND, "fit", pairs, "--model", "bgp", "--holdout", "0.2", "--out", tmp_path],
        check=True,
        preexec_fn=lambda: os.sched_setaffinity(0, {min(os.sched_getaffinity(0))}),
    )
    assert snapshot(tmp_path) == snapshot(fitted)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_fit_leaves_earlier_results_and_no_child(pairs, fitted, tmp_path, stop):
    out = shutil.copytree(fitted, tmp_path / "out")
    command = [COMMAND, "fit", "example", "--model", "bgp", "--backend", "nuts", "--out", out]
    running = psutil.Popen(command, stderr=subprocess.PIPE, text=True)
    while not (children := [c for c in running.children() if is_sampling(c)]):
        assert running.poll() is None
        time.sleep(0.05)
    running.send_signal(stop)
    _, errors = running.communicate(timeout=60)
    assert running.returncode == (-stop if stop == signal.SIGKILL else 130)
    assert "Traceback" not in errors
    if stop == signal.SIGKILL:
        psutil.wait_procs(children, timeout=5)
    assert not any(map(is_sampling, children))
    assert snapshot(soundshift.load_fit(out).folder) == snapshot(fitted)


def is_sampling(process):
    try:
        return "method=sample" in process.cmdline()
    except psutil.Error:
        return False


def test_bad_input_is_one_message_and_status_2(tmp_path, capsys):
    (tmp_path / "theta.csv").write_text("mine")
    assert main(["fit", "example", "--out", str(tmp_path)]) == 2
    assert main(["fit", "example", "--prior", "alpha_scale"]) == 2
    assert main(["fit", "example", "--holdout", "1.5", "--out", str(tmp_path / "out")]) == 2
    assert capsys.readouterr().err.count("Error: ") == 3
    assert (tmp_path / "theta.csv").read_text() == "mine"

"""Folders that a release wrote open whole."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import soundshift
from soundshift.dialects.evaluation.saved import load_comparison
from soundshift.dialects.interpretation import Interpretation
from soundshift.edits.saved import load_reconstruction, load_trees
from soundshift.storage.folder import read_record
from soundshift.storage.tables import read_table


@pytest.fixture(params=["0.1.0", "0.2.0"])
def release(request):
    return Path(__file__).with_name(request.param)


@pytest.fixture
def folder(release, tmp_path):
    return shutil.copytree(release / "fit", tmp_path / "fit")


@pytest.mark.parametrize(
    "record",
    sorted(Path(__file__).parent.glob("0.*/**/run.json")),
    ids=lambda p: "-".join(p.parts[-3:-1]),
)
def test_every_file_of_a_released_folder_is_vouched_for_and_reads(record):
    files = read_record(record.parent)["files"]
    assert read_record(record.parent, files)["files"]
    for name in files:
        if name.endswith(".csv"):
            assert len(read_table(record.parent / name)) == len(pd.read_csv(record.parent / name))


def test_a_released_paper_folder_gives_a_report(tmp_path):
    folder = shutil.copytree(Path(__file__).with_name("0.2.0") / "paper", tmp_path / "paper")
    assert all(name in soundshift.report(folder).html for name in ("Diagonal", "BGP", "GGP"))


def test_a_released_fit_predicts_and_is_interpreted(folder):
    fit = soundshift.load_fit(folder)
    words = fit.dataset.words[["word_id", "language", "etymon", "reflex"]]
    scores = soundshift.predict(folder, words).words.set_index("word_id")["log_lik"]
    held = fit.heldout.set_index("word_id")["log_lik"]
    np.testing.assert_allclose(scores[held.index], held, rtol=1e-3, atol=1e-4)
    assert len(Interpretation(fit).word_components) == len(words)


def test_a_released_fit_gives_its_own_tables_checks_and_report(folder):
    fit = soundshift.load_fit(folder)
    for name in ("theta", "phi", "relevance"):
        saved = pd.read_csv(folder / f"{name}.csv")
        np.testing.assert_allclose(getattr(fit, name)["mean"], saved["mean"], rtol=1e-6)
    assert len(fit.heldout) == fit.run["heldout"]["words"]
    loss = soundshift.ppc(fit).table.set_index("statistic").loc["heldout_loss", "value"]
    assert loss == pytest.approx(fit.run["heldout"]["loss"])
    assert fit.dataset.languages["name"][0] in soundshift.report(fit).html


@pytest.mark.parametrize(
    ("command", "load", "tables"),
    [
        ("compare", load_comparison, {"table": "comparison", "null": "comparison_null"}),
        ("reconstruct", load_reconstruction, {n: n for n in ("forms", "rules", "derivations")}),
        ("trees", load_trees, {"table": "trees"}),
    ],
)
def test_other_released_results_open_whole_and_give_a_report(
    command, load, tables, release, tmp_path
):
    folder = shutil.copytree(release / command, tmp_path / command)
    result = load(folder)
    for attribute, name in tables.items():
        saved, opened = pd.read_csv(folder / f"{name}.csv"), getattr(result, attribute)
        assert (list(opened), len(opened)) == (list(saved), len(saved))
        for column in saved.select_dtypes("number").dropna(axis=1, how="all"):
            np.testing.assert_allclose(opened[column].astype(float), saved[column])
    assert result.details["data"] in soundshift.report(folder).html


@pytest.mark.parametrize("name", ["words.csv", "tokens.csv", "theta.csv", "posterior.nc"])
def test_a_fit_that_does_not_match_its_tables_is_refused(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:-20])
    with pytest.raises(soundshift.InputError, match=name):
        soundshift.ppc(folder)

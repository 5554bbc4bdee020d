"""Folders that a release wrote open whole."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import soundshift
from soundshift.dialects.evaluation.saved import load_comparison
from soundshift.edits.saved import load_reconstruction, load_trees

RELEASED = Path(__file__).with_name("format-1")


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(RELEASED / "fit", tmp_path / "fit")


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
def test_other_released_results_open_whole_and_give_a_report(command, load, tables, tmp_path):
    folder = shutil.copytree(RELEASED / command, tmp_path / command)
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

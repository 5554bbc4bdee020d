from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from planted import fit_around, planted_dataset, planted_truth
from soundshift.dialects.interpretation import TABLES, Interpretation, write_interpretation

THETA, PHI = planted_truth()
DATASET = planted_dataset(THETA, PHI, words=900)
AGREEING = fit_around(DATASET, [(THETA, PHI)] * 3)


def other_mode():
    """The first component stays; the other two trade half of their languages and their laws."""
    theta = THETA.copy()
    theta[3:, 1:] = theta[3:, :0:-1]
    return theta, np.vstack([PHI[:1], planted_truth(seed=1)[1][1:]])


def test_word_probabilities_follow_bayes_rule():
    table = Interpretation(AGREEING).word_components.set_index("word_id")
    for word in DATASET.words.head(50).itertuples():
        changes = DATASET.tokens["change_id"][DATASET.tokens["word_id"] == word.word_id] - 1
        joint = THETA[int(word.language[1:])] * PHI[:, changes].prod(axis=1)
        row = table.loc[word.word_id]
        assert list(row["component_1":]) == pytest.approx(joint / joint.sum(), abs=0.03)
        assert row["probability"] == row[f"component_{row['component']}"] == row[-3:].max()


def test_distinctive_changes_are_the_components_own_and_examples_show_them():
    table = Interpretation(AGREEING).components
    assert set(table["component"]) == {1, 2, 3}
    shown = DATASET.tokens.merge(DATASET.words)
    for row in table.merge(DATASET.changes).itertuples():
        truth = PHI[:, row.change_id - 1]
        assert row.lower < truth[row.component - 1] < row.upper
        others = np.delete(truth, row.component - 1)
        assert others.min() - 0.02 < row.elsewhere < min(others.max() + 0.02, row.probability)
        assert row.rule == f"{row.source} > {row.outcome} / {row.left} _ {row.right}"
        words = shown[shown["change_id"] == row.change_id]
        real = set(words["language"] + ": " + words["etymon"] + " > " + words["reflex"])
        assert set(row.examples.split("; ")) <= real
    assert table.groupby("component")["score"].is_monotonic_decreasing.all()


def test_every_table_describes_the_components_of_theta_csv_even_if_starts_differ():
    fit = fit_around(DATASET, [other_mode(), (THETA, PHI), (THETA, PHI)])
    meaning, theta = Interpretation(fit), fit.theta.set_index(["component", "language"])["mean"]
    for row in meaning.recurrence.itertuples():
        for language, share in map(str.split, row.languages.split("; ")):
            assert share == f"{theta[row.component, language]:.0%}"
    listed = meaning.components.merge(fit.phi, on=["component", "change_id"])
    np.testing.assert_allclose(listed["probability"], listed["mean"], atol=1e-4)
    assert list(meaning.recurrence["found_in"]) == [3, 2, 2]


def test_planted_groups_recur_even_with_one_start():
    table = Interpretation(fit_around(DATASET, [(THETA, PHI)])).recurrence
    assert list(table["members"]) == ["L0; L3", "L1; L4", "L2; L5"]
    assert table["recurs"].all()


def test_groups_that_all_starts_agree_on_but_the_data_lack_do_not_recur():
    table = Interpretation(fit_around(DATASET, [(THETA[[0, 0, 1, 1, 2, 2]], PHI)] * 3)).recurrence
    assert (table["found_in"] == 3).all()
    assert (table["support"] < 0.2).all()
    assert not table["recurs"].any()


def test_pong_files_hold_each_start_and_tame_names(tmp_path):
    names = ["Old Hindi", "#1\tnew", "<b>", "=", "Ḍomaakí", "nan"]
    dataset = replace(DATASET, languages=DATASET.languages.assign(name=names))
    write_interpretation(
        Interpretation(fit_around(dataset, [(THETA, PHI), other_mode()])), tmp_path
    )
    folder = tmp_path / "pong"
    runs = [line.split("\t") for line in (folder / "filemap.txt").read_text().splitlines()]
    for (_, components, path), theta in zip(runs, (THETA, other_mode()[0]), strict=True):
        assert int(components) == 3
        np.testing.assert_allclose(np.loadtxt(folder / path), theta, atol=0.02)
    codes, shown = np.genfromtxt(folder / "names.txt", str, delimiter="\t", encoding="utf-8").T
    assert list(codes) == (folder / "ind2pop.txt").read_text().split()
    assert list(shown) == ["Old Hindi", "1 new", "b", "L4", "Ḍomaakí", "nan"]


@pytest.mark.filterwarnings("error")
@settings(max_examples=25)
@given(st.integers(0, 99), st.integers(1, 5), st.integers(1, 5), st.sampled_from([1, 3, 60]))
def test_any_shape_of_fit_gives_sound_tables(seed, languages, components, words):
    theta, phi = planted_truth(seed, languages, components)
    dataset = planted_dataset(theta, phi, words, seed)
    interpretation = Interpretation(fit_around(dataset, [(theta, phi)] * 2, draws=3))
    for name in TABLES:
        columns = getattr(interpretation, name).columns
        assert columns[0] in ("component", "word_id", "rank")
    shares = interpretation.word_components.filter(like="component_")
    np.testing.assert_allclose(shares.sum(axis=1), 1, atol=1e-3)
    loans = interpretation.loans
    assert loans["word_id"].is_unique
    assert loans["score"].between(0, 1).all()
    assert (loans["source_language"] != loans["language"]).all()
    assert ((loans["source_language"] != "") == (loans["kind"] == "loan")).all()

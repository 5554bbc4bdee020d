import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import soundshift
from soundshift.cli import main
from soundshift.dialects.interpretation import Interpretation
from soundshift.dialects.simulation.corpus import simulate

SIMULATION = simulate(words=1200, languages=8, groups=2)
PAIRS = SIMULATION.pairs
STRANGER = PAIRS["language"].iloc[0]
FITTED = PAIRS[PAIRS["language"] != STRANGER]


@pytest.fixture(scope="module")
def fit(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a fit")
    return soundshift.fit(FITTED, model="bgp", K=2, starts=2, holdout=0.1, out=folder)


def test_words_of_the_fit_get_the_fits_own_scores_and_components(fit):
    # In another order of languages, and with some of them missing.
    result = soundshift.predict(fit.folder, FITTED[:500][::-1])
    assert result.theta.empty and result.similar.empty
    own = fit.dataset.words.merge(Interpretation(fit).word_components).merge(fit.heldout)
    both = own.merge(result.words, on=["language", "etymon", "reflex"])
    assert len(both) > 20
    np.testing.assert_allclose(both["log_lik_x"], both["log_lik_y"], atol=1e-6)
    np.testing.assert_allclose(both["component_1_x"], both["component_1_y"], atol=2e-4)


def test_a_new_language_is_placed_with_its_group(fit):
    result = soundshift.predict(fit, PAIRS)
    assert len(result.words) + len(result.dropped) == len(PAIRS)
    assert set(result.theta["language"]) == {STRANGER}
    assert set(result.similar["similar_to"][:3].str[0]) == {STRANGER[0]}
    inherited = 1 - SIMULATION.true_words["loan"][PAIRS["language"] == STRANGER].mean()
    (largest,) = result.theta.nlargest(1, "mean").itertuples()
    assert largest.lower - 0.02 < inherited < largest.upper + 0.02
    assert largest.upper - largest.lower < 0.2


def test_an_outcome_that_the_fit_lacks_is_counted_and_not_scored(fit):
    words = fit.dataset.words
    word = words[(fit.dataset.counts.sum(axis=1) >= 2) & words["etymon"].str.contains("a l a ")][:1]
    odd = word.assign(reflex=word["etymon"].str.replace("a l a ", "a ʎ a ", n=1))
    both = pd.concat([word, odd]).drop(columns="word_id")
    plain, strange = soundshift.predict(fit, both).words.itertuples()
    assert (plain.unseen, strange.unseen) == (0, 1)
    assert strange.tokens == plain.tokens - 1


def test_a_fit_predicts_the_same_whether_or_not_it_was_saved(fit):
    unsaved = soundshift.predict(replace(fit, folder=None), PAIRS).words
    pd.testing.assert_frame_equal(unsaved, soundshift.predict(fit.folder, PAIRS).words)


def test_the_command_needs_no_cmdstan_and_repeats_itself(fit, tmp_path):
    PAIRS[PAIRS["language"] == STRANGER].to_csv(tmp_path / "new.csv", index=False)
    arguments = ["predict", str(fit.folder), str(tmp_path / "new.csv"), "--out"]
    script = "import sys; sys.modules['cmdstanpy'] = None; from soundshift.cli import run; run()"
    printed = subprocess.check_output([sys.executable, "-c", script, *arguments, tmp_path / "a"])
    assert f"{STRANGER} is new to the fit" in printed.decode()
    assert main([*arguments, str(tmp_path / "b")]) == 0
    for name in ("predictions.csv", "theta.csv", "similar.csv", "dropped.csv"):
        assert (tmp_path / "a" / name).read_bytes() == (tmp_path / "b" / name).read_bytes()


def test_unrelated_words_and_the_fits_own_folder_are_refused(fit):
    unrelated = pd.DataFrame({"language": ["x"], "etymon": ["f y f"], "reflex": ["f y"]})
    with pytest.raises(soundshift.InputError, match="same ancestor"):
        soundshift.predict(fit, unrelated)
    with pytest.raises(soundshift.InputError, match="would remove"):
        soundshift.predict(fit, PAIRS, out=fit.folder)

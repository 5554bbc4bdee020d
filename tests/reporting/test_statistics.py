from dataclasses import replace
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import jensenshannon, pdist, squareform
from scipy.stats import entropy, spearmanr

from saved_results import synthetic_fit
from soundshift.dialects.evaluation.baselines import strong_log_lik
from soundshift.reporting.checked import check_fit
from soundshift.reporting.geography import distances, divergences, mantel_test


def statistics(fit):
    return check_fit(fit, "fit", seed=1).statistics


def all_draws(fit):
    theta, phi = fit.posterior.theta, fit.posterior.phi
    return zip(np.concatenate(theta), np.concatenate(phi), strict=True)


def changes_by_word(dataset):
    changes = dataset.tokens.groupby("word_id")["change_id"].agg(list)
    for word, language in zip(dataset.words["word_id"], dataset.word_language, strict=True):
        yield language, np.array(changes[word]) - 1


def test_entropy_is_that_of_equation_4_over_the_fitted_words():
    fit = synthetic_fit(words=60, holdout=20)
    fitted = list(changes_by_word(fit.dataset))[20:]
    by_draw = [
        np.mean([entropy(theta[language] * phi[:, seen].prod(axis=1)) for language, seen in fitted])
        for theta, phi in all_draws(fit)
    ]
    row = statistics(fit).loc["entropy"]
    assert row["value"] == pytest.approx(np.mean(by_draw), abs=1e-5)
    assert [row["lower"], row["upper"]] == pytest.approx(np.quantile(by_draw, [0.05, 0.95]), 1e-4)


def test_accuracy_is_what_simulating_the_words_gives():
    fit = synthetic_fit(words=300)
    random, words, hits = np.random.default_rng(0), list(changes_by_word(fit.dataset)), []
    for theta, phi in all_draws(fit):
        for language, seen in words:
            table = phi[random.multinomial(1, theta[language]).argmax()].reshape(-1, 3)
            outcomes = random.multinomial(1, table[seen // 3]).argmax(axis=1)
            hits.append(np.mean(outcomes == seen % 3))
    found = statistics(fit)["value"]
    assert found["accuracy"] == pytest.approx(np.mean(hits), abs=0.012)
    assert found["accuracy_pooled_counts"] < found["accuracy"] - 0.1


def test_entropy_survives_probabilities_of_zero():
    fit = synthetic_fit()
    fit.posterior.theta[...] = [1, 0, 0]
    fit.posterior.phi[:, :, 0, ::3] = 0
    assert 0 <= statistics(fit).loc["entropy", "value"] < np.log(3)


def test_held_out_losses_are_nats_per_token_on_the_same_words():
    fit = synthetic_fit(holdout=100)
    test, train = (fit.dataset.with_words(rows) for rows in np.split(np.arange(600), [100]))
    found = statistics(fit)["value"]
    model, strong = -fit.heldout["log_lik"].sum(), -strong_log_lik(train, test).sum()
    assert found["heldout_loss"] == pytest.approx(model / len(test.tokens))
    assert found["heldout_loss_strong_counts"] == pytest.approx(strong / len(test.tokens))
    assert found["heldout_loss_ratio"] == pytest.approx(model / strong)
    assert "heldout_loss" not in statistics(synthetic_fit()).index


def test_rho_is_spearmans_on_mean_divergence_without_the_unplaced_language():
    fit = synthetic_fit(languages=12)
    fit.dataset.languages.loc[0, ["latitude", "longitude"]] = np.nan
    latitude, longitude = np.radians(fit.dataset.languages[["latitude", "longitude"]][1:]).T.values
    on_sphere = np.cos(latitude) * [np.cos(longitude), np.sin(longitude), np.tan(latitude)]
    squared = np.array([pdist(theta[1:], jensenshannon) ** 2 for theta, _ in all_draws(fit)])
    found = statistics(fit)
    expected = {"geography_rho": squared, "geography_rho_start_2": squared[10:20]}
    for name, draws in expected.items():
        rho = spearmanr(pdist(on_sphere.T), draws.mean(axis=0)).statistic
        assert found.loc[name, "value"] == pytest.approx(rho)
    assert found.loc["geography_rho", "note"] == "11 of 12 languages have coordinates"
    assert found.loc["geography_mantel_p", "value"] < 0.01
    assert ((found["lower"] <= found["value"]) & (found["value"] <= found["upper"])).all()


def test_distance_crosses_the_date_line():
    languages = pd.DataFrame({"latitude": [0, 0], "longitude": [179.5, -179.5]})
    assert distances(languages) == pytest.approx([111.2], abs=0.1)


@given(st.integers(0, 1000), st.sampled_from([0.01, 1]))
def test_divergence_is_scipys_distance_squared(seed, concentration):
    theta = np.random.default_rng(seed).dirichlet([concentration] * 4, 5)
    expected = np.nan_to_num(pdist(theta, jensenshannon)) ** 2
    assert divergences(theta) == pytest.approx(expected, abs=1e-9)


def test_mantel_p_agrees_with_all_permutations():
    random = np.random.default_rng(3)
    kilometres, divergence = pdist(random.random((5, 2))), pdist(random.random((5, 2)))
    rhos = [
        spearmanr(squareform(squareform(kilometres)[np.ix_(order, order)]), divergence).statistic
        for order in permutations(range(5))
    ]
    exact = np.mean(np.array(rhos) >= rhos[0] - 1e-12)
    assert mantel_test(kilometres, divergence, seed=1).value == pytest.approx(exact, abs=0.015)


def with_places(fit, **columns):
    languages = fit.dataset.languages.assign(**columns)
    return replace(fit, dataset=replace(fit.dataset, languages=languages))


@pytest.mark.parametrize(
    ("fit", "reason"),
    [
        (lambda: with_places(synthetic_fit(), latitude=np.nan), "0 of 6 languages have"),
        (lambda: with_places(synthetic_fit(), latitude=1.0, longitude=2.0), "same coordinates"),
        (lambda: synthetic_fit(languages=1), "the fit has 1"),
        (lambda: synthetic_fit(components=1), "one component"),
    ],
)
def test_geography_says_why_it_cannot_be_checked_and_accuracy_still_runs(fit, reason):
    found = statistics(fit())
    assert np.isnan(found.loc["geography_rho", "value"])
    assert reason in found.loc["geography_rho", "note"]
    assert 0 < found.loc["accuracy", "value"] < 1

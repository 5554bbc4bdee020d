"""The full model: wide contexts, etyma and languages on top of the components."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.special import logsumexp

import soundshift
from planted import OUTCOMES, planted_dataset, planted_truth
from soundshift.cmdstan.runs import Program
from soundshift.dialects.posterior import Draw
from soundshift.dialects.sampling import tilting
from soundshift.dialects.surroundings import surroundings
from soundshift.dialects.terms.catalogue import EFFECTS_PROGRAM, MODELS
from soundshift.dialects.terms.effects import KEY, Effects, Rows, groups_of
from stan_probes import log_density

THETA, PHI = planted_truth()
SMALL = planted_dataset(THETA, PHI, words=240)
ROOT_PHI = np.sqrt(PHI) / SMALL.context_totals(np.sqrt(PHI))
GROUPS = groups_of(SMALL.languages, THETA)


@pytest.fixture(scope="module")
def harmony(tmp_path_factory):
    """Two of four languages have a > e before i in the next syllable; the others have p > f."""
    random, rows = np.random.default_rng(0), []
    for _ in range(200):
        vowels, onsets = random.choice([*"aaiu"], 3), random.choice([*"ptkm"], 3)
        raised = [
            "e" if v + after == "ai" else v
            for v, after in zip(vowels, [*vowels[1:], ""], strict=True)
        ]
        etymon, harmonic = (
            "".join(map("".join, zip(onsets, v, strict=True))) for v in (vowels, raised)
        )
        rows += [(name, etymon, harmonic) for name in ("Ava", "Bel")]
        rows += [(name, etymon, etymon.replace("p", "f")) for name in ("Cor", "Dun")]
    pairs = pd.DataFrame(rows, columns=["language", "etymon", "reflex"])
    out = tmp_path_factory.mktemp("full")
    return pairs, soundshift.fit(pairs, model="full", holdout=0.2, starts=2, out=out)


@pytest.fixture(scope="module")
def tilted():
    """Stan's data, random effects in its coordinates, and a draw that has them."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tilting, "LEAST_SHARE", 0)
        keys, data = tilting.stan_data(
            Rows(SMALL, GROUPS), Draw(0, THETA, PHI), MODELS["full"].priors
        )
    raw = np.random.default_rng(0).normal(size=len(keys))
    return (
        data,
        raw,
        Draw(0, THETA, PHI, Effects(keys.assign(effect=raw * data["posterior_sd"]), GROUPS)),
    )


def test_surroundings_are_written_as_linguists_write_conditions():
    first, second, *_, last = surroundings(("t", "a", "+", "m", "i"))
    assert second == (
        *("# C _", "_ C i", "# C _", "_ C V #"),
        *("_ after no vowel", "_ before 1 vowel", "# … _", "_ … i"),
    )
    assert (first.second_left, last.second_left, last.shape_right) == ("# _", "a C _", "_ #")


def test_the_program_is_the_mixtures_likelihood_and_normal_priors(tilted):
    data, raw, draw = tilted
    program, plain = Program(EFFECTS_PROGRAM), Draw(0, THETA, ROOT_PHI)
    found = [log_density(program, data, {"raw": x})[0] for x in (raw, 0 * raw)]
    prior = -((raw * data["posterior_sd"] / data["prior_sd"]) ** 2).sum() / 2
    gain = draw.log_probability(SMALL).sum() - plain.log_probability(SMALL).sum()
    assert found[0] - found[1] == pytest.approx(prior + gain, abs=1e-3)


def test_a_words_possible_outcomes_have_probabilities_that_sum_to_one(tilted):
    sizes = SMALL.counts.sum(axis=1)
    word = SMALL.with_words(np.flatnonzero(sizes == 2)[:1])
    first = (word.tokens["change_id"] - 1) // len(OUTCOMES) * len(OUTCOMES) + 1
    every = [
        tilted[2].log_probability(
            replace(word, tokens=word.tokens.assign(change_id=first + np.array(ranks)))
        )
        for ranks in product(range(len(OUTCOMES)), repeat=2)
    ]
    assert logsumexp(every) == pytest.approx(0, abs=1e-9)


def test_an_effect_multiplies_the_odds_of_its_outcome_where_its_condition_holds():
    table = pd.DataFrame([("language", "L0", "", "s", "h", np.log(3))], columns=[*KEY, "effect"])
    plain = Draw(0, THETA, ROOT_PHI).token_probabilities(SMALL)
    found = Draw(0, THETA, PHI, Effects(table, GROUPS)).token_probabilities(SMALL)
    seen = SMALL.changes.loc[SMALL.tokens["change_id"] - 1]
    reached = (SMALL.word_language[SMALL.token_word] == 0) & (seen["source"] == "s").to_numpy()
    helped = reached & (seen["outcome"] == "h").to_numpy()
    assert helped.any()
    np.testing.assert_allclose(found[~reached], plain[~reached])
    np.testing.assert_allclose(found[helped], 3 * plain[helped] / (1 + 2 * plain[helped]))


def test_vowel_harmony_is_predicted_and_written_as_a_rule(harmony):
    fit = harmony[1]
    losses = fit.run["heldout"]
    assert max(losses["loss"], losses["loss_without_etymon"]) < 0.5 * losses["baseline_loss"]
    shares = fit.theta.pivot(index="language", columns="component", values="mean")
    assert shares.idxmax(axis=1).tolist() in ([1, 1, 2, 2], [2, 2, 1, 1])
    for name in ("wide_rules", "components"):
        rules = pd.read_csv(fit.folder / f"{name}.csv", index_col="rule").loc["a > e / _ C i"]
        assert rules["component"] == shares.loc["Ava"].idxmax()
        assert rules["probability"] > 0.95


def test_a_saved_fit_predicts_and_is_checked_with_its_effects(harmony):
    pairs, fit = harmony
    held = fit.heldout.set_index("word_id")["log_lik"]
    predicted = soundshift.predict(fit.folder, pairs).words.set_index("word_id")["log_lik"]
    np.testing.assert_allclose(predicted[held.index], held, atol=1e-4)
    stranger = pairs[pairs["language"] == "Ava"].assign(language="Eno")
    assert soundshift.predict(fit, stranger).similar["similar_to"][0] in {"Ava", "Bel"}
    soundshift.ppc(fit.folder)
    assert pd.read_csv(fit.folder / "ppc.csv", index_col="statistic")["value"]["accuracy"] > 0.95
    with pytest.raises(soundshift.InputError, match="--holdout"):
        fit.to_arviz(log_likelihood=True)


def test_compare_prefers_it_where_the_wide_context_matters(harmony):
    compared = soundshift.compare(harmony[0], model=["shared", "full"], K=2, folds=2)
    assert compared.recommendation.startswith("Use --model full")

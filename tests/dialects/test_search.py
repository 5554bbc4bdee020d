"""The search for groups, and their support, against simulated truth and words dealt at random."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import soundshift
from planted import planted_dataset, planted_truth
from soundshift.dialects.matching import match
from soundshift.dialects.search import find_mode
from soundshift.dialects.search.merging import Merge
from soundshift.dialects.search.resampling import halves, support
from soundshift.dialects.search.tables import Tables
from soundshift.dialects.simulation.corpus import simulate
from soundshift.dialects.simulation.dealing import dealt_at_random


@pytest.fixture(scope="module")
def example():
    return soundshift.prepare("example").dataset


@pytest.fixture(scope="module")
def polynesian(shared_data):
    return soundshift.prepare(
        shared_data / "cldf/walworthpolynesian", ancestor="Polynesian"
    ).dataset


@pytest.mark.parametrize(("words", "languages", "groups"), [(16_000, 200, 4), (3000, 21, 7)])
def test_the_data_choose_the_simulated_number_of_groups(words, languages, groups):
    simulated = simulate(words, languages, groups, seed=3)
    dataset = soundshift.prepare(simulated.pairs).dataset
    mode = find_mode(dataset)
    assert groups == mode.K
    truth = simulated.true_theta.pivot(index="language", columns="component", values="share")
    truth = truth.loc[dataset.languages["language"]].to_numpy()
    assert np.minimum(truth, mode.theta[:, match(truth, mode.theta)]).sum(axis=1).mean() > 0.93


def test_the_order_of_the_words_plays_no_part(example):
    shuffled = example.with_words(np.random.default_rng(0).permutation(len(example.words)))
    np.testing.assert_allclose(find_mode(shuffled).theta, find_mode(example).theta, atol=1e-6)


@pytest.mark.parametrize("data", ["example", "polynesian"])
def test_words_dealt_at_random_give_one_component(data, request):
    dataset = request.getfixturevalue(data)
    assert find_mode(dataset).K > 3
    assert {find_mode(dealt_at_random(dataset, seed)).K for seed in range(20)} == {1}


def test_components_forced_on_dealt_words_have_no_support(polynesian):
    for seed in range(4):
        dealt = dealt_at_random(polynesian, seed)
        main = find_mode(dealt, 10).theta.argmax(axis=1)
        assert (support(Tables(dealt), np.array([main == k for k in range(10)])) >= 0.7).sum() <= 1


def test_copies_of_one_list_are_one_group(example):
    first = example.with_words(np.flatnonzero(example.word_language == 0))
    names = example.languages["language"]
    words = pd.concat(
        first.words.assign(language=name, word_id=first.words["word_id"] + name) for name in names
    )
    tokens = pd.concat(first.tokens.assign(word_id=first.tokens["word_id"] + n) for n in names)
    assert find_mode(replace(example, words=words, tokens=tokens)).K == 1


def test_the_contrast_is_a_z_score_when_words_are_dealt(example):
    first = np.arange(len(example.languages)) < 3
    merge = Merge(first, ~first, np.empty(0))
    dealt = (Tables(dealt_at_random(example, seed)) for seed in range(100))
    scores = [next(halves(tables, 2)).contrast(merge) for tables in dealt]
    assert abs(np.mean(scores)) < 0.3
    assert 0.8 < np.std(scores) < 1.2


def test_only_whole_simulated_groups_have_support(example):
    initial = example.languages["name"].str[0].to_numpy()  # A group's names share it.
    whole = initial == initial[0]
    part, single = whole & (whole.cumsum() <= 2), whole & (whole.cumsum() == 1)
    mixed = part | np.roll(whole, 5)
    found = support(Tables(example), np.array([whole, part, single, mixed]))
    assert found[0] > 0.95
    assert (found[1:] < 0.7).all()


@pytest.mark.filterwarnings("error")
@settings(max_examples=25)
@given(
    st.integers(0, 99),
    st.integers(1, 6),
    st.sampled_from([1, 4, 200]),
    st.sampled_from([None, 1, 3, 9]),
)
def test_any_shape_of_data_gives_a_proper_mode(seed, languages, words, K):
    dataset = planted_dataset(*planted_truth(seed, languages), words, seed)
    mode = find_mode(dataset, K)
    assert mode.theta.shape == (languages, K or mode.K)
    assert K or words > 4 or mode.K == 1
    np.testing.assert_allclose(mode.theta.sum(axis=1), 1)
    np.testing.assert_allclose(dataset.context_totals(np.exp(mode.log_phi)), 1)

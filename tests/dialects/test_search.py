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
from soundshift.dialects.search.resampling import Half, halves, support
from soundshift.dialects.search.tables import Tables
from soundshift.dialects.simulation.corpus import simulate
from soundshift.dialects.simulation.dealing import dealt_at_random


@pytest.fixture(scope="module")
def example():
    return soundshift.prepare("example").dataset


@pytest.fixture(scope="module")
def dravidian(shared_data):
    return soundshift.prepare(shared_data / "lists/dravlex.tsv").dataset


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


@pytest.mark.parametrize("data", ["example", "dravidian"])
def test_words_dealt_at_random_give_one_component(data, request):
    dataset = request.getfixturevalue(data)
    assert find_mode(dataset).K > 3
    assert {find_mode(dealt_at_random(dataset, seed)).K for seed in range(20)} == {1}


def test_components_forced_on_dealt_words_have_no_support(dravidian):
    for seed in range(4):
        dealt = dealt_at_random(dravidian, seed)
        main = find_mode(dealt, 10).theta.argmax(axis=1)
        found, _ = support(Tables(dealt), np.array([main == k for k in range(10)]))
        assert (found >= 0.7).sum() <= 1


@pytest.mark.parametrize("within", ["CONCEPT", "COGID"])
def test_reconstructed_etyma_make_no_groups_of_their_own(within, shared_data):
    path = shared_data / "lists/dravlex.tsv"
    words = pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False)
    languages = words.groupby(within)["DOCULECT"].transform(np.random.default_rng(0).permutation)
    dealt = words.assign(DOCULECT=languages).drop(columns=list({"COGID"} - {within}))
    dataset = soundshift.prepare(dealt).dataset
    assert dataset.words["reconstructed"].all()
    assert find_mode(dataset).K == 1


@pytest.mark.parametrize(
    "rows", ["A pata fata, B kiti kisi", "A pata pata, B pata pata", "A pata fata, B pata pata"]
)
def test_too_little_data_supports_no_groups(rows):
    pairs = pd.DataFrame(map(str.split, rows.split(",")), columns=["language", "etymon", "reflex"])
    assert "the data support no groups" in find_mode(soundshift.prepare(pairs).dataset).reason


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
    scores = [Half(tables, halves(tables, 2)[0]).contrast(merge) for tables in dealt]
    assert abs(np.mean(scores)) < 0.3
    assert 0.8 < np.std(scores) < 1.2


def test_only_whole_simulated_groups_have_support(example):
    initial = example.languages["name"].str[0].to_numpy()  # A group's names share it.
    whole = initial == initial[0]
    part, single = whole & (whole.cumsum() <= 2), whole & (whole.cumsum() == 1)
    mixed = part | np.roll(whole, 5)
    found, _ = support(Tables(example), np.array([whole, part, single, mixed]))
    assert found[0] > 0.95
    assert (found[1:] < 0.7).all()


def test_a_stranger_in_a_group_has_no_support_as_a_member(example):
    initial = example.languages["name"].str[0].to_numpy()
    whole = initial == initial[0]
    _, (belonging,) = support(Tables(example), np.array([[*whole[:-1], True]]))
    assert belonging[whole].min() > 0.95
    assert belonging[-1] < 0.3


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

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from soundshift.dialects.simulation.corpus import simulate
from soundshift.locations import DATA_DIR


@pytest.fixture(scope="module")
def words():
    simulation = simulate()
    return simulation.pairs.join(simulation.true_words)


def test_the_simulator_regenerates_the_bundled_example(tmp_path):
    simulate().write(tmp_path)
    bundled = {path.name: path.read_bytes() for path in (DATA_DIR / "example").glob("*.csv")}
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == bundled


def test_regular_words_follow_the_published_laws_of_their_component(words):
    laws = {
        (law.component, law.source): (law.outcome, law.environment)
        for law in simulate().true_laws.itertuples()
    }
    for word in words.itertuples():
        expected = []
        for at, sound in enumerate(word.etymon.split()):
            outcome, environment = laws.get((word.component, sound), (sound, "_"))
            # Syllables are open, so a consonant is either initial or between vowels.
            expected.append(outcome if environment in ("_", "V _ V" if at else "# _") else sound)
        assert (word.reflex.split() != [s for s in expected if s != "∅"]) == word.irregular


def test_a_loan_has_the_form_that_its_donor_inherits(words):
    inherited = words[~words["loan"] & ~words["irregular"]]
    loans = words[words["loan"] & ~words["irregular"]]
    both = loans.merge(inherited, left_on=["donor", "etymon"], right_on=["language", "etymon"])
    assert len(both) > 200
    assert (both["reflex_x"] == both["reflex_y"]).all()


def test_words_are_drawn_from_the_true_theta():
    simulation = simulate(words=40_000, languages=8, groups=3, skew=1)
    drawn = simulation.true_words.groupby(simulation.pairs["language"])["component"]
    truth = simulation.true_theta.set_index(["language", "component"])["share"]
    assert truth.sub(drawn.value_counts(normalize=True), fill_value=0).abs().max() < 0.02


@settings(max_examples=15)
@given(st.integers(50, 400), st.integers(2, 6), st.integers(0, 20), st.integers(0, 99))
def test_any_size_gives_that_many_distinct_words(size, groups, extra_languages, seed):
    simulation = simulate(size, groups + extra_languages, groups, seed=seed)
    assert len(simulation.pairs.drop_duplicates(["language", "etymon"])) == size
    assert simulation.languages["language"].nunique() == groups + extra_languages
    np.testing.assert_allclose(simulation.true_theta.groupby("language")["share"].sum(), 1, 1e-4)

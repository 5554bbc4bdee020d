"""A real fit of the example, judged against the simulator's truth."""

import pandas as pd
import pytest

import soundshift
from soundshift.dialects.interpretation import Interpretation
from soundshift.locations import DATA_DIR


@pytest.fixture(scope="module")
def interpretation():
    return Interpretation(soundshift.fit("example", model="bgp", K=6, starts=2))


def test_simulated_loans_are_found_and_traced(interpretation):
    truth = pd.read_csv(DATA_DIR / "example" / "true_words.csv", dtype={"word_id": str})
    listed = interpretation.loans.merge(truth, on="word_id")
    called = listed[listed["kind"] == "loan"]
    found = called[called["loan"]]
    assert len(found) / len(called) > 0.9
    assert len(found) / (truth["loan"] & ~truth["as_inherited"]).sum() > 0.85
    # A name's first letter gives its group.
    assert (found["source_language"].str[0] == found["donor"].str[0]).mean() > 0.85
    irregular = listed[listed["kind"] == "irregular"]
    assert (~irregular["as_inherited"]).mean() > 0.9


def test_the_four_groups_recur_and_are_described_by_their_own_laws(interpretation):
    recurrence = interpretation.recurrence[:4]
    assert recurrence["recurs"].all()
    laws = pd.read_csv(DATA_DIR / "example" / "true_laws.csv")
    shown = interpretation.components.merge(interpretation.fit.dataset.changes)
    innovations = shown[shown["source"] != shown["outcome"]]
    for row in recurrence.itertuples():
        own = laws[laws["component"] == "BKMT".index(row.languages[0]) + 1]
        listed = innovations[innovations["component"] == row.component]
        assert len(listed) >= 3
        assert len(listed.merge(own, on=["source", "outcome"])) == len(listed)

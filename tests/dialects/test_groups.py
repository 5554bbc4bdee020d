"""Innovations, groups that rest on one change, and the hierarchy, on planted and real data."""

from dataclasses import replace
from itertools import product

import newick
import numpy as np
import pandas as pd
import pytest

import soundshift
from planted import fit_around
from soundshift.dialects.interpretation import Interpretation
from soundshift.dialects.interpretation.hierarchy import hierarchy
from soundshift.dialects.search import find_mode
from soundshift.dialects.simulation.corpus import simulate

ETYMA = [" ".join(sounds) for sounds in product("ptks", "aiu", "ptks", "aiu")]
LAWS = {
    "A": [("t", "k")],
    "B": [("p", "f"), ("s", "h"), ("u", "o")],
    "C": [("a k", "a ɡ"), ("i k", "i ɡ"), ("u k", "u ɡ"), ("s i", "ʃ i")],
    "D": [],
}
EAST_POLYNESIAN = {
    *("Hawaiian", "Mangareva", "Maori", "NorthMarquesan", "Penrhyn", "Raivavae"),
    *("RakahangaManihiki", "Rapanui", "Rarotongan", "Rurutu", "Tahitian", "Tuamotuan"),
}


def meaning_of(prepared):
    """Of a fit that sits at the search's mode, which needs no Stan."""
    mode = find_mode(prepared.dataset)
    fit = fit_around(prepared.dataset, [(mode.theta, np.exp(mode.log_phi))])
    return Interpretation(replace(fit, alignments=prepared.alignments))


def clades(prepared):
    text = hierarchy(prepared.corpus, prepared.dataset)
    inner = [node for node in newick.loads(text)[0].walk() if node.descendants and node.name]
    return {frozenset(node.get_leaf_names()): float(node.name) for node in inner}


@pytest.fixture(scope="module")
def planted():
    rows = []
    for (group, laws), member, etymon in product(LAWS.items(), "12", ETYMA):
        reflex = etymon
        for before, after in laws:
            reflex = reflex.replace(before, after)
        rows.append((group + member, etymon, reflex))
    return soundshift.prepare(pd.DataFrame(rows, columns=["language", "etymon", "reflex"]))


@pytest.fixture(scope="module")
def polynesian(shared_data):
    return soundshift.prepare(shared_data / "cldf/walworthpolynesian", ancestor="Polynesian")


def test_each_group_lists_its_own_laws_with_their_conditions(planted):
    meaning = meaning_of(planted)
    listed = meaning.innovations.merge(meaning.recurrence, on="component", suffixes=("_", ""))
    assert listed.groupby("members")["rule"].agg(set).to_dict() == {
        "A1; A2": {"t > k"},
        "B1; B2": {"p > f", "s > h", "u > o"},
        "C1; C2": {"k > ɡ / V _", "s > ʃ / _ i"},
    }
    assert (listed["rate"] == 1).all()
    assert (listed["also_in"] == "").all()


def test_a_group_that_rests_on_one_change_says_so(planted):
    table = meaning_of(planted).recurrence.set_index("members")
    assert table["recurs"].all()
    assert (table["doubtful"] == "").all()
    assert list(table.loc[["A1; A2", "B1; B2", "C1; C2"], "rests_on"]) == ["t > k", "", ""]


@pytest.mark.parametrize("etyma", ["shared", "apart"])
def test_the_hierarchy_has_the_simulated_groups_as_supported_nodes(etyma):
    pairs = simulate(24_000 if etyma == "apart" else 3600, languages=12).pairs
    if etyma == "apart":
        pairs = pairs.sample(frac=1, random_state=0).drop_duplicates("etymon")
    prepared = soundshift.prepare(pairs)
    names, found = prepared.dataset.languages["language"], clades(prepared)
    for _, group in names.groupby(names.str[0]):
        assert found.get(frozenset(group), 0) > 0.9


def test_languages_that_only_keep_their_sounds_are_no_branch(planted):
    assert set(clades(planted)) >= {frozenset([f"{group}1", f"{group}2"]) for group in "ABC"}
    assert frozenset(["D1", "D2"]) not in clades(planted)


def test_words_dealt_at_random_nest_in_nothing():
    pairs, random = simulate().pairs, np.random.default_rng(0)
    languages = pairs.groupby("etymon")["language"].transform(random.permutation)
    assert clades(soundshift.prepare(pairs.assign(language=languages))) == {}


def test_hawaiian_with_luangiua_rests_on_one_change(polynesian):
    table = meaning_of(polynesian).recurrence
    row = table[table["members"].str.contains("Luangiua")].squeeze()
    assert "Hawai" in row["members"]
    assert row["rests_on"] == "t > k"


def test_a_component_without_members_does_not_inflate_the_number_of_groups(polynesian):
    mode = find_mode(polynesian.dataset)
    assert len(set(mode.theta.argmax(axis=1))) == mode.K <= 13


def test_east_polynesian_is_a_node(polynesian):
    assert clades(polynesian)[frozenset(EAST_POLYNESIAN)] > 0.7

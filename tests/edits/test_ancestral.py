"""Reconstruction with no known proto-form, or a few: the arithmetic, the prior and the results."""

import re
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import soundshift
from soundshift.edits import find_etyma, history
from soundshift.edits.ancestral import phonetics
from soundshift.edits.simulation import simulate
from soundshift.edits.study import Study
from soundshift.inputs import read_words
from soundshift.inputs.trees import parse_tree

ROOTS = [
    "".join(form.split())
    for form in simulate("(A,B)Proto;", 120).true_forms.query("language == 'Proto'")["segments"]
]


def family(**laws):
    """Each language is ROOTS under its laws, which are a pattern, its replacement, and so on."""
    table = {"COGID": [str(k + 1) for k in range(len(ROOTS))]}
    for language, steps in laws.items():
        table[language] = ROOTS
        for old, new in zip(steps[::2], steps[1::2], strict=True):
            table[language] = [re.sub(old, new, word) for word in table[language]]
    return pd.DataFrame(table)


def etyma(table):
    found = find_etyma(read_words(table).in_sets())
    return ["".join(form) for form in found.forms.values()], [*found.probabilities.values()]


def share_right(words):
    return np.mean([word == root for word, root in zip(words, ROOTS, strict=True)])


def test_pruning_agrees_with_a_sum_over_every_history(monkeypatch):
    monkeypatch.setattr(history, "ROUNDS", 1)
    table = family(A=["p", "f"], B=["s", "h", "e$", ""], C=["k", "x"])[:6]
    study = Study.of(read_words(table).in_sets(), "loglinear", 0, tree=parse_tree("((A,B),C);"))
    model, parents = study.model._descent, study.tree.parents
    for node in model.nodes:
        node.edge._own = None  # Back to what the one round saw.
    steps = [node.edge.probabilities() for node in model.nodes]
    for row, column in enumerate(model.nodes[0].columns):
        at_root = np.zeros(model.posteriors[0].shape[1])
        for states in product(*(np.flatnonzero(node.allowed[row]) for node in model.nodes)):
            above = [0, *(states[parent] for parent in parents[1:])]
            chances = [step[row, a, b] for step, a, b in zip(steps, above, states, strict=True)]
            at_root[states[0]] += np.prod(chances, dtype=float)
        assert model.log_likelihoods[column] == pytest.approx(np.log(at_root.sum()), abs=1e-4)
        assert model.posteriors[0][row] == pytest.approx(at_root / at_root.sum(), abs=1e-4)


@pytest.mark.parametrize(
    ("old", "new"), [("p", "f"), ("s", "h"), ("k", "tʃ"), ("t", "ʔ"), ("aː", "a"), ("a", "ə")]
)
def test_the_prior_knows_which_way_sounds_change(old, new):
    costs = phonetics.change_costs([old, new])
    assert (costs[:, :, 0, 1] < costs[:, :, 1, 0]).all()
    assert (costs[:, :, :2, 2] < costs[:, :, 2, :2]).all(), "loss is commoner than insertion"


@given(st.lists(st.sampled_from([*"pbtdkɡmnszʃhʔlrjwaeiouə+", "tʃ", "aː", "⁵⁵", "§"]), unique=True))
def test_any_change_costs_more_than_none(sounds):
    costs = phonetics.change_costs(["ɸ", *sounds])
    stays = np.eye(len(sounds) + 2, dtype=bool)
    assert (costs[:, :, stays] == 0).all()
    assert (costs[:, :, ~stays] > 0).all()


def test_the_direction_of_change_outweighs_a_majority():
    words, _ = etyma(family(A=["e$", "i"], B=["s", "h", "k", "x"], C=["s", "h", "p", "f"]))
    assert share_right(words) > 0.9


def test_a_sound_that_no_daughter_keeps_is_posited():
    table = family(A=["k", "tʃ"], B=["k", "x"], C=["k", "ʔ"], D=["k", "ɡ"])
    assert share_right(etyma(table)[0]) > 0.9


def test_a_merger_is_not_undone():
    table = family(A=["p", "f"], B=["s", "h"], C=["r", "l"], D=["r", "l", "k", "x"])
    assert share_right(etyma(table)[0]) > 0.9


def test_a_conditioned_split_is_not_taken_for_an_old_contrast():
    split = ["t(?=[ie])", "ts"]
    table = family(A=["p", "f"], B=["s", "h"], C=split, D=[*split, "k", "x"])
    assert share_right(etyma(table)[0]) > 0.9


def test_a_suffixing_daughter_is_not_the_ancestor():
    found = soundshift.reconstruct(family(A=["p", "f", "$", "nak"], B=["k", "x"], C=["s", "h"]))
    assert found.tree.root == "root"
    assert set(found.rules.query("child == 'A'")["rule"]) == {"p > f", "∅ > n a k / _ #"}


def test_without_any_change_there_are_no_rules_and_the_words_stay():
    found = soundshift.reconstruct(family(A=[], B=[], C=[]))
    assert found.rules.empty
    assert share_right(found.best["segments"].str.replace(" ", "")) == 1


def test_laws_keep_their_narrow_contexts():
    table = family(Proto=[], A=["k(?=a)", "ʃ"], B=["t(?=i)", "s"], C=[])
    rules = soundshift.reconstruct(table, ancestor="Proto").rules
    assert {*zip(rules["child"], rules["rule"], rules["probability"].round(2), strict=True)} == {
        ("A", "k > ʃ / _ a", 1),
        ("B", "t > s / _ i", 1),
    }


def test_an_even_choice_is_shown_as_a_doubt_and_worth_settling():
    found = soundshift.reconstruct(family(A=["o", "ɔ"], B=["o", "ʊ"]))
    doubted = found.best["doubts"].str.contains("|", regex=False)
    has_o = np.array(["o" in root for root in ROOTS])
    assert doubted[has_o].all()
    assert found.best["probability"][has_o].mean() < 0.5 < found.best["probability"][~has_o].mean()
    assert "o" in ROOTS[int(found.settle["cognate_set"][0]) - 1]
    assert len(objective := found.details["objective"]) > 1
    assert objective == sorted(objective)


def test_probabilities_are_near_the_share_that_is_right():
    right, claimed = [], []
    for seed in range(6):
        made = simulate(5, 120, seed=seed)
        found = find_etyma(read_words(made.wordlist).in_sets())
        truth = made.true_forms.query("language == 'Proto'").astype(str)
        truth = truth.set_index("cognate_set")["segments"]
        right += [" ".join(form) == truth[name] for name, form in found.forms.items()]
        claimed += found.probabilities.values()
    assert np.mean(claimed) == pytest.approx(np.mean(right), abs=0.15)


def test_a_few_known_forms_teach_what_every_daughter_lost():
    table = family(Proto=["$", "m"], A=["p", "f"], B=["k", "x"], C=["s", "h"])
    shares = []
    for known in (0, 5, 30):
        given = table.assign(Proto=table["Proto"].where(table.index < known, "?"))
        best = soundshift.reconstruct(given, ancestor="Proto").best["segments"][-90:]
        shares.append((best.str.replace(" ", "").to_numpy() == table["Proto"][-90:]).mean())
    assert shares[0] == 0 < shares[1] <= shares[2]
    assert shares[2] > 0.8


@settings(max_examples=25)
@given(
    st.lists(
        st.tuples(*[st.lists(st.sampled_from([*"ptnaiʔ+", "⁵⁵"]), max_size=4).map(" ".join)] * 3),
        max_size=5,
    ),
    st.sampled_from([None, "A", "Unseen"]),
)
def test_any_small_family_gets_an_etymon_for_each_shared_set(rows, ancestor):
    table = pd.DataFrame([("", "p a", "b a"), ("t a", "t a", ""), *rows], columns=[*"ABC"])
    table = read_words(table.assign(COGID=table.index + 1), family=True).in_sets()
    found = find_etyma(table, ancestor)
    lacking = {each.id for each in table.sets if each.forms and found.ancestor not in each.forms}
    assert found.forms.keys() == lacking
    assert all(0 <= chance <= 1 for chance in found.probabilities.values())

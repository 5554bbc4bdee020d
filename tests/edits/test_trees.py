"""`trees`, against the truth of simulated families."""

import newick
import pandas as pd
import pytest

import soundshift
from soundshift.cli import main
from soundshift.edits.saved import load_trees
from soundshift.edits.simulation import example, simulate
from soundshift.errors import InputError
from soundshift.inputs.trees import parse_tree

TRUE = "((A,B),(C,D));"
FAMILY = simulate(TRUE, 200)


def groups(tree):
    return set(tree.clades(tree.leaves).values())


@pytest.mark.parametrize("model", ["loglinear", "2007"])
def test_the_true_tree_beats_the_others_by_more_than_the_error(model):
    others = ["((A,C),(B,D));", "((A,D),(B,C));"]
    table = soundshift.trees(FAMILY.wordlist, tree=[*others, TRUE], model=model).table
    assert table["newick"][0] == TRUE
    assert table["log_lik"].is_monotonic_decreasing
    assert (table["se"] > 0).all()
    assert (table["log_ratio"][1:] < -3 * table["log_ratio_se"][1:]).all()
    assert table["support"][0] > 0.95


def test_the_command_finds_the_examples_tree(tmp_path):
    assert main(["trees", "example", "--out", str(tmp_path)]) == 0
    best = load_trees(tmp_path).trees[0]
    assert best.root == "Proto"
    assert groups(best) == groups(example().tree)
    assert best.parents == example().tree.parents
    assert parse_tree((tmp_path / "tree.nwk").read_text()) == best


def test_trees_of_different_languages_are_not_compared():
    with pytest.raises(InputError, match="Only one of trees 1 and 2 has D"):
        soundshift.trees(FAMILY.wordlist, tree=[TRUE, "((A,B),C);"])


def test_given_trees_are_named_by_their_files(tmp_path):
    for name, text in (("right.nwk", TRUE), ("wrong.nwk", "((A,C),(B,D));")):
        (tmp_path / name).write_text(text)
    found = soundshift.trees(FAMILY.wordlist, tree=[tmp_path / "wrong.nwk", tmp_path / "right.nwk"])
    assert found.table["source"].tolist() == ["right.nwk", "wrong.nwk"]


def test_the_tree_has_lengths_and_support_and_reconstruct_uses_it():
    found = soundshift.trees(FAMILY.wordlist)
    nodes = list(newick.loads(found.table["newick"][0])[0].walk())[1:]
    assert all(node.length > 0 for node in nodes)
    assert all(float(node.name) > 0.9 for node in nodes if node.descendants)
    assert 0 < found.details["root"]["probability"] <= 1
    assert groups(soundshift.reconstruct(FAMILY.wordlist).tree) == groups(found.trees[0])


def test_an_outgroup_roots_it_and_each_clade_lists_its_innovations():
    words = FAMILY.wordlist.copy()
    replaced = (words["COGID"] <= 10) & words["DOCULECT"].isin(["A", "B"])
    words.loc[replaced, "COGID"] += 1000
    found = soundshift.trees(words, outgroup="C,D")
    assert groups(found.trees[0]) == groups(FAMILY.tree)
    assert found.details["root"] == {"by": "outgroup", "probability": None}
    assert set(found.innovations["languages"]) == {"A, B", "C, D"}
    own = found.innovations.query("languages == 'A, B'")
    assert set(own["kind"]) == {"sound", "word"}
    assert own.query("kind == 'word'")["innovation"].str.fullmatch(r"\d+: set 10\d\d").all()


def test_daughters_that_do_not_differ_stay_unresolved():
    words = FAMILY.wordlist.query("DOCULECT == 'A'")
    copies = pd.concat(words.assign(DOCULECT=name) for name in "ABCDE").drop(columns="ID")
    found = soundshift.trees(copies)
    assert found.trees[0].parents == (-1, 0, 0, 0, 0, 0)
    assert found.innovations.empty


def test_one_law_in_many_words_does_not_outweigh_several_laws():
    words = FAMILY.wordlist.copy()
    parallel = words["DOCULECT"].isin(["A", "C"])
    words.loc[parallel, "TOKENS"] = words["TOKENS"].str.replace("[aɑ]", "æ", regex=True)
    assert {frozenset("AB"), frozenset("CD")} & groups(soundshift.trees(words).trees[0])


def test_spanish_and_portuguese_are_sisters_as_in_the_slides(shared_data):
    words = pd.read_csv(shared_data / "reconstruction/romance/split-1.tsv", sep="\t", dtype=str)
    trees = [
        "((Italian,Portuguese),Spanish);",
        "((Spanish,Italian),Portuguese);",
        "((Spanish,Portuguese),Italian);",
    ]
    table = soundshift.trees(words[words["COGID"].astype(int) % 3 == 0], tree=trees).table
    assert table["newick"][0] == trees[-1]
    assert table["support"][0] > 0.9

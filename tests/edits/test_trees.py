"""`trees`, against the truth of simulated families."""

import numpy as np
import pytest

import soundshift
from reading import read_family
from soundshift.cli import main
from soundshift.edits.evolution.training import Learner
from soundshift.edits.lexicon import Lexicon
from soundshift.edits.phylogeny.joining import join_neighbours, rooted_midway
from soundshift.edits.phylogeny.search import improve
from soundshift.edits.saved import load_trees
from soundshift.edits.simulation import example, simulate
from soundshift.errors import InputError
from soundshift.inputs.tree import spare_names
from soundshift.inputs.trees import parse_tree

TRUE = "((A,B),(C,D));"
FAMILY = simulate(TRUE, 200)


def groups(tree):
    return set(tree.clades(tree.leaves).values())


def test_neighbour_joining_recovers_a_tree_whose_nearest_pair_are_not_sisters():
    # A and C are on short branches, B and D on long ones.
    distances = np.array([[0, 6, 3, 7], [6, 0, 7, 11], [3, 7, 0, 6], [7, 11, 6, 0]], float)
    graph = join_neighbours("ABCD", distances, spare_names(["root"]))
    assert graph["B"] == {"node1": 5}
    assert groups(rooted_midway(graph, "root")) == groups(parse_tree(TRUE))


@pytest.mark.parametrize("model", ["loglinear", "2007"])
def test_the_true_tree_beats_the_others_by_more_than_the_error(model):
    others = ["((A,C),(B,D));", "((A,D),(B,C));"]
    table = soundshift.trees(FAMILY.wordlist, tree=[*others, TRUE], model=model).table
    assert table["newick"][0] == TRUE
    assert table["log_lik"].is_monotonic_decreasing
    assert (table["se"] > 0).all()
    assert (table["log_ratio"][1:] < -3 * table["log_ratio_se"][1:]).all()
    assert table["support"][0] > 0.95


def test_swaps_mend_a_wrong_tree():
    family = simulate("(((A,B),C),((D,E),F));", 200)
    lexicon = Lexicon.of(read_family(family.wordlist))
    wrong = parse_tree("(((A,C),B),((D,F),E));")
    found = improve(wrong, lexicon, Learner(lexicon.alphabet, lexicon.forms), seed=0)
    assert {frozenset("AB"), frozenset("DE")} <= groups(found)


def test_the_command_finds_the_examples_tree(tmp_path):
    assert main(["trees", "example", "--out", str(tmp_path)]) == 0
    best = load_trees(tmp_path).trees[0]
    assert best.root == "Proto"
    assert groups(best) == groups(example().tree)
    assert parse_tree((tmp_path / "tree.nwk").read_text()) == best


def test_trees_of_different_languages_are_not_compared():
    with pytest.raises(InputError, match="Only one of trees 1 and 2 has D"):
        soundshift.trees(FAMILY.wordlist, tree=[TRUE, "((A,B),C);"])

"""`trees`, against the truth of simulated families."""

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
    assert parse_tree((tmp_path / "tree.nwk").read_text()) == best


def test_trees_of_different_languages_are_not_compared():
    with pytest.raises(InputError, match="Only one of trees 1 and 2 has D"):
        soundshift.trees(FAMILY.wordlist, tree=[TRUE, "((A,B),C);"])

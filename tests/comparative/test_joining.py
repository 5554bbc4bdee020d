"""Neighbour joining, support and the clock's root, against trees whose distances are exact."""

import numpy as np
import pytest

from soundshift.comparative.joining import Unrooted, supported_tree, tree_below
from soundshift.edits.simulation import simulate


def groups(tree):
    return set(tree.clades(tree.leaves).values())


def path_lengths(tree, lengths):
    inside = np.array(
        [[n in c for n in tree.leaves] for c in map(tree.clades(tree.leaves).get, tree.names)]
    )
    return np.tensordot(lengths, inside[:, :, None] != inside[:, None], 1)


@pytest.mark.parametrize("seed", range(5))
def test_exact_distances_give_back_their_tree_and_lengths(seed):
    true = simulate(9, 1, seed=seed).tree
    distances = path_lengths(true, np.random.default_rng(seed).uniform(0.1, 2, len(true.names)))
    tree = supported_tree(true.leaves, distances, [distances])
    order = [tree.leaves.index(leaf) for leaf in true.leaves]
    assert path_lengths(tree, tree.lengths)[np.ix_(order, order)] == pytest.approx(distances)
    assert set(tree.support) == {None, 1}


def test_the_clock_finds_the_root_of_a_tree_whose_leaves_are_equally_deep():
    distances = np.array([[0, 2, 4, 10], [2, 0, 4, 10], [4, 4, 0, 10], [10, 10, 10, 0]])
    text = supported_tree("ABCD", distances, [distances]).newick(keep="ABCD")
    assert text == "(((A:1.0000,B:1.0000)1.00:1.0000,C:2.0000):3.0000,D:5.0000);"


def test_an_ancestor_finds_the_root_where_a_fast_language_misleads_the_clock():
    distances = np.array([[0, 11, 3, 2], [11, 0, 10, 11], [3, 10, 0, 3], [2, 11, 3, 0]])
    text = tree_below("PABC", distances, [distances]).newick(keep="ABC")
    assert text == "((A:9.0000,B:1.0000)1.00:1.0000,C:1.0000);"
    assert frozenset("BC") in groups(supported_tree("ABC", distances[1:, 1:], []))


@pytest.mark.parametrize("spread", [0, 0.1])
def test_what_resampling_does_not_support_stays_unresolved(spread):
    noise = np.random.default_rng(0).normal(1, spread, (50, 8, 8)) * (1 - np.eye(8))
    first, *others = noise + noise.transpose(0, 2, 1)
    assert not Unrooted.of("ABCDEFGH", first, others).support


def test_an_outgroup_that_the_tree_contradicts_is_set_apart_all_the_same():
    distances = np.array([[0, 1, 4, 4], [1, 0, 4, 4], [4, 4, 0, 1], [4, 4, 1, 0]])
    tree = Unrooted.of("ABCD", distances, [distances]).rooted(0b0101, 0.5)
    assert {frozenset("AC"), frozenset("BD")} <= groups(tree)

"""The tree that both `trees` and `reconstruct` infer."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from soundshift.comparative.joining import Unrooted, split_of
from soundshift.comparative.relatedness import Relatedness, concept_blocks
from soundshift.edits.aligned import Aligned
from soundshift.edits.trees.rooting import likeliest_root
from soundshift.errors import InputError
from soundshift.inputs.tree import Tree
from soundshift.inputs.words import WordTable
from soundshift.progress import say

# An ancestor with fewer words than this is too little known to show where the root is.
WORDS_TO_PLACE = 50
# The daughters share a branch below the ancestor if all of them changed this share of its sounds.
# Simulated families without such a branch stay under it.
LEAST_STEM = 0.03


class Placed(NamedTuple):
    tree: Tree
    rooted_by: str = "tree"  # or `ancestor`, `outgroup` or `changes`
    root_probability: float | None = None  # of the likeliest branch, by the changes


def infer_tree(
    table: WordTable, aligned: Aligned, ancestor: str | None, outgroup: Collection[str], seed: int
) -> Placed:
    daughters = [name for name in aligned.languages if name != ancestor]
    if outgroup and {*outgroup} >= {*daughters}:
        raise InputError("--outgroup must leave some languages outside it.")
    if len(daughters) == 1:
        return Placed(Tree((ancestor or "root", *daughters), (-1, 0), (0, 1)), "ancestor")
    placed = ancestor in aligned.languages and aligned.attested[:, -1].sum() >= WORDS_TO_PLACE
    aligned = aligned if placed and not outgroup else aligned.without(ancestor)
    names = aligned.languages
    related = Relatedness.of(table, names, aligned.columns, aligned.gap)
    unrooted = Unrooted.of(names, related.distances(), related.resampled(seed))
    if outgroup:
        group = sum(1 << names.index(name) for name in {*outgroup})
        if split_of(group, len(names)) not in unrooted.lengths:
            say("The data does not set the outgroup apart. The tree is rooted there all the same.")
        return Placed(unrooted.rooted(group, 0.5, ancestor or ""), "outgroup")
    if placed:
        return Placed(_below_last(unrooted, _changed_by_all(aligned) > LEAST_STEM), "ancestor")
    group, share, probability = likeliest_root(unrooted, aligned, concept_blocks(table), seed)
    return Placed(unrooted.rooted(group, share, ancestor or ""), "changes", probability)


def _changed_by_all(aligned: Aligned) -> float:
    """The share of the last language's sounds that no other keeps, in the better attested sets."""
    sounds = aligned.columns.sounds[aligned.columns.sounds[:, -1] > 0]
    witnesses = (sounds[:, :-1] > 0).sum(axis=1)
    sounds = sounds[(witnesses >= np.median(witnesses).clip(1)) & (sounds[:, -1] < aligned.gap)]
    return (sounds[:, :-1] != sounds[:, -1:]).all(axis=1).sum() / max(len(sounds), 1)


def _below_last(unrooted: Unrooted, has_stem: bool) -> Tree:
    """With the last leaf for its root."""
    count = len(unrooted.leaves)
    others = (1 << count - 1) - 1
    tree = unrooted.rooted(others, float(has_stem))
    # That leaf is the root's last child, and so the last node.
    names = (tree.names[-1], *tree.names[1:-1])
    return Tree(names, tree.parents[:-1], tree.lengths[:-1], tree.support[:-1])

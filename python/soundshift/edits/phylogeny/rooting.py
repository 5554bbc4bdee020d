"""Inferring a tree with its root."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from soundshift.alignment.distances import language_distances
from soundshift.edits.evolution.training import Learner
from soundshift.edits.lexicon import Lexicon, attested_languages
from soundshift.edits.phylogeny.joining import join_neighbours, rooted_at, rooted_midway
from soundshift.edits.phylogeny.scoring import QUICK, clearest_gain, score_trees
from soundshift.edits.phylogeny.search import improve
from soundshift.inputs.tree import Tree, spare_names
from soundshift.inputs.words import ANCESTOR_OF_PAIRS, WordTable

SETS_FOR_CHOOSING, WORDS_FOR_CHOOSING = 350, 3500
CLEAR_LEAD = 0.5  # Segments a word.


def quick_tree(lexicon: Lexicon, learner: Learner, ancestor: str | None, seed: int) -> Tree:
    """A tree to reconstruct on, searched for with a sample of the sets."""
    tree = improve(first_tree(lexicon, ancestor), _sample(lexicon), learner, seed)
    if ancestor in lexicon.languages:
        return without_idle_stem(tree, lexicon, learner, seed)
    return _recentred(tree)


def first_tree(lexicon: Lexicon, ancestor: str | None) -> Tree:
    """With no ancestor, or one that has no words, the root is halfway between the furthest pair."""
    spare = spare_names({*lexicon.languages, ancestor or ""})
    root = next(spare)
    graph = join_neighbours(lexicon.languages, language_distances(lexicon.forms), spare)
    if ancestor in lexicon.languages:
        return rooted_at(graph, ancestor)
    return rooted_midway(graph, ancestor or root)


def named_ancestor(family: WordTable) -> str | None:
    """The one attested language whose ID or name says that it is the ancestor."""
    named = [
        code
        for code in attested_languages(family)
        if code == ANCESTOR_OF_PAIRS
        or any(name.casefold().startswith("proto") for name in (code, family.languages[code].name))
    ]
    return named[0] if len(named) == 1 else None


def likely_ancestor(
    lexicon: Lexicon, learner: Learner, target: str | None, seed: int
) -> str | None:
    """A language with clearly the longest words, since sounds wear away, if the model agrees.

    It must explain the others better as their ancestor than as their sister. The target of a
    reconstruction need only not do clearly worse.
    """
    lengths, attested = (lexicon.forms > 0).sum(axis=2), lexicon.attested
    typical = lengths.sum(axis=1) / attested.sum(axis=1).clip(1)
    excess = ((lengths - typical[:, None]) * attested).sum(axis=0) / attested.sum(axis=0)
    longest, hub = lexicon.languages[excess.argmax()], next(spare_names(lexicon.languages))
    if longest != target and excess.max() - np.sort(excess)[-2] < CLEAR_LEAD:
        return None
    star = {hub: lexicon.languages, longest: [hub]}
    trees = [Tree.grow(hub, star), Tree.grow(longest, star)]
    better = _choose(trees, lexicon, learner, seed, errors=-2 if longest == target else 0)
    return longest if better else None


def without_idle_stem(tree: Tree, lexicon: Lexicon, learner: Learner, seed: int) -> Tree:
    """Join an ancestor to its only child, unless all descendants share changes on that edge."""
    stem, *others = tree.branches[tree.root]
    if others or stem in lexicon.languages:
        return tree
    trees = [Tree.grow(tree.root, {**tree.branches, tree.root: tree.branches[stem]}), tree]
    return trees[_choose(trees, lexicon, learner, seed)]


def _choose(
    trees: Sequence[Tree], lexicon: Lexicon, learner: Learner, seed: int, errors: float = 1
) -> int:
    return clearest_gain(score_trees(trees, _sample(lexicon), learner, QUICK, seed), errors)[0]


def _sample(lexicon: Lexicon) -> Lexicon:
    return lexicon.fullest(min(SETS_FOR_CHOOSING, WORDS_FOR_CHOOSING // len(lexicon.languages)))


def _recentred(tree: Tree) -> Tree:
    """Move an unattested root to the node nearest to all the leaves.

    Between two branches that disagree, a root could only guess. Among three there is a majority.
    """
    if len(tree.leaves) < 3:
        return tree
    near = {name: list(below) for name, below in tree.branches.items()}
    for name, parent in zip(tree.names[1:], tree.parents[1:], strict=True):
        near[name].append(tree.names[parent])
    first, second = near.pop(tree.root)
    near[first][-1], near[second][-1] = second, first
    options = (Tree.grow(name, near) for name in near if len(near[name]) > 1)
    best = min(options, key=lambda each: sum(map(len, each.clades(tree.leaves).values())))
    return replace(best, names=(tree.root, *best.names[1:]))

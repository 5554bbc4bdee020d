"""`soundshift trees`: likelihood ratios between trees, or a search for the best."""

from collections.abc import Sequence
from os import PathLike

import numpy as np
import pandas as pd

from soundshift.arrays import Floats
from soundshift.compiling import announce_first_use
from soundshift.edits.evolution.training import Learner
from soundshift.edits.lexicon import Lexicon, attested_languages
from soundshift.edits.options import (
    fitted_to,
    language_named,
)
from soundshift.edits.phylogeny.rooting import first_tree, named_ancestor, without_idle_stem
from soundshift.edits.phylogeny.scoring import THOROUGH, score_trees
from soundshift.edits.phylogeny.search import improve
from soundshift.edits.saved import TreeRanking
from soundshift.errors import InputError
from soundshift.inputs.dropping import dropped_table
from soundshift.inputs.languages import listing
from soundshift.inputs.limits import require_at_most
from soundshift.inputs.tree import Tree
from soundshift.inputs.trees import TreeSource, read_trees
from soundshift.inputs.words import WordTable
from soundshift.progress import say, step

MOST_TREES = 200
SETS_FOR_SEARCH = 1000
RESAMPLINGS = 1000


def rank_trees(
    family: WordTable,
    tree: TreeSource | Sequence[TreeSource],
    ancestor: str | None,
    model: str,
    seed: int,
) -> TreeRanking:
    """Rank trees by their held-out likelihood. With none given, one is searched for."""
    sources = [tree] if isinstance(tree, str | PathLike | Tree) else tree
    found = [each for source in sources for each in read_trees(source, family.languages)]
    ancestor = ancestor and language_named(ancestor, family, "--ancestor", found)
    given = _comparable(found, family, ancestor)
    if given:
        family = family.only(given[0].names, "its language is not in the trees")
    elif not ancestor and (ancestor := named_ancestor(family)):
        say(f"{ancestor} is taken for the ancestor. Give --ancestor to change that.")
    lexicon = Lexicon.of(family).fullest(len(family.sets))
    announce_first_use()
    with step("Setting up the trees"):
        learner = Learner(lexicon.alphabet, lexicon.forms, log_linear=model != "2007")
        candidates = given or _searched(lexicon, learner, ancestor, seed)
    with step("Scoring the trees", total=len(candidates)) as progress:
        scores = score_trees(candidates, lexicon, learner, THOROUGH, seed, progress.advance)
    texts = [each.newick(keep=lexicon.languages) for each in candidates]
    origins = ["given"] * len(given) or ["search", "neighbour joining"][: len(candidates)]
    options = {"tree": texts if given else [], "ancestor": ancestor, "model": model, "seed": seed}
    table = _ranking(scores, seed).assign(newick=texts, source=origins)
    table = table[["newick", *table.columns.drop("newick")]]
    table = table.sort_values("log_lik", ascending=False, kind="stable", ignore_index=True)
    return TreeRanking(table, dropped_table(family.dropped), family.details(**options))


def _comparable(found: Sequence[Tree], family: WordTable, ancestor: str | None) -> list[Tree]:
    languages = attested_languages(family)
    require_at_most(MOST_TREES, len(found), "trees", "--tree")
    found = [fitted_to(tree, languages, ancestor, ()) for tree in found]
    for number, tree in enumerate(found[1:], start=2):
        if odd := sorted((set(tree.names) ^ set(found[0].names)) & set(languages)):
            raise InputError(
                f"Only one of trees 1 and {number} has {listing(odd)}. "
                "Likelihoods compare only between trees of the same languages."
            )
    return found


def _searched(lexicon: Lexicon, learner: Learner, ancestor: str | None, seed: int) -> list[Tree]:
    """The tree that the search ends on and, if it differs, the one that it started from."""
    start = first_tree(lexicon, ancestor)
    found = dict.fromkeys([improve(start, lexicon.fullest(SETS_FOR_SEARCH), learner, seed), start])
    return [without_idle_stem(tree, lexicon, learner, seed) for tree in found]


def _ranking(scores: Floats, seed: int) -> pd.DataFrame:
    """`support` is the share of resamplings of the cognate sets in which a tree comes first."""
    totals, by_set = scores.sum(axis=2), scores.mean(axis=1)
    count, runs, sets = scores.shape
    ratios = totals - totals[totals.mean(axis=1).argmax()]
    random = np.random.default_rng(seed)
    winners = [
        by_set[:, random.integers(sets, size=sets)].sum(axis=1).argmax() for _ in range(RESAMPLINGS)
    ]
    return pd.DataFrame(
        {
            "log_lik": totals.mean(axis=1),
            "se": totals.std(axis=1, ddof=1) / np.sqrt(runs),
            "log_ratio": ratios.mean(axis=1),
            "log_ratio_se": ratios.std(axis=1, ddof=1) / np.sqrt(runs),
            "support": np.bincount(winners, minlength=count) / RESAMPLINGS,
        }
    )

"""`soundshift trees`: likelihood ratios between given trees, or the tree that the data supports.

A wrong tree can fit the words that it was trained on, by repeating a shared change on several
edges. It pays for that on other words. So each half of the sets is scored by a model trained on
the other half.
"""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from soundshift.arrays import Floats
from soundshift.edits.history import TreeModel
from soundshift.edits.lexicon import attested_languages
from soundshift.edits.options import fitted_to, language_named
from soundshift.edits.saved import TreeRanking
from soundshift.edits.study import Study
from soundshift.edits.tables.innovations import innovations_table
from soundshift.edits.tables.rules import rules_table
from soundshift.edits.trees.building import Placed
from soundshift.errors import InputError
from soundshift.inputs.dropping import dropped_table
from soundshift.inputs.languages import listing
from soundshift.inputs.limits import require_at_most
from soundshift.inputs.tree import Tree
from soundshift.inputs.trees import TreeSource, read_trees
from soundshift.inputs.words import WordTable
from soundshift.processes import in_parallel
from soundshift.progress import step

MOST_TREES = 200
RUNS, RESAMPLINGS = 4, 1000


def rank_trees(
    family: WordTable,
    tree: TreeSource | Sequence[TreeSource],
    ancestor: str | None,
    outgroup: Sequence[str],
    model: str,
    seed: int,
) -> TreeRanking:
    """Rank trees by their held-out likelihood. With none given, one is inferred."""
    found, origins = [], []
    for source in [tree] if isinstance(tree, str | PathLike | Tree) else tree:
        found += (trees := read_trees(source, family.languages))
        origins += [_origin(source, number, len(trees)) for number in range(len(trees))]
    ancestor = ancestor and language_named(ancestor, family, "--ancestor", found)
    if given := _comparable(found, family, ancestor):
        family = family.only(given[0].names, "its language is not in the trees")
    first = given[0] if given else None
    study = Study.of(family, model, seed, tree=first, ancestor=ancestor, outgroup=outgroup)
    models = [study.model] + [
        replace(study.model, aligned=study.model.aligned.arranged(each.names), tree=each)
        for each in given[1:]
    ]
    languages = attested_languages(family)
    texts = [each.tree.newick(keep=languages) for each in models]
    table = _ranking(_scores(models, seed), seed).assign(source=origins or "search")
    table.insert(0, "newick", texts)
    table = table.sort_values("log_lik", ascending=False, kind="stable")
    if given:
        best = models[table.index[0]]
        study = replace(study, placed=Placed(best.tree), model=best)
    options = {"tree": texts if given else [], "ancestor": ancestor, "outgroup": [*outgroup]}
    return TreeRanking(
        table.reset_index(drop=True),
        dropped_table(family.dropped),
        family.details(**options, model=model, seed=seed) | study.details(),
        innovations_table(study, rules_table(study, inner_only=True)),
    )


def _origin(source: TreeSource, number: int, count: int) -> str:
    is_text = isinstance(source, Tree) or str(source).lstrip().startswith("(")
    name = "given" if is_text else Path(str(source)).name
    return f"{name}, tree {number + 1}" if count > 1 else name


def _comparable(found: Sequence[Tree], family: WordTable, ancestor: str | None) -> list[Tree]:
    languages = attested_languages(family)
    require_at_most(MOST_TREES, len(found), "trees", "--tree")
    found = [fitted_to(tree, languages, ancestor, ()) for tree in found]
    for number, tree in enumerate(found[1:], start=2):
        if odd := sorted((set(tree.names) ^ set(found[0].names)) & set(languages)):
            raise InputError(
                f"Only one of trees 1 and {number} has {listing([*map(family.label, odd)])}. "
                "Likelihoods compare only between trees of the same languages."
            )
    return found


def _scores(models: Sequence[TreeModel], seed: int) -> Floats:
    """Tree × run × set: log likelihoods. Each run halves the sets in its own way."""
    attested = models[0].aligned.attested
    sets, random = np.flatnonzero(attested.sum(axis=1) > 1), np.random.default_rng(seed)
    halves = [random.permutation(len(sets)) % 2 for _ in range(RUNS)]
    scores = np.zeros((len(models), RUNS, len(sets)))
    with step("Scoring the trees", total=2 * RUNS * len(models)) as progress:

        def job(place: tuple[int, ...]) -> None:
            k, run, half = place
            held, learned_from = halves[run] == half, np.zeros(len(attested), bool)
            learned_from[sets[~held]] = True
            if held.any() and learned_from.any():
                model = replace(models[k], learned_from=learned_from)
                scores[k, run, held] = model.log_likelihoods(sets[held])
            progress.advance()

        in_parallel(job, list(np.ndindex(len(models), RUNS, 2)))
    return scores


def _ranking(scores: Floats, seed: int) -> pd.DataFrame:
    """`support` is the share of resamplings of the cognate sets in which a tree comes first.

    Trees within a nat of the first share that place. A tree with no rival has no support.
    """
    totals, by_set = scores.sum(axis=2), scores.mean(axis=1)
    count, runs, sets = scores.shape
    ratios = totals - totals[totals.mean(axis=1).argmax()]
    random = np.random.default_rng(seed)
    drawn = np.array(
        [by_set[:, random.integers(sets, size=sets)].sum(1) for _ in range(RESAMPLINGS)]
    )
    wins = drawn > drawn.max(axis=1, keepdims=True) - 1
    return pd.DataFrame(
        {
            "log_lik": totals.mean(axis=1),
            "se": totals.std(axis=1, ddof=1) / np.sqrt(runs),
            "log_ratio": ratios.mean(axis=1),
            "log_ratio_se": ratios.std(axis=1, ddof=1) / np.sqrt(runs),
            "support": (wins / wins.sum(axis=1, keepdims=True)).mean(0) if count > 1 else np.nan,
        }
    )

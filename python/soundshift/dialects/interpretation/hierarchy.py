"""How the languages nest, by the words that they replaced as well as by their sound changes.

The components know only sounds, which often change in parallel. An attested ancestor joins the
tree as one more language, and so shows where the root is.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

import numpy as np
from scipy.spatial.distance import pdist, squareform

from soundshift.alignment.multiple import align, learn_scores
from soundshift.arrays import Floats
from soundshift.comparative.joining import supported_tree, tree_below
from soundshift.comparative.relatedness import RESAMPLINGS, Relatedness
from soundshift.dialects.dataset import Dataset
from soundshift.dialects.search.resampling import languages_differ
from soundshift.dialects.search.tables import Tables
from soundshift.inputs.records import Word
from soundshift.inputs.tree import Tree, spare_names
from soundshift.inputs.words import WordTable
from soundshift.phonology.inventory import Inventory

MOST_CELLS = 3_000_000  # Sets times languages, about 400 MB. Beyond it the smallest sets go.
MOST_JOINING = 3e9  # Languages cubed times resamplings: all 100 up to 310 languages.
LEAST_RESAMPLINGS = 10
LEAST_ATTESTED = 0.25  # Of the words' etyma. Reconstructed ones already assume a root.
ANCESTOR = ""  # No language has this ID.


def hierarchy(table: WordTable, dataset: Dataset) -> str:
    """Newick text for the languages of `dataset`, from all their words in `table`."""
    languages, tables = list(dataset.languages["language"]), Tables(dataset)
    has_concepts = any(word.concept for word in table.words)
    if len(languages) == 1 or not (has_concepts or languages_differ(tables)):
        tree = Tree((next(spare_names(languages)), *languages), (-1, *[0] * len(languages)))
    else:
        is_rooted = np.mean([not word.reconstructed for word in table.words]) >= LEAST_ATTESTED
        leaves = [ANCESTOR, *languages] if is_rooted else languages
        kinds = [_by_cognates(table, leaves)] if has_concepts or tables.etyma_are_shared else []
        kinds += [] if has_concepts else [_by_changes(tables, leaves)]
        distances = map(_combined, zip(*kinds, strict=True))
        most = max(LEAST_RESAMPLINGS, int(MOST_JOINING / len(languages) ** 3))
        join = tree_below if is_rooted else supported_tree
        tree = join(leaves, next(distances), islice(distances, most))
    return tree.newick(keep=languages)


def _combined(kinds: Sequence[Floats]) -> Floats:
    """Each kind of distance counts by its own spread. Two languages are 1 apart on average."""
    pairs = ~np.eye(len(kinds[0]), dtype=bool)
    total = np.sum([kind / (kind[pairs].std() or 1) for kind in kinds], axis=0)
    return total / (total[pairs].mean() or 1)


def _by_cognates(table: WordTable, languages: Sequence[str]) -> Iterator[Floats]:
    """The distances, and then those of each resampling."""
    inherited = _inherited(table, languages)
    sets, inventory = inherited.sets, Inventory.of(word.segments for word in inherited.words)
    forms = inventory.padded([each.forms.get(code, ()) for each in sets for code in languages])
    forms = forms.reshape(len(sets), len(languages), -1)
    columns = align(forms, learn_scores(forms, inventory))
    relatedness = Relatedness.of(inherited, languages, columns, len(inventory))
    yield relatedness.distances()
    yield from relatedness.resampled(seed=0)


def _by_changes(tables: Tables, leaves: Sequence[str]) -> Iterator[Floats]:
    """How far the languages' tables of outcomes differ, which needs no etymon in common."""
    uses = tables.in_context(tables.by_language().sum(axis=0))
    changes = tables.dataset.changes
    unchanged = (changes["source"] == changes["outcome"]).to_numpy()
    resampled = np.random.default_rng(0).exponential(size=(RESAMPLINGS, tables.etymon.max() + 1))
    for weights in chain([np.ones(resampled.shape[1])], resampled):
        roots = np.exp(tables.log_phi(tables.by_language(weights[tables.etymon])) / 2)
        roots = np.vstack([unchanged, roots])[-len(leaves) :]
        yield squareform(pdist(roots * np.sqrt(uses), "sqeuclidean"))


def _inherited(table: WordTable, languages: Sequence[str]) -> WordTable:
    """A word for each language and set; a marked loan only where there is no other word at all."""
    wanted = set(languages)
    attested = {word.cognate_set: word for word in table.words if not word.reconstructed}
    etyma = [
        Word(name, ANCESTOR, word.etymon, name, word.concept) for name, word in attested.items()
    ]
    words = [
        word
        for word in (*etyma, *table.words, *table.set_aside)
        if word.language in wanted and word.segments and word.cognate_set
    ]
    if any(word.language != ANCESTOR and not word.loan for word in words):
        words = [word for word in words if not word.loan]
    sizes = Counter(word.cognate_set for word in words)
    kept = dict(sizes.most_common(MOST_CELLS // len(languages)))
    plain = [
        word._replace(etymon=(), doubtful=False, loan=False)
        for word in words
        if word.cognate_set in kept
    ]
    return replace(table, words=plain).in_sets()

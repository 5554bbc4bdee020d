"""Cognate sets within concepts, from likeness beyond chance and regular correspondences."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from scipy.special import expit

from soundshift.arrays import Floats, Ints
from soundshift.comparative.cognates.evidence import WEIGHTS, weigh
from soundshift.comparative.cognates.synonyms import Synonyms, members_of
from soundshift.errors import InputError
from soundshift.inputs.limits import require_at_most
from soundshift.inputs.records import Word
from soundshift.inputs.words import WordTable
from soundshift.phonology.inventory import Inventory
from soundshift.phonology.segments import JOINS

MOST_PAIRS = 20_000_000  # About 4 GB.
SURE = 0.6  # A member below this is doubtful. docs/cognates.md says how often each kind is wrong.


@dataclass(frozen=True, eq=False)
class Judgement:
    """`probability` is each word's mean chance of being cognate with the others in its set."""

    table: WordTable
    probability: Floats
    families: list[list[str]]


def find_cognates(table: WordTable) -> WordTable:
    """The words with `cognate_set` and `doubtful` filled in. Any sets that they had are ignored."""
    return judge(table).table


def judge(table: WordTable) -> Judgement:
    table = _comparable(table)
    order, pairs, inventory = synonyms_in(table.words)
    evidence, family = weigh(pairs, inventory)
    sets, probability = np.empty_like(order), np.empty(len(order))
    sets[order], probability[order] = cluster(pairs, evidence, family)
    words = [
        word._replace(cognate_set=str(number + 1), doubtful=chance < SURE, aligned=())
        for word, number, chance in zip(
            table.words, pd.factorize(sets)[0].tolist(), probability.tolist(), strict=True
        )
    ]
    names = sorted({word.language for word in words})
    families = [[names[at] for at in members] for members in members_of(family)]
    return Judgement(replace(table, words=words), probability, families)


def synonyms_in(words: Sequence[Word]) -> tuple[Ints, Synonyms, Inventory]:
    """The words' places in an order that the rows' order does not affect, and their pairs."""
    forms = [tuple(s for s in word.segments if s not in JOINS) or word.segments for word in words]
    order = sorted(range(len(words)), key=lambda k: (words[k].language, words[k].concept, forms[k]))
    inventory = Inventory.of(forms)
    language = np.unique([words[at].language for at in order], return_inverse=True)[1]
    concept = np.unique([words[at].concept for at in order], return_inverse=True)[1]
    encoded = inventory.padded([forms[at] for at in order])
    return np.array(order), Synonyms.of(encoded, language.astype(np.int32), concept), inventory


def cluster(
    pairs: Synonyms,
    evidence: Mapping[str, Floats],
    family: Ints,
    weights: Mapping[str, float] = WEIGHTS,
) -> tuple[Ints, Floats]:
    """Each word's set and its probability there; NaN if alone.

    Two sets join while their words are on average more likely cognate than not.
    """
    chances = expit(sum(np.float32(weights[name]) * evidence[name] for name in weights))
    chances *= family[pairs.language[pairs.first]] == family[pairs.language[pairs.second]]
    sets, probability = np.arange(len(pairs.words)), np.full(len(pairs.words), np.nan)
    for members in members_of(pairs.concept):
        own, chances = np.split(chances, [len(members) * (len(members) - 1) // 2])
        if len(own):
            labels = fcluster(linkage(1 - own, "average"), 0.5, "distance")
            sets[members] = members[labels - 1]
            together = (labels[:, None] == labels) & ~np.eye(len(labels), dtype=bool)
            with np.errstate(invalid="ignore"):
                probability[members] = (squareform(own) * together).sum(1) / together.sum(1)
    return sets, probability


def _comparable(table: WordTable) -> WordTable:
    needed = "Finding cognates needs words for the same concepts in at least two languages"
    if not any(word.concept for word in table.words):
        raise InputError(
            f"{table.name} has no concepts. {needed}. "
            "Add a column named concept, or name yours with --column concept=NAME."
        )
    table = table.dropping(lambda word: None if word.segments else "the form is missing")
    table = table.dropping(lambda word: None if word.concept else "the concept is missing")
    rows = pd.DataFrame([(w.concept, w.language) for w in table.words], columns=["c", "language"])
    if rows["language"].nunique() < 2:
        raise InputError(f"{table.name} has words in only one language. {needed}.")
    by_concept = rows.groupby("c")["language"]
    if by_concept.nunique().max() < 2:
        raise InputError(f"No two languages of {table.name} share a concept. {needed}.")
    sizes = by_concept.size()
    pairs = int((sizes * (sizes - 1) // 2).sum())
    require_at_most(MOST_PAIRS, pairs, "pairs of words with the same concept", table.name)
    return table

"""Splits of the words for held-out scoring. A language's words of one etymon stay together."""

import numpy as np

from soundshift.arrays import Bools, Ints
from soundshift.dialects.dataset import Dataset
from soundshift.errors import InputError


def holdout_mask(dataset: Dataset, share: float, seed: int) -> Bools:
    """Which words to hold out: about `share` of each language's, never none and never all."""
    if not 0 < share < 1:
        raise InputError(f"--holdout is a share of the words, between 0 and 1, not {share}.")
    place, distinct = _shuffled(dataset, seed, parts=2)
    return place < np.clip(round(share * distinct), 1, distinct - 1)


def held_out(dataset: Dataset, held: Bools) -> tuple[Dataset, Dataset]:
    """The words to fit, and the words to score."""
    return dataset.with_words(np.flatnonzero(~held)), dataset.with_words(np.flatnonzero(held))


def fold_of(dataset: Dataset, folds: int, seed: int) -> Ints:
    """Each word's fold, from 0. Every language is spread evenly over the folds."""
    if folds < 2:
        raise InputError(f"--folds must be at least 2, not {folds}.")
    place, distinct = _shuffled(dataset, seed, parts=folds)
    return place * folds // distinct


def _shuffled(dataset: Dataset, seed: int, parts: int) -> tuple[Ints, int]:
    """Each word's place in a random order of the (language, etymon) groups, and their number.

    A variant in training would give a held-out word away. Any stretch of the order holds the
    languages in proportion. The input's order plays no part.
    """
    rows = dataset.words.groupby(["language", "etymon"], sort=True)
    if rows.ngroups < parts:
        raise InputError(f"{rows.ngroups} distinct words cannot be split into {parts} parts.")
    random = np.random.default_rng(seed)
    sizes = rows.size().groupby(level="language").size()
    position = np.concatenate([(random.permutation(n) + random.random()) / n for n in sizes])
    return position.argsort().argsort()[rows.ngroup().to_numpy()], rows.ngroups

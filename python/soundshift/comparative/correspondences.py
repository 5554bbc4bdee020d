"""The regular correspondences among the daughters, and the words that break them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from soundshift.arrays import Ints

LEAST_COLUMNS = 3
TRIES = 3  # The search for a proto-sound's patterns ends after so many that do not recur.


class Pattern(NamedTuple):
    """Sounds are numbers, and negative for a language that has no word."""

    proto: int
    reflexes: Ints  # by language
    columns: Ints  # those that follow it, or follow it more nearly than any other


def find_patterns(protos: Ints, reflexes: Ints) -> list[Pattern]:
    """The patterns, commonest first. `reflexes` is column × language."""
    patterns = []
    usable = (protos > 0) & ((reflexes > 0).sum(axis=1) > 1)
    for proto in np.unique(protos[usable]).tolist():
        columns = np.flatnonzero(usable & (protos == proto))
        cells = reflexes[columns]
        if found := list(_recurring(cells)):
            misfits = [
                ((cells != each) & (cells > 0)) @ np.where(each > 0, 1, 0.5) for each in found
            ]
            nearest = np.argmin(misfits, axis=0)
            patterns += [
                Pattern(proto, each, columns[nearest == k]) for k, each in enumerate(found)
            ]
    return sorted(patterns, key=lambda pattern: -len(pattern.columns))


def _recurring(cells: Ints) -> Iterator[Ints]:
    """Language by language, take the commonest reflex in the columns that agree so far."""
    failures = 0
    while len(cells) >= LEAST_COLUMNS and failures < TRIES:
        agree, chosen = np.ones(len(cells), bool), np.full(cells.shape[1], -1)
        for language in np.argsort(-(cells > 0).sum(axis=0), kind="stable"):
            own = cells[:, language]
            if (seen := own[agree & (own > 0)]).size:
                chosen[language] = np.bincount(seen).argmax()
                agree &= (own == chosen[language]) | (own < 0)
        if agree.sum() >= LEAST_COLUMNS:
            yield chosen
        else:
            failures += 1
        cells = cells[~agree]

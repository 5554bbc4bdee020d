"""The etyma of cognate sets, for commands that need an ancestor and were given none."""

from typing import NamedTuple

import pandas as pd

from soundshift.edits.options import language_named
from soundshift.edits.study import Study
from soundshift.edits.tables.wordlist import wordlist_of
from soundshift.inputs.records import Segments
from soundshift.inputs.words import WordTable


class Etyma(NamedTuple):
    """`forms` and `probabilities` are by cognate set, for the sets whose etymon was not known."""

    ancestor: str
    forms: dict[str, Segments]
    probabilities: dict[str, float]
    wordlist: pd.DataFrame


def find_etyma(table: WordTable, ancestor: str | None = None, seed: int = 0) -> Etyma:
    """The best forms of `soundshift reconstruct`. `table` is `in_sets`."""
    ancestor = ancestor and language_named(ancestor, table, "--ancestor", ())
    asked = {name for each in table.sets for name in each.wanted}
    study = Study.of(table, "combined", seed, ancestor=ancestor, asked=[*asked][: len(asked) == 1])
    study = study.asking(root := study.tree.root)
    forms, probabilities = {}, {}
    for k, words, chances in zip(*study.predicted.get(root, ()), strict=True):
        name = table.sets[k].id
        forms[name], probabilities[name] = study.decoded(words[0]), float(chances[0])
    return Etyma(root, forms, probabilities, wordlist_of(study))

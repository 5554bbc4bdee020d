"""Each cognate set's word at every node, and the edits along each edge."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from soundshift.edits.evolution.sampler import ACTION, EDGE, SET
from soundshift.edits.evolution.training import Evolution
from soundshift.edits.lexicon import Lexicon
from soundshift.edits.predicting import Candidates
from soundshift.inputs.records import Segments
from soundshift.inputs.tree import Tree
from soundshift.inputs.words import WordTable
from soundshift.phonology.inventory import Inventory
from soundshift.phonology.notation import rule
from soundshift.phonology.segments import GAP


class Derivation(NamedTuple):
    cognate_set: str
    language: str
    parent: str
    segments: str
    status: str
    parent_aligned: str = ""
    aligned: str = ""
    changes: str = ""


def derivations_table(
    family: WordTable,
    lexicon: Lexicon,
    predicted: Mapping[str, Candidates],
    evolution: Evolution,
    tree: Tree,
    spelled: Inventory,
) -> pd.DataFrame:
    """`derivations.csv`: the likeliest history that holds the attested and the predicted words."""
    forms = lexicon.arranged(tree.names)
    for language, found in predicted.items():
        forms[found.sets, tree.names.index(language)] = found.words[:, 0]
    sets = np.flatnonzero(forms[:, :, 0].any(axis=1))
    histories, edits = evolution.likeliest_history(forms[sets])
    nodes = len(tree.names)
    starts = np.searchsorted(edits[:, SET] * nodes + edits[:, EDGE], range(len(sets) * nodes + 1))
    actions, rows = edits[:, ACTION].tolist(), []
    for k, each in enumerate(family.sets[index] for index in sets):
        words: dict[int, Segments] = {}
        for node in np.flatnonzero(histories.used[k]).tolist():
            name, parent = tree.names[node], tree.parents[node]
            if name in each.forms:
                status, word = "attested", [family.spelling.get(s, s) for s in each.forms[name]]
            else:
                status = "inferred" if histories.hidden[k, node] else "predicted"
                word = list(spelled.decode(histories.forms[k, node]))
            words[node] = tuple(word)
            own = actions[starts[k * nodes + node] : starts[k * nodes + node + 1]]
            edge = _describe(list(_pairs(words[parent], word, own, len(spelled)))) if node else ()
            above = tree.names[parent] if node else ""
            rows.append(Derivation(each.id, name, above, " ".join(word), status, *edge))
    return pd.DataFrame(rows, columns=list(Derivation._fields))


def _pairs(
    above: Sequence[str], below: Sequence[str], actions: Sequence[int], size: int
) -> Iterator[tuple[str, str]]:
    """The columns of the alignment. The last action only ends the word."""
    sources, outcomes = iter(above), iter(below)
    for action in actions[:-1]:
        yield "" if action > size else next(sources), "" if action == size else next(outcomes)


def _describe(pairs: Sequence[tuple[str, str]]) -> tuple[str, str, str]:
    return (
        " ".join([source or GAP for source, _ in pairs]),
        " ".join([outcome or GAP for _, outcome in pairs]),
        "; ".join(
            [rule("", source, "", outcome) for source, outcome in pairs if source != outcome]
        ),
    )

"""Sound laws read off the edits of the last E step, each in the widest context that suits it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import xlogy

from soundshift.arrays import Floats, Ints
from soundshift.edits.evolution.sampler import ACTION, EDGE, LEFT, RIGHT, SET, SOURCE
from soundshift.edits.evolution.training import Evolution
from soundshift.inputs.tree import Tree
from soundshift.phonology.inventory import CLASSES, Inventory
from soundshift.phonology.notation import rule
from soundshift.phonology.segments import JOINS, NULL

LEAST_COUNT = 2
# A context must make a change this many times more likely than it is elsewhere.
LEAST_CONTRAST = 2.0
CONTEXTS = ("", "V", "C", *CLASSES)
_COVERS = np.array([[name.startswith(context) for name in CLASSES] for context in CONTEXTS], float)
# What naming a context costs, in nats. The narrow classes cost a little more.
_COSTS = np.array([3.0 * bool(context) + 1.0 * ("[" in context) for context in CONTEXTS])


class Rule(NamedTuple):
    parent: str
    child: str
    left: str
    source: str
    right: str
    outcome: str
    probability: float
    count: int  # type: ignore[assignment]
    example: str


def rules_table(evolution: Evolution, tree: Tree, alphabet: Inventory) -> pd.DataFrame:
    """`rules.csv`: edges from the root down, and on each the most used rules first."""
    edits = evolution.edits[np.argsort(evolution.edits[:, EDGE], kind="stable")]
    by_edge = np.split(edits, np.searchsorted(edits[:, EDGE], range(2, len(tree.names))))
    rules = [
        found
        for edge, own in enumerate(by_edge, start=1)
        for found in sorted(_edge_rules(own, edge, evolution, tree, alphabet), key=_usage)
    ]
    table = pd.DataFrame(rules, columns=list(Rule._fields))
    table.insert(8, "rank", table.groupby("child").cumcount() + 1)
    table.insert(9, "rule", [rule(r.left, r.source, r.right, r.outcome) for r in rules])
    return table


def _usage(found: Rule) -> tuple[float, float]:
    return -found.count, -found.probability


def _edge_rules(
    edits: Ints, edge: int, evolution: Evolution, tree: Tree, alphabet: Inventory
) -> Iterator[Rule]:
    size, names, parent = len(alphabet), (NULL, *alphabet.sounds[1:]), tree.parents[edge]
    inserts, next_class = edits[:, ACTION] > size, evolution.model.classes[edits[:, SOURCE]]
    # An insertion has no source, and the sound that it comes before is its right context.
    source, outcome = np.where(inserts, 0, edits[:, SOURCE]), edits[:, ACTION] % size
    left, right = edits[:, LEFT], np.where(inserts, next_class, edits[:, RIGHT])
    chances = _tally((size,), source[~inserts], left[~inserts], right[~inserts])
    chances[0] = _tally((), left[~inserts], next_class[~inserts])
    forms, hidden = evolution.histories.forms, evolution.histories.hidden
    unseen = hidden[edits[:, SET], edge].astype(int) + hidden[edits[:, SET], parent]
    # Marks between morphemes come and go with the morphology, not by sound law.
    is_join = np.isin(names, JOINS)
    counts = (source != outcome) & ~is_join[source] & ~is_join[outcome]
    change = np.where(counts, source * size + outcome, 0)
    order = np.lexsort((unseen, change))
    for cases in np.split(order, np.flatnonzero(np.diff(change[order])) + 1):
        if len(cases) < LEAST_COUNT or not change[cases[0]]:
            continue
        x, y = divmod(change[cases[0]], size)
        for a, b, count, share in _contexts(_tally((), left[cases], right[cases]), chances[x]):
            inside = _COVERS[a, left[cases]] * _COVERS[b, right[cases]] > 0
            words = forms[edits[cases[inside][0], SET], [parent, edge]]
            cases = cases[~inside]
            example = " > ".join(" ".join(alphabet.decode(word)) for word in words)
            law = (CONTEXTS[a], names[x], CONTEXTS[b], names[y])
            yield Rule(tree.names[parent], tree.names[edge], *law, share, count, example)


def _tally(leading: Sequence[int], *places: Ints) -> Floats:
    counts = np.zeros((*leading, len(CLASSES), len(CLASSES)))
    np.add.at(counts, places, 1)
    return counts


def _contexts(hits: Floats, chances: Floats) -> Iterator[tuple[int, int, int, float]]:
    """A decision list: left and right context, count and probability. Each takes what is left."""
    chances = np.maximum(chances, hits)
    while hits.sum() >= LEAST_COUNT:
        used, tried = _COVERS @ hits @ _COVERS.T, _COVERS @ chances @ _COVERS.T
        other_used, other_tried = hits.sum() - used, chances.sum() - tried
        fit = _log_likelihood(used, tried) + _log_likelihood(other_used, other_tried)
        stands_out = used * other_tried >= LEAST_CONTRAST * other_used * tried
        gain = np.where(stands_out & (used >= LEAST_COUNT), fit - _COSTS[:, None] - _COSTS, -np.inf)
        a, b = divmod(int(gain.argmax()), len(CONTEXTS))
        yield a, b, int(used[a, b]), used[a, b] / tried[a, b]
        outside = 1 - np.outer(_COVERS[a], _COVERS[b])
        hits, chances = hits * outside, chances * outside


def _log_likelihood(hits: Floats, chances: Floats) -> Floats:
    return xlogy(hits, hits) + xlogy(chances - hits, chances - hits) - xlogy(chances, chances)

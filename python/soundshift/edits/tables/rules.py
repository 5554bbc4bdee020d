"""The sound laws of each edge, from the words at its two ends."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from rapidfuzz.distance import Levenshtein

from soundshift.comparative.laws.deriving import Forms
from soundshift.comparative.laws.finding import find_laws
from soundshift.edits.study import Study
from soundshift.phonology.notation import rule
from soundshift.phonology.segments import BOUNDARY, GAP, NULL, Segments
from soundshift.progress import step

# `soundshift laws` is the command for long lists of laws from many words.
MOST_LAWS, MOST_WORDS = 20, 1000
MOST_AFFIXES, LEAST_AFFIXED = 5, 4
COLUMNS = (
    *("parent", "child", "left", "source", "right", "outcome"),
    *("probability", "count", "rank", "rule", "example", "order"),
)


class _Found(NamedTuple):
    parts: tuple[str, ...]  # left, source, right, outcome, and the whole rule
    chance: float
    times: int
    example: int


def rules_table(study: Study, inner_only: bool = False) -> pd.DataFrame:
    """`rules.csv`: edges from the root down, and on each the most used rules first."""
    tree, rules = study.tree, []
    edges = [
        k for k, name in enumerate(tree.names) if k and (tree.branches[name] or not inner_only)
    ]
    clades = tree.clades({*tree.names})
    with step("Finding the laws of each edge", total=len(edges)) as progress:
        for edge in edges:
            rules += _edge_rules(study, edge, clades[tree.names[edge]])
            progress.advance()
    kinds = {"probability": float, "count": int, "rank": int, "order": int}
    return pd.DataFrame(rules, columns=list(COLUMNS)).astype(kinds)


def _edge_rules(study: Study, edge: int, clade: Collection[str]) -> list[tuple[object, ...]]:
    tree, attested, parent = study.tree, study.model.aligned.attested, study.tree.parents[edge]
    below = np.array([name in clade for name in tree.names])
    # Only a set with words on both sides of the edge can tell what happened on it.
    tells = attested[:, below].any(axis=1) & attested[:, ~below].any(axis=1)
    sets = np.flatnonzero(tells & study.model.learned_from)
    if len(sets) > MOST_WORDS:
        sets = np.sort(np.random.default_rng(0).choice(sets, MOST_WORDS, replace=False))

    def word(k: int, node: int) -> tuple[str, ...]:
        return tuple(sound for sound in study.rows[k][node] if sound != GAP)

    def spelled(text: str) -> str:
        return re.sub(r"[^\s{},()]+", lambda sound: study.spelled([sound[0]]), text)

    pairs = [pair for k in sets.tolist() if all(pair := (word(k, parent), word(k, edge)))]
    found, stems = _affixes(pairs)
    for law in find_laws(stems, MOST_LAWS) if stems else []:
        shown = (law.evidence.examples or law.evidence.applies)[0]
        written = law.left, law.source, law.right, law.outcome, law.text
        found.append(_Found(written, law.evidence.chance, len(law.evidence.applies), shown))
    rules = []
    by_use = sorted(enumerate(found, start=1), key=lambda each: -each[1].times)
    for rank, (order, (parts, chance, times, shown)) in enumerate(by_use, start=1):
        *context, text = map(spelled, parts)
        ends, example = (tree.names[parent], tree.names[edge]), map(study.spelled, pairs[shown])
        rules.append((*ends, *context, chance, times, rank, text, " > ".join(example), order))
    return rules


def _affixes(pairs: Sequence[Forms]) -> tuple[list[_Found], list[Forms]]:
    """The affixes that recur, and the pairs without them. As laws they would make no sense."""
    found, stems = [], [*pairs]
    for side, context in ((-1, ("", BOUNDARY)), (1, (BOUNDARY, ""))):
        # Read from the side in question, an affix comes first.
        turned = [(old[::side], new[::side]) for old, new in stems]
        extra = [(new[: len(new) - len(old)], old, new) for old, new in turned]
        counts = Counter(
            a for a, old, new in extra if len(new) > len(old) + 1 and _has(a, old, new)
        )
        for affix, _ in counts.most_common(MOST_AFFIXES):
            having = [k for k, pair in enumerate(turned) if _has(affix, *pair)]
            if len(having) >= LEAST_AFFIXED:
                for k in having:
                    turned[k] = turned[k][0], turned[k][1][len(affix) :]
                parts = context[0], NULL, context[1], " ".join(affix[::side])
                share = len(having) / len(pairs)
                found.append(_Found((*parts, rule(*parts)), share, len(having), having[0]))
        stems = [(old[::side], new[::side]) for old, new in turned]
    return found, stems


def _has(affix: Segments, old: Segments, new: Segments) -> bool:
    stem = new[len(affix) :]
    gain = Levenshtein.distance(old, new) - Levenshtein.distance(old, stem)
    return bool(stem) and affix + stem == new and gain == len(affix)

"""Each cognate set's word at every node, and the edits along each edge."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from soundshift.edits.study import Study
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


def derivations_table(study: Study) -> pd.DataFrame:
    """`derivations.csv`: the likeliest history that holds the attested and the predicted words."""
    tree, found = study.tree, []
    wanted = {(k, name) for name, sets in study.model.wanted.items() for k in sets.tolist()}
    for k, each in enumerate(study.family.sets, start=study.first):
        rows = {node: study.spelled(row).split() for node, row in study.rows[k].items()}
        for node, row in rows.items():
            name, parent = tree.names[node], tree.parents[node]
            status = "predicted" if (k, name) in wanted else "inferred"
            found.append(
                Derivation(
                    each.id,
                    name,
                    tree.names[parent] if node else "",
                    " ".join([sound for sound in row if sound != GAP]),
                    "attested" if name in each.forms else status,
                    *(_describe(rows[parent], row) if node else ()),
                )
            )
    return pd.DataFrame(found, columns=list(Derivation._fields))


def _describe(above: Sequence[str], below: Sequence[str]) -> tuple[str, str, str]:
    pairs = [pair for pair in zip(above, below, strict=True) if pair != (GAP, GAP)]
    changes = [["" if s == GAP else s for s in pair] for pair in pairs if pair[0] != pair[1]]
    return (
        " ".join([source for source, _ in pairs]),
        " ".join([outcome for _, outcome in pairs]),
        "; ".join([rule("", source, "", outcome) for source, outcome in changes]),
    )

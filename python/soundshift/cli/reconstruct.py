from collections.abc import Iterator, Mapping
from typing import Any

from soundshift.edits import Reconstruction

RULES_SHOWN = 8


def summary(result: Reconstruction, given: Mapping[str, Any]) -> Iterator[str]:
    if result.details["simulated"]:
        yield "This family is simulated."
    yield f"Tree: {result.tree.newick()}"
    yield "The most used rules:"
    for row in result.rules.nlargest(RULES_SHOWN, "count").to_dict("records"):
        edge = f"{row['parent']} to {row['child']}"
        yield f"  {row['rule']:<28} {row['count']:>6,} times, p = {row['probability']:.2f}  {edge}"
    if len(result.dropped):
        yield f"Left out {len(result.dropped):,} forms: see dropped.csv."
    yield f"Predicted {len(result.best):,} words. Results are in {given['out']}."

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from soundshift.cli.trees import label, outline, rooting
from soundshift.edits import Reconstruction

RULES_SHOWN, SETS_SHOWN = 8, 5


def summary(result: Reconstruction, given: Mapping[str, Any]) -> Iterator[str]:
    name = partial(label, result.details)
    if result.details["simulated"]:
        yield "This family is simulated."
    yield f"Tree: {outline(result.tree, result.details)}"
    yield from rooting(result.details)
    if objective := result.details["objective"]:
        yield f"Held-out log likelihood, by round: {'  '.join(f'{x:,.0f}' for x in objective)}"
    yield "The most used rules:" if len(result.rules) else "No sound change recurs."
    for row in result.rules.nlargest(RULES_SHOWN, "count").to_dict("records"):
        edge = f"{name(row['parent'])} to {name(row['child'])}"
        yield f"  {row['rule']:<28} {row['count']:>6,} times, p = {row['probability']:.2f}  {edge}"
    breaking = len(result.irregular.drop_duplicates(["cognate_set", "language"]))
    patterns = result.correspondences["pattern"].nunique()
    yield f"{patterns:,} correspondences recur; irregular.csv lists {breaking:,} words."
    if len(result.settle):
        yield "Most worth settling next, in wordlist.tsv, which can be read back:"
    for row in result.settle.head(SETS_SHOWN).to_dict("records"):
        meaning = f" ({row['concept']})" if row["concept"] not in ("", row["cognate_set"]) else ""
        yield f"  set {row['cognate_set']}{meaning}, {name(row['language'])}: {row['doubts']}"
    if len(result.dropped):
        yield f"Left out {len(result.dropped):,} forms: see dropped.csv."
    best = result.best["probability"]
    expected = f", of which about {best.mean():.0%} should be exactly right" if len(best) else ""
    yield f"Predicted {len(best):,} words{expected}. Results are in {given['out']}."

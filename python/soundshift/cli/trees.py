from collections.abc import Iterator, Mapping
from typing import Any

from soundshift.edits import TreeRanking


def summary(result: TreeRanking, given: Mapping[str, Any]) -> Iterator[str]:
    if result.details["simulated"]:
        yield "This family is simulated."
    yield f"{'log likelihood':>20} {'against the best':>18} {'support':>8}  tree"
    for row in result.table.itertuples():
        score = f"{row.log_lik:,.1f} ± {row.se:.1f}"
        ratio = f"{row.log_ratio:,.1f} ± {row.log_ratio_se:.1f}" if row.Index else ""
        yield f"{score:>20} {ratio:>18} {row.support:>8.0%}  {row.newick}"
    if len(result.dropped):
        yield f"Left out {len(result.dropped):,} forms: see dropped.csv."
    yield f"Results are in {given['out']}."

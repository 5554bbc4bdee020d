from collections.abc import Iterator, Mapping
from typing import Any

from soundshift.dialects import Comparison


def summary(result: Comparison, given: Mapping[str, Any]) -> Iterator[str]:
    details = result.details
    lines = [
        f"Held-out loss on {details['data']}{' (simulated)' if details['simulated'] else ''}, "
        f"in nats a token, over {details['options']['folds']} folds:",
        f"{'Model':<14}{'K':>3}  {'Loss':>6}  Above the best model (paired)",
    ]
    for row in result.table.fillna({"K": 0}).itertuples():
        lines.append(
            f"{row.model:<14}{row.K or '':>3}  {row.loss:.4f}  {row.difference:+.4f} ± "
            f"{row.difference_se:.4f}{'  recommended' if row.recommended else ''}"
        )
    yield from [*lines, result.recommendation, result.null_check, *details["notes"]]
    yield f"Results are in {given['out']}"

from collections.abc import Iterator, Mapping
from typing import Any

from soundshift.dialects import Prediction

MOST_LANGUAGES_SHOWN = 20
MOST_NAMED = 3
LEAST_SHARE_SHOWN = 0.05


def summary(result: Prediction, given: Mapping[str, Any]) -> Iterator[str]:
    words = result.words
    loss = -words["log_lik"].sum() / words["tokens"].sum()
    simulated = " (simulated data)" if result.details["simulated"] else ""
    lines = [f"Scored {len(words):,} words{simulated}: {loss:.4f} nats a token."]
    if unseen := words["unseen"].sum():
        lines.append(f"{unseen:,} tokens in them have an outcome that the fit lacks: not scored.")
    if len(result.dropped):
        lines.append(f"{len(result.dropped):,} rows could not be scored: see dropped.csv.")
    for language in result.theta["language"].unique()[:MOST_LANGUAGES_SHOWN]:
        shares = result.theta[result.theta["language"] == language].nlargest(MOST_NAMED, "mean")
        similar = result.similar[result.similar["language"] == language].head(MOST_NAMED)
        lines.append(f"{language} is new to the fit. It is most like {', '.join(similar['name'])}.")
        lines += [
            f"  component {row.component}: {row.mean:.0%} ({row.lower:.0%} to {row.upper:.0%})"
            for row in shares[shares["mean"] >= LEAST_SHARE_SHOWN].itertuples()
        ]
    yield from lines
    yield f"Results are in {given['out']}"

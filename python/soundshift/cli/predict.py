from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

import soundshift
from soundshift.cli import options

if TYPE_CHECKING:
    from soundshift.dialects.predicting import Prediction

MOST_LANGUAGES_SHOWN = 20
MOST_NAMED = 3
LEAST_SHARE_SHOWN = 0.05


def command(
    fit: Annotated[Path, Argument(metavar="FIT", help="The folder of a saved fit.")],
    data: options.Data,
    out: options.Out = None,
    seed: options.Seed = 1,
    ancestor: options.Ancestor = None,
    profile: options.Profile = None,
) -> None:
    """Score new words with a saved fit, and place languages that it has not seen."""
    folder = options.results_folder(out, data, "predict")
    result = soundshift.predict(
        fit, data, out=folder, seed=seed, ancestor=ancestor, profile=profile
    )
    print("\n".join(_summary(result)))
    print(f"Results are in {folder}")


def _summary(result: Prediction) -> list[str]:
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
    return lines

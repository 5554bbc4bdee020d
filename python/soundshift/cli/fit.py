from collections.abc import Iterator, Mapping
from typing import Any

from soundshift.dialects import Fit

MOST_COMPONENTS_SHOWN = 10
LEAST_SHARE_SHOWN = 0.01
MOST_LANGUAGES_SHOWN = 4


def summary(result: Fit, given: Mapping[str, Any]) -> Iterator[str]:
    run, starts = result.run, result.starts
    diagnostics = run["diagnostics"]
    lines = [
        f"{result.model} on {run['data']}{' (simulated)' if run['simulated'] else ''}: "
        f"{starts['converged'].sum()} of {len(starts)} starts converged.",
        f"Route: {diagnostics['route']}.",
        *component_lines(result),
    ]
    if "lowest_ess" in diagnostics:
        lines.append(
            f"NUTS: highest R-hat {diagnostics.get('highest_r_hat', 'unknown')}, lowest ESS "
            f"{diagnostics['lowest_ess']}, {diagnostics['divergences']} divergences "
            "(convergence.csv)."
        )
    if heldout := run.get("heldout"):
        lines.append(
            f"Loss on {heldout['words']:,} held-out words: {heldout['loss']:.4f} nats a token "
            f"(strong count baseline: {heldout['baseline_loss']:.4f})."
        )
    yield from [*lines, *run["notes"], f"Results are in {result.folder}"]


def component_lines(result: Fit) -> list[str]:
    theta, names = result.posterior.theta.mean(axis=(0, 1)), result.dataset.languages["name"]
    lines = ["Component  Share  Strongest in"]
    shown = min((theta.mean(axis=0) >= LEAST_SHARE_SHOWN).sum(), MOST_COMPONENTS_SHOWN)
    for number, shares in enumerate(theta.T[:shown], start=1):
        strongest = (-shares).argsort()[:MOST_LANGUAGES_SHOWN]
        listed = ", ".join(f"{names[at]} {shares[at]:.0%}" for at in strongest)
        lines.append(f"{number:>9}  {shares.mean():>5.0%}  {listed}")
    if rest := theta.shape[1] - shown:
        lines.append(f"{rest:>4} more  {theta[:, shown:].sum(axis=1).mean():>5.0%}")
    return lines

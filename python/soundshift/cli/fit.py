from collections.abc import Iterator, Mapping
from typing import Any

from soundshift.dialects import Fit

MOST_COMPONENTS_SHOWN = 10
LEAST_SHARE_SHOWN = 0.01
MOST_LANGUAGES_SHOWN = 4


def summary(result: Fit, given: Mapping[str, Any]) -> Iterator[str]:
    run, diagnostics = result.run, result.run["diagnostics"]
    yield f"{result.model} on {run['data']}{' (simulated)' if run['simulated'] else ''}."
    yield run["search"]
    yield from component_lines(result)
    yield (
        f"{'Converged' if diagnostics['converged'] else 'Not converged'}: R-hat is at most "
        f"{diagnostics['highest_r_hat']:.3f} for the scales and for 95% of theta and of phi, and "
        f"{diagnostics['worst_r_hat']:.2f} for the worst element (convergence.csv)."
    )
    yield f"Route: {diagnostics['route']}."
    if heldout := run.get("heldout"):
        blind = heldout.get("loss_without_etymon")
        yield (
            f"Loss on {heldout['words']:,} held-out words: {heldout['loss']:.4f} nats a token"
            f"{f', or {blind:.4f} without the etymon effect' if blind else ''} "
            f"(strong count baseline: {heldout['baseline_loss']:.4f})."
        )
    yield from [*run["notes"], f"Results are in {result.folder}"]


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

from collections.abc import Iterator, Mapping
from typing import Any

from soundshift.dialects import Fit, group_lines


def summary(result: Fit, given: Mapping[str, Any]) -> Iterator[str]:
    run, diagnostics = result.run, result.run["diagnostics"]
    yield f"{result.model} on {run['data']}{' (simulated)' if run['simulated'] else ''}."
    yield run["search"]
    yield from group_lines(result)
    yield "hierarchy.nwk shows how the languages nest, and loans.csv which words break their laws."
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

from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import soundshift
from soundshift.cli import options
from soundshift.errors import InputError

if TYPE_CHECKING:
    from soundshift.dialects.saved import Fit

MOST_COMPONENTS_SHOWN = 10
LEAST_SHARE_SHOWN = 0.01
MOST_LANGUAGES_SHOWN = 4


@options.also(options.preparation)
def command(
    data: options.Data,
    model: Annotated[
        str,
        Option(
            metavar="NAME",
            help="diagonal, bgp, ggp or shared; or a variant: dirichlet, ggp-single, "
            "ggp-additive, ggp-sides, ggp-sigma10.",
        ),
    ] = "ggp",
    out: options.Out = None,
    components: Annotated[
        int | None,
        Option(
            "-K", metavar="N", help="Components. [default: 10, 20 for shared, fewer for small data]"
        ),
    ] = None,
    backend: Annotated[
        str,
        Option(metavar="advi|nuts", help="ADVI with a short chain of HMC, or long NUTS chains."),
    ] = "advi",
    starts: Annotated[int, Option(metavar="N", help="Independent starts, which are pooled.")] = 4,
    seed: options.Seed = 1,
    holdout: Annotated[
        float, Option(metavar="SHARE", help="The share of words to leave out and score.")
    ] = 0,
    prior: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="Change a prior. May be repeated.")
    ] = None,
    **preparation: Any,
) -> None:
    """Prepare the data and fit an admixture model."""
    result = soundshift.fit(
        data,
        model=model,
        out=options.results_folder(out, data, model),
        K=components,
        backend=backend,
        starts=starts,
        seed=seed,
        holdout=holdout,
        priors=dict(map(_parse_prior, prior or [])),
        **preparation,
    )
    print("\n".join(summary(result)))


def summary(result: Fit) -> list[str]:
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
    return [*lines, *run["notes"], f"Results are in {result.folder}"]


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


def _parse_prior(text: str) -> tuple[str, float]:
    name, _, value = text.partition("=")
    try:
        return name.strip(), float(value)
    except ValueError:
        raise InputError(f"--prior takes NAME=VALUE, such as eta_scale=3, not {text!r}.") from None

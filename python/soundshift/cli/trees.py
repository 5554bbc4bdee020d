from typing import Annotated

from typer import Option

import soundshift
from soundshift.cli.options import Data, Out, Profile, Root, Seed, results_folder


def command(
    data: Data,
    out: Out = None,
    tree: Annotated[
        list[str] | None,
        Option(metavar="FILE", help="Newick trees to score; repeat it. [default: search for one]"),
    ] = None,
    ancestor: Root = None,
    model: Annotated[
        str, Option(metavar="loglinear|2007", help="The form of the edit model.")
    ] = "loglinear",
    profile: Profile = None,
    seed: Seed = 0,
) -> None:
    """Score given trees by the edit model, or search for one."""
    folder = results_folder(out, data, "trees")
    result = soundshift.trees(
        data,
        out=folder,
        tree=tree or (),
        ancestor=ancestor,
        model=model,
        profile=profile,
        seed=seed,
    )
    if result.details["simulated"]:
        print("This family is simulated.")
    print(f"{'log likelihood':>20} {'against the best':>18} {'support':>8}  tree")
    for row in result.table.itertuples():
        score = f"{row.log_lik:,.1f} ± {row.se:.1f}"
        ratio = f"{row.log_ratio:,.1f} ± {row.log_ratio_se:.1f}" if row.Index else ""
        print(f"{score:>20} {ratio:>18} {row.support:>8.0%}  {row.newick}")
    if len(result.dropped):
        print(f"Left out {len(result.dropped):,} forms: see dropped.csv.")
    print(f"Results are in {folder}.")

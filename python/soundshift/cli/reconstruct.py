from typing import Annotated

from typer import Option

import soundshift
from soundshift.cli.options import Data, Out, Profile, Root, Seed, results_folder

RULES_SHOWN = 8


def command(
    data: Data,
    out: Out = None,
    target: Annotated[
        str | None,
        Option(
            metavar="LANGUAGE",
            help="Whose missing words to predict. [default: cells marked ?, or else the root]",
        ),
    ] = None,
    tree: Annotated[
        str | None, Option(metavar="FILE", help="A Newick tree. [default: inferred]")
    ] = None,
    ancestor: Root = None,
    train: Annotated[
        str | None,
        Option(metavar="FILE", help="Learn from this alone, and predict each set of DATA alone."),
    ] = None,
    model: Annotated[
        str,
        Option(metavar="combined|loglinear|2007", help="The last two use the tree alone."),
    ] = "combined",
    candidates: Annotated[
        int, Option(metavar="N", min=1, help="The most to list for each word.")
    ] = 5,
    profile: Profile = None,
    seed: Seed = 0,
) -> None:
    """Fit the edit model on a tree; write missing words, rules and derivations."""
    folder = results_folder(out, data, "reconstruct")
    result = soundshift.reconstruct(
        data,
        out=folder,
        target=target,
        tree=tree,
        ancestor=ancestor,
        train=train,
        model=model,
        candidates=candidates,
        profile=profile,
        seed=seed,
    )
    if result.details["simulated"]:
        print("This family is simulated.")
    print(f"Tree: {result.tree.newick()}")
    print("The most used rules:")
    for row in result.rules.nlargest(RULES_SHOWN, "count").to_dict("records"):
        edge = f"{row['parent']} to {row['child']}"
        print(f"  {row['rule']:<28} {row['count']:>6,} times, p = {row['probability']:.2f}  {edge}")
    if len(result.dropped):
        print(f"Left out {len(result.dropped):,} forms: see dropped.csv.")
    print(f"Predicted {len(result.best):,} words. Results are in {folder}.")

from typing import Annotated

from typer import Option

import soundshift
from soundshift.cli.options import Out, Seed, results_folder


def command(
    out: Out = None,
    starts: Annotated[
        int, Option(metavar="N", min=1, help="Independent starts of each model.")
    ] = 4,
    seed: Seed = 1,
) -> None:
    """Repeat Cathcart (2019): three models, five figures, and our values beside the paper's."""
    folder = results_folder(out, "cdial", "paper")
    table = soundshift.paper(out=folder, starts=starts, seed=seed).table
    formats = {"mantel_p": "{:.2g}".format}
    print(table.to_string(index=False, na_rep="", float_format="{:.3f}".format, formatters=formats))
    print(
        "\nThe published code normalises φ over all changes at once, where the paper's equations "
        "and\nthese fits normalise it within each context, so the values are not expected to agree."
    )
    print(f"Wrote paper.csv, ppc.csv, figures/ and a folder for each fit in {folder}")

"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Data = Annotated[
    str,
    Argument(
        metavar="DATA",
        help="example, cdial, or a table of pairs, word list, wide table or CLDF metadata file.",
    ),
]
Out = Annotated[
    Path | None, Option(metavar="DIR", help="Results folder. [default: under results/<data>/]")
]
Seed = Annotated[int, Option(min=0, max=2**32 - 1, help="The same seed gives the same results.")]
Ancestor = Annotated[
    str | None,
    Option(metavar="LANGUAGE", help="The language whose forms are the etyma, in cognate sets."),
]
Root = Annotated[str | None, Option(metavar="LANGUAGE", help="The language at the tree's root.")]
Languages = Annotated[
    Path | None, Option(metavar="FILE", help="A table of language, latitude and longitude.")
]
Profile = Annotated[
    str | None,
    Option(metavar="FILE", help="An orthography profile, or `indological` for the bundled one."),
]
Alignments = Annotated[
    str, Option(metavar="em|supplied", help="Learn alignments, or use the data's own.")
]
MinCount = Annotated[
    int | None, Option(min=1, help="Keep changes seen this often. [default: suits the data]")
]
MinForms = Annotated[
    int | None, Option(min=1, help="Keep languages with this many rows. [default: suits the data]")
]
Segments = Annotated[
    str | None,
    Option(help="Source sounds to model, separated by spaces or commas, or `all`."),
]


def results_folder(out: Path | None, data: str, leaf: str) -> Path:
    """`--out`, or by default `results/<data>/<leaf>`."""
    path = Path(data).absolute()
    # CLDF data sets all have the same file and folder names, so the folder above names them.
    while path.suffix.lower() == ".json" or path.name == "cldf":
        path = path.parent
    return out or Path("results") / path.stem / leaf

"""Arguments and options that several commands share."""

from collections.abc import Callable
from inspect import signature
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
Seed = Annotated[
    int, Option(metavar="N", min=0, max=2**32 - 1, help="The same seed gives the same results.")
]
Ancestor = Annotated[
    str | None,
    Option(metavar="LANGUAGE", help="The language whose forms are the etyma, in cognate sets."),
]
Root = Annotated[str | None, Option(metavar="LANGUAGE", help="The language at the tree's root.")]
Profile = Annotated[
    str | None,
    Option(metavar="FILE", help="An orthography profile, or `indological` for the bundled one."),
]
Alignments = Annotated[
    str, Option(metavar="em|supplied", help="Learn alignments, or use the data's own.")
]
Command = Callable[..., None]


def preparation(
    *,
    alignments: Alignments = "em",
    min_count: Annotated[
        int | None,
        Option(metavar="N", min=1, help="Keep changes seen this often. [default: suits the data]"),
    ] = None,
    min_forms: Annotated[
        int | None,
        Option(
            metavar="N", min=1, help="Keep languages with this many rows. [default: suits the data]"
        ),
    ] = None,
    segments: Annotated[
        str | None,
        Option(
            metavar="LIST", help="Source sounds to model, separated by spaces or commas, or `all`."
        ),
    ] = None,
    ancestor: Ancestor = None,
    languages: Annotated[
        Path | None, Option(metavar="FILE", help="A table of language, latitude and longitude.")
    ] = None,
    profile: Profile = None,
) -> None:
    """The options of every command that prepares data."""


def also(shared: Callable[..., object]) -> Callable[[Command], Command]:
    """Give a command the keyword options of `shared`, which it receives in its `**` parameter."""

    def extend(command: Command) -> Command:
        *own, _ = signature(command).parameters.values()
        offered = signature(shared).parameters.values()
        more = [each for each in offered if each.kind is each.KEYWORD_ONLY]
        vars(command)["__signature__"] = signature(command).replace(parameters=[*own, *more])
        return command

    return extend


def results_folder(out: Path | None, data: str, leaf: str) -> Path:
    """`--out`, or by default `results/<data>/<leaf>`."""
    path = Path(data).absolute()
    # CLDF data sets all have the same file and folder names, so the folder above names them.
    while path.suffix.lower() == ".json" or path.name == "cldf":
        path = path.parent
    return out or Path("results") / path.stem / leaf

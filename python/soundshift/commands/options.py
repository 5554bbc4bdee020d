"""The options that several commands share."""

from collections.abc import Collection, Mapping, Sequence
from typing import Annotated, TypedDict

from soundshift import inputs
from soundshift.commands.declaring import Option
from soundshift.locations import File

type Table = inputs.Data  # An alias is not evaluated until needed, and this one needs pandas.


def listed(texts: Sequence[str]) -> list[str]:
    return " ".join(texts).replace(",", " ").split()


def named(languages: str | Sequence[str]) -> list[str]:
    """Languages separated by commas; a name may hold spaces."""
    names = languages.split(",") if isinstance(languages, str) else languages
    return [name.strip() for name in names if name.strip()]


type Data = Annotated[
    Table,
    Option(
        "DATA",
        "example, cdial, or a table of pairs, word list, wide table or CLDF data set.",
        is_input=True,
    ),
]
type Out = Annotated[File | None, Option("DIR", "Results folder. [default: under results/<data>/]")]
type Seed = Annotated[
    int, Option("N", "The same seed gives the same results.", int, least=0, most=2**32 - 1)
]
type Ancestor = Annotated[
    str | None,
    Option("LANGUAGE", "The language whose forms are the etyma. [default: reconstructed]"),
]
type Root = Annotated[str | None, Option("LANGUAGE", "The language at the tree's root.")]
type Outgroup = Annotated[
    str | Sequence[str],
    Option("LANGUAGE,...", "Roots the tree between these languages and the rest."),
]
type Starts = Annotated[int, Option("N", "Independent chains, which are pooled.", int, least=1)]
type Backend = Annotated[
    str, Option("advi|nuts", "A short chain of HMC, or long NUTS chains.", choices=("advi", "nuts"))
]


class Reading(TypedDict, total=False):
    """How any command reads its data."""

    column: Annotated[
        Mapping[str, str] | Sequence[str] | None,
        Option(
            "ROLE=NAME",
            "Which column is the language, concept, form, cognate_set, etymon or reflex. "
            "May be repeated.",
            list,
            repeated=True,
        ),
    ]
    only: Annotated[
        File | Collection[str] | None,
        Option("LIST_OR_FILE", "The languages to use, by ID or name.", is_input=True),
    ]
    profile: Annotated[
        File | None,
        Option("FILE", "An orthography profile, or `indological` for ours.", is_input=True),
    ]


class Pairing(Reading, total=False):
    """How a command gets etyma with their reflexes."""

    ancestor: Ancestor


class Completing(Pairing, total=False):
    etyma: Annotated[
        str,
        Option(
            "all|attested",
            "Reconstruct the etyma that the ancestor lacks, or omit their sets. [default: all]",
            choices=("all", "attested"),
        ),
    ]


class Aligning(Pairing, total=False):
    alignments: Annotated[
        str,
        Option(
            "em|supplied",
            "Learn alignments, or use the data's own. [default: em]",
            choices=("em", "supplied"),
        ),
    ]


class Preparing(Aligning, Completing, total=False):
    """How a command gets the sound changes to model."""

    min_count: Annotated[
        int | None,
        Option("N", "Keep changes seen this often. [default: suits the data]", int, least=1),
    ]
    min_forms: Annotated[
        int | None,
        Option("N", "Keep languages with this many rows. [default: suits the data]", int, least=1),
    ]
    segments: Annotated[
        str | Collection[str] | None,
        Option("LIST", "Source sounds to model, separated by spaces or commas, or `all`."),
    ]
    languages: Annotated[
        Table | None, Option("FILE", "A table of language, latitude and longitude.", is_input=True)
    ]


class Finding(TypedDict, total=False):
    """Which saved results a command opens."""

    data: Annotated[
        str | None,
        Option("DATA", "Refuse results of other data. Without DIR, take all in results/<data>/."),
    ]
    K: Annotated[
        int | None, Option("N", "With --data: the K that fits must have.", int, flags=("-K",))
    ]
    backend: Annotated[str | None, Option("advi|nuts", "With --data: their backend.")]
    fit_seed: Annotated[int | None, Option("N", "With --data: their seed.", int, variable="SEED")]

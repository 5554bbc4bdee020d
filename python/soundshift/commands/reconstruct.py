from __future__ import annotations

from typing import Annotated, Unpack

from soundshift import edits, inputs, storage
from soundshift.commands import stages
from soundshift.commands.declaring import Option, command
from soundshift.commands.options import Data, Out, Outgroup, Reading, Root, Seed, Table, named

type _Source = inputs.TreeSource
type Target = Annotated[
    str | None,
    Option("LANGUAGE", "Whose missing words to predict. [default: cells marked ?, or the root]"),
]
type GivenTree = Annotated[
    _Source | None, Option("FILE", "A Newick or NEXUS tree. [default: inferred]", is_input=True)
]
type Train = Annotated[
    Table | None,
    Option("FILE", "Learn from this alone, and predict each set of DATA alone.", is_input=True),
]
type Model = Annotated[
    str,
    Option(
        "combined|loglinear|2007",
        "The last two use the tree alone.",
        choices=("combined", "loglinear", "2007"),
    ),
]
type Candidates = Annotated[int, Option("N", "The most to list for each word.", int, least=1)]


@command
def reconstruct(
    data: Data,
    *,
    out: Out = None,
    target: Target = None,
    tree: GivenTree = None,
    ancestor: Root = None,
    outgroup: Outgroup = (),
    train: Train = None,
    model: Model = "combined",
    candidates: Candidates = 5,
    seed: Seed = 0,
    **options: Unpack[Reading],
) -> edits.Reconstruction:
    """Fit the edit model on a tree; write missing words, rules and derivations.

    `tree` is a file or Newick text; languages that it lacks are left out. `target` may have no
    word at all.
    """
    folder = storage.reserve(out, "reconstruct", edits.RECONSTRUCTION_FILES)
    family = stages.sets(data, {**options, "ancestor": ancestor})
    source = None if train is None else stages.sets(train, {**options, "ancestor": ancestor})
    result = edits.reconstruct_words(
        family, source, target, tree, ancestor, named(outgroup), model, candidates, seed
    )
    if folder:
        with stages.saved_with(family, folder, "reconstruct"):
            result.write(folder)
    return result

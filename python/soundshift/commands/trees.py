from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated, Unpack

from soundshift import edits, inputs, storage
from soundshift.commands import stages
from soundshift.commands.declaring import Option, command
from soundshift.commands.options import Data, Out, Outgroup, Reading, Root, Seed, named

type _Sources = inputs.TreeSource | Sequence[inputs.TreeSource]
type GivenTrees = Annotated[
    _Sources,
    Option(
        "FILE",
        "Newick or NEXUS trees to score; repeat it. [default: search for one]",
        list,
        repeated=True,
        is_input=True,
    ),
]
type Model = Annotated[
    str, Option("loglinear|2007", "The form of the edit model.", choices=("loglinear", "2007"))
]


@command
def trees(
    data: Data,
    *,
    out: Out = None,
    tree: GivenTrees = (),
    ancestor: Root = None,
    outgroup: Outgroup = (),
    model: Model = "loglinear",
    seed: Seed = 0,
    **options: Unpack[Reading],
) -> edits.TreeRanking:
    """Score given trees by the edit model, or search for one.

    `tree` holds files or Newick texts, all with the same languages.
    """
    folder = storage.reserve(out, "trees", edits.RANKING_FILES)
    family = stages.sets(data, {**options, "ancestor": ancestor})
    result = edits.rank_trees(family, tree, ancestor, named(outgroup), model, seed)
    if folder:
        with stages.saved_with(family, folder, "trees"):
            result.write(folder)
    return result

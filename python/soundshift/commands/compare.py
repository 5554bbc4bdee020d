from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated, Unpack

from soundshift import dialects, reporting, storage
from soundshift.commands import stages
from soundshift.commands.declaring import Option, command
from soundshift.commands.options import Backend, Data, Out, Preparing, Seed, Starts, listed

type Models = Annotated[
    str | Sequence[str] | None,
    Option(
        "NAME,...",
        "Models, as for fit. May be repeated. [default: diagonal,bgp,ggp,shared]",
        listed,
        repeated=True,
        flags=("--model", "--models"),
    ),
]
type Sizes = Annotated[
    int | Sequence[int] | None,
    Option(
        "N,...",
        "Numbers of components. May be repeated. [default: 2,4,8,16, up to the languages' number]",
        lambda texts: [int(text) for text in listed(texts)],
        repeated=True,
        flags=("-K",),
    ),
]
type Folds = Annotated[int, Option("N", "Each word is held out in one of these.", int, least=2)]
type Scheduler = Annotated[
    str | None, Option("ADDRESS", "A Dask scheduler to run on. [default: this machine]")
]


@command
def compare(
    data: Data,
    *,
    model: Models = None,
    K: Sizes = None,
    out: Out = None,
    folds: Folds = 5,
    starts: Starts = 1,
    backend: Backend = "advi",
    seed: Seed = 1,
    scheduler: Scheduler = None,
    **options: Unpack[Preparing],
) -> dialects.Comparison:
    """Cross-validate models and numbers of components, and recommend one.

    Two count baselines stand beside them. The recommended model is then fitted again with language
    labels shuffled, as a null check. With `out`, a rerun skips the fits that have finished.
    """
    plan = dialects.Plan.of(model, K, folds, starts, backend, seed)
    folder = storage.reserve(out, "compare", dialects.COMPARISON_FILES)
    prepared = stages.changes(data, options)
    with stages.saved_with(prepared.corpus, folder, "compare"):
        comparison = dialects.cross_validate(prepared, plan, scheduler, folder)
    if folder:
        reporting.publish_comparison(comparison, folder)
    return comparison

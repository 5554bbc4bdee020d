from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Annotated, Unpack

from soundshift import dialects, storage
from soundshift.commands import stages
from soundshift.commands.declaring import Option, command
from soundshift.commands.options import Backend, Data, Out, Preparing, Seed, Starts


def _priors(texts: Sequence[str]) -> dict[str, float]:
    return {name.strip(): float(value) for name, value in (text.split("=") for text in texts)}


type Model = Annotated[
    str,
    Option(
        "NAME",
        "diagonal, bgp, ggp, shared or full; or a variant: dirichlet, ggp-single, ggp-additive, "
        "ggp-sides, ggp-sigma10.",
    ),
]
type Components = Annotated[
    int | None,
    Option("N", "Components. [default: the data choose]", int, flags=("-K",)),
]
type Holdout = Annotated[
    float, Option("SHARE", "The share of words to leave out and score.", float)
]
type Priors = Annotated[
    Mapping[str, float] | None,
    Option(
        "NAME=VALUE", "Change a prior. May be repeated.", _priors, repeated=True, flags=("--prior",)
    ),
]


@command
def fit(
    data: Data,
    *,
    model: Model = "ggp",
    out: Out = None,
    K: Components = None,
    backend: Backend = "advi",
    starts: Starts = 4,
    seed: Seed = 1,
    holdout: Holdout = 0,
    priors: Priors = None,
    **options: Unpack[Preparing],
) -> dialects.Fit:
    """Prepare the data and fit an admixture model.

    With `out`, the results are also written there; a folder that already holds this very fit is
    opened instead.
    """
    settings = dialects.Settings(model, K, backend, starts, seed, priors or {})
    folder = storage.reserve(out, "fit", dialects.FITTED_FILES)
    prepared = stages.changes(data, options)
    with stages.saved_with(prepared.corpus, folder, "fit"):
        return dialects.fit_prepared(prepared, settings, holdout, folder)

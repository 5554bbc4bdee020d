"""Every model that users can name. A new prior is one Stan program and one entry here."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import pandas as pd

from soundshift.cmdstan.build import compile_all
from soundshift.dialects.terms.dimensions import CHANGE_AND_SIDES
from soundshift.dialects.terms.structures import (
    AdditiveKernel,
    FeatureKernel,
    SharedMeans,
    SingleScaleKernel,
    Structure,
    TypeEffects,
)
from soundshift.errors import InputError
from soundshift.locations import STAN_DIR


@dataclass(frozen=True)
class Model:
    program: Path
    structure: Callable[[pd.DataFrame], Structure]  # from the table of changes
    priors: Mapping[str, float] = field(default_factory=dict)
    components: int = 10


_SHARES = {"eta_scale": 10.0}
_KERNEL = _SHARES | {
    "alpha_scale": 1.0,
    "inv_rho_scale": 1.0,
    "sigma_mean": 0.0,
    "sigma_scale": 10.0,
}
_SHARED = {"sd_scale": 2.5, "stick_mean_scale": 10.0, "stick_sd": 2.5}
_GGP = Model(STAN_DIR / "ggp.stan", FeatureKernel, _KERNEL)

MODELS = {
    "diagonal": Model(STAN_DIR / "diagonal.stan", Structure, _SHARES | {"psi_scale": 10.0}),
    "bgp": Model(STAN_DIR / "bgp.stan", TypeEffects, _KERNEL),
    "ggp": _GGP,
    "shared": Model(STAN_DIR / "shared.stan", SharedMeans, _SHARED, components=20),
    # The questions that the paper leaves open.
    "dirichlet": Model(
        STAN_DIR / "variants/dirichlet.stan", Structure, _SHARES | {"concentration": 0.5}
    ),
    "ggp-single": replace(_GGP, structure=SingleScaleKernel),
    "ggp-additive": Model(STAN_DIR / "variants/additive.stan", AdditiveKernel, _KERNEL),
    "ggp-sides": replace(_GGP, structure=partial(FeatureKernel, parts=CHANGE_AND_SIDES)),
    "ggp-sigma10": replace(_GGP, priors=_KERNEL | {"sigma_mean": 10.0, "sigma_scale": 1.0}),
}


def find_model(name: str) -> Model:
    if name not in MODELS:
        raise InputError(f"There is no model {name!r}. Choose from: {', '.join(MODELS)}.")
    return MODELS[name]


def compile_models(names: Iterable[str] = MODELS) -> None:
    """Install CmdStan and compile these models side by side, unless the cache has them."""
    compile_all({find_model(name).program for name in names})

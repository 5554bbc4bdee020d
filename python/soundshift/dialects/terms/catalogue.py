"""Every model that users can name. A new effect is one more term in an entry here."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import pandas as pd

from soundshift.cmdstan.build import compile_all
from soundshift.dialects.terms.dimensions import CHANGE_AND_SIDES
from soundshift.dialects.terms.effects import TOKEN_TERMS
from soundshift.dialects.terms.kernels import GRANULAR, Kernel
from soundshift.dialects.terms.skew import Independent
from soundshift.dialects.terms.structures import BinaryKernel, Structure, SumOfTerms, Term
from soundshift.errors import InputError
from soundshift.locations import STAN_DIR

EFFECTS_PROGRAM = STAN_DIR / "effects.stan"


@dataclass(frozen=True)
class Model:
    program: Path
    structure: Kernel | Callable[[pd.DataFrame], Structure]  # from the table of changes
    priors: Mapping[str, float]
    has_effects: bool = False  # whether `TOKEN_TERMS` are fitted on top

    @property
    def programs(self) -> list[Path]:
        return [self.program, EFFECTS_PROGRAM] if self.has_effects else [self.program]


SHARED_TERMS = (
    Term(("source", "outcome"), own="type_sd", common="shared_type_sd"),
    Term(("change_id",), common="shared_change_sd"),
)

_MODE = {"mode_width": 1.0}
_SHARES = _MODE | {"eta_scale": 10.0}
_KERNEL = _SHARES | {
    "alpha_scale": 1.0,
    "inv_rho_scale": 1.0,
    "sigma_mean": 0.0,
    "sigma_scale": 10.0,
}
_STICKS = _MODE | {"sd_scale": 2.5, "stick_mean_scale": 10.0, "stick_sd": 2.5}
_EFFECTS = {f"{term.name}_sd": term.sd for term in TOKEN_TERMS}
_GGP = Model(STAN_DIR / "ggp.stan", GRANULAR, _KERNEL)
_SHARED = Model(STAN_DIR / "terms.stan", partial(SumOfTerms, terms=SHARED_TERMS), _STICKS)

MODELS = {
    "diagonal": Model(STAN_DIR / "diagonal.stan", Independent, _SHARES | {"psi_scale": 10.0}),
    "bgp": Model(STAN_DIR / "bgp.stan", BinaryKernel, _KERNEL),
    "ggp": _GGP,
    "shared": _SHARED,
    "full": replace(_SHARED, priors=_STICKS | _EFFECTS, has_effects=True),
    # The questions that the paper leaves open.
    "dirichlet": Model(STAN_DIR / "dirichlet.stan", Structure, _SHARES | {"concentration": 0.5}),
    "ggp-single": replace(_GGP, structure=replace(GRANULAR, one_scale=True)),
    "ggp-additive": replace(_GGP, structure=replace(GRANULAR, additive=True)),
    "ggp-sides": replace(_GGP, structure=replace(GRANULAR, parts=CHANGE_AND_SIDES)),
    "ggp-sigma10": replace(_GGP, priors=_KERNEL | {"sigma_mean": 10.0, "sigma_scale": 1.0}),
}


def find_model(name: str) -> Model:
    if name not in MODELS:
        raise InputError(f"There is no model {name!r}. Choose from: {', '.join(MODELS)}.")
    return MODELS[name]


def compile_models(names: Iterable[str] = MODELS) -> None:
    """Install CmdStan and compile these models side by side, unless the cache has them."""
    compile_all({program for name in names for program in find_model(name).programs})

"""The options of one fit, checked once."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from soundshift.dialects.dataset import Dataset
from soundshift.dialects.terms.catalogue import find_model
from soundshift.errors import InputError

BACKENDS = ("advi", "nuts")
MOST_COMPONENTS = 100
MOST_STARTS = 100
MOST_TIMES_COMPONENTS = {"changes": 400_000, "words": 20_000_000}


@dataclass(frozen=True)
class Settings:
    """`K=None` lets the data choose the number of components."""

    model: str = "ggp"
    K: int | None = None
    backend: str = "advi"
    starts: int = 4
    seed: int = 1
    priors: Mapping[str, float] = field(default_factory=dict)
    as_in_paper: bool = False  # the GGP with the paper's nine features, and its whole kernel

    def __post_init__(self) -> None:
        known = find_model(self.model).priors
        if self.backend not in BACKENDS:
            raise InputError(f"--backend is {' or '.join(BACKENDS)}, not {self.backend!r}.")
        if self.K is not None and not 1 <= self.K <= MOST_COMPONENTS:
            raise InputError(f"-K must be between 1 and {MOST_COMPONENTS}, not {self.K}.")
        if not 1 <= self.starts <= MOST_STARTS:
            raise InputError(f"--starts must be between 1 and {MOST_STARTS}, not {self.starts}.")
        if self.seed < 0:
            raise InputError(f"--seed must not be negative, but is {self.seed}.")
        for name, value in self.priors.items():
            if name not in known:
                raise InputError(f"{self.model} has no prior {name!r}. It has: {', '.join(known)}.")
            if not math.isfinite(value) or (value <= 0 and not name.endswith("_mean")):
                raise InputError(f"The prior {name} must be a positive number, not {value}.")

    def resolved(self, dataset: Dataset) -> Settings:
        """With every prior filled in, once the data prove not to be too large for `K`."""
        check_size(dataset, self.K or 1)
        return replace(self, priors={**find_model(self.model).priors, **self.priors})


def check_size(dataset: Dataset, K: int) -> None:
    for table, limit in MOST_TIMES_COMPONENTS.items():
        if K * (rows := len(getattr(dataset, table))) > limit:
            raise InputError(
                f"{K} components times {rows:,} {table} pass the limit of {limit:,}. "
                "Lower -K, or raise --min-count."
            )

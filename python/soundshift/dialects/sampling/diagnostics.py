"""Whether a fit can be trusted: figures for `run.json`, and the same in plain words."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from soundshift.arrays import Floats
from soundshift.cmdstan.runs import MAX_TREE_DEPTH
from soundshift.dialects.posterior import Posterior

MOST_CHECKED = 300  # elements each of theta and phi
MIXED_R_HAT = 1.05
SAME_MODE_AGREEMENT = 0.85
TOLERABLE_DIVERGENCES = 0.02
TOLERABLE_DRIFT = 2.4


def convergence_table(posterior: Posterior) -> pd.DataFrame:
    """ArviZ's R-hat and bulk ESS, for each scale and for evenly spaced elements of theta and phi.

    A row for several elements gives their worst R-hat and their median ESS. `ess_within` adds
    up the chains' own ESS, so it measures mixing within modes, whether or not they are the same.
    """
    import arviz

    relevance = {f"relevance {name}": draws for name, draws in posterior.relevance.items()}
    named = {**posterior.scales, **relevance, "theta": posterior.theta, "phi": posterior.phi}
    rows = []
    for name, draws in named.items():
        flat = draws.reshape(*draws.shape[:2], -1)
        chosen = np.unique(np.linspace(0, flat.shape[-1] - 1, MOST_CHECKED).astype(int))
        chains = xr.Dataset({"x": (("chain", "draw", "element"), flat[..., chosen].astype(float))})
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", RuntimeWarning)  # theta is constant when K is 1
            r_hat = arviz.rhat(chains)["x"].max() if len(flat) > 1 else np.nan
            ess = arviz.ess(chains)["x"].median()
            within = sum(arviz.ess(chains.isel(chain=[at]))["x"] for at in range(len(flat)))
        rows.append((name, float(r_hat), float(ess), float(np.median(within))))
    return pd.DataFrame(rows, columns=["parameter", "r_hat", "ess", "ess_within"])


def drifting_scales(posterior: Posterior) -> list[str]:
    """The scales whose later draws differ from their earlier ones alike in all starts."""

    def drift(draws: Floats) -> float:
        early, late = (half.mean(axis=1) for half in np.array_split(draws, 2, axis=1))
        return abs(((late - early) / (draws.std(axis=1) + 1e-12)).sum()) / np.sqrt(len(draws))

    return [name for name, draws in posterior.scales.items() if drift(draws) > TOLERABLE_DRIFT]


def diagnose(
    posterior: Posterior,
    starts: pd.DataFrame,
    shortcut: str,
    convergence: pd.DataFrame | None,
) -> tuple[dict[str, Any], list[str]]:
    """A flat record of figures, and a note on each thing that the user should know."""
    sampler = "HMC" if convergence is None else "NUTS"
    route = f"ADVI, then {sampler} for {posterior.theta.shape[1]} draws in each start"
    figures: dict[str, Any] = {
        "route": f"{route}; {shortcut or 'the model is exact'}",
        "divergences": int(starts["divergences"].sum()),
        "agreement": round(float(starts["agreement"].mean()), 3),
    }
    notes = []
    if failed := starts.loc[~starts["converged"], "start"].tolist():
        listed = ", ".join(map(str, failed))
        notes.append(f"Not every start converged (see {listed}). Try another --seed or a lower -K.")
    if figures["divergences"] > TOLERABLE_DIVERGENCES * posterior.sampler["diverging"].size:
        notes.append(
            f"{figures['divergences']} draws diverged, so the intervals may be too narrow."
        )
    if convergence is None and (drifting := drifting_scales(posterior)):
        notes.append(
            f"The chains ended before {' and '.join(drifting)} had settled. "
            "Use --backend nuts if you report scales.csv."
        )
    several_modes = figures["agreement"] < SAME_MODE_AGREEMENT
    if several_modes:
        notes.append(
            f"The starts sit in different modes: they share {figures['agreement']:.0%} of theta's "
            "mass. Pooling them helps prediction and widens the intervals; interpret only the "
            "components that recur (recurrence.csv)."
        )
    if convergence is not None:
        saturated = posterior.sampler["tree_depth"] >= MAX_TREE_DEPTH
        figures["share_at_max_tree_depth"] = round(float(saturated.mean()), 3)
        figures["lowest_ess"] = round(convergence["ess"].fillna(np.inf).min())
        if not np.isnan(worst := convergence["r_hat"].max()):
            figures["highest_r_hat"] = round(worst, 3)
        if worst > MIXED_R_HAT:
            cause = "different modes" if several_modes else "modes or regions that differ in detail"
            notes.append(f"R-hat reaches {worst:.2f}, because the chains explore {cause}.")
    return figures, notes

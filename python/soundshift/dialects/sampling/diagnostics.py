"""Whether a fit can be trusted: figures for `run.json`, and the same in plain words."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri
from scipy.stats import rankdata

from soundshift.arrays import Floats
from soundshift.cmdstan.runs import MAX_TREE_DEPTH
from soundshift.dialects.posterior import Posterior

CONVERGED_R_HAT = 1.1
# Among thousands of elements some pass any limit by chance, so a row speaks for this share.
SHARE_OF_ELEMENTS = 0.95
MOST_CHECKED = 2000  # elements each of theta and phi, for R-hat
MOST_FOR_ESS = 40
TOLERABLE_DIVERGENCES = 0.02


def has_converged(posterior: Posterior) -> bool:
    """Whether R-hat is under the limit for the scales, theta and phi."""
    named = (*posterior.scales.values(), posterior.theta, posterior.phi)
    return all(_summary(_r_hats(draws)) < CONVERGED_R_HAT for draws in named)


def convergence_table(posterior: Posterior) -> pd.DataFrame:
    """ArviZ's rank-normalised split R-hat and bulk ESS, for each scale and for theta and phi.

    A row for many elements gives the R-hat that 95% of them stay under, the worst one, and their
    median ESS. `ess_within` adds up the chains' own ESS.
    """
    relevance = {f"relevance {name}": draws for name, draws in posterior.relevance.items()}
    named = {**posterior.scales, **relevance, "theta": posterior.theta, "phi": posterior.phi}
    rows = []
    for name, draws in named.items():
        r_hats, some = _r_hats(draws), _elements(draws, MOST_FOR_ESS)
        ess, within = _ess(some), sum(_ess(own[None]) for own in some)
        rows.append((name, _summary(r_hats), np.median(ess), np.median(within), r_hats.max()))
    return pd.DataFrame(rows, columns=["parameter", "r_hat", "ess", "ess_within", "worst_r_hat"])


def diagnose(
    posterior: Posterior, starts: pd.DataFrame, shortcut: str, convergence: pd.DataFrame
) -> tuple[dict[str, Any], list[str]]:
    """A flat record of figures, and a note on each thing that the user should know."""
    depth = posterior.sampler.get("tree_depth")
    route = (
        f"one mode from the search, refined by ADVI, then {posterior.theta.shape[1]} draws of "
        f"{'HMC on the split' if depth is None else 'NUTS on the exact'} likelihood in each start"
    )
    is_relevance = convergence["parameter"].str.startswith("relevance ")
    judged, unsettled = convergence[~is_relevance], convergence["r_hat"] >= CONVERGED_R_HAT
    figures: dict[str, Any] = {
        "route": f"{route}; {shortcut}" if shortcut else route,
        "converged": bool(starts["converged"].all()),
        "highest_r_hat": round(float(judged["r_hat"].max()), 3),
        "worst_r_hat": round(float(judged["worst_r_hat"].max()), 3),
        "lowest_ess": round(judged["ess"].min()),
        "divergences": int(starts["divergences"].sum()),
        "agreement": round(float(starts["agreement"].mean()), 3),
    }
    if depth is not None:
        figures["share_at_max_tree_depth"] = round(float((depth >= MAX_TREE_DEPTH).mean()), 3)
    notes = []
    if not figures["converged"]:
        names = ", ".join(convergence.loc[unsettled & ~is_relevance, "parameter"])
        notes.append(
            f"The starts still disagree about {names or 'the posterior'}, so trust those intervals "
            "less. Try a lower -K, or --backend nuts."
        )
    if count := (unsettled & is_relevance).sum():
        notes.append(f"R-hat is {CONVERGED_R_HAT} or more for {count} rows of relevance.csv.")
    if figures["divergences"] > TOLERABLE_DIVERGENCES * posterior.sampler["diverging"].size:
        notes.append(
            f"{figures['divergences']} draws diverged, so the intervals may be too narrow."
        )
    return figures, notes


def _summary(r_hats: Floats) -> float:
    return float(np.quantile(r_hats, SHARE_OF_ELEMENTS))


def _r_hats(draws: Floats) -> Floats:
    """A single start is judged by its quarters. A constant, as theta is when K is 1, gets 1."""
    some = _elements(draws, MOST_CHECKED)
    if len(some) == 1:
        some = some[0, some.shape[1] % 2 :].reshape(2, -1, some.shape[-1])
    half = some.shape[1] // 2
    halves = np.concatenate([some[:, :half], some[:, -half:]]).transpose(2, 0, 1)
    folded = abs(halves - np.median(halves, axis=(1, 2), keepdims=True))
    return np.maximum(_of_ranks(halves), _of_ranks(folded))


def _of_ranks(chains: Floats) -> Floats:
    """Vehtari et al. (2021), as in ArviZ, which takes ten times as long over many elements."""
    elements, count, length = chains.shape
    ranks = rankdata(chains.reshape(elements, -1), axis=1).reshape(chains.shape)
    scores = ndtri((ranks - 3 / 8) / (count * length + 1 / 4))
    within, between = (
        scores.var(axis=2, ddof=1).mean(axis=1),
        scores.mean(axis=2).var(axis=1, ddof=1),
    )
    return np.sqrt((length - 1) / length + (between + 1e-12 / length) / (within + 1e-12))


def _elements(draws: Floats, most: int) -> Floats:
    """Chain by draw by element, for at most so many evenly spaced elements."""
    flat = draws.reshape(*draws.shape[:2], -1)
    return flat[..., np.unique(np.linspace(0, flat.shape[-1] - 1, most).astype(int))].astype(float)


def _ess(draws: Floats) -> Floats:
    from arviz_stats.base import array_stats

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)
        return array_stats.ess(draws, chain_axis=0, draw_axis=1)

"""Whether languages that lie close together have a similar make-up (the paper's section 6.1)."""

from collections import defaultdict
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from geopy import Point
from geopy.distance import great_circle
from scipy.spatial.distance import squareform
from scipy.special import entr
from scipy.stats import binomtest, rankdata

from soundshift.arrays import Floats
from soundshift.dialects.saved import INTERVAL, Fit
from soundshift.reporting.predictive import DRAWS
from soundshift.reporting.statistic import Statistic, from_draws

FEWEST_LANGUAGES = 4
PERMUTATIONS = 9_999
PERMUTATIONS_OF_MANY_LANGUAGES = 999
MANY_LANGUAGES = 150
NO_DIVERGENCE = 1e-12


class Geography(NamedTuple):
    statistics: list[Statistic]
    pairs: pd.DataFrame  # kilometres, divergence: a row per pair of languages


def check_geography(fit: Fit, seed: int) -> Geography:
    """Spearman's ρ between distance and divergence, over all starts and in each, and its test."""
    languages = fit.dataset.languages
    located = languages[["latitude", "longitude"]].notna().all(axis=1).to_numpy()
    coverage = f"{located.sum()} of {len(located)} languages have coordinates"
    if fit.posterior.theta.shape[-1] == 1:
        return _not_computed("with one component, every language has the same make-up")
    if len(located) < FEWEST_LANGUAGES:
        return _not_computed(f"it needs {FEWEST_LANGUAGES} languages; the fit has {len(located)}")
    if located.sum() < FEWEST_LANGUAGES:
        return _not_computed(
            f"{coverage} and it needs {FEWEST_LANGUAGES}; give them to `fit` with --languages"
        )
    kilometres = distances(languages[located])
    if np.ptp(kilometres) == 0:
        return _not_computed("all languages have the same coordinates")

    distance_ranks = _unit_ranks(kilometres)

    def spearman(divergence: Floats) -> float:
        return float(distance_ranks @ _unit_ranks(divergence))

    totals: dict[int, Floats] = defaultdict(lambda: np.zeros(len(kilometres)))
    rhos: dict[int, list[float]] = defaultdict(list)
    for draw in fit.posterior.thinned(DRAWS):
        divergence = divergences(draw.theta[located])
        totals[draw.start] += divergence
        rhos[draw.start].append(spearman(divergence))
    all_rhos = np.concatenate(list(rhos.values()))
    divergence = np.sum(list(totals.values()), axis=0) / len(all_rhos)
    if np.ptp(divergence) < NO_DIVERGENCE:
        return _not_computed("all pairs of languages differ equally in make-up")

    statistics = [
        from_draws(
            "geography_rho", all_rhos, spearman(divergence), "" if located.all() else coverage
        ),
        mantel_test(kilometres, divergence, seed),
        *(
            from_draws(f"geography_rho_start_{start + 1}", np.array(rhos[start]), spearman(total))
            for start, total in totals.items()
        ),
    ]
    return Geography(statistics, pd.DataFrame({"kilometres": kilometres, "divergence": divergence}))


def distances(languages: pd.DataFrame) -> Floats:
    """Great-circle kilometres for each pair of languages, in SciPy's condensed order."""
    places = map(Point, languages["latitude"], languages["longitude"], strict=True)
    measure = great_circle().measure
    return np.array([measure(here, there) for here, there in combinations(places, 2)])


def divergences(theta: Floats) -> Floats:
    """The Jensen-Shannon divergence, in nats, for each pair of rows, in the same order."""
    first, second = np.triu_indices(len(theta), k=1)
    own = entr(theta).sum(axis=1)
    return entr((theta[first] + theta[second]) / 2).sum(axis=1) - (own[first] + own[second]) / 2


def mantel_test(kilometres: Floats, divergence: Floats, seed: int) -> Statistic:
    """How often shuffling the languages over the map gives as high a ρ, with Monte Carlo error.

    Pairs that share a language are not independent, so Spearman's own p-value does not hold.
    """
    places, make_up = (squareform(_unit_ranks(pairs)) for pairs in (kilometres, divergence))
    shuffles = PERMUTATIONS if len(places) < MANY_LANGUAGES else PERMUTATIONS_OF_MANY_LANGUAGES
    observed = np.vdot(places, make_up) - 1e-9  # Ties count against the result.
    random = np.random.default_rng(seed)
    orders = (random.permutation(len(places)) for _ in range(shuffles))
    as_high = sum(np.vdot(places.take(o, 0).take(o, 1), make_up) >= observed for o in orders)
    p = binomtest(int(as_high) + 1, shuffles + 1)
    return Statistic("geography_mantel_p", p.statistic, *p.proportion_ci(INTERVAL[1] - INTERVAL[0]))


def _unit_ranks(values: Floats) -> Floats:
    """Ranks, centred and scaled so that the dot product of two is Spearman's ρ."""
    ranks = rankdata(values) - (len(values) + 1) / 2
    return ranks / (np.linalg.norm(ranks) or 1)


def _not_computed(reason: str) -> Geography:
    statistics = [Statistic(name, note=reason) for name in ("geography_rho", "geography_mantel_p")]
    return Geography(statistics, pd.DataFrame({"kilometres": [], "divergence": []}))

"""Corpora drawn from the models themselves, by the paper's dense equations, to test inference."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax

from soundshift.arrays import Floats
from soundshift.dialects.dataset import Dataset
from soundshift.dialects.matching import match
from soundshift.dialects.posterior import Posterior
from soundshift.dialects.terms.dimensions import CHANGE_AND_ENVIRONMENT, feature_codes


@dataclass(frozen=True, eq=False)
class Truth:
    theta: Floats  # language, component
    phi: Floats  # component, change

    def matched_to(self, posterior: Posterior) -> Truth:
        """The truth with its components in the order of a fit that has as many."""
        # A component that no language has is known only by its changes, so they count as much.
        fitted, true = (
            np.vstack([each.theta / len(each.theta), each.phi.T / each.phi[0].sum()])
            for each in (posterior.mean, self)
        )
        order = match(fitted, true)
        return Truth(self.theta[:, order], self.phi[order])


def covariance(changes: pd.DataFrame, model: str, scales: Mapping[str, Any]) -> Floats:
    """Sigma of appendix 8.2, for diagonal (`sigma`), bgp and ggp (`alpha`, `sigma`, `inv_rho`)."""
    noise = scales["sigma"] ** 2 * np.eye(len(changes))
    if model == "diagonal":
        return noise
    if model == "bgp":
        codes = [changes.groupby(list(part)).ngroup() for part in CHANGE_AND_ENVIRONMENT.values()]
    else:
        codes = [code for _, code in feature_codes(changes, CHANGE_AND_ENVIRONMENT).items()]
    distance = sum(
        inv_rho**2 * np.not_equal.outer(code.to_numpy(), code.to_numpy())
        for inv_rho, code in zip(scales["inv_rho"], codes, strict=True)
    )
    return scales["alpha"] ** 2 * np.exp(-distance / 2) + noise


def redraw(
    design: Dataset, sigma: Floats, K: int, seed: int, eta_scale: float = 10
) -> tuple[Dataset, Truth]:
    """The languages and contexts of `design`, with outcomes drawn under the covariance `sigma`."""
    random = np.random.default_rng(seed)
    theta = softmax(random.normal(0, eta_scale, (len(design.languages), K)), axis=1)
    weights = np.exp(random.standard_normal((K, len(sigma))) @ np.linalg.cholesky(sigma).T)
    phi = weights / design.context_totals(weights)

    component = (
        random.random(len(design.words)) > theta.cumsum(axis=1)[design.word_language, :-1].T
    ).sum(0)
    word = pd.Index(design.words["word_id"]).get_indexer(design.tokens["word_id"])
    context = design.change_context[design.tokens["change_id"] - 1]
    # Each context of each component owns one unit of the cumulative sum of phi.
    unit = component[word] * len(design.context_start) + context
    change = np.searchsorted(phi.cumsum(), unit + random.random(len(unit))) % len(sigma)
    tokens = design.tokens.assign(change_id=change + 1)
    changes = design.changes.assign(count=np.bincount(change, minlength=len(sigma)))
    return replace(design, tokens=tokens, changes=changes), Truth(theta, phi)

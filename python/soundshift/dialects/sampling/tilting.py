"""The full model's second stage: the likeliest effects, given the mean of the components' draws.

In one joint fit, each language's own effects would explain what sets it apart, and the components
would be left to sort words by other things. Fitted second, they leave the groups as they are.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import block_diag, csr_array
from scipy.special import softmax

from soundshift.cmdstan.data import Positions
from soundshift.cmdstan.runs import Program
from soundshift.dialects.dataset import SMALLEST_PROBABILITY, Dataset
from soundshift.dialects.evaluation.baselines import membership
from soundshift.dialects.posterior import Draw
from soundshift.dialects.terms.catalogue import EFFECTS_PROGRAM
from soundshift.dialects.terms.effects import (
    PHI_POWER,
    TOKEN_TERMS,
    Effects,
    Rows,
    groups_of,
    ragged,
)

LEAST_SHARE = 0.005  # A component that is less likely to have made a word is left out for it.
ITERATIONS = 100
DECIMALS = 2


def fit_effects(dataset: Dataset, mean: Draw, priors: Mapping[str, float]) -> Effects:
    groups = groups_of(dataset.languages, mean.theta)
    keys, data = stan_data(Rows(dataset, groups), mean, priors)
    raw = Program(EFFECTS_PROGRAM).optimum(data, ITERATIONS)["raw"]
    table = keys.assign(effect=(raw * data["posterior_sd"]).round(DECIMALS))
    return Effects(table[table["effect"] != 0].reset_index(drop=True), groups)


def stan_data(
    rows: Rows, mean: Draw, priors: Mapping[str, float]
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """What each effect stands for, and the data of `effects.stan`."""
    dataset, designs = rows.dataset, [rows.design(term) for term in TOKEN_TERMS]
    design = csr_array(block_diag([each.matrix for each in designs]))
    first_case = np.cumsum([0, *(each.matrix.shape[0] for each in designs[:-1])])
    row_case = np.array([each.row_case for each in designs]) + first_case[:, None]
    sds = [priors[f"{term.name}_sd"] for term in TOKEN_TERMS]
    prior_sd = np.repeat(sds, [len(each.keys) for each in designs])

    mean = replace(
        mean, phi=np.exp(dataset.log_softmax(PHI_POWER * np.log(mean.phi + SMALLEST_PROBABILITY)))
    )
    shares = softmax(mean.log_joint(dataset), axis=1)
    word, component = np.nonzero(shares >= LEAST_SHARE)
    tokens = dataset.word_tokens[word].tocoo()
    outcomes = np.bincount(rows.token)
    owner, rank = ragged(outcomes[tokens.col])
    row = (outcomes.cumsum() - outcomes)[tokens.col[owner]] + rank
    candidate = tokens.row[owner]
    phi = mean.phi[component[candidate], rows.change[row]]

    spread = np.bincount(row, shares[word, component][candidate] * phi * (1 - phi))
    curvature = design.T @ np.bincount(row_case.ravel(), np.tile(spread, len(designs)))
    return pd.concat([each.keys for each in designs], ignore_index=True), {
        "terms": len(designs),
        "effects": len(prior_sd),
        "N": len(rows.token),
        "cases": design.shape[0],
        "W": len(shares),
        "C": len(word),
        "T": tokens.nnz,
        "prior_sd": prior_sd,
        "posterior_sd": (curvature + prior_sd**-2) ** -0.5,
        "design": design,
        "row_case": Positions(row_case),
        "observed": rows.observed.astype(np.int8),
        "phi": csr_array((phi.astype(np.float32), (owner, row))),
        "tokens": membership(tokens.row, len(word)),
        "shares": csr_array(membership(word, len(shares)) * shares[word, component]),
    }

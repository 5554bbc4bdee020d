"""The sound changes that set each component apart from the others."""

import numpy as np
import pandas as pd

from soundshift.arrays import Floats, Ints
from soundshift.dialects.dataset import Dataset
from soundshift.dialects.posterior import Posterior
from soundshift.dialects.saved import INTERVAL
from soundshift.phonology.notation import rule

CHANGES_SHOWN = 15
CONTEXTS_PER_SHIFT = 2  # Or one law, in all its contexts, would fill the list.
EXAMPLES_SHOWN = 3
LEAST_TOKENS = 1.0


def distinctive_changes(dataset: Dataset, posterior: Posterior, words: Floats) -> pd.DataFrame:
    """Rank changes by the evidence, in nats, that their tokens give for a component.

    `words` holds P(component | word). A change is listed if its
    whole interval lies above its probability elsewhere, so noise gets no rows.
    """
    tokens = (dataset.counts.T @ words).T
    elsewhere = _probability_elsewhere(posterior.mean.phi, dataset.context_totals(tokens))
    examples = _Examples(dataset)
    tables = []
    for component in range(len(tokens)):
        draws = posterior.phi[:, :, component].reshape(-1, len(dataset.changes))
        probability = draws.mean(axis=0, dtype=float)
        candidates = dataset.changes.assign(
            probability=probability,
            elsewhere=elsewhere[component],
            tokens=tokens[component],
            score=tokens[component] * np.log((probability + 1e-9) / (elsewhere[component] + 1e-9)),
        )
        is_clearly_higher = (draws > elsewhere[component]).mean(axis=0) >= INTERVAL[1]
        best = _strongest(candidates[is_clearly_higher])
        change = best["change_id"].to_numpy() - 1
        lower, upper = np.quantile(draws[:, change].astype(float), INTERVAL, axis=0)
        columns = {
            "component": component + 1,
            "rank": np.arange(len(best)) + 1,
            "change_id": change + 1,
            "rule": rules_of(dataset, change),
            "probability": best["probability"],
            "lower": lower,
            "upper": upper,
            **best[["elsewhere", "tokens", "score"]],
            "examples": np.array(
                [examples.of(at, words[:, component]) for at in change], dtype=str
            ),
        }
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables, ignore_index=True).round(4)


def component_columns(probabilities: Floats) -> dict[str, Floats | Ints]:
    """Table columns for each word's likeliest component and its probability of every one."""
    rounded = probabilities.round(4)
    return {
        "component": probabilities.argmax(axis=1) + 1,
        "probability": rounded.max(axis=1),
        **{f"component_{at}": column for at, column in enumerate(rounded.T, start=1)},
    }


def rules_of(dataset: Dataset, changes: Ints) -> np.ndarray:
    """These changes in the usual notation."""
    distinct, place = np.unique(changes, return_inverse=True)
    parts = dataset.changes[["left", "source", "right", "outcome"]].to_numpy()[distinct]
    return np.array([rule(*change) for change in parts], dtype=str)[place]


def _probability_elsewhere(phi: Floats, uses: Floats) -> Floats:
    """Each change's probability in the other components, weighted by their use of its context."""
    others = 1 - np.eye(len(phi))
    weights = uses + 1e-6
    return (others @ (weights * phi)) / (others @ weights) if len(phi) > 1 else phi + np.nan


def _strongest(candidates: pd.DataFrame) -> pd.DataFrame:
    distinctive = candidates[candidates["tokens"] >= LEAST_TOKENS]
    ranked = distinctive.sort_values("score", ascending=False, kind="stable")
    return ranked.groupby(["source", "outcome"]).head(CONTEXTS_PER_SHIFT).head(CHANGES_SHOWN)


class _Examples:
    """Finds the words that show a change and are most surely of a component."""

    def __init__(self, dataset: Dataset) -> None:
        self._showing = dataset.counts.tocsc()
        self._language = dataset.languages["name"].to_numpy()[dataset.word_language]
        self._etymon = dataset.words["etymon"].to_numpy()
        self._reflex = dataset.words["reflex"].to_numpy()

    def of(self, change: int, certainty: Floats) -> str:
        words = self._showing.indices[slice(*self._showing.indptr[change : change + 2])]
        words = words[certainty[words] >= certainty[words].max() / 2]
        by_etymon: dict[str, str] = {}
        for at in words[np.argsort(-certainty[words], kind="stable")]:
            text = f"{self._language[at]}: {self._etymon[at]} > {self._reflex[at]}"
            by_etymon.setdefault(self._etymon[at], text)
            if len(by_etymon) == EXAMPLES_SHOWN:
                break
        return "; ".join(by_etymon.values())

"""Posterior predictive checks (the paper's section 6.3), and the loss on held-out words."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtri

from soundshift.dialects.dataset import Dataset
from soundshift.dialects.evaluation.baselines import pooled_log_lik, strong_log_lik
from soundshift.dialects.evaluation.verdict import Judge
from soundshift.dialects.posterior import Draw
from soundshift.dialects.saved import INTERVAL, Fit
from soundshift.reporting.statistic import Statistic, from_draws

DRAWS = 100  # As in the paper.


class Predictive(NamedTuple):
    statistics: list[Statistic]
    draws: pd.DataFrame  # entropy, accuracy


def check_predictions(fit: Fit) -> Predictive:
    """Entropy and accuracy on the words that were fitted; losses on those that were not."""
    held_out = fit.dataset.words["word_id"].isin(fit.heldout["word_id"]).to_numpy()
    fitted = fit.fitted
    draws = pd.DataFrame(
        [
            (_entropy(draw, fitted), _accuracy(draw, fitted))
            for draw in fit.posterior.thinned(DRAWS)
        ],
        columns=["entropy", "accuracy"],
    )
    entropy = from_draws("entropy", draws["entropy"].to_numpy())
    if fit.posterior.theta.shape[-1] == 1:
        entropy = Statistic("entropy", note="with one component, no word's label is in doubt")
        draws["entropy"] = np.nan
    statistics = [
        entropy,
        from_draws("accuracy", draws["accuracy"].to_numpy()),
        _pooled_accuracy(fitted),
    ]
    if held_out.any():
        statistics += _losses(fit, fitted, fit.dataset.with_words(np.flatnonzero(held_out)))
    return Predictive(statistics, draws)


def _entropy(draw: Draw, dataset: Dataset) -> float:
    """The entropy of a word's component (equation 4), averaged over words."""
    joint = np.ascontiguousarray(draw.log_joint(dataset).T)  # NumPy is slow along a short axis.
    joint -= joint.max(axis=0)
    total = (weights := np.exp(joint)).sum(axis=0)
    return (np.log(total) - np.einsum("kw,kw->w", weights, joint) / total).mean()


def _accuracy(draw: Draw, dataset: Dataset) -> float:
    """The share of a word's outcomes that the draw regenerates, averaged over words.

    The paper simulates a component and then the outcomes. This is that simulation's exact mean.
    """
    hits = dataset.word_tokens @ draw.token_probabilities(dataset)
    by_word = np.einsum("wk,wk->w", hits, draw.theta[dataset.word_language])
    return (by_word / np.bincount(dataset.token_word)).mean()


def _pooled_accuracy(dataset: Dataset) -> Statistic:
    """The accuracy of one count table for all languages: the mark that components must beat."""
    counts = dataset.counts.sum(axis=0)
    table = counts / np.maximum(dataset.context_totals(counts), 1)
    by_word = dataset.counts @ table / dataset.counts.sum(axis=1)
    return _estimate("accuracy_pooled_counts", by_word.mean(), by_word.std() / len(by_word) ** 0.5)


def _losses(fit: Fit, train: Dataset, test: Dataset) -> list[Statistic]:
    judge, strong = Judge(test), strong_log_lik(train, test)
    model = fit.heldout.set_index("word_id")["log_lik"].loc[test.words["word_id"]].to_numpy()
    to_beat, excess = judge.loss(strong), judge.excess(model, over=strong)
    return [
        _estimate("heldout_loss", *judge.loss(model)),
        _estimate("heldout_loss_pooled_counts", *judge.loss(pooled_log_lik(train, test))),
        _estimate("heldout_loss_strong_counts", *to_beat),
        _estimate(
            "heldout_loss_ratio", 1 + excess.value / to_beat.value, excess.se / to_beat.value
        ),
    ]


def _estimate(name: str, value: float, standard_error: float) -> Statistic:
    return Statistic(name, value, *(value + ndtri(INTERVAL) * standard_error))

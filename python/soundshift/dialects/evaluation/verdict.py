"""From held-out scores to a table with paired standard errors, and what it says in plain words."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from soundshift.arrays import Floats, Ints
from soundshift.dialects.dataset import Dataset

CLEAR = 2  # Standard errors from which a difference is called one.


class Candidate(NamedTuple):
    """A row of the comparison. A count baseline has no K."""

    model: str
    K: int | None = None

    def __str__(self) -> str:
        return f"--model {self.model} -K {self.K}"


POOLED, STRONG = Candidate("pooled counts"), Candidate("strong counts")
Scores = Mapping[Candidate, Floats]  # Each word's log probability when it was held out.


class Loss(NamedTuple):
    """Nats per token."""

    value: float
    se: float

    @property
    def is_clearly_positive(self) -> bool:
        return self.value > CLEAR * self.se

    def __str__(self) -> str:
        return f"{abs(self.value):.4f} ± {self.se:.4f}"


class Judge:
    """Turns scores of words into losses.

    Reflexes of one etymon succeed or fail together, and so do the words of one fold, whose fit may
    be in a poor mode. A standard error is the larger of those that the two groupings give.
    """

    def __init__(self, dataset: Dataset, fold: Ints | None = None) -> None:
        etymon = pd.factorize(dataset.words["etymon"])[0]
        self._groupings = [etymon] if fold is None else [etymon, fold]
        self._tokens = dataset.counts.sum(axis=1)

    def loss(self, log_lik: Floats) -> Loss:
        """The mean loss, with the cluster-robust standard error of a ratio of sums."""
        value = -log_lik.sum() / self._tokens.sum()
        residuals = (np.bincount(each, log_lik + value * self._tokens) for each in self._groupings)
        spread = max((sums**2).sum() * len(sums) / max(len(sums) - 1, 1) for sums in residuals)
        # Adding zero turns -0.0 into 0.0.
        return Loss(float(value) + 0.0, float(np.sqrt(spread) / self._tokens.sum()))

    def excess(self, log_lik: Floats, over: Floats) -> Loss:
        """How much higher the first loss is, paired word by word."""
        return self.loss(log_lik - over)

    def best(self, scores: Scores) -> Candidate:
        return max((row for row in scores if row.K), key=lambda row: scores[row].sum())

    def choose(self, scores: Scores) -> Candidate:
        """Of the models not clearly worse than the best, the one with fewest components."""
        best = scores[self.best(scores)]
        gaps = {row: self.excess(scores[row], over=best) for row in scores if row.K}
        close = [row for row, gap in gaps.items() if not gap.is_clearly_positive]
        return min(close, key=lambda row: (row.K, gaps[row].value))

    def table(self, scores: Scores, against: Floats, chosen: Candidate | None) -> pd.DataFrame:
        rows = [
            (*row, *self.loss(own), row == chosen, *self.excess(own, over=against))
            for row, own in scores.items()
        ]
        columns = ["model", "K", "loss", "se", "recommended", "difference", "difference_se"]
        return pd.DataFrame(rows, columns=columns).astype({"K": "Int64"})

    def recommendation(self, scores: Scores) -> str:
        chosen, best = self.choose(scores), self.best(scores)
        sentences = [
            f"Use {chosen}: it predicts held-out words best."
            if chosen == best
            else f"Use {chosen}: it is not clearly worse than the best ({best}), "
            "with fewer components."
        ]
        ahead = self.excess(scores[STRONG], over=scores[chosen])
        if ahead.is_clearly_positive:
            sentences.append(f"It beats the strong count table by {ahead} nats a token.")
        elif self.excess(scores[chosen], over=scores[STRONG]).is_clearly_positive:
            sentences.append(
                f"The strong count table still predicts better, by {ahead} nats a token, so the "
                "languages differ in ways that these components miss."
            )
        else:
            sentences.append("It predicts about as well as the strong count table.")
        tried = {row.K for row in scores if row.K}
        if len(tried) > 1 and max(tried) == chosen.K:
            sentences.append("This is the largest K tried, so a larger one may do better.")
        return " ".join(sentences)

    def null_check(self, real: Scores, shuffled: Scores) -> str:
        """Fits to shuffled labels vary by luck, so the count table, which has none, must agree."""
        chosen = self.choose(real)
        rise, in_counts = (self.excess(shuffled[row], over=real[row]) for row in (chosen, STRONG))
        losses = " against ".join(f"{self.loss(of[chosen]).value:.4f}" for of in (shuffled, real))
        if rise.is_clearly_positive and in_counts.is_clearly_positive:
            return (
                f"With language labels shuffled its loss is {losses}, higher by {rise}: the "
                "components reflect real differences between the languages."
            )
        return (
            f"With language labels shuffled its loss is {losses}, which is no clear evidence that "
            "the labels matter: do not read these components as dialect groups."
        )

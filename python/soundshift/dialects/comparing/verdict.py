"""From held-out scores to a table with paired standard errors, and what it says in plain words."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from soundshift.arrays import Floats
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
    """Turns scores of words into losses. Reflexes of one etymon count as one observation."""

    def __init__(self, dataset: Dataset) -> None:
        self._etymon = pd.factorize(dataset.words["etymon"])[0]
        self._tokens = np.bincount(self._etymon, dataset.counts.sum(axis=1))

    def loss(self, log_lik: Floats) -> Loss:
        """The mean loss, with the cluster-robust standard error of a ratio of sums."""
        nats, tokens = -np.bincount(self._etymon, log_lik), self._tokens
        value = nats.sum() / tokens.sum()
        spread = ((nats - value * tokens) ** 2).sum() * len(tokens) / max(len(tokens) - 1, 1)
        return Loss(float(value) + 0.0, float(np.sqrt(spread) / tokens.sum()))

    def excess(self, log_lik: Floats, over: Floats) -> Loss:
        """How much higher the first loss is, paired word by word."""
        return self.loss(log_lik - over)

    def best(self, scores: Scores) -> Candidate:
        return max((row for row in scores if row.K), key=lambda row: scores[row].sum())

    def choose(self, scores: Scores) -> Candidate:
        """Of the models within one standard error of the best, the one with fewest components."""
        best = scores[self.best(scores)]
        gaps = {row: self.excess(scores[row], over=best) for row in scores if row.K}
        close = [row for row, gap in gaps.items() if gap.value <= gap.se]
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
            else f"Use {chosen}: it is within one standard error of the best ({best}), "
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

    def null_check(self, real: Floats, shuffled: Floats) -> str:
        rise = self.excess(shuffled, over=real)
        losses = f"{self.loss(shuffled).value:.4f} against {self.loss(real).value:.4f}"
        if rise.is_clearly_positive:
            return (
                f"With language labels shuffled its loss is {losses}, higher by {rise}: the "
                "components reflect real differences between the languages."
            )
        return (
            f"With language labels shuffled its loss is not clearly higher ({losses}): do not "
            "read these components as dialect groups."
        )

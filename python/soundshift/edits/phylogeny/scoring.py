"""The held-out likelihood of a tree.

A wrong tree can fit the words that it was trained on, by repeating a shared change on several
edges. It pays for that on other words. So each half of the sets is scored by a model trained on
the other half.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from soundshift.arrays import Floats
from soundshift.edits.evolution.training import ROUNDS, Learner
from soundshift.edits.lexicon import Lexicon
from soundshift.inputs.tree import Tree
from soundshift.processes import in_parallel


class Effort(NamedTuple):
    runs: int
    rounds: int
    draws: int


THOROUGH = Effort(runs=4, rounds=ROUNDS, draws=8)
QUICK = Effort(runs=1, rounds=5, draws=5)


def score_trees(
    trees: Sequence[Tree],
    lexicon: Lexicon,
    learner: Learner,
    effort: Effort,
    seed: int,
    advance: Callable[[float], None] = lambda _: None,
) -> Floats:
    """Tree × run × set: log likelihoods. Runs differ in their random numbers alone."""
    half = np.arange(len(lexicon.forms)) % 2
    seeds = np.random.SeedSequence(seed).generate_state(effort.runs).tolist()
    scores = np.empty((len(trees), effort.runs, len(half)))

    def job(place: tuple[int, ...]) -> None:
        k, run, fold = place
        forms, parents = lexicon.arranged(trees[k].names), np.array(trees[k].parents)
        evolution = learner.train(forms[half != fold], parents, seeds[run], effort.rounds)
        scores[k, run, half == fold] = evolution.log_likelihoods(forms[half == fold], effort.draws)
        advance(1 / (2 * effort.runs))

    in_parallel(job, list(np.ndindex(len(trees), effort.runs, 2)))
    return scores


def clearest_gain(scores: Floats, errors: float = 1.0) -> tuple[int, float]:
    """The best tree and its gain over the first, once each gain has lost some standard errors."""
    gains = (scores - scores[0]).mean(axis=1)
    margins = gains.sum(axis=1) - errors * gains.std(axis=1) * np.sqrt(gains.shape[1])
    return int(margins.argmax()), float(margins.max())

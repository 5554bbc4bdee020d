"""Monte Carlo EM, and the questions that a trained model answers."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from soundshift.arrays import Floats, Ints
from soundshift.edits.slides.estimating import Estimator
from soundshift.edits.slides.marginal import sum_out
from soundshift.edits.slides.model import Model
from soundshift.edits.slides.parsimony import start
from soundshift.edits.slides.sampler import SET, Histories, new_scratch, resample
from soundshift.phonology.inventory import Inventory
from soundshift.processes import in_parallel

ROUNDS = 10
SWEEPS = 2
BURN_IN = 6
GUESSING_DRAWS, SCORING_DRAWS = 40, 8
ENOUGH_ROOTS = 30
WORDS_PER_JOB = 2000


def train(forms: Ints, parents: Ints, alphabet: Inventory, scores: Floats, seed: int) -> Evolution:
    """Fit one tree. `forms` is set × node × position, with empty words where none is known."""
    counts = np.bincount(forms[forms > 0], minlength=len(alphabet)) + 0.01
    counts[0] = 0
    estimator = Estimator(alphabet, counts / counts.sum())
    histories = start(forms[(forms[:, :, 0] > 0).sum(axis=1) > 1], parents, scores, seed)
    # Guessed root words would teach the root the sounds of its descendants.
    known = ~histories.hidden[:, 0]
    roots = known if known.sum() >= ENOUGH_ROOTS else slice(None)
    model = estimator.estimate(parents, np.zeros((0, 6), np.int32), histories.forms[roots, 0])
    for turn in range(ROUNDS):
        # The first edits are those of the parsimonious words, before the prior can blur them.
        state = histories if turn else histories._replace(hidden=histories.hidden & False)
        edits = _edits(model, state, SWEEPS if turn else 1)
        model = estimator.estimate(parents, edits, histories.forms[roots, 0])
    return Evolution(model, scores, seed)


@dataclass(frozen=True, eq=False)
class Evolution:
    model: Model
    scores: Floats
    seed: int

    def log_likelihoods(self, forms: Ints) -> Floats:
        return self._sum_out(forms, 0, SCORING_DRAWS, BURN_IN)[2]

    def candidates(self, forms: Ints, node: int) -> tuple[Ints, Floats]:
        """Set × candidate: words for a node, and their log posterior probabilities."""
        words, joint, total = self._sum_out(forms, node, GUESSING_DRAWS, 2 * GUESSING_DRAWS)
        return words, joint - total[:, None]

    def likeliest_history(self, forms: Ints) -> Ints:
        """`forms`, with words for the unseen nodes above them."""
        histories = self._warmed(forms, BURN_IN)
        _edits(self.model.sharpened(), histories, BURN_IN)
        return histories.forms

    def _warmed(self, forms: Ints, sweeps: int) -> Histories:
        histories = start(forms, self.model.parents, self.scores, self.seed)
        _edits(self.model, histories, sweeps)
        return histories

    def _sum_out(
        self, forms: Ints, node: int, draws: int, burn_in: int
    ) -> tuple[Ints, Floats, Floats]:
        words = np.zeros((len(forms), draws, forms.shape[2]), np.int32)

        def job(part: Histories, sets: slice) -> tuple[Floats, Floats]:
            space = new_scratch(self.model, forms.shape[2])
            return sum_out(self.model, part, node, draws, words[sets], space)

        parts = _in_parts(self._warmed(forms, burn_in), job)
        joint, total = zip(*parts, strict=True)
        return words, np.concatenate(joint), np.concatenate(total)


def _edits(model: Model, histories: Histories, sweeps: int) -> Ints:
    def job(part: Histories, sets: slice) -> Ints:
        edits = resample(model, part, sweeps, new_scratch(model, part.forms.shape[2])).copy()
        edits[:, SET] += sets.start
        return edits

    return np.concatenate(_in_parts(histories, job))


def _in_parts[Result](
    histories: Histories, job: Callable[[Histories, slice], Result]
) -> list[Result]:
    sets, nodes = histories.used.shape
    size = max(WORDS_PER_JOB // nodes, 1)
    parts = [slice(first, first + size) for first in range(0, max(sets, 1), size)]
    return in_parallel(lambda part: job(Histories._make(a[part] for a in histories), part), parts)

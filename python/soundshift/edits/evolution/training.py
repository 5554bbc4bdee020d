"""Monte Carlo EM, and the questions that a trained model answers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from soundshift.alignment.multiple import learn_scores
from soundshift.arrays import Floats, Ints
from soundshift.edits.evolution.estimating import Estimator
from soundshift.edits.evolution.marginal import sum_out
from soundshift.edits.evolution.model import Model
from soundshift.edits.evolution.parsimony import start
from soundshift.edits.evolution.sampler import SET, Histories, new_scratch, resample
from soundshift.phonology.inventory import Inventory
from soundshift.processes import in_parallel

ROUNDS = 10
SWEEPS = 2
BURN_IN = 6
GUESSING_DRAWS, WEIGHING_DRAWS = 40, 10
ENOUGH_ROOTS = 30
WORDS_PER_JOB = 2000
Result = TypeVar("Result")


class Learner:
    """What all trees for one family share. `forms` is set × language × position."""

    def __init__(self, alphabet: Inventory, forms: Ints, log_linear: bool = True) -> None:
        counts = np.bincount(forms[forms > 0], minlength=len(alphabet)) + 0.5
        counts[0] = 0
        self.estimator = Estimator(alphabet, counts / counts.sum(), log_linear)
        self.scores = learn_scores(forms, alphabet)

    def train(
        self,
        forms: Ints,
        parents: Ints,
        seed: int,
        rounds: int = ROUNDS,
        advance: Callable[[], None] = lambda: None,
    ) -> Evolution:
        """Fit one tree. `forms` is set × node × position, with empty words where none is known."""
        histories = start(forms[(forms[:, :, 0] > 0).sum(axis=1) > 1], parents, self.scores, seed)
        # Guessed root words would teach the root the sounds of its descendants.
        known = ~histories.hidden[:, 0]
        roots = known if known.sum() >= ENOUGH_ROOTS else slice(None)
        edits: Ints = np.zeros((0, 6), np.int32)
        model = self.estimator.estimate(parents, edits, histories.forms[roots, 0])
        for turn in range(rounds):
            # The first edits are those of the parsimonious words, before the prior can blur them.
            state = histories if turn else histories._replace(hidden=histories.hidden & False)
            edits = _edits(model, state, SWEEPS if turn else 1)
            model = self.estimator.estimate(parents, edits, histories.forms[roots, 0])
            advance()
        return Evolution(model, edits, histories, self.scores, seed)


@dataclass(frozen=True, eq=False)
class Evolution:
    """A trained model, with the edits and words of its last E step."""

    model: Model
    edits: Ints
    histories: Histories
    scores: Floats
    seed: int

    def log_likelihoods(self, forms: Ints, draws: int) -> Floats:
        words = np.zeros((len(forms), draws, forms.shape[2]), np.int32)
        return self._sum_out(forms, 0, draws, words, False, BURN_IN)[1]

    def candidates(self, forms: Ints, node: int) -> tuple[Ints, Floats]:
        """Set × candidate: words for a node, and their log posterior probabilities."""
        words = np.zeros((len(forms), GUESSING_DRAWS, forms.shape[2]), np.int32)
        joint, total = self._sum_out(forms, node, GUESSING_DRAWS, words, False, 2 * GUESSING_DRAWS)
        return words, joint - total[:, None]

    def weigh(self, forms: Ints, node: int, words: Ints) -> Floats:
        """Set × candidate: the log joint probability of each set with each of `words` at `node`."""
        return self._sum_out(forms, node, WEIGHING_DRAWS, words, True, BURN_IN)[0]

    def likeliest_history(self, forms: Ints) -> tuple[Histories, Ints]:
        """Words for the unseen nodes, and the edits between them."""
        histories = self._warmed(forms, BURN_IN)
        return histories, _edits(self.model.sharpened(), histories, BURN_IN)

    def _warmed(self, forms: Ints, sweeps: int) -> Histories:
        histories = start(forms, self.model.parents, self.scores, self.seed)
        _edits(self.model, histories, sweeps)
        return histories

    def _sum_out(
        self, forms: Ints, node: int, draws: int, words: Ints, given: bool, burn_in: int
    ) -> tuple[Floats, Floats]:
        def job(part: Histories, sets: slice) -> tuple[Floats, Floats]:
            space = new_scratch(self.model, forms.shape[2])
            return sum_out(self.model, part, node, draws, words[sets], given, space)

        parts = _in_parts(self._warmed(forms, burn_in), job)
        joint, total = zip(*parts, strict=True)
        return np.concatenate(joint), np.concatenate(total)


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

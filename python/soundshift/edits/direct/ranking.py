"""Candidates for a language's missing words, ranked by a product of four models.

1. A network writes the word from its aligned cognates. Its beam supplies the candidates.
2. For each near relative, a network writes the relative's word from the candidate.
3. An n-gram model knows what the language's words look like.
4. The model on the tree gives the probability of the whole cognate set.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import log_softmax, logsumexp

from soundshift.alignment.multiple import align
from soundshift.arrays import Bools, Floats, Ints
from soundshift.edits.direct import ngrams
from soundshift.edits.direct.learning import Evidence, Writer
from soundshift.phonology.inventory import Inventory
from soundshift.processes import in_parallel

CANDIDATES = 24
RELATIVES = 24
CHECKING_RELATIVES = 8
# Chosen on validation items cut from the training parts of fourteen families.
WEIGHTS = {"forward": 0.35, "backward": 0.5, "ngrams": 0.22, "tree": 0.06}
# One irregular relative may hold no more than this against a candidate, in nats.
OBJECTION = 7.0


class Ranker:
    """`forms` is set × language × position: the target first, then its relatives, nearest first."""

    def __init__(self, forms: Ints, alphabet: Inventory, scores: Floats, seed: int) -> None:
        self._alphabet, self._scores = alphabet, scores
        self._words = np.ascontiguousarray(forms[:, 0])
        self._relatives = Evidence.of(align(forms[:, 1 : 1 + RELATIVES], scores), alphabet)
        self._own = Evidence.of(align(forms[:, :1], scores), alphabet)

        def train(language: int) -> Writer:
            words = np.ascontiguousarray(forms[:, language])
            if language:
                return Writer(self._own, words, alphabet, epochs=5, rate=0.25, seed=seed)
            return Writer(self._relatives, words, alphabet, epochs=10, rate=0.15, seed=seed)

        languages = range(min(forms.shape[1], 1 + CHECKING_RELATIVES))
        self._forward, *self._backward = in_parallel(train, languages)

    def rank(self, forms: Ints, by_tree: Callable[[Ints], Floats]) -> tuple[Ints, Floats]:
        """Set × candidate: the words, and their log probabilities."""
        words, opinions = self._opinions(forms)
        opinions["tree"] = by_tree(words)
        score = np.sum([weight * opinions[name] for name, weight in WEIGHTS.items()], axis=0)
        relatives = (forms[:, 1:, 0] > 0).sum(axis=1, keepdims=True)
        return words, _calibrated(score, opinions["forward"], relatives)

    def _opinions(self, forms: Ints) -> tuple[Ints, dict[str, Floats]]:
        evidence = self._like(self._relatives, forms[:, 1 : 1 + RELATIVES])
        words = self._forward.likeliest(evidence, CANDIDATES, forms.shape[2])
        found = words[:, :, 0] > 0
        sets, listed = np.flatnonzero(found) // CANDIDATES, words[found]
        candidates = self._like(self._own, listed[:, None])

        def objections(k: int) -> Floats:
            theirs = forms[sets, k + 1]
            items = np.flatnonzero(theirs[:, 0])
            fit = np.zeros(len(sets))
            fit[items] = self._backward[k].log_probabilities(candidates, items, theirs[items])
            table = _spread(fit, found)
            return np.maximum(table - table.max(axis=1, keepdims=True), -OBJECTION)

        count = len(self._backward)
        say = (forms[:, 1 : 1 + count, 0] > 0) / np.sqrt(np.arange(1, count + 1))
        say /= np.sqrt(np.maximum(say.sum(axis=1, keepdims=True), 1e-9))
        return words, {
            "forward": _spread(self._forward.log_probabilities(evidence, sets, listed), found),
            "backward": np.einsum("sl,lsc->sc", say, in_parallel(objections, range(count))),
            "ngrams": _spread(ngrams.log_probabilities(self._words, listed), found),
        }

    def _like(self, known: Evidence, forms: Ints) -> Evidence:
        return Evidence.of(align(forms, self._scores), self._alphabet, known.vocabulary)


def _calibrated(score: Floats, forward: Floats, relatives: Ints) -> Floats:
    """Log probabilities, with constants fitted to the validation items. The order stays.

    Many relatives make the models too sure, and the true word lies outside the beam more often
    than the forward network expects.
    """
    missed = np.expm1(-np.minimum(logsumexp(forward, axis=1, keepdims=True), 0))
    return log_softmax(1.36 * relatives**-0.14 * score, axis=1) - np.log1p(missed**0.58)


def _spread(values: Floats, found: Bools) -> Floats:
    table = np.full(found.shape, -np.inf)
    table[found] = values
    return table

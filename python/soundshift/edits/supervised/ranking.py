"""Candidates for a language's missing words, ranked by a product of four models.

1. A network writes the word from its aligned cognates. Its beam supplies the candidates.
2. For each near relative, a network writes the relative's word from the candidate.
3. An n-gram model knows what the language's words look like.
4. The model on the tree has candidates of its own, and favours what is close to them.

The first three learn from the language's known words alone. While those are few, the network starts
from the reconstruction made without them, and the last model has most of the say.
"""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist
from scipy.special import log_softmax, logsumexp

from soundshift.alignment.distances import as_text
from soundshift.alignment.multiple import align
from soundshift.arrays import Bools, Floats, Ints
from soundshift.edits.supervised import ngrams
from soundshift.edits.supervised.learning import Evidence, Writer
from soundshift.phonology.inventory import Inventory
from soundshift.processes import in_parallel

CANDIDATES = 24
RELATIVES = 24
CHECKING_RELATIVES = 8
# Chosen on validation items cut from the training parts of fourteen families.
WEIGHTS = {"forward": 0.35, "backward": 0.5, "ngrams": 0.22, "tree": 0.06}
# One irregular relative may hold no more than this against a candidate, in nats.
OBJECTION = 7.0
UNTAUGHT_WEIGHTS = {"forward": 0.5, "tree": 0.5}
HALF_TAUGHT = 30
GUIDE = 1.0
EPOCHS, RATE = 10, 0.15
NEIGHBOURS, STRAY_EDIT = 8, 3.0
DUMP = None


class Ranker:
    """`forms` is set × language × position: the target first, then its relatives, nearest first.

    With `guide`, the first relative is the reconstruction, and has those sounds.
    """

    def __init__(
        self, forms: Ints, alphabet: Inventory, scores: Floats, guide: Sequence[int], seed: int
    ) -> None:
        self._alphabet, self._scores, self._first = alphabet, scores, 1 + bool(guide)
        self._words = np.ascontiguousarray(forms[:, 0])
        self._relatives = Evidence.of(align(forms[:, 1 : 1 + RELATIVES], scores), alphabet)
        self._own = Evidence.of(align(forms[:, :1], scores), alphabet)
        self._taught = len(forms) / (len(forms) + HALF_TAUGHT)

        def train(language: int) -> Writer:
            words = np.ascontiguousarray(forms[:, language])
            if language:
                return Writer(self._own, words, alphabet, epochs=5, rate=0.25, seed=seed)
            trust = GUIDE * (1 - self._taught) * bool(guide)
            return Writer(self._relatives, words, alphabet, EPOCHS, RATE, seed, trust, guide)

        languages = [0, *range(self._first, forms.shape[1])[:CHECKING_RELATIVES]]
        self._forward, *self._backward = in_parallel(train, languages)

    def rank(self, forms: Ints, by_tree: Ints, chances: Floats) -> tuple[Ints, Floats]:
        """Set × candidate: the words, and their log probabilities."""
        words, opinions = self._opinions(forms)
        opinions["tree"] = _closeness(words, by_tree, chances)
        relatives = (forms[:, self._first :, 0] > 0).sum(axis=1, keepdims=True)
        if DUMP is not None:
            DUMP.append((words, dict(opinions), relatives, self._taught))
        weights = {name: weight * self._taught for name, weight in WEIGHTS.items()}
        for name, weight in UNTAUGHT_WEIGHTS.items():
            weights[name] += weight * (1 - self._taught)
        score = np.sum([weight * opinions[name] for name, weight in weights.items()], axis=0)
        return words, _calibrated(score, opinions["forward"], relatives)

    def _opinions(self, forms: Ints) -> tuple[Ints, dict[str, Floats]]:
        evidence = self._like(self._relatives, forms[:, 1 : 1 + RELATIVES])
        words = self._forward.likeliest(evidence, CANDIDATES, forms.shape[2])
        found = words[:, :, 0] > 0
        sets, listed = np.flatnonzero(found) // CANDIDATES, words[found]
        candidates = self._like(self._own, listed[:, None])

        def objections(k: int) -> Floats:
            theirs = forms[sets, k + self._first]
            items = np.flatnonzero(theirs[:, 0])
            fit = np.zeros(len(sets))
            fit[items] = self._backward[k].log_probabilities(candidates, items, theirs[items])
            table = _spread(fit, found)
            return np.maximum(table - table.max(axis=1, keepdims=True), -OBJECTION)

        count = len(self._backward)
        say = (forms[:, self._first : self._first + count, 0] > 0) / np.sqrt(
            np.arange(1, count + 1)
        )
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


def _closeness(words: Ints, others: Ints, chances: Floats) -> Floats:
    """The log probability of each word, as one of `others` with some stray edits."""
    texts = np.broadcast_arrays(as_text(words)[:, :, None], as_text(others)[:, None, :NEIGHBOURS])
    edits = cpdist(*(text.ravel().tolist() for text in texts), scorer=Levenshtein.distance)
    near = np.exp(-STRAY_EDIT * edits.reshape(texts[0].shape))
    return np.log(np.einsum("swo,so->sw", near, chances[:, :NEIGHBOURS]) + 1e-300)


def _spread(values: Floats, found: Bools) -> Floats:
    table = np.full(found.shape, -np.inf)
    table[found] = values
    return table

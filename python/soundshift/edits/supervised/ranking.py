"""Candidates for a language's missing words, ranked by a product of four models.

1. A network writes the word from its aligned cognates. Its beam supplies the candidates.
2. For each near relative, a network writes the relative's word from the candidate.
3. An n-gram model knows what the language's words look like.
4. The model on the tree has candidates of its own, and favours what is close to them.

The first three learn from the language's known words alone. While those are few, the network starts
from the reconstruction made without them, and the last model has more say, the nearer that came.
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

CANDIDATES, FROM_TREE = 24, 2
RELATIVES = 24
CHECKING_RELATIVES = 8
# Chosen on validation items cut from the training parts of fourteen families.
WEIGHTS = {"forward": 0.35, "backward": 0.5, "ngrams": 0.22, "tree": 0.06}
# One irregular relative may hold no more than this against a candidate, in nats.
OBJECTION = 7.0
# For a handful of known words. Chosen with 5 to 100 of them, leaving out each of nine families.
UNTAUGHT_WEIGHTS = {"forward": 0.35, "backward": 0.35, "ngrams": 0.1, "tree": 0.0}
HALF_TAUGHT = 30
# The tree gains this much more say where the known words were well guessed, and half of it once
# there are so many. Other values from 0.2 to 0.8 do about as well.
EARNED, HALF_NEEDED = 0.4, 500
EPOCHS, RATE = 10, 0.15
NEIGHBOURS, STRAY_EDIT = 8, 3.0  # Of the tree's candidates, so many count; an edit costs so much.


class Ranker:
    """`forms` is set × language × position: the target first, then its relatives, nearest first.

    With `guide`, the first relative is the reconstruction, and has those sounds.
    """

    def __init__(
        self, forms: Ints, alphabet: Inventory, scores: Floats, guide: Sequence[int], seed: int
    ) -> None:
        self._alphabet, self._scores, self._first = alphabet, scores, 1 + bool(guide)
        self._words = np.ascontiguousarray(forms[:, 0])
        # A few words cannot teach what each of many relatives means.
        self._heard = slice(1, 1 + min(RELATIVES, 6 + len(forms) // 4))
        self._relatives = Evidence.of(align(forms[:, self._heard], scores), alphabet)
        self._own = Evidence.of(align(forms[:, :1], scores), alphabet)
        taught = len(forms) / (len(forms) + HALF_TAUGHT)
        self._weights = {
            name: taught * WEIGHTS[name] + (1 - taught) * UNTAUGHT_WEIGHTS[name] for name in WEIGHTS
        }
        known, guessed = as_text(forms[:, :2]).T.tolist()
        near = cpdist(known, guessed, scorer=Levenshtein.normalized_similarity).mean()
        self._weights["tree"] += EARNED * near**3 * HALF_NEEDED / (HALF_NEEDED + len(forms))

        def train(language: int) -> Writer:
            words = np.ascontiguousarray(forms[:, language])
            if language:
                return Writer(self._own, words, alphabet, epochs=5, rate=0.25, seed=seed)
            trust = (1 - taught) * bool(guide)
            return Writer(self._relatives, words, alphabet, EPOCHS, RATE, seed, trust, guide)

        languages = [0, *range(self._first, forms.shape[1])[:CHECKING_RELATIVES]]
        self._forward, *self._backward = in_parallel(train, languages)

    def rank(self, forms: Ints, by_tree: Ints, chances: Floats) -> tuple[Ints, Floats]:
        """Set × candidate: the words, and their log probabilities."""
        words, opinions = self._opinions(forms, by_tree[:, :FROM_TREE])
        opinions["tree"] = _closeness(words, by_tree, chances)
        relatives = (forms[:, self._first :, 0] > 0).sum(axis=1, keepdims=True)
        score = np.sum([weight * opinions[name] for name, weight in self._weights.items()], axis=0)
        return words, _calibrated(score, opinions["forward"], relatives)

    def _opinions(self, forms: Ints, offered: Ints) -> tuple[Ints, dict[str, Floats]]:
        evidence = self._like(self._relatives, forms[:, self._heard])
        words = self._forward.likeliest(evidence, CANDIDATES, forms.shape[2])
        fresh = (offered[:, :, None] != words[:, None]).any(axis=3).all(axis=2)
        words = np.concatenate([words, offered * fresh[:, :, None]], axis=1)
        found = words[:, :, 0] > 0
        sets, listed = np.nonzero(found)[0], words[found]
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

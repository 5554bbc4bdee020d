"""How much a word looks like those of a language: an interpolated Kneser-Ney model of sounds."""

import numpy as np

from soundshift.arrays import Floats, Ints

ORDER = 6
DISCOUNT = 0.85
_BASE = 1021


def log_probabilities(examples: Ints, words: Ints, order: int = ORDER) -> Floats:
    """The log probability of each of `words`, under a model of `examples`."""
    seen, _ = _ngrams(examples, order)
    asked, owner = _ngrams(words, order)
    probability = np.full(len(asked), 1 / _BASE)
    for n in range(1, order + 1):
        # Below the top order, an n-gram counts once for each sound that it follows.
        events = seen if n == order else np.unique(seen % _BASE ** (n + 1)) % _BASE**n
        grams, contexts = asked % _BASE**n, asked % _BASE**n // _BASE
        total = _count(contexts, events // _BASE)
        kinds = _count(contexts, np.unique(events) // _BASE)
        mass = np.maximum(_count(grams, events) - DISCOUNT, 0) + DISCOUNT * kinds * probability
        probability = np.where(total > 0, mass / np.maximum(total, 1), probability)
    return np.bincount(owner, np.log(probability), len(words)).astype(float)


def _ngrams(words: Ints, order: int) -> tuple[Ints, Ints]:
    """Each sound and final boundary with the sounds before it, as one number, and its word."""
    padded = np.pad(words.astype(np.int64), ((0, 0), (order - 1, 0)))
    windows = np.lib.stride_tricks.sliding_window_view(padded, order, axis=1)
    owner, place = np.nonzero(np.arange(words.shape[1]) <= np.count_nonzero(words, axis=1)[:, None])
    return windows[owner, place] @ _BASE ** np.arange(order)[::-1], owner


def _count(wanted: Ints, among: Ints) -> Ints:
    among = np.sort(among)
    return np.searchsorted(among, wanted, "right") - np.searchsorted(among, wanted)

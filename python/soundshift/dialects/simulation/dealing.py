"""Real words with no dialects in them: whatever a fit finds there, it would find in anything."""

from dataclasses import replace

import numpy as np

from soundshift.dialects.dataset import Dataset


def dealt_at_random(dataset: Dataset, seed: int) -> Dataset:
    """Each etymon's words, dealt at random among the languages that have it."""
    etymon, language = dataset.word_etymon, dataset.words["language"].to_numpy().copy()
    shuffled = np.lexsort((np.random.default_rng(seed).random(len(etymon)), etymon))
    language[np.argsort(etymon, kind="stable")] = language[shuffled]
    return replace(dataset, words=dataset.words.assign(language=language))

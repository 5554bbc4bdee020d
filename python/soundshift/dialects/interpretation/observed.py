"""Every change in a fit's alignments, including those too rare or too uniform to be modelled."""

from collections import Counter
from itertools import chain

import numpy as np
import pandas as pd

from soundshift.alignment.table import alignments_in
from soundshift.dialects.changes import (
    CHANGE_COLUMNS,
    change_table,
    tokens_of,
    without_chance_endings,
)
from soundshift.dialects.dataset import Dataset
from soundshift.dialects.saved import Fit
from soundshift.phonology.segments import NULL


def observed_changes(fit: Fit) -> Dataset:
    """Its words are aligned, and its tokens are in the order of the words and of their sounds."""
    if fit.aligned is None:
        return fit.dataset
    languages = fit.dataset.languages
    words = fit.aligned[fit.aligned["language"].isin(languages["language"])].reset_index(drop=True)
    shown = [tokens_of(alignment) for alignment in alignments_in(words)]
    counts = Counter(chain.from_iterable(shown))
    kept = without_chance_endings(counts, words["language"].tolist(), shown)
    if all(outcome == NULL for _, source, _, outcome in kept if source == NULL):
        kept = {change: count for change, count in kept.items() if change[1] != NULL}
    # Only a word's last token can be one of those left out.
    shown = [word if word[-1] in kept else word[:-1] for word in shown]
    changes = change_table(kept)
    keys = zip(*(changes[column].tolist() for column in CHANGE_COLUMNS), strict=True)
    ids = {change: number for number, change in enumerate(keys, start=1)}
    tokens = {
        "word_id": words["word_id"].array.repeat([len(word) for word in shown]),
        "change_id": np.array([ids[change] for word in shown for change in word], dtype=int),
    }
    return Dataset(words, changes, pd.DataFrame(tokens), languages)

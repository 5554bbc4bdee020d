from collections import Counter
from math import log

import numpy as np
import pytest

from planted import planted_dataset, planted_truth
from soundshift.dialects.evaluation.baselines import pooled_log_lik, strong_log_lik

DATASET = planted_dataset(*planted_truth(), words=200)
# One language is missing from training altogether.
TRAIN = DATASET.with_words(np.flatnonzero(DATASET.word_language[:150] > 0))
TEST = DATASET.with_words(np.arange(150, 200))
CONTEXT = dict(DATASET.changes[["change_id", "context_id"]].to_numpy())
SHIFT = {row.change_id: (row.source, row.outcome) for row in DATASET.changes.itertuples()}


def normalised(weights):
    return {
        change: weight / sum(w for other, w in weights.items() if CONTEXT[other] == CONTEXT[change])
        for change, weight in weights.items()
    }


def pooled_by_hand(_language=None):
    seen = Counter(TRAIN.tokens["change_id"])
    return normalised({change: seen[change] + 0.5 for change in CONTEXT})


def strong_by_hand(language):
    tokens = TRAIN.tokens.merge(TRAIN.words)
    own = list(tokens["change_id"][tokens["language"] == language])
    pooled, observed, expected = pooled_by_hand(), Counter(), Counter()
    for token in own:
        observed[SHIFT[token]] += 1
        for change in CONTEXT:
            expected[SHIFT[change]] += pooled[change] * (CONTEXT[change] == CONTEXT[token])
    back_off = normalised(
        {c: p * (observed[SHIFT[c]] + 1) / (expected[SHIFT[c]] + 1) for c, p in pooled.items()}
    )
    return normalised({change: own.count(change) + 10 * back_off[change] for change in CONTEXT})


@pytest.mark.parametrize(
    ("baseline", "by_hand"), [(pooled_log_lik, pooled_by_hand), (strong_log_lik, strong_by_hand)]
)
def test_baseline_agrees_with_a_loop_over_tokens(baseline, by_hand):
    tables = {language: by_hand(language) for language in DATASET.languages["language"]}
    changes = TEST.tokens.groupby("word_id")["change_id"].agg(list)
    expected = [
        sum(log(tables[word.language][change]) for change in changes[word.word_id])
        for word in TEST.words.itertuples()
    ]
    np.testing.assert_allclose(baseline(TRAIN, TEST), expected)

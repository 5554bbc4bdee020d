import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from planted import planted_dataset, planted_truth
from soundshift.dialects.folds import fold_of, holdout_mask
from soundshift.errors import InputError

DATASET = planted_dataset(*planted_truth())
ROW = ["language", "etymon"]
seeds = st.integers(0, 2**32 - 1)


@given(seeds, st.integers(2, 10))
def test_variants_share_a_fold_and_languages_are_spread_evenly(seed, folds):
    assert DATASET.words.duplicated(ROW).any()
    words = DATASET.words.assign(fold=fold_of(DATASET, folds, seed))
    assert (words.groupby(ROW)["fold"].nunique() == 1).all()
    sizes = words.drop_duplicates(ROW).groupby(["language", "fold"]).size().unstack()
    assert list(sizes.columns) == list(range(folds))
    assert (sizes.max(axis=1) - sizes.min(axis=1) <= 3).all()


@given(seeds, st.floats(0.0001, 0.9999))
def test_holdout_takes_its_share_of_whole_groups_of_variants(seed, share):
    words = DATASET.words.assign(held=holdout_mask(DATASET, share, seed))
    assert (words.groupby(ROW)["held"].nunique() == 1).all()
    held = words.drop_duplicates(ROW)["held"]
    assert 0 < held.sum() < len(held)
    assert abs(held.sum() - share * len(held)) <= 1


def test_folds_follow_the_seed_and_not_the_order_of_rows():
    order = np.random.default_rng(0).permutation(len(DATASET.words))
    folds = fold_of(DATASET, 5, seed=1)
    assert (fold_of(DATASET.with_words(order), 5, seed=1) == folds[order]).all()
    assert (fold_of(DATASET, 5, seed=2) != folds).mean() > 0.5


def test_impossible_splits_are_refused():
    with pytest.raises(InputError, match="3 distinct words cannot be split into 5"):
        fold_of(DATASET.with_words(np.arange(3)), 5, seed=1)
    with pytest.raises(InputError, match="at least 2"):
        fold_of(DATASET, 1, seed=1)
    with pytest.raises(InputError, match="between 0 and 1"):
        holdout_mask(DATASET, 10, seed=1)

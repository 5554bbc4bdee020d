import numpy as np
import pytest

from planted import planted_dataset, planted_truth
from soundshift.dialects.evaluation.verdict import POOLED, STRONG, Candidate, Judge

DATASET = planted_dataset(*planted_truth(), words=1500)
TOKENS = DATASET.counts.sum(axis=1)
JUDGE = Judge(DATASET)
ETYMON = DATASET.words.groupby("etymon").ngroup().to_numpy()
DIFFICULTY = np.random.default_rng(0).normal(size=len(TOKENS))[ETYMON]


def scores_with(loss, seed):
    """Scores with exactly this loss, which share most of their noise with all others."""
    noise = DIFFICULTY + np.random.default_rng(seed).normal(0, 0.1, len(TOKENS))
    return noise - noise.mean() - loss * TOKENS


def grid(strong, **losses):
    rows = {
        Candidate(*name.split("_")[:1], int(name.split("_")[1])): v for name, v in losses.items()
    }
    rows |= {POOLED: 0.9, STRONG: strong}
    return {row: scores_with(loss, seed) for seed, (row, loss) in enumerate(rows.items())}


def test_standard_error_agrees_with_a_bootstrap_over_etyma():
    scores = scores_with(0.5, seed=1)
    nats, tokens = np.bincount(ETYMON, -scores), np.bincount(ETYMON, TOKENS)
    drawn = np.random.default_rng(1).integers(len(nats), size=(2000, len(nats)))
    losses = nats[drawn].sum(axis=1) / tokens[drawn].sum(axis=1)
    assert JUDGE.loss(scores) == pytest.approx((0.5, losses.std()), rel=0.05)


def test_pairing_finds_a_difference_that_the_separate_errors_hide():
    scores = grid(0.6, bgp_2=0.51, bgp_4=0.5)
    chosen = JUDGE.choose(scores)
    table = JUDGE.table(scores, scores[chosen], chosen)
    assert list(table["recommended"]) == [False, True, False, False]
    assert table["difference"].to_numpy() == pytest.approx([0.01, 0, 0.4, 0.1])
    assert 3 * table["difference_se"][0] < 0.01 < table["se"][0]
    assert "largest K tried" in JUDGE.recommendation(scores)


def test_a_tie_goes_to_fewer_components():
    scores = grid(0.6, bgp_2=0.58, bgp_4=0.5005, diagonal_4=0.5008, bgp_8=0.5)
    assert JUDGE.choose(scores) == ("bgp", 4)
    assert JUDGE.recommendation(scores).startswith("Use --model bgp -K 4: it is not clearly")


@pytest.mark.parametrize(
    ("strong", "said"),
    [(0.6, "It beats"), (0.5001, "about as well"), (0.4, "still predicts better")],
)
def test_the_recommendation_is_frank_about_the_count_table(strong, said):
    assert said in JUDGE.recommendation(grid(strong, bgp_2=0.5))


def test_one_fit_in_a_poor_mode_is_no_clear_difference():
    fold = np.arange(len(TOKENS)) % 5
    usual = scores_with(0.5, seed=1)
    unlucky = usual - 0.1 * TOKENS * (fold == 0)
    assert JUDGE.excess(unlucky, over=usual).is_clearly_positive
    assert Judge(DATASET, fold).excess(unlucky, over=usual) == pytest.approx((0.02, 0.02), rel=0.1)


@pytest.mark.parametrize(
    ("model", "strong", "said"),
    [(0.6, 0.7, "real differences"), (0.5, 0.7, "do not read"), (0.6, 0.55, "do not read")],
)
def test_null_check_needs_shuffling_to_hurt_both_model_and_counts(model, strong, said):
    assert said in JUDGE.null_check(grid(0.56, bgp_2=0.51), grid(strong, bgp_2=model))

import numpy as np
import pytest

from planted import planted_dataset, planted_truth
from soundshift.dialects.placing import place
from soundshift.dialects.posterior import Posterior

PHI = planted_truth(components=2)[1]


def certain_of(*phis, draws=200):
    phi = np.repeat(np.array(phis)[:, None], draws, axis=1)
    return Posterior(np.full((len(phis), draws, 1, 2), 0.5), phi)


def test_shares_and_scores_agree_with_integration_on_a_grid():
    dataset = planted_dataset(np.array([[0.7, 0.3]]), PHI, words=25)
    likelihood = np.exp(dataset.counts @ np.log(PHI).T)
    # Even steps in this angle are even steps in the mass of the Dirichlet(1/2, 1/2) prior.
    share = np.sin(np.linspace(0, np.pi / 2, 2000)) ** 2
    by_word = likelihood @ [share, 1 - share]
    density = by_word.prod(axis=0) / by_word.prod(axis=0).sum()
    mean = density @ share
    left_out = -np.log((density / by_word).sum(axis=1))

    placed = place(certain_of(PHI, draws=400), dataset, seed=1)
    assert placed.theta[:, 0, 0].mean() == pytest.approx(mean, abs=0.02)
    assert placed.theta[:, 0, 0].std() == pytest.approx(
        (density @ (share - mean) ** 2) ** 0.5, 0.15
    )
    np.testing.assert_allclose(placed.log_lik, left_out, atol=0.06)

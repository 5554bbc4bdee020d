"""The laps of HMC: how they tune themselves, and what they report."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

from planted import planted_dataset, planted_truth
from soundshift import prepare
from soundshift.cmdstan.runs import Lap
from soundshift.dialects.bags import Words
from soundshift.dialects.posterior import Draw, Posterior
from soundshift.dialects.sampling import chain, diagnostics, inference
from soundshift.dialects.sampling.chain import WANTED_ACCEPTANCE, retuned
from soundshift.dialects.sampling.diagnostics import convergence_table, has_converged
from soundshift.dialects.sampling.inference import infer, infer_briefly
from soundshift.dialects.sampling.problem import Problem
from soundshift.dialects.sampling.splitting import Split
from soundshift.dialects.settings import Settings
from soundshift.dialects.simulation.models import covariance, redraw
from soundshift.dialects.terms import skew
from soundshift.errors import RunError

SMALL = planted_dataset(*planted_truth(), words=300)


@given(st.floats(0, 1))
def test_the_step_moves_towards_the_wanted_acceptance_and_never_far(acceptance):
    change = retuned(0.1, acceptance) / 0.1
    assert 0.4 < change < 1.5
    assert (change - 1) * (acceptance - WANTED_ACCEPTANCE) >= -1e-12


def test_a_first_step_that_is_far_too_long_is_mended(monkeypatch):
    monkeypatch.setattr(chain, "first_step_size", lambda dimensions: 5.0)
    posterior = infer_briefly(Problem(SMALL, Settings("bgp", K=3, starts=1)))
    assert len(np.unique(posterior.scales["noise_sd"])) > 12


def test_the_noise_of_laws_with_few_exceptions_is_recovered():
    example = prepare("example").dataset
    sigma = covariance(example.changes, "bgp", {"alpha": 1, "sigma": 8, "inv_rho": [1, 1]})
    posterior, _ = infer(
        Problem(redraw(example, sigma, K=4, seed=0)[0], Settings("bgp", K=4, starts=2))
    )
    assert posterior.scales["noise_sd"].mean() == pytest.approx(8, rel=0.2)


@pytest.mark.parametrize(("apart", "converged"), [(0, True), (2, True), (20, False)])
def test_r_hat_is_arvizs_and_a_row_speaks_for_95_percent(apart, converged):
    import arviz

    draws = np.random.default_rng(0).normal(size=(4, 100, 10, 10))
    draws[0].reshape(100, -1)[:, :apart] += 3
    posterior = Posterior(draws, draws[..., :1, -1:] * 0, {"sd": draws[..., -1, -1]})
    r_hats = arviz.rhat(arviz.from_dict({"posterior": {"x": draws}}))["x"]
    table = convergence_table(posterior).set_index("parameter")
    assert table.loc["theta", "r_hat"] == pytest.approx(r_hats.quantile(0.95))
    assert table.loc["theta", "worst_r_hat"] == pytest.approx(r_hats.max())
    assert table.loc["sd", "r_hat"] == pytest.approx(r_hats[-1, -1])
    assert has_converged(posterior) == converged


@given(st.integers(0, 2**16))
def test_over_its_draws_the_split_expects_the_exact_counts(seed):
    random, words = np.random.default_rng(seed), Words.of(SMALL)
    theta, phi = planted_truth(seed)
    log_phi = SMALL.log_softmax(np.log(phi) + random.normal(0, 0.5, (8, *phi.shape)))
    found, _ = Split(words, np.array([theta] * 8), log_phi).counts_and_doubt(log_phi)
    shares = [softmax(Draw(0, theta, np.exp(each)).log_joint(SMALL), axis=1) for each in log_phi]
    expected = np.mean(shares, axis=0).T @ SMALL.counts
    np.testing.assert_allclose(found.mean(axis=0), expected, rtol=0.01, atol=0.01)


def test_the_default_agrees_with_nuts_on_the_exact_likelihood():
    default, exact = (
        infer(Problem(SMALL, Settings("bgp", 3, backend)))[0] for backend in ("advi", "nuts")
    )
    # In posterior sds. With other seeds for the scouts, theta's error ranges from 0.25 to 0.9.
    for name, error in (("theta", 1.0), ("phi", 0.15)):
        ours, theirs = getattr(default, name), getattr(exact, name)
        spread = theirs.std(axis=(0, 1))
        assert (
            np.mean(abs(ours.mean(axis=(0, 1)) - theirs.mean(axis=(0, 1)))) < error * spread.mean()
        )
        assert ours.std(axis=(0, 1)).mean() == pytest.approx(spread.mean(), rel=0.25)


def test_chains_that_never_agree_stop_and_say_so(monkeypatch):
    monkeypatch.setattr(diagnostics, "CONVERGED_R_HAT", 0.9)
    monkeypatch.setattr(inference, "MOST_ITERATIONS", 200)
    posterior, starts = infer(Problem(SMALL, Settings("bgp", K=2, starts=1)))
    figures, notes = diagnostics.diagnose(posterior, starts, "", convergence_table(posterior))
    assert 200 <= starts["iterations"][0] < 300
    assert not figures["converged"]
    assert "still disagree about type_sd" in notes[0]


def test_a_failed_run_says_why():
    program = Problem(SMALL, Settings("bgp")).program
    with pytest.raises(RunError, match="variable name=K"):
        program.hmc({}, {}, 1, Lap(1, 1, 0.1, np.ones(1), 1), lambda: None)


def test_theta_moves_in_its_own_chains_while_the_rest_moves_in_the_others():
    posterior = infer_briefly(Problem(SMALL, Settings("shared", K=3, starts=2)))
    for draws in (posterior.theta, posterior.phi):
        assert (np.diff(draws, axis=1) != 0).mean() > 0.5
        assert not np.allclose(draws[0], draws[1], atol=0.01)


@given(st.floats(0.05, 20), st.floats(-5, 5))
def test_the_bent_guide_is_straight_for_a_normal(sd, mean):
    grid = mean + 8 * sd * np.linspace(-1, 1, 200)[None]
    level, slope, bend, _ = skew._bend(skew._quantiles(grid, -0.5 * ((grid - mean) / sd) ** 2))
    np.testing.assert_allclose([level, slope, bend], [[mean], [sd], [0]], atol=0.02 * sd)

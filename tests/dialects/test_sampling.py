"""The laps of HMC: how they tune themselves, and what they report."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from planted import planted_dataset, planted_truth
from soundshift import prepare
from soundshift.cmdstan.runs import Chain
from soundshift.dialects.posterior import Posterior
from soundshift.dialects.sampling import chain as sampling
from soundshift.dialects.sampling.chain import WANTED_ACCEPTANCE, retuned
from soundshift.dialects.sampling.diagnostics import drifting_scales
from soundshift.dialects.sampling.inference import infer
from soundshift.dialects.sampling.problem import Problem
from soundshift.dialects.sampling.start import StartRunner
from soundshift.dialects.settings import Settings
from soundshift.dialects.simulation.models import covariance, redraw
from soundshift.errors import RunError

SMALL = planted_dataset(*planted_truth(), words=300)


@given(st.floats(0, 1))
def test_the_step_moves_towards_the_wanted_acceptance_and_never_far(acceptance):
    change = retuned(0.1, acceptance) / 0.1
    assert 0.4 < change < 1.5
    assert (change - 1) * (acceptance - WANTED_ACCEPTANCE) >= -1e-12


def test_a_first_step_that_is_far_too_long_is_mended(monkeypatch):
    monkeypatch.setattr(sampling, "first_step_size", lambda dimensions: 5.0)
    start = StartRunner(Problem(SMALL, Settings("bgp", K=3)), 0).run()
    assert (start.summary["converged"], start.summary["attempts"]) == (True, 1)
    assert len(np.unique(start.posterior.scales["noise_sd"])) > 24


def test_the_noise_of_laws_with_few_exceptions_is_recovered():
    example = prepare("example").dataset
    sigma = covariance(example.changes, "bgp", {"alpha": 1, "sigma": 8, "inv_rho": [1, 1]})
    posterior, _ = infer(Problem(redraw(example, sigma, K=4, seed=0)[0], Settings("bgp", K=4)))
    assert posterior.scales["noise_sd"].mean() == pytest.approx(8, rel=0.2)


def test_only_a_scale_that_moves_alike_in_all_starts_is_called_drifting():
    noise = np.random.default_rng(0).normal(size=(3, 4, 48))
    rise = np.linspace(0, 6, 48)
    scales = {"still": noise[0], "rising": noise[1] + rise}
    scales["wandering"] = noise[2] + np.outer([1, -1, 1, -1], rise)
    assert drifting_scales(Posterior(None, None, scales)) == ["rising"]


def test_a_failed_run_says_why():
    program = Problem(SMALL, Settings("bgp")).program
    with pytest.raises(RunError, match="variable name=K"):
        program.hmc({}, {}, 1, Chain(1, 1, 0.1, np.ones(1), 1), lambda: None)

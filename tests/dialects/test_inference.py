"""Starts, their reuse, and recovery of truth drawn from the models themselves."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import block_diag

from planted import planted_dataset, planted_truth
from soundshift import prepare
from soundshift.cmdstan.runs import Program
from soundshift.dialects.bags import Words
from soundshift.dialects.posterior import Draw
from soundshift.dialects.sampling import inference
from soundshift.dialects.sampling.inference import fingerprint, infer, infer_briefly
from soundshift.dialects.sampling.problem import Problem
from soundshift.dialects.saved import summarise
from soundshift.dialects.search import Mode
from soundshift.dialects.settings import Settings
from soundshift.dialects.simulation.models import covariance, redraw
from soundshift.dialects.terms.contrasts import Contrasts
from soundshift.dialects.terms.kernels import GRANULAR
from soundshift.errors import InputError, RunError

THETA, PHI = planted_truth()
SMALL = planted_dataset(THETA, PHI, words=300)


@pytest.fixture(scope="module")
def example():
    return prepare("example").dataset


def coverage(draws, truth):
    lower, upper = np.quantile(draws, [0.05, 0.95], axis=(0, 1))
    return np.mean((lower <= truth.astype(np.float32)) & (truth.astype(np.float32) <= upper))


def test_intervals_cover_a_truth_drawn_from_the_bgp(example):
    sigma = covariance(example.changes, "bgp", {"alpha": 2.5, "sigma": 1, "inv_rho": [1.5, 0.5]})
    dataset, truth = redraw(example, sigma, K=4, seed=0)
    posterior, starts = infer(Problem(dataset, Settings("bgp", K=4)))
    truth = truth.matched_to(posterior)
    assert starts["converged"].all()
    assert 0.8 < coverage(posterior.phi, truth.phi) < 0.97
    assert coverage(posterior.theta, truth.theta) > 0.75
    assert posterior.scales["type_sd"].mean() == pytest.approx(1.93, abs=0.45)
    assert posterior.scales["noise_sd"].mean() == pytest.approx(1.22, abs=0.3)


def test_the_ggp_ranks_two_relevant_features_first(example):
    relevant = {1: "change_place", 16: "environment_height"}
    inv_rho = [2 * (at in relevant) for at in range(22)]
    sigma = covariance(example.changes, "ggp", {"alpha": 2.5, "sigma": 0.5, "inv_rho": inv_rho})
    posterior = infer_briefly(
        Problem(redraw(example, sigma, K=4, seed=0)[0], Settings("ggp", K=4, starts=2))
    )
    draws = np.stack(list(posterior.relevance.values()), axis=-1)
    table = summarise(draws, dimension=list(posterior.relevance))
    assert set(table.nlargest(2, "lower")["dimension"]) == set(relevant.values())


def test_a_cut_kernel_is_exact_within_its_blocks(example):
    whole, cut = (
        Contrasts.of(example.changes, GRANULAR.parts, GRANULAR.features, n) for n in (10**6, 25)
    )
    assert whole.exact and not cut.exact
    assert max(map(len, cut.cells)) <= 25
    relevance = np.random.default_rng(0).exponential(0.5, 22)

    def of_changes(contrasts):
        factor = block_diag(*contrasts.factors(np.exp(-contrasts.delta @ relevance / 2), 0.5))
        factor = factor[np.argsort(contrasts.change)]
        return factor @ factor.T

    kept = of_changes(cut) != 0
    np.testing.assert_allclose(of_changes(cut)[kept], of_changes(whole)[kept], atol=1e-9)


@pytest.mark.parametrize("model", ["diagonal", "bgp", "ggp", "shared"])
def test_one_component_and_changes_that_no_feature_tells_apart(model):
    changes = SMALL.changes.assign(source="a", outcome=["aːː", "aː", "aˑ"] * 15)
    dataset = replace(SMALL, changes=changes)
    posterior = infer_briefly(Problem(dataset, Settings(model, K=1, starts=1)))
    assert (posterior.theta == 1).all()
    np.testing.assert_allclose(dataset.context_totals(posterior.phi), 1, atol=1e-6)


@given(st.integers(0, 2**16))
def test_compression_keeps_the_likelihood(seed):
    theta, phi = planted_truth(seed)
    word_by_word = np.logaddexp.reduce(Draw(0, theta, phi).log_joint(SMALL), axis=1).sum()
    assert Words.of(SMALL).log_lik(theta, np.log(phi)) == pytest.approx(word_by_word)


def test_a_crash_of_advi_is_retried_and_three_are_an_error(monkeypatch):
    advi, crashes = Program.advi, [1]

    def crashing(*arguments):
        if crashes and crashes.pop():
            raise RunError("CmdStan failed")
        return advi(*arguments)

    monkeypatch.setattr(Program, "advi", crashing)
    problem = Problem(SMALL, Settings("bgp", K=3, starts=1))
    assert infer_briefly(problem).mean.theta.max(axis=1).mean() > 0.7
    crashes += [1, 1, 1]
    with pytest.raises(RunError, match="CmdStan failed"):
        infer(problem)


def test_a_rerun_repeats_only_the_laps_that_were_cut_short(tmp_path, monkeypatch):
    hmc, laps = Program.hmc, []
    monkeypatch.setattr(Program, "hmc", lambda *given: laps.append(1) or hmc(*given))
    problem = Problem(SMALL, Settings("bgp", K=3, starts=1))
    first, _ = infer(problem, tmp_path)
    cut_short = min(tmp_path.iterdir())
    cut_short.write_bytes(cut_short.read_bytes()[:1000])
    laps.clear()
    assert (infer(problem, tmp_path)[0].phi == first.phi).all()
    assert len(laps) == 1


def test_a_fit_goes_stale_with_its_data_its_options_and_its_program(monkeypatch):
    settings = Settings("bgp")
    names = [
        fingerprint(SMALL, settings),
        fingerprint(SMALL.with_words(np.arange(299)), settings),
        fingerprint(SMALL, replace(settings, seed=2)),
        fingerprint(SMALL, replace(settings, priors={"eta_scale": 3})),
    ]
    monkeypatch.setattr(inference, "source_text", lambda program: "another model")
    assert len({*names, fingerprint(SMALL, settings)}) == 5


def test_only_the_papers_features_confuse_l_with_r_and_i_with_long_i():
    changes = SMALL.changes[:4].assign(
        context_id=1, outcome=["l", "r", "i", "iː"], left="a", right="a"
    )
    for as_in_paper, told_apart, dimensions in ((False, 3, 22), (True, 1, 18)):
        dataset = replace(SMALL, changes=changes, tokens=SMALL.tokens.assign(change_id=1))
        mode = Mode(np.ones((6, 1)), np.zeros((1, 4)), "")
        kernel = Problem(dataset, Settings(as_in_paper=as_in_paper), mode).structure
        (factor,) = kernel.contrasts.factors(np.exp(-kernel.contrasts.delta.sum(axis=1)), 1e-9)
        assert (factor.diagonal() > 0.01).sum() == told_apart
        assert len(kernel.dimensions) == dimensions


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"model": "gp"}, "no model"),
        ({"backend": "hmc"}, "--backend"),
        ({"K": 0}, "-K"),
        ({"K": 10**9}, "-K"),
        ({"starts": 0}, "--starts"),
        ({"priors": {"alpha": 1}}, "alpha_scale"),
        ({"priors": {"alpha_scale": 0}}, "positive"),
    ],
)
def test_bad_options_name_their_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        Settings(**options)


def test_too_many_components_for_the_changes_are_refused():
    many = SMALL.changes.loc[SMALL.changes.index.repeat(100)]
    with pytest.raises(InputError, match="limit of 400,000"):
        infer(Problem(replace(SMALL, changes=many), Settings(K=100)))

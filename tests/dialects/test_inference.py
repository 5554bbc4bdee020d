"""Starts, their pooling, and recovery of truth drawn from the models themselves."""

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
from soundshift.dialects.matching import agreement, pool
from soundshift.dialects.posterior import Draw, Posterior
from soundshift.dialects.sampling.inference import infer
from soundshift.dialects.sampling.problem import Problem
from soundshift.dialects.sampling.start import StartRunner, has_levelled
from soundshift.dialects.saved import summarise
from soundshift.dialects.settings import Settings
from soundshift.dialects.simulation.models import covariance, redraw
from soundshift.dialects.terms.contrasts import Contrasts
from soundshift.dialects.terms.dimensions import CHANGE_AND_ENVIRONMENT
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
    relevant = {1: "change_place", 14: "environment_height"}
    inv_rho = [2 * (at in relevant) for at in range(18)]
    sigma = covariance(example.changes, "ggp", {"alpha": 2.5, "sigma": 0.5, "inv_rho": inv_rho})
    posterior, _ = infer(
        Problem(redraw(example, sigma, K=4, seed=0)[0], Settings("ggp", K=4, starts=2))
    )
    draws = np.stack(list(posterior.relevance.values()), axis=-1)
    table = summarise(draws, dimension=list(posterior.relevance))
    assert set(table.nlargest(2, "lower")["dimension"]) == set(relevant.values())


def test_a_cut_kernel_is_exact_within_its_blocks(example):
    whole, cut = (Contrasts.of(example.changes, CHANGE_AND_ENVIRONMENT, n) for n in (10**6, 25))
    assert whole.exact and not cut.exact
    assert max(map(len, cut.cells)) <= 25
    relevance = np.random.default_rng(0).exponential(0.5, 18)

    def of_changes(contrasts):
        factor = block_diag(*contrasts.factors(np.exp(-contrasts.delta @ relevance / 2)))
        return (contrasts.design @ factor) @ (contrasts.design @ factor).T

    kept = of_changes(cut) != 0
    np.testing.assert_allclose(of_changes(cut)[kept], of_changes(whole)[kept], atol=1e-9)


@pytest.mark.parametrize("model", ["diagonal", "bgp", "ggp", "shared"])
def test_one_component_and_changes_that_no_feature_tells_apart(model):
    changes = SMALL.changes.assign(source="a", outcome=["a", "aː", "aˑ"] * 15)
    dataset = replace(SMALL, changes=changes)
    posterior = StartRunner(Problem(dataset, Settings(model, K=1)), 0).run().posterior
    assert (posterior.theta == 1).all()
    np.testing.assert_allclose(dataset.context_totals(posterior.phi), 1, atol=1e-6)


@given(st.integers(0, 2**16))
def test_compression_keeps_the_likelihood(seed):
    theta, phi = planted_truth(seed)
    word_by_word = np.logaddexp.reduce(Draw(0, theta, phi).log_joint(SMALL), axis=1).sum()
    assert Words.of(SMALL).log_lik(theta, np.log(phi)) == pytest.approx(word_by_word)


@given(st.permutations(range(3)), st.permutations(range(3)))
def test_pooling_undoes_label_switching(first, second):
    theta = THETA * [1, 3, 2] / (THETA @ [1, 3, 2])[:, None]
    starts = [Posterior(theta[None, None][..., o], PHI[None, None, o]) for o in (first, second)]
    pooled = pool(starts, Words.of(SMALL), reference=0)
    assert (pooled.theta == theta[:, [1, 2, 0]]).all()
    assert (pooled.phi == PHI[[1, 2, 0]]).all()
    assert agreement(pooled) == pytest.approx(1)


def test_a_trace_has_levelled_only_when_it_stops_rising():
    noise = np.random.default_rng(0).normal(0, 5, 10)
    assert has_levelled(noise - 9000, tokens=1000)
    assert not has_levelled(noise + 30 * np.arange(10), tokens=1000)
    assert not has_levelled(np.full(10, np.nan), tokens=1000)


def test_a_crashed_start_is_retried_and_three_crashes_are_an_error(monkeypatch):
    advi, crashes = Program.advi, [1]

    def crashing(*arguments):
        if crashes and crashes.pop():
            raise RunError("CmdStan failed")
        return advi(*arguments)

    monkeypatch.setattr(Program, "advi", crashing)
    summary = StartRunner(Problem(SMALL, Settings("bgp", K=3)), 0).run().summary
    assert (summary["attempts"], summary["converged"]) == (2, True)
    crashes += [1, 1, 1]
    with pytest.raises(RunError, match="failed 3 times"):
        infer(Problem(SMALL, Settings("bgp", K=3, starts=1)))


def test_finished_starts_are_reused_only_for_the_same_data_and_options(tmp_path, capsys):
    first, _ = infer(Problem(SMALL, Settings("bgp", K=3, starts=1)), tmp_path)
    more, _ = infer(Problem(SMALL, Settings("bgp", K=3, starts=2)), tmp_path)
    assert "Reusing 1 of 2" in capsys.readouterr().err
    assert (more.scales["type_sd"][0] == first.scales["type_sd"][0]).all()
    infer(Problem(SMALL, Settings("bgp", K=3, starts=1, seed=2)), tmp_path)
    infer(Problem(SMALL.with_words(np.arange(299)), Settings("bgp", K=3, starts=1)), tmp_path)
    for path in tmp_path.iterdir():
        path.write_bytes(path.read_bytes()[:1000])
    infer(Problem(SMALL, Settings("bgp", K=3, starts=1)), tmp_path)
    assert "Reusing" not in capsys.readouterr().err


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

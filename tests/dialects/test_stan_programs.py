"""The Stan programs against plain, dense statements of the paper's equations."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy.linalg import block_diag
from scipy.special import log_softmax, logsumexp
from scipy.stats import norm

from soundshift.dialects.dataset import Dataset
from soundshift.dialects.sampling import splitting
from soundshift.dialects.sampling.inference import infer
from soundshift.dialects.sampling.problem import Problem
from soundshift.dialects.sampling.splitting import Split
from soundshift.dialects.search import Mode
from soundshift.dialects.settings import Settings
from soundshift.dialects.terms.catalogue import MODELS, SHARED_TERMS
from soundshift.dialects.terms.guide import raw_theta, theta_guide
from soundshift.dialects.terms.kernels import MULTIPLIER
from soundshift.dialects.terms.structures import SumOfTerms, Term
from soundshift.phonology.features import features
from stan_probes import evaluate, log_density

K = 2
LINEAR = ("asinh_sigma", "inv_rho")  # These scales are not sampled as logarithms.
CONTEXTS = {
    ("a", "s", "i"): ["s", "h", "∅"],
    ("#", "s", "u"): ["s", "h"],
    ("a", "ʃ", "i"): ["s", "h", "t s"],
    ("k", "i", "t"): ["i", "iː", "e"],
    ("k", "iː", "t"): ["i", "∅"],
}
CHANGES = pd.DataFrame(
    [(at + 1, *key, outcome) for at, key in enumerate(CONTEXTS) for outcome in CONTEXTS[key]],
    columns=["context_id", "left", "source", "right", "outcome"],
).assign(change_id=lambda table: table.index + 1, count=lambda table: 20 - table.index)
S = len(CHANGES)
CENTRING = block_diag(*[np.eye(n) - 1 / n for n in map(len, CONTEXTS.values())] * K)


def small_dataset(longest):
    random = np.random.default_rng(0)
    lengths = [*random.integers(1, 4, 40), longest]
    ids = [str(number) for number in range(len(lengths))]
    words = pd.DataFrame({"word_id": ids, "language": random.choice(["A", "B"], len(ids))})
    words = words.assign(etymon=ids, etymon_id=ids)
    change_ids = random.integers(1, S + 1, sum(lengths))
    tokens = pd.DataFrame({"word_id": np.repeat(ids, lengths), "change_id": change_ids})
    return Dataset(words, CHANGES, tokens, pd.DataFrame({"language": ["A", "no words", "B"]}))


class Case:
    """A program with a guide from real data, at a random point."""

    def __init__(self, model, longest=3, seed=0):
        dataset, random = small_dataset(longest), np.random.default_rng(0)
        theta, log_phi = (
            random.dirichlet([3] * K, 3),
            dataset.log_softmax(random.normal(size=(K, S))),
        )
        self.problem = problem = Problem(dataset, Settings(model, K), Mode(theta, log_phi, ""))
        self.program, self.random = problem.program, np.random.default_rng(seed)
        self.split = Split(problem.words, theta[None], log_phi[None])
        first = problem.structure.first_scales()
        self.data, self.centres = problem.stan_input(self.split.guide(log_phi[None]), first)
        self.data |= problem.likelihood(self.split, exact=True)
        self.data |= problem.near(theta) | {"mode_width": 1e9}
        self.no_words = self.data | {"words": self.data["words"] * 0.0}
        self.scales = {n: x * self.random.uniform(0.5, 1.5, np.shape(x)) for n, x in first.items()}
        self.point = self.scales | self.centres | {"theta_raw": raw_theta(theta, problem.words)}
        if model == "shared":
            self.point["stick_raw"] = self.random.normal(size=K - 1)

    def prior(self, **changed):
        return log_density(self.program, self.no_words, self.point | changed)

    def derived(self, **changed):
        return evaluate(self.program, self.data, self.point | changed)

    def psi(self, **changed):
        return CENTRING @ (self.data["basis"] @ self.derived(**changed)["psi"])

    def integrate_effects(self):
        """Under the prior, psi is affine in raw values whose log density is quadratic.

        Returns psi's mean and covariance, and the log density with those values integrated out.
        """
        names = [name for name in ("common_raw", "own_raw", "psi_raw") if name in self.centres]
        edges = np.cumsum([len(self.centres[name]) for name in names])
        steps = [dict(zip(names, np.split(x, edges[:-1]), strict=True)) for x in np.eye(edges[-1])]
        (level, slope), psi = self.prior(), self.psi()
        slope = slope[-edges[-1] :]
        inverse = np.linalg.inv([slope - self.prior(**step)[1][-edges[-1] :] for step in steps])
        effect = np.transpose([self.psi(**step) - psi for step in steps])
        marginal = level + slope @ inverse @ slope / 2 + np.linalg.slogdet(inverse)[1] / 2
        return psi + effect @ inverse @ slope, effect @ inverse @ effect.T, marginal


def log_phi_of(psi):
    by_context = CHANGES.groupby("context_id").groups.values()
    return np.hstack([log_softmax(psi.reshape(K, S)[:, rows], axis=1) for rows in by_context])


def word_by_word(dataset, log_theta, log_phi):
    total = 0
    for word, language in zip(dataset.words["word_id"], dataset.word_language, strict=True):
        changes = dataset.tokens.loc[dataset.tokens["word_id"] == word, "change_id"] - 1
        total += logsumexp(log_theta[:, language] + log_phi[:, changes].sum(axis=1))
    return total


def deltas(model):
    """Change by change by dimension: 1 where the two differ."""

    def values(change):
        parts = {
            "change": [change.source, *change.outcome.replace("∅", "").split()],
            "environment": [change.left, change.right],
        }
        if model == "bgp":
            return list(parts.values())
        if model == "ggp-sides":
            parts = {"change": parts["change"], "left": [change.left], "right": [change.right]}
        return [[features(s)[at] for s in sounds] for sounds in parts.values() for at in range(11)]

    rows = [values(change) for change in CHANGES.itertuples()]
    return np.array([[[x != y for x, y in zip(a, b, strict=True)] for b in rows] for a in rows])


def paper_covariance(model, found):
    """Of psi, for all components."""
    if model == "shared":
        same_type, each = ~deltas("bgp")[..., 0], np.eye(S)
        own = found["type_sd"] ** 2 * same_type + found["noise_sd"] ** 2 * each
        shared = found["shared_type_sd"] ** 2 * same_type + found["shared_change_sd"] ** 2 * each
        return np.kron(np.eye(K), own) + np.kron(np.ones((K, K)), shared)
    exponents = -deltas(model).astype(float) * found["inv_rho"] ** 2 / 2
    kernel = np.exp(exponents).mean(-1) if model == "ggp-additive" else np.exp(exponents.sum(-1))
    return np.kron(np.eye(K), found["alpha"] ** 2 * kernel + found["sigma"] ** 2 * np.eye(S))


def numerical_log_jacobian(function, x, step=1e-6):
    slopes = [
        (function(x + step * e) - function(x - step * e)) / (2 * step) for e in np.eye(len(x))
    ]
    return np.linalg.slogdet(slopes)[1]


@pytest.mark.parametrize("model", ["diagonal", "bgp", "ggp", "shared"])
@pytest.mark.parametrize(("longest", "spread"), [(3, 1), (600, 1), (3, 1000), (30, 100)])
def test_likelihood_is_equation_3_for_long_words_and_extreme_logits(model, longest, spread):
    case = Case(model, longest)
    case.point["psi_raw"] = case.random.normal(0, spread, len(case.centres["psi_raw"]))
    case.point["theta_raw"] = case.random.normal(0, min(spread, 4), (K, 3))
    density, gradient = log_density(case.program, case.data, case.point)
    found = case.derived()
    log_phi = log_phi_of(case.psi())
    expected = word_by_word(case.problem.dataset, found["log_theta"], log_phi)
    assert density - case.prior()[0] == pytest.approx(expected, rel=1e-8)
    assert np.isfinite(gradient).all()
    _, reported = case.problem.theta_and_log_phi({n: x[None] for n, x in found.items()}, case.data)
    np.testing.assert_allclose(reported[0], log_phi, atol=1e-8)


@pytest.mark.parametrize("model", ["diagonal", "ggp"])
def test_the_split_likelihood_has_the_exact_slope_where_it_was_made(model, monkeypatch):
    monkeypatch.setattr(splitting, "LEAST_COUNT", 1e-12)
    case = Case(model)
    theta, log_phi = case.problem.theta_and_log_phi(
        {name: x[None] for name, x in case.derived().items()}, case.data
    )
    split = case.problem.likelihood(Split(case.problem.words, theta, log_phi), exact=False)
    exact, found = (log_density(case.program, case.data | d, case.point)[1] for d in ({}, split))
    np.testing.assert_allclose(found, exact, atol=1e-6)
    assert abs(exact - case.prior()[1]).max() > 0.1


@pytest.mark.parametrize(("model", "longest"), [("bgp", 600), ("ggp", 3)])
def test_gradient_matches_finite_differences(model, longest):
    case = Case(model, longest)
    order = [*case.scales, "theta_raw", *sorted(case.centres, key="psi_raw".__eq__)]
    direction = {name: case.random.normal(size=np.shape(case.point[name])) for name in order}

    def moved(step):
        point = {name: case.point[name] + step * direction[name] for name in order}
        point |= {name: x * np.exp(step * direction[name]) for name, x in case.scales.items()}
        for name in point.keys() & LINEAR:
            point[name] = case.point[name] + MULTIPLIER * step * direction[name]
        return log_density(case.program, case.data, point)

    slope = moved(0)[1] @ np.concatenate([np.ravel(direction[name], "F") for name in order])
    assert slope == pytest.approx((moved(1e-5)[0] - moved(-1e-5)[0]) / 2e-5, rel=1e-5)


@pytest.mark.parametrize(
    "model", ["bgp", "ggp", "shared", "ggp-single", "ggp-sides", "ggp-additive"]
)
def test_psi_has_the_dense_prior_up_to_what_the_softmax_cancels(model):
    case = Case(model)
    mean, covariance, _ = case.integrate_effects()
    found = case.derived()
    expected = (
        CENTRING
        @ paper_covariance(model, found | case.problem.structure.reported(found))
        @ CENTRING
    )
    np.testing.assert_allclose(mean, 0, atol=1e-6)
    np.testing.assert_allclose(covariance, expected, atol=1e-5)


def test_the_diagonal_psi_is_normal_however_its_guide_bends():
    case = Case("diagonal")

    def surplus(raw):
        warp = numerical_log_jacobian(lambda x: case.derived(psi_raw=x)["psi"], raw, 1e-4)
        return case.prior(psi_raw=raw)[0] - norm.logpdf(case.psi(psi_raw=raw), 0, 10).sum() - warp

    first, second = case.random.normal(0, 2, (2, len(case.centres["psi_raw"])))
    assert surplus(first) == pytest.approx(surplus(second), abs=1e-5)


@pytest.mark.parametrize("model", ["bgp", "ggp"])
def test_kernel_parameters_have_the_appendix_priors(model):
    def surplus(case):
        edges = np.cumsum([np.size(x) for x in case.scales.values()])[:-1]

        def paper_parameters(logs):
            parts = zip(case.scales.items(), np.split(np.exp(logs), edges), strict=True)
            found = case.derived(**{name: new.reshape(np.shape(x))[()] for (name, x), new in parts})
            return np.hstack([found["alpha"], found["sigma"], found["inv_rho"]])

        logs = np.log(np.hstack(list(case.scales.values())))
        alpha, sigma, *inv_rho = paper_parameters(logs)
        prior = norm.logpdf([alpha, *inv_rho]).sum() + norm.logpdf(sigma, 0, 10)
        prior -= sum(np.log(case.scales[name]).sum() for name in case.scales.keys() & LINEAR)
        return case.integrate_effects()[2] - prior - numerical_log_jacobian(paper_parameters, logs)

    assert surplus(Case(model, seed=1)) == pytest.approx(surplus(Case(model, seed=2)), abs=1e-5)


@pytest.mark.parametrize("model", ["diagonal", "shared"])
def test_theta_has_its_prior_whatever_the_warp(model):
    case = Case(model)
    total = theta_guide(case.problem.words)

    def logit_and_sum(raw):
        weights = np.logaddexp(0, 5 * raw.reshape(K, -1)) ** 2 / 100
        return np.log([weights[0] / weights[1], weights.sum(axis=0)]).ravel()

    def surplus(raw):
        logit, log_sum = logit_and_sum(raw).reshape(2, -1)
        log_theta = case.derived(theta_raw=raw.reshape(K, -1))["log_theta"]
        np.testing.assert_allclose(log_theta, log_softmax([logit, 0 * logit], axis=0), atol=1e-9)
        prior = norm(0, 10 * np.sqrt(2))
        if model == "shared":
            prior = norm(case.point["stick_raw"] * 2.5 / np.sqrt(3), 2.5)
        expected = prior.logpdf(logit) + norm.logpdf(log_sum, np.log(total), total**-0.5)
        density = case.prior(theta_raw=raw.reshape(K, -1))[0]
        return density - expected.sum() - numerical_log_jacobian(logit_and_sum, raw)

    first, second = case.random.normal(0, 2, (2, K * 3))
    assert surplus(first) == pytest.approx(surplus(second), abs=1e-5)


def test_the_mode_holds_shares_by_the_fourth_power_of_their_distance():
    case = Case("diagonal")
    root, reach = case.data["mode"]
    held = log_density(
        case.program,
        case.no_words | {"mode_width": 2.0},
        case.point | (moved := {"theta_raw": case.random.normal(1, 1, (K, 3))}),
    )
    distance = (np.exp(case.derived(**moved)["log_theta"] / 2) - root) / (2 * reach)
    assert held[0] - case.prior(**moved)[0] == pytest.approx(-(distance**4).sum())


def test_a_new_term_is_data(monkeypatch):
    terms = (
        *SHARED_TERMS,
        Term(("outcome",), own="outcome_sd"),
        Term(("outcome", "left"), common="left_sd"),
    )
    monkeypatch.setitem(
        MODELS, "shared", replace(MODELS["shared"], structure=partial(SumOfTerms, terms=terms))
    )
    case = Case("shared")
    found = case.problem.structure.reported(case.derived())
    outcome, left = (
        np.equal.outer(*[CHANGES[c].to_numpy(object)] * 2) for c in ("outcome", "left")
    )
    expected = paper_covariance("shared", found) + np.kron(
        np.eye(K), found["outcome_sd"] ** 2 * outcome
    )
    expected += np.kron(np.ones((K, K)), found["left_sd"] ** 2 * (outcome & left))
    np.testing.assert_allclose(
        case.integrate_effects()[1], CENTRING @ expected @ CENTRING, atol=1e-5
    )


@pytest.mark.parametrize(("backend", "starts"), [("advi", 8), ("nuts", 1)])
def test_dirichlet_prior_gives_the_conjugate_posterior(backend, starts):
    dataset = small_dataset(3)
    problem = Problem(dataset, Settings("dirichlet", K=1, backend=backend, starts=starts))
    phi = infer(problem)[0].phi.reshape(-1, S)
    weights = dataset.counts.sum(axis=0) + 0.5
    mean = weights / dataset.context_totals(weights)
    np.testing.assert_allclose(phi.mean(axis=0), mean, atol=0.02)
    spread = np.sqrt(mean * (1 - mean) / (dataset.context_totals(weights) + 1))
    np.testing.assert_allclose(phi.std(axis=0), spread, rtol=0.25)

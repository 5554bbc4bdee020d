"""How often 90% intervals cover the truth, on corpora simulated from each model."""

import argparse
from collections import defaultdict
from dataclasses import replace

import numpy as np
from scipy.special import expit

from soundshift import prepare, progress
from soundshift.dialects.evaluation.baselines import membership
from soundshift.dialects.sampling.inference import infer
from soundshift.dialects.sampling.problem import Problem
from soundshift.dialects.saved import INTERVAL, summarise
from soundshift.dialects.settings import Settings
from soundshift.dialects.simulation.models import Truth, covariance, redraw
from soundshift.dialects.terms.catalogue import SHARED_TERMS
from soundshift.dialects.terms.effects import TOKEN_TERMS, Rows, groups_of
from soundshift.phonology.features import FEATURE_NAMES

COMPONENTS = {"example": 4, "cdial": 10}
DIMENSIONS = [f"{part}_{name}" for part in ("change", "environment") for name in FEATURE_NAMES]
TYPICAL_TERMS = {"type_sd": 1.9, "noise_sd": 1.1, "shared_type_sd": 1.2, "shared_change_sd": 1.0}
RELEVANT = {"change_manner", "environment_height"}


def true_scales(model, typical, random):
    """The kernel's parameters, and the scales that the data identify."""
    if model == "diagonal":
        return {"sigma": 10}, {}
    alpha, sigma = np.abs(random.normal(0, [1, 10]))
    inv_rho = np.abs(random.standard_normal(2 if model == "bgp" else len(DIMENSIONS)))
    if typical:
        alpha, sigma = random.uniform(1.5, 2.5), random.uniform(0.8, 1.6)
    identified = {"alpha": alpha, "sigma": sigma}
    if model == "bgp":
        a, b = np.exp(-(inv_rho**2) / 2)
        identified = {
            "type_sd": alpha * np.sqrt((1 - a) * b),
            "noise_sd": np.sqrt(alpha**2 * (1 - a) * (1 - b) + sigma**2),
        }
    else:
        identified |= dict(zip(DIMENSIONS, inv_rho**2, strict=True))
    return {"alpha": alpha, "sigma": sigma, "inv_rho": inv_rho}, identified


def from_terms(design, K, seed, tilted):
    """A corpus from the shared model, with the full model's effects if `tilted`.

    With those, a component's true phi is its mean probability over the tokens that it makes.
    """
    random, changes = np.random.default_rng(seed), design.changes
    scales = {name: sd * random.uniform(0.8, 1.2) for name, sd in TYPICAL_TERMS.items()}
    even = -np.log(K - 1 - np.arange(K - 1))
    taken = expit(random.normal(even, 2.5, (len(design.languages), K - 1)))
    theta = np.insert(taken, K - 1, 1, axis=1) * np.insert(
        (1 - taken).cumprod(axis=1), 0, 1, axis=1
    )
    psi = random.normal(0, scales["noise_sd"], (K, len(changes)))
    for term in SHARED_TERMS:
        matrix, _ = term.design(changes)
        psi += matrix @ random.normal(0, scales[term.common], matrix.shape[1])
        psi += random.normal(0, scales.get(term.own, 0), (K, matrix.shape[1])) @ matrix.T

    rows = Rows(design, groups_of(design.languages, theta))
    logits = psi.T[rows.change]
    for term in TOKEN_TERMS if tilted else ():
        keys, matrix, row_case = rows.design(term)
        logits += (matrix @ random.normal(0, term.sd, len(keys)))[row_case, None]
    first = np.flatnonzero(np.diff(rows.token, prepend=-1))
    chances = np.exp(logits) / np.add.reduceat(np.exp(logits), first)[rows.token]
    shares = theta[design.word_language]
    component = (random.random((len(shares), 1)) > shares.cumsum(axis=1)[:, :-1]).sum(axis=1)
    word = design.token_word[rows.token]
    own = chances[np.arange(len(word)), component[word]]
    chosen = np.searchsorted(own.cumsum(), np.arange(len(first)) + random.random(len(first)))
    tokens = design.tokens.assign(change_id=rows.change[chosen] + 1)
    phi = (membership(rows.change, len(changes)) @ (chances * shares[word])).T
    truth = Truth(theta, phi / design.context_totals(phi))
    return replace(design, tokens=tokens), truth, {} if tilted else scales


def covered(draws, truth):
    lower, upper = np.quantile(draws, INTERVAL, axis=(0, 1))
    truth = np.asarray(truth, dtype=draws.dtype)
    return np.mean((lower <= truth) & (truth <= upper))


def coverage(design, settings, typical, seed):
    if settings.model in {"shared", "full"}:
        dataset, truth, identified = from_terms(design, settings.K, seed, settings.model == "full")
    else:
        random = np.random.default_rng([seed, 1])
        parameters, identified = true_scales(settings.model, typical, random)
        sigma = covariance(design.changes, settings.model, parameters)
        dataset, truth = redraw(design, sigma, settings.K, seed)
    posterior, starts = infer(Problem(dataset, settings))
    yield "converged", starts["converged"].all()
    truth, named = truth.matched_to(posterior), {**posterior.scales, **posterior.relevance}
    yield "theta", covered(posterior.theta, truth.theta)
    yield "phi", covered(posterior.phi, truth.phi)
    for name, value in identified.items():
        yield "relevance" if name in DIMENSIONS else "scales", covered(named[name], value)


def ranking(design, settings, _, seed):
    """Whether the GGP puts first the only two features that matter."""
    inv_rho = [1.5 * (name in RELEVANT) for name in DIMENSIONS]
    sigma = covariance(design.changes, "ggp", {"alpha": 2.5, "sigma": 1, "inv_rho": inv_rho})
    posterior, _ = infer(Problem(redraw(design, sigma, settings.K, seed)[0], settings))
    table = summarise(np.stack(list(posterior.relevance.values()), -1), dimension=DIMENSIONS)
    for column in ("lower", "mean"):
        yield f"both first by {column}", set(table.nlargest(2, column)["dimension"]) == RELEVANT


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--design", choices=COMPONENTS, default="example")
    parser.add_argument("--backend", default="advi")
    parser.add_argument("--starts", type=int, default=Settings.starts)
    parser.add_argument("--corpora", type=int, default=20)
    parser.add_argument("--typical", action="store_true", help="alpha and sigma as in real data")
    parser.add_argument(
        "--checks", nargs="+", default=["diagonal", "bgp", "ggp", "shared", "full", "ranking"]
    )
    given = parser.parse_args()
    progress.console.quiet = True
    design = prepare(given.design, alignments="supplied" if given.design == "cdial" else "em")
    print(f"Simulated corpora: {vars(given)}")
    for check in given.checks:
        measure, model = (ranking, "ggp") if check == "ranking" else (coverage, check)
        settings = Settings(model, COMPONENTS[given.design], given.backend, given.starts)
        found = defaultdict(list)
        for seed in range(given.corpora):
            for name, value in measure(design.dataset, settings, given.typical, seed):
                found[name].append(value)
        shares = (f"{name} {np.mean(values):.0%}" for name, values in found.items())
        print(f"{check}: {', '.join(shares)}", flush=True)


if __name__ == "__main__":
    main()

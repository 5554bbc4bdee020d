"""How often 90% intervals cover the truth, on corpora simulated from each model."""

import argparse
from collections import defaultdict

import numpy as np

from soundshift import prepare, progress
from soundshift.dialects.sampling.inference import infer
from soundshift.dialects.sampling.problem import Problem
from soundshift.dialects.saved import INTERVAL, summarise
from soundshift.dialects.settings import Settings
from soundshift.dialects.simulation.models import covariance, redraw
from soundshift.phonology.features import FEATURE_NAMES

COMPONENTS = {"example": 4, "cdial": 10}
DIMENSIONS = [f"{part}_{name}" for part in ("change", "environment") for name in FEATURE_NAMES]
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


def covered(draws, truth):
    lower, upper = np.quantile(draws, INTERVAL, axis=(0, 1))
    truth = np.asarray(truth, dtype=draws.dtype)
    return np.mean((lower <= truth) & (truth <= upper))


def coverage(design, settings, typical, seed):
    parameters, identified = true_scales(settings.model, typical, np.random.default_rng([seed, 1]))
    sigma = covariance(design.changes, settings.model, parameters)
    dataset, truth = redraw(design, sigma, settings.K, seed)
    posterior, _ = infer(Problem(dataset, settings))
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
    parser.add_argument("--checks", nargs="+", default=["diagonal", "bgp", "ggp", "ranking"])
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

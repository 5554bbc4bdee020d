"""How often 90% intervals cover the truth, on corpora simulated from each model.

python benchmarks/calibration.py [--design example|cdial] [--backend advi|nuts] [--corpora N]
"""

import argparse
from collections import defaultdict
from functools import partial

import numpy as np

from soundshift import prepare, progress
from soundshift.dialects.inference import infer
from soundshift.dialects.saved import INTERVAL, summarise
from soundshift.dialects.settings import Settings
from soundshift.dialects.simulation.models import covariance, redraw
from soundshift.phonology.features import FEATURE_NAMES

COMPONENTS = {"example": 4, "cdial": 10}
DIMENSIONS = [f"{part}_{name}" for part in ("change", "environment") for name in FEATURE_NAMES]
RELEVANT = ["change_manner", "environment_height"]


def true_scales(model, random):
    """The program's parameters, and the scales that the data identify."""
    alpha, sigma = random.uniform(1.5, 2.5), random.uniform(0.8, 1.6)
    if model == "diagonal":
        return {"sigma": 10}, {}
    if model == "bgp":
        inv_rho = np.array([random.uniform(1.2, 2), random.uniform(0.3, 1)])
        a, b = np.exp(-(inv_rho**2) / 2)
        identified = {
            "type_sd": alpha * np.sqrt((1 - a) * b),
            "noise_sd": np.sqrt(alpha**2 * (1 - a) * (1 - b) + sigma**2),
        }
    elif model == "ggp":
        inv_rho = np.abs(random.standard_normal(len(DIMENSIONS)))
        identified = {
            "alpha": alpha,
            "sigma": sigma,
            **dict(zip(DIMENSIONS, inv_rho**2, strict=True)),
        }
    return {"alpha": alpha, "sigma": sigma, "inv_rho": inv_rho}, identified


def covered(draws, truth):
    lower, upper = np.quantile(draws, INTERVAL, axis=(0, 1))
    truth = np.asarray(truth, dtype=draws.dtype)
    return np.mean((lower <= truth) & (truth <= upper))


def calibrate(model, design, K, backend, corpora):
    found = defaultdict(list)
    for seed in range(corpora):
        parameters, identified = true_scales(model, np.random.default_rng([seed, 1]))
        dataset, truth = redraw(design, covariance(design.changes, model, parameters), K, seed)
        posterior, _ = infer(dataset, Settings(model, K, backend))
        truth, named = truth.matched_to(posterior), {**posterior.scales, **posterior.relevance}
        found["theta"].append(covered(posterior.theta, truth.theta))
        found["phi"].append(covered(posterior.phi, truth.phi))
        for name, value in identified.items():
            found["relevance" if name in DIMENSIONS else "scales"].append(
                covered(named[name], value)
            )
    return {name: np.mean(values) for name, values in found.items()}


def ranking(design, K, backend, corpora):
    """How often the GGP puts first the only two features that matter."""
    inv_rho = [1.5 if name in RELEVANT else 0 for name in DIMENSIONS]
    sigma = covariance(design.changes, "ggp", {"alpha": 2.5, "sigma": 1, "inv_rho": inv_rho})
    found = defaultdict(list)
    for seed in range(corpora):
        posterior, _ = infer(redraw(design, sigma, K, seed)[0], Settings("ggp", K, backend))
        table = summarise(np.stack(list(posterior.relevance.values()), -1), dimension=DIMENSIONS)
        for column in ("lower", "mean"):
            first = table.nlargest(2, column)["dimension"]
            found[f"both first by {column}"].append(set(first) == set(RELEVANT))
    return {name: np.mean(values) for name, values in found.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--design", choices=COMPONENTS, default="example")
    parser.add_argument("--backend", default="advi")
    parser.add_argument("--corpora", type=int, default=20)
    parser.add_argument("--models", nargs="+", default=["diagonal", "bgp", "ggp", "ranking"])
    given = parser.parse_args()
    progress.console.quiet = True
    alignments = "supplied" if given.design == "cdial" else "em"
    design = prepare(given.design, alignments=alignments).dataset
    print(f"{given.corpora} simulated corpora shaped like {given.design}, backend {given.backend}")
    for model in given.models:
        measure = ranking if model == "ranking" else partial(calibrate, model)
        shares = measure(design, COMPONENTS[given.design], given.backend, given.corpora)
        print(
            f"{model}:",
            ", ".join(f"{name} {share:.0%}" for name, share in shares.items()),
            flush=True,
        )


if __name__ == "__main__":
    main()

"""The GGP with its kernel cut into blocks, beside the exact GGP, on the words of attested etyma."""

import argparse
import time
from dataclasses import replace

import numpy as np
from scipy.stats import spearmanr

from soundshift import prepare, progress
from soundshift.dialects.folds import held_out, holdout_mask
from soundshift.dialects.sampling.inference import infer_briefly
from soundshift.dialects.sampling.problem import Problem
from soundshift.dialects.settings import Settings
from soundshift.dialects.terms.catalogue import MODELS
from soundshift.dialects.terms.kernels import GRANULAR


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data")
    parser.add_argument("--ancestor")
    given = parser.parse_args()
    progress.console.quiet = True
    dataset = prepare(given.data, ancestor=given.ancestor, etyma="attested").dataset
    held = holdout_mask(dataset, 0.1, seed=2019)
    train, test = held_out(dataset, held)
    whole = replace(GRANULAR, largest_block=len(dataset.changes))
    MODELS["exact"], first = replace(MODELS["ggp"], structure=whole), None
    for model in ("exact", "ggp"):
        began, problem = time.perf_counter(), Problem(train, Settings(model, starts=2))
        posterior = infer_briefly(problem)
        seconds, log_lik = time.perf_counter() - began, posterior.log_probability(test)
        relevance = {name: np.quantile(x, 0.05) for name, x in posterior.relevance.items()}
        first = first or (log_lik, list(relevance.values()))
        print(
            f"{model}, blocks {list(map(len, problem.structure.contrasts.cells))}, "
            f"{seconds:.0f} s: "
            f"loss {-log_lik.sum() / len(test.tokens):.4f}; against the first fit, r of the words' "
            f"scores {np.corrcoef(log_lik, first[0])[0, 1]:.3f} and Spearman's rho of relevance "
            f"{spearmanr(list(relevance.values()), first[1])[0]:.2f}; "
            f"first five: {', '.join(sorted(relevance, key=relevance.get, reverse=True)[:5])}",
            flush=True,
        )


if __name__ == "__main__":
    main()

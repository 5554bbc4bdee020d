"""The GGP with its kernel cut into blocks, beside the exact GGP, on the paper's corpus.

The corpus needs no cut, so one is forced. An exact fit from another seed shows how much two fits
differ anyway.
"""

from dataclasses import replace
from functools import partial

import numpy as np
from scipy.stats import spearmanr

from soundshift import progress
from soundshift.dialects.folds import holdout_mask
from soundshift.dialects.inference import infer
from soundshift.dialects.models.catalogue import MODELS
from soundshift.dialects.models.structures import FeatureKernel
from soundshift.dialects.posterior import log_predictive
from soundshift.dialects.preparing import prepare
from soundshift.dialects.problem import Problem
from soundshift.dialects.settings import Settings

LARGEST_BLOCK = 150


def main():
    progress.console.quiet = True
    dataset = prepare("cdial", alignments="supplied").dataset
    held = holdout_mask(dataset, 0.1, seed=2019)
    train, test = (dataset.with_words(np.flatnonzero(side)) for side in (~held, held))
    cut = partial(FeatureKernel, largest_block=LARGEST_BLOCK)
    MODELS["cut"], first = replace(MODELS["ggp"], structure=cut), None
    for model, seed in (("ggp", 1), ("ggp", 2), ("cut", 2)):
        posterior, _ = infer(Problem(train, Settings(model, starts=2, seed=seed)))
        log_lik = log_predictive(posterior, test)
        relevance = {name: np.quantile(x, 0.05) for name, x in posterior.relevance.items()}
        first = first or (log_lik, list(relevance.values()))
        print(
            f"{model}, seed {seed}, blocks "
            f"{[len(block) for block in MODELS[model].structure(train.changes).contrasts.cells]}: "
            f"loss {-log_lik.sum() / len(test.tokens):.4f}; against the first fit, r of the words' "
            f"scores {np.corrcoef(log_lik, first[0])[0, 1]:.3f} and Spearman's rho of relevance "
            f"{spearmanr(list(relevance.values()), first[1])[0]:.2f}; "
            f"first five: {', '.join(sorted(relevance, key=relevance.get, reverse=True)[:5])}",
            flush=True,
        )


if __name__ == "__main__":
    main()

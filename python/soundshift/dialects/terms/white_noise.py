"""The GGP's guide: a guess at the white noise that its Cholesky factors turn into logits.

See `stan/functions/gp.stan`. A poor guess makes inference slow, never wrong.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import block_diag, coo_array, csr_array, diags_array

from soundshift.arrays import Floats
from soundshift.dialects.terms.guide import Guide

NEGLIGIBLE = 2e-3  # A dependence that explains less of a variance is left out, as most are.


class WhiteNoise(NamedTuple):
    mean: Floats
    slopes: Floats  # of the mean, by each of the kernel's parameters
    spread: csr_array  # a Cholesky factor of the covariance
    sd: Floats  # near 0 if the words know the element, and 1 if they do not

    @classmethod
    def guessed(
        cls, guide: Guide, basis: csr_array, factors: list[Floats], slopes: list[Floats]
    ) -> WhiteNoise:
        """The logits are `basis` times each block's factor times its noise.

        `slopes` has, for each factor, its inverse times its slope by each parameter.
        """
        effect = guide.basis.T @ basis
        curvature = csr_array(effect.T @ diags_array(guide.precision) @ effect)
        pull, top, blocks = effect.T @ guide.pull, 0, []
        for factor, slope in zip(factors, slopes, strict=True):
            span = slice(top, top := top + len(factor))
            precision = np.eye(len(factor)) + factor.T @ (curvature[span, span] @ factor)
            covariance = np.linalg.inv(precision)
            mean, sd = covariance @ (pull[span] @ factor), np.sqrt(covariance.diagonal().clip(0, 1))
            # How the posterior's mean moves, less how far the program's blend already carries it.
            follows = (slope @ mean + mean @ slope) @ covariance - sd * (slope @ mean)
            spread = np.linalg.cholesky(covariance)
            matters = spread**2 * precision.diagonal()[:, None] > NEGLIGIBLE
            blocks.append((mean, follows.T, sd, coo_array(spread * matters)))
        means, moves, sds, spreads = zip(*blocks, strict=True)
        return cls(np.hstack(means), np.vstack(moves), block_diag(spreads, "csr"), np.hstack(sds))

"""Gaussian guesses at the likelihood, which give Stan well-scaled coordinates.

See `stan/functions/guide.stan`. A poor guide makes inference slow, never wrong.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import helmert
from scipy.sparse import block_diag, csr_array, diags_array

from soundshift.arrays import Floats, Ints
from soundshift.dialects.bags import Words, for_each_component

# The share of a word's information about its component that survives not knowing the component.
LABEL_INFORMATION = 0.3
SOFTENING = 0.3


@dataclass(frozen=True, eq=False)
class Guide:
    """exp(pull * x - precision * x^2 / 2), for coordinates x that stand for `basis @ x`."""

    basis: csr_array
    precision: Floats
    pull: Floats
    factors: tuple[Floats, ...] = ()  # For psi: each change's likelihood, as a power and an offset.

    @property
    def pair(self) -> tuple[Floats, Floats]:
        return self.precision, self.pull

    def mean(self, prior_mean: Floats | float, prior_sd: Floats | float) -> Floats:
        """The guessed posterior mean of x."""
        return (self.pull + prior_mean / prior_sd**2) / (self.precision + 1 / prior_sd**2)

    def less(self, known: Floats | float) -> Guide:
        """The guide for x - known."""
        return Guide(self.basis, self.precision, self.pull - self.precision * known)

    def blurred(self, sd: Floats | float) -> Guide:
        """The guide for the mean of x, when x lies about its mean with this much noise."""
        kept = 1 / (1 + sd**2 * self.precision)
        return Guide(self.basis, kept * self.precision, kept * self.pull)

    def for_effects(self, design: csr_array, group: Ints) -> tuple[csr_array, Guide]:
        """The guide for effects u with `basis @ x = design @ u`, and the map from its coordinates
        to x. Effects of different groups are taken to be independent.
        """
        effect = self.basis.T @ design
        rotation, precision = _diagonalise(effect.T @ diags_array(self.precision) @ effect, group)
        effect = csr_array(effect @ rotation)
        return effect, Guide(rotation, precision, effect.T @ self.pull)


def theta_guide(words: Words) -> Floats:
    return 1 + LABEL_INFORMATION * words.by_language.sum(axis=1)


def raw_theta(theta: Floats, words: Words) -> Floats:
    """The inverse of the warp in `stan/functions/shares.stan`."""
    root = np.sqrt(100 * theta_guide(words) * theta.T)
    return (root + np.log(-np.expm1(-root))) / 5


def psi_guide(words: Words, factors: tuple[Floats, Floats], *draws: Floats) -> Guide:
    """The likelihood's slope and curvature in psi.

    From draws of log phi, and of each change's count in each component and that count's variance.
    """
    phi = np.exp(draws[0]).mean(axis=0)
    log_phi, counts, doubt = (each.mean(axis=0) for each in draws)
    components = len(phi)
    expected, total_doubt = words.context_totals(counts) * phi, words.context_totals(doubt)

    # The curvature if each word's component were known, less what doubt about it takes away.
    contexts = for_each_component(words.context_sum, components)
    by_phi, by_doubt = contexts * phi.ravel(), contexts * doubt.ravel()
    weighted = contexts * (expected + total_doubt * phi).ravel()
    curvature = diags_array((expected - doubt).ravel()) - weighted.T @ by_phi
    curvature += by_doubt.T @ by_phi + by_phi.T @ by_doubt

    sizes = np.bincount(words.context)
    bases = {size: csr_array(helmert(size).T) for size in set(sizes)}
    contrasts = for_each_component(block_diag([bases[size] for size in sizes]), components)
    group = np.repeat(np.arange(components * len(sizes)), np.tile(sizes - 1, components))
    rotation, precision = _diagonalise(contrasts.T @ curvature @ contrasts, group)
    basis, precision = csr_array(contrasts @ rotation), SOFTENING * precision
    slope = basis.T @ (counts - expected).ravel()
    return Guide(basis, precision, precision * (basis.T @ log_phi.ravel()) + slope, factors)


def _diagonalise(matrix: csr_array, group: Ints) -> tuple[csr_array, Floats]:
    """Eigenvectors and eigenvalues, the latter at least 0, of each group's block of a matrix."""
    matrix, order = csr_array(matrix), np.argsort(group, kind="stable")
    matrix.sum_duplicates()
    size_at = np.bincount(group)[group[order]]
    values, entries = np.empty(len(group)), []
    for size in np.unique(size_at):
        members = order[size_at == size].reshape(-1, size)
        rows, columns = np.repeat(members, size, axis=1).ravel(), np.tile(members, size).ravel()
        values[members], vectors = np.linalg.eigh(matrix[rows, columns].reshape(-1, size, size))
        entries.append((vectors.ravel(), rows, columns))
    data, rows, columns = map(np.concatenate, zip(*entries, strict=True))
    return csr_array((data, (rows, columns)), shape=matrix.shape), np.maximum(values, 0)

"""Joins groups of languages two at a time: always the pair whose pooled counts lose the least."""

from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from soundshift.arrays import Bools, Floats
from soundshift.dialects.search.tables import Tables

MOST_LEAVES = 64  # Exact merging is quadratic, so more languages are first bundled into so many.
PRIOR_TOKENS = 1.0


class Merge(NamedTuple):
    """Two groups that join, as masks of languages, and all groups before: language by group."""

    first: Bools
    second: Bools
    before: Floats


def merges(tables: Tables, counts: Floats, leaves: int = MOST_LEAVES) -> list[Merge]:
    """Every step from single languages to one group, given each language's counts."""
    members = _bundles(_tallies(tables, counts), leaves)
    tallies = _tallies(tables, members.T @ counts)
    fit, loss = _fit(tallies), _losses(tallies)
    left, steps = np.ones(len(fit), bool), []
    for _ in range(len(fit) - 1):
        kept, gone = divmod(int(loss.argmin()), len(loss))
        steps.append(Merge(members[:, kept] > 0, members[:, gone] > 0, members[:, left]))
        members[:, kept] += members[:, gone]
        tallies[:, kept] += tallies[:, gone]
        fit[kept] += fit[gone] - loss[kept, gone]
        left[gone] = False
        loss[gone] = loss[:, gone] = np.inf
        together = _fit(tallies[:, kept, None] + tallies[:, left])
        loss[kept, left] = loss[left, kept] = fit[kept] + fit[left] - together
        loss[kept, kept] = np.inf
    return steps


def closest_pair(tables: Tables, counts: Floats) -> tuple[int, int]:
    """The two rows of `counts` to merge first, in order."""
    return divmod(int(_losses(_tallies(tables, counts)).argmin()), len(counts))


def merged(values: Floats, kept: int, gone: int) -> Floats:
    """With the later of two groups, on the second axis, added to the earlier."""
    result = np.delete(values, gone, axis=1)
    result[:, kept] += values[:, gone]
    return result


def _tallies(tables: Tables, counts: Floats) -> Floats:
    """Observed counts, and those expected of the pooled table, by group and change or shift."""
    both = np.array([counts, tables.in_context(counts) * tables.pooled(counts.sum(axis=0))])
    both = np.concatenate([both, tables.per_shift(both)], axis=-1)
    return np.ascontiguousarray(both, np.float32)


def _fit(tallies: Floats) -> Floats:
    """Each group's log Bayes factor against the pooled table: Poisson-gamma, by Stirling."""
    observed, expected = tallies + np.float32(PRIOR_TOKENS)
    return np.vecdot(observed - 0.5, np.log(observed)) - np.vecdot(observed, np.log(expected))


def _losses(tallies: Floats) -> Floats:
    fit = _fit(tallies)
    loss = np.full((len(fit), len(fit)), np.inf)
    for at in range(len(fit) - 1):
        together = _fit(tallies[:, at, None] + tallies[:, at + 1 :])
        loss[at, at + 1 :] = loss[at + 1 :, at] = fit[at] + fit[at + 1 :] - together
    return loss


def _bundles(tallies: Floats, most: int) -> Floats:
    """Language by bundle, from Ward's method on standardised departures from the pooled table."""
    observed, expected = tallies
    if len(observed) <= most:
        return np.eye(len(observed))
    departure = (observed - expected) / (expected + PRIOR_TOKENS) * np.sqrt(expected.mean(axis=0))
    products = departure @ departure.T
    squares = products.diagonal() + products.diagonal()[:, None] - 2 * products
    tree = linkage(np.sqrt(squareform(squares, checks=False).clip(0)), "ward")
    bundle = fcluster(tree, most, "maxclust") - 1
    return np.eye(bundle.max() + 1)[bundle]

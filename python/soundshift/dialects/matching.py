"""Matches components across starts, which number them arbitrarily, and pools the starts."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from soundshift.arrays import Floats, Ints
from soundshift.dialects.bags import Words
from soundshift.dialects.posterior import SMALLEST_PROBABILITY, Posterior

MATCHING_ROUNDS = 3


def pool(starts: Sequence[Posterior], words: Words, reference: int) -> Posterior:
    """One posterior in which a component claims the same words in every start, largest first."""
    orders = _orders([_claims(start, words) for start in starts], reference)
    size = sum(s.theta.mean(axis=(0, 1, 2))[order] for s, order in zip(starts, orders, strict=True))
    orders = [order[np.argsort(-size, kind="stable")] for order in orders]
    matched = list(zip(starts, orders, strict=True))

    def joined(field: str) -> dict[str, Floats]:
        parts = [getattr(start, field) for start in starts]
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

    return Posterior(
        np.concatenate([start.theta[..., order] for start, order in matched]),
        np.concatenate([start.phi[:, :, order] for start, order in matched]),
        *map(joined, ("scales", "relevance", "sampler")),
    )


def overlaps(first: Floats, second: Floats) -> Floats:
    """For each component (column) of one theta and each of another, their share of common mass."""
    common = np.minimum(first[:, :, None], second[:, None, :]).sum(axis=0)
    return 2 * common / np.maximum(first.sum(axis=0)[:, None] + second.sum(axis=0), 1e-12)


def match(first: Floats, second: Floats, least: float = 0) -> Ints:
    """For each component of `first`, its partner in `second`; -1 if none overlaps it by `least`."""
    overlap = overlaps(first, second)
    rows, columns = linear_sum_assignment(overlap * (overlap >= least), maximize=True)
    partner = np.full(len(overlap), -1)
    partner[rows] = np.where(overlap[rows, columns] >= least, columns, -1)
    return partner


def agreement(posterior: Posterior) -> Floats:
    """For each start, the share of theta's mass that it has in common with the others."""
    theta = posterior.theta.mean(axis=1, dtype=float)
    if len(theta) == 1:
        return np.ones(1)
    common = np.array([np.minimum(own, theta).sum(axis=-1).mean(axis=-1) for own in theta])
    return (common.sum(axis=1) - common.diagonal()) / (len(theta) - 1)


def _claims(start: Posterior, words: Words) -> Floats:
    """The root of each component's share of each word, so that products measure overlap.

    Every language weighs the same, as it does in theta.
    """
    theta, phi = (x.mean(axis=(0, 1), dtype=float) for x in (start.theta, start.phi))
    share = words.responsibilities(theta, np.log(phi + SMALLEST_PROBABILITY))
    pairs = words.by_language.tocoo()
    return np.sqrt(share * (pairs.data / pairs.sum(axis=1)[pairs.row])[:, None])


def _orders(claims: list[Floats], reference: int) -> list[Ints]:
    consensus = claims[reference]
    for _ in range(MATCHING_ROUNDS):
        orders = [linear_sum_assignment(consensus.T @ own, maximize=True)[1] for own in claims]
        consensus = np.mean([own[:, order] for own, order in zip(claims, orders, strict=True)], 0)
    return orders

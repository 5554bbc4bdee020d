"""Matches the components of two fits, which number them arbitrarily."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from soundshift.arrays import Floats, Ints
from soundshift.dialects.posterior import Posterior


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

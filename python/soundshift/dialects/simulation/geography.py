"""Invented dialects on the map of South Asia, and how much each borrows from its neighbours."""

from itertools import product

import numpy as np
import pandas as pd
from scipy.spatial import Delaunay
from scipy.spatial.distance import cdist

from soundshift.arrays import Floats, Ints

# Latitude and longitude of a convex region that is all land.
REGION = np.array([(33, 72), (30.5, 78), (26.5, 89), (23.5, 88), (17.5, 80), (17, 75), (28, 70.5)])
CANDIDATES_PER_DIALECT = 8
MOST_BORROWED = 0.35
GROUP_INITIALS = "BKMTDGLNPRSV"
NAME_ENDINGS = tuple(map("".join, product("aeiou", "bdgklmnprstv", "aeou", "lnrv", "i")))


def place_dialects(count: int, groups: int, random: np.random.Generator) -> pd.DataFrame:
    """`language, latitude, longitude, group`. A group has a sector of the map and an initial."""
    places = _spread_out(count, random)
    bearing = np.arctan2(*(places - places.mean(axis=0)).T)
    latitude, longitude = places[bearing.argsort()].round(2).T
    group = np.arange(count) * groups // count
    endings = random.choice(NAME_ENDINGS, count, replace=False)
    names = [
        GROUP_INITIALS[at % len(GROUP_INITIALS)] + ending
        for at, ending in zip(group, endings, strict=True)
    ]
    return pd.DataFrame(
        {"language": names, "latitude": latitude, "longitude": longitude, "group": group}
    )


def donor_probabilities(places: Floats, group: Ints, borrowing: float) -> Floats:
    """The chance that a word of each dialect (row) comes from each dialect, itself included.

    Only loans between groups are drawn: within a group they would look inherited.
    """
    distance = cdist(places, places)
    spacing = np.sort(distance, axis=1)[:, 1].mean()
    contact = np.exp(-distance / spacing) * (group[:, None] != group)
    loans = borrowing * contact / contact.sum(axis=1).mean()
    loans /= np.maximum(loans.sum(axis=1, keepdims=True) / MOST_BORROWED, 1)
    return loans + np.diag(1 - loans.sum(axis=1))


def _spread_out(count: int, random: np.random.Generator) -> Floats:
    """Of a few random points in the region, keep each time the one farthest from those before."""
    region = Delaunay(REGION)
    places = [REGION.mean(axis=0)]
    while len(places) < count:
        points = random.uniform(region.min_bound, region.max_bound, (CANDIDATES_PER_DIALECT, 2))
        if len(inside := points[region.find_simplex(points) >= 0]):
            places.append(inside[cdist(inside, places).min(axis=1).argmax()])
    return np.array(places)

"""Where things go on a map: which languages it closes in on, and symbols that do not overlap."""

from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import ClusterNode, linkage, to_tree
from scipy.spatial.distance import cdist

from soundshift.arrays import Bools, Floats
from soundshift.reporting.figures.coastlines import Window

SMALLEST_SPAN = 1.0  # degrees
MARGIN = 0.1  # of the panel, on each side
PUSHES = 80
LEAST_CORE = 0.7  # A close-up holds at least this share of the languages,
LEAST_ZOOM = 2.0  # shows them at least this much larger,
LEAST_GAP = 1.5  # and ends at a gap this much wider than any inside it.


def unwrapped(longitudes: Floats) -> Floats:
    """Longitudes in one unbroken run: the map's edge falls in the widest gap between them."""
    around = np.sort(longitudes % 360)
    gaps = np.diff(around, append=around[0] + 360)
    westmost = around[(gaps.argmax() + 1) % len(around)]
    return (longitudes % 360 - westmost) % 360 + westmost


def core(places: Floats) -> Bools:
    """The languages of the close-up: all, unless a few far ones would squash the rest."""
    everyone = np.arange(len(places))
    if len(places) > 2:
        flat = places * np.array([_narrowing(float(places[:, 1].mean())), 1])
        group = to_tree(linkage(flat, "single"))
        while (
            larger := max(group.left, group.right, key=ClusterNode.get_count)
        ).count >= LEAST_CORE * len(flat):
            zoom = _span(flat) / _span(flat[members := larger.pre_order()])
            if zoom >= LEAST_ZOOM and group.dist >= LEAST_GAP * larger.dist:
                return np.isin(everyone, members)
            group = larger
    return everyone >= 0


def window_around(places: Floats, size: Floats, least_span: float = SMALLEST_SPAN) -> Window:
    """The window that shows the places, true to shape at its middle, in a panel of this size."""
    middle = (places.min(axis=0) + places.max(axis=0)) / 2
    scale = np.array([_narrowing(middle[1]), 1])
    needed = np.maximum(np.ptp(places, axis=0) * scale, least_span) / (1 - 2 * MARGIN)
    half = size * (needed / size).max() / scale / 2
    return Window(*(middle - half), *(middle + half))


def emptiest_corner(points: Floats, box: Floats, size: Floats) -> tuple[Floats, float]:
    """The centre of the box in the panel's corner farthest from any point, and how far that is."""
    centres = box / 2 + np.array([[0, 1], [1, 1], [0, 0], [1, 0]]) * (size - box)
    clearance = (abs(points - centres[:, None]) - box / 2).max(axis=2).min(axis=1)
    return centres[clearance.argmax()], clearance.max()


def spread(
    wanted: Floats, boxes: Floats, size: Floats, obstacles: Sequence[tuple[Floats, Floats]] = ()
) -> Floats:
    """Centres for boxes (width, height) in a panel, as near as they can be to those wanted.

    Crowds are loosened, and then fixed in free places from their middle outwards.
    Each obstacle is a centre and a box.
    """
    wanted = _loosened(wanted, boxes, size)
    grid = np.meshgrid(*(np.arange(0, length, 1.5) for length in size), indexing="ij", sparse=True)
    crowding = np.exp(-cdist(wanted, wanted) / boxes.mean()).sum(axis=1)
    placed = np.empty_like(wanted)
    taken = list(obstacles)
    for at in np.argsort(-crowding, kind="stable"):
        half = boxes[at] / 2
        cost = (grid[0] - wanted[at, 0]) ** 2 + (grid[1] - wanted[at, 1]) ** 2
        penalty = (size**2).sum()
        for axis, line in enumerate(grid):
            cost += 10 * penalty * ((line < half[axis]) | (line > size[axis] - half[axis]))
        for middle, box in taken:
            x, y = (
                slice(*line.ravel().searchsorted(centre + np.array([-far, far])))
                for line, centre, far in zip(grid, middle, half + box / 2, strict=True)
            )
            cost[x, y] += penalty
        column, row = np.unravel_index(cost.argmin(), cost.shape)
        placed[at] = grid[0][column, 0], grid[1][0, row]
        taken.append((placed[at], boxes[at]))
    return placed


def _loosened(wanted: Floats, boxes: Floats, size: Floats) -> Floats:
    """Boxes push each other apart. Some overlap remains, but neighbours keep their bearings."""
    reach = (boxes[:, None] + boxes) / 2
    centres = wanted + np.random.default_rng(0).normal(0, 0.1, wanted.shape)  # Parts equal places.
    for _ in range(PUSHES):
        apart = centres[:, None] - centres
        distance = np.sqrt(np.sqrt(np.square(np.square(apart / reach)).sum(axis=2))) + 1e-9
        overlap = (1.15 - distance).clip(min=0) / distance
        centres += 0.25 * np.einsum("ab,abx->ax", overlap, apart) + 0.01 * (wanted - centres)
        centres = centres.clip(boxes / 2, size - boxes / 2)
    return centres


def _span(flat: Floats) -> float:
    return max(float(np.ptp(flat, axis=0).max()), SMALLEST_SPAN)


def _narrowing(latitude: float) -> float:
    """The length of a degree of longitude, in degrees of latitude."""
    return max(np.cos(np.radians(latitude)), 0.2)

"""Where the order of the laws is established: how far each can move before some word suffers."""

import numpy as np

from soundshift.comparative.laws.law import Ordering
from soundshift.comparative.laws.learning.cascade import Cascade


def orderings(cascade: Cascade) -> list[Ordering]:
    """For each law, the nearest on each side that it must not cross. Laws are named by slot."""
    found: dict[tuple[int, int], Ordering] = {}
    for slot in cascade.slots():
        distances, touched = cascade.distances.copy(), cascade.touched[slot].copy()
        others = {other: cascade.touched[other].copy() for other in cascade.slots()}
        draft, position = cascade.remove(slot)
        gains, slots = cascade.gains_by_position(draft), cascade.slots()
        worse = np.flatnonzero(gains < gains[position] - 1e-6)
        for beyond in (
            *worse[worse < position][-1:].tolist(),
            *worse[worse > position][:1].tolist(),
        ):
            other = slots[beyond - (beyond > position)]
            pair = (slot, other) if beyond > position else (other, slot)
            if pair not in found:
                cascade.insert(draft, beyond, slot)
                spoiled = np.flatnonzero(cascade.distances > distances)
                word = int(spoiled[distances[spoiled].argmin()])
                applies = {slot: touched[word], other: others[other][word]}
                first, second = (int(applies[n]) - int(cascade.touched[n, word]) for n in pair)
                relation = _relation(first, second)
                found[pair] = Ordering(pair[0], pair[1], relation, len(spoiled), word)
                cascade.remove(slot)
        cascade.insert(draft, position, slot)
    return list(found.values())


def _relation(first: int, second: int) -> str:
    """By whether each law applies only in this order (1), or only in the other (-1)."""
    if second:
        return "feeds" if second > 0 else "bleeds"
    return "counterbleeding" if first > 0 else "counterfeeding" if first else "precedes"

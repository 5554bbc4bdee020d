"""`_ j` for `_ C[palatal]`, where the words show no other palatal. It changes no derivation."""

import numpy as np

from soundshift.comparative.laws.learning.cascade import Cascade, Draft
from soundshift.comparative.laws.learning.kernels import PLACES
from soundshift.phonology.natural import NaturalClass


def narrow_all(cascade: Cascade) -> None:
    for position, slot in enumerate(cascade.slots()):
        if (draft := narrowed(cascade, cascade.drafts[slot], position)) != cascade.drafts[slot]:
            cascade.remove(slot)
            cascade.insert(draft, position, slot)


def narrowed(cascade: Cascade, draft: Draft, position: int) -> Draft:
    """A class that only one sound bears out, long or short, gives way to that sound."""
    sounds, tests = cascade.sounds, list(draft.tests)
    around = np.concatenate([cascade.sites(source, position, 1) for source, _ in draft.shifts])
    for at, test in enumerate(tests):
        stops = sounds.stops(tests[:at] + tests[at + 1 :])[around[:, :PLACES]]
        seen = np.unique(around[~(stops >> np.arange(PLACES) & 1).any(axis=1), test.place])
        classes = set()
        for each in test.classes:
            name, met = sounds.names[each], seen[sounds.members[each, seen]].tolist()
            is_class = isinstance(name, NaturalClass) and name.features
            is_one = is_class and len({sound.rstrip("ː") for sound in sounds.decode(met)}) == 1
            classes.update(met if is_one else [each])
        tests[at] = test._replace(classes=tuple(sorted(classes)))
    return draft._replace(tests=tuple(tests))

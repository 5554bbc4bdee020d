"""`_ j` for `_ C[palatal]`, where the words show no other palatal."""

from statistics import mode

import numpy as np

from soundshift.comparative.laws.learning.cascade import Cascade, Draft
from soundshift.comparative.laws.learning.kernels import PLACES
from soundshift.phonology.natural import NaturalClass


def narrow_all(cascade: Cascade) -> None:
    """This changes no derivation."""
    for position, slot in enumerate(cascade.slots()):
        if (draft := narrowed(cascade, cascade.drafts[slot], position)) != cascade.drafts[slot]:
            cascade.remove(slot)
            cascade.insert(draft, position, slot)


def narrowed(cascade: Cascade, draft: Draft, position: int, share: float = 1) -> Draft:
    """A class gives way to one sound, long or short, that makes up this share of its cases."""
    sounds, tests = cascade.sounds, list(draft.tests)
    around = np.concatenate([cascade.sites(source, position, 1) for source, _ in draft.shifts])
    for at, test in enumerate(tests):
        stops = sounds.stops(tests[:at] + tests[at + 1 :])[around[:, :PLACES]]
        seen = around[~(stops >> np.arange(PLACES) & 1).any(axis=1), test.place]
        classes = set()
        for each in test.classes:
            name, met = sounds.names[each], seen[sounds.members[each, seen]].tolist()
            own = [each]
            if isinstance(name, NaturalClass) and name.features and met:
                short = [sound.rstrip("ː") for sound in sounds.decode(met)]
                usual = mode(short)
                if short.count(usual) >= share * len(met):
                    own = [code for code, sound in zip(met, short, strict=True) if sound == usual]
            classes.update(own)
        tests[at] = test._replace(classes=tuple(sorted(classes)))
    return draft._replace(tests=tuple(tests))

"""The baseline for laws: a greedy list, each with one source sound and two conditions at most.

Conditions look at the etymon, so no law feeds another. A later law overrides an earlier one.
"""

from collections import Counter, defaultdict

import numpy as np

from soundshift.alignment.learning import align_forms
from soundshift.phonology.features import is_vowel
from soundshift.phonology.natural import kind_of
from soundshift.phonology.segments import GAP


def conditions(etymon, at):
    """A sound or its kind within two places, the next vowel, and the number of vowels left."""
    padded, later = ("#", "#", *etymon, "#", "#"), [s for s in etymon[at + 1 :] if is_vowel(s)]
    near = [(offset, padded[at + 2 + offset]) for offset in (-2, -1, 1, 2)]
    kinds = [(offset, "kind", kind_of(sound)) for offset, sound in near if sound != "#"]
    return {"always", *near, *kinds, ("next", *later[:1]), ("left", min(len(later), 3))}


def outcomes(alignment):
    """What each sound of the etymon became. An inserted sound goes with the one before it."""
    found, early = [], ()
    for above, below in zip(*alignment, strict=True):
        made = (below,) * (below != GAP)
        if above != GAP:
            found, early = [*found, early + made], ()
        elif found:
            found[-1] += made
        else:
            early += made
    return found


class Source:
    def __init__(self, sound, sites):
        self.names = sorted({name for met, _ in sites for name in met}, key=str)
        self.met = np.array([[name in met for name in self.names] for met, _ in sites], np.float32)
        counts = Counter(outcome for _, outcome in sites)
        self.outcomes = list(dict.fromkeys([(sound,), *counts]))
        self.common = [at for at, outcome in enumerate(self.outcomes) if counts[outcome] > 1]
        self.truth = np.array([self.outcomes.index(outcome) for _, outcome in sites])
        self.now = np.zeros_like(self.truth)

    def best(self):
        right = self.met[self.now == self.truth]
        before, found = right.T @ right, [(0, 0, 0, 0)]
        for outcome in self.common:
            own = self.met[self.truth == outcome]
            gains = own.T @ own - before
            gains += 0.5 * np.eye(len(gains))  # One condition is better than two.
            found.append((gains.max(), outcome, *divmod(int(gains.argmax()), len(gains))))
        return max(found)

    def take(self, outcome, first, second):
        self.now[self.met[:, first] * self.met[:, second] > 0] = outcome
        return {self.names[first], self.names[second]}, self.outcomes[outcome]


def greedy_laws(pairs, most):
    sites = defaultdict(list)
    for (etymon, _), alignment in zip(pairs, align_forms(pairs), strict=True):
        for at, outcome in enumerate(outcomes(alignment)):
            sites[etymon[at]].append((conditions(etymon, at), outcome))
    sources = {sound: Source(sound, own) for sound, own in sites.items()}
    best, laws = {sound: source.best() for sound, source in sources.items()}, []
    while len(laws) < most and best[sound := max(best, key=best.get)][0] >= 2:
        laws.append((sound, *sources[sound].take(*best[sound][1:])))
        best[sound] = sources[sound].best()
    return laws


def derived(laws, etymon):
    made = []
    for at, sound in enumerate(etymon):
        met = conditions(etymon, at)
        fitting = (to for source, needs, to in laws[::-1] if source == sound and needs <= met)
        made += next(fitting, (sound,))
    return tuple(made)

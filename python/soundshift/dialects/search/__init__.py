"""The search for the mode that a fit will sample, and for its number of components.

Each language starts as a component, and the two most alike merge until few are left. Nothing is
left to chance, so every seed gets the same mode.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from soundshift.arrays import Floats
from soundshift.dialects.dataset import Dataset
from soundshift.dialects.search.merging import MOST_LEAVES, closest_pair, merged, merges
from soundshift.dialects.search.mixing import Counts, Mixer, shares
from soundshift.dialects.search.resampling import languages_differ
from soundshift.dialects.search.tables import Tables

MOST_CHOSEN = 24
ROUNDS_PER_MERGE = 4
FINAL_ROUNDS = 10
# Of all that groups explain. Twelve simulated groups each add over 3%, and a spurious one 0.3%.
LEAST_GAIN = 0.015


@dataclass(frozen=True, eq=False)
class Mode:
    """The largest component comes first. `reason` is a sentence on how their number was chosen."""

    theta: Floats  # language, component
    log_phi: Floats  # component, change
    reason: str

    @property
    def K(self) -> int:
        return len(self.log_phi)


def find_mode(dataset: Dataset, K: int | None = None) -> Mode:
    """The best admixture of `K` components, or of as many as the data support."""
    tables = Tables(dataset)
    mixer = Mixer(tables)
    if K is not None:
        counts, reason = _of_size(mixer, K), f"K = {K} was asked for."
    elif languages_differ(tables):
        counts, reason = _chosen(mixer)
    else:
        counts = _of_size(mixer, 1)
        reason = (
            "K = 1: the data support no groups. Either the languages do not differ in their "
            "sound changes, or there are too few words to show it."
        )
    words, changes = (each.sum(axis=0) for each in counts)
    theta = shares(words)
    order = np.argsort(-theta.sum(axis=0), kind="stable")
    return Mode(theta[:, order], tables.log_phi(changes)[order], reason)


def _chosen(mixer: Mixer) -> tuple[Counts, str]:
    path = list(_descent(mixer, _distinct_groups(mixer, 2, MOST_CHOSEN)))[::-1]
    gain = np.array([mixer.evidence(counts) for counts in path])
    gain -= gain[0]
    worth = gain - LEAST_GAIN * gain.max() * np.arange(len(gain))
    best = int(worth[1:].argmax()) + 1  # The languages are known to differ, so not one component.
    counts = _with_members(mixer, mixer.improved(path[best], FINAL_ROUNDS))
    K = counts[0].shape[1]
    if len(mixer.tables.dataset.languages) == K:
        why = "each language differs clearly from every other"
    elif K == MOST_CHOSEN:
        why = "that is the most without -K"
    elif best >= K:
        why = "with more, some component would be no language's main one"
    else:
        why = f"one more would add under {LEAST_GAIN:.1%} to what groups explain of unseen etyma"
    return counts, f"The data chose K = {K} groups: {why}."


def _with_members(mixer: Mixer, counts: Counts) -> Counts:
    """Without the components that are no language's main one. They sort words, not languages."""
    while True:
        words, changes = counts
        kept = np.unique(words.sum(axis=0).argmax(axis=0))
        if len(kept) in (1, words.shape[1]):
            return counts
        counts = mixer.improved((words[:, kept], changes[:, kept]), FINAL_ROUNDS)


def _of_size(mixer: Mixer, K: int) -> Counts:
    start = _distinct_groups(mixer, K, max(K, MOST_CHOSEN))
    if (spare := K - start.shape[1]) > 0:
        # More components than languages: the rest begin as thin slices of the languages in turn.
        slices = start[:, np.arange(spare) % start.shape[1]] / (10 + np.arange(spare))
        start = np.hstack([start, slices])
    counts = next(counts for counts in _descent(mixer, start) if counts[0].shape[1] == K)
    return mixer.improved(counts, FINAL_ROUNDS)


def _distinct_groups(mixer: Mixer, least: int, most: int) -> Floats:
    """Language by group, for the best partition into whole languages.

    Mixing starts from no more groups than this, or the spare ones would sort words by their noise.
    """
    tables = mixer.tables
    counts = tables.by_language()
    steps = merges(tables, counts, max(most, MOST_LEAVES))
    partitions = [*(step.before for step in steps), np.ones((len(counts), 1))]
    allowed = [each for each in partitions if least <= each.shape[1] <= most] or partitions[:1]
    return max(allowed[::-1], key=lambda members: mixer.evidence(mixer.unmixed(members)))


def _descent(mixer: Mixer, members: Floats) -> Iterator[Counts]:
    """Admixtures of ever fewer components, down to one."""
    words, changes = mixer.improved(mixer.unmixed(members), ROUNDS_PER_MERGE)
    yield words, changes
    while words.shape[1] > 1:
        pair = closest_pair(mixer.tables, changes.sum(axis=0))
        counts = merged(words, *pair), merged(changes, *pair)
        words, changes = mixer.improved(counts, ROUNDS_PER_MERGE)
        yield words, changes

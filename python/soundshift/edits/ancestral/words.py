"""Whole words from the posteriors of their columns, with probabilities that can be believed."""

import numpy as np

from soundshift.arrays import Floats, Ints
from soundshift.edits.ancestral.descent import Descent

BEAM = 24
# Regularity makes the model sure of a choice, such as *r or *l, that it made once for all words.
# The first round still has the doubt about that choice, and keeps this share of the say.
SAY_OF_PRIOR = 0.4
# What all descendants changed alike leaves no trace. Its chance for a sound is this many times the
# share of sounds in which two descendants differ. Pitches drift, so a tone's is far higher.
UNTRACED, UNTRACED_TONE = 0.3, 1.2
HALF_TAUGHT = 10  # So many known words of the language halve the first of these doubts.


def likeliest_words(descent: Descent, k: int, sets: Ints, width: int) -> tuple[Ints, Floats]:
    """Set × candidate: the words of node `k`, best first, and their probabilities."""
    aligned, node = descent.seen.aligned, descent.nodes[k]
    starts = aligned.columns.starts
    known = (aligned.attested[:, k] & descent.counted[starts[:-1]]).sum()
    say = SAY_OF_PRIOR * HALF_TAUGHT / (HALF_TAUGHT + known)
    posterior = say * descent.by_prior[k] + (1 - say) * descent.posteriors[k]
    if not known:
        posterior *= _traced(descent)[node.columns, None]
    first, widths = np.searchsorted(node.columns, starts[sets]), np.diff(starts)[sets] - 1
    words = np.zeros((len(sets), BEAM, width), np.int32)
    chances = np.zeros((len(sets), BEAM))
    chances[:, 0] = 1
    for step in range(widths.max(initial=0)):
        going = np.flatnonzero(widths > step)
        rows, each = first[going] + step, np.arange(len(going))[:, None]
        onward = (chances[going, :, None] * posterior[rows, None]).reshape(len(going), -1)
        best = np.argsort(-onward, axis=1, kind="stable")[:, :BEAM]
        stem, option = np.divmod(best, posterior.shape[1])
        longer = words[going[:, None], stem]
        end = np.minimum(np.count_nonzero(longer, axis=2), width - 2)
        longer[each, np.arange(BEAM), end] += np.where(
            longer[each, np.arange(BEAM), end], 0, node.sounds[rows[:, None], option] % aligned.gap
        )
        words[going], chances[going] = longer, onward[each, best]
    return _merged(words, chances)


def _traced(descent: Descent) -> Floats:
    seen = descent.seen
    counts = seen.counts[descent.counted & ~seen.affixes].astype(float)
    total = counts.sum(axis=1)
    alike = ((counts * (counts - 1)).sum(axis=1) / np.maximum(total * (total - 1), 1))[total > 1]
    differing = 1 - alike.mean() if len(alike) else 0
    is_tone = seen.aligned.alphabet.having("tone")[seen.commonest]
    return np.maximum(1 - differing * np.where(is_tone, UNTRACED_TONE, UNTRACED), 0.05)


def _merged(words: Ints, chances: Floats) -> tuple[Ints, Floats]:
    """A word may come from several choices of columns. An empty one is no candidate."""
    same = (words[:, :, None] == words[:, None]).all(axis=3)
    is_first = same.argmax(axis=2) == np.arange(BEAM)
    chances = np.einsum("sab,sb->sa", same, chances) * is_first * (words[:, :, 0] > 0)
    order = np.argsort(-chances, axis=1, kind="stable")
    chances = np.take_along_axis(chances, order, axis=1)
    return np.take_along_axis(words, order[:, :, None], axis=1) * (chances > 0)[:, :, None], chances

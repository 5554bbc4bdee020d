"""Whole words from the posteriors of their columns, with probabilities that can be believed."""

import numpy as np

from soundshift.arrays import Floats, Ints
from soundshift.edits.ancestral.contrasts import with_contrasts
from soundshift.edits.ancestral.descent import Descent
from soundshift.edits.ancestral.observations import AFFIX

BEAM = 24
# Regularity makes the model sure of a choice, such as *r or *l, that it made once for all words.
# The first round still has the doubt about that choice, and keeps this share of the say.
SAY_OF_PRIOR = 0.4
# What all descendants changed alike leaves no trace, and is likelier in a deeper family. Depth is
# the share of irregular reflexes, plus some of the share of changed ones. Fitted to ten families.
UNTRACED, UNTRACED_TONE, CHANGED = 0.25, 2.0, 0.5
# Neighbours change alike without being a subgroup, and then a tree gives the others too much say.
# In ten families, shares from a third to a half did alike.
SAY_OF_STAR = 0.4
HALF_TAUGHT = 10  # So many known words of the language halve the first of these doubts.


def likeliest_words(
    descent: Descent, star: Descent | None, k: int, sets: Ints
) -> tuple[Ints, Floats]:
    """Set × candidate: the words of node `k`, best first, and their probabilities.

    `star` is a second opinion on the root, from a tree without subgroups.
    """
    aligned, node = descent.seen.aligned, descent.nodes[k]
    starts, width = aligned.columns.starts, aligned.width
    known = (aligned.attested[:, k] & descent.counted[starts[:-1]]).sum()
    say = SAY_OF_PRIOR * HALF_TAUGHT / (HALF_TAUGHT + known)
    posterior: Floats = say * descent.by_prior[k] + (1 - say) * descent.posteriors[k]
    if star:
        second = say / 2 * star.by_prior[k] + (1 - say / 2) * star.posteriors[k]
        posterior += SAY_OF_STAR * (second - posterior)
    if not k:
        posterior = with_contrasts(descent, posterior)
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
    """For each column, the chance that its sound can be recovered at all."""
    seen, size = descent.seen, descent.seen.aligned.gap + 1
    column, node = np.nonzero((seen.sounds[:, 1:] > 0) & descent.counted[:, None])
    roots = descent.likeliest()[column, 0]
    places = (node * size + roots) * (AFFIX + 1) + seen.contexts[column]
    place = np.unique(places, return_inverse=True)[1]
    reflex = np.unique(place * size + seen.sounds[column, node + 1], return_inverse=True)[1]
    others, alike = np.bincount(place)[place] - 1, np.bincount(reflex)[reflex] - 1
    irregular = np.sum(1 - alike / others.clip(1), where=others > 0) / max((others > 0).sum(), 1)
    changed = np.mean(seen.sounds[column, node + 1] != roots) if len(column) else 0
    depth = irregular + CHANGED * changed
    is_tone = seen.aligned.alphabet.having("tone")[seen.commonest]
    return np.maximum(1 - depth * np.where(is_tone, UNTRACED_TONE, UNTRACED), 0.05)


def _merged(words: Ints, chances: Floats) -> tuple[Ints, Floats]:
    """A word may come from several choices of columns. An empty one is no candidate."""
    same = (words[:, :, None] == words[:, None]).all(axis=3)
    is_first = same.argmax(axis=2) == np.arange(BEAM)
    chances = np.einsum("sab,sb->sa", same, chances) * is_first * (words[:, :, 0] > 0)
    order = np.argsort(-chances, axis=1, kind="stable")
    chances = np.take_along_axis(chances, order, axis=1)
    return np.take_along_axis(words, order[:, :, None], axis=1) * (chances > 0)[:, :, None], chances

"""Sounds do not split for no reason, so a contrast that nothing conditions was the ancestor's.

The likelihood cannot tell: a split on one edge costs as much as the same contrast at the root with
a merger on the other. So the comparativist's rule is applied to its result.
"""

import numpy as np

from soundshift.arrays import Bools, Floats, Ints
from soundshift.edits.ancestral.descent import Descent

# A language shows a contrast if each side has so many words, and such a share. Less is noise.
LEAST_WORDS, LEAST_SHARE = 5, 0.12
# The languages that show it must agree so well, and its surroundings leave so much unexplained.
# The test is strict for one language alone, and for vowels, whose conditions (stress, a final
# nasal) are so often lost. Set by reading the contrasts found in ten families.
AGREEMENT, UNEXPLAINED, STRICT = 0.88, 0.6, 0.9
TRUST = 0.7  # Enough to lead, while the sound that it displaces is still shown as a doubt.


def with_contrasts(descent: Descent, posterior: Floats) -> Floats:
    """The root's posterior, with a sound of its own for each unconditioned contrast."""
    seen, root, posterior = descent.seen, descent.nodes[0], posterior.copy()
    gap, cells = seen.aligned.gap, seen.sounds[root.columns]
    protos = root.sounds[np.arange(len(posterior)), posterior.argmax(axis=1)]
    counted, known = descent.counted[root.columns], cells[:, 0] > 0
    uses = np.bincount(protos[counted], minlength=gap + 1)
    languages = np.count_nonzero(seen.aligned.attested[:, 1:].any(axis=0))
    owner = seen.aligned.columns.owner[root.columns]
    around = np.vstack([seen.contexts[root.columns], _neighbours(protos, owner, gap)])
    consonants = seen.aligned.alphabet.having("consonant")
    for proto in np.flatnonzero(uses[:gap] >= 2 * LEAST_WORDS).tolist():
        rows = np.flatnonzero(protos == proto)
        reflexes, taught = cells[rows, 1:], counted[rows]
        found = np.bincount(reflexes[taught[:, None] & (reflexes > 0)], minlength=gap)[:gap]
        for other in np.flatnonzero(found >= LEAST_WORDS).tolist():
            votes = _votes(reflexes == other, reflexes == proto, taught)
            lean, voters = votes.sum(axis=1), np.count_nonzero(votes, axis=1)
            told, shared = taught & (lean != 0), taught & (voters > 1)
            limit = UNEXPLAINED if shared.any() and consonants[proto] else STRICT
            if (
                other != proto
                and 4 * votes.shape[1] >= languages
                and 2 * uses[other] < (lean[taught] > 0).sum()
                and not known[rows[taught & (lean > 0)]].any()
                and abs(lean[shared]).sum() >= AGREEMENT * voters[shared].sum()
                and _unexplained(around[:, rows[told]], lean[told] > 0) >= limit
            ):
                _move(posterior, root.sounds, rows[lean > 0], proto, other)
    return posterior


def _votes(first: Bools, second: Bools, taught: Bools) -> Ints:
    """Column × language that has both sounds often: 1 for the first, and -1 for the second."""
    counts = np.array([first[taught].sum(axis=0), second[taught].sum(axis=0)])
    shows = counts.min(axis=0) >= np.maximum(LEAST_WORDS, LEAST_SHARE * counts.sum(axis=0))
    return first[:, shows].astype(int) - second[:, shows]


def _neighbours(protos: Ints, owner: Ints, gap: int) -> Ints:
    """Kind × column: the sounds up to two places away, and the two nearest together."""
    held, found = np.flatnonzero(protos < gap), np.zeros((5, len(protos)), int)
    for row, step in enumerate((1, -1, 2, -2)):
        found[row, held] = np.roll(protos[held], step) * (np.roll(owner[held], step) == owner[held])
    found[-1] = found[0] * gap + found[1]
    return found


def _unexplained(around: Ints, side: Bools) -> float:
    """The share of the variance that the best kind of context leaves, with each case held out."""
    if not side.var():
        return 0
    errors = []
    for contexts in around:
        alike = np.unique(contexts, return_inverse=True)[1]
        guess = (np.bincount(alike, side)[alike] - side + side.mean()) / np.bincount(alike)[alike]
        errors.append(np.mean((guess - side) ** 2))
    return float(min(errors) / side.var())


def _move(posterior: Floats, sounds: Ints, rows: Ints, proto: int, other: int) -> None:
    # An unused option is numbered 0, so each sound stands once in its row.
    rows = rows[(sounds[rows] == other).any(axis=1)]
    old, new = ((sounds[rows] == sound).argmax(axis=1) for sound in (proto, other))
    both = posterior[rows, old] + posterior[rows, new]
    posterior[rows, old], posterior[rows, new] = (1 - TRUST) * both, TRUST * both

"""Multiple alignment of cognate sets: each word, longest first, joins the columns of those before.

`forms` is set × language × position, padded with zeros. All sets take their turns together.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array

from soundshift.alignment.needleman import NOWHERE, Gaps, Lattice, exact
from soundshift.alignment.pairwise import PAIRS_TO_LEARN_FROM, learn
from soundshift.alignment.scores import GAP_CODE, GAPS, phonetic_scores
from soundshift.arrays import Floats, Ints
from soundshift.inputs.records import Segments
from soundshift.phonology.inventory import Inventory
from soundshift.phonology.segments import GAP

ABSENT = -1
_SETS_IN_A_BATCH = 600
# A run of gaps may face sounds in only some words, so most of its cost goes by the sounds it faces.
_PER_GAP = GAPS.each[1]
_GAPS = Gaps(opening=(-0.2, -0.2, -0.1), each=(0.3, 0.0, 0.3))  # Set as GAPS was.


class Columns(NamedTuple):
    """Aligned sets, end to end. The last column of each set holds the boundary.

    With V sounds, V marks a gap. ABSENT marks a language that has no form in the set.
    """

    sounds: Ints  # column × language
    starts: Ints

    @property
    def owner(self) -> Ints:
        """The set that each column belongs to."""
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))


def learn_scores(forms: Ints, inventory: Inventory) -> Floats:
    """The log odds that two sounds, or a sound and a gap (last), correspond in these sets."""
    owner, language = np.nonzero(forms[:, :, 0])
    return _learn(forms[owner, language], owner, inventory)


def align(forms: Ints, scores: Floats) -> Columns:
    owner, language = np.nonzero(forms[:, :, 0])
    words = forms[owner, language]
    places, widths = _place(words, owner, len(forms), scores)
    starts = np.append(0, np.cumsum(widths + 1))
    attested = np.repeat(forms[:, :, 0] > 0, widths + 1, axis=0)
    sounds = np.where(attested, np.int32(len(scores) - 1), np.int32(ABSENT))
    word, position = np.nonzero(words)
    sounds[starts[owner[word]] + places[word, position], language[word]] = words[word, position]
    sounds[starts[owner + 1] - 1, language] = 0
    return Columns(sounds, starts)


def extend(columns: Columns, words: Ints, scores: Floats) -> Columns:
    """With one more language, whose `words` (set × position) leave the others as they stand."""
    gap, owner, (old, starts) = len(scores) - 1, columns.owner, columns
    before, lengths = np.diff(starts) - 1, np.count_nonzero(words, axis=1)
    widths, moved = np.where(before, before, lengths), np.arange(len(old)) - starts[owner]
    places, sets = np.indices(words.shape)[1], np.flatnonzero(before * lengths)
    for first in range(0, len(sets), _SETS_IN_A_BATCH):
        batch = sets[first : first + _SETS_IN_A_BATCH]
        span = np.arange(before[batch].max())
        rows = starts[batch, None] + np.minimum(span, before[batch, None])
        cells = old[rows].transpose(0, 2, 1)
        held = (cells > 0) & (cells < gap)
        lattice = _against_columns(cells * held, span * held, held.any(2), words[batch], scores)
        of_old, of_new, widths[batch] = _merged(lattice)
        moved[rows], places[batch, : len(of_new)] = of_old.T, of_new.T
    moved[starts[1:] - 1] = widths
    attested = np.column_stack([old[starts[:-1]] >= 0, lengths > 0])
    sounds = np.where(np.repeat(attested, widths + 1, axis=0), np.int32(gap), np.int32(ABSENT))
    starts = np.append(0, np.cumsum(widths + 1))
    sounds[starts[owner] + moved, :-1] = old
    word, position = np.nonzero(words)
    sounds[starts[word] + places[word, position], -1] = words[word, position]
    sounds[starts[word + 1] - 1, -1] = 0
    return Columns(sounds, starts)


def align_sets(sets: Sequence[Sequence[Segments]]) -> list[list[Segments]]:
    """Each set's words with `-` for gaps, by scores learned from all of them."""
    forms = [form for members in sets for form in members]
    inventory = Inventory.of(forms)
    words = inventory.padded(forms)
    owner = np.repeat(np.arange(len(sets)), [len(members) for members in sets])
    places, widths = _place(words, owner, len(sets), _learn(words, owner, inventory))
    aligned: list[list[Segments]] = [[] for _ in sets]
    for form, k, columns in zip(forms, owner.tolist(), places.tolist(), strict=True):
        sounds = dict(zip(columns, form, strict=False))
        aligned[k].append(tuple(sounds.get(column, GAP) for column in range(widths[k])))
    return aligned


def _learn(words: Ints, owner: Ints, inventory: Inventory) -> Floats:
    """From each word beside its next few cognates. `owner` is sorted."""
    reach = range(1, min(PAIRS_TO_LEARN_FROM // max(len(words), 1), 4) + 2)
    firsts = [np.flatnonzero(owner[:-ahead] == owner[ahead:]) for ahead in reach]
    second = np.concatenate([first + ahead for first, ahead in zip(firsts, reach, strict=True)])
    return learn(words, np.concatenate(firsts), second, phonetic_scores(inventory), directed=False)


def _place(words: Ints, owner: Ints, sets: int, scores: Floats) -> tuple[Ints, Ints]:
    """The column of each sound, and the width of each set. Like words are aligned once."""
    lengths = np.count_nonzero(words, axis=1)
    keys = np.column_stack([owner, words.shape[1] - lengths, words]).astype(">u4")
    rows = keys.view(f"V{keys.shape[1] * keys.itemsize}").ravel()
    _, distinct, copy_of, weights = np.unique(rows, True, True, True)
    words, owner, lengths = words[distinct], owner[distinct], lengths[distinct]
    turn = np.arange(len(owner)) - np.searchsorted(owner, owner)
    places = np.arange(words.shape[1]) * (words > 0)
    sizes, widths = np.bincount(owner, minlength=sets), np.zeros(sets, int)
    widths[owner[turn == 0]] = lengths[turn == 0]
    batch = (np.argsort(np.lexsort((widths, sizes == 1))) // _SETS_IN_A_BATCH)[owner]
    for number in np.unique(batch[turn > 0]):
        inside = np.flatnonzero(batch == number)
        for now in range(1, turn[inside].max() + 1):
            new = inside[turn[inside] == now]
            old = new[:, None] - np.arange(now, 0, -1)
            span, joined = slice(lengths[old].max()), owner[new]
            lattice = _against_columns(
                words[old, span], places[old, span], weights[old], words[new], scores
            )
            of_old, of_new, widths[joined] = _merged(lattice)
            places[old, span] = of_old[places[old, span], np.arange(len(new))[:, None, None]]
            places[old, span] *= words[old, span] > 0
            places[new, : len(of_new)] = of_new.T
    return places[copy_of], widths


def _against_columns(old: Ints, places: Ints, weights: Ints, new: Ints, scores: Floats) -> Lattice:
    """Each set's new word against its columns, by mean score. `old` is set × word × position."""
    lengths = np.count_nonzero(new, axis=1)
    new = new[:, : lengths.max()]
    owner, word, position = np.nonzero(old)
    sound, row = old[owner, word, position], places[owner, word, position]
    share = (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)[owner, word]
    widths = places.max(axis=(1, 2)) + 1
    shape = widths.max(), len(new)
    entries = share, row * len(new) + owner, np.arange(len(sound) + 1)
    mean = csc_array(entries, shape=(shape[0] * shape[1], len(sound)))
    insertion = scores[GAP_CODE].take(new.T) + np.float32(_PER_GAP)
    match = mean @ scores.take(sound[:, None] * len(scores) + new[owner])
    match = match.reshape(*shape, -1).transpose(0, 2, 1)
    match += (1 - mean @ np.ones(len(sound), np.float32)).reshape(shape)[:, None] * insertion
    deletion = (mean @ (scores[sound, GAP_CODE] + _PER_GAP)).reshape(shape)
    return Lattice(exact(match), exact(deletion), exact(insertion), widths, lengths, _GAPS)


def _merged(lattice: Lattice) -> tuple[Ints, Ints, Ints]:
    """By position and set, where the old columns and the new sounds go; and the new widths."""
    above, below = lattice.best_paths()
    column = ((above != NOWHERE) | (below != NOWHERE)).cumsum(axis=0) - 1
    # The spare last place takes what NOWHERE writes.
    of_old, of_new = (np.zeros((n + 1, above.shape[1]), int) for n in lattice.match.shape[:2])
    np.put_along_axis(of_old, above, column, axis=0)
    np.put_along_axis(of_new, below, column, axis=0)
    return of_old[:-1], of_new[:-1], column[-1] + 1

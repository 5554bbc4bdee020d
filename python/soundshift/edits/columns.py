"""Multiple alignment of cognate sets, with scores learned from the family itself."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from soundshift.arrays import Bools, Floats, Ints
from soundshift.edits.compiling import inner, kernel
from soundshift.edits.transducer import DELETE, INSERT, SUBSTITUTE, length
from soundshift.phonology.inventory import Inventory

ABSENT = -1
LEARNING_ROUNDS = 2
PRIOR_PAIRS = 300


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


def align(forms: Ints, scores: Floats) -> Columns:
    return Columns(*_align_sets(np.ascontiguousarray(forms), scores))


def learn_scores(forms: Ints, alphabet: Inventory) -> Floats:
    """The log odds that two sounds, or a sound and a gap, correspond."""
    gap = len(alphabet)
    frequency = np.bincount(forms[forms > 0], minlength=gap) + 0.5
    frequency = np.append(frequency / frequency.sum(), 1)
    chance = np.outer(frequency, frequency)
    same_class = alphabet.broad_classes[:, None] == alphabet.broad_classes
    prior = chance * np.exp(np.pad(4 * alphabet.similarity + 2 * same_class, (0, 1)))
    prior[gap, gap] = 0
    prior[:gap, :gap] *= 0.8 / prior[:gap, :gap].sum()
    prior[gap] *= 0.1
    prior[:, gap] *= 0.1
    scores = np.log(np.maximum(prior, 1e-300) / chance)
    for _ in range(LEARNING_ROUNDS):
        pairs = _pair_counts(align(forms, scores).sounds, gap) + PRIOR_PAIRS * prior
        pairs[gap, gap] = 1e-300
        scores = np.log(pairs / pairs.sum() / chance)
    return scores


def _pair_counts(columns: Ints, gap: int) -> Floats:
    column, language = np.nonzero(columns > 0)
    entries = (np.ones(len(column)), (column, columns[column, language]))
    counts = sparse.csr_array(entries, shape=(len(columns), gap + 1))
    pairs = (counts.T @ counts).toarray() - np.diag(counts.sum(axis=0))
    return pairs / max(columns.shape[1] - 1, 1)


@kernel
def _align_sets(forms: Ints, scores: Floats) -> tuple[Ints, Ints]:
    """Add the languages to each set's columns one by one, then take out and refit each once."""
    sets, languages, width = forms.shape
    most = languages * width
    result = np.empty((np.count_nonzero(forms) + sets, languages), np.int32)
    starts = np.zeros(sets + 1, np.int64)
    columns, spare = np.empty((most, languages), np.int32), np.empty((most, languages), np.int32)
    best, moves = np.empty((most + 1, width)), np.empty((most + 1, width), np.int8)
    members = np.zeros(languages, np.bool_)
    for k in range(sets):
        members[:] = False
        count = 0
        for turn in range(2 * languages):
            language = turn % languages
            if forms[k, language, 0]:
                members[language] = False
                word = forms[k, language, : length(forms[k, language]) - 1]
                _compare(columns[:count], members, word, scores, best, moves)
                count = _merge(
                    columns[:count], members, language, word, len(scores) - 1, moves, spare
                )
                columns, spare, members[language] = spare, columns, True
        starts[k + 1] = starts[k] + count + 1
        for c in range(count + 1):
            for language in range(languages):
                sound = columns[c, language] if c < count else 0
                result[starts[k] + c, language] = sound if members[language] else ABSENT
    return result[: starts[sets]], starts


@inner
def _compare(
    columns: Ints, members: Bools, word: Ints, scores: Floats, best: Floats, moves: Ints
) -> None:
    """Needleman-Wunsch on sums of pairs. It runs from the end, so `moves` reads from the start."""
    gap, n, m, size = len(scores) - 1, len(columns), len(word), 0
    for member in members:
        size += member
    for i in range(n, -1, -1):
        for j in range(m, -1, -1):
            join = skip = 0.0
            for language in range(len(members) if i < n else 0):
                if members[language]:
                    sound = columns[i, language]
                    join += scores[sound, word[j]] if j < m else 0.0
                    skip += scores[sound, gap] if sound != gap else 0.0
            value, move = (0.0 if i == n and j == m else -1e30), SUBSTITUTE
            if i < n and j < m:
                value = best[i + 1, j + 1] + join
            if i < n and best[i + 1, j] + skip > value + 1e-9:
                value, move = best[i + 1, j] + skip, DELETE
            if j < m and best[i, j + 1] + size * scores[gap, word[j]] > value + 1e-9:
                value, move = best[i, j + 1] + size * scores[gap, word[j]], INSERT
            best[i, j], moves[i, j] = value, move


@inner
def _merge(
    columns: Ints, members: Bools, language: int, word: Ints, gap: int, moves: Ints, merged: Ints
) -> int:
    """Write the columns with `word` joined in, less those of gaps alone, and count them."""
    i = j = count = 0
    while i < len(columns) or j < len(word):
        move, filled = moves[i, j], False
        for other in range(len(members)):
            sound = columns[i, other] if members[other] and move != INSERT else gap
            merged[count, other] = word[j] if other == language and move != DELETE else sound
            filled |= merged[count, other] != gap
        i += move != INSERT
        j += move != DELETE
        count += filled
    return count

"""The aligner's core: Needleman-Wunsch with affine gaps (Gotoh), for thousands of pairs at once.

The last axis of every array runs over pairs, so each step is one NumPy call and nothing has to be
compiled. Either side may be a word or the columns of an alignment: the core sees only scores.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from soundshift.arrays import Floats, Ints

NOWHERE = -1  # The position of a gap.
_MATCH, _DELETE, _INSERT = range(3)


class Gaps(NamedTuple):
    """What a run of gaps scores before a word, inside it and after it, besides its sounds."""

    opening: tuple[float, float, float]
    each: tuple[float, float, float]


@dataclass(frozen=True)
class Lattice:
    """The score of every step. A deletion leaves out a row; an insertion, a column."""

    match: Floats  # row, column, pair
    deletion: Floats  # row, pair
    insertion: Floats  # column, pair
    rows: Ints  # by pair; beyond them is padding
    columns: Ints
    gaps: Gaps

    def best_scores(self) -> Floats:
        return self._fill(np.maximum)[0, self.rows, self.columns, self._pairs]

    def best_paths(self) -> tuple[Ints, Ints]:
        """The row and the column that each step uses, by step and pair, padded in front."""
        tables = self._fill(np.maximum).reshape(3, -1)
        pairs = len(self.rows)
        row, column = self.rows.copy(), self.columns.copy()
        move, in_gap = np.zeros(pairs, np.int8), np.zeros(pairs, bool)
        above: list[Ints] = []
        below: list[Ints] = []
        while (unfinished := row + column > 0).any() or not above:
            cell = (row * (len(self.insertion) + 1) + column) * pairs + self._pairs
            best, deleted, inserted = tables.take(cell, axis=1)
            if above:
                across = self._deleting[0].take(column * pairs + self._pairs)
                along = self._inserting[0].take(row * pairs + self._pairs)
                in_gap = (move == _DELETE) & (deleted >= best + across)
                in_gap |= (move == _INSERT) & (inserted >= best + along)
            move = np.where(in_gap, move, np.where(inserted >= best, _INSERT, deleted >= best))
            up, left = unfinished & (move != _INSERT), unfinished & (move != _DELETE)
            row -= up
            column -= left
            above.append(np.where(up, row, NOWHERE))
            below.append(np.where(left, column, NOWHERE))
        return np.array(above[::-1]), np.array(below[::-1])

    def match_probabilities(self) -> Floats:
        """Row × column × pair: the share of all paths, weighed by e^score, that match the two."""
        row = (self.rows - 1 - np.arange(len(self.deletion))[:, None]).clip(-1)
        column = (self.columns - 1 - np.arange(len(self.insertion))[:, None]).clip(-1)
        mirrored = row[:, None], column, self._pairs
        backwards = Lattice(
            self.match[mirrored],
            self.deletion[row, self._pairs],
            self.insertion[column, self._pairs],
            self.rows,
            self.columns,
            Gaps(self.gaps.opening[::-1], self.gaps.each[::-1]),
        )
        before, after = self._fill(np.logaddexp)[0], backwards._fill(np.logaddexp)[0][mirrored]
        through = before[:-1, :-1] + self.match + after
        through -= before[self.rows, self.columns, self._pairs]
        return np.exp(np.where((row[:, None] < 0) | (column < 0), -np.inf, through))

    def _fill(self, either: np.ufunc) -> Floats:
        """For each cell, the paths to it: all, those that end in a deletion, and in an insertion.

        `either` joins two ways to a cell: the maximum keeps the best, logaddexp sums them.
        """
        rows, columns, pairs = self.match.shape
        (open_deletion, each_deletion), (open_insertion, each_insertion) = (
            self._deleting,
            self._inserting,
        )
        tables = np.empty((3, rows + 1, columns + 1, pairs), np.float32)
        every, deleted, inserted = tables
        matched, inserted_so_far = np.zeros((2, columns + 1, pairs), np.float32)
        deleted[0] = inserted[:, 0] = matched[1:] = -np.inf
        np.cumsum(self.insertion, axis=0, out=inserted_so_far[1:])
        steps = np.arange(columns + 1, dtype=np.float32)[:, None]
        for row in range(rows + 1):
            if row:
                opened = either(matched, inserted[row - 1]) + open_deletion
                either(deleted[row - 1], opened, out=deleted[row])
                deleted[row] += self.deletion[row - 1] + each_deletion
                matched[0] = -np.inf
                np.add(every[row - 1, :-1], self.match[row - 1], out=matched[1:])
            other = either(matched, deleted[row])
            # A run of insertions scores a difference of running sums, so one sweep finds it.
            run = inserted_so_far + steps * each_insertion[row]
            start = other - run
            for column in range(1, columns):
                either(start[column - 1], start[column], out=start[column])
            np.add(start[:-1] + run[1:], open_insertion[row], out=inserted[row, 1:])
            either(other, inserted[row], out=every[row])
        return tables

    @cached_property
    def _pairs(self) -> Ints:
        return np.arange(len(self.rows))

    @cached_property
    def _deleting(self) -> Floats:
        return self._gap_terms(len(self.insertion), self.columns)

    @cached_property
    def _inserting(self) -> Floats:
        return self._gap_terms(len(self.deletion), self.rows)

    def _gap_terms(self, longest: int, lengths: Ints) -> Floats:
        """For a gap after each position of these words: the scores to open it and to go on."""
        position = np.arange(longest + 1)[:, None]
        return exact(np.array(self.gaps)).take(np.where(position == lengths, 2, position > 0), 1)


def exact(scores: Floats) -> Floats:
    """Rounded so that their sums are exact, which makes ties fall alike on every machine."""
    return (np.rint(scores * 1024) / 1024).astype(np.float32)

"""Needleman-Wunsch with affine gaps (Gotoh), for thousands of pairs at once.

The last axis of every array runs over pairs, so each step is one NumPy call and nothing has to be
compiled. Scores are rounded to integers, which makes ties fall the same way on every machine.
"""

from dataclasses import dataclass

import numpy as np

from soundshift.alignment.scores import (
    GAP_AT_AN_EDGE,
    OPEN_GAP,
    OPEN_GAP_AT_END,
    OPEN_GAP_AT_START,
    Scores,
)
from soundshift.arrays import Floats, Ints

GAP_CODE = -1
_UNITS_PER_NAT = 1000
_IMPOSSIBLE = -(10**9)
_DELETE, _INSERT = 1, 2  # A match is move 0.


@dataclass(frozen=True)
class Words:
    """One side of a batch, padded to one length: position by pair."""

    codes: Ints
    lengths: Ints


def best_paths(etyma: Words, reflexes: Words, scores: Scores) -> tuple[Ints, Ints]:
    """The two rows of each pair's best alignment, by column and pair, padded in front with gaps."""
    return _trace_back(etyma, reflexes, *_fill(etyma, reflexes, scores))


def _units(nats: Floats | float) -> Ints:
    return np.rint(np.multiply(nats, _UNITS_PER_NAT)).astype(np.int32)


def _gap_terms(words: Words) -> tuple[Ints, Ints]:
    """For a gap after each position of these words: the scores to open it and to go on."""
    position = np.arange(len(words.codes) + 1)[:, None]
    start, end = position == 0, position == words.lengths
    opening = np.select([end, start], [OPEN_GAP_AT_END, OPEN_GAP_AT_START], OPEN_GAP)
    return _units(opening), _units((start | end) * GAP_AT_AN_EDGE)


def _fill(etyma: Words, reflexes: Words, scores: Scores) -> tuple[Ints, Ints]:
    """For each cell: its best last move, and whether a gap that ends there began earlier."""
    rows, (columns, pairs) = len(etyma.codes), reflexes.codes.shape
    match = _units(scores.match.take(etyma.codes[:, None] * len(scores.match) + reflexes.codes))
    deletion = _units(scores.deletion)[etyma.codes]
    insertion = _units(scores.insertion)[reflexes.codes]
    open_deletion, edge_deletion = _gap_terms(reflexes)
    open_insertion, edge_insertion = _gap_terms(etyma)
    steps = np.arange(columns + 1, dtype=np.int32)[:, None]
    inserted_so_far = np.zeros((columns + 1, pairs), np.int32)
    np.cumsum(insertion, axis=0, out=inserted_so_far[1:])

    moves = np.empty((rows + 1, columns + 1, pairs), np.int8)
    goes_on = np.zeros((_INSERT + 1, *moves.shape), bool)
    matched, deleted, inserted = np.full((3, columns + 1, pairs), _IMPOSSIBLE, np.int32)
    best = matched.copy()
    matched[0] = 0
    for row in range(rows + 1):
        if row:
            matched[0] = _IMPOSSIBLE
            matched[1:] = best[:-1] + match[row - 1]
            opened = best + open_deletion
            goes_on[_DELETE, row] = deleted >= opened
            deleted = np.maximum(deleted, opened) + deletion[row - 1] + edge_deletion
        best = np.maximum(matched, deleted)
        # A run of insertions scores a difference of running sums, so a running maximum finds it.
        run = inserted_so_far + steps * edge_insertion[row]
        start = best - run
        best_start = start.copy()
        for column in range(1, columns):
            np.maximum(best_start[column - 1], start[column], out=best_start[column])
        inserted[1:] = best_start[:-1] + run[1:] + open_insertion[row]
        goes_on[_INSERT, row, 2:] = best_start[:-2] >= start[1:-1]
        moves[row] = np.where(inserted >= best, np.int8(_INSERT), deleted >= matched)
        best = np.maximum(best, inserted)
    return moves, goes_on


def _trace_back(etyma: Words, reflexes: Words, moves: Ints, goes_on: Ints) -> tuple[Ints, Ints]:
    row, column = etyma.lengths.copy(), reflexes.lengths.copy()
    pair = np.arange(len(row))
    move, in_gap = np.zeros(len(row), np.int8), np.zeros(len(row), bool)
    above: list[Ints] = []
    below: list[Ints] = []
    while (unfinished := row + column > 0).any() or not above:
        move = np.where(in_gap, move, moves[row, column, pair])
        in_gap = goes_on[move, row, column, pair]
        up, left = unfinished & (move != _INSERT), unfinished & (move != _DELETE)
        row -= up
        column -= left
        above.append(np.where(up, etyma.codes[row * up, pair], GAP_CODE))
        below.append(np.where(left, reflexes.codes[column * left, pair], GAP_CODE))
    return np.array(above[::-1]), np.array(below[::-1])

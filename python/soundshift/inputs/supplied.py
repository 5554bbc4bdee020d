"""Alignments that come with the data."""

from itertools import compress, zip_longest

from soundshift.inputs.records import Alignment, Segments, Word
from soundshift.phonology.segments import GAP, JOINS

OPEN, CLOSE = "(", ")"  # EDICTOR puts them around the columns that cannot be aligned.


def supplied_alignment(word: Word) -> Alignment | None:
    """The word's row under its etymon's, less empty columns; None unless they spell the forms.

    Rows may differ from their forms in `+` and `_`, and then lose those marks.
    """
    (upper, skipped), (lower, also_skipped) = map(_columns, (word.aligned_etymon, word.aligned))
    if not upper or len(upper) != len(lower):
        return None
    above, below, kept = [], [], []
    for at, cells in enumerate(zip(upper, lower, strict=True)):
        for source, sound in zip_longest(*map(str.split, cells), fillvalue=GAP):
            above.append(source)
            below.append(sound)
            kept.append(at not in skipped and at not in also_skipped)
    for row, form in ((above, word.etymon), (below, word.segments)):
        if tuple(s for s in row if s != GAP) != form:
            row[:] = [GAP if s in JOINS else s for s in row]
            if [s for s in row if s != GAP] != [s for s in form if s not in JOINS]:
                return None
    filled = [pair for pair in compress(zip(above, below, strict=True), kept) if pair != (GAP, GAP)]
    return Alignment(*zip(*filled, strict=True)) if filled else None


def _columns(aligned: Segments) -> tuple[list[str], set[int]]:
    """A row's columns, and the positions of those in brackets."""
    row: list[str] = []
    bracketed, inside = set(), False
    for cell in aligned:
        if cell in (OPEN, CLOSE):
            inside = cell == OPEN
            continue
        if inside:
            bracketed.add(len(row))
        row.append(cell)
    return row, bracketed

"""The sounds of aligned words, with how sure the aligner is of each, and what affixes did."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import pandas as pd

from soundshift.alignment.learning import certainties
from soundshift.dialects.changes import changes_of
from soundshift.inputs.records import Alignment, Segments
from soundshift.phonology.features import is_tone, is_vowel
from soundshift.phonology.segments import BOUNDARY, GAP, JOINS, NULL

# A shape has a letter for each column: = for a match, | for a join, v c t for a lost vowel,
# consonant or tone, and V C T for an added one. A morpheme is at least a vowel and another sound.
_ADDED = re.compile(r"(?=[CT]*V)[VCT][VCT|]*[VCT]")
_LOST = re.compile(r"(?=[ct]*v)[vct][vct|]*[vct]")
NO_STRETCH = -1


class Token(NamedTuple):
    """A sound of an etymon, or its end. A `stretch` is lost sounds that may be a morpheme."""

    left: str
    source: str
    right: str
    outcome: str
    position: int
    after_loss: bool
    stretch: int
    certainty: float


def tokens_of(alignments: Sequence[Alignment]) -> pd.DataFrame:
    """Each word's tokens in order, with the word's number."""
    distinct = list(dict.fromkeys(alignments))
    found = {
        each: list(_tokens(each, sure.tolist()))
        for each, sure in zip(distinct, certainties(distinct), strict=True)
    }
    table = pd.DataFrame(chain.from_iterable(found[each] for each in alignments))
    return table.assign(word=(table["position"] == 0).cumsum() - 1)


def addition(alignment: Alignment) -> tuple[str, Segments, str] | None:
    """The longest added stretch that may be a morpheme, and the word's edges that it touches."""
    shape = _shape(alignment)
    found = max(_ADDED.finditer(shape), key=lambda each: len(each[0]), default=None)
    if not found:
        return None
    edges = BOUNDARY * (found.start() == 0), BOUNDARY * (found.end() == len(shape))
    return edges[0], sounds_in(alignment.reflex[found.start() : found.end()]), edges[1]


def sounds_in(row: Segments) -> Segments:
    return tuple(sound for sound in row if sound != GAP and sound not in JOINS)


def _tokens(alignment: Alignment, certainty: list[float]) -> Iterator[Token]:
    """Added morphemes are left out. Any other sound added at the end is the outcome of `#`."""
    shape = _shape(alignment)
    reflex, stretch = list(alignment.reflex), [NO_STRETCH] * len(shape)
    for added in _ADDED.finditer(shape):
        reflex[added.start() : added.end()] = [GAP] * len(added[0])
    for lost in _LOST.finditer(shape):
        if f"#{shape}"[lost.start()] != "=" or f"{shape}#"[lost.end()] != "=":
            stretch[lost.start() : lost.end()] = [lost.start()] * len(lost[0])
    columns = [
        at for at, sound in enumerate(alignment.etymon) if sound != GAP and sound not in JOINS
    ]
    changes = changes_of(Alignment(alignment.etymon, tuple(reflex)))
    after_loss, start = False, 0
    for position, (change, at) in enumerate(zip(changes, columns, strict=True)):
        yield Token(*change, position, after_loss, stretch[at], min(certainty[start : at + 1]))
        after_loss, start = change[3] == NULL, at + 1
    ending, sure = " ".join(sounds_in(tuple(reflex[start:]))) or NULL, min(certainty[start - 1 :])
    yield Token(changes[-1][1], BOUNDARY, "", ending, len(changes), after_loss, NO_STRETCH, sure)


def _shape(alignment: Alignment) -> str:
    return "".join(map(_letter, *alignment, strict=True))


@lru_cache(maxsize=1 << 16)
def _letter(above: str, below: str) -> str:
    if above in JOINS or below in JOINS:
        return "|"
    if GAP not in (above, below):
        return "="
    sound = above if below == GAP else below
    letter = "t" if is_tone(sound) else "v" if is_vowel(sound) else "c"
    return letter if below == GAP else letter.upper()

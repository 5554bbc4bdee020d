"""From the text of a cell to the segments of a form."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain, islice
from typing import NamedTuple

from soundshift.errors import InputError
from soundshift.inputs.cells import read_cell
from soundshift.inputs.habits import Rewrite, habits_of
from soundshift.inputs.limits import MOST_DISTINCT_SEGMENTS, MOST_SEGMENTS_IN_A_WORD
from soundshift.inputs.profiles import Profile
from soundshift.inputs.supplied import CLOSE, OPEN
from soundshift.phonology.features import describe
from soundshift.phonology.segments import (
    GAP,
    JOINS,
    NULL,
    Segments,
    could_be_one_sound,
    cut,
    cut_pieces,
    looks_segmented,
    standard,
)
from soundshift.progress import say

_CONSISTENT = 0.9  # The share of a sound's uses that makes one spelling the data's own.
_MOSTLY_SOUNDS = 0.6  # Of the pieces between spaces. Onsets and rimes reach it; words do not.
_CELLS_TO_JUDGE_BY = 5_000
_LONGEST_CELL = 20 * MOST_SEGMENTS_IN_A_WORD


class Form(NamedTuple):
    """A cell's first variant. `fault` says why it cannot be used, and is empty if it can."""

    segments: Segments = ()
    fault: str = ""
    variants: tuple[str, ...] = ()
    loan: bool = False


class FormReader:
    """Reads the forms of one data set, and remembers how it spells each sound."""

    def __init__(self, profile: Profile | None = None) -> None:
        self.profile = profile
        self._spelled: Counter[str] = Counter()
        self._say = cache(say)  # Etyma and reflexes often have the same habit.

    def read(self, cells: Sequence[str], where: Callable[[int], str]) -> list[Form]:
        """The forms of a column, which is segmented or not as a whole."""
        distinct = list(dict.fromkeys(cells))
        segmented = _is_segmented(distinct)
        written = [] if segmented or self.profile else [c[:_LONGEST_CELL] for c in distinct if c]
        forms, rewrite = {}, habits_of(written, self._say)
        for cell in distinct:
            try:
                forms[cell] = self._form(cell, segmented, rewrite)
            except InputError as error:
                raise InputError(f"{where(cells.index(cell))}: {error}") from None
        return list(map(forms.__getitem__, cells))

    def aligned(self, text: str) -> Segments:
        """A row of an alignment. Sounds that share a column have spaces between them."""
        row = []
        for piece in text.split():
            if piece in (GAP, NULL, OPEN, CLOSE, *JOINS):
                row.append(GAP if piece == NULL else piece)
            else:
                pieces = self.profile.convert(piece).split() if self.profile else [piece]
                row.append(" ".join(map(standard, cut_pieces(pieces))) or GAP)
        return tuple(row)

    @property
    def sounds(self) -> list[str]:
        """The segments of the usable forms so far."""
        return list(dict.fromkeys(map(standard, self._spelled)))

    @property
    def spelling(self) -> dict[str, str]:
        """The data's spelling of each sound that it consistently writes in a non-standard way."""
        ways: dict[str, Counter[str]] = defaultdict(Counter)
        for spelled, count in self._spelled.items():
            ways[standard(spelled)][spelled] = count
        return {
            sound: spelled
            for sound, counts in ways.items()
            for spelled, count in counts.items()
            if spelled != sound and count >= _CONSISTENT * counts.total()
        }

    def _form(self, text: str, segmented: bool, rewrite: Rewrite) -> Form:
        if len(text) > _LONGEST_CELL:
            raise _too_long(text)
        is_plain = segmented or (" " in text and looks_segmented(text))
        cell = read_cell(text if is_plain else rewrite(text), segmented)
        if self.profile:
            spelled = cut_pieces(self.profile.convert(cell.form).split())
        else:
            spelled = cut(cell.form, segmented or None)
        if len(spelled) > MOST_SEGMENTS_IN_A_WORD:
            raise _too_long(text)
        if cell.fault or not spelled:
            return Form(fault=cell.fault or "is missing")
        if not any(map(_is_known, spelled)):
            return Form(fault=f"has only unknown sounds ({code_points(''.join(spelled))})")
        self._spelled.update(spelled)
        if len(self._spelled) > MOST_DISTINCT_SEGMENTS:
            raise InputError(
                f"the forms pass the limit of {MOST_DISTINCT_SEGMENTS:,} distinct segments. "
                "Are they in IPA, with spaces between segments rather than words?"
            )
        return Form(tuple(map(standard, spelled)), "", cell.variants, cell.loan)


def code_points(text: str, most: int = 5) -> str:
    return ", ".join(f"{symbol} U+{ord(symbol):04X}" for symbol in [*dict.fromkeys(text)][:most])


def _is_segmented(cells: Sequence[str]) -> bool:
    """Whether most cells hold spaces, and these divide sounds rather than words."""
    sample = islice(cells, 0, None, len(cells) // _CELLS_TO_JUDGE_BY + 1)
    forms = [
        read_cell(cell[:_LONGEST_CELL], False).form.split() for cell in sample if len(cell) > 2
    ]
    spaced = [pieces for pieces in forms if len(pieces) > 1]
    sounds = [could_be_one_sound(piece) or "." in piece for piece in chain.from_iterable(spaced)]
    return 2 * len(spaced) > sum(map(bool, forms)) and sum(sounds) >= _MOSTLY_SOUNDS * len(sounds)


@cache
def _is_known(spelled: str) -> bool:
    return not describe(standard(spelled)).isdisjoint(("consonant", "vowel"))


def _too_long(text: str) -> InputError:
    return InputError(
        f"the form {text[:20]}… is too long; "
        f"the limit is {MOST_SEGMENTS_IN_A_WORD} segments in a word."
    )

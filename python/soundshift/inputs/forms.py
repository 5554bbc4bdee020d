"""From the text of a cell to the segments of a form."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from soundshift.errors import InputError
from soundshift.inputs.limits import MOST_DISTINCT_SEGMENTS, MOST_SEGMENTS_IN_A_WORD
from soundshift.inputs.profiles import Profile
from soundshift.inputs.records import Segments
from soundshift.phonology.features import describe
from soundshift.phonology.segments import (
    GAP,
    JOINS,
    NULL,
    cut,
    cut_pieces,
    looks_segmented,
    standard,
)

WANTED = "?"
LATER_VARIANT = "only a cell's first variant is used"
_CONSISTENT = 0.9  # The share of a sound's uses that makes one spelling the data's own.
_LONGEST_CELL = 20 * MOST_SEGMENTS_IN_A_WORD
_VARIANTS = re.compile(r"[,;~∼\n]|\s/\s")
_VARIANTS_UNSEGMENTED = re.compile(rf"{_VARIANTS.pattern}|/")
_SPREADSHEET_ERROR = re.compile(r"#N/A|#[A-Z/0]+[!?]")
_REMARK = re.compile(r"(?<=\S)\s+(?:\([^\s()][^()]*\)|[‘“\"][^’”\"]*[’”\"])\s*$")


class Form(NamedTuple):
    """A cell's first variant. `fault` says why it cannot be used, and is empty if it can."""

    text: str
    segments: Segments = ()
    fault: str = ""
    variants: tuple[str, ...] = ()


class FormReader:
    """Reads the forms of one data set, and remembers how it spells each sound."""

    def __init__(self, profile: Profile | None = None) -> None:
        self.profile = profile
        self._spelled: Counter[str] = Counter()

    def read(self, cells: Sequence[str], where: Callable[[int], str]) -> list[Form]:
        """The forms of a column, which is segmented if most of its cells hold spaces."""
        distinct = dict.fromkeys(cells)
        longer = [cell for cell in distinct if len(cell) > 2]
        segmented = 2 * sum(" " in _first_variant(cell) for cell in longer) > len(longer)
        forms = {}
        for cell in distinct:
            try:
                forms[cell] = self._form(cell, segmented)
            except InputError as error:
                raise InputError(f"{where(cells.index(cell))}: {error}") from None
        return [forms[cell] for cell in cells]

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

    def _form(self, cell: str, segmented: bool) -> Form:
        if _SPREADSHEET_ERROR.fullmatch(cell):
            return Form(cell, fault="is a spreadsheet's error value")
        spelled, others = ([], []) if len(cell) > _LONGEST_CELL else self._cut(cell, segmented)
        if len(cell) > _LONGEST_CELL or len(spelled) > MOST_SEGMENTS_IN_A_WORD:
            raise InputError(
                f"the form {cell[:20]}… is too long; the limit is {MOST_SEGMENTS_IN_A_WORD} "
                "segments in a word."
            )
        segments = tuple(map(standard, spelled))
        if not segments or segments == (WANTED,):
            return Form(WANTED if segments else cell, fault="is missing")
        if all(describe(segment).isdisjoint(("consonant", "vowel")) for segment in segments):
            return Form(cell, fault=f"has only unknown sounds ({code_points(''.join(spelled))})")
        self._spelled.update(spelled)
        if len(self._spelled) > MOST_DISTINCT_SEGMENTS:
            raise InputError(
                f"the forms pass the limit of {MOST_DISTINCT_SEGMENTS:,} distinct segments. "
                "Are they in IPA, with spaces between segments rather than words?"
            )
        return Form(cell, segments, variants=tuple(others))

    def _cut(self, cell: str, segmented: bool) -> tuple[list[str], list[str]]:
        """The segments of the cell's first variant, and the text of the others."""
        if segmented or looks_segmented(cell):
            separator, text = _VARIANTS, cell
        else:
            separator, text = _VARIANTS_UNSEGMENTED, _REMARK.sub("", cell)
        first, *others = [part.strip() for part in separator.split(text) if part.strip()] or [""]
        if self.profile:
            return cut_pieces(self.profile.convert(first).split()), others
        return cut(first, segmented or None), others


def code_points(text: str, most: int = 5) -> str:
    return ", ".join(f"{symbol} U+{ord(symbol):04X}" for symbol in [*dict.fromkeys(text)][:most])


def aligned_row(aligned: str, profile: Profile | None) -> Segments:
    row: list[str] = []
    for piece in aligned.split():
        if piece in (GAP, NULL, "(", ")", *JOINS):
            row.append(GAP if piece == NULL else piece)
        else:
            row += map(standard, cut_pieces(profile.convert(piece).split() if profile else [piece]))
    return tuple(row)


def _first_variant(cell: str) -> str:
    return _VARIANTS.split(cell[:_LONGEST_CELL], maxsplit=1)[0].strip()

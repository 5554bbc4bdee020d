"""The layout of a wide table: which way it runs, and which of its columns hold forms."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise
from statistics import fmean, median

from soundshift.errors import InputError
from soundshift.inputs import columns
from soundshift.inputs.resemblance import mean_resemblance, resemblance
from soundshift.inputs.sheets.sheet import Sheet
from soundshift.phonology.segments import looks_segmented

NO_FORM = {"", "-", "–", "—"}
LABELS_WITHIN = 3  # The column that says what a row is comes among the first so many.
_GLOSSING_LANGUAGES = frozenset(
    [
        *("english", "eng", "en", "french", "spanish", "german", "russian", "portuguese"),
        *("chinese", "mandarin", "indonesian", "italian", "dutch", "hindi", "arabic"),
        *("japanese", "français", "español", "deutsch", "português"),
    ]
)
_CATEGORY = re.compile(
    r"(noun|verb|adj(ective)?|adv(erb)?|pron(oun)?|num(eral)?|particle|n|v|v[ti]|yes|no|true|false)\.?"
    r"|[-+−\d.,;°\s]+(e[-+]\d+|(?<=[°\s])[NSEW])?",
    re.I,
)
_COORDINATES = ("latitude", "longitude")  # `lat` may be Latin, and `long` a concept.
_SAMPLE, _COLUMNS_COMPARED = 60, 12
# How much more a column's cells resemble their own rows than other rows.
_RELATED, _DISTANT = 0.3, 0.17


def require_header(sheet: Sheet) -> None:
    """Refuse a table whose first row is data."""
    header, first = sheet.header, sheet.rows[0]
    if columns.KNOWN.intersection(map(columns.key, header)) and header[0] not in sheet.cells(0):
        return
    names = [name for name in header if name]
    plain = [
        name for name in names if name.replace(" ", "").lstrip("*").isalpha() and name.islower()
    ]
    if (
        (header[0].isdigit() and first[0].isdigit())
        or (header[0] and header[0] in sheet.cells(0))
        or (len(plain) >= max(2, len(names) - 2) and mean_resemblance(pairwise(plain[-4:])) >= 0.5)
    ):
        raise InputError(
            f"{sheet.source} seems to have no header: its first row is {', '.join(header)[:80]}. "
            "Add a row that names the columns, such as language, etymon, reflex."
        )


def language_column(sheet: Sheet) -> int | None:
    """One so headed. As the last column, `village` may be a concept, whose words are alike."""
    for at, name in enumerate(map(columns.key, sheet.header)):
        if name in columns.LANGUAGE and (
            at < LABELS_WITHIN
            or (
                at == len(sheet.header) - 1
                and runs_down(sheet, at)
                and mean_resemblance(pairwise(sheet.cells(at)[:_SAMPLE])) < _RELATED
            )
        ):
            return at
    return None


def runs_down(sheet: Sheet, names: int = 0) -> bool:
    """Whether like words stand under each other, so that a row is a language."""
    if len(set(sheet.cells(names))) < len(sheet.rows):
        return False
    rows = [[*row[:names], *row[names + 1 :]][-_SAMPLE:] for row in sheet.rows[:_SAMPLE]]
    across = mean_resemblance(pair for row in rows for pair in pairwise(row))
    down = (pair for upper, lower in pairwise(rows) for pair in zip(upper, lower, strict=True))
    return len(sheet.header) > 2 and mean_resemblance(down) > max(across, 0.3) + 0.2


def remark_columns(sheet: Sheet, among: Collection[int], transposed: bool) -> dict[int, str]:
    """Those that hold no forms, each with what it holds instead: `concept` or `remark`."""
    rows = sheet.rows[:: len(sheet.rows) // _SAMPLE + 1]
    found = {}
    for at in among:
        name, filled = sheet.header[at], _filled(rows, at)
        words = columns.words_of(name)
        categories = sum(bool(_CATEGORY.fullmatch(cell)) for cell in filled)
        if columns.key(name) in _COORDINATES or categories >= 0.8 * len(filled) > 0:
            found[at] = "remark"
        elif transposed:
            # `name`, `year` and `field` may be concepts, whose words differ but are alike.
            is_alike = len(set(filled)) > 1 and mean_resemblance(pairwise(filled)) > 0.4
            is_titled = any(cell[0].isupper() for cell in filled)
            if words & columns.REMARKS and (is_titled or not is_alike):
                found[at] = "remark"
        elif words & columns.GLOSSES or columns.key(name) in columns.CONCEPT:
            found[at] = "concept"
        elif words & columns.REMARKS or columns.key(name) in columns.ROW_LABEL:
            found[at] = "remark"
    return found


def unlike_columns(sheet: Sheet, among: Sequence[int], in_sets: bool) -> dict[int, str]:
    """Those whose cells are too unlike their rows to be a language's, with what they hold."""
    rows = sheet.rows[:: len(sheet.rows) // _SAMPLE + 1]
    gains = _gains(rows, among)
    usual, found = median(gains.values()) if gains else 0, {}
    for at, gain in gains.items():
        filled = _filled(rows, at)
        # A gloss is given for nearly every row, and in an ordinary spelling.
        could_gloss = len(filled) > 0.8 * len(rows) and not any(map(_is_phonetic, filled))
        if (
            could_gloss
            and gain < _DISTANT
            and sheet.header[at].casefold() in _GLOSSING_LANGUAGES
            and usual > gain
        ):
            found[at] = "concept"
        elif gain < _DISTANT and len(filled) > 3 and 2 * len(set(filled)) <= len(filled):
            found[at] = "remark"
        elif (
            could_gloss
            and in_sets
            and gain < min(_DISTANT, usual / 3)
            and usual > _RELATED
            and len(filled) > 4
        ):
            found[at] = "concept"
    return found


def _gains(rows: Sequence[Sequence[str]], among: Sequence[int]) -> Mapping[int, float]:
    gains = {}
    fullest = sorted(among, key=lambda at: -len(_filled(rows, at)))[:_COLUMNS_COMPARED]
    for at in among:
        others = [[row[k] for k in fullest if k != at and row[k] not in NO_FORM] for row in rows]
        pairs = [
            (row[at], rest)
            for row, rest in zip(rows, others, strict=True)
            if rest and _filled([row], at)
        ]
        if len(pairs) > 2:
            shifted = zip(pairs, pairs[1:] + pairs[:1], strict=True)
            gains[at] = fmean(
                _best(cell, own) - _best(cell, other) for (cell, own), (_, other) in shifted
            )
    return gains


def _is_phonetic(cell: str) -> bool:
    return looks_segmented(cell) or any("\u0250" <= letter <= "\u02ff" for letter in cell)


def _best(cell: str, others: Sequence[str]) -> float:
    return max(resemblance(cell, other) for other in others)


def _filled(rows: Sequence[Sequence[str]], at: int) -> list[str]:
    return [row[at] for row in rows if row[at] not in NO_FORM and row[at] != "?"]

"""Orthography profiles, which turn a transliteration into segmented IPA."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from soundshift.errors import InputError
from soundshift.inputs import columns
from soundshift.inputs.sheets.opening import read_sheet
from soundshift.locations import DATA_DIR, File
from soundshift.phonology.segments import JOINS, VOWELS, cut

BUNDLED = {"indological": DATA_DIR / "profiles" / "indological.tsv"}
_ON_ANY_VOWEL = "\u0303\u0301\u0300"  # Nasality and accent: the vowel is still the same letter.
_OTHER_CONTEXTS = ("context", "environment", "condition", "before", "after")


class Rule(NamedTuple):
    """A grapheme's sounds after any of `left` and before any of `right`."""

    sounds: str
    left: tuple[str, ...]
    right: tuple[str, ...]


@dataclass(frozen=True)
class Profile:
    """Graphemes, decomposed, with their IPA. `^` and `$` are the edges of the word."""

    rules: Mapping[str, Sequence[Rule]]  # those with a context first
    checksum: str

    def convert(self, form: str) -> str:
        """Replace the longest grapheme at each point. Anything else is taken to be IPA already."""
        segments: list[str] = []
        for word in unicodedata.normalize("NFD", form).split():
            if word in JOINS:
                segments.append(word)
                continue
            text, at, uncovered = f"^{word.strip('*-+_')}$", 0, ""
            while at < len(text):
                if found := self._match(text, at):
                    segments += [*cut(uncovered, False), *found[1].split()]
                    at, uncovered = found[0], ""
                    continue
                if segments and not uncovered and unicodedata.category(text[at]) in {"Mn", "Lm"}:
                    segments[-1] += text[at].strip("ˈˌ")
                elif text[at] not in "^$":
                    uncovered += text[at]
                at += 1
            segments += cut(uncovered, False)
        return " ".join(segments)

    def _match(self, text: str, at: int) -> tuple[int, str] | None:
        """The end and the sounds of the longest grapheme that fits here."""
        for end in range(min(at + self._longest, len(text)), at, -1):
            for sounds, left, right in self.rules.get(text[at:end], ()):
                fits = text.endswith(left, 0, at) and text.startswith(right, end)
                if fits and not self._divides_a_letter(text, end):
                    return end, sounds
        return None

    def _divides_a_letter(self, text: str, end: int) -> bool:
        """Whether a grapheme that ends here is part of `č` or `tʃ`, whose rest no rule covers."""
        last, following = text[end - 1], text[end : end + 1]
        if not following or following in self._initials or last in "^$":
            return False
        if not unicodedata.combining(following):
            return (
                unicodedata.category(following) == "Ll" and len(cut(last + following, False)) == 1
            )
        is_one_letter = len(unicodedata.normalize("NFC", last + following)) == 1
        return is_one_letter and not (last in VOWELS and following in _ON_ANY_VOWEL)

    @cached_property
    def _longest(self) -> int:
        return max(map(len, self.rules), default=0)

    @cached_property
    def _initials(self) -> set[str]:
        return {grapheme[0] for grapheme in self.rules}


def read_profile(source: File) -> Profile:
    sheet = read_sheet(BUNDLED.get(str(source), Path(source)))
    if (at := sheet.find(_OTHER_CONTEXTS)) is not None and any(sheet.cells(at)):
        raise InputError(
            f"{sheet.source}: the column {sheet.header[at]} is not understood. "
            "Put contexts in columns named Left and Right."
        )
    graphemes = [_decomposed(cell) for cell in sheet.cells(sheet.require(columns.GRAPHEME))]
    classes: dict[str, list[str]] = defaultdict(list)
    for name, grapheme in zip(sheet.cells(sheet.find(["class"])), graphemes, strict=True):
        classes[name] += [grapheme] * bool(name)
    rules: dict[str, dict[tuple[tuple[str, ...], ...], Rule]] = defaultdict(dict)
    sides = (sheet.cells(sheet.find([side])) for side in ("left", "right"))
    rows = zip(graphemes, sheet.cells(sheet.require(["ipa"])), *sides, strict=True)
    for row, (grapheme, sounds, left, right) in enumerate(rows):
        where = sheet.where(row)
        context = _context(left, "^", classes, where), _context(right, "$", classes, where)
        rule = Rule("" if sounds == "NULL" else sounds, *context)
        if grapheme and rules[grapheme].setdefault(context, rule) != rule:
            raise InputError(f"{where}: {grapheme} already has another value above.")
    ordered = {name: sorted(own.values(), key=_free_sides) for name, own in rules.items()}
    return Profile(ordered, sheet.checksum)


def _context(cell: str, edge: str, classes: Mapping[str, list[str]], where: str) -> tuple[str, ...]:
    """The texts that `e|i`, `e, i`, `[ei]`, `#` or the name of a class stands for."""
    texts: list[str] = []
    for part in re.split(r"[|,\s]+", cell.strip("()")):
        if letters := re.fullmatch(r"\[([^\]^-]+)\]", unicodedata.normalize("NFC", part)):
            texts += map(_decomposed, letters[1])
        elif re.search(r"[\[\]()*+?.\\]", part) or (part.isupper() and not classes.get(part)):
            raise InputError(
                f"{where}: the context {cell} is not understood. List its letters, as in e|i, "
                "or name a class that the column Class defines."
            )
        else:
            texts += classes.get(part) or [_decomposed(part).replace("#", edge)]
    return tuple(filter(None, texts)) or ("",)


def _free_sides(rule: Rule) -> int:
    return (rule.left, rule.right).count(("",))


def _decomposed(cell: str) -> str:
    return unicodedata.normalize("NFD", cell).replace("◌", "")

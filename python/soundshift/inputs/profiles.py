"""Orthography profiles, which turn a transliteration into segmented IPA."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path

from soundshift.errors import InputError
from soundshift.inputs import columns
from soundshift.inputs.sheets import read_sheet
from soundshift.locations import DATA_DIR
from soundshift.phonology.segments import JOINS

BUNDLED = {"indological": DATA_DIR / "profiles" / "indological.tsv"}


@dataclass(frozen=True)
class Profile:
    """Graphemes, decomposed, with their IPA. `^` and `$` tie a grapheme to an edge of the word."""

    sounds: dict[str, str]
    checksum: str

    def convert(self, form: str) -> str:
        """Replace the longest grapheme at each point. Anything else is taken to be IPA already."""
        segments: list[str] = []
        for word in unicodedata.normalize("NFD", form).split():
            bare = word if word in JOINS else word.strip("*-+_")
            for grapheme in self._graphemes.findall(f"^{bare}$"):
                if grapheme in self.sounds:
                    segments += self.sounds[grapheme].split()
                elif segments and unicodedata.category(grapheme) in {"Mn", "Lm"}:
                    segments[-1] += grapheme
                elif grapheme not in "^$" and (grapheme not in JOINS or word in JOINS):
                    segments.append(grapheme)
        return " ".join(segments)

    @cached_property
    def _graphemes(self) -> re.Pattern[str]:
        longest_first = sorted(self.sounds, key=len, reverse=True)
        return re.compile("|".join([*map(re.escape, longest_first), "."]))


def read_profile(source: str | PathLike[str]) -> Profile:
    sheet = read_sheet(BUNDLED.get(str(source), Path(source)))
    sheet.require(columns.GRAPHEME, ["ipa"])
    sounds: dict[str, str] = {}
    rows = zip(sheet.cells(columns.GRAPHEME), sheet.cells(["ipa"]), strict=True)
    for row, cells in enumerate(rows):
        grapheme = unicodedata.normalize("NFD", cells[0]).replace("◌", "")
        sound = "" if cells[1] == "NULL" else cells[1]
        if grapheme and sounds.setdefault(grapheme, sound) != sound:
            raise InputError(f"{sheet.where(row)}: {cells[0]} already has another value above.")
    return Profile(sounds, sheet.checksum)

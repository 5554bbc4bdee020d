"""Letters written together in a law, which may be one sound (`ts`, `aɪ`) or a cluster (`kt`)."""

import re
from collections.abc import Container

from soundshift.phonology.natural import KINDS
from soundshift.phonology.segments import tokenise

RESERVED = r"""\s>→/_{}()\[\],.#∅Ø₀*%;"=!|&<\-""" + "".join(KINDS)
KEYWORDS = ("sometimes", "unless", "except", "and", "or")
_PLAIN = re.compile(f"[^{RESERVED}]+")


def cut(letters: str, known: Container[str]) -> list[str]:
    """The sounds in a run of letters, by the rules of the IPA, but keeping known sounds whole."""
    pieces, sounds = tokenise(letters, segmented=False), []
    start = 0
    while start < len(pieces):
        ends = range(min(start + 6, len(pieces)), start, -1)
        end = next((end for end in ends if "".join(pieces[start:end]) in known), start + 1)
        sounds.append("".join(pieces[start:end]))
        start = end
    return sounds


def reads_as(letters: str, sounds: list[str], known: Container[str]) -> bool:
    """Whether these letters, with no quotes or dots, would be read as these sounds."""
    is_plain = _PLAIN.fullmatch(letters) and letters not in (*KEYWORDS, "N")
    return bool(is_plain) and cut(letters, known) == sounds

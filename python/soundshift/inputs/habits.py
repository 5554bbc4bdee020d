"""Marks that mean one thing in one tradition and another in the next.

Each gets one reading for a whole column, from where in the words it stands.
"""

import re
import unicodedata
from collections.abc import Callable, Collection
from functools import reduce

from soundshift.phonology.ipa import LETTERS
from soundshift.phonology.segments import CONSONANTS, MARKS, VOWELS

NEARLY_ALL = 0.8
ENOUGH_WORDS = 8  # For "nearly every word has it" to mean something.

_APOSTROPHES = "'’ʼ‘ʻ`´"
_VOICELESS = "".join(letter for letter, has in LETTERS.items() if "voiceless" in has) + "ʦʧʨ"
_APOSTROPHE = re.compile(f"[{_APOSTROPHES}]")
_ON_CONSONANT = re.compile(rf"([{CONSONANTS}][{MARKS}ʰʷʲ]*)([{_APOSTROPHES}])")
_EJECTIVE = re.compile(rf"([{_VOICELESS}][{MARKS}ʷʲ]*)[{_APOSTROPHES}](?![{CONSONANTS}])")
_BEFORE_CONSONANT = re.compile(rf"[{_APOSTROPHES}][{CONSONANTS}]")
_IN_ONSET = re.compile(rf"[{CONSONANTS}][{_APOSTROPHES}][{VOWELS}]")
_RAISED_DOT = re.compile("[·ꞏ‧∙•⋅]")
_INNER_QUERY = re.compile(r"[^\W\d]\?[^\W\d]")
_GLUED_QUERY = re.compile(r"(?<=[^\s(])\?|\?(?=[^\s)])")
_BESIDE_SPELLING = re.compile(r"[^\s\[/][^\[/]*\s[\[/]([^\[\]/]+)[\]/]")
# Each reading keeps what it has settled out of the next one's sight, as this character.
_KEPT = "\ue000"

Rewrite = Callable[[str], str]
Say = Callable[[str], None]


def habits_of(cells: Collection[str], say: Say) -> Rewrite:
    """A function that writes an unsegmented cell of this column in plain IPA. It says how."""
    text = unicodedata.normalize("NFD", "\n".join(cells))
    readers = (_transcriptions, _capitals, _apostrophes, _raised_dots, _question_marks)
    rewrites = [rewrite for read in readers if (rewrite := read(text, len(cells), say))]
    if not rewrites:
        return str
    return lambda cell: reduce(
        lambda c, rewrite: rewrite(c), rewrites, unicodedata.normalize("NFD", cell)
    )


def _transcriptions(text: str, cells: int, say: Say) -> Rewrite | None:
    """`hand [hænd]`: most cells give a spelling, and then each its own transcription."""
    lines = text.splitlines() if "[" in text or "/" in text else ()
    if (
        2 * len({found[1] for line in lines if (found := _BESIDE_SPELLING.fullmatch(line))})
        <= cells
    ):
        return None
    say("Cells hold a spelling and a transcription. The transcription is read.")
    return lambda cell: both[1] if (both := _BESIDE_SPELLING.fullmatch(cell)) else cell


def _capitals(text: str, cells: int, say: Say) -> Rewrite | None:
    """A capital inside a word is a symbol. Those that only begin words are a typist's."""
    capitals = {letter for letter in set(text) if letter.isupper() and letter.lower() in text}
    if not capitals or re.search(rf"[\w*][{''.join(capitals)}]", text):
        return None
    return lambda cell: (
        cell[0].lower() + cell[1:] if cell[:1] in capitals and cell[1:2].islower() else cell
    )


def _apostrophes(text: str, cells: int, say: Say) -> Rewrite | None:
    if not (total := len(_APOSTROPHE.findall(text))):
        return None
    loose = len(_APOSTROPHE.findall(_EJECTIVE.sub("", text)))
    everywhere = cells >= ENOUGH_WORDS and total >= NEARLY_ALL * cells
    if everywhere and len(_IN_ONSET.findall(text)) >= total / 2 and loose >= total / 4:
        say("Apostrophes are read as marks of stress. Write ʔ or ʼ where they are sounds.")
        return lambda cell: _APOSTROPHE.sub("", cell)
    if not loose:
        return lambda cell: _APOSTROPHE.sub("ʼ", cell)
    if len(_BEFORE_CONSONANT.findall(text)) >= NEARLY_ALL * loose:
        say("Apostrophes are read as marks of stress, except in ejectives. Write ʔ for a sound.")
        return lambda cell: _APOSTROPHE.sub("ˈ", _EJECTIVE.sub(rf"\1{_KEPT}", cell)).replace(
            _KEPT, "ʼ"
        )
    say("Apostrophes are read as ʔ, except after a consonant (kʼ). Write ˈ for stress.")

    def glottal(cell: str) -> str:
        # A pair of them after a space encloses a gloss.
        form, *gloss = re.split(r"(\s+(?:‘[^’]*’|'[^']{2,}')\s*$)", cell)
        form = _APOSTROPHE.sub("ʔ", _ON_CONSONANT.sub(rf"\1{_KEPT}", form))
        return form.replace(_KEPT, "ʼ") + "".join(gloss)

    return glottal


def _raised_dots(text: str, cells: int, say: Say) -> Rewrite | None:
    if not _RAISED_DOT.search(text):
        return None
    dotted = sum(bool(_RAISED_DOT.search(line)) for line in text.splitlines())
    is_ever_final = re.search(rf"{_RAISED_DOT.pattern}(?:$|[{CONSONANTS}]$)", text, re.M)
    if cells >= ENOUGH_WORDS and dotted >= NEARLY_ALL * cells and not is_ever_final:
        say("Raised dots are read as syllable breaks. Write ː for length.")
        return lambda cell: _RAISED_DOT.sub(".", cell)
    say("Raised dots are read as length (ː). Write a full stop for a syllable break.")
    return lambda cell: _RAISED_DOT.sub("ː", cell)


def _question_marks(text: str, cells: int, say: Say) -> Rewrite | None:
    if "?" not in text or not _INNER_QUERY.search(text):
        return None
    say("Question marks stand inside words, so they are read as ʔ. Write (?) for doubt.")
    return lambda cell: _GLUED_QUERY.sub("ʔ", cell) if cell.strip("?") else cell

"""Cutting a written form into segments, and the one standard spelling of each segment."""

import re
import unicodedata
from functools import lru_cache

from soundshift.phonology.ipa import (
    CLICKS,
    LETTERS,
    RAISED_NASALS,
    SANDHI,
    TONE_DIGITS,
    TONE_LETTERS,
)

Segments = tuple[str, ...]

GAP = "-"
NULL = "∅"
BOUNDARY = "#"
JOINS = ("+", "_")  # Between morphemes, and between words.

_SAME_SOUND = str.maketrans(
    {
        **{"g": "ɡ", ":": "ː", "꞉": "ː", "ǝ": "ə", "ε": "ɛ", "ˁ": "ˤ", "’": "ʼ", "'": "ʼ"},
        **{"ʦ": "ts", "ʣ": "dz", "ʧ": "tʃ", "ʤ": "dʒ", "ʨ": "tɕ", "ʥ": "dʑ"},
        **{"!": "ǃ", "ʇ": "ǀ", "ʖ": "ǁ", "ʗ": "ǃ", "˔": "\u031d", "˕": "\u031e"},
        **dict(zip("0123456789", TONE_DIGITS, strict=True)),
        **dict.fromkeys("\u0361\u035c"),
    }
)
_SUBSCRIPT_TONES = str.maketrans("₀₁₂₃₄₅₆₇₈₉", TONE_DIGITS)

# These three are for use inside a pattern's brackets.
VOWELS = "".join(letter for letter, has in LETTERS.items() if "vowel" in has)
CONSONANTS = "".join(letter for letter in LETTERS if letter not in VOWELS) + "gʦʣʧʤʨʥ"
MARKS = "\u0300-\u035b\u035d-\u0360\u0362-\u036f\u1dc0-\u1dff"

_TIE = "\u0361\u035c"
_MODIFIERS = "\u02b0-\u02e4\u1d2c-\u1d6a\u1d9b-\u1dbfⁿ"
# The marks of reconstruction, brackets and invisible characters; those of stress and of divisions.
_SILENT = re.compile(r"[*†‿()\[\]{}⟨⟩\x00\u00ad\u200b-\u200f\u2060\ufeff]")
_DIVIDING = re.compile(r"[ˈˌ.·+_=#∅/\-\u2010-\u2015]")
_LEVELS = rf"(?:[{TONE_LETTERS}0-9]|(?<![hH])[₀-₉])+"
_TONE = rf"{_LEVELS}(?:{SANDHI}{_LEVELS})*"
_SANDHI_MARK = re.compile(
    rf"(?<=[{TONE_LETTERS}0-9₀-₉])[-\u2010-\u2015−₋>→](?=[{TONE_LETTERS}0-9₀-₉])"
)
# A raised nasal goes with the consonant after it, and so does a raised h that follows a vowel.
_ONSET = re.compile(
    rf"(?<![\sˀ{RAISED_NASALS}])(?=[{RAISED_NASALS}]+[{CONSONANTS}!])"
    rf"|[{VOWELS}][{MARKS}ː:]*(?=[ʰʱ][{CONSONANTS}])"
)
_AFFRICATE = rf"t[{MARKS}]*[ː:]?[sʃɕʂɬ]|d[{MARKS}]*[ː:]?[zʒʑʐɮ]|ʈ[ː:]?ʂ|ɖ[ː:]?ʐ"
_CLICK = rf"(?:[kɡgŋnmqɢɴ][{MARKS}{_TIE}]*)?(?:ǃǃ|[{CLICKS}!])[qɢxχʁ]?"
_SEGMENT = re.compile(
    rf"{_TONE}|(?:[{_MODIFIERS}]+(?=[{CONSONANTS}{VOWELS}!]))?(?:{_AFFRICATE}|{_CLICK}|\S)"
    rf"(?:[{MARKS}{_MODIFIERS}:꞉’']|(?<=[hH])[₀-₉]|[{_TIE}]\S?)*"
)
# Three quick tests, which spare most words most of the work.
_LONE_LETTERS = re.compile(r"(?:(?!ts|dz)[a-z])*")
_UNUSUAL = re.compile(f"{_SILENT.pattern}|{_DIVIDING.pattern}|[−₋>→]")
_RAISED = re.compile(f"[{RAISED_NASALS}]|[ʰʱ][{CONSONANTS}]")
_GLUED_TONE = re.compile(f"({_TONE})")
_LONG_AFFRICATE = re.compile(rf"^([tdʈɖ][{MARKS}]*)(ː+)([sʃɕʂɬzʒʑʐɮ].*)")
_TWO_SYLLABLES = re.compile(rf"[{VOWELS}].*[{CONSONANTS}].*[{VOWELS}]")


def tokenise(form: str, segmented: bool | None = None) -> Segments:
    """The segments of a form, in their standard spelling.

    `segmented` says whether spaces divide segments, rather than words. By default they do if
    each piece could be one sound.
    """
    return tuple(map(standard, cut(form, segmented)))


def cut(form: str, segmented: bool | None = None) -> list[str]:
    """The segments of a form as they are spelled, less the marks that stand for no sound.

    `+` and `_` stay only where they are segments of their own inside a segmented form.
    """
    pieces = form.split()
    if segmented is None:
        segmented = looks_segmented(form)
    elif segmented and len(pieces) == 1:
        segmented = could_be_one_sound(pieces[0])
    return cut_pieces(pieces) if segmented else _cut_text(form)


def cut_pieces(pieces: list[str]) -> list[str]:
    """As `cut`, for a form that is already divided into its segments."""
    segments: list[str] = []
    for piece in pieces:
        if piece in ("ː", ":") and segments and segments[-1] not in JOINS:
            segments[-1] += piece
        elif piece not in JOINS:
            segments += _sounds_in(piece)
        elif segments and segments[-1] not in JOINS:
            segments.append(piece)
    return segments[:-1] if segments and segments[-1] in JOINS else segments


def looks_segmented(form: str) -> bool:
    pieces = form.split()
    return len(pieces) > 1 and all(map(could_be_one_sound, pieces))


@lru_cache(maxsize=1 << 16)
def could_be_one_sound(piece: str) -> bool:
    spelled = unicodedata.normalize("NFD", standard(piece.strip("/").rpartition("/")[2]))
    vowels = ["vowel" in LETTERS[letter] for letter in spelled if letter in LETTERS]
    return len(set(vowels)) <= 1 and len(vowels) <= 3


@lru_cache(maxsize=1 << 16)
def standard(segment: str) -> str:
    """One spelling for all the ways to type a sound: composed, without ligatures or tie bars."""
    spelled = unicodedata.normalize("NFD", segment).translate(_SAME_SOUND)
    if not any(map(str.isalpha, spelled)):
        spelled = spelled.translate(_SUBSCRIPT_TONES)
    # The length of an affricate goes at its end, and a tilde typed after it on the vowel.
    spelled = re.sub(f"(ː+)([{MARKS}]+)", r"\2\1", _LONG_AFFRICATE.sub(r"\1\3\2", spelled))
    return unicodedata.normalize("NFC", spelled)


def _cut_text(form: str) -> list[str]:
    """No segment reaches across a dividing mark, so `t.s` is two."""
    if _LONE_LETTERS.fullmatch(form):
        return list(form)
    text = unicodedata.normalize("NFD", form)
    if _UNUSUAL.search(text):
        text = _DIVIDING.sub(" ", _SANDHI_MARK.sub(SANDHI, _SILENT.sub("", text)))
    if _RAISED.search(text):
        text = _ONSET.sub(r"\g<0> ", text)
    return list(filter(None, map(_composed, _SEGMENT.findall(text))))


@lru_cache(maxsize=1 << 16)
def _composed(sound: str) -> str:
    return unicodedata.normalize("NFC", sound) if standard(sound) else ""


@lru_cache(maxsize=1 << 16)
def _sounds_in(piece: str) -> Segments:
    """One piece of a segmented form.

    It may be `written/meant`, have a tone glued on, or be a group whose sounds dots divide.
    """
    sounds: list[str] = []
    for member in _SANDHI_MARK.sub(SANDHI, piece).split("."):
        meant = _SILENT.sub("", member.strip("/").rpartition("/")[2])
        if meant == "Ø":
            continue
        if _TWO_SYLLABLES.search(meant):
            sounds += _cut_text(meant)
        else:
            bare = _DIVIDING.sub(" ", meant).split()
            sounds += (part for each in bare for part in _GLUED_TONE.split(each))
    return tuple(filter(standard, sounds))

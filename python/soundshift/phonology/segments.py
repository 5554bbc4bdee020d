"""Cutting a written form into segments, and the one standard spelling of each segment."""

import re
import unicodedata
from functools import lru_cache

from soundshift.phonology.ipa import LETTERS, TONE_DIGITS, TONE_LETTERS

Segments = tuple[str, ...]

GAP = "-"
NULL = "∅"
BOUNDARY = "#"
JOINS = ("+", "_")  # Between morphemes, and between words.

_SAME_SOUND = str.maketrans(
    {
        **{"g": "ɡ", ":": "ː", "꞉": "ː", "ǝ": "ə", "ε": "ɛ", "ˁ": "ˤ", "’": "ʼ", "'": "ʼ"},
        **{"ʦ": "ts", "ʣ": "dz", "ʧ": "tʃ", "ʤ": "dʒ", "ʨ": "tɕ", "ʥ": "dʑ"},
        **dict(zip("0123456789", TONE_DIGITS, strict=True)),
        **dict.fromkeys("\u0361\u035c"),
    }
)
_SUBSCRIPT_TONES = str.maketrans("₀₁₂₃₄₅₆₇₈₉", TONE_DIGITS)

_VOWELS = "".join(letter for letter, has in LETTERS.items() if "vowel" in has)
_CONSONANTS = "".join(letter for letter in LETTERS if letter not in _VOWELS)
# Reconstruction, stress, syllable and morpheme marks, brackets and invisible characters.
_NO_SOUND = re.compile(
    r"[*ˈˌ.·‿+_=#∅()\[\]{}⟨⟩/\-\u2010-\u2015\x00\u00ad\u200b-\u200f\u2060\ufeff]"
    rf"|(?<![^\s*.\-{_VOWELS}])['’](?=[g{_CONSONANTS}])"  # An apostrophe typed for stress.
)
_TONE = rf"(?:[{TONE_LETTERS}0-9]|(?<![hH])[₀-₉])+"
_TIE = "\u0361\u035c"
_MARK = "\u0300-\u035b\u035d-\u0360\u0362-\u036f\u1dc0-\u1dff"
_AFTER = rf"(?:[{_MARK}\u02b0-\u02e4\u1d2c-\u1d6a\u1d9b-\u1dbfⁿ:꞉’']|(?<=[hH])[₀-₉])"
_BEFORE = r"(?:[ⁿᵐᵑᶮᶯ](?=[pbtdʈɖcɟkɡgqɢszʦʣʧʤʨʥ]))"
_AFFRICATE = rf"(?:t[{_MARK}]*ː?[sʃɕʂɬ]|d[{_MARK}]*ː?[zʒʑʐɮ]|ʈʂ|ɖʐ)"
_SEGMENT = re.compile(
    rf"{_TONE}|(?:{_BEFORE}|[ˀʰʱ])?(?:{_AFFRICATE}|\S)"
    rf"(?:(?!{_BEFORE}){_AFTER}|[{_TIE}]\S?)*"
)
_GLUED_TONE = re.compile(f"({_TONE})")


def tokenise(form: str, segmented: bool | None = None) -> tuple[str, ...]:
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
        segmented = _could_be_one_sound(pieces[0])
    return cut_pieces(pieces) if segmented else _SEGMENT.findall(_NO_SOUND.sub("", form))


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
    return len(pieces) > 1 and all(map(_could_be_one_sound, pieces))


@lru_cache(maxsize=1 << 16)
def standard(segment: str) -> str:
    """One spelling for all the ways to type a sound: composed, without ligatures or tie bars."""
    spelled = unicodedata.normalize("NFD", segment).translate(_SAME_SOUND)
    if not any(map(str.isalpha, spelled)):
        spelled = spelled.translate(_SUBSCRIPT_TONES)
    # A tilde typed after the length mark belongs on the vowel.
    return unicodedata.normalize("NFC", re.sub(f"(ː+)([{_MARK}]+)", r"\2\1", spelled))


@lru_cache(maxsize=1 << 16)
def _sounds_in(piece: str) -> tuple[str, ...]:
    """One segment of a segmented form, which may be `written/meant` or have a tone glued on."""
    meant = piece.strip("/").rpartition("/")[2]
    parts = (part for bare in re.split("[-+_]", meant) for part in _GLUED_TONE.split(bare))
    return tuple(sound for part in parts if standard(sound := _NO_SOUND.sub("", part)))


@lru_cache(maxsize=1 << 16)
def _could_be_one_sound(piece: str) -> bool:
    spelled = unicodedata.normalize("NFD", standard(piece.strip("/").rpartition("/")[2]))
    vowels = ["vowel" in LETTERS[letter] for letter in spelled if letter in LETTERS]
    return len(set(vowels)) <= 1 and len(vowels) <= 3

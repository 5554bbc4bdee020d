"""What a cell says besides its form: remarks, doubt and other variants."""

import re
from typing import NamedTuple

from soundshift.phonology.segments import could_be_one_sound, looks_segmented

WANTED = "?"
_MISSING = re.compile(
    r"(?i:n/a|n\.\s?[ad]\.?|no (?:data|form|entry)|unknown|missing)|\?{2,}|[-–—.…∅Ø0]*"
)
_SPREADSHEET_ERROR = re.compile(r"#N/A|#[A-Z/0]+[!?]")
_PLAIN = re.compile(r"[^()\[\]{}‘“\"'<.,;~∼/?!\n\r]*")
_VARIANTS = re.compile(r"[,;~∼\r\n]|\s/\s")
_VARIANTS_UNSEGMENTED = re.compile(rf"{_VARIANTS.pattern}|/")
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}")
_LABELS = "sg|pl|du|tr|intr|vt|vi|adj|adv|dial|arch|obs|lit|fem|masc|incl|excl"
# A gloss in quotation marks, an abbreviation with its dot, and an origin after `<`.
_UNBRACKETED = re.compile(
    rf"(?<=\S)\s+(?:[‘“\"][^’”\"]*[’”\"]|'[^']{{2,}}'(?!\w))|(?<!\S)(?:{_LABELS})\.(?!\S)|\s<\s?\w[^,;]*"
)
_LOAN = re.compile(r"\bloan|\bborr|\blw\b|<\s?[A-Z]", re.I)
_DOUBT = re.compile(r"\s*(?:\(\?+\)|\?+)\s*$|^\s*(?:\(\?+\)|\?+)\s*")


class Cell(NamedTuple):
    """A cell's first variant. `fault` says why it cannot be used, and is empty if it can."""

    form: str
    fault: str = ""
    variants: tuple[str, ...] = ()
    loan: bool = False


def read_cell(text: str, segmented: bool) -> Cell:
    if text.isalpha() and text.casefold() not in ("unknown", "missing") and text != "Ø":
        return Cell(text)
    if _SPREADSHEET_ERROR.fullmatch(text):
        return Cell("", "is a spreadsheet's error value")
    if _MISSING.fullmatch(text):
        return Cell("", "is missing")
    if _PLAIN.fullmatch(text):
        return Cell(text)
    segmented |= looks_segmented(text)
    remarks: list[str] = []

    def without_remark(found: re.Match[str]) -> str:
        if found.re is _BRACKETED and not _is_remark(found, segmented):
            return found[0]
        remarks.append(found[0])
        return " "

    bare = _UNBRACKETED.sub(without_remark, _BRACKETED.sub(without_remark, text))
    parts = (_VARIANTS if segmented else _VARIANTS_UNSEGMENTED).split(bare)
    first, *others = [part.strip() for part in parts if part.strip()] or [""]
    form = _DOUBT.sub("", first)
    if not form or _MISSING.fullmatch(form.strip("()[]")):
        return Cell("", "is missing")
    if form != first:
        return Cell(form, "is marked as doubtful")
    return Cell(form.rstrip("! "), "", tuple(others), any(map(_LOAN.search, remarks)))


def _is_remark(found: re.Match[str], segmented: bool) -> bool:
    """Brackets may also hold the whole form, or sounds that some speakers leave out."""
    inside, before, after = (
        found[0][1:-1].strip(),
        found.string[: found.start()],
        found.string[found.end() :],
    )
    rest = _BRACKETED.sub("", before + after).strip("*?,;~ ")
    if not inside.strip("?") or (not rest and not before.strip("*? ")):
        return False
    if "." in inside or re.fullmatch(rf"{_LABELS}|\d+", inside, re.I):
        return True
    if segmented:
        return not all(map(could_be_one_sound, inside.split()))
    glued = bool(before[-1:].strip("*,;~ ")) + bool(after[:1].strip(",;~ "))
    letters = sum(letter.isalpha() for letter in inside)
    return glued == 0 or " " in inside or (glued == 1 and letters > 2)

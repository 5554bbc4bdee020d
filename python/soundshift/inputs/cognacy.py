"""The many ways to code cognate sets, loans and doubt."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import combinations, islice, pairwise

from soundshift.errors import InputError
from soundshift.inputs.entries import Code, Entry
from soundshift.inputs.resemblance import mean_resemblance
from soundshift.progress import say

_NO_SET = {"", "?", "-", "–", "na", "n/a", "#n/a", "nan", "null", "none"}
_NO = re.compile(r"|[-–f]|0([.,]0*)?|no?|nein|non|false|none|n/?a|nan|null|inherited|native")
_UNLIKELY = re.compile(r"(no|little) evidence|^not? |^0[.,][0-4]")
_NUMBERS = re.compile(r"[\d\s,;.?()-]+")
_THOUSANDS = re.compile(r"\d{1,3}(,\d{3})+|\d{1,3} 0\d\d")
_WHOLE = re.compile(r"(?<=\d)\.0$")  # Spreadsheets and pandas write 12.0 in a column with gaps.
_ALIKE = 0.4  # The resemblance from which words are taken to be cognate.
_SAME_WORD = 0.6
_PAIRS_COMPARED = 500


@lru_cache(maxsize=1 << 12)
def is_marked(cell: str) -> bool:
    """Whether a cell of a column of loans or of doubt says yes."""
    return not (_NO.fullmatch(cell.casefold()) or _UNLIKELY.search(cell.casefold()))


def read_codes(cell: str) -> tuple[Code, ...]:
    """A cell's codes. Spaces divide numbers, but may be part of a name."""
    if cell.isdigit():
        return (Code(cell),)
    if _THOUSANDS.fullmatch(cell):
        raise InputError(
            f"the cognate ID {cell} may be one number or several. "
            "Leave out the thousands separator, or put a semicolon between sets."
        )
    cell = re.sub(r"\s*\(?\?+\)?", "?", cell.replace("−", "-"))
    codes = []
    for part in re.split(r"[\s,;]+" if _NUMBERS.fullmatch(cell) else r"\s*[,;]\s*", cell):
        name = part.strip("?")
        name = name[1:-1] if re.fullmatch(r"\(\w+\)", name) else name
        is_loan = re.fullmatch(r"-\d+(\.0)?", name) is not None
        if name.casefold() not in _NO_SET:
            codes.append(Code(_WHOLE.sub("", name[is_loan:]), is_loan, name != part))
    return tuple(codes)


def set_names(source: str, words: Sequence[Entry]) -> list[str]:
    """Each word's set, given that some lists write 0 for none, or number each concept's anew.

    A loan's negative ID joins its set only within its concept, since some lists give all loans -1.
    """
    members: dict[str, dict[str, list[Entry]]] = defaultdict(lambda: defaultdict(list))
    for word in words:
        if word.sets and not word.sets[0].loan:
            members[word.sets[0].name][word.concept].append(word)
    if (zero := members.get("0")) and not _could_be_sets(zero):
        del members["0"]
    if anew := _numbered_anew(list(members.values()), len({word.concept for word in words} - {""})):
        say(f"{source} uses the same cognate IDs for many concepts: each concept's are its own.")
    elif zero and len(zero) > 1:
        members.pop("0", None)
    names = (word.sets[0].name if word.sets else "" for word in words)
    return [
        (f"{word.concept}-{name}" if anew else name)
        if word.concept in members.get(name, ())
        else ""
        for name, word in zip(names, words, strict=True)
    ]


def _could_be_sets(by_concept: Mapping[str, list[Entry]]) -> bool:
    """Whether each concept's words are alike. Where no concept is given, no language may recur."""
    unglossed = [word.language for word in by_concept.get("", ())]
    within = ((a.form, b.form) for words in by_concept.values() for a, b in pairwise(words))
    is_alike = mean_resemblance(islice(within, _PAIRS_COMPARED)) >= _ALIKE
    return is_alike and len(set(unglossed)) == len(unglossed)


def _numbered_anew(sets: Sequence[dict[str, list[Entry]]], concepts: int) -> bool:
    """Whether most words are in sets of several concepts, and one joins unlike words of most."""
    sizes = [sum(map(len, each.values())) for each in sets]
    spread = sum(size for size, each in zip(sizes, sets, strict=True) if len(each) > 1)
    if 2 * spread <= sum(sizes) or 2 * len(widest := max(sets, key=len)) <= concepts:
        return False
    across = combinations([words[0].form for words in islice(widest.values(), 30)], 2)
    return mean_resemblance(across) < _SAME_WORD

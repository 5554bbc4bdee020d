"""One line of a file of laws, cut into tokens that remember their columns."""

import json
import re
from collections.abc import Container, Iterator
from difflib import get_close_matches
from typing import NamedTuple

from soundshift.comparative.laws.law import SYLLABLES, Sound
from soundshift.comparative.laws.runs import KEYWORDS, RESERVED, cut
from soundshift.phonology.natural import FEATURES, NaturalClass
from soundshift.phonology.segments import standard

SOUNDS, END = "sounds", "end"
QUOTED = r'"(?:[^"\\]|\\.)*"'
_TOKEN = re.compile(
    rf"""(?P<skip>\s+|[%;].*|(?<![^\s{{,>/])\*(?=[^\s_]))
    |(?P<syllable>{"|".join(name.replace(" ", r"\s+") for name in SYLLABLES)})\b
    |(?P<quoted>{QUOTED})
    |(?P<named>[CVTX]?\[[^\[\]]*\]|[CV]ː|V\u0303|Ṽ|[CVTX])
    |(?P<mark>[-=]?>|→|//|_+|[/{{}}(),.\#∅Ø₀*]|(?<=[CVTX\]}}])0|0(?![^{RESERVED}]))
    |(?P<letters>[^{RESERVED}]+)""",
    re.VERBOSE,
)
_SYNONYMS = {
    **{"->": ">", "=>": ">", "→": ">", "//": "unless", "except": "unless"},
    **{"Ø": "∅", "*": "₀"},
}
_SHORTHANDS = {"Cː": "C[long]", "Vː": "V[long]", "V\u0303": "V[nasal]", "Ṽ": "V[nasal]"}


class Malformed(Exception):
    def __init__(self, column: int, problem: str) -> None:
        self.column, self.problem = column, problem


class Token(NamedTuple):
    """`kind` is SOUNDS, END, the name of a syllable, or the mark or keyword itself."""

    kind: str
    start: int
    end: int
    sounds: tuple[Sound, ...] = ()


def tokens_of(line: str, known: Container[str]) -> Iterator[Token]:
    at, in_conditions = 0, False
    while at < len(line):
        if not (match := _TOKEN.match(line, at)):
            unclosed = {"[": "this [ is never closed", '"': 'this " is never closed'}
            raise Malformed(at, unclosed.get(line[at], f"{line[at]} has no meaning here"))
        text, (start, at) = match[0], match.span()
        # Before the conditions, `or` and `and` are clusters like any other.
        is_keyword = text in KEYWORDS and (in_conditions or text not in ("and", "or"))
        if text == "0":
            yield Token("₀" if line[start - 1 : start] in list("CVTX]}") else "∅", start, at)
        elif match.lastgroup in ("mark", "syllable") or is_keyword:
            kind = "_" if text[0] == "_" else _SYNONYMS.get(text, " ".join(text.split()))
            in_conditions |= kind in ("/", "unless", *SYLLABLES)
            yield Token(kind, start, at)
        elif match.lastgroup != "skip":
            yield Token(SOUNDS, start, at, _sounds(match, known))
    yield Token(END, len(line.rstrip()), len(line))


def unquoted(text: str, column: int) -> str:
    try:
        return str(json.loads(text).encode().decode())
    except ValueError:
        raise Malformed(column, "these quotes do not hold valid text") from None


def _sounds(match: re.Match[str], known: Container[str]) -> tuple[Sound, ...]:
    text, start = match[0], match.start()
    if match.lastgroup == "named":
        return (_natural_class(_SHORTHANDS.get(text, text), start),)
    if match.lastgroup == "quoted":
        sounds = standard(unquoted(text, start)).split()
        if len(sounds) != 1 or sounds == ["#"]:
            raise Malformed(start, "quotes must hold exactly one sound")
    elif not (sounds := cut(text, known)):
        raise Malformed(start, f"{text} is not a sound")
    nasal = NaturalClass("C", ("nasal",))
    return tuple(nasal if s == text == "N" and s not in known else s for s in sounds)


def _natural_class(text: str, start: int) -> NaturalClass:
    features = []
    for match in re.finditer(r"[^\s,\[\]]+(?=[^\[]*\])", text):
        name = match[0].removeprefix("+").replace("−", "-").replace("ized", "ised")
        name = re.sub("^(-?)voice$", r"\1voiced", re.sub("^(-?)round$", r"\1rounded", name))
        if name.removeprefix("-") not in FEATURES:
            near = "".join(f"; did you mean {n}?" for n in get_close_matches(name, FEATURES, 1))
            raise Malformed(start + match.start(), f"{name} is not a feature{near}")
        features.append(name)
    return NaturalClass("X" if text[0] == "[" else text[0], tuple(features))

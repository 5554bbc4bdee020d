"""`laws.txt`: each language's laws in order, which users edit and `--apply` reads."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from soundshift.comparative.laws.law import Law
from soundshift.comparative.laws.parsing import parse_law
from soundshift.comparative.laws.runs import reads_as
from soundshift.comparative.laws.tokens import QUOTED, Malformed, unquoted
from soundshift.errors import InputError
from soundshift.phonology.segments import standard

MOST_BYTES, LONGEST_LINE = 20_000_000, 5_000
_HEADING = re.compile(rf"\s*(?i:(language|sounds))\s*:\s*({QUOTED}|[^%;]*)")
_LINE_END = re.compile(r"\r\n?|\n")


@dataclass
class LawFile:
    """`common` stand before any heading. They apply to every language, before its own."""

    common: list[Law] = field(default_factory=list)
    by_language: dict[str, list[Law]] = field(default_factory=dict)


def read_laws(path: Path, known: Collection[str] = ()) -> LawFile:
    if not path.is_file():
        raise InputError(f"{path} is not a file. --apply takes a file of laws, such as laws.txt.")
    if path.stat().st_size > MOST_BYTES:
        raise InputError(f"{path} is too large for a file of laws: the limit is 20 MB.")
    content = path.read_bytes()
    try:
        text = content.decode(
            "utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
        )
    except UnicodeDecodeError as error:
        lines = _LINE_END.split(error.object[: error.start].decode(errors="replace"))
        where = f"{path}, line {len(lines)}, column {len(lines[-1]) + 1}"
        raise InputError(f"{where}: this is not UTF-8. Save the file as UTF-8.") from None
    return parse_laws(text, known, str(path))


def parse_laws(text: str, known: Collection[str] = (), name: str = "laws") -> LawFile:
    found, known = LawFile(), set(known)
    section = found.common
    for number, line in enumerate(_LINE_END.split(text), start=1):
        if line.lstrip()[:1] in "%;#":
            continue
        try:
            if len(line) > LONGEST_LINE:
                raise Malformed(LONGEST_LINE, f"a line may have {LONGEST_LINE:,} characters")
            if not (heading := _HEADING.match(line)):
                section.append(parse_law(line, known))
            elif heading[1].lower() == "sounds":
                known.update(map(standard, heading[2].split()))
            elif value := heading[2].strip():
                language = unquoted(value, heading.start(2)) if value[0] == '"' else value
                section = found.by_language.setdefault(language, [])
            else:
                raise Malformed(heading.end(), "expected the name of a language")
        except Malformed as error:
            shown = "".join(c if c.isprintable() else " " for c in line[:200].rstrip())
            raise InputError(
                f"{name}, line {number}, column {error.column + 1}: {error.problem}"
                f"{'.' * (error.problem[-1] != '?')}\n  {shown}"
            ) from None
    return found


def law_lines(
    notes: Iterable[str],
    sounds: Collection[str],
    sections: Mapping[str, list[tuple[str, list[str]]]],
) -> Iterator[str]:
    """The file's lines, from notes on it all, and each language's laws with the notes on each."""
    yield from map(_comment, notes)
    # A reader that has not seen the data would cut these in two.
    if whole := [s for s in sorted(sounds) if reads_as(s, [s], [s]) and not reads_as(s, [s], [])]:
        yield ""
        yield from (f"sounds: {' '.join(whole[at : at + 30])}" for at in range(0, len(whole), 30))
    for language, laws in sections.items():
        is_plain = language.isprintable() and re.fullmatch(r'[^\s"%;]([^%;]*[^\s%;])?', language)
        if language:
            yield from ("", f"language: {language if is_plain else json.dumps(language)}")
        for law, remarks in laws:
            yield from ("", law, *(f"    {_comment(remark)}" for remark in remarks))


def _comment(text: str) -> str:
    return f"% {_LINE_END.sub(' ', text)}".rstrip()

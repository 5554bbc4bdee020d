"""Cathcart's (2019) corpus of Indo-Aryan reflexes, from Turner's comparative dictionary."""

import re
from functools import cache
from itertools import pairwise
from pathlib import Path

from soundshift.inputs import downloads
from soundshift.inputs.records import Alignment, Language, Segments, Word
from soundshift.inputs.words import WordTable
from soundshift.phonology.segments import GAP, standard

HASHES = {Path(file).name: checksum for file, checksum in downloads.CHECKSUMS.items()}
MIDDLE_INDO_ARYAN = {"Pa.": "Pali", "Pk.": "Prakrit"}

# The corpus writes ɡʱ with a plain superscript h. Its `\;N`, a small capital, is the anusvara.
_TIPA = {
    **{r"\:t": "ʈ", r"\:d": "ɖ", r"\:n": "ɳ", r"\:l": "ɭ", r"\:r": "ɽ", r"\:s": "ʂ", r"\:z": "ʐ"},
    **{r"g\tsup{h}": "ɡʱ", r"\tsup{h}": "ʰ", r"\tsup{H}": "ʱ", r"\s{r}": "r̩"},
    **{r"\*n": "ɲ", r"\;N": "ɴ", "N": "ŋ", "J": "ɟ", "S": "ʃ", "Z": "ʒ", "V": "ʋ"},
}
_TIPA_SYMBOL = re.compile("|".join(map(re.escape, _TIPA)))


def read_cdial() -> WordTable:
    """Every row, numbered by its line, with its published alignment."""
    forms, offsets, places = (
        downloads.fetch(file).read_text("utf-8").splitlines()
        for file in (downloads.FORMS, downloads.OFFSETS, downloads.PLACES)
    )
    segments = cache(lambda form: tuple(map(from_tipa, form.split()[1:-1])))
    spans = cache(lambda line: list(pairwise(int(at) - 1 for at in line.split()[1:-1])))
    names = cache(" ".join)
    words = []
    for number, (row, line) in enumerate(zip(forms, offsets, strict=True), start=1):
        language, reflex, etymon = row.split("\t")
        pair = segments(etymon), segments(reflex)
        above, below = _alignment(*pair, spans(line))
        head = str(number), language, pair[1], names(pair[0])
        words.append(Word(*head, aligned=below, etymon=pair[0], aligned_etymon=above))
    known = {row.partition("\t")[0]: row.split("\t") for row in places}
    languages = {code: _language(code, known) for code in sorted({w.language for w in words})}
    return WordTable("cdial", words, languages, hashes=HASHES)


@cache
def from_tipa(segment: str) -> str:
    return standard(_TIPA_SYMBOL.sub(lambda found: _TIPA[found[0]], segment))


def _alignment(etymon: Segments, reflex: Segments, spans: list[tuple[int, int]]) -> Alignment:
    """Each etymon segment stands over the last of the reflex segments that it yields."""
    above: list[str] = []
    below: list[str] = []
    end = 0
    for source, (start, end) in zip(etymon, spans, strict=True):
        if end - start > 1:
            above += [GAP] * (end - start - 1)
        above.append(source)
        below += reflex[start:end] or (GAP,)
    return Alignment((*above, *[GAP] * (len(reflex) - end)), (*below, *reflex[end:]))


def _language(code: str, glottolog: dict[str, list[str]]) -> Language:
    if code not in glottolog:
        return Language(code, MIDDLE_INDO_ARYAN.get(code, code))
    _, name, *_, latitude, longitude = glottolog[code]
    return Language(code, name, *((float(latitude), float(longitude)) if latitude else ()))

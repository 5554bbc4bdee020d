"""`wordlist.tsv`: a word list that LingPy and EDICTOR open, and that is read back."""

from collections.abc import Mapping, Sequence

import pandas as pd

from soundshift.inputs.records import Segments, Word

WORDLIST_FILE = "wordlist.tsv"


def wordlist_table(
    words: Sequence[Word], spelling: Mapping[str, str], **extra: Sequence[object]
) -> pd.DataFrame:
    """A row for each word, with `extra` as further columns. `storage.write_table` writes it.

    Both programs need whole numbers as IDs. Where the data has others, they get a column of their
    own. A word in no set has set 0.
    """

    def spelled(segments: Segments) -> str:
        return " ".join([spelling.get(sound, sound) for sound in segments])

    ids, sets = [word.id for word in words], [word.cognate_set for word in words]
    columns: dict[str, Sequence[object]] = {
        "ID": ids if _are_numbers(ids) and len({*ids}) == len(ids) else range(1, len(ids) + 1),
        "DOCULECT": [_plain(word.language) for word in words],
        "CONCEPT": [_plain(word.concept or word.cognate_set) for word in words],
        "TOKENS": [spelled(word.segments) for word in words],
        "COGID": _set_numbers(sets),
        "ALIGNMENT": [spelled(word.aligned or word.segments) for word in words],
        "LOAN": ["1" if word.loan else "" for word in words],
        "DOUBT": ["1" if word.doubtful else "" for word in words],
        **extra,
    }
    if columns["ID"] is not ids:
        columns["ORIGINAL_ID"] = [*map(_plain, ids)]
    if not _are_numbers([*filter(None, sets)]):
        columns["ORIGINAL_SET"] = [*map(_plain, sets)]
    return pd.DataFrame(columns)


def _set_numbers(sets: Sequence[str]) -> list[str]:
    names = [*dict.fromkeys(filter(None, sets))]
    numbers = names if _are_numbers(names) else map(str, range(1, len(names) + 1))
    numbered = dict(zip(names, numbers, strict=True))
    return [numbered.get(name, "0") for name in sets]


def _are_numbers(names: Sequence[str]) -> bool:
    return all(name.isascii() and name.isdigit() and name[0] != "0" for name in names)


def _plain(text: str) -> str:
    """Neither program reads a quoted tab or line break."""
    return " ".join(text.split())

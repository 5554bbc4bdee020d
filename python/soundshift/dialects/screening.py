"""`soundshift check`: what was read, its sounds, and what would be dropped."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain

import pandas as pd

from soundshift.dialects.preparing import Selection
from soundshift.inputs.dropping import dropped_table
from soundshift.inputs.records import Language, Segments
from soundshift.inputs.words import LACKS_ETYMON, WordTable
from soundshift.phonology.features import features, foreign_symbols
from soundshift.phonology.segments import JOINS

RARE = 2
_LACKING = "\nUnless given --etyma attested, it would first reconstruct the missing proto-forms."


@dataclass(frozen=True, eq=False)
class Checked:
    """What `check` found. `read` and `modelled` are sentences.

    `languages` has `language, name, latitude, longitude, forms`. `segments` has `segment, kind,
    count, rare, foreign`, where `foreign` holds any characters that are not IPA.
    """

    read: str
    modelled: str
    languages: pd.DataFrame
    segments: pd.DataFrame
    dropped: pd.DataFrame
    columns: Mapping[str, str]  # which served in each role


def screen(words: WordTable, ancestor: str | None, selection: Selection) -> Checked:
    """What a fit would see of words that have etyma; of others, the words themselves."""
    if words.has_etyma or (ancestor and words.has_sets):
        return _check_corpus(words.with_etyma(ancestor), selection)
    return _check_list(words.in_sets() if words.has_sets else words)


def _check_corpus(corpus: WordTable, selection: Selection) -> Checked:
    prepared = selection.apply(corpus)
    used = prepared.details["options"]
    etyma = {pair.etymon for pair in corpus.pairs}
    lacking = any(LACKS_ETYMON in row.reason for row in corpus.dropped)
    return Checked(
        f"{corpus.name}: {len(corpus.pairs):,} reflexes of {len(etyma):,} etyma",
        f"With --min-count {used['min_count']} and --min-forms {used['min_forms']}, "
        f"a fit would see {prepared}.{_LACKING if lacking else ''}",
        _language_table(corpus.languages, (pair.language for pair in corpus.pairs)),
        _segment_table([*etyma, *(pair.reflex for pair in corpus.pairs)]),
        prepared.dropped,
        corpus.columns,
    )


def _check_list(table: WordTable) -> Checked:
    words = [word for word in table.words if word.segments]
    if table.has_sets:
        read = f"in {len({word.cognate_set for word in table.words}):,} cognate sets"
        sequel = "This is what reconstruct and trees would see. Add --ancestor for a fit's etyma."
    else:
        read = f"for {len({word.concept for word in words} - {''}):,} concepts"
        sequel = "There are no cognate sets. Other commands will first find them among synonyms."
    wanted = len(table.words) - len(words)
    return Checked(
        f"{table.name}: {len(words):,} forms {read}"
        + f", and {wanted:,} cells marked ?" * bool(wanted),
        sequel,
        _language_table(table.languages, (word.language for word in words)),
        _segment_table(word.segments for word in words),
        dropped_table(table.dropped),
        table.columns,
    )


def _language_table(languages: Mapping[str, Language], of_forms: Iterable[str]) -> pd.DataFrame:
    forms = Counter(of_forms)
    rows = [(*language[:4], forms[code]) for code, language in languages.items()]
    table = pd.DataFrame(rows, columns=["language", "name", "latitude", "longitude", "forms"])
    return table.astype({"latitude": float, "longitude": float})


def _segment_table(forms: Iterable[Segments]) -> pd.DataFrame:
    counts = Counter(chain.from_iterable(forms))
    rows = [
        (segment, features(segment).kind or "unknown", n, n <= RARE, foreign_symbols(segment))
        for segment, n in sorted(counts.items(), key=lambda item: (-item[1], item[0]))
        if segment not in JOINS
    ]
    return pd.DataFrame(rows, columns=["segment", "kind", "count", "rare", "foreign"])

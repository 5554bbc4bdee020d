"""`soundshift prepare`: from the data to the words and changes that the models see."""

import math
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import median_low
from typing import Any

import pandas as pd

from soundshift.alignment.command import (
    ALIGNMENT_FILES,
    align_corpus,
    run_details,
    word_table,
    write_alignments,
)
from soundshift.dialects.changes import (
    Change,
    as_dataset,
    change_table,
    changes_of,
    count_changes,
    dropped_pair,
    varying,
)
from soundshift.dialects.dataset import DATASET_FILES, Dataset
from soundshift.errors import InputError
from soundshift.inputs.cdial import MIDDLE_INDO_ARYAN
from soundshift.inputs.dropping import announce_dropped, dropped_table
from soundshift.inputs.reading import CDIAL, Data, File, is_named, read_corpus
from soundshift.inputs.records import Corpus
from soundshift.phonology.segments import standard
from soundshift.progress import say, step
from soundshift.storage.folder import check_destination, replacing

PREPARED_FILES = (*ALIGNMENT_FILES, *DATASET_FILES)

PAPER_MIN_COUNT = 8
PAPER_MIN_FORMS = 100
PAPER_SOURCES = "ʃ ʋ ɲ ɳ ʂ r̩ h i iː j kʂ l n r s u uː"
_ENOUGH_FORMS = 20
_ENOUGH_CHANGES = 1_500  # About the paper's number, at which every model is quick.


@dataclass(frozen=True, eq=False)
class Prepared:
    """Every input row is in `dataset.words` or in `dropped`. `details` goes into `run.json`."""

    dataset: Dataset
    alignments: pd.DataFrame
    dropped: pd.DataFrame
    details: dict[str, Any]

    def write(self, folder: Path) -> None:
        write_alignments(self.alignments, self.dropped, folder)
        self.dataset.write(folder)

    def __str__(self) -> str:
        data = self.dataset
        return (
            f"{len(data.words):,} words, {len(data.languages):,} languages, "
            f"{len(data.changes):,} changes, {len(data.context_start):,} contexts, "
            f"{len(data.tokens):,} tokens"
        )


def prepare(
    data: Data,
    *,
    out: File | None = None,
    alignments: str = "em",
    min_count: int | None = None,
    min_forms: int | None = None,
    segments: str | Collection[str] | None = None,
    ancestor: str | None = None,
    languages: Data | None = None,
    profile: File | None = None,
) -> Prepared:
    """Read and align the data, and extract its sound changes.

    Languages need `min_forms` rows, and changes `min_count` occurrences and a source among
    `segments`. Each defaults to the paper's value for `cdial`, and otherwise suits the data.
    """
    if out is not None:
        check_destination(Path(out), "prepare", PREPARED_FILES)
    corpus = read_corpus(data, ancestor=ancestor, languages=languages, profile=profile)
    with step("Extracting sound changes"):
        selection = Selection(is_named(data, CDIAL), alignments, min_count, min_forms, segments)
        details = run_details(data, corpus, profile, ancestor=ancestor)
        prepared = selection.apply(corpus, details)
        announce_dropped(prepared.dropped)
        if prepared.dataset.words.empty:
            options = prepared.details["options"]
            raise InputError(
                f"{corpus.name} leaves nothing to model with --min-count {options['min_count']} "
                f"and --min-forms {options['min_forms']}: no sound has two outcomes in one "
                "context. Lower them, or add words or languages."
            )
        if out is not None:
            with replacing(Path(out), "prepare", prepared.details) as draft:
                prepared.write(draft)
    return prepared


@dataclass(frozen=True)
class Selection:
    """Which words and changes to model. The paper leaves out word-final sources."""

    as_in_paper: bool
    alignments: str = "em"
    min_count: int | None = None
    min_forms: int | None = None
    segments: str | Collection[str] | None = None

    def apply(self, corpus: Corpus, details: Mapping[str, Any]) -> Prepared:
        sources = self._sources(corpus)
        min_forms, left_out = self._languages_left_out(corpus)
        aligned = align_corpus(corpus, self.alignments)
        pairs, words, dropped = [], [], list(corpus.dropped)
        for pair, alignment in zip(corpus.pairs, aligned, strict=True):
            if pair.language in left_out:
                dropped.append(dropped_pair(pair, left_out[pair.language]))
            else:
                pairs.append(pair)
                words.append(changes_of(alignment))
        counts = count_changes(words, sources, final=not self.as_in_paper)
        min_count = self._min_count(counts)
        changes = change_table(varying(counts, min_count))
        dataset, unseen = as_dataset(pairs, words, changes, corpus.languages)
        options = {
            **details["options"],
            "alignments": self.alignments,
            "min_count": min_count,
            "min_forms": min_forms,
            "segments": " ".join(sorted(sources)) if sources else "all",
        }
        tables = word_table(corpus.pairs, aligned), dropped_table(dropped + unseen)
        return Prepared(dataset, *tables, {**details, "options": options})

    def _sources(self, corpus: Corpus) -> set[str] | None:
        wanted = self.segments or (PAPER_SOURCES if self.as_in_paper else "all")
        if wanted == "all":
            return None
        listed = wanted.replace(",", " ").split() if isinstance(wanted, str) else wanted
        sources = set(map(standard, listed))
        absent = sources.difference(*{pair.etymon for pair in corpus.pairs})
        if absent == sources:
            raise InputError(f"No etymon has any of --segments {' '.join(listed)}.")
        if absent:
            say(f"No etymon has {' '.join(sorted(absent))}, named in --segments.")
        return sources

    def _languages_left_out(self, corpus: Corpus) -> tuple[int, dict[str, str]]:
        """The threshold on rows, and the reason for each language that is not modelled."""
        rows = Counter(pair.language for pair in corpus.pairs)
        suited = min(_ENOUGH_FORMS, math.ceil(median_low(rows.values()) / 10))
        least = self.min_forms or (PAPER_MIN_FORMS if self.as_in_paper else suited)
        few = [language for language, count in rows.items() if count < least]
        reasons = dict.fromkeys(few, f"its language has fewer than {least} rows")
        if self.as_in_paper:
            reasons |= dict.fromkeys(MIDDLE_INDO_ARYAN, "Pali and Prakrit are not modern languages")
        return least, reasons

    def _min_count(self, counts: Mapping[Change, int]) -> int:
        """By default, the lowest from 2 that keeps the models quick; 1 if 2 leaves nothing."""
        if self.min_count or self.as_in_paper:
            return self.min_count or PAPER_MIN_COUNT
        least = 2 if varying(counts, 2) else 1
        while len(counts := varying(counts, least)) > _ENOUGH_CHANGES:
            least = min(counts.values()) + 1
        return least

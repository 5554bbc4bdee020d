"""From the data to the words and changes that the models see."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import median_low
from typing import Any

import pandas as pd

from soundshift.alignment.table import ALIGNMENT_FILES, align_pairs, pair_table
from soundshift.dialects.changes import (
    Change,
    as_dataset,
    change_table,
    count_changes,
    dropped_pair,
    tokens_of,
    varying,
    with_unseen_outcomes,
    without_chance_endings,
)
from soundshift.dialects.dataset import DATASET_FILES, Dataset
from soundshift.errors import InputError
from soundshift.inputs.dropping import dropped_table
from soundshift.inputs.formats.cdial import MIDDLE_INDO_ARYAN
from soundshift.inputs.reading import CDIAL
from soundshift.inputs.records import Alignment
from soundshift.inputs.words import WordTable
from soundshift.phonology.segments import NULL, standard
from soundshift.processes import without_collecting
from soundshift.progress import say, step
from soundshift.storage.tables import write_table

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
    aligned: Sequence[Alignment]  # each of `corpus.pairs`
    dropped: pd.DataFrame
    details: dict[str, Any]
    corpus: WordTable

    @cached_property
    def alignments(self) -> pd.DataFrame:
        return pair_table(self.corpus.pairs, self.aligned)

    def write(self, folder: Path) -> None:
        for name, table in zip(ALIGNMENT_FILES, (self.alignments, self.dropped), strict=True):
            write_table(table, folder / name)
        self.dataset.write(folder)

    def require_words(self) -> None:
        if self.dataset.words.empty:
            options = self.details["options"]
            raise InputError(
                f"{self.details['data']} leaves nothing to model with --min-count "
                f"{options['min_count']} and --min-forms {options['min_forms']}: no sound has two "
                "outcomes in one context. Lower them, or add words or languages."
            )

    def __str__(self) -> str:
        data = self.dataset
        return (
            f"{len(data.words):,} words, {len(data.languages):,} languages, "
            f"{len(data.changes):,} changes, {len(data.context_start):,} contexts, "
            f"{len(data.tokens):,} tokens"
        )


@dataclass(frozen=True)
class Selection:
    """Which words and changes to model. The paper leaves out word-final sources."""

    alignments: str = "em"
    min_count: int | None = None
    min_forms: int | None = None
    segments: str | Collection[str] | None = None

    def apply(self, corpus: WordTable) -> Prepared:
        with step("Extracting sound changes"), without_collecting():
            return self._apply(corpus, as_in_paper=corpus.built_in == CDIAL)

    def _apply(self, corpus: WordTable, as_in_paper: bool) -> Prepared:
        sources = self._sources(corpus, as_in_paper)
        min_forms, left_out = self._languages_left_out(corpus, as_in_paper)
        aligned = align_pairs(corpus, self.alignments)
        pairs, words, dropped = [], [], list(corpus.dropped)
        distinct: dict[Change, Change] = {}  # One copy of each serves all its tokens.
        for pair, alignment in zip(corpus.pairs, aligned, strict=True):
            if pair.language in left_out:
                dropped.append(dropped_pair(pair, left_out[pair.language]))
            else:
                pairs.append(pair)
                tokens = tokens_of(alignment)
                words.append(tuple(map(distinct.setdefault, tokens, tokens, strict=True)))
        counts = count_changes(words, sources, final=not as_in_paper)
        counts = without_chance_endings(counts, [pair.language for pair in pairs], words)
        min_count = self._min_count(counts, as_in_paper)
        modelled = varying(counts, min_count)
        if not modelled and not self.min_count:
            modelled = with_unseen_outcomes(counts, _ENOUGH_CHANGES)
        changes = change_table(modelled)
        dataset, unseen = as_dataset(pairs, words, changes, corpus.languages)
        options = {
            "alignments": self.alignments,
            "min_count": min_count,
            "min_forms": min_forms,
            "segments": " ".join(sorted(sources)) if sources else "all",
        }
        return Prepared(
            dataset, aligned, dropped_table(dropped + unseen), corpus.details(**options), corpus
        )

    def _sources(self, corpus: WordTable, as_in_paper: bool) -> set[str] | None:
        wanted = self.segments or (PAPER_SOURCES if as_in_paper else "all")
        if wanted == "all":
            return None
        listed = wanted.replace(",", " ").split() if isinstance(wanted, str) else wanted
        sources = set(map(standard, listed))
        absent = sources.difference([NULL], *{pair.etymon for pair in corpus.pairs})
        if absent == sources:
            raise InputError(f"No etymon has any of --segments {' '.join(listed)}.")
        if absent:
            say(f"No etymon has {' '.join(sorted(absent))}, named in --segments.")
        return sources

    def _languages_left_out(
        self, corpus: WordTable, as_in_paper: bool
    ) -> tuple[int, dict[str, str]]:
        """The threshold on rows, and the reason for each language that is not modelled."""
        rows = Counter(pair.language for pair in corpus.pairs)
        suited = min(_ENOUGH_FORMS, math.ceil(median_low(rows.values()) / 10))
        least = self.min_forms or (PAPER_MIN_FORMS if as_in_paper else suited)
        few = [language for language, count in rows.items() if count < least]
        reasons = dict.fromkeys(few, f"its language has fewer than {least} rows")
        if as_in_paper:
            reasons |= dict.fromkeys(MIDDLE_INDO_ARYAN, "Pali and Prakrit are not modern languages")
        return least, reasons

    def _min_count(self, counts: Mapping[Change, int], as_in_paper: bool) -> int:
        """By default, the lowest from 2 that keeps the models quick; 1 if 2 leaves nothing."""
        if self.min_count or as_in_paper:
            return self.min_count or PAPER_MIN_COUNT
        least = 2 if varying(counts, 2) else 1
        while len(counts := varying(counts, least)) > _ENOUGH_CHANGES:
            least = min(counts.values()) + 1
        return least

"""Words as bags of sound changes: all that the admixture models see of the data."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from soundshift.arrays import Floats, Ints
from soundshift.storage.tables import read_table, write_table

SMALLEST_PROBABILITY = 1e-37  # Draws are stored in single precision.
DATASET_FILES = ("words.csv", "changes.csv", "tokens.csv", "languages.csv")


@dataclass(frozen=True, eq=False)
class Dataset:
    """The four tables, as they are saved, and array views of them that count from 0.

    `change_id` and `context_id` count from 1 in row order, and a context's changes are adjacent.
    `languages` has `language, name, latitude, longitude`, with NaN for unknown coordinates.
    """

    words: pd.DataFrame
    changes: pd.DataFrame
    tokens: pd.DataFrame
    languages: pd.DataFrame

    @cached_property
    def word_language(self) -> Ints:
        return pd.Index(self.languages["language"]).get_indexer(self.words["language"])

    @cached_property
    def word_etymon(self) -> Ints:
        """Etyma are numbered in the order of their forms, whatever the order of the input."""
        return self.words.groupby(["etymon", "etymon_id"]).ngroup().to_numpy()

    @cached_property
    def token_word(self) -> Ints:
        return pd.Index(self.words["word_id"]).get_indexer(self.tokens["word_id"])

    @cached_property
    def word_tokens(self) -> csr_array:
        """Word by token. Multiplying by it adds up each word's tokens."""
        places = (self.token_word, np.arange(len(self.tokens)))
        return csr_array((np.ones(len(self.tokens)), places), (len(self.words), len(self.tokens)))

    @cached_property
    def change_context(self) -> Ints:
        return self.changes["context_id"].to_numpy() - 1

    @cached_property
    def context_start(self) -> Ints:
        """The first change of each context."""
        return np.flatnonzero(np.diff(self.change_context, prepend=-1))

    @cached_property
    def counts(self) -> csr_array:
        """How often each word (row) shows each change (column)."""
        word, change = self.token_word, self.tokens["change_id"].to_numpy() - 1
        shape = (len(self.words), len(self.changes))
        return csr_array((np.ones(len(word)), (word, change)), shape=shape)

    def context_totals(self, values: Floats) -> Floats:
        """For each change on the last axis, the sum of `values` over its context."""
        return np.add.reduceat(values, self.context_start, axis=-1)[..., self.change_context]

    def log_softmax(self, logits: Floats) -> Floats:
        """Log probabilities within each context, for logits of the changes on the last axis."""
        highest = np.maximum.reduceat(logits, self.context_start, axis=-1)
        logits = logits - highest[..., self.change_context]
        return logits - np.log(self.context_totals(np.exp(logits)))

    def with_words(self, rows: Ints) -> Dataset:
        """Only these words, with the same changes and languages."""
        words = self.words.iloc[rows].reset_index(drop=True)
        tokens = self.tokens[self.tokens["word_id"].isin(words["word_id"])]
        return Dataset(words, self.changes, tokens.reset_index(drop=True), self.languages)

    def write(self, folder: Path) -> None:
        tables = (self.words, self.changes, self.tokens, self.languages)
        for name, table in zip(DATASET_FILES, tables, strict=True):
            write_table(table, folder / name)

    @classmethod
    def read(cls, folder: Path) -> Dataset:
        numeric = ("change_id", "context_id", "count", "position", "latitude", "longitude")
        words, *rest = (read_table(folder / name, numeric) for name in DATASET_FILES)
        # Format 1 knew an etymon by its form alone, and kept no loan marks.
        words["etymon_id"] = words.get("etymon_id", words["etymon"])
        for mark in ("marked_loan", "reconstructed"):
            words[mark] = words.get(mark, "") == "True"
        return cls(words, *rest)

"""Cognate sets as one array of numbered sounds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from soundshift.arrays import Bools, Ints
from soundshift.errors import InputError
from soundshift.inputs.limits import require_at_most
from soundshift.inputs.words import WordTable
from soundshift.phonology.inventory import Inventory

MOST_LANGUAGES = 200
MOST_SOUNDS = 600
MOST_SEGMENTS = 50
MOST_CELLS = 2_000_000
# An unseen word may be this much longer than the longest attested one.
HEADROOM = 3


@dataclass(frozen=True, eq=False)
class Lexicon:
    """`forms` is set × language × position. Words are padded with zeros; a missing one is empty."""

    languages: tuple[str, ...]
    alphabet: Inventory
    forms: Ints

    @classmethod
    def of(cls, family: WordTable, like: Lexicon | None = None) -> Lexicon:
        """A family's attested words. With `like`, they take its languages and sounds."""
        words = [form for each in family.sets for form in each.forms.values()]
        languages = like.languages if like else attested_languages(family)
        alphabet = like.alphabet if like else Inventory.of(words)
        longest = max(map(len, words), default=0)
        where = f"For the edit model, {family.name}"
        require_at_most(MOST_LANGUAGES, len(languages), "languages", where)
        require_at_most(MOST_SOUNDS, len(alphabet) - 1, "distinct sounds", where)
        require_at_most(MOST_SEGMENTS, longest, "segments in a word", where)
        cells = len(family.sets) * len(languages)
        require_at_most(MOST_CELLS, cells, "cognate sets times languages", where)
        width = max(longest + HEADROOM + 1, like.forms.shape[2] if like else 0)
        forms = np.zeros((len(family.sets), len(languages), width), np.int32)
        place = {language: k for k, language in enumerate(languages)}
        for row, each in zip(forms, family.sets, strict=True):
            for language, form in each.forms.items():
                row[place[language], : len(form)] = alphabet.encode(form)
        lexicon = cls(languages, alphabet, forms)
        if not like and not (lexicon.attested.sum(axis=1) > 1).any():
            raise InputError(f"{family.name} has no cognate set with words of two languages.")
        return lexicon

    @cached_property
    def attested(self) -> Bools:
        return self.forms[:, :, 0] > 0

    def arranged(self, names: Sequence[str]) -> Ints:
        """Set × name × position, with empty words for a name that is not one of the languages."""
        forms = np.zeros((len(self.forms), len(names), self.forms.shape[2]), np.int32)
        for k, name in enumerate(names):
            if name in self.languages:
                forms[:, k] = self.forms[:, self.languages.index(name)]
        return forms

    def select(self, sets: Bools | Ints) -> Lexicon:
        return replace(self, forms=self.forms[sets])

    def fullest(self, most: int) -> Lexicon:
        """Up to `most` of the sets with two words or more, those with most words first."""
        counts = self.attested.sum(axis=1)
        order = np.lexsort((np.random.default_rng(0).random(len(counts)), -counts))
        return self.select(order[counts[order] > 1][:most])


def attested_languages(family: WordTable) -> tuple[str, ...]:
    """In alphabetical order, so that results do not depend on the order of a table's columns."""
    return tuple(sorted({language for each in family.sets for language in each.forms}))

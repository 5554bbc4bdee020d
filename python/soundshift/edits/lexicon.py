"""Cognate sets as one array of numbered sounds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

import numpy as np

from soundshift.arrays import Bools, Ints
from soundshift.edits.ancestral.phonetics import BASIC_SOUNDS
from soundshift.errors import InputError
from soundshift.inputs.limits import require_at_most
from soundshift.inputs.supplied import CLOSE, OPEN
from soundshift.inputs.words import WordTable
from soundshift.phonology.inventory import Inventory
from soundshift.phonology.segments import GAP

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
    # By set and language, which cells of the data's own alignment hold a sound.
    supplied: Mapping[int, Mapping[str, tuple[bool, ...]]] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        family: WordTable,
        languages: tuple[str, ...] = (),
        alphabet: Inventory | None = None,
        width: int = 0,
    ) -> Lexicon:
        """A family's attested words; or, with the other arguments, further words of a family."""
        words = [form for each in family.sets for form in each.forms.values()]
        if not alphabet and all(len(each.forms) < 2 for each in family.sets):
            raise InputError(f"{family.name} has no cognate set with words of two languages.")
        languages = languages or attested_languages(family)
        alphabet = alphabet or Inventory.of([*words, tuple(BASIC_SOUNDS)])
        longest = max(map(len, words), default=0)
        where = f"For the edit model, {family.name}"
        require_at_most(MOST_LANGUAGES, len(languages), "languages", where)
        require_at_most(MOST_SOUNDS, len({*chain(*words)}), "distinct sounds", where)
        require_at_most(MOST_SEGMENTS, longest, "segments in a word", where)
        cells = len(family.sets) * len(languages)
        require_at_most(MOST_CELLS, cells, "cognate sets times languages", where)
        width = max(longest + HEADROOM + 1, width)
        forms = np.zeros((len(family.sets), len(languages), width), np.int32)
        place = {language: k for k, language in enumerate(languages)}
        for row, each in zip(forms, family.sets, strict=True):
            for language, form in each.forms.items():
                row[place[language], : len(form)] = alphabet.encode(form)
        return cls(languages, alphabet, forms, _supplied(family))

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


def attested_languages(family: WordTable) -> tuple[str, ...]:
    """In alphabetical order, so that results do not depend on the order of a table's columns."""
    return tuple(sorted({language for each in family.sets for language in each.forms}))


def _supplied(family: WordTable) -> dict[int, dict[str, tuple[bool, ...]]]:
    """A row serves if it has a cell for each sound, so a corrected sound needs no new alignment."""
    numbers = {each.id: k for k, each in enumerate(family.sets)}
    supplied: dict[int, dict[str, tuple[bool, ...]]] = {}
    for word in family.words:
        held = tuple(cell != GAP for cell in word.aligned if cell not in (OPEN, CLOSE))
        if word.segments and sum(held) == len(word.segments):
            supplied.setdefault(numbers[word.cognate_set], {})[word.language] = held
    return supplied

"""A lexicon with its cognates in columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from soundshift.alignment.multiple import ABSENT, Columns, align, extend, learn_scores
from soundshift.arrays import Bools, Floats, Ints
from soundshift.edits.lexicon import Lexicon
from soundshift.phonology.inventory import Inventory


@dataclass(frozen=True, eq=False)
class Aligned:
    """The gap is the sound after the alphabet's last."""

    languages: tuple[str, ...]
    alphabet: Inventory
    scores: Floats
    columns: Columns
    width: int  # of a word with its padding

    @classmethod
    def of(cls, lexicon: Lexicon, ancestor: str | None, scores: Floats | None = None) -> Aligned:
        """The ancestor's words come last, so that a few of them upset nothing else.

        Where the data aligns all the words of a set, that alignment stands.
        """
        daughters = tuple(name for name in lexicon.languages if name != ancestor)
        forms = lexicon.arranged(daughters)
        if scores is None:
            compared = ((forms[:, :, 0] > 0).sum(axis=1) > 1).any()
            scores = learn_scores(forms if compared else lexicon.forms, lexicon.alphabet)
        aligned = cls(daughters, lexicon.alphabet, scores, align(forms, scores), forms.shape[2])
        aligned = aligned._supplied(lexicon)
        if ancestor not in lexicon.languages:
            return aligned
        return aligned.with_words(ancestor, lexicon.arranged([ancestor])[:, 0])._supplied(lexicon)

    @property
    def gap(self) -> int:
        return len(self.alphabet)

    @cached_property
    def attested(self) -> Bools:
        """Set × language."""
        return self.columns.sounds[self.columns.starts[1:] - 1] == 0

    @cached_property
    def forms(self) -> Ints:
        """Set × language × position."""
        sounds, starts = self.columns
        held = (sounds > 0) & (sounds < self.gap)
        column, language = np.nonzero(held)
        owner, before = self.columns.owner[column], held.cumsum(axis=0, dtype=np.int32) - held
        place = before[column, language] - before[starts[owner], language]
        forms = np.zeros((*self.attested.shape, self.width), np.int32)
        forms[owner, language, place] = sounds[column, language]
        return forms

    def arranged(self, names: Sequence[str]) -> Aligned:
        """With these languages alone, less the columns that they leave empty."""
        sounds = np.pad(self.columns.sounds, ((0, 0), (0, 1)), constant_values=ABSENT)
        sounds = sounds[:, [self.languages.index(n) if n in self.languages else -1 for n in names]]
        kept = ((sounds > 0) & (sounds < self.gap)).any(axis=1)
        kept[self.columns.starts[1:] - 1] = True
        starts = np.append(0, kept.cumsum())[self.columns.starts]
        return replace(self, languages=tuple(names), columns=Columns(sounds[kept], starts))

    def without(self, language: str | None) -> Aligned:
        return self.arranged([name for name in self.languages if name != language])

    def followed_by(self, other: Aligned) -> Aligned:
        sounds, starts = self.columns
        both = np.concatenate([sounds, other.columns.sounds])
        starts = np.append(starts[:-1], other.columns.starts + len(sounds))
        return replace(self, columns=Columns(both, starts), width=max(self.width, other.width))

    def with_words(self, language: str, words: Ints) -> Aligned:
        """`words` is set × position, and empty where the language has its word already."""
        sounds, starts = extend(self.columns, words, self.scores)
        if language not in self.languages:
            names = (*self.languages, language)
            return replace(self, languages=names, columns=Columns(sounds, starts))
        own = self.languages.index(language)
        sounds[:, own] = np.maximum(sounds[:, own], sounds[:, -1])
        return replace(self, columns=Columns(sounds[:, :-1], starts))

    def _supplied(self, lexicon: Lexicon) -> Aligned:
        if not lexicon.supplied:
            return self
        blocks = np.split(self.columns.sounds, self.columns.starts[1:-1])
        for k, rows in lexicon.supplied.items():
            present = np.flatnonzero(self.attested[k])
            held = [rows.get(self.languages[n], ()) for n in present]
            if held and all(held) and len({*map(len, held)}) == 1:
                places = np.array(held)[:, np.any(held, axis=0)]
                words = blocks[k][:-1, present].T
                cells = np.full(places.shape, self.gap)
                cells[places] = words[words < self.gap]
                blocks[k] = np.tile(blocks[k][-1], (places.shape[1] + 1, 1))
                blocks[k][:-1, present] = cells.T
        starts = np.cumsum([0, *map(len, blocks)])
        return replace(self, columns=Columns(np.concatenate(blocks), starts))

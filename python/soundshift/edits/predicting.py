"""The likeliest words for the cells that a lexicon lacks."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from soundshift.alignment.distances import language_distances
from soundshift.arrays import Floats, Ints
from soundshift.edits.direct.ranking import Ranker
from soundshift.edits.evolution.training import Evolution
from soundshift.edits.lexicon import Lexicon
from soundshift.inputs.tree import Tree
from soundshift.processes import in_parallel
from soundshift.progress import step

# With fewer known words than this, a language is predicted by the tree alone.
ENOUGH_WORDS = 15
SETS_AT_ONCE = 1000


class Candidates(NamedTuple):
    """For some sets of one language: set × candidate, most probable first."""

    sets: Ints
    words: Ints
    probabilities: Floats


@dataclass(frozen=True, eq=False)
class Predictor:
    training: Lexicon
    tree: Tree
    evolution: Evolution
    combined: bool

    def predict(
        self, lexicon: Lexicon, wanted: Mapping[str, Ints], most: int
    ) -> dict[str, Candidates]:
        """`wanted` gives each language's sets. No set has any effect on another's candidates."""
        with step("Predicting", total=len(wanted)) as progress:

            def job(language: str) -> Candidates:
                found = self._language(lexicon, language, wanted[language], most)
                progress.advance()
                return found

            return dict(zip(wanted, in_parallel(job, list(wanted)), strict=True))

    def _language(self, lexicon: Lexicon, language: str, sets: Ints, most: int) -> Candidates:
        node, names = self.tree.names.index(language), self._with_relatives(language)
        ranker = self._ranker(names) if self.combined else None
        words, probabilities = [], []
        for first in range(0, len(sets), SETS_AT_ONCE):
            part = lexicon.select(sets[first : first + SETS_AT_ONCE])
            on_tree = part.arranged(self.tree.names)
            if ranker:
                by_tree = partial(self.evolution.weigh, on_tree, node)
                found, scores = ranker.rank(part.arranged(names), by_tree)
            else:
                found, scores = self.evolution.candidates(on_tree, node)
            scores[found[:, :, 0] == 0] = -np.inf
            order = np.argsort(-scores, axis=1, kind="stable")[:, :most]
            words.append(np.take_along_axis(found, order[:, :, None], axis=1))
            probabilities.append(np.exp(np.take_along_axis(scores, order, axis=1)))
        return Candidates(sets, np.concatenate(words), np.concatenate(probabilities))

    def _with_relatives(self, language: str) -> list[str]:
        """The language, then those that share a set with it, nearest first."""
        languages, attested = self.training.languages, self.training.attested
        if language not in languages:
            return [language]
        own = languages.index(language)
        shares = attested[attested[:, own]].sum(axis=0)
        nearest = np.argsort(self._distances[own], kind="stable")
        return [language, *(languages[k] for k in nearest if k != own and shares[k])]

    def _ranker(self, names: list[str]) -> Ranker | None:
        forms = self.training.arranged(names)
        examples = forms[(forms[:, 0, 0] > 0) & forms[:, 1:, 0].any(axis=1)]
        if len(examples) < ENOUGH_WORDS:
            return None
        return Ranker(examples, self.training.alphabet, self.evolution.scores, self.evolution.seed)

    @cached_property
    def _distances(self) -> Floats:
        return language_distances(self.training.forms)

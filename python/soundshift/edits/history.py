"""A family on its tree, and what a model of that tree says of the words that nobody attested."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from soundshift.alignment.multiple import Columns, align
from soundshift.arrays import Bools, Floats, Ints
from soundshift.compiling import announce_first_use
from soundshift.edits.aligned import Aligned
from soundshift.edits.ancestral.descent import Descent
from soundshift.edits.ancestral.observations import Observations
from soundshift.edits.ancestral.words import likeliest_words
from soundshift.edits.slides.training import Evolution, train
from soundshift.inputs.tree import Tree


class Candidates(NamedTuple):
    """For some sets of one language: set × candidate, most probable first."""

    sets: Ints
    words: Ints
    probabilities: Floats


@dataclass(frozen=True, eq=False)
class TreeModel:
    """The column model. `aligned` has a language for each node, and `wanted` each one's sets.

    Sets that are not `learned_from` have no effect on each other.
    """

    aligned: Aligned
    tree: Tree
    learned_from: Bools
    wanted: Mapping[str, Ints]
    seed: int

    @property
    def objective(self) -> list[float]:
        return self._descent.objective

    def candidates(self, language: str) -> Candidates:
        sets, node = self.wanted[language], self.tree.names.index(language)
        return Candidates(sets, *likeliest_words(self._descent, node, sets, self.aligned.width))

    def log_likelihoods(self, sets: Ints) -> Floats:
        return np.bincount(self.aligned.columns.owner, self._descent.log_likelihoods)[sets]

    def history(self, predicted: Mapping[str, Candidates]) -> Aligned:
        """The likeliest words at every node that leads to an attested or a predicted one."""
        aligned = self._with(predicted)
        descent = replace(self, aligned=aligned, wanted={})._descent if predicted else self._descent
        sounds, (_, starts) = descent.likeliest(), aligned.columns
        sounds[starts[1:] - 1] = np.where(sounds[starts[:-1]] > 0, 0, -1)
        return replace(aligned, columns=Columns(sounds, starts))

    def _with(self, predicted: Mapping[str, Candidates]) -> Aligned:
        aligned = self.aligned
        for language, found in predicted.items():
            words = np.zeros((len(self.learned_from), found.words.shape[2]), np.int32)
            words[found.sets] = found.words[:, 0]
            aligned = aligned.with_words(language, words)
        return aligned

    @cached_property
    def _descent(self) -> Descent:
        wanted = np.zeros(self.aligned.attested.shape, bool)
        for language, sets in self.wanted.items():
            wanted[sets, self.tree.names.index(language)] = True
        return Descent(Observations(self.aligned), self.tree.parents, wanted, self.learned_from)


class SlidesModel(TreeModel):
    """The model of 2007, which sums over alignments and takes only the words from `aligned`."""

    @property
    def objective(self) -> list[float]:
        return []

    def candidates(self, language: str) -> Candidates:
        sets, node = self.wanted[language], self.tree.names.index(language)
        words, scores = self._evolution.candidates(self.aligned.forms[sets], node)
        return ranked(sets, words, scores)

    def log_likelihoods(self, sets: Ints) -> Floats:
        return self._evolution.log_likelihoods(self.aligned.forms[sets])

    def history(self, predicted: Mapping[str, Candidates]) -> Aligned:
        aligned = self._with(predicted)
        forms, sets = aligned.forms.copy(), aligned.attested.any(axis=1)
        forms[sets] = self._evolution.likeliest_history(forms[sets])
        return replace(aligned, columns=align(forms, aligned.scores))

    @cached_property
    def _evolution(self) -> Evolution:
        announce_first_use()
        forms, parents = self.aligned.forms[self.learned_from], np.array(self.tree.parents)
        return train(forms, parents, self.aligned.alphabet, self.aligned.scores, self.seed)


def model_named(name: str) -> type[TreeModel]:
    return SlidesModel if name == "2007" else TreeModel


def ranked(sets: Ints, words: Ints, log_probabilities: Floats) -> Candidates:
    chances = np.exp(log_probabilities) * (words[:, :, 0] > 0)
    order = np.argsort(-chances, axis=1, kind="stable")
    words = np.take_along_axis(words, order[:, :, None], axis=1)
    return Candidates(sets, words, np.take_along_axis(chances, order, axis=1))

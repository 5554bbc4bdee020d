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

# Later rounds raise the objective a little, and the accuracy not at all. A history whose ends are
# fixed settles sooner than a prediction.
ROUNDS_TO_PREDICT, ROUNDS = 8, 4
# Trained for longer, edges forget the direction of change, and then any root fits as well.
ROUNDS_TO_SCORE = 2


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
    sure_of_root: bool = True

    @property
    def objective(self) -> list[float]:
        return self._descent.objective

    def candidates(self, language: str) -> Candidates:
        sets, node = self.wanted[language], self.tree.names.index(language)
        star = [-1, *[0] * (len(self.tree.names) - 1)]
        second = (
            None if node or star == self._parents else self._descent_on(star, ROUNDS_TO_PREDICT)
        )
        return Candidates(sets, *likeliest_words(self._descent, second, node, sets))

    def log_likelihoods(self, sets: Ints) -> Floats:
        descent = self._descent_on(self._parents, ROUNDS_TO_SCORE)
        return np.bincount(self.aligned.columns.owner, descent.log_likelihoods)[sets]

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
        return self._descent_on(self._parents, ROUNDS_TO_PREDICT if self.wanted else ROUNDS)

    @property
    def _parents(self) -> list[int]:
        """A first fork that was only inferred is too unsure to give one side half of the say."""
        parents = self.tree.parents
        if self.sure_of_root or [*self.wanted] != [self.tree.root] or parents.count(0) != 2:
            return [*parents]
        return [0 if parent > 0 and not parents[parent] else parent for parent in parents]

    @cached_property
    def _seen(self) -> Observations:
        return Observations(self.aligned)

    def _descent_on(self, parents: list[int], rounds: int) -> Descent:
        wanted = np.zeros(self.aligned.attested.shape, bool)
        for language, sets in self.wanted.items():
            wanted[sets, self.tree.names.index(language)] = True
        return Descent(self._seen, parents, wanted, self.learned_from, rounds)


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

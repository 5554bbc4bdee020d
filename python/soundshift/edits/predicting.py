"""The likeliest words for the cells that a lexicon lacks."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from soundshift.alignment.distances import language_distances
from soundshift.arrays import Floats, Ints
from soundshift.compiling import announce_first_use
from soundshift.edits.history import Candidates, TreeModel, ranked
from soundshift.edits.supervised.ranking import Ranker
from soundshift.processes import in_parallel
from soundshift.progress import step

# With fewer known words than this, a language below the root is predicted by the tree alone.
ENOUGH_WORDS = 15
# With this many, a reconstruction made without them adds nothing on validation items.
WORDS_TO_NEED_NO_GUIDE = 150
SETS_AT_ONCE = 1000


@dataclass(frozen=True, eq=False)
class Predictor:
    """With `combined`, a language's known words also train models that write it directly."""

    model: TreeModel
    combined: bool

    def predict(self) -> dict[str, Candidates]:
        with step("Training on the tree"):
            found = {name: self.model.candidates(name) for name in self.model.wanted}
        taught = [name for name in found if self.combined and self._can_learn(name)]
        if taught:
            announce_first_use()
        with step("Learning from the known words", total=len(taught)) as progress:

            def job(language: str) -> Candidates:
                reranked = self._reranked(language, found[language])
                progress.advance()
                return reranked

            return found | dict(zip(taught, in_parallel(job, taught), strict=True))

    def _can_learn(self, language: str) -> bool:
        node = self.model.tree.names.index(language)
        return len(self._examples(node)) >= (ENOUGH_WORDS if node else 1)

    def _examples(self, node: int) -> Ints:
        attested = self.model.aligned.attested
        return np.flatnonzero(self.model.learned_from & attested[:, node] & (attested.sum(1) > 1))

    def _reranked(self, language: str, by_tree: Candidates) -> Candidates:
        aligned, node = self.model.aligned, self.model.tree.names.index(language)
        examples = self._examples(node)
        shares = aligned.attested[examples].any(axis=0)
        nearest = np.argsort(self._distances[node], kind="stable")
        forms = aligned.forms[:, [node, *(k for k in nearest if k != node and shares[k])]]
        sounds = []
        if len(examples) < WORDS_TO_NEED_NO_GUIDE and (not node or len(self.model.wanted) == 1):
            guide = self._reconstructed_without(language)
            forms = np.insert(forms, 1, guide, axis=1)
            sounds = np.unique(guide[self.model.learned_from]).tolist()
        ranker = Ranker(forms[examples], aligned.alphabet, aligned.scores, sounds, self.model.seed)
        parts = []
        for first in range(0, len(by_tree.sets), SETS_AT_ONCE):
            part = slice(first, first + SETS_AT_ONCE)
            sets, words, chances = Candidates._make(each[part] for each in by_tree)
            parts.append(ranked(sets, *ranker.rank(forms[sets], words, chances)))
        return Candidates(*map(np.concatenate, zip(*parts, strict=True)))

    def _reconstructed_without(self, language: str) -> Ints:
        """Set × position: the root's words, if nothing were known of this language."""
        tree = self.model.tree
        aligned = self.model.aligned.without(language).arranged(tree.names)
        words = aligned.forms[:, 0].copy()
        sets = np.flatnonzero(aligned.attested.any(axis=1) & ~aligned.attested[:, 0])
        blind = replace(self.model, aligned=aligned, wanted={tree.root: sets})
        words[sets] = blind.candidates(tree.root).words[:, 0]
        return words

    @cached_property
    def _distances(self) -> Floats:
        return language_distances(self.model.aligned.forms[self.model.learned_from])

"""A family made ready for a model: its ancestor, its alignment, its tree, and what to predict."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from soundshift.arrays import Ints
from soundshift.edits.aligned import Aligned
from soundshift.edits.ancestors import likely_ancestor, named_ancestor
from soundshift.edits.history import Candidates, TreeModel, model_named
from soundshift.edits.lexicon import Lexicon, attested_languages
from soundshift.edits.options import attested_language
from soundshift.edits.predicting import Predictor
from soundshift.edits.trees.building import Placed, infer_tree
from soundshift.errors import InputError
from soundshift.inputs.languages import listing
from soundshift.inputs.records import CognateSet, Dropped, Segments
from soundshift.inputs.tree import Tree
from soundshift.inputs.words import WordTable
from soundshift.phonology.segments import GAP
from soundshift.progress import say, step


@dataclass(frozen=True, eq=False)
class Study:
    """`sets` are those to learn from, then those of `family` if it is another table."""

    family: WordTable
    sets: Sequence[CognateSet]
    placed: Placed
    model: TreeModel
    combined: bool = False

    @classmethod
    def of(
        cls,
        family: WordTable,
        model: str,
        seed: int,
        *,
        tree: Tree | None = None,
        ancestor: str | None = None,
        outgroup: Collection[str] = (),
        asked: Sequence[str] = (),
    ) -> Study:
        """Without `tree`, one is inferred. `asked` are the languages that will be predicted."""
        if tree and outgroup:
            raise InputError("A given tree has its root already. Give --tree or --outgroup.")
        lexicon = Lexicon.of(family)
        outgroup = [attested_language(name, family, "--outgroup") for name in outgroup]
        with step("Setting up the tree"):
            root = tree.root if tree else _ancestor(family, lexicon, ancestor, outgroup, asked)
            aligned = Aligned.of(lexicon, root)
            placed = Placed(tree) if tree else infer_tree(family, aligned, root, outgroup, seed)
        aligned, everything = aligned.arranged(placed.tree.names), np.ones(len(family.sets), bool)
        sure = placed.root_probability is None
        fitted = model_named(model)(aligned, placed.tree, everything, {}, seed, sure)
        return cls(family, family.sets, placed, fitted, model == "combined")

    def applied_to(self, other: WordTable) -> Study:
        """With further sets, which are not learned from."""
        known, trained = self.model.aligned, attested_languages(self.family)
        languages = [name for name in known.languages if name in trained]
        other = other.only(languages, "its language was not trained on")
        lexicon = Lexicon.of(other, tuple(languages), known.alphabet, known.width)
        more = Aligned.of(lexicon, self.tree.root, known.scores).arranged(known.languages)
        learned_from = np.arange(len(self.sets) + len(other.sets)) < len(self.sets)
        model = replace(self.model, aligned=known.followed_by(more), learned_from=learned_from)
        other = replace(other, spelling={**other.spelling, **self.family.spelling})
        return replace(self, family=other, sets=[*self.sets, *other.sets], model=model)

    def asking(self, target: str | None) -> Study:
        """For the target's missing words, or with none, for the cells marked `?`."""
        sets: dict[str, list[int]] = {}
        dropped = list(self.family.dropped)
        for k, each in enumerate(self.family.sets, start=self.first):
            for name in [target] if target else each.wanted:
                if not each.forms:
                    dropped.append(Dropped(each.id, name, "", "?", "its set has no word to go on"))
                elif name not in each.forms:
                    sets.setdefault(name, []).append(k)
        model = replace(self.model, wanted={name: np.array(sets[name]) for name in sorted(sets)})
        return replace(self, family=replace(self.family, dropped=dropped), model=model)

    @property
    def tree(self) -> Tree:
        return self.placed.tree

    @property
    def first(self) -> int:
        """The place in `sets` of the first set of `family`."""
        return len(self.sets) - len(self.family.sets)

    @cached_property
    def predicted(self) -> dict[str, Candidates]:
        return Predictor(self.model, self.combined).predict()

    @cached_property
    def history(self) -> Aligned:
        predicted = self.predicted
        with step("Deriving each word"):
            return self.model.history(predicted)

    @cached_property
    def rows(self) -> list[dict[int, Segments]]:
        """For each set, each node's row of the alignment. Attested words are as in the data."""
        cells = np.array([*self.history.alphabet.sounds, GAP], object)
        sounds, starts = self.history.columns
        rows = []
        for k, each in enumerate(self.sets):
            block = cells[sounds[starts[k] : starts[k + 1] - 1].T].tolist()
            found = {}
            for node in np.flatnonzero(self.history.attested[k]).tolist():
                own = iter(each.forms.get(self.tree.names[node], ()))
                found[node] = tuple(
                    cell if cell == GAP else next(own, cell) for cell in block[node]
                )
            rows.append(found)
        return rows

    @cached_property
    def concepts(self) -> dict[str, str]:
        """Of each set that has any, the first."""
        return {w.cognate_set: w.concept for w in reversed(self.family.words) if w.concept}

    def details(self) -> dict[str, Any]:
        """For `run.json`: how the tree was rooted, and the names that differ from their IDs."""
        names = {code: self.family.label(code) for code in self.tree.names}
        return {
            "root": {"by": self.placed.rooted_by, "probability": self.placed.root_probability},
            "names": {code: name for code, name in names.items() if name != code},
        }

    def spelled(self, segments: Sequence[str]) -> str:
        return " ".join([self.family.spelling.get(sound, sound) for sound in segments])

    def decoded(self, word: Ints) -> Segments:
        return self.model.aligned.alphabet.decode(word)


def _ancestor(
    family: WordTable,
    lexicon: Lexicon,
    ancestor: str | None,
    outgroup: Collection[str],
    asked: Sequence[str],
) -> str | None:
    unseen = sorted({*asked, *filter(None, [ancestor])} - set(lexicon.languages))
    if len(unseen) > 1 or (unseen and ancestor not in (None, *unseen)):
        raise InputError(
            f"There are no words of {listing([*map(family.label, unseen)])} to learn from. "
            "Give a --tree that places it."
        )
    if ancestor:
        return ancestor
    if unseen:
        say(f"{family.label(unseen[0])} has no attested word, so it is taken for the ancestor.")
        return unseen[0]
    target = asked[0] if len(asked) == 1 else None
    ancestor = named_ancestor(family) or (None if outgroup else likely_ancestor(lexicon, target))
    if not ancestor or ancestor in outgroup:
        return None
    say(f"{family.label(ancestor)} is taken for the ancestor. Give --ancestor to change that.")
    return ancestor

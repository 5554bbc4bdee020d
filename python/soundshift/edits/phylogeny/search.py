"""Tree search by swapping neighbours across an edge, judged on the quartet around that edge.

The whole tree is trained once a round. Its words at the four nodes around an edge then stand in
for the rest of the tree, so a quartet costs the same in a family of any size.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from soundshift.arrays import Ints
from soundshift.edits.evolution.training import Learner
from soundshift.edits.lexicon import Lexicon
from soundshift.edits.phylogeny.scoring import QUICK, clearest_gain, score_trees
from soundshift.inputs.tree import Tree
from soundshift.processes import in_parallel
from soundshift.progress import Step, step

MOST_ROUNDS = 8


class Quartet(NamedTuple):
    """The edge from `upper` to `lower`. `above` is None where `upper` is the root."""

    above: str | None
    upper: str
    lower: str
    aunt: str
    children: tuple[str, ...]

    def arrangements(self) -> list[Tree]:
        """As it stands, then with the aunt in the place of each child."""
        top = {self.above: [self.upper]} if self.above else {}
        return [Tree.grow(self.above or self.upper, top | self.branches(k)) for k in range(3)]

    def branches(self, arrangement: int) -> dict[str, list[str]]:
        others = [self.aunt, *self.children]
        outside = others.pop(arrangement)
        return {self.upper: [self.lower, outside], self.lower: others}


def improve(tree: Tree, lexicon: Lexicon, learner: Learner, seed: int) -> Tree:
    """Swap until no quartet is clearly better another way."""
    settled = set()
    for turn in range(1, MOST_ROUNDS + 1):
        clades = tree.clades(lexicon.languages)
        waiting = {
            quartet: key
            for quartet in _quartets(tree)
            if (key := _key(quartet, clades)) not in settled
        }
        if not waiting:
            break
        with step(f"Searching, round {turn}", total=len(waiting)) as progress:
            forms = learner.train(lexicon.arranged(tree.names), np.array(tree.parents), seed)
            words = Lexicon(tree.names, lexicon.alphabet, forms.histories.forms)
            judge = partial(_judge, words=words, learner=learner, seed=seed, progress=progress)
            verdicts = dict(zip(waiting, in_parallel(judge, list(waiting)), strict=True))
        branches = {name: list(below) for name, below in tree.branches.items()}
        moved: set[str] = set()
        for quartet, (best, _) in sorted(verdicts.items(), key=lambda item: -item[1][1]):
            if best and moved & {quartet.upper, quartet.lower}:
                continue
            settled.add(waiting[quartet])
            if best:
                branches |= quartet.branches(best)
                moved |= {quartet.upper, quartet.lower}
        tree = Tree.grow(tree.root, branches)
    return tree


def _quartets(tree: Tree) -> Iterator[Quartet]:
    for lower, parent in zip(tree.names[1:], tree.parents[1:], strict=True):
        upper, above = tree.names[parent], tree.names[tree.parents[parent]] if parent else None
        if len(tree.branches[lower]) == len(tree.branches[upper]) == 2:
            (aunt,) = set(tree.branches[upper]) - {lower}
            yield Quartet(above, upper, lower, aunt, tree.branches[lower])


def _key(quartet: Quartet, clades: dict[str, frozenset[str]]) -> frozenset[frozenset[str]]:
    """The same for all three arrangements of a quartet."""
    return frozenset(clades[name] for name in (quartet.aunt, *quartet.children))


def _judge(
    quartet: Quartet, words: Lexicon, learner: Learner, seed: int, progress: Step
) -> tuple[int, float]:
    names = (quartet.aunt, *quartet.children, *([quartet.above] if quartet.above else []))
    forms: Ints = words.arranged(names)
    local = Lexicon(names, words.alphabet, forms[(forms[:, :3, 0] > 0).sum(axis=1) > 1])
    verdict = clearest_gain(score_trees(quartet.arrangements(), local, learner, QUICK, seed))
    progress.advance()
    return verdict

"""`soundshift reconstruct`: missing words, sound laws and derivations."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from soundshift.arrays import Ints
from soundshift.compiling import announce_first_use
from soundshift.edits.derivations import derivations_table
from soundshift.edits.evolution.training import ROUNDS, Learner
from soundshift.edits.lexicon import Lexicon, attested_languages
from soundshift.edits.options import (
    fitted_to,
    language_named,
)
from soundshift.edits.phylogeny.rooting import likely_ancestor, named_ancestor, quick_tree
from soundshift.edits.predicting import Candidates, Predictor
from soundshift.edits.rules import rules_table
from soundshift.edits.saved import Reconstruction
from soundshift.errors import InputError
from soundshift.inputs.dropping import dropped_table
from soundshift.inputs.languages import listing
from soundshift.inputs.records import Dropped
from soundshift.inputs.tree import Tree
from soundshift.inputs.trees import TreeSource, read_trees
from soundshift.inputs.words import WordTable
from soundshift.phonology.inventory import Inventory
from soundshift.progress import say, step


def reconstruct_words(
    family: WordTable,
    train: WordTable | None,
    target: str | None,
    tree: TreeSource | None,
    ancestor: str | None,
    model: str,
    candidates: int,
    seed: int,
) -> Reconstruction:
    """Fit the edit model on a tree, and predict the words that `family` lacks."""
    source = train or family
    found = [] if tree is None else read_trees(tree, {**family.languages, **source.languages})
    if len(found) > 1:
        raise InputError(f"{tree} holds {len(found)} trees. Give `reconstruct` one.")
    target = target and language_named(target, source, "--target", found)
    ancestor = ancestor and language_named(ancestor, source, "--ancestor", found)
    asked = [target] if target else sorted({name for each in family.sets for name in each.wanted})
    given = _given_tree(found[0], source, ancestor, asked) if found else None
    if given:
        source = source.only(given.names, "its language is not in the tree")
    training = Lexicon.of(source)
    announce_first_use()
    with step("Setting up the tree"):
        learner = Learner(training.alphabet, training.forms, log_linear=model != "2007")
        used = given or _inferred_tree(source, training, learner, ancestor, asked, seed)
    if train is None:
        family, lexicon = source, training
    else:
        family = family.only(training.languages, "its language was not trained on")
        lexicon = Lexicon.of(family, like=training)
    family, wanted = _wanted(family, target or (None if asked else used.root))
    with step("Training on the tree", total=ROUNDS) as progress:
        forms, parents = training.arranged(used.names), np.array(used.parents)
        evolution = learner.train(forms, parents, seed, advance=progress.advance)
    predictor = Predictor(training, used, evolution, combined=model == "combined")
    predicted = predictor.predict(lexicon, wanted, candidates)
    spelled = Inventory(tuple(source.spelling.get(s, s) for s in training.alphabet.sounds))
    options = {"target": target, "ancestor": ancestor, "model": model, "candidates": candidates}
    details = family.details(**options, tree=given and given.newick(), seed=seed)
    if train is not None:
        details["inputs"]["train"] = dict(source.hashes)
    with step("Deriving each word"):
        return Reconstruction(
            _forms_table(family, predicted, spelled),
            rules_table(evolution, used, spelled),
            derivations_table(family, lexicon, predicted, evolution, used, spelled),
            dropped_table([*(source.dropped if train else ()), *family.dropped]),
            used,
            details,
        )


def _given_tree(tree: Tree, family: WordTable, ancestor: str | None, asked: list[str]) -> Tree:
    """A language that is asked for and that the tree does not name is taken for its root."""
    outside = [name for name in asked if name not in (*tree.names, ancestor)]
    if len(outside) > 1 or (outside and (ancestor or tree.root != "root")):
        raise InputError(f"The tree lacks {listing(outside)}, whose words are to be predicted.")
    if outside:
        ancestor = outside[0]
        say(f"The tree does not name {ancestor}, so it is taken for the root.")
    return fitted_to(tree, attested_languages(family), ancestor, asked)


def _inferred_tree(
    family: WordTable,
    lexicon: Lexicon,
    learner: Learner,
    ancestor: str | None,
    asked: list[str],
    seed: int,
) -> Tree:
    unseen = sorted({*asked, *filter(None, [ancestor])} - set(lexicon.languages))
    if len(unseen) > 1 or (unseen and ancestor not in (None, *unseen)):
        raise InputError(
            f"There are no words of {listing(unseen)} to learn from. Give a --tree that places it."
        )
    if unseen:
        say(f"{unseen[0]} has no attested word, so it is taken for the common ancestor.")
        return quick_tree(lexicon, learner, unseen[0], seed)
    if not ancestor:
        target = asked[0] if len(asked) == 1 else None
        ancestor = named_ancestor(family) or likely_ancestor(lexicon, learner, target, seed)
        if ancestor:
            say(f"{ancestor} is taken for the ancestor. Give --ancestor or --tree to change that.")
    return quick_tree(lexicon, learner, ancestor, seed)


def _wanted(family: WordTable, target: str | None) -> tuple[WordTable, dict[str, Ints]]:
    """The sets to predict for each language. A set with no word to go on is dropped."""
    sets: dict[str, list[int]] = {}
    dropped = list(family.dropped)
    for k, each in enumerate(family.sets):
        for name in [target] if target else each.wanted:
            if not each.forms:
                dropped.append(Dropped(each.id, name, "", "?", "its set has no word to go on"))
            elif name not in each.forms:
                sets.setdefault(name, []).append(k)
    wanted = {name: np.array(sets[name]) for name in sorted(sets)}
    return replace(family, dropped=tuple(dropped)), wanted


def _forms_table(
    family: WordTable, predicted: Mapping[str, Candidates], spelled: Inventory
) -> pd.DataFrame:
    rows = sorted(
        (k, language, rank, " ".join(spelled.decode(word)), probability)
        for language, found in predicted.items()
        for k, words, probabilities in zip(*found, strict=True)
        for rank, (word, probability) in enumerate(zip(words, probabilities, strict=True), start=1)
        if word[0]
    )
    return pd.DataFrame(
        [(family.sets[k].id, name, word, share, rank) for k, name, rank, word, share in rows],
        columns=["cognate_set", "language", "segments", "probability", "rank"],
    )

"""`soundshift reconstruct`: missing words, sound laws and derivations."""

from collections.abc import Sequence

from soundshift.edits.lexicon import attested_languages
from soundshift.edits.options import fitted_to, language_named
from soundshift.edits.saved import Reconstruction
from soundshift.edits.study import Study
from soundshift.edits.tables.derivations import derivations_table
from soundshift.edits.tables.forms import forms_table, settling_table
from soundshift.edits.tables.patterns import pattern_tables
from soundshift.edits.tables.rules import rules_table
from soundshift.edits.tables.wordlist import wordlist_of
from soundshift.errors import InputError
from soundshift.inputs.dropping import dropped_table
from soundshift.inputs.languages import listing
from soundshift.inputs.tree import Tree
from soundshift.inputs.trees import TreeSource, read_trees
from soundshift.inputs.words import WordTable
from soundshift.progress import say, step


def reconstruct_words(
    family: WordTable,
    train: WordTable | None,
    target: str | None,
    tree: TreeSource | None,
    ancestor: str | None,
    outgroup: Sequence[str],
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
    study = Study.of(
        source, model, seed, tree=given, ancestor=ancestor, outgroup=outgroup, asked=asked
    )
    if train is not None:
        study = study.applied_to(family)
    study = study.asking(target or (None if asked else study.tree.root))
    options = {"target": target, "ancestor": ancestor, "outgroup": [*outgroup], "model": model}
    details = family.details(
        **options, candidates=candidates, tree=given and given.newick(), seed=seed
    )
    if train is not None:
        details["inputs"]["train"] = dict(source.hashes)
    with step("Reconstructing"):
        correspondences, irregular = pattern_tables(study)
        return Reconstruction(
            forms_table(study, candidates),
            rules_table(study),
            derivations_table(study),
            dropped_table([*(source.dropped if train else ()), *study.family.dropped]),
            study.tree,
            details | study.details() | {"objective": study.model.objective},
            correspondences,
            irregular,
            settling_table(study),
            wordlist_of(study),
        )


def _given_tree(tree: Tree, family: WordTable, ancestor: str | None, asked: list[str]) -> Tree:
    """A language that is asked for and that the tree does not name is taken for its root."""
    outside = [name for name in asked if name not in (*tree.names, ancestor)]
    if len(outside) > 1 or (outside and (ancestor or tree.root != "root")):
        lacking = listing([*map(family.label, outside)])
        raise InputError(f"The tree lacks {lacking}, whose words are to be predicted.")
    if outside:
        ancestor = outside[0]
        say(f"The tree does not name {family.label(ancestor)}, so it is taken for the root.")
    return fitted_to(tree, attested_languages(family), ancestor, asked)

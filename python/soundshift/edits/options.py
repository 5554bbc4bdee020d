"""Checking what the user asked of the edit model against the data."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from difflib import get_close_matches

from soundshift.edits.lexicon import attested_languages
from soundshift.errors import InputError
from soundshift.inputs.languages import listing
from soundshift.inputs.tree import Tree
from soundshift.inputs.trees import pruned
from soundshift.inputs.words import WordTable


def language_named(name: str, family: WordTable, option: str, trees: Sequence[Tree]) -> str:
    """The ID of the language with this ID or name. A new name stays, unless it looks misspelt."""
    if name in family.languages or any(name in tree.names for tree in trees):
        return name
    by_name = [each.id for each in family.languages.values() if each.name == name]
    if len(by_name) == 1:
        return by_name[0]
    folded = {code.casefold(): code for code in family.languages}
    if close := get_close_matches(name.casefold(), folded, n=1, cutoff=0.8):
        raise InputError(
            f"{option} {name}: {family.name} has no such language. Did you mean {folded[close[0]]}?"
        )
    return name


def attested_language(name: str, family: WordTable, option: str) -> str:
    languages = attested_languages(family)
    if (code := language_named(name, family, option, ())) not in languages:
        known = listing([*map(family.label, languages)])
        raise InputError(f"{option} {name}: {family.name} has no such language. It has {known}.")
    return code


def fitted_to(
    tree: Tree, languages: Collection[str], root: str | None, wanted: Collection[str]
) -> Tree:
    """A given tree, checked against the attested languages. `root` names its unnamed root."""
    if root and root != tree.root:
        if root in tree.names or tree.root != "root":
            raise InputError(f"The tree's root is not {root}. Write it last: ((A,B),C){root};")
        tree = replace(tree, names=(root, *tree.names[1:]))
    return pruned(tree, [*languages, *wanted])

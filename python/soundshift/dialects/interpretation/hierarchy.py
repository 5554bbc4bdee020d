"""How the languages nest, by the words that they replaced as well as by their sound changes.

The components know only sounds, which often change in parallel.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from soundshift.alignment.multiple import align, learn_scores
from soundshift.comparative.joining import supported_tree
from soundshift.comparative.relatedness import Relatedness
from soundshift.inputs.tree import Tree
from soundshift.inputs.words import WordTable
from soundshift.phonology.inventory import Inventory

MOST_CELLS = 3_000_000  # Sets times languages, about 400 MB. Beyond it the smallest sets go.
MOST_JOINING = 3e9  # Languages cubed times resamplings: all 100 up to 310 languages.
LEAST_RESAMPLINGS = 10


def hierarchy(table: WordTable, languages: Sequence[str]) -> str:
    """Newick text, from all the words of these languages, including those with no etymon."""
    if len(languages) == 1:
        return Tree(("root", *languages), (-1, 0)).newick(keep=languages)
    inherited = _inherited(table, languages)
    sets, inventory = inherited.sets, Inventory.of(word.segments for word in inherited.words)
    forms = inventory.padded([each.forms.get(code, ()) for each in sets for code in languages])
    forms = forms.reshape(len(sets), len(languages), -1)
    columns = align(forms, learn_scores(forms, inventory))
    relatedness = Relatedness.of(inherited, languages, columns, len(inventory))
    most = max(LEAST_RESAMPLINGS, int(MOST_JOINING / len(languages) ** 3))
    resampled = islice(relatedness.resampled(seed=0), most)
    return supported_tree(languages, relatedness.distances(), resampled).newick(keep=languages)


def _inherited(table: WordTable, languages: Sequence[str]) -> WordTable:
    """A word for each language and set; a marked loan only where there is no other word at all."""
    wanted = set(languages)
    words = [
        word
        for word in (*table.words, *table.set_aside)
        if word.language in wanted and word.segments and word.cognate_set
    ]
    words = [word for word in words if not word.loan] or words
    sizes = Counter(word.cognate_set for word in words)
    kept = dict(sizes.most_common(MOST_CELLS // len(languages)))
    plain = [
        word._replace(etymon=(), doubtful=False, loan=False)
        for word in words
        if word.cognate_set in kept
    ]
    return replace(table, words=plain).in_sets()

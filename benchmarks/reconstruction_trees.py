"""The `trees` part of reconstruction.py: Romance, the Saenko dialects and simulated families."""

import time

import pandas as pd

import soundshift
from soundshift.edits.simulation import simulate

THREE_TREES = [
    "((Spanish,Portuguese),Italian);",
    "((Spanish,Italian),Portuguese);",
    "((Italian,Portuguese),Spanish);",
]
# Model-labelled from the usual classification. Each group is given by the endings of its IDs.
SUBGROUPS = {
    "Eastern Romance": ("romanian",),
    "Romansh": ("romansh", "grischun"),
    "Ladin": ("ladin",),
    "Piedmontese": ("piemontese",),
    "Emilian-Romagnol": ("emiliano", "romagnol"),
    "Ligurian": ("ligurian",),
    "Gallo-Italic": ("piemontese", "emiliano", "romagnol", "ligurian"),
    "Venetian": ("venetian",),
    "Tuscan": ("italian",),
    "Sicilian": ("sicilian",),
    "Southern Italian": ("sicilian", "neapolitan"),
    "Italo-Romance": ("sicilian", "neapolitan", "italian"),
    "Sardinian": ("logudorese", "campidanese"),
    "Catalan": ("catalan",),
    "Occitano-Romance": ("catalan", "occitan"),
}
SIMULATED_FAMILIES = 10


def report_trees(data, model):
    model = "loglinear" if model == "combined" else model
    romance = soundshift.trees(data / "cldf" / "meloniromance", tree=THREE_TREES, model=model)
    print(f"\nThree trees on the Meloni data\n{romance.table.round(1).to_string()}")
    report_saenko(data, model)
    report_simulated(model)


def misplaced(group, tree):
    """The fewest languages to add or remove for the group to be one side of an edge."""
    languages = set(tree.leaves)
    sides = tree.clades(languages).values()
    return min(min(len(group ^ side), len(group ^ (languages - side))) for side in sides)


def report_saenko(data, model):
    began = time.process_time()
    found = soundshift.trees(data / "cldf" / "saenkoromance", model=model)
    print(f"\nThe Saenko dialects, in {time.process_time() - began:.0f} processor seconds")
    for row, tree in zip(found.table.itertuples(), found.trees, strict=True):
        errors = {
            name: misplaced({leaf for leaf in tree.leaves if leaf.endswith(endings)}, tree)
            for name, endings in SUBGROUPS.items()
        }
        missed = {name: count for name, count in errors.items() if count}
        print(f"{row.source}: {row.log_lik:.0f} ± {row.se:.0f}; of {len(errors)}, misses {missed}")


def report_simulated(model):
    rows = []
    for seed in range(SIMULATED_FAMILIES):
        family = simulate(8, 200, known_roots=0.5, seed=seed)
        modern = family.wordlist[family.wordlist["DOCULECT"] != family.tree.root]
        found = soundshift.trees(modern, model=model)
        by_source = dict(zip(found.table["source"], found.trees, strict=True))
        groups = family.tree.clades(family.tree.leaves).values()
        start = by_source.get("neighbour joining", found.trees[0])
        rules = soundshift.reconstruct(family.wordlist, tree=family.tree, model=model).rules
        laws = family.true_rules.merge(
            rules[rules["rank"] <= 5], on=["child", "source", "outcome"]
        ).drop_duplicates(["child", "source"])
        rows.append(
            {
                "true tree": not any(misplaced(group, found.trees[0]) for group in groups),
                "by neighbour joining": not any(misplaced(group, start) for group in groups),
                "with its root": {*groups} == {*found.trees[0].clades(family.tree.leaves).values()},
                "laws among their edge's first five": len(laws) / len(family.true_rules),
            }
        )
    print(f"\nSimulated families of 8 languages\n{pd.DataFrame(rows).mean().round(2).to_string()}")

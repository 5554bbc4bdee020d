"""The parts of reconstruction.py that infer trees, on real word lists and on simulated families."""

import tempfile

import numpy as np
import pandas as pd

import soundshift
from measuring import SOUNDSHIFT, measure
from quartets import quartet_distance
from soundshift.edits.simulation import simulate
from soundshift.inputs.trees import read_trees

THREE_TREES = [
    "((Spanish,Portuguese),Italian);",
    "((Spanish,Italian),Portuguese);",
    "((Italian,Portuguese),Spanish);",
]
PEERS = ["nj_cognate_sets", "nj_sets_and_edits", "published_ml"]
SIMULATED_FAMILIES = 10


def report_trees(data, model):
    model = "loglinear" if model == "combined" else model
    table = pd.read_csv(data / "lists" / "peers.csv", index_col="list")[PEERS]
    for name in table.index:
        found = soundshift.trees(data / "lists" / f"{name}.tsv", model=model)
        reference = read_trees(data / "lists" / f"{name}.nwk")[0]
        table.loc[name, "soundshift"] = quartet_distance(found.trees[0], reference)
    table.loc["mean"] = table.mean()
    print(f"\nQuartet distance to Glottolog\n{table.round(3).to_string()}", flush=True)
    romance = soundshift.trees(data / "cldf" / "meloniromance", tree=THREE_TREES, model=model)
    print(f"\nThree trees on the Meloni data\n{romance.table.round(1).to_string()}", flush=True)
    report_simulated(model)


def report_simulated(model):
    rows = []
    for seed in range(SIMULATED_FAMILIES):
        family = simulate(8, 200, known_roots=0.5, seed=seed)
        modern = family.wordlist[family.wordlist["DOCULECT"] != family.tree.root]
        found = soundshift.trees(modern, model=model)
        rules = soundshift.reconstruct(family.wordlist, tree=family.tree, model=model).rules
        changes = {
            (row.child, *change)
            for row in rules.itertuples()
            for change in zip(row.source.split(), row.outcome.split(), strict=False)
        }
        laws = family.true_rules[["child", "source", "outcome"]].itertuples(index=False)
        sides = [
            {tree.clades(tree.leaves)[name] for name in tree.branches[tree.root]}
            for tree in (family.tree, found.trees[0])
        ]
        rows.append(
            {
                "quartet distance": quartet_distance(found.trees[0], family.tree),
                "true root": sides[0] == sides[1],
                "probability of the root": found.details["root"]["probability"],
                "laws on their edges": np.mean([law in changes for law in laws]),
            }
        )
    print(f"\nSimulated families of 8 languages\n{pd.DataFrame(rows).mean().round(2).to_string()}")


def report_lists(data, _):
    """Both commands, whole, on each list."""
    soundshift.reconstruct("example")  # Compiles.
    print("\nTime and memory")
    for path in sorted((data / "lists").glob("*.tsv")):
        for command in ("trees", "reconstruct"):
            with tempfile.TemporaryDirectory() as folder:
                cost = measure(SOUNDSHIFT, command, path, "--out", folder)
            print(f"{path.stem:<20}{command:<13}{cost}", flush=True)

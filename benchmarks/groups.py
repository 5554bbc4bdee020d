"""Are the groups stable, real and rightly nested? python benchmarks/groups.py DATA_FOLDER [PART]

DATA_FOLDER holds `cldf/` and `lists/`. PART is one of:
  seeds          the overlap between default fits with two seeds
  number         the K that the search chooses on simulated groups
  dealt          the K that it chooses when each etymon's words are dealt at random
  forced         the supported groups in such words, when -K asks for the real data's number
  reconstructed  the K for words that are dealt before their sets and etyma are found
  hierarchy      quartet distance to Glottolog, without and with the lists' own cognate sets
  lists          the seconds that a default fit of each bare list takes
"""

import sys
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

import soundshift
from quartets import quartet_distance
from soundshift.dialects.interpretation.groups import LEAST_SUPPORT
from soundshift.dialects.interpretation.hierarchy import hierarchy
from soundshift.dialects.matching import match
from soundshift.dialects.search import find_mode
from soundshift.dialects.search.resampling import support
from soundshift.dialects.search.tables import Tables
from soundshift.dialects.simulation.corpus import simulate
from soundshift.dialects.simulation.dealing import dealt_at_random
from soundshift.inputs.trees import parse_tree, read_trees

ANCESTORS = {
    "carvalhopurus": "ProtoPurus",
    "meloniromance": "Latin",
    "saenkoromance": None,
    "walworthpolynesian": "Polynesian",
    "yanglalo": "ProtoLalo",
}
SHAPES = ((3600, 20, 2), (3600, 20, 4), (9000, 48, 12), (36_000, 200, 4), (36_000, 200, 8))
MANY_DEALS, FEW_DEALS = 20, 3


def real_data(folder):
    yield "cdial", "cdial", None
    for name, ancestor in ANCESTORS.items():
        yield name, folder / "cldf" / name, ancestor


def real_datasets(folder):
    for name, data, ancestor in real_data(folder):
        yield name, soundshift.prepare(data, ancestor=ancestor).dataset


def bare_lists(folder):
    for path in sorted(folder.glob("lists/*.tsv")):
        table = pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False)
        yield path, table.drop(columns="COGID")


def supported(dataset, K=None):
    """The search's K, and how many of its components are supported groups."""
    mode = find_mode(dataset, K)
    members = mode.theta.argmax(axis=1) == np.arange(mode.K)[:, None]
    stands = support(Tables(dataset), members).of_groups >= LEAST_SUPPORT
    return mode.K, int((stands & ~members.all(axis=1)).sum())


def tally(datasets):
    found = Counter(find_mode(dataset).K for dataset in datasets)
    return ", ".join(f"K = {K} in {times} of {found.total()}" for K, times in sorted(found.items()))


def seeds(folder):
    for name, data, ancestor in real_data(folder):
        a, b = (
            soundshift.fit(data, ancestor=ancestor, seed=s).posterior.mean.theta for s in (1, 2)
        )
        overlap = np.minimum(a, b[:, match(a, b)]).sum(axis=1).mean()
        print(f"{name}: K = {a.shape[1]}, overlap {overlap:.3f} (0.95 is the least wanted)")


def number(_):
    for shape in SHAPES:
        data = (soundshift.prepare(simulate(*shape, seed=seed).pairs) for seed in (11, 12, 13))
        print(f"words, languages, groups {shape}:", tally(each.dataset for each in data))


def dealt(folder):
    for name, dataset in real_datasets(folder):
        found = tally(dealt_at_random(dataset, seed) for seed in range(MANY_DEALS))
        print(f"{name}: dealt, {found}; as it is, K = {find_mode(dataset).K}")


def forced(folder):
    for name, dataset in real_datasets(folder):
        K, real = supported(dataset)
        found = [supported(dealt_at_random(dataset, seed), K)[1] for seed in range(FEW_DEALS)]
        print(f"{name}: of {K} components, {found} are supported when dealt; as it is, {real}")


def reconstructed(folder):
    for path, table in bare_lists(folder):
        languages = table.groupby("CONCEPT")["DOCULECT"]
        deals = (
            languages.transform(np.random.default_rng(s).permutation) for s in range(FEW_DEALS)
        )
        found = tally(soundshift.prepare(table.assign(DOCULECT=each)).dataset for each in deals)
        print(f"{path.stem}: dealt, {found}")


def nesting(folder):
    distances = {}
    for path, table in bare_lists(folder):
        reference = read_trees(path.with_suffix(".nwk"))[0]
        prepared = map(soundshift.prepare, (table, path))
        trees = (parse_tree(hierarchy(each.corpus, each.dataset)) for each in prepared)
        distances[path.stem] = [quartet_distance(tree, reference) for tree in trees]
    table = pd.DataFrame(distances, ["sets found", "experts' sets"]).T
    peers = pd.read_csv(folder / "lists/peers.csv", index_col=0)
    table = table.join(peers[["nj_edits_of_synonyms", "nj_cognate_sets"]])
    print(pd.concat([table, table.mean().to_frame("mean").T]).round(3).to_string())


def lists(folder):
    for path, table in bare_lists(folder):
        started = time.perf_counter()
        soundshift.fit(table)
        print(f"{path.stem}: {time.perf_counter() - started:.0f} s (120 s is the most wanted)")


PARTS = {part.__name__: part for part in (seeds, number, dealt, forced, reconstructed, lists)}
PARTS["hierarchy"] = nesting

if __name__ == "__main__":
    for part in sys.argv[2:] or PARTS:
        PARTS[part](Path(sys.argv[1]))

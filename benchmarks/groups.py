"""Are the groups stable, real and rightly nested? python benchmarks/groups.py DATA_FOLDER [PART]

DATA_FOLDER holds `cldf/` and `lists/`. PART is one of:
  seeds      the least overlap between default fits with three seeds
  number     the K that the search chooses on simulated groups
  dealt      the groups that recur when each etymon's words are dealt at random
  hierarchy  quartet distance to Glottolog, with the lists' own cognate sets removed
  time       the search, the support and the hierarchy, without Stan
"""

import sys
import time
from dataclasses import replace
from itertools import combinations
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
DEALS, FORCED_DEALS = 20, 5


def real_data(folder):
    yield "cdial", "cdial", None
    for name, ancestor in ANCESTORS.items():
        yield name, folder / "cldf" / name, ancestor


def bare_lists(folder):
    for path in sorted(folder.glob("lists/*.tsv")):
        table = pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False)
        yield path, table.drop(columns="COGID")


def supported(dataset, K=None):
    """The search's K, and how many of its components are supported groups."""
    mode = find_mode(dataset, K)
    members = mode.theta.argmax(axis=1) == np.arange(mode.K)[:, None]
    stands = (support(Tables(dataset), members) >= LEAST_SUPPORT) & ~members.all(axis=1)
    return mode.K, int(stands.sum())


def seeds(folder):
    for name, data, ancestor in real_data(folder):
        fits = [soundshift.fit(data, ancestor=ancestor, seed=seed) for seed in (1, 2, 3)]
        pairs = combinations([fit.posterior.mean.theta for fit in fits], 2)
        overlap = min(np.minimum(a, b[:, match(a, b)]).sum(axis=1).mean() for a, b in pairs)
        print(f"{name}: K = {fits[0].posterior.theta.shape[-1]}, least overlap {overlap:.3f}")


def number(_):
    for shape in ((3600, 20, 2), (3600, 20, 4), (9000, 48, 12), (36_000, 200, 4), (36_000, 200, 8)):
        data = (soundshift.prepare(simulate(*shape, seed=seed).pairs) for seed in range(11, 16))
        print(f"words, languages, groups {shape}:", [find_mode(each.dataset).K for each in data])


def dealt(folder):
    for name, data, ancestor in real_data(folder):
        dataset = soundshift.prepare(data, ancestor=ancestor).dataset
        K, real = supported(dataset)
        chosen = [find_mode(dealt_at_random(dataset, seed)).K for seed in range(DEALS)]
        forced = [supported(dealt_at_random(dataset, s), K)[1] for s in range(FORCED_DEALS)]
        print(f"{name}: {real} of {K} supported; dealt, K {chosen}; under -K {K}, {forced}")
    for path, table in bare_lists(folder):
        found = []
        for seed in range(FORCED_DEALS):
            random = np.random.default_rng(seed)
            languages = table.groupby("CONCEPT")["DOCULECT"].transform(random.permutation)
            found.append(supported(soundshift.prepare(table.assign(DOCULECT=languages)).dataset))
        print(f"{path.stem}, dealt before cognates and etyma are found (K, supported): {found}")


def nested(prepared):
    return hierarchy(prepared.corpus, prepared.dataset)


def nesting(folder):
    distances = {}
    for path, table in bare_lists(folder):
        reference = read_trees(path.with_suffix(".nwk"))[0]
        trees = (parse_tree(nested(soundshift.prepare(data))) for data in (table, path))
        distances[path.stem] = [quartet_distance(tree, reference) for tree in trees]
    table = pd.DataFrame(distances, ["sets found", "experts' sets"]).T
    table = table.join(pd.read_csv(folder / "lists/peers.csv", index_col=0)["nj_edits_of_synonyms"])
    print(pd.concat([table, table.mean().to_frame("mean").T]).round(3))


def timing(_):
    for name, data in {"cdial": "cdial", "200 simulated": simulate(36_000, 200, 4).pairs}.items():
        prepared = soundshift.prepare(data)
        stages = {"search": find_mode, "search and support": supported}
        for stage, run in stages.items():
            started = time.perf_counter()
            run(replace(prepared.dataset))
            print(f"{name}, {stage}: {time.perf_counter() - started:.1f} s")
        started = time.perf_counter()
        nested(prepared)
        print(f"{name}, hierarchy: {time.perf_counter() - started:.1f} s")


PARTS = {"seeds": seeds, "number": number, "dealt": dealt, "hierarchy": nesting, "time": timing}

if __name__ == "__main__":
    for part in sys.argv[2:] or PARTS:
        PARTS[part](Path(sys.argv[1]))

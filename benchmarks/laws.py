"""Sound laws against their baselines: python benchmarks/laws.py DATA_FOLDER [PART]

DATA_FOLDER holds `cldf/`. PART is one of:
  romance   Spanish, Italian and French, with every fifth word held out, at 50 and 100 laws
  families  the same split of other families, with as many laws as the data call for
  planted   simulated words under 8 textbook laws in random order, and under noise alone
  time      a language of 4,000 words, its laws applied, and the corpus
"""

import random
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd

import laws_baseline
from measuring import SOUNDSHIFT, measure
from soundshift import inputs, progress
from soundshift.comparative.laws.deriving import derive, without_joins
from soundshift.comparative.laws.learning import learn

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import planted_laws

ANCESTORS = {
    "walworthpolynesian": "Polynesian",
    "yanglalo": "ProtoLalo",
    "carvalhopurus": "ProtoPurus",
}
INDO_ARYAN = ("assa1263", "kash1277", "konk1267", "Pa.")


def pairs_of(data, ancestor):
    found = defaultdict(list)
    for pair in inputs.read_words(data).with_etyma(ancestor).pairs:
        found[pair.language].append((pair.etymon, pair.reflex))
    return found


def exact(laws, pairs):
    return np.mean([not each.errors for each in derive(laws, pairs)[0]])


def held_out(pairs, most):
    """The share of every fifth word that comes out exactly. The baseline gets as many laws."""
    train, test = [pair for at, pair in enumerate(pairs) if at % 5 != 4], pairs[4::5]
    laws, _ = learn(train, most, with_order=False)
    train, test = ([tuple(map(without_joins, pair)) for pair in each] for each in (train, test))
    greedy = laws_baseline.greedy_laws(train, most or len(laws))
    return {
        "laws": len(laws),
        "ours": exact(laws, test),
        "greedy": np.mean([laws_baseline.derived(greedy, a) == b for a, b in test]),
        "no laws": exact([], test),
    }


def romance(folder):
    pairs = pairs_of(folder / "cldf" / "meloniromance", "Latin")
    for most in (50, 100):
        table = pd.DataFrame(
            {n: held_out(pairs[n], most) for n in ("Spanish", "Italian", "French")}
        )
        print(f"--most {most}", table.assign(mean=table.mean(axis=1)).T.round(3), sep="\n")


def families(folder):
    chosen = {name: pairs_of(folder / "cldf" / name, root) for name, root in ANCESTORS.items()}
    chosen["cdial"] = {n: pairs for n, pairs in pairs_of("cdial", None).items() if n in INDO_ARYAN}
    means = {
        name: pd.DataFrame([held_out(pairs, None) for pairs in languages.values()]).mean()
        for name, languages in chosen.items()
    }
    print(pd.DataFrame(means).T.round(3))


def planted(_):
    rows, from_noise = [], []
    for seed in range(1000, 1040):
        etyma = planted_laws.words(1400, seed)
        pairs = planted_laws.pairs_by(planted_laws.cascade(8, seed), etyma)
        laws, _ = learn(pairs[:400])
        greedy = laws_baseline.greedy_laws(pairs[:400], 100)
        theirs = np.mean([laws_baseline.derived(greedy, a) == b for a, b in pairs[400:]])
        ours = exact(laws, pairs[400:])
        rows.append((len(laws), ours, ours >= 0.99, len(greedy), theirs, theirs >= 0.99))
        noisy = planted_laws.noisy(etyma[:400], random.Random(seed))
        from_noise.append([len(learn(each)[0]) for each in noisy.values()])
    columns = ["laws", "derived", "at 99%", "greedy laws", "greedy derived", "greedy at 99%"]
    print(pd.DataFrame(rows, columns=columns).mean().round(3))
    print(
        "Laws in 40 samples of noise:",
        dict(zip(noisy, np.sum(from_noise, 0).tolist(), strict=True)),
    )


def time(folder):
    pairs = pairs_of(folder / "cldf" / "meloniromance", "Latin")["Italian"]
    rows = [("Italian", " ".join(etymon), " ".join(reflex)) for etymon, reflex in pairs]
    with tempfile.TemporaryDirectory() as name:
        out, italian = Path(name), Path(name) / "italian.csv"
        pd.DataFrame(rows, columns=["language", "etymon", "reflex"]).to_csv(italian, index=False)
        measure(SOUNDSHIFT, "laws", "example", "--out", out / "compiled")
        print(f"{len(rows):,} words:", measure(SOUNDSHIFT, "laws", italian, "--out", out / "found"))
        applying = ("--apply", out / "found" / "laws.txt", "--out", out / "applied")
        print("--apply:", measure(SOUNDSHIFT, "laws", italian, *applying))
        print("The corpus:", measure(SOUNDSHIFT, "laws", "cdial", "--out", out / "corpus"))


if __name__ == "__main__":
    progress.console.quiet = True
    for part in (romance, families, planted, time):
        if sys.argv[2:] in ([], [part.__name__]):
            part(Path(sys.argv[1]))

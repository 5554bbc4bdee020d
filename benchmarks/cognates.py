"""Cognate detection against experts' sets: python benchmarks/cognates.py DATA_FOLDER [PART]

DATA_FOLDER holds `lists/*.tsv` and `cldf/saenkoromance`. PART is one of:
  accuracy   B-cubed F, each list by weights fitted without it; and the weights from all lists
  unrelated  sets among languages whose concepts are shuffled, or that come from different lists
  time       beside LexStat with Infomap, and on 200 simulated languages by 200 concepts
"""

import io
import logging
import sys
import tempfile
import time
from contextlib import redirect_stderr
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

import soundshift
from measuring import SOUNDSHIFT, measure
from soundshift import inputs, progress
from soundshift.comparative.cognates import SURE, cluster, find_cognates, synonyms_in
from soundshift.comparative.cognates.evidence import WEIGHTS, weigh


def overlaps(found, gold):
    """For each word: the sizes of its found set, its true set and their intersection."""
    table = pd.DataFrame({"found": found, "gold": gold, "one": 1})
    keys = "found", "gold", ["found", "gold"]
    return [table.groupby(key)["one"].transform("size").to_numpy() for key in keys]


def b_cubed(found, gold):
    own, true, both = overlaps(found, gold)
    precision, recall = (both / own).mean(), (both / true).mean()
    return {"precision": precision, "recall": recall, "F": 2 / (1 / precision + 1 / recall)}


def judged_words(path):
    return [word for word in inputs.read_words(path).words if word.cognate_set and word.segments]


def with_strangers(words):
    """A quarter of the words give way to one of their language's others, which is in no set."""
    random, own = np.random.default_rng(0), pd.DataFrame(words).groupby("language").indices
    return [
        w._replace(segments=words[random.choice(own[w.language])].segments, cognate_set=f"new {k}")
        if random.random() < 0.25
        else w
        for k, w in enumerate(words)
    ]


class Case:
    def __init__(self, words):
        order, self.pairs, inventory = synonyms_in(words)
        self.evidence, self.family = weigh(self.pairs, inventory)
        self.gold = pd.factorize(pd.Series([(w.concept, w.cognate_set) for w in words]))[0][order]
        self.cognate = self.gold[self.pairs.first] == self.gold[self.pairs.second]

    def score(self, weights):
        return b_cubed(cluster(self.pairs, self.evidence, self.family, weights)[0], self.gold)["F"]


def fitted_weights(cases):
    """Each list counts alike, whatever its size."""
    evidence = pd.concat([pd.DataFrame(case.evidence) for case in cases])
    shares = np.concatenate([np.full(len(c.cognate), 5000 / len(c.cognate)) for c in cases])
    model = LogisticRegression(fit_intercept=False, solver="newton-cholesky")
    model.fit(evidence.astype(float), np.concatenate([case.cognate for case in cases]), shares)
    return dict(zip(evidence.columns, model.coef_[0].round(2).tolist(), strict=True))


def accuracy(lists, folder):
    """The lists hold no word that stands alone, so each is also tried with some."""
    words = {path.stem: judged_words(path) for path in [*lists, folder / "cldf" / "saenkoromance"]}
    cases = {name: Case(each) for name, each in words.items()}
    whole = Case(judged_words(folder / "cldf" / "walworthpolynesian"))
    rows = {}
    for name, case in [*cases.items(), ("walworthpolynesian, whole", whole)]:
        weights = fitted_weights([cases[other] for other in cases if other not in name])
        sets, probability = cluster(case.pairs, case.evidence, case.family, weights)
        own, _, both = overlaps(sets, case.gold)
        misplaced = both - 1 < (own - 1) / 2
        rows[name] = b_cubed(sets, case.gold) | {
            "F, as shipped": case.score(WEIGHTS),
            "F, a set a concept": b_cubed(case.pairs.concept, case.gold)["F"],
            "doubtful": (probability < SURE).mean(),
            "wrong if so": misplaced[probability < SURE].mean(),
            "if not": misplaced[probability >= SURE].mean(),
        }
        if name in cases:
            diluted = Case(with_strangers(words[name]))
            rows[name]["F, with strangers"] = diluted.score(weights)
            rows[name]["a set a concept, then"] = b_cubed(diluted.pairs.concept, diluted.gold)["F"]
    table = pd.DataFrame(rows).T
    table["LexStat"] = pd.read_csv(folder / "lists" / "peers.csv", index_col=0)["lexstat_infomap_f"]
    table.loc["mean of lists"] = table[: len(lists)].mean()
    print(table.round(3).to_string(), fitted_weights(cases.values()), sep="\n")


def unrelated(lists, _):
    def share_in_sets(table, words):
        found = pd.DataFrame(find_cognates(replace(table, words=words)).words)
        return (found.groupby("cognate_set")["language"].transform("nunique") > 1).mean()

    def shuffled(table, random):
        concepts = sorted({word.concept for word in table.words})
        orders = {language: random.permutation(concepts) for language in table.languages}
        return [
            w._replace(concept=orders[w.language][concepts.index(w.concept)]) for w in table.words
        ]

    def one_language(table, random):
        chosen = random.choice(list(table.languages))
        return [w._replace(concept=w.concept.lower()) for w in table.words if w.language == chosen]

    tables = {path.stem: inputs.read_words(path) for path in lists}
    randoms = [np.random.default_rng(seed) for seed in range(10)]
    shares = {}
    for name, table in tables.items():
        shares[name] = [share_in_sets(table, shuffled(table, random)) for random in randoms]
    mixes = [[w for each in tables.values() for w in one_language(each, r)] for r in randoms]
    shares["one language of each"] = [share_in_sets(table, words) for words in mixes]
    print("Share of words in a set with another language, over 10 seeds")
    print(pd.DataFrame(shares).agg(["mean", "max"]).T.round(4).to_string())


def with_lexstat(path):
    from lingpy import LexStat

    with redirect_stderr(io.StringIO()):  # Its progress bars.
        lexstat = LexStat(str(path))
        lexstat.get_scorer(runs=1000)
        lexstat.cluster(method="lexstat", cluster_method="infomap", threshold=0.55, ref="found")
    return [lexstat[key, "found"] for key in sorted(lexstat)]


def with_soundshift(path):
    return soundshift.cognates(path).table.sort_values("word_id", key=pd.to_numeric)["cognate_set"]


def large_list(path, languages=200, concepts=200):
    """Simulated: each language copies an earlier one, changes a sound and replaces some words."""
    random, consonants, vowels = (
        np.random.default_rng(0),
        list("ptkbdɡmnŋszʃxhlrwj"),
        list("aeiouə"),
    )

    def new_word():
        syllables = range(random.integers(2, 5))
        return [random.choice(kind) for _ in syllables for kind in (consonants, vowels)]

    lexicons = [[new_word() for _ in range(concepts)]]
    while len(lexicons) < languages:
        change = dict(random.choice(kind, 2) for kind in (consonants, vowels))
        words = (
            [change.get(s, s) for s in word] for word in lexicons[random.integers(len(lexicons))]
        )
        lexicons.append([new_word() if random.random() < 0.08 else word for word in words])
    rows = [
        (f"L{k}", f"C{c}", " ".join(w)) for k, ws in enumerate(lexicons) for c, w in enumerate(ws)
    ]
    pd.DataFrame(rows, columns=["language", "concept", "segments"]).to_csv(path, index=False)


def times(lists, _):
    with tempfile.TemporaryDirectory() as scratch:
        large_list(path := Path(scratch, "large.csv"))
        print("200 by 200:", measure(SOUNDSHIFT, "cognates", path, "--out", Path(scratch, "out")))
    rows = {}
    for path in lists:
        gold = pd.read_csv(path, sep="\t").sort_values("ID").groupby(["CONCEPT", "COGID"]).ngroup()
        row = rows[path.stem] = {}
        for name, run in {"soundshift": with_soundshift, "LexStat": with_lexstat}.items():
            wall, cpu = time.perf_counter(), time.process_time()
            found = run(path)
            row[f"{name}, s"] = time.perf_counter() - wall
            row[f"{name}, CPU s"] = time.process_time() - cpu
            row[f"{name}, F"] = b_cubed(list(found), list(gold))["F"]
    table = pd.DataFrame(rows).T
    table.loc["total"] = table.filter(regex=" s$").sum()
    print(table.round(3).to_string())


if __name__ == "__main__":
    progress.console.quiet = True
    logging.disable(logging.WARNING)
    data, part = Path(sys.argv[1]), sys.argv[2] if sys.argv[2:] else "accuracy"
    parts = {"accuracy": accuracy, "unrelated": unrelated, "time": times}
    parts[part](sorted(data.glob("lists/*.tsv")), data)

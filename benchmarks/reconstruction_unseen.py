"""The parts of reconstruction.py in which no proto-form is known, or only a few."""

import logging
from collections import Counter

import numpy as np
import pandas as pd
from rapidfuzz.distance import Levenshtein

import soundshift
from soundshift.inputs import read_words

MOST_SETS = 600
KNOWN = (0, 5, 10, 30, 100)
# The file or folder, and its ancestor. Aztecan is not among the six that the means are over.
FAMILIES = {
    "bai": ("reconstruction/bai/split-1.tsv", "ProtoBai"),
    "burmish": ("reconstruction/burmish/split-1.tsv", "ProtoBurmish"),
    "lalo": ("reconstruction/lalo/split-1.tsv", "ProtoLalo"),
    "purus": ("reconstruction/purus/split-1.tsv", "ProtoPurus"),
    "romance": ("reconstruction/romance/split-1.tsv", "Latin"),
    "polynesian": ("cldf/walworthpolynesian", "Polynesian"),
    "aztecan": ("reflexes/davletshinaztecan/training.tsv", "ProtoAztecan"),
}


def family(data, name):
    """The daughters' words in the sets that have two of them and a proto-form; and those forms."""
    path, ancestor = FAMILIES[name]
    table = read_words(data / path).in_sets()
    sets = [each for each in table.sets if ancestor in each.forms and len(each.forms) > 2]
    picked = np.sort(np.random.default_rng(0).permutation(len(sets))[:MOST_SETS])
    gold = {sets[k].id: sets[k].forms[ancestor] for k in picked}
    rows = [
        (word.language, word.concept or word.cognate_set, " ".join(word.segments), word.cognate_set)
        for word in table.words
        if word.cognate_set in gold and word.language != ancestor and word.segments
    ]
    return pd.DataFrame(rows, columns=["DOCULECT", "CONCEPT", "TOKENS", "COGID"]), gold


def medoid(words):
    return min(words, key=lambda word: sum(Levenshtein.distance(word, other) for other in words))


def vote(words):
    """The commonest sound, or gap, in each column of LingPy's progressive alignment."""
    from lingpy import Multiple

    logging.disable(logging.WARNING)
    aligned = Multiple(words)
    aligned.prog_align()
    columns = zip(*aligned.alm_matrix, strict=True)
    return [s for column in columns if (s := Counter(column).most_common(1)[0][0]) != "-"]


def baselines(words, gold):
    sets = words["TOKENS"].str.split().groupby(words["COGID"]).agg(list)
    return {
        method.__name__: np.mean([Levenshtein.distance(method(sets[k]), gold[k]) for k in gold])
        for method in (medoid, vote)
    }


def judged(words, gold, known, hidden, model):
    rows = [("Proto", "", " ".join(gold[name]), name) for name in known]
    given = pd.concat([words, pd.DataFrame(rows, columns=words.columns)])
    best = soundshift.reconstruct(given, ancestor="Proto", model=model).best
    best = best.set_index("cognate_set").loc[hidden]
    errors = np.array([Levenshtein.distance(w.split(), gold[k]) for k, w in best.segments.items()])
    return {
        "soundshift": errors.mean(),
        "exact": (errors == 0).mean(),
        "claimed": best["probability"].mean(),
    }


def report_unseen(data, model):
    rows = {}
    for name in FAMILIES:
        words, gold = family(data, name)
        simple, ours = baselines(words, gold), judged(words, gold, [], [*gold], model)
        rows[name] = simple | ours | {"ratio": ours["soundshift"] / min(simple.values())}
    table = pd.DataFrame(rows).T
    table.loc["mean of six"] = table[:6].mean()
    print(f"\nNo known proto-form, mean edit distance\n{table.round(3).to_string()}", flush=True)


def report_few(data, model):
    """The same sets are judged throughout: those that are hidden to the last."""
    rows = {}
    for name in [*FAMILIES][:6]:
        words, gold = family(data, name)
        order = np.random.default_rng(0).permutation([*gold]).tolist()
        for count in KNOWN:
            rows[name, count] = judged(words, gold, order[:count], order[KNOWN[-1] :], model)
    table = pd.DataFrame(rows).T
    distances = table["soundshift"].unstack().round(3)
    print(f"\nMean edit distance, by the number of known proto-forms\n{distances.to_string()}")
    print(table.groupby(level=1).mean().T.round(3).to_string(), flush=True)

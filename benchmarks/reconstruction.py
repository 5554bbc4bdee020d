"""The edit model on public data: accuracy, trees, growth with size, and speed beside LingRex.

python benchmarks/reconstruction.py [PART ...] [--model 2007] [--data FOLDER]
"""

import argparse
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from rapidfuzz.distance import Levenshtein

import soundshift
from reconstruction_trees import report_lists, report_trees
from reconstruction_unseen import report_few, report_unseen
from soundshift.edits.simulation import simulate
from soundshift.inputs import read_words
from soundshift.progress import console

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
CELL = ["cognate_set", "language"]


def read_tsv(path):
    return pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False)


def distance(first, second):
    return Levenshtein.distance(first.split(), second.split())


def judged(best, gold):
    """Each gold word's edit distance to its prediction. A missing prediction is an empty word."""
    both = gold.merge(best, on=CELL, how="left", suffixes=("", "_found"))
    found = both["segments_found"].fillna("")
    return both.assign(distance=list(map(distance, both["segments"], found, strict=True)))


def summary(items):
    return {
        "soundshift": items["distance"].mean(),
        "exact": (items["distance"] == 0).mean(),
        "claimed": items["probability"].mean(),
    }


def show(title, table):
    print(f"\n{title}\n{table.round(3).to_string()}", flush=True)


def report_protoforms(data, model, families):
    peers = pd.read_csv(data / "reconstruction" / "peers.csv")
    peers, rows = peers[peers["dataset"].isin(families)].reset_index(drop=True), []
    for peer in peers.itertuples():
        stem = data / "reconstruction" / peer.dataset / f"split-{peer.split}"
        found = soundshift.reconstruct(f"{stem}.tsv", target=peer.target, model=model)
        rows.append(summary(judged(found.best, read_tsv(f"{stem}.gold.tsv"))))
    table = peers[["dataset", "lingrex_svm"]].join(pd.DataFrame(rows)).groupby("dataset").mean()
    show("Proto-forms, mean edit distance over five splits", with_mean(table))


def report_reflexes(data, model):
    """As in the shared task, a data set's figure is the mean over its languages."""
    peers, rows = pd.read_csv(data / "reflexes" / "peers.csv", index_col="dataset"), {}
    for name in peers.index:
        folder = data / "reflexes" / name
        found = soundshift.reconstruct(
            folder / "test.tsv", train=folder / "training.tsv", model=model
        )
        gold = read_tsv(folder / "solutions.tsv").melt("COGID").query("value != ''")
        items = judged(found.best, gold.set_axis([*CELL, "segments"], axis=1))
        by_language = [summary(part) for _, part in items.groupby("language")]
        rows[name] = {**pd.DataFrame(by_language).mean(), "by_item": items["distance"].mean()}
    show("Reflexes, mean edit distance", with_mean(peers.join(pd.DataFrame(rows).T)))


def with_mean(table):
    return pd.concat([table, table.mean().to_frame("mean").T]) if len(table) > 1 else table


def report_slides(data, model):
    """Of the sets with Latin, Spanish and Italian, the target's word is given in one of three."""
    names, rows = ["Latin", "Spanish", "Italian"], {}
    sets = [
        s
        for s in read_words(data / "cldf" / "meloniromance").in_sets().sets
        if {*names} <= {*s.forms}
    ]
    table = pd.DataFrame([[s.id, *(" ".join(s.forms[n]) for n in names)] for s in sets])
    table.columns, hidden = ["COGID", *names], np.arange(len(sets)) % 3 > 0
    for target in names[:2]:
        given = table.assign(**{target: table[target].mask(hidden, "?")})
        found = soundshift.reconstruct(given, tree="(Spanish,Italian)Latin;", model=model)
        unseen = table[hidden]
        gold = pd.DataFrame({"cognate_set": unseen["COGID"], "language": target})
        ours = judged(found.best, gold.assign(segments=unseen[target]))["distance"].mean()
        relatives = [
            list(map(distance, unseen[target], unseen[n], strict=True))
            for n in names
            if n != target
        ]
        chance = np.mean(relatives)
        rows[target] = {"random relative": chance, "soundshift": ours, "gain": 1 - ours / chance}
    show("The slides' tasks on the Meloni data", pd.DataFrame(rows).T)


def report_growth(_, model):
    """Simulated families, with neither a tree nor a proto-form given."""
    rows = []
    for languages, sets in [(4, 50), (10, 300), (100, 300), (10, 3000)]:
        family = simulate(languages, sets)
        began = time.process_time()
        soundshift.reconstruct(family.wordlist, model=model)
        rows.append((languages, sets, time.process_time() - began))
    # The first run only loads the compiled code.
    show("Growth", pd.DataFrame(rows[1:], columns=["languages", "sets", "processor seconds"]))


def report_speed(data, model):
    """One Romance split. Ours is the whole command, with its tree search, rules and files."""
    stem = data / "reconstruction" / "romance" / "split-1"
    gold, rows = read_tsv(f"{stem}.gold.tsv"), {}
    soundshift.reconstruct("example", model=model)
    for name, predict in [("soundshift", partial(by_command, model)), ("LingRex SVM", by_lingrex)]:
        began = time.perf_counter()
        best = predict(f"{stem}.tsv", "Latin")
        seconds = time.perf_counter() - began
        rows[name] = {"seconds": seconds, "distance": judged(best, gold)["distance"].mean()}
    table = pd.DataFrame(rows).T
    show("Speed", table.assign(ratio=table["seconds"] / table["seconds"].iloc[0]))


def by_command(model, path, target):
    with tempfile.TemporaryDirectory() as folder:
        options = ["--target", target, "--model", model, "--out", folder]
        command = [Path(sys.executable).with_name("soundshift"), "reconstruct", path, *options]
        subprocess.run(command, check=True, capture_output=True)
        return pd.read_csv(Path(folder) / "forms.csv", dtype=str).drop_duplicates(CELL)


def by_lingrex(path, target):
    """A linear SVM on trimmed alignments, with positional, prosodic and word-edge features."""
    from lingrex.reconstruct import PatternReconstructor, transform_alignment
    from sklearn.svm import SVC

    model = PatternReconstructor(path, target, ref="cogid", fuzzy=False, transcription="tokens")
    features = partial(transform_alignment, position=True, prosody=True, startend=True)
    model.fit(clf=SVC(kernel="linear"), onehot=True, func=features)
    rows = []
    for name, words in read_tsv(path).groupby("COGID"):
        if target not in (languages := list(words["DOCULECT"])):
            found = model.predict([word.split() for word in words["TOKENS"]], languages)
            rows.append((name, target, " ".join(found)))
    return pd.DataFrame(rows, columns=[*CELL, "segments"])


PARTS = {
    "unseen": report_unseen,
    "few": report_few,
    "romance": partial(report_protoforms, families=["romance"]),
    "families": partial(report_protoforms, families=["bai", "burmish", "lalo", "purus"]),
    "reflexes": report_reflexes,
    "slides": report_slides,
    "trees": report_trees,
    "growth": report_growth,
    "lists": report_lists,
    "speed": report_speed,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--model", default="combined")
    parser.add_argument("--data", type=Path, default=SHARED_DATA)
    arguments = parser.parse_args()
    if not arguments.data.is_dir():
        parser.error(f"the public data sets are not in {arguments.data}; give --data")
    console.quiet = True
    for part in arguments.parts or PARTS:
        PARTS[part](arguments.data, arguments.model)

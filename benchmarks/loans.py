"""How good `loans.csv` is: python benchmarks/loans.py DATA_FOLDER [PART]

DATA_FOLDER holds `cldf/`. No model is sampled, since the list takes only a component's number
from the fit. PART is one of:
  simulated  precision, recall and calibration on simulated borrowing, clean and noisy
  moved      real words moved between languages, and Polynesian's own marks
  dealt      real words dealt to the languages at random
  time       on the Indo-Aryan corpus
"""

import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import logsumexp
from sklearn.metrics import average_precision_score, roc_auc_score

from soundshift import dialects, inputs, progress
from soundshift.dialects.interpretation.loans import rank_loans
from soundshift.dialects.search.tables import Tables
from soundshift.dialects.simulation.corpus import simulate

ANCESTORS = {"meloniromance": "Latin", "yanglalo": "ProtoLalo", "walworthpolynesian": "Polynesian"}
ANCESTORS["carvalhopurus"] = "ProtoPurus"
SEEDS = range(11, 15)  # None of them had a part in setting the constants.


def judged(table):
    """The modelled words, each with its row of `loans.csv` and the plain likelihood ratio."""
    prepared = dialects.Selection().apply(table)
    data = prepared.dataset
    loans = rank_loans(data, prepared.alignments)
    words = data.words.assign(ratio=likelihood_ratio(data))
    words = words.merge(
        loans.drop(columns=["language", "etymon", "reflex", "marked_loan"], errors="ignore"),
        how="left",
    )
    return words.fillna({"rank": len(words), "probability": 0}).eval("called = kind == 'loan'")


def likelihood_ratio(data, weight=5):
    """Under the other languages' count tables over its own, with the word itself left out."""
    tables, seen, language = Tables(data), data.counts.tocoo(), data.word_language
    counts = tables.by_language()
    counts, uses = (
        counts + weight * tables.pooled(counts.sum(0)),
        tables.in_context(counts) + weight,
    )
    others = data.counts @ np.log(counts / uses).T
    others[np.arange(len(language)), language] = -np.inf
    at = language[seen.row], seen.col
    own = np.log((counts[at] - seen.data) / (uses[at] - seen.data))
    return logsumexp(others, axis=1) - np.bincount(seen.row, seen.data * own)


def with_noise(pairs, random):
    """As in real lists: affixes, reduplication, clipping, stray sounds and wrong etymologies."""
    words = [reflex.split() for reflex in pairs["reflex"]]
    sounds = [sound for word in words for sound in word]
    accidents = [
        (0.08, lambda w: w + words[random.integers(12)][-2:]),
        (0.02, lambda w: w[:2] + w),
        (0.03, lambda w: w[:-2] or w),
        (0.08, lambda w: [random.choice(sounds[:500]) if random.random() < 0.2 else s for s in w]),
        (0.02, lambda w: words[random.integers(len(words))]),
    ]
    noisy = words
    for rate, accident in accidents:
        noisy = [accident(word) if random.random() < rate else word for word in noisy]
    return pairs.assign(reflex=[" ".join(word) for word in noisy])


def simulated_words(borrowing, noisy, seed):
    truth = simulate(borrowing=borrowing, irregularity=0.08 if noisy else 0.02, seed=seed)
    pairs = with_noise(truth.pairs, np.random.default_rng(seed)) if noisy else truth.pairs
    words = judged(inputs.read_words(pairs, languages=truth.languages).with_etyma(None))
    words = words.merge(truth.true_words.astype({"word_id": str}), on="word_id")
    # A name's first letter gives its group.
    return words.assign(traced=words["source_language"].str[0] == words["donor"].str[0])


def simulated(_):
    rows, all_noisy = {}, []
    for noisy in (False, True):
        for borrowing in (0.05, 0.12, 0.25):
            words = pd.concat([simulated_words(borrowing, noisy, seed) for seed in SEEDS])
            all_noisy += [words] * noisy
            found = words.query("called and loan")
            rows["noisy" if noisy else "clean", borrowing] = {
                "precision": len(found) / words["called"].sum(),
                "recall": len(found) / words["loan"].sum(),
                "right group": found["traced"].mean(),
                "AP": average_precision_score(words["loan"], words["probability"]),
                "AP of ratio": average_precision_score(words["loan"], words["ratio"]),
            }
    print(pd.DataFrame(rows).T.round(2).to_string())
    words = pd.concat(all_noisy).query("kind.notna()")
    bins = words.groupby(pd.cut(words["probability"], [-1, 0.1, 0.3, 0.5, 0.7, 0.9, 1]))
    print(bins[["probability", "loan"]].mean().assign(words=bins.size()).round(2).to_string())


def real_tables(folder):
    for name, ancestor in ANCESTORS.items():
        yield name, inputs.read_words(folder / "cldf" / name).with_etyma(ancestor)


def with_moved_words(table, random):
    """3% of the words give way to another language's word for the etymon, which that one loses."""
    words, moved, lent = list(table.words), set(), set()
    cognates = pd.DataFrame(words).groupby("cognate_set").indices
    for at in random.permutation(len(words)):
        free = [k for k in cognates[words[at].cognate_set] if k not in moved and k not in lent]
        lenders = [k for k in free if words[k].language != words[at].language]
        if at in free and lenders and len(moved) < 0.03 * len(words):
            lent.add(lender := random.choice(lenders))
            moved.add(at)
            words[at] = words[at]._replace(segments=words[lender].segments)
    kept = [word._replace(loan=at in moved) for at, word in enumerate(words) if at not in lent]
    return replace(table, words=kept)


def agreement(words):
    marked = words["marked_loan"]
    return {
        "AP": average_precision_score(marked, -words["rank"]),
        "AP of ratio": average_precision_score(marked, words["ratio"]),
        "AUC": roc_auc_score(marked, -words["rank"]),
        "AUC of ratio": roc_auc_score(marked, words["ratio"]),
        "marked": marked.sum(),
        "called": words["called"].sum(),
        "both": (marked & words["called"]).sum(),
        "marked in first 100": (marked & (words["rank"] <= 100)).sum(),
    }


def moved(folder):
    rows = {}
    for name, table in real_tables(folder):
        runs = [judged(with_moved_words(table, np.random.default_rng(seed))) for seed in SEEDS]
        rows[name] = pd.DataFrame(map(agreement, runs)).mean()
        if any(word.loan for word in table.words):
            rows[f"{name}, own marks"] = pd.Series(agreement(judged(table)))
    print(pd.DataFrame(rows).T.round(3).to_string())


def dealt(folder):
    for name, table in real_tables(folder):
        by_etymon, shares = pd.DataFrame(table.words).groupby("cognate_set")["language"], []
        for seed in range(10):
            languages = by_etymon.transform(np.random.default_rng(seed).permutation)
            words = [
                w._replace(language=new) for w, new in zip(table.words, languages, strict=True)
            ]
            shares.append(judged(replace(table, words=words))["called"].mean())
        print(f"{name}: at most {max(shares):.2%} of the words are loans, over 10 seeds")


def timing(_):
    prepared = dialects.Selection().apply(inputs.read_words("cdial").with_etyma(None))
    began = time.perf_counter()
    rank_loans(prepared.dataset, prepared.alignments)
    print(f"cdial: {time.perf_counter() - began:.1f} s")


if __name__ == "__main__":
    progress.console.quiet = True
    parts = {"simulated": simulated, "moved": moved, "dealt": dealt, "time": timing}
    for part in sys.argv[2:] or parts:
        parts[part](Path(sys.argv[1]))

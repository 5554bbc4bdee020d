"""The aligner beside LingPy's SCA: python benchmarks/alignment.py [DATA_FOLDER]

DATA_FOLDER holds `alignment/*.tsv` with gold alignments, and the corpus's files in `cdial/`.
"""

import logging
import os
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from lingpy import Pairwise

from soundshift import progress
from soundshift.alignment.learning import align_forms, certainties
from soundshift.dialects.changes import changes_of
from soundshift.dialects.interpretation.loans.evidence import SURE
from soundshift.inputs import read_words
from soundshift.inputs.records import Alignment
from soundshift.phonology.segments import GAP


def with_sca(forms):
    pairs = Pairwise([(" ".join(etymon), " ".join(reflex)) for etymon, reflex in forms])
    pairs.align(mode="global")
    return [Alignment(tuple(above), tuple(below)) for above, below, _ in pairs.alignments]


def timed(align, forms):
    began = time.process_time()
    return align(forms), time.process_time() - began


def same_gaps(found, gold):
    def gaps(alignment):
        return [[segment == GAP for segment in row] for row in alignment]

    return np.array([gaps(one) == gaps(other) for one, other in zip(found, gold, strict=True)])


def columns_of(alignment):
    """Each column as the positions of its sounds, with 0 for a gap."""
    filled = np.array(alignment) != GAP
    return list(map(tuple, (filled.cumsum(axis=1) * filled).T))


def score_doubts(found, gold):
    """Of the even rows' columns: the share that are doubtful, and how often each kind is right."""
    pairs = zip(found[1::2], map(columns_of, gold[1::2]), strict=True)
    right = np.array([column in true for each, true in pairs for column in columns_of(each)])
    sure = np.concatenate(certainties(found)[1::2]) > SURE
    return {
        "doubtful": 1 - sure.mean(),
        "right if so": right[~sure].mean(),
        "if not": right[sure].mean(),
    }


def score_family(path):
    """Exact shares on all rows, and on the even ones, which had no part in setting constants."""
    table = pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False).map(str.split)
    gold = list(zip(table["gold_etymon"], table["gold_reflex"], strict=True))
    ours, our_time = timed(align_forms, [(p.etymon, p.reflex) for p in read_words(path).pairs])
    sca, sca_time = timed(with_sca, list(zip(table["etymon"], table["reflex"], strict=True)))
    doubts = score_doubts(ours, gold)
    ours, sca = same_gaps(ours, gold), same_gaps(sca, gold)
    return {
        "soundshift": ours.mean(),
        "SCA": sca.mean(),
        "soundshift, held out": ours[1::2].mean(),
        "SCA, held out": sca[1::2].mean(),
        "soundshift, s": our_time,
        "SCA, s": sca_time,
        **doubts,
    }


def score_corpus(align, pairs):
    """Time, and agreement with the published alignments on words and on sounds' outcomes."""
    found, seconds = timed(align, [(pair.etymon, pair.reflex) for pair in pairs])
    same = [
        [a[3] == b[3] for a, b in zip(changes_of(each), changes_of(pair.supplied), strict=True)]
        for each, pair in zip(found, pairs, strict=True)
    ]
    words, sounds = np.mean([all(word) for word in same]), np.concatenate(same).mean()
    return {"seconds": seconds, "same words": words, "same outcomes": sounds}


def main(folder):
    progress.console.quiet = True
    logging.disable(logging.WARNING)
    files = sorted(folder.glob("alignment/*.tsv"))
    if not files:
        sys.exit(f"{folder / 'alignment'} holds no gold alignments.")
    table = pd.DataFrame({path.stem: score_family(path) for path in files}).T
    table.loc["mean"] = table.mean()
    print(table.round(3).to_string(), end="\n\n")
    os.environ.setdefault("SOUNDSHIFT_MIRROR", str(folder / "cdial"))
    # LingPy would cut a form without spaces into segments of its own.
    pairs = [p for p in read_words("cdial").pairs if min(len(p.etymon), len(p.reflex)) > 1]
    aligners = {"soundshift": align_forms, "SCA": with_sca}
    corpus = pd.DataFrame({name: score_corpus(align, pairs) for name, align in aligners.items()})
    print(f"cdial, {len(pairs):,} pairs\n{corpus.T.round(3).to_string()}")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[2] / "shared" / "data")

"""The candidates for each missing word, their doubtful sounds, and the sets to settle next."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from rapidfuzz.distance import Levenshtein

from soundshift.arrays import Floats
from soundshift.edits.study import Study
from soundshift.phonology.segments import NULL

IN_DOUBT = 0.15  # A rival sound is shown if it has this share of the candidates' probability.
SETS_TO_SETTLE = 30

# For each place before, at or after a word's sounds: its own sound, and the shares of its rivals.
type Doubts = list[tuple[str, Counter[str]]]


def forms_table(study: Study, most: int) -> pd.DataFrame:
    rows = []
    for k, language, words, chances in predictions(study):
        doubts = written(study, rivals(words, chances))
        rows += [
            (k, language, study.spelled(word), chance, rank, doubts if rank == 1 else "")
            for rank, (word, chance) in enumerate(zip(words[:most], chances, strict=False), 1)
        ]
    return pd.DataFrame(
        [(study.sets[k].id, *rest) for k, *rest in sorted(rows, key=lambda row: row[:2])],
        columns=["cognate_set", "language", "segments", "probability", "rank", "doubts"],
    )


def settling_table(study: Study) -> pd.DataFrame:
    """`settle.csv`. A doubt between two sounds recurs in many words, and one known word would
    teach much of it. So the sets are picked in turn, each for the doubts that are left."""
    worth = defaultdict[tuple[str, ...], float](float)
    found = {}
    for k, language, words, chances in predictions(study):
        doubts, held = rivals(words, chances), set()
        for own, others in doubts:
            for other, share in others.items():
                held.add(doubt := (language, *sorted([own, other])))
                worth[doubt] += share
        if len(study.sets[k].forms) > 1 and (text := written(study, doubts)):
            found[k, language] = sorted(held), text, np.sqrt(len(held))
    rows = []
    for _ in range(min(SETS_TO_SETTLE, len(found))):
        k, language = max(found, key=lambda at: sum(worth[d] for d in found[at][0]) / found[at][2])
        taught, text, _ = found.pop((k, language))
        name, bearing = study.sets[k].id, sum(worth[doubt] for doubt in taught)
        rows.append((name, study.concepts.get(name, ""), language, text, bearing))
        for doubt in taught:
            worth[doubt] /= 4
    return pd.DataFrame(rows, columns=["cognate_set", "concept", "language", "doubts", "bears_on"])


def predictions(study: Study) -> Iterator[tuple[int, str, list[tuple[str, ...]], Floats]]:
    for language, found in study.predicted.items():
        for k, words, chances in zip(*found, strict=True):
            if listed := [study.decoded(word) for word in words if word[0]]:
                yield int(k), language, listed, chances[: len(listed)]


def rivals(words: Sequence[Sequence[str]], chances: Floats) -> Doubts:
    best, places = words[0], defaultdict[int, Counter[str]](Counter)
    for word, share in zip(words[1:], chances[1:] / (chances.sum() + 1e-300), strict=True):
        for edit in Levenshtein.editops(best, word):
            rival = NULL if edit.tag == "delete" else word[edit.dest_pos]
            places[2 * edit.src_pos + (edit.tag != "insert")][rival] += share
    return [(best[at // 2] if at % 2 else NULL, places[at]) for at in range(2 * len(best) + 1)]


def written(study: Study, doubts: Doubts) -> str:
    """`t a l|r i ∅|ʔ`, or nothing if no sound is in doubt."""
    cells = [
        [own, *(sound for sound, share in others.most_common(2) if share >= IN_DOUBT)]
        for own, others in doubts
    ]
    shown = [study.spelled(cell).replace(" ", "|") for cell in cells if cell != [NULL]]
    return " ".join(shown) if any(len(cell) > 1 for cell in cells) else ""

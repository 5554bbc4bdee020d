"""Words that break their language's habits: loans, irregular forms, and changed morphology."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from soundshift.alignment.learning import align_forms
from soundshift.alignment.table import alignments_in
from soundshift.arrays import Floats, Ints
from soundshift.dialects.changes import CHANGE_COLUMNS
from soundshift.dialects.dataset import Dataset
from soundshift.dialects.interpretation.loans.evidence import LOST_MORPHEME, Evidence
from soundshift.dialects.interpretation.loans.habits import Habits
from soundshift.dialects.interpretation.loans.origins import Origins, origins
from soundshift.dialects.interpretation.loans.tokens import (
    NO_STRETCH,
    addition,
    sounds_in,
    tokens_of,
)
from soundshift.dialects.search.resampling import languages_differ
from soundshift.dialects.search.tables import Tables
from soundshift.inputs.records import Alignment, Segments
from soundshift.phonology.notation import rule
from soundshift.phonology.segments import BOUNDARY, GAP, NULL

ANCESTOR = "ancestor"
LOAN, WORTH_LISTING = 0.5, 0.02  # Probabilities of being a loan.
# A word is irregular if its language has a clear habit, and its outcome is a tenth as likely.
CLEAR_HABIT, IRREGULAR = 0.85, 0.95
COMMON_AFFIX = 0.1  # What a language adds to this share of its words is no news.
MANY_LOANS = 0.02  # Above this share, loans distort the habits, which are then learned again.
_MOST_ROUNDS = 3
_COLUMNS = ["word", *CHANGE_COLUMNS, "expected", "oddness", "kind", "morpheme"]


def rank_loans(dataset: Dataset, aligned: pd.DataFrame | None) -> pd.DataFrame:
    """A row for each suspect word, the likeliest loans first. `aligned` is `alignments.csv`."""
    words = dataset.words if aligned is None else aligned
    attested = dataset.languages["language"].isin(words["language"]).to_numpy()
    places = dataset.languages[attested]
    words = words[words["language"].isin(languages := places["language"])]
    alignments = alignments_in(words) if aligned is not None else align_forms(alignments_in(words))
    language = pd.Index(languages).get_indexer(words["language"])
    evidence, found = _judged(alignments, language, places)
    # Among languages that do not differ, no word can show which of them it came from.
    if found.probability.max() >= WORTH_LISTING and not languages_differ(Tables(dataset)):
        found.probability[:] = 0
    rows = pd.concat([_odd_sounds(evidence, found), _morphemes(evidence, alignments, language)])
    rows = rows.sort_values("kind", kind="stable", key=lambda kind: kind == "irregular")
    rows = rows.drop_duplicates("word").astype({"word": int, "oddness": float})
    rows["probability"] = found.probability[rows["word"]]
    rows["score"] = 0.999 * rows["probability"] + 0.001 * rows["oddness"]
    rows = rows.iloc[np.lexsort((rows["word"], -rows["score"], rows["kind"] != "loan"))]
    lender = np.where(rows["kind"] == "loan", found.lender[rows["word"]], -1)
    changes = pd.MultiIndex.from_frame(rows[CHANGE_COLUMNS])
    change_ids = dataset.changes.set_index(CHANGE_COLUMNS)["change_id"].astype("Int64")
    source = np.array([*languages, ANCESTOR, ""])[lender]
    lent, words = _reflexes(words[words["language"].isin(source)]), words.iloc[rows["word"]]
    etyma = words["etymon"].map(_without_gaps)
    columns = {
        "rank": np.arange(len(rows)) + 1,
        **words[["word_id", "language"]],
        "etymon": etyma,
        "reflex": words["reflex"].map(_without_gaps),
        **rows[["kind", "probability", "score"]].round({"probability": 4, "score": 6}),
        "change_id": change_ids.reindex(changes),
        "rule": [_rule(*change) for change in changes],
        "expected": rows["expected"],
        "source_language": source,
        "source_form": ["; ".join(lent.get(key, ())) for key in zip(source, etyma, strict=True)],
        "morpheme": rows["morpheme"],
        **words.filter(["marked_loan"]).astype(str).eq("True"),
    }
    return pd.DataFrame({name: pd.Series(cells).array for name, cells in columns.items()})


def with_components(loans: pd.DataFrame, dataset: Dataset, theta: Floats) -> pd.DataFrame:
    """With each lender's largest component, which is all that the loans take from a fit."""
    largest = pd.Series(theta.argmax(axis=1) + 1, dataset.languages["language"], "Int64")
    table, lenders = loans.copy(), largest.reindex(loans["source_language"]).array
    table.insert(list(table).index("source_language"), "source_component", lenders)
    return table


def _judged(
    alignments: Sequence[Alignment], language: Ints, places: pd.DataFrame
) -> tuple[Evidence, Origins]:
    tokens = tokens_of(alignments)
    habits = Habits.of(tokens, [sounds_in(each.etymon) for each in alignments], language)
    inherited = np.ones(len(alignments))
    for _ in range(_MOST_ROUNDS):
        evidence = Evidence(tokens, habits, habits.chances(inherited[tokens["word"]]))
        found = origins(evidence, places)
        inherited = (1 - found.probability).clip(0.01)
        if found.probability.mean() < MANY_LOANS:
            break
    return evidence, found


def _odd_sounds(evidence: Evidence, found: Origins) -> pd.DataFrame:
    """For a possible loan, the sound that gives it away; for another word, its oddest sound."""
    tokens = evidence.tokens.assign(oddness=(1 - evidence.own / evidence.usual).clip(0))
    odd = evidence.odd & (evidence.usual > CLEAR_HABIT) & (tokens["oddness"] > IRREGULAR)
    telling = tokens.iloc[found.token[found.probability >= WORTH_LISTING]]
    table = pd.concat([telling, tokens[odd].sort_values("oddness", ascending=False, kind="stable")])
    table = table.drop_duplicates("word")
    kind = np.where(found.probability[table["word"]] >= LOAN, "loan", "irregular")
    expected = list(map(evidence.expected, table.index))
    return table.assign(kind=kind, expected=expected, morpheme="")[_COLUMNS]


def _morphemes(evidence: Evidence, alignments: Sequence[Alignment], language: Ints) -> pd.DataFrame:
    """Stretches that are added or lost, unless their language does that as a rule."""
    rows, sizes = [], np.bincount(language)
    added = [(word, found) for word, each in enumerate(alignments) if (found := addition(each))]
    uses = Counter((language[word], found) for word, found in added)
    for word, (left, sounds, right) in added:
        others = (uses[language[word], (left, sounds, right)] - 1) / sizes[language[word]]
        if others < COMMON_AFFIX:
            what = "reduplicated" if _repeats(sounds, alignments[word].reflex) else "added"
            change = left, NULL, right, " ".join(sounds)
            rows.append((word, *change, NULL, 1 - others, "morphology", what))
    lost = evidence.tokens.assign(own=evidence.own).query(f"stretch != {NO_STRETCH}")
    lost = lost.assign(chance=lost.groupby(["word", "stretch"])["own"].transform("prod"))
    stretches: dict[tuple[int, int], list] = {}
    for token in lost[lost["chance"] < LOST_MORPHEME].itertuples():
        stretches.setdefault((token.word, token.stretch), []).append(token)
    for (word, _), run in stretches.items():
        sounds = tuple(token.source for token in run)
        what = "reduplication lost" if _repeats(sounds, alignments[word].etymon) else "lost"
        left, right = (BOUNDARY * (edge == BOUNDARY) for edge in (run[0].left, run[-1].right))
        change = left, " ".join(sounds), right, NULL
        rows.append((word, *change, "", 1 - run[0].chance, "morphology", what))
    return pd.DataFrame(rows, columns=_COLUMNS)


def _reflexes(words: pd.DataFrame) -> dict[tuple[str, str], list[str]]:
    """By language and etymon."""
    found: dict[tuple[str, str], list[str]] = {}
    for language, etymon, reflex in words[["language", "etymon", "reflex"]].to_numpy():
        found.setdefault((language, _without_gaps(etymon)), []).append(_without_gaps(reflex))
    return found


def _repeats(stretch: Segments, row: Segments) -> bool:
    sounds, size = sounds_in(row), len(stretch)
    return sum(sounds[at : at + size] == stretch for at in range(len(sounds))) > 1


def _rule(left: str, source: str, right: str, outcome: str) -> str:
    if source == BOUNDARY:
        return rule(left, NULL, BOUNDARY, outcome)
    return rule(left, source, right, outcome)


def _without_gaps(row: str) -> str:
    return " ".join(sound for sound in row.split() if sound != GAP)

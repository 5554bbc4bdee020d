"""From alignments to sound changes, and from words to bags of them."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain, compress, repeat

import numpy as np
import pandas as pd

from soundshift.alignment.table import pair_table
from soundshift.dialects.dataset import Dataset
from soundshift.inputs.records import Alignment, Dropped, Language, Pair
from soundshift.phonology.features import is_tone
from soundshift.phonology.segments import BOUNDARY, GAP, JOINS, NULL

Change = tuple[str, str, str, str]
CHANGE_COLUMNS = ["left", "source", "right", "outcome"]
NO_CHANGE = "it shows no change that is modelled (frequent enough, in a context that varies)"
_NOTHING_ADDED = ("", NULL, BOUNDARY, NULL)
_REGULAR_ENDING = 0.15  # Of a language's words. A law that needs a final consonant reaches that.
_SILENT = frozenset([GAP, *JOINS])
_LOST = dict.fromkeys(_SILENT, NULL)


def changes_of(alignment: Alignment) -> list[Change]:
    """`(left, source, right, outcome)` for each segment of the etymon.

    An inserted sound joins the outcome of the next source, or of the last if a tone comes next.
    Sounds after the etymon's end belong to no source.
    """
    etymon, reflex = alignment
    if _SILENT.isdisjoint(etymon):
        sounds = map(_LOST.get, reflex, reflex, strict=True)
        return list(zip((BOUNDARY, *etymon), etymon, (*etymon[1:], BOUNDARY), sounds, strict=False))
    sources = [BOUNDARY]
    outcomes: list[str] = []
    inserted = ""
    for source, sound in zip(*alignment, strict=True):
        if source in _SILENT:
            if sound not in _SILENT:
                inserted += f" {sound}"
            continue
        outcome = NULL if sound in _SILENT else sound
        if inserted:
            if outcomes and is_tone(source):
                outcomes[-1] = _joined(outcomes[-1], inserted)
            else:
                outcome = _joined(inserted, outcome)
            inserted = ""
        sources.append(source)
        outcomes.append(outcome)
    sources.append(BOUNDARY)
    return list(zip(sources, sources[1:], sources[2:], outcomes, strict=False))


def tokens_of(alignment: Alignment) -> list[Change]:
    """`changes_of`, and last what is added at the word's end, unless that is a suffix."""
    changes, (etymon, reflex) = changes_of(alignment), alignment
    if etymon[-1] != GAP:
        return [*changes, _NOTHING_ADDED]
    if etymon[-2:-1] != (GAP,) and reflex[-1] not in JOINS and not is_tone(reflex[-1]):
        return [*changes, (*_NOTHING_ADDED[:3], reflex[-1])]
    return changes


def without_chance_endings(
    counts: Mapping[Change, int], languages: Sequence[str], words: Sequence[Sequence[Change]]
) -> dict[Change, int]:
    """A sound added at the end is a change only if some language adds it regularly."""
    sizes = Counter(languages)
    last = Counter((code, word[-1]) for code, word in zip(languages, words, strict=True) if word)
    regular = {end for (code, end), count in last.items() if count >= _REGULAR_ENDING * sizes[code]}
    return {c: count for c, count in counts.items() if c[1] != NULL or c in regular}


def count_changes(
    words: Iterable[Sequence[Change]], sources: Collection[str] | None, final: bool
) -> dict[Change, int]:
    """How often each change occurs, of these sources (None: all), with or without final ones."""
    return {
        change: count
        for change, count in Counter(chain.from_iterable(words)).items()
        if (sources is None or change[1] in sources) and (final or change[2] != BOUNDARY)
    }


def varying(counts: Mapping[Change, int], min_count: int) -> dict[Change, int]:
    """The changes seen `min_count` times whose context has another such outcome."""
    frequent = {change: count for change, count in counts.items() if count >= min_count}
    outcomes = Counter(change[:3] for change in frequent)
    return {change: count for change, count in frequent.items() if outcomes[change[:3]] > 1}


def with_unseen_outcomes(counts: Mapping[Change, int], most: int) -> dict[Change, int]:
    """For data in which nothing varies: the commonest changes, each with a rival that no word has.

    The rival is that the sound stays, or else that it is lost. So such data still gets its answer.
    """
    seen = dict(Counter({c: n for c, n in counts.items() if c[1] != NULL}).most_common(most // 2))
    return {(*c[:3], NULL if c[3] == c[1] else c[1]): 0 for c in seen} | seen


def change_table(counts: Mapping[Change, int]) -> pd.DataFrame:
    """The table of `changes.csv`: by source and context, the commonest outcome first."""
    ordered = sorted(counts, key=lambda c: (c[1], c[0], c[2], -counts[c], c[3]))
    table = pd.DataFrame(ordered, columns=CHANGE_COLUMNS, dtype=str)
    table.insert(0, "change_id", np.arange(len(table)) + 1)
    table.insert(1, "context_id", (~table.duplicated(CHANGE_COLUMNS[:3])).cumsum())
    return table.assign(count=[counts[change] for change in ordered])


def as_dataset(
    pairs: Sequence[Pair],
    words: Sequence[Sequence[Change]],
    changes: pd.DataFrame,
    languages: Mapping[str, Language],
) -> tuple[Dataset, list[Dropped]]:
    """The pairs as bags of the changes in a table, and the pairs that show none of them.

    `words` holds each pair's `tokens_of`. The table may be that of an earlier fit.
    """
    keys = changes[CHANGE_COLUMNS].itertuples(index=False, name=None)
    ids = dict(zip(keys, changes["change_id"].tolist(), strict=True))
    change_id = np.fromiter(map(ids.get, chain.from_iterable(words), repeat(0), strict=False), int)
    sizes = np.fromiter(map(len, words), int)
    word = np.repeat(np.arange(len(words)), sizes)[change_id > 0]
    seen = np.bincount(word, minlength=len(pairs)) > 0
    kept = list(compress(pairs, seen))
    table = pair_table(kept, [(pair.etymon, pair.reflex) for pair in kept])
    table["etymon_id"] = pd.array([pair.etymon_id for pair in kept], dtype=str)
    table["marked_loan"] = np.array([pair.loan for pair in kept], dtype=bool)
    table["reconstructed"] = np.array([pair.reconstructed for pair in kept], dtype=bool)
    word_id = table["word_id"].array.take(seen.cumsum()[word] - 1)
    position = np.arange(len(change_id)) + 1 - np.repeat(sizes.cumsum() - sizes, sizes)
    tokens = pd.DataFrame(
        {
            "word_id": word_id,
            "change_id": change_id[change_id > 0],
            "position": position[change_id > 0],
        }
    )
    places = pd.DataFrame(
        [languages[code][:4] for code in sorted({pair.language for pair in kept})],
        columns=["language", "name", "latitude", "longitude"],
    ).astype({"latitude": float, "longitude": float})
    unseen = [dropped_pair(pair, NO_CHANGE) for pair in compress(pairs, ~seen)]
    return Dataset(table, changes, tokens, places), unseen


def dropped_pair(pair: Pair, reason: str) -> Dropped:
    forms = " ".join(pair.etymon), " ".join(pair.reflex)
    return Dropped(pair.word_id, pair.language, *forms, reason)


def _joined(first: str, second: str) -> str:
    return " ".join(sound for sound in f"{first} {second}".split() if sound != NULL)

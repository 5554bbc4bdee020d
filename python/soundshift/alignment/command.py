"""`soundshift align`: each etymon over its reflex."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from soundshift.alignment.learning import align_forms, align_like
from soundshift.errors import InputError
from soundshift.inputs.dropping import announce_dropped, dropped_table
from soundshift.inputs.reading import EXAMPLE, Data, File, is_named, read_corpus
from soundshift.inputs.records import Alignment, Corpus, Pair, Segments
from soundshift.progress import say, step
from soundshift.storage.folder import check_destination, replacing
from soundshift.storage.tables import write_table

ALIGNMENT_FILES = ("alignments.csv", "dropped.csv")


def align(
    data: Data,
    *,
    out: File | None = None,
    alignments: str = "em",
    ancestor: str | None = None,
    profile: File | None = None,
) -> pd.DataFrame:
    """Align each etymon with its reflex, and return the table of `alignments.csv`.

    The rows are in input order, with the data's own spelling of each sound. With `out`, the table
    is written there, beside `dropped.csv` for the rows that could not be read.
    """
    if out is not None:
        check_destination(Path(out), "align", ALIGNMENT_FILES)
    corpus = read_corpus(data, ancestor=ancestor, profile=profile)
    with step("Aligning"):
        table = word_table(corpus.pairs, align_corpus(corpus, alignments), corpus.spelling)
        dropped = dropped_table(corpus.dropped)
        announce_dropped(dropped)
        if out is not None:
            details = run_details(data, corpus, profile, alignments=alignments, ancestor=ancestor)
            with replacing(Path(out), "align", details) as draft:
                write_alignments(table, dropped, draft)
    return table


def align_corpus(corpus: Corpus, alignments: str) -> list[Alignment]:
    """An alignment for each pair: learned (`em`), or the data's own (`supplied`)."""
    if alignments not in ("em", "supplied"):
        raise InputError(f"--alignments is em or supplied, not {alignments}.")
    forms = [(pair.etymon, pair.reflex) for pair in corpus.pairs]
    if alignments == "em":
        return align_forms(forms)
    supplied = [pair.supplied for pair in corpus.pairs if pair.supplied]
    if not supplied:
        raise InputError(
            f"{corpus.name} comes with no alignments that spell its forms. "
            "Leave out --alignments supplied to learn them."
        )
    lacking = [at for at, pair in enumerate(corpus.pairs) if not pair.supplied]
    if not lacking:
        return supplied
    say(
        f"{len(lacking):,} words, such as {corpus.pairs[lacking[0]].word_id}, have no alignment "
        "that spells their forms, so they are aligned like the others."
    )
    found = iter(align_like([forms[at] for at in lacking], supplied))
    return [pair.supplied or next(found) for pair in corpus.pairs]


def word_table(
    pairs: Sequence[Pair],
    forms: Sequence[tuple[Segments, Segments]],
    spelling: Mapping[str, str] | None = None,
) -> pd.DataFrame:
    """`word_id, language, etymon, reflex`, for these pairs' plain or aligned forms."""

    def written(side: int) -> list[str]:
        if spelling:
            return [" ".join([spelling.get(s, s) for s in each[side]]) for each in forms]
        return [" ".join(each[side]) for each in forms]

    ids, languages = [pair.word_id for pair in pairs], [pair.language for pair in pairs]
    return pd.DataFrame(
        {"word_id": ids, "language": languages, "etymon": written(0), "reflex": written(1)},
        dtype=str,
    )


def run_details(data: Data, corpus: Corpus, profile: File | None, **options: Any) -> dict[str, Any]:
    """What `run.json` records of the data and the options that read it."""
    return {
        "data": corpus.name,
        "simulated": is_named(data, EXAMPLE),
        "options": {**options, "profile": str(profile) if profile else None},
        "inputs": dict(corpus.hashes),
    }


def write_alignments(alignments: pd.DataFrame, dropped: pd.DataFrame, folder: Path) -> None:
    for name, table in zip(ALIGNMENT_FILES, (alignments, dropped), strict=True):
        write_table(table, folder / name)


def alignments_in(table: pd.DataFrame) -> list[Alignment]:
    """The alignments in the table of a fit's `alignments.csv`."""
    rows = zip(table["etymon"].tolist(), table["reflex"].tolist(), strict=True)
    return [Alignment(tuple(etymon.split()), tuple(reflex.split())) for etymon, reflex in rows]

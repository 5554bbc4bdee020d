"""Each etymon over its reflex, as `alignments.csv` has them."""

from collections.abc import Mapping, Sequence

import pandas as pd

from soundshift.alignment.learning import align_forms, align_like
from soundshift.errors import InputError
from soundshift.inputs.records import Alignment, Pair, Segments
from soundshift.inputs.words import WordTable
from soundshift.progress import say

ALIGNMENT_FILES = ("alignments.csv", "dropped.csv")


def align_pairs(corpus: WordTable, alignments: str) -> list[Alignment]:
    """An alignment for each pair: learned (`em`), or the data's own (`supplied`)."""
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


def pair_table(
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
    table = pd.DataFrame(
        {"word_id": ids, "language": languages, "etymon": written(0), "reflex": written(1)},
        dtype=str,
    )
    marks = {
        "marked_loan": [pair.loan for pair in pairs],
        "reconstructed": [pair.reconstructed for pair in pairs],
    }
    return table.assign(**{name: marked for name, marked in marks.items() if any(marked)})


def alignments_in(table: pd.DataFrame) -> list[Alignment]:
    """The alignments in the table of a fit's `alignments.csv`."""
    rows = zip(table["etymon"].tolist(), table["reflex"].tolist(), strict=True)
    return [Alignment(tuple(etymon.split()), tuple(reflex.split())) for etymon, reflex in rows]

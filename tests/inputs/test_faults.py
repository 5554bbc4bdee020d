"""Each file of `faults/` gives the pairs that its author meant, and accounts for the rest."""

from pathlib import Path

import pytest

import soundshift
from reading import read_corpus

FAULTS = Path(__file__).with_name("faults")
HAND, STONE = "Ava manu>mano", "Ava pilu>pilo"
BOTH = f"{HAND} Bel manu>man {STONE} Bel pilu>pil"
THREE = f"{BOTH} Ava kesu>keso Bel kesu>kes"
FOUR = f"{THREE} Ava lomu>lomo Bel lomu>lom"
RELATED = f"{HAND} {STONE} Bel pilu>pil Bel kesu>kes Ava lomu>lomo Bel lomu>lom"

# A star marks a loan. Dropped rows are given by their IDs.
EXPECTED = {
    "r1-phrases-in-raw-column.csv": (
        "Ava tamanu>tamano Ava tapilu>tapilo Ava takesu>takeso Ava lomu>lomo Ava tanuri>tanure",
        "",
    ),
    "r2-concepts-taken-as-cognates.csv": (
        f"{RELATED} Ava nuri>nure",
        "hand-Bel water-Ava fish-Bel",
    ),
    "r2-gloss-column-as-language.csv": (f"{FOUR} Ava nuri>nure Bel nuri>nur", ""),
    "r2-transcription-column-unused.csv": (f"{HAND} {STONE} Ava kesu>keso", ""),
    "r3-cogid-zero.tsv": (f"{HAND} {STONE}", "5 6 7"),
    "r3-cogids-per-concept.tsv": (f"{HAND} {STONE} Bel pilu>pil", "3"),
    "r3-loan-column.tsv": (f"{HAND} Bel manu>mano* {STONE} Bel pilu>pil", ""),
    "r3-negative-cogid-loan.tsv": (f"{HAND} Bel manu>manu* {STONE} Bel pilu>pil", ""),
    "r4-set-letters-after-forms.csv": (RELATED, "hand-Bel water-Ava"),
    "r4-transposed-with-coordinates.csv": (THREE, ""),
    "r4-transposed.tsv": (FOUR, ""),
    "r4-wide-note-columns.csv": (FOUR, ""),
    "r5-doubtful-cogid.tsv": (f"{HAND} {STONE} Bel pilu>pil", "3"),
    "r5-remark-in-segmented-column.csv": (f"{HAND} {STONE} Ava kesu>keso", ""),
    "r5-remarks-in-cells.csv": (
        f"{HAND} {STONE} Ava kesu>keso Ava tabu>tabo Ava sinu>sino Ava ɡelu>ɡelo Ava ropu>ropo",
        "4 5",
    ),
    "r9-declared-null": (HAND, "4 3"),
    "r9-declared-separator": (f"{HAND} {STONE}", ""),
    "r9-doubt-and-borrowings": (f"{HAND} {STONE} Bel pilu>pilo*", "3"),
    "r9-empty-segments": ("Ava kanu>ʃano", "4 3"),
    "r9-metadata-free": (f"{HAND} {STONE}", ""),
    "r9-numeric-ids": (f"{HAND} {STONE}", ""),
    "r9-segment-slice": (f"{HAND} {STONE}", ""),
    "r9-zipped-table": (f"{HAND} {STONE}", ""),
    "r10-hash-language.csv": (f"{HAND} {STONE} #Hua manu>man #Hua pilu>pil", ""),
    "r11-grouped-sounds.tsv": ("Ava matu>mado Ava pilut>pilo Ava kesu>keso", ""),
    "r11-lingpy-msa-block.tsv": (f"{HAND} Bel manu>man", ""),
    "r11-partial-cognates.tsv": (f"{HAND} {STONE} Bel pilu>pil Bel manu>man", ""),
    "r12-carriage-return.xlsx": (f"{HAND} {STONE} Ava kesu>keso", "2~"),
    "r12-hidden-first-sheet.xlsx": (f"{HAND} {STONE}", ""),
    "r12-merged-cells.xlsx": (f"{HAND} {STONE} Ava kesu>keso Bel manu>man Bel pilu>pil", ""),
}


@pytest.mark.parametrize("name", EXPECTED)
def test_pairs_and_dropped_rows(name):
    table = read_corpus(FAULTS / name, ancestor="Proto")
    pairs = [
        f"{p.language} {''.join(p.etymon)}>{''.join(p.reflex)}{'*' * p.loan}" for p in table.pairs
    ]
    assert (" ".join(pairs), " ".join(row.word_id for row in table.dropped)) == EXPECTED[name]
    assert all(len(sound) == 1 for pair in table.pairs for sound in pair.reflex)


@pytest.mark.parametrize(
    ("name", "reflexes"),
    [
        ("r6-apostrophe.csv", "kʼ a p o|m a ʔ o|t a ʔ l o|ʔ i n o|ʔ m e l o"),
        ("r6-raised-dot-length.csv", "m aː n o|p iː l o|k e s o"),
        ("r6-syllable-dot.csv", "m a t s o|m a s o|p i d ʒ o"),
        ("r6-tone-contours.csv", "m a ⁵⁵⁻²¹|p i ³⁵⁻²¹|k e ²¹"),
        (
            "r7-long-affricates-and-clicks.csv",
            "m a dʒː o|p i dʒː o|ᵑǃ a n o|a ᵑǀ e s o|ɡǂ o m o|ǃ i b o",
        ),
        ("r7-prenasalised-preaspirated.csv", "m a ʰt o|p i ⁿd o|k e ⁿr o|l o ᵐv o|t a ᵑɣ o"),
        ("r8-accented-letter.csv", "k a n o|č i l o|ç e s o"),
        ("r8-context.csv", "c a n o|tʃ i l o|c o m o"),
        ("r12-superscript.xlsx", "pʰ i l o|kʷ e s o|m a n o"),
    ],
)
def test_sounds(name, reflexes):
    profile = (FAULTS / name).with_suffix(".profile.tsv")
    table = read_corpus(FAULTS / name, profile=profile if profile.exists() else None)
    assert "|".join(" ".join(pair.reflex) for pair in table.pairs) == reflexes


def test_bracketed_columns_are_left_out_of_a_supplied_alignment():
    table = soundshift.align(
        FAULTS / "r11-alignment-brackets.tsv", ancestor="Proto", alignments="supplied"
    )
    assert table["reflex"].tolist() == ["m a n o", "p i l o", "k e s o"]


def test_check_says_which_column_served_for_what():
    found = soundshift.check(FAULTS / "r2-long-table-read-as-wide.csv")
    assert found.languages["language"].tolist() == ["Ava", "Bel"]
    assert found.columns == {"language": "Variety", "form": "Transcription", "concept": "Gloss"}


def test_coordinates_are_matched_by_whichever_column_fits():
    places = FAULTS / "r14-id-and-glottocode.languages.csv"
    for found in (
        soundshift.check(FAULTS / "r14-words.csv", languages=places),
        soundshift.check(FAULTS / "r4-transposed-with-coordinates.csv", ancestor="Proto"),
    ):
        assert found.languages["latitude"].tolist() == [10.5, 11.5]


def test_the_datas_loan_marks_reach_the_results():
    table = soundshift.align(FAULTS / "r3-loan-column.tsv", ancestor="Proto")
    assert table.loc[table["marked_loan"], "word_id"].tolist() == ["3"]

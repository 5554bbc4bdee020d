import subprocess
import sys

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reading import read_corpus, read_family
from soundshift import InputError
from soundshift.inputs.reading import has_changed

HEADER = "language,etymon,reflex\n"
CLEAN = HEADER + "NA,nan,null\nB,ɡaːta,tʃã\n"
PAIRS = [("1", "NA", "n a n", "n u l l"), ("2", "B", "ɡ aː t a", "tʃ ã")]


def rows(corpus):
    return [(p.word_id, p.language, " ".join(p.etymon), " ".join(p.reflex)) for p in corpus.pairs]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n,,\n\n"),
        CLEAN.replace("language", "Language"),
        CLEAN + "# checked, twice, in May, and June\n",
        CLEAN.replace("B", "Ｂ\u200b").replace("null", "null\0"),
        "Table 1, reflexes, by language\n\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        '# A comment, with a comma\n@author: "somebody\n' + CLEAN,
        CLEAN.replace("ɡaːta,tʃã", "*ˈga:-ta,ʧa\u0303"),
        CLEAN.replace("ɡaːta,tʃã", "ɡ aː t a +,t͡ʃ á/ã"),
        CLEAN.replace("tʃã", "tʃã (plural)"),
    ],
)
def test_files_as_people_save_them(saved, text):
    assert rows(read_corpus(saved(text))) == PAIRS


def test_workbook_and_frame(saved, tmp_path):
    frame = pd.read_csv(saved(CLEAN), keep_default_na=False)
    frame.to_excel(tmp_path / "data.xlsx", index=False, startrow=2)
    assert rows(read_corpus(tmp_path / "data.xlsx")) == rows(read_corpus(frame)) == PAIRS


def test_hashes_follow_the_content(saved):
    hashes = read_corpus(saved(CLEAN)).hashes
    assert not has_changed(saved(CLEAN), hashes)
    assert has_changed(saved(CLEAN + "B,pa,fa\n"), hashes)


def test_ids_are_text(saved):
    corpus = read_corpus(saved(f"id,{HEADER}0,A,pa,fa\n1.1,A,pa,fa\n1.10,A,pa,fa\n"))
    assert [pair.word_id for pair in corpus.pairs] == ["0", "1.1", "1.10"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            f"id,{HEADER}7,A,pa,fa\n7,A,ta,ta\n",
            "data.csv, line 3: the ID 7 is repeated from line 2",
        ),
        (HEADER + "A,pa,fa,ha\n", "line 2: there are 4 cells"),
        (HEADER + 'A,pa,"fa\nA,ta,ta\n', "line 2: .*quotation marks"),
        (HEADER.encode() + b"A,p\xe1,fa\n", "line 2: this is not UTF-8"),
        ("language,etymon,child\nA,pa,fa\n", "no column named reflex"),
        (HEADER, "no rows below"),
        ("", "is empty"),
        (HEADER + "A,pa,☃\n", r"line 2: the reflex has only unknown sounds \(☃ U\+2603"),
        (HEADER + f"A,pa,{'ta' * 51}\n", "line 2: .*limit is 100 segments"),
        (HEADER + "".join(f"L{n},pa,fa\n" for n in range(2001)), "2,001 languages"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_files_name_the_cause(saved, content, message):
    with pytest.raises(InputError, match=message):
        read_corpus(saved(content))


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory with RLIMIT_DATA")
@pytest.mark.parametrize(("row", "times"), [("A,pa,fa\n", 3_000_000), ("ta", 20_000_000)])
def test_huge_files_are_refused_under_a_cap(saved, row, times):
    capped = (
        "from resource import *; setrlimit(RLIMIT_DATA, (2**30,) * 2); "
        "setrlimit(RLIMIT_CPU, (20, 20)); from soundshift.cli import run; run()"
    )
    command = [
        sys.executable,
        "-c",
        capped,
        "check",
        saved(HEADER + "A,pa," * (row == "ta") + row * times),
    ]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2
    assert "limit" in done.stderr


def test_rows_that_cannot_be_used_are_listed(saved):
    corpus = read_corpus(saved(HEADER + 'A,pa,"fa, ha"\nA,#NAME?,fa\n,pa,fa\nA,pa,pa ~ ba\n'))
    assert rows(corpus) == [("1", "A", "p a", "f a"), ("4", "A", "p a", "p a")]
    assert [(row.word_id, row.reflex, row.where[-1]) for row in corpus.dropped] == [
        ("1~", "ha", "2"),
        ("2", "fa", "3"),
        ("3", "fa", "4"),
        ("4~", "ba", "5"),
    ]


def test_own_spelling_is_kept_only_where_consistent(saved):
    corpus = read_corpus(saved(HEADER + "A,g a,ʧ a\nA,g i,t͡ʃ i\n"))
    assert corpus.spelling == {"ɡ": "g"}


def test_indological_profile(saved):
    corpus = read_corpus(
        saved(HEADER + "A,*kṣḗtra-,khēṭhā̃\nA,śr̥ṅga,bhaiṣ\n"), profile="indological"
    )
    assert [row[2:] for row in rows(corpus)] == [
        ("kʂ eː t r a", "kʰ eː ʈʰ ãː"),
        ("ʃ r̩ ŋ ɡ a", "bʱ ai ʂ"),
    ]


def test_own_profile_with_edges(saved):
    profile = saved("Grapheme\tIPA\n^h\tNULL\nch\ttʃ\nx\tk s\n", "profile.tsv")
    corpus = read_corpus(saved(HEADER + "A,hacha,axah\n"), profile=profile)
    assert rows(corpus)[0][2:4] == ("a tʃ a", "a k s a h")


def test_coordinates(saved):
    places = saved("Language;Latitude;Longitude\nNA;12,5;−70,25\nb;;\n", "places.csv")
    languages = read_corpus(saved(CLEAN), languages=places).languages
    assert (languages["NA"][2:4], languages["B"][2:4]) == ((12.5, -70.25), (None, None))


@pytest.mark.parametrize("latitude", ["95", "north", "inf"])
def test_bad_coordinates(saved, latitude):
    places = saved(f"language,latitude,longitude\nB,{latitude},3\n", "places.csv")
    with pytest.raises(InputError, match=f"places.csv, line 2: the latitude {latitude}"):
        read_corpus(saved(CLEAN), languages=places)


def test_pairs_as_a_family(saved):
    family = read_family(saved(HEADER + "A,pa,fa\nB,pa,ba\n"))
    assert [each.forms for each in family.sets] == [
        {"etymon": ("p", "a"), "A": ("f", "a"), "B": ("b", "a")}
    ]


@given(st.lists(st.tuples(st.sampled_from("AB"), st.text(max_size=8), st.text(max_size=8))))
def test_every_row_is_read_or_listed(table):
    frame = pd.DataFrame([("A", "pa", "fa"), *table], columns=["language", "etymon", "reflex"])
    corpus = read_corpus(frame)
    ids = [row.word_id for row in (*corpus.pairs, *corpus.dropped) if "~" not in row.word_id]
    assert sorted(map(int, ids)) == list(range(1, len(frame) + 1))

import numpy as np
import pandas as pd
import pytest

import soundshift
from soundshift import inputs
from soundshift.cli import main

COLUMNS = ["language", "concept", "segments", "truth"]
# Delta's consonants are all unlike their cognates, so only their regularity can tell.
LAWS = {"Ava": {}, "Bel": {"p": "f", "k": "h"}, "Cor": {"t": "s", "o": "u"}}
LAWS["Delta"] = {"p": "h", "t": "k", "k": "ʔ", "s": "r", "l": "n", "m": "w"}


def random_word(random):
    return [random.choice(list(kind)) for _ in range(3) for kind in ("ptkslm", "aeiou")]


def simulated(seed, replaced=0.25, concepts=120):
    random, rows = np.random.default_rng(seed), []
    for concept in range(concepts):
        inherited = random_word(random)
        for language, laws in LAWS.items():
            new = random.random() < replaced
            word = " ".join(laws.get(s, s) for s in (random_word(random) if new else inherited))
            rows.append((language, f"c{concept}", word, f"{concept}{language * new}"))
    return pd.DataFrame(rows, columns=COLUMNS)


def sets_in(table):
    return soundshift.cognates(table[COLUMNS[:3]]).table["cognate_set"].to_numpy()


def together(labels):
    codes = pd.factorize(labels)[0]
    return np.triu(codes[:, None] == codes, 1)


def test_simulated_sets_come_back_even_where_only_regularity_shows_them():
    table = simulated(0)
    found, true = together(sets_in(table)), together(table["truth"])
    unlike = table["language"] == "Delta"
    assert true[found].mean() > 0.95
    assert found[:, unlike][true[:, unlike]].mean() > 0.95


@pytest.mark.parametrize("seed", range(3))
def test_unrelated_languages_get_no_sets(seed):
    found = soundshift.cognates(simulated(seed, replaced=1)[COLUMNS[:3]])
    assert found.table["cognate_set"].is_unique
    assert len(found.details["families"]) == len(LAWS)


def test_neither_the_order_of_rows_nor_given_sets_matter():
    table = simulated(1, concepts=40)
    backwards = table[COLUMNS[:3]][::-1].assign(cognate_set="1")
    found = soundshift.cognates(backwards).table["cognate_set"].to_numpy()[::-1]
    assert (together(found) == together(sets_in(table))).all()


def test_a_tiny_list_is_saved_in_input_order_and_opens_again(tmp_path):
    rows = ["B,hand,mano", "A,hand,manu", "A,stone,pilu", "B,stone,pilo", "C,hand,manu"]
    rows += ["C,stone,dravek", "A,dog,kesu", "B,dog,keso", "C,dog,kesu", "A,sun,tal"]
    (tmp_path / "list.csv").write_text("\n".join(["language,concept,form", *rows]))
    assert main(["cognates", str(tmp_path / "list.csv"), "--out", str(tmp_path / "out")]) == 0
    table = soundshift.load_cognates(tmp_path / "out").table
    assert list(table)[:5] == ["word_id", "language", "concept", "segments", "cognate_set"]
    assert "".join(table["cognate_set"]) == "1122134445"
    pd.testing.assert_frame_equal(table, soundshift.cognates(tmp_path / "list.csv").table)


@pytest.mark.parametrize("name", ["cognates.csv", "wordlist.tsv"])
def test_the_results_are_read_back_as_sets(tmp_path, name):
    found = soundshift.cognates(simulated(2, concepts=40)[COLUMNS[:3]], out=tmp_path)
    again = pd.DataFrame(inputs.read_words(tmp_path / name).words)
    assert (together(again["cognate_set"]) == together(found.table["cognate_set"])).all()
    assert list(again["doubtful"]) == list(found.table["doubtful"])
    saved = soundshift.load_cognates(tmp_path).wordlist
    pd.testing.assert_frame_equal(saved, found.wordlist)
    assert (saved["ALIGNMENT"].str.count(" ").groupby(saved["COGID"]).nunique() == 1).all()


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"language": ["A", "B"], "form": ["pa", "fa"], "cognate_set": "1"}, "no concepts"),
        ({"language": "A", "form": ["pa", "ta"], "concept": ["x", "y"]}, "only one language"),
        ({"language": ["A", "B"], "form": ["pa", "ta"], "concept": ["x", "y"]}, "share a concept"),
        ({"language": ["A", "B"] * 4000, "form": "pa", "concept": "x"}, "the limit is"),
    ],
)
def test_a_list_that_cannot_be_compared_is_refused(table, message):
    with pytest.raises(soundshift.InputError, match=message):
        soundshift.cognates(pd.DataFrame(table))


def test_the_experts_dravidian_sets(shared_data):
    path = shared_data / "lists" / "dravlex.tsv"
    found = together(soundshift.cognates(path).table["cognate_set"])
    true = together(pd.read_csv(path, sep="\t")["COGID"])
    assert min(found[true].mean(), true[found].mean()) > 0.9

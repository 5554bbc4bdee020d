import pandas as pd
import pytest

import soundshift
from soundshift.cli import main
from soundshift.dialects.changes import changes_of
from soundshift.dialects.dataset import Dataset
from soundshift.inputs.records import Alignment

SMALL = pd.DataFrame(
    [
        ("A", "pata", "fata"),
        ("A", "paku", "faku"),
        ("B", "pata", "pata"),
        ("B", "paku", "paku"),
        ("B", "mi", "mi"),
        ("B", "mi", ""),
    ],
    columns=["language", "etymon", "reflex"],
)


def changes(etymon, reflex):
    found = changes_of(Alignment(tuple(etymon.split()), tuple(reflex.split())))
    return ["|".join(change) for change in found]


def test_insertions_join_the_next_source_and_suffixes_none():
    assert changes("- s + t a -", "e s - - a n") == ["#|s|t|e s", "s|t|a|∅", "t|a|#|a"]


def test_an_insertion_before_a_tone_joins_the_rhyme():
    assert changes("a - ²", "a ŋ ⁵") == ["#|a|²|a ŋ", "a|²|#|⁵"]


def test_small_table(tmp_path):
    prepared = soundshift.prepare(SMALL, out=tmp_path)
    saved = Dataset.read(tmp_path)
    assert saved.changes.to_numpy().tolist() == [
        [1, 1, "#", "p", "a", "f", 2],
        [2, 1, "#", "p", "a", "p", 2],
    ]
    assert saved.tokens.to_numpy().tolist() == [["1", 1, 1], ["2", 1, 1], ["3", 2, 1], ["4", 2, 1]]
    assert sorted(prepared.dropped["word_id"]) == ["5", "6"]
    assert saved.languages["latitude"].isna().all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_count": 3}, "nothing to model with --min-count 3"),
        ({"min_forms": 9}, "nothing to model"),
        ({"segments": "x,y"}, "No etymon has"),
        ({"alignments": "supplied"}, "no alignments"),
        ({"alignments": "best"}, "one of em, supplied"),
    ],
)
def test_options_that_cannot_work(options, message):
    with pytest.raises(soundshift.InputError, match=message):
        soundshift.prepare(SMALL, **options)


def test_check_shows_sounds_and_drops(tmp_path, capsys):
    SMALL.replace("faku", "fa☃u").to_csv(tmp_path / "words.csv", index=False)
    assert main(["check", str(tmp_path / "words.csv")]) == 0
    shown = capsys.readouterr().out
    assert "5 reflexes of 3 etyma" in shown
    assert "☃ U+2603" in shown
    assert "1: the reflex is missing (first: words.csv, line 7)" in shown


def test_the_papers_corpus(cdial_mirror):
    prepared = soundshift.prepare("cdial", alignments="supplied")
    assert str(prepared) == "38,479 words, 50 languages, 1,366 changes, 508 contexts, 62,981 tokens"
    assert len(prepared.dataset.words) + len(prepared.dropped) == 62_208
    assert prepared.dataset.languages["latitude"].notna().all()


@pytest.mark.parametrize(
    ("name", "ancestor", "languages"),
    [("carvalhopurus", "ProtoPurus", 3), ("walworthpolynesian", "Polynesian", 30)],
)
def test_small_families_keep_most_words(shared_data, name, ancestor, languages):
    prepared = soundshift.prepare(shared_data / "cldf" / name, ancestor=ancestor)
    assert len(prepared.dataset.languages) == languages
    assert len(prepared.dataset.words) > 0.8 * len(prepared.alignments)


def test_a_regular_final_vowel_is_a_change_and_a_suffix_or_a_stray_sound_is_not():
    etyma = [f"{onset}a{coda}" for onset in "ptklm" for coda in "knst"]
    rows = [("Ava", etymon, f"{etymon}e") for etymon in etyma]
    rows += [("Bel", etymon, etymon + "u" * (at < 2)) for at, etymon in enumerate(etyma)]
    rows += [("Cor", etymon, f"{etymon}oli") for etymon in etyma]
    changes = soundshift.prepare(
        pd.DataFrame(rows, columns=["language", "etymon", "reflex"])
    ).dataset.changes
    assert changes[["left", "source", "right", "outcome", "count"]].to_numpy().tolist() == [
        ["", "∅", "#", "e", 20],
        ["", "∅", "#", "∅", 18],
    ]

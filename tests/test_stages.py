"""What the data lacks is found, saved, and read back with the user's corrections."""

import json
from pathlib import Path

import pandas as pd
import pytest

import soundshift

FAMILY = Path(__file__).parents[1] / "data" / "example-family" / "wordlist.tsv"


def table(path):
    separator = "\t" if path.suffix == ".tsv" else ","
    return pd.read_csv(path, sep=separator, dtype=str, keep_default_na=False)


@pytest.fixture(scope="module")
def from_bare_list(tmp_path_factory):
    folder, words = tmp_path_factory.mktemp("bare"), table(FAMILY)
    words = words[words["DOCULECT"] != "Proto"][["DOCULECT", "CONCEPT", "TOKENS"]]
    soundshift.prepare(words, out=folder)
    return folder, len(words)


def test_a_bare_list_gets_sets_and_etyma_and_loses_no_row(from_bare_list):
    folder, rows = from_bare_list
    words, dropped = table(folder / "words.csv"), table(folder / "dropped.csv")
    assert sorted(map(int, [*words["word_id"], *dropped["word_id"]])) == [*range(1, rows + 1)]
    assert set(words["reconstructed"]) == {"True"}
    record = json.loads((folder / "run.json").read_text(encoding="utf-8"))
    assert {"cognates.csv", "wordlist.tsv"} <= record["files"].keys()
    assert (record["options"]["cognates"], record["options"]["etyma"]) == ("found", "reconstructed")


def test_the_found_sets_give_the_same_words_when_fed_back(from_bare_list, tmp_path):
    folder, _ = from_bare_list
    soundshift.prepare(folder / "cognates.csv", out=tmp_path)
    assert table(tmp_path / "words.csv").equals(table(folder / "words.csv"))


def test_a_corrected_etymon_is_kept(from_bare_list):
    folder, _ = from_bare_list
    listed = table(folder / "wordlist.tsv")
    at = listed.index[listed["GUESS"] != ""][0]
    listed.loc[at, "TOKENS"] += " q a"
    words = soundshift.prepare(listed, min_count=1).dataset.words
    corrected = words["etymon_id"] == listed.loc[at, "COGID"]
    assert set(words["etymon"][corrected]) == {listed.loc[at, "TOKENS"]}
    assert words["reconstructed"].equals(~corrected)


def test_an_ancestor_with_some_forms_is_completed_unless_asked_not_to_be():
    words = table(FAMILY)
    known = words["COGID"][words["DOCULECT"] == "Proto"]
    whole = soundshift.prepare(words, ancestor="Proto").dataset.words
    assert whole["reconstructed"].equals(~whole["etymon_id"].isin(known))
    attested = soundshift.prepare(words, ancestor="Proto", etyma="attested").dataset.words
    assert not attested["reconstructed"].any()
    assert len(attested) < 0.6 * len(whole)

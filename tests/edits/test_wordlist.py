"""What a comparativist works with: the correspondences, and the word list that is read back."""

import pandas as pd
import pycldf
import pytest

import soundshift
from soundshift.cli import main
from soundshift.edits.simulation import simulate

WORDS = simulate("(A,B,C)Proto;", 60, missing=0).wordlist


def read(folder):
    return pd.read_csv(folder / "wordlist.tsv", sep="\t", dtype=str, keep_default_na=False)


def run_again(table, folder):
    table.to_csv(folder / "corrected.tsv", sep="\t", index=False)
    soundshift.reconstruct(folder / "corrected.tsv", out=folder / "again")
    return read(folder / "again").set_index("ID")


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    soundshift.reconstruct(WORDS, out=(folder := tmp_path_factory.mktemp("first")))
    return folder


def test_correspondences_are_counted_and_a_word_that_breaks_one_is_listed():
    rows = [
        (f"p {v} {c} a", f"f {v} {c} a", f"p {v} {c} a") for v in "aeiou" for c in ("t", "m", "n")
    ]
    table = pd.DataFrame([*rows, ("p a t u", "s a t u", "p a t u")], columns=[*"ABC"])
    found = soundshift.reconstruct(table.assign(COGID=table.index + 1))
    labial = found.correspondences.query("proto == 'p'").sort_values("language")
    assert labial[["language", "reflex", "count"]].to_numpy().tolist() == [
        ["A", "p", 16],
        ["B", "f", 15],
        ["C", "p", 16],
    ]
    assert labial["examples"].iloc[1].startswith("f a t a; ")
    odd = found.irregular[["cognate_set", "language", "expected", "found"]]
    assert odd.to_numpy().tolist() == [["16", "B", "f", "s"]]


def test_each_set_is_aligned_with_its_proto_form(first):
    table = read(first)
    assert table["ID"].is_unique
    assert (table["DOCULECT"] == "root").sum() == 60
    cells = table["ALIGNMENT"].str.split()
    assert (cells.map(len).groupby(table["COGID"]).nunique() == 1).all()
    assert [" ".join(c for c in row if c != "-") for row in cells] == table["TOKENS"].tolist()


def test_lingpy_opens_it(first):
    lingpy = pytest.importorskip("lingpy")
    opened = lingpy.Alignments(str(first / "wordlist.tsv"), ref="cogid", transcription="tokens")
    assert len(opened.msa["cogid"]) == 60
    assert set(opened.cols) == {"A", "B", "C", "root"}


def test_read_back_untouched_it_gives_the_same_forms(first, tmp_path):
    before = read(first)
    after = run_again(before, tmp_path)
    assert after["TOKENS"].tolist() == before["TOKENS"].tolist()
    assert after["GUESS"].tolist() == before["GUESS"].tolist()


def test_corrections_are_kept(first, tmp_path):
    table = read(first).set_index("ID")
    proto = table.index[(table["DOCULECT"] == "root") & (table["COGID"] == "1")][0]
    table.loc[proto, "TOKENS"] = "q a q a"
    # In set 2, the word of A is moved clear of the others' first sound.
    second = table.index[table["COGID"] == "2"]
    for row in second:
        cells = table.loc[row, "ALIGNMENT"]
        table.loc[row, "ALIGNMENT"] = f"- {cells}" if row == second[0] else f"{cells} -"
    moved = table.index[table["COGID"] == "3"][0]
    table.loc[moved, "COGID"] = "900"
    after = run_again(table.reset_index(), tmp_path)
    assert after.loc[proto, ["TOKENS", "GUESS"]].tolist() == ["q a q a", ""]
    assert after.loc[moved, "COGID"] == "900"
    assert after.loc[second[0], "ALIGNMENT"].startswith("- ")
    assert after.loc[second[1], "ALIGNMENT"].endswith(" -")


@pytest.mark.parametrize("command", ["reconstruct", "trees"])
def test_summaries_call_numbered_languages_by_name(command, tmp_path, capsys):
    numbers = {"A": "101", "B": "102", "C": "103"}
    dataset = pycldf.Wordlist.in_dir(tmp_path / "cldf")
    dataset.add_component("LanguageTable")
    dataset.add_component("CognateTable")
    rows = [*WORDS.replace({"DOCULECT": numbers}).astype(str).itertuples(index=False)]
    forms = ("ID", "Language_ID", "Parameter_ID", "Form")
    dataset.write(
        FormTable=[dict(zip(forms, row, strict=False)) for row in rows],
        CognateTable=[{"ID": r.ID, "Form_ID": r.ID, "Cognateset_ID": r.COGID} for r in rows],
        LanguageTable=[{"ID": code, "Name": f"{name}va"} for name, code in numbers.items()],
    )
    assert main([command, str(tmp_path / "cldf"), "--out", str(tmp_path / "out")]) == 0
    said = "".join(capsys.readouterr()).replace(str(tmp_path), "")
    assert "Ava" in said
    assert not any(number in said for number in numbers.values())

"""Lists as people type them, and as spreadsheets save them."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from soundshift.inputs import read_words

ROWS = [
    ("Ava", "hand", "mano"),
    ("Ava", "stone", "pilo"),
    ("Ava", "water", "keso"),
    ("Bel", "hand", "man"),
    ("Bel", "stone", "pil"),
    ("Bel", "water", "kes"),
]


def as_list(rows):
    return pd.DataFrame(rows, columns=["language", "concept", "ipa"])


def rows_of(data):
    return [(w.language, w.concept, "".join(w.segments)) for w in read_words(data).words]


@pytest.mark.parametrize("language", ["AVA", "Ava.", "ava"])
def test_a_slip_in_a_name_makes_no_new_language(language):
    typed = as_list([(language, "hand", "mano"), *ROWS[1:]])
    assert rows_of(typed) == ROWS
    assert list(read_words(typed).languages) == ["Ava", "Bel"]


def test_a_concept_in_another_case_is_the_same_concept():
    assert rows_of(as_list([*ROWS[:3], ("Bel", "Hand", "man"), *ROWS[4:]])) == ROWS


def test_sites_whose_codes_differ_in_case_stay_apart():
    rows = [({"Ava": "Ab", "Bel": "AB"}[name], *rest) for name, *rest in ROWS]
    assert rows_of(as_list(rows)) == rows


@pytest.mark.parametrize("note", ['"one\ntwo"', '"one\ttwo"', '"open', 'a "b"', '"say ""a"""'])
def test_tabs_are_read_with_or_without_quoting(tmp_path, note):
    lines = ["language\tnote\tconcept\tipa", *(f"{a}\t{note}\t{b}\t{c}" for a, b, c in ROWS)]
    (tmp_path / "list.tsv").write_text("\n".join(lines))
    assert rows_of(tmp_path / "list.tsv") == ROWS


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("north", ["46.5", "4.65E+01", "46.5° N"])
def test_an_atlas_in_any_order_of_columns(step, north):
    atlas = as_list(ROWS).pivot(index="language", columns="concept", values="ipa").reset_index()
    atlas = atlas.assign(lat=north, lon="8.25").iloc[:, ::step]
    assert sorted(rows_of(atlas)) == ROWS
    assert read_words(atlas).languages["Bel"].latitude == 46.5


def test_a_clone_from_lexibank_is_named_by_its_top_folder(tmp_path):
    dataset = Path(__file__).with_name("faults") / "r9-declared-null"
    shutil.copytree(dataset, tmp_path / "cldf")
    (tmp_path / "metadata.json").write_text('{"title": "Not CLDF"}')
    assert rows_of(tmp_path) == rows_of(dataset)

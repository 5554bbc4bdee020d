from itertools import groupby

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import soundshift
from soundshift.alignment import scores
from soundshift.alignment.learning import align_forms, align_like
from soundshift.alignment.needleman import Words, best_paths
from soundshift.cli import main

SOUNDS = ["p", "t", "kʰ", "s", "n", "j", "a", "iː", "u", "⁵⁵", "+", "☃"]
FORMS = st.lists(st.sampled_from(SOUNDS), min_size=1, max_size=9).map(tuple)


def every_path(above, below):
    if not above and not below:
        yield []
    if above and below:
        yield from ([(above[0], below[0]), *rest] for rest in every_path(above[1:], below[1:]))
    if above:
        yield from ([(above[0], -1), *rest] for rest in every_path(above[1:], below))
    if below:
        yield from ([(-1, below[0]), *rest] for rest in every_path(above, below[1:]))


def path_score(path, table):
    total, done = 0.0, 0
    for gaps, run in groupby(path, key=lambda column: (column[0] < 0, column[1] < 0)):
        run = list(run)
        if not any(gaps):
            total += sum(table.match[column] for column in run)
        else:
            side = gaps.index(True)
            at_start = all(column[side] < 0 for column in path[:done])
            at_end = all(column[side] < 0 for column in path[done:])
            opening = scores.OPEN_GAP_AT_START if at_start else scores.OPEN_GAP
            total += scores.OPEN_GAP_AT_END if at_end else opening
            total += sum((table.insertion, table.deletion)[side][max(column)] for column in run)
            total += (at_start or at_end) * len(run) * scores.GAP_AT_AN_EDGE
        done += len(run)
    return total


def test_the_best_path_is_that_of_enumeration():
    random = np.random.default_rng(0)
    table = scores.Scores(*(random.normal(size=shape).round(2) for shape in [(5, 5), 5, 5]))
    sides = [Words(random.integers(5, size=(4, 150)), random.integers(5, size=150)) for _ in "ab"]
    above, below = best_paths(*sides, table)
    for pair in range(150):
        forms = [side.codes[: side.lengths[pair], pair].tolist() for side in sides]
        found = [c for c in zip(above[:, pair], below[:, pair], strict=True) if c != (-1, -1)]
        paths = list(every_path(*forms))
        assert found in paths
        assert path_score(found, table) == pytest.approx(max(path_score(p, table) for p in paths))


@given(st.lists(st.tuples(FORMS, FORMS), min_size=1, max_size=8))
def test_alignments_spell_their_forms_in_any_order(forms):
    found = align_forms(forms)
    assert align_forms(forms[::-1] + forms) == found[::-1] + found
    for pair, alignment in zip(forms, found, strict=True):
        assert tuple(tuple(s for s in row if s != "-") for row in alignment) == pair
        for column in zip(*alignment, strict=True):
            assert column != ("-", "-")
            assert "⁵⁵" not in column or set(column) <= {"⁵⁵", "-"}


def test_a_regular_correspondence_is_learned_and_carries_over():
    shifted = [((c, v, "p", v), (c, v, "ʃ", v)) for v in "aeiou" for c in "tkmnr"]
    new = (("p", "l", "a"), ("ʃ", "a"))
    earlier = align_forms(shifted)
    assert align_forms([new])[0].reflex == ("-", "ʃ", "a")
    assert align_like([new, shifted[0]], earlier) == [(new[0], ("ʃ", "-", "a")), earlier[0]]


def test_the_command_keeps_order_spelling_and_marks(tmp_path):
    rows = "language,etymon,reflex\nB,g a t a,ə _ ʧ a t\nA,,pa\nA,p a,f a\n"
    (tmp_path / "my words.csv").write_text(rows)
    assert main(["align", str(tmp_path / "my words.csv"), "--out", str(tmp_path / "out")]) == 0
    assert (tmp_path / "out" / "alignments.csv").read_text().splitlines()[1:] == [
        "1,B,- - g a t a,ə _ ʧ a t -",
        "3,A,p a,f a",
    ]
    assert pd.read_csv(tmp_path / "out" / "dropped.csv")["word_id"].tolist() == [2]


def test_supplied_alignments_are_kept_and_missing_ones_made():
    rows = [("A", "p a - t", "p a t -"), ("A", "t a p", "t a")]
    table = pd.DataFrame(rows, columns=["language", "etymon", "reflex"])
    assert soundshift.align(table, alignments="supplied")["reflex"].tolist() == ["p a t -", "t a -"]


def test_written_alignments_can_be_supplied_again():
    rows = [("A", "p a + t a", "f a + t"), ("A", "t a p", "a _ t a")]
    first = soundshift.align(pd.DataFrame(rows, columns=["language", "etymon", "reflex"]))
    assert soundshift.align(first, alignments="supplied").equals(first)


def test_gold_alignments(shared_data):
    def exact(path):
        found = soundshift.align(path)[["etymon", "reflex"]]
        gold = pd.read_csv(path, sep="\t")[["gold_etymon", "gold_reflex"]]
        gaps = [table.replace("[^- ]+", "x", regex=True).to_numpy() for table in (found, gold)]
        return (gaps[0] == gaps[1]).all(axis=1).mean()

    assert np.mean([exact(path) for path in shared_data.glob("alignment/*.tsv")]) > 0.914

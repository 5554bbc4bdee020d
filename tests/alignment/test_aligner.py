from itertools import groupby

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

import soundshift
from soundshift.alignment.learning import align_forms, align_like, certainties
from soundshift.alignment.needleman import exact
from soundshift.alignment.pairwise import batches
from soundshift.alignment.scores import GAPS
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
        total += sum(table[column] for column in run)
        if any(gaps):
            side = gaps.index(True)
            at_start = all(column[side] < 0 for column in path[:done])
            at_end = all(column[side] < 0 for column in path[done:])
            where = 2 if at_end else 0 if at_start else 1
            total += GAPS.opening[where] + len(run) * GAPS.each[where]
        done += len(run)
    return total


@pytest.fixture(scope="module")
def enumerated():
    """Random words in which no sound recurs, and every path of each pair with its score."""
    random = np.random.default_rng(0)
    table = exact(random.normal(size=(7, 7)))
    words = np.array([random.permutation(5) + 1 for _ in range(200)])
    words *= np.arange(5) < random.integers(1, 5, size=(200, 1))
    (batch,) = batches(words, np.arange(100), np.arange(100, 200))
    pairs = [[word[word > 0].tolist() for word in words[[at, at + 100]]] for at in batch.at]
    paths = [{tuple(p): path_score(p, table) for p in every_path(*pair)} for pair in pairs]
    return batch, table, pairs, paths


def test_the_best_path_is_that_of_enumeration(enumerated):
    batch, table, _, paths = enumerated
    above, below = batch.aligned(table)
    best = [max(each.values()) for each in paths]
    assert batch.lattice(table).best_scores() == pytest.approx(best, abs=0.01)
    for at, each in enumerate(paths):
        found = [c for c in zip(above[:, at], below[:, at], strict=True) if c != (-1, -1)]
        assert each[tuple(found)] == pytest.approx(best[at], abs=0.01)


def test_match_probabilities_are_those_of_enumeration(enumerated):
    batch, table, pairs, paths = enumerated
    found = batch.lattice(table).match_probabilities()
    expected = np.zeros(found.shape)
    for at, ((above, below), each) in enumerate(zip(pairs, paths, strict=True)):
        for path, share in zip(each, softmax(list(each.values())), strict=True):
            for first, second in path:
                if min(first, second) > 0:
                    expected[above.index(first), below.index(second), at] += share
    assert found == pytest.approx(expected, abs=0.002)


def test_a_column_is_uncertain_where_a_sound_has_two_likely_partners():
    plain, doubled = certainties(
        align_forms([(("p", "a"), ("p", "a")), (tuple("atta"), tuple("ata"))])
    )
    assert min(*plain, doubled[0], doubled[3]) > 0.9
    assert doubled[1:3] == pytest.approx([0.5, 0.5], abs=0.05)


def test_a_short_word_is_not_strung_out_over_gaps():
    (found,) = align_forms([(tuple("brakiatas"), ("b", "aː", "ʃ"))])
    assert " ".join(found.reflex) == "b - aː ʃ - - - - -"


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

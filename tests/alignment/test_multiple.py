import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from soundshift.alignment.distances import language_distances
from soundshift.alignment.multiple import ABSENT, align, align_sets, learn_scores
from soundshift.phonology.inventory import Inventory

INVENTORY = Inventory.of([("a", "i", "n", "t")])
WORDS = st.lists(st.integers(1, 4), max_size=7)


def padded(sets):
    return np.array([[[*word, *[0] * (8 - len(word))] for word in words] for words in sets])


@given(st.lists(st.lists(WORDS, min_size=4, max_size=4), min_size=1, max_size=5))
def test_columns_spell_each_word_whatever_the_other_sets_and_the_order_of_languages(sets):
    forms = padded(sets)
    scores = learn_scores(forms, INVENTORY)
    columns = align(forms, scores)
    for k, words in enumerate(sets):
        sounds = columns.sounds[columns.owner == k]
        assert np.array_equal(sounds[:, ::-1], align(forms[k : k + 1, ::-1], scores).sounds)
        for word, line in zip(words, sounds.T.tolist(), strict=True):
            spelled = [sound for sound in line if sound != len(INVENTORY)]
            assert spelled == ([*word, 0] if word else [ABSENT] * len(line))
        assert all(set(column) & {1, 2, 3, 4} for column in sounds[:-1].tolist())


def test_cognates_share_columns():
    rows = ["- s k o l a", "e s k o l a", "e - k o l -", "- ʃ k o l ə"]
    words = [tuple(row.replace("-", "").split()) for row in rows]
    assert [" ".join(row) for row in align_sets([words, [("a",)]])[0]] == rows
    assert align_sets([]) == []


def test_distances_average_over_shared_sets_only():
    sets = [[(1, 2, 1, 2), (2, 1, 2), ()], [(1, 1), (1, 2), ()], [(), (), (1,)]]
    assert language_distances(padded(sets))[0].tolist() == [0, (1 / 4 + 1 / 2) / 2, 1]

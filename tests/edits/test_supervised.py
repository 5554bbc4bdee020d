"""The directly trained networks, and what they are built on."""

from itertools import product

import numpy as np
import pytest

from soundshift.alignment.multiple import align, learn_scores
from soundshift.edits.supervised import ngrams
from soundshift.edits.supervised.learning import Evidence, Writer
from soundshift.edits.transducer import expect, forward
from soundshift.phonology.inventory import Inventory

ALPHABET = Inventory.of([("a", "t")])
WIDTH = 12


def padded(words):
    return np.array([[*word, *[0] * (WIDTH - len(word))] for word in words], np.int32)


ALL_WORDS = padded(word for n in range(WIDTH) for word in product((1, 2), repeat=n))
SCORES = learn_scores(np.stack([ALL_WORDS[1:40], ALL_WORDS[2:41]], axis=1), ALPHABET)


@pytest.fixture(scope="module")
def trained():
    """A network that has learned to drop a final t, and the input `a t a t`."""
    inputs = ALL_WORDS[3:63]
    outputs = padded(word[:-1] if word[-1] == 2 else word for word in map(np.trim_zeros, inputs))
    known = Evidence.of(align(inputs[:, None], SCORES), ALPHABET)
    asked = Evidence.of(align(padded([(1, 2, 1, 2)])[:, None], SCORES), ALPHABET, known.vocabulary)
    writer = Writer(known, outputs, ALPHABET, epochs=3, rate=0.15, seed=0)
    return writer, asked, writer.log_probabilities(asked, np.zeros(len(ALL_WORDS), int), ALL_WORDS)


def test_a_network_is_a_distribution_over_words(trained):
    assert np.exp(trained[2]).sum() == pytest.approx(1, abs=1e-3)


def test_the_beam_finds_the_likeliest_words_in_order(trained):
    writer, asked, everything = trained
    found = writer.likeliest(asked, 24, WIDTH)[0, :3]
    assert ALPHABET.decode(found[0]) == ("a", "t", "a")
    assert found.tolist() == ALL_WORDS[np.argsort(-everything)[:3]].tolist()


def test_expected_steps_are_the_derivatives_of_the_log_probability():
    steps, reach = np.random.default_rng(0).uniform(0.1, 0.5, (3, 4, 3)), np.zeros((4, 3))
    used, probability = steps.copy(), forward(steps, 4, 3, reach)
    expect(used, 4, 3, reach)
    for place in np.ndindex(steps.shape):
        without = steps.copy()
        without[place] = 0
        assert used[place] == pytest.approx(1 - forward(without, 4, 3, reach) / probability)


def test_the_ngram_model_prefers_familiar_words_and_is_no_more_than_a_distribution():
    scores = ngrams.log_probabilities(padded([(1, 2), (1, 2, 1, 2), (1, 2, 1)] * 3), ALL_WORDS)
    assert 0.8 < np.exp(scores).sum() <= 1
    assert ALPHABET.decode(ALL_WORDS[scores.argmax()])[:2] == ("a", "t")


def test_an_unknown_sound_counts_as_the_likest_known_one():
    assert ALPHABET.encode(("d", "ɑ")) == ALPHABET.encode(("t", "a"))

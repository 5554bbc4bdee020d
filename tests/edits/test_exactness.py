"""The dynamic programmes and the sampler, against enumeration on tiny cases."""

from collections import Counter
from functools import cache
from itertools import product

import numpy as np
import pytest

from soundshift.edits.slides.marginal import sum_out
from soundshift.edits.slides.model import Model, edge_probability, lattice
from soundshift.edits.slides.sampler import ACTION, EDGE, SET, Histories, new_scratch, resample

SIZE = 3  # The boundary and two sounds.
WIDTH = 5
WORDS = [word for n in range(WIDTH) for word in product((1, 2), repeat=n)]
# Root 0 has children 1 and 4, and node 1 has children 2 and 3.
PARENTS = (-1, 0, 1, 1, 0)


def random_model(seed):
    """Every context has its own edits, so a slip in handling contexts shows."""
    random, shape = np.random.default_rng(seed), (len(PARENTS), SIZE, SIZE, SIZE)
    rows = random.uniform(0.1, 1, (*shape, 2 * SIZE)) ** 2
    rows[..., SIZE + 1 :] *= 0.3
    rows[:, 0, ..., 1 : SIZE + 1] = rows[:, 1:, ..., 0] = 0
    for sound in range(SIZE):
        rows[:, sound, ..., sound] += 2
    rows = (rows / rows.sum(axis=-1, keepdims=True)).reshape(-1, 2 * SIZE).astype(np.float32)
    return Model(
        np.array(PARENTS),
        np.arange(SIZE),
        np.arange(len(rows), dtype=np.int32).reshape(shape),
        rows,
        random.dirichlet([4] * SIZE, SIZE),
        np.array([[0, 0.3, 0.7], [0, 0.8, 0.2], [0, 0.5, 0.5]]),
        np.array([[0, 0], [1, 2], [1, 2]], np.int32),
    )


MODEL = random_model(0)


def padded(word, width=WIDTH):
    return np.array([*word, *[0] * (width - len(word))], np.int32)


def derivations(edge, above, below, i=0):
    """Every sequence of actions that writes `below`, with its probability."""
    left, sound, right = (0, *above, 0, 0)[i : i + 3]
    edits = MODEL.rows[MODEL.row_of[edge, sound, left, right]].astype(float)
    if not sound and not below:
        yield (0,), edits[0]
    ways = [(SIZE + below[0], below[1:], i)] if below else []
    ways += [(below[0], below[1:], i + 1)] if below and sound else []
    ways += [(SIZE, below, i + 1)] if sound else []
    for action, rest, onward in ways:
        for actions, probability in derivations(edge, above, rest, onward):
            yield (action, *actions), edits[action] * probability


@cache
def by_enumeration(edge, above, below):
    return sum(probability for _, probability in derivations(edge, above, below))


def joint(words):
    root = (0, *words[0], 0)
    edges = [by_enumeration(k, words[PARENTS[k]], words[k]) for k in range(1, len(words))]
    return np.prod(MODEL.bigram[root[:-1], root[1:]]) * np.prod(edges)


def exact(known):
    """The joint probability of each way to fill the nodes that are None."""
    return {w: joint(w) for w in product(*[WORDS if word is None else [word] for word in known])}


def chains(known, count):
    forms = np.tile(np.stack([padded(word or (1,)) for word in known]), (count, 1, 1))
    hidden = np.tile([word is None for word in known], (count, 1))
    return Histories(forms, np.ones_like(hidden), hidden, np.arange(count))


def total_variation(drawn, weights):
    counts, total = Counter(drawn), sum(weights.values())
    return (
        sum(abs(counts[key] / len(drawn) - weight / total) for key, weight in weights.items()) / 2
    )


def test_the_transducer_sums_over_all_derivations():
    for above, below in product(WORDS[::3], WORDS[::2]):
        found = edge_probability(MODEL, 1, padded(above), padded(below), lattice(WIDTH))
        assert found == pytest.approx(by_enumeration(1, above, below), rel=1e-6)


def test_the_probabilities_of_all_outputs_sum_to_one():
    outputs = [padded(word, 10) for n in range(10) for word in product((1, 2), repeat=n)]
    total = sum(edge_probability(MODEL, 2, padded((1, 2)), word, lattice(10)) for word in outputs)
    assert total == pytest.approx(1, abs=1e-3)


def test_derivations_are_drawn_from_their_posterior():
    known = [(1, 2, 1), (2, 1), (1,), (1,), (1,)]
    histories = chains(known, 20_000)
    edits = resample(MODEL, histories, 1, new_scratch(MODEL, WIDTH))
    edits = edits[edits[:, EDGE] == 1]
    drawn = np.split(edits[:, ACTION], np.flatnonzero(np.diff(edits[:, SET])) + 1)
    weights = dict(derivations(1, known[0], known[1]))
    assert total_variation([tuple(actions) for actions in drawn], weights) < 0.015


@pytest.mark.parametrize(
    "known",
    [
        [None, None, (1, 2), (2, 2, 1), (1, 1)],
        [(2, 1), None, (1, 2, 2), (2,), (1,)],
        [None, (1, 2, 1), (1,), (2,), (2, 2)],
    ],
)
def test_the_sampler_draws_unseen_words_from_their_posterior(known):
    histories, space, drawn = chains(known, 2000), new_scratch(MODEL, WIDTH), []
    for sweeps in [15, *[2] * 24]:
        resample(MODEL, histories, sweeps, space)
        drawn += [
            tuple(tuple(filter(None, w)) for w in forms) for forms in histories.forms.tolist()
        ]
    assert total_variation(drawn, exact(known)) < (0.03 if known.count(None) == 2 else 0.01)


@pytest.mark.parametrize("focus", [0, 1])
def test_summing_out_gives_the_likelihood_and_the_joint_of_each_candidate(focus):
    known = [None, None, (1, 2), (2, 2, 1), (1, 1)]
    weights, histories, space = exact(known), chains(known, 100), new_scratch(MODEL, WIDTH)
    resample(MODEL, histories, 15, space)
    words = np.zeros((100, 40, WIDTH), np.int32)
    joints, totals = sum_out(MODEL, histories, focus, 40, words, space)
    assert totals.mean() == pytest.approx(np.log(sum(weights.values())), abs=0.04)
    for word, found in zip(words[:, 0].tolist(), joints[:, 0], strict=True):
        whole = np.log(sum(p for w, p in weights.items() if w[focus] == tuple(filter(None, word))))
        assert whole - 1 < found <= whole + 1e-5

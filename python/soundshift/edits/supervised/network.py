"""A transducer whose actions are scored from features of the input and of the output so far.

The score of an action in state (i, j) is a term for input position i plus a term for the last few
outputs. So a word needs n + m rows of scores, not n × m, and each state's normaliser is one dot
product. A feature has a weight for each action, and one for each phonetic property of the sound
written, through which what is learned of one sound carries over to those like it.
"""

from typing import NamedTuple

import numpy as np

from soundshift.arrays import Bools, Floats, Ints
from soundshift.compiling import inner, kernel
from soundshift.edits.transducer import DELETE, INSERT, SUBSTITUTE, expect, forward, length

HISTORY_FEATURES = 5
_F = np.float32


class Network(NamedTuple):
    weights: Floats  # feature × (action, then property); the output's features come first
    properties: Floats  # property × action
    copying: Floats  # input language × kind of resemblance
    resemblance: Floats  # input sound × kind × action
    is_vowel: Bools
    history_rows: int


class Inputs(NamedTuple):
    """The positions of many inputs, end to end. -1 marks an absent feature or language."""

    starts: Ints
    features: Ints  # position × slot
    sounds: Ints  # position × language; language k is scaled like slot k
    scales: Floats  # input × slot


class Workspace(NamedTuple):
    reading: Floats  # exp(score) of each action, by input position
    writing: Floats  # the same, by length of the output
    units: Floats  # the sum of the active features' weights
    history: Ints
    normaliser: Floats
    steps: Floats
    reach: Floats


def workspace(network: Network, longest: int) -> Workspace:
    actions = network.properties.shape[1]
    return Workspace(
        np.zeros((longest, actions), _F),
        np.zeros((longest, actions), _F),
        np.zeros(network.weights.shape[1], _F),
        np.zeros((longest, HISTORY_FEATURES), np.int64),
        np.zeros((longest, longest), _F),
        np.zeros((3, longest, longest)),
        np.zeros((longest, longest)),
    )


@inner
def add(total: Floats, scale: float | np.float32, row: Floats) -> None:
    for k in range(len(total)):
        total[k] += _F(scale) * row[k]


@inner
def dot(first: Floats, second: Floats) -> np.float32:
    total = _F(0)
    for k in range(len(first)):
        total += first[k] * second[k]
    return total


@inner
def _exponentiate(scores: Floats) -> None:
    """exp(score - largest), by repeated squaring, which vectorises where the library's does not."""
    largest = scores[0]
    for k in range(len(scores)):
        largest = max(largest, scores[k])
    for k in range(len(scores)):
        x = max(scores[k] - largest, _F(-25)) * _F(1 / 256)
        x = _F(1) + x * (_F(1) + x * _F(0.5))
        for _ in range(8):
            x *= x
        scores[k] = x


@inner
def read(network: Network, inputs: Inputs, item: int, space: Workspace) -> int:
    """Score the actions at each position of one input, and return its length."""
    first, n = inputs.starts[item], inputs.starts[item + 1] - inputs.starts[item]
    actions, scales = network.properties.shape[1], inputs.scales[item]
    for i in range(n):
        units, scores = space.units, space.reading[i]
        for k in range(len(units)):
            units[k] = 0
        for slot, feature in enumerate(inputs.features[first + i]):
            if feature >= 0 and scales[slot]:
                add(units, scales[slot], network.weights[network.history_rows + feature])
        for k in range(actions):
            scores[k] = units[k]
        for k in range(len(network.properties)):
            add(scores, units[actions + k], network.properties[k])
        for language, sound in enumerate(inputs.sounds[first + i]):
            if sound >= 0 and scales[language]:
                for kind, weight in enumerate(network.copying[language]):
                    add(scores, scales[language] * weight, network.resemblance[sound, kind])
        _exponentiate(scores)
        # The boundary can only be kept, and nothing else can turn into it.
        scores[actions // 2 if i == n - 1 else 0] = 0
        if i == n - 1:
            for k in range(1, actions // 2):
                scores[k] = 0
    return n


@inner
def recall(network: Network, word: Ints, j: int, history: Ints, scores: Floats) -> None:
    """Score the actions from the first `j` sounds of the output: its n-grams and its last vowel."""
    key = vowel = 0
    for back in range(1, HISTORY_FEATURES):
        key = (key * 1009 + (word[j - back] if back <= j else 0) + 1) % 1_000_000_007
        history[back] = key
    for k in range(j):
        vowel = word[k] if network.is_vowel[word[k]] else vowel
    history[0] = 1_000_000_007 + vowel
    for k in range(len(scores)):
        scores[k] = 0
    for k in range(HISTORY_FEATURES):
        history[k] = history[k] * 2654435761 % network.history_rows
        add(scores, 1.0, network.weights[history[k]])
    _exponentiate(scores)


@inner
def _probability(network: Network, n: int, word: Ints, space: Workspace) -> float:
    """After `read`, the probability of one output."""
    size, m = network.properties.shape[1] // 2, len(word)
    for j in range(m):
        writing, y = space.writing[j], word[j]
        recall(network, word, j, space.history[j], writing)
        for i in range(n):
            reading = space.reading[i]
            space.normaliser[i, j] = share = 1 / dot(reading, writing)
            space.steps[SUBSTITUTE, i, j] = reading[y] * writing[y] * share
            space.steps[INSERT, i, j] = reading[size + y] * writing[size + y] * share
            space.steps[DELETE, i, j] = reading[size] * writing[size] * share
    return forward(space.steps, n, m, space.reach)


@kernel
def log_probabilities(
    network: Network, inputs: Inputs, items: Ints, words: Ints, space: Workspace
) -> Floats:
    """The log probability of each word, given the input that `items` names for it."""
    result = np.empty(len(items))
    n = 0
    for k, item in enumerate(items):
        if k == 0 or item != items[k - 1]:
            n = read(network, inputs, item, space)
        result[k] = np.log(_probability(network, n, words[k, : length(words[k])], space))
    return result


@inner
def _gradients(n: int, word: Ints, space: Workspace, by_input: Floats, by_output: Floats) -> None:
    """The log probability's gradient in the scores: actions used, less actions expected."""
    size, m, used = space.reading.shape[1] // 2, len(word), space.steps
    expect(used, n, m, space.reach)
    by_input[:n] = 0
    by_output[:m] = 0
    for i in range(n):
        for j in range(m):
            visits = used[SUBSTITUTE, i, j] + used[INSERT, i, j] + used[DELETE, i, j]
            if visits < 1e-3:
                continue
            share = _F(visits * space.normaliser[i, j])
            for k in range(2 * size):
                expected = share * space.reading[i, k] * space.writing[j, k]
                by_input[i, k] -= expected
                by_output[j, k] -= expected
            for move in range(3):
                action = size if move == DELETE else word[j] + size * move
                by_input[i, action] += used[move, i, j]
                by_output[j, action] += used[move, i, j]


@kernel
def train_epoch(
    network: Network,
    squares: tuple[Floats, Floats],
    inputs: Inputs,
    order: Ints,
    words: Ints,
    rates: tuple[float, float],
    space: Workspace,
) -> None:
    """One pass of AdaGrad, with one sum of squared gradients for each row of weights."""
    weight_squares, copying_squares = squares
    weight_rate, copying_rate = rates
    actions = network.properties.shape[1]
    by_input = np.zeros((len(space.reading), len(space.units)), _F)
    by_output = np.zeros(space.writing.shape, _F)
    for item in order:
        word, scales = words[item, : length(words[item])], inputs.scales[item]
        n = read(network, inputs, item, space)
        _probability(network, n, word, space)
        _gradients(n, word, space, by_input, by_output)
        for j in range(len(word)):
            size = dot(by_output[j], by_output[j])
            for row in space.history[j]:
                weight_squares[row] += size
                rate = weight_rate / np.sqrt(weight_squares[row])
                add(network.weights[row, :actions], rate, by_output[j])
        for i in range(n):
            position, gradient = inputs.starts[item] + i, by_input[i]
            by_action = gradient[:actions]
            size = dot(by_action, by_action)
            if size < 1e-4:
                continue
            for k in range(len(network.properties)):
                gradient[actions + k] = dot(by_action, network.properties[k])
            for slot, feature in enumerate(inputs.features[position]):
                if feature >= 0 and scales[slot]:
                    row = network.history_rows + feature
                    weight_squares[row] += size
                    rate = weight_rate / np.sqrt(weight_squares[row])
                    add(network.weights[row], rate * scales[slot], gradient)
            for language, sound in enumerate(inputs.sounds[position]):
                if sound >= 0 and scales[language]:
                    for kind in range(network.copying.shape[1]):
                        slope = scales[language] * dot(by_action, network.resemblance[sound, kind])
                        copying_squares[language, kind] += slope * slope
                        rate = copying_rate / np.sqrt(copying_squares[language, kind])
                        network.copying[language, kind] += rate * slope

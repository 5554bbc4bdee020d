"""The likeliest outputs of a network, by beam search with derivations summed out."""

import numpy as np

from soundshift.arrays import Floats, Ints
from soundshift.compiling import inner, kernel
from soundshift.edits.supervised.network import Inputs, Network, Workspace, dot, read, recall

# A beginning this much less probable than the best one is given up.
PRUNING = 2e-3


@kernel
def search(network: Network, inputs: Inputs, item: int, space: Workspace, found: Ints) -> int:
    """Fill the rows of `found` with likely outputs, best first, and return their number."""
    width, longest = found.shape
    size, n = network.properties.shape[1] // 2, read(network, inputs, item, space)
    found_probability = np.zeros(width)
    words, next_words = np.zeros_like(found), np.zeros_like(found)
    reach, next_reach = np.zeros((width, n)), np.zeros((width, n))
    writing = np.zeros((width, 2 * size), np.float32)
    onward, best = np.zeros(size), np.zeros(width)
    choices, endings = np.zeros((width, 2), np.int32), np.zeros(width)
    reach[0, 0], alive = 1.0, 1
    for j in range(longest):
        best[:] = 0
        for k in range(alive):
            recall(network, words[k], j, space.history[0], writing[k])
            _next_sound(space.reading, writing[k], reach[k], onward)
            endings[k] = onward[0]
            for y in range(1, size):
                if onward[y] > best[-1]:
                    place = _make_room(best, choices, onward[y])
                    choices[place, 0], choices[place, 1] = k, y
            if j and endings[k] > found_probability[-1]:
                place = _make_room(found_probability, found, endings[k])
                for t in range(longest):
                    found[place, t] = words[k, t] if t < j else 0
        floor = max(PRUNING * max(best[0], found_probability[0]), found_probability[-1])
        alive = 0
        while alive < width and best[alive] > floor:
            k, y = choices[alive, 0], choices[alive, 1]
            for t in range(j + 1):
                next_words[alive, t] = words[k, t] if t < j else y
            for i in range(n):
                inserted = reach[k, i] * space.reading[i, size + y] * writing[k, size + y]
                kept = reach[k, i - 1] * space.reading[i - 1, y] * writing[k, y] if i else 0.0
                next_reach[alive, i] = inserted + kept
            alive += 1
        if not alive:
            break
        words, next_words, reach, next_reach = next_words, words, next_reach, reach
    count = 0
    while count < width and found_probability[count] > PRUNING * found_probability[0]:
        count += 1
    return count


@inner
def _next_sound(reading: Floats, writing: Floats, reach: Floats, onward: Floats) -> None:
    """The probability of each next sound. `reach` gains deletions, and is divided by the norm."""
    size, carried = len(onward), 0.0
    onward[:] = 0
    for i in range(len(reach)):
        reach[i] = (reach[i] + carried) / dot(reading[i], writing)
        carried = reach[i] * reading[i, size] * writing[size]
        onward[0] += reach[i] * reading[i, 0] * writing[0]
        for y in range(1, size):
            either = reading[i, y] * writing[y] + reading[i, size + y] * writing[size + y]
            onward[y] += reach[i] * either


@inner
def _make_room(values: Floats, rows: Ints, value: float) -> int:
    """Put `value` in its place in a descending list, moving `rows` down to match."""
    place = len(values) - 1
    while place and values[place - 1] < value:
        values[place] = values[place - 1]
        for t in range(rows.shape[1]):
            rows[place, t] = rows[place - 1, t]
        place -= 1
    values[place] = value
    return place

"""Dynamic programmes over the ways in which edits turn one word into another.

A word is an array of sounds that ends in the boundary, sound 0. In state (i, j) the transducer has
read i sounds and written j. `steps[move, i, j]` is the probability of leaving that state by
substituting, inserting or deleting. Substituting the boundary for itself ends the word.

With V sounds, a model's choices are numbered as actions: y < V substitutes y, V deletes, and
V + y inserts y.
"""

import numpy as np

from soundshift.arrays import Floats, Ints
from soundshift.compiling import inner

SUBSTITUTE, INSERT, DELETE = 0, 1, 2
TINY = 1e-300


@inner
def length(word: Ints) -> int:
    """The length of a zero-padded word, counting its boundary."""
    n = 0
    while word[n]:
        n += 1
    return n + 1


@inner
def forward(steps: Floats, n: int, m: int, reach: Floats) -> float:
    """The probability of the output, summed over derivations. Fills `reach` for each state."""
    reach[0, 0] = 1.0
    for j in range(1, m):
        reach[0, j] = reach[0, j - 1] * steps[INSERT, 0, j - 1]
    for i in range(1, n):
        total = reach[i - 1, 0] * steps[DELETE, i - 1, 0]
        reach[i, 0] = total
        for j in range(1, m):
            above = reach[i - 1, j - 1] * steps[SUBSTITUTE, i - 1, j - 1]
            above += reach[i - 1, j] * steps[DELETE, i - 1, j]
            total = above + total * steps[INSERT, i, j - 1]
            reach[i, j] = total
    return max(reach[n - 1, m - 1] * steps[SUBSTITUTE, n - 1, m - 1], TINY)


@inner
def expect(steps: Floats, n: int, m: int, reach: Floats) -> None:
    """After `forward`, replace each step's probability by its expected use given the output."""
    share = 1 / max(reach[n - 1, m - 1], TINY)
    for i in range(n - 1, -1, -1):
        for j in range(m - 1, -1, -1):
            # `reach` turns into the probability of finishing, over that of the whole output.
            more_in, more_out = i < n - 1, j < m - 1
            substitute = insert = delete = 0.0
            if more_in and more_out:
                substitute = steps[SUBSTITUTE, i, j] * reach[i + 1, j + 1]
            elif not more_in and not more_out:
                substitute = share
            if more_out:
                insert = steps[INSERT, i, j] * reach[i, j + 1]
            if more_in:
                delete = steps[DELETE, i, j] * reach[i + 1, j]
            steps[SUBSTITUTE, i, j] = reach[i, j] * substitute
            steps[INSERT, i, j] = reach[i, j] * insert
            steps[DELETE, i, j] = reach[i, j] * delete
            reach[i, j] = substitute + insert + delete


@inner
def draw_derivation(steps: Floats, n: int, m: int, reach: Floats, moves: Ints) -> int:
    """After `forward`, draw a derivation into `moves`, last move first, and return its length."""
    i, j, count = n - 1, m - 1, 1
    moves[0] = SUBSTITUTE
    while i or j:
        if i and j:
            substitute = reach[i - 1, j - 1] * steps[SUBSTITUTE, i - 1, j - 1]
            insert = reach[i, j - 1] * steps[INSERT, i, j - 1]
            point = np.random.random() * reach[i, j]
            move = int(point > substitute) + int(point > substitute + insert)
        else:
            move = DELETE if i else INSERT
        moves[count] = move
        count += 1
        i -= move != INSERT
        j -= move != DELETE
    return count

"""The compiled loops of the search, which derives millions of words.

A word is a row that holds its length and then its sounds. A law is a row too: a header, its
changes, and for each sound a bit for every place where that sound stops the law.
"""

from typing import Any

import numpy as np

from soundshift.arrays import Bools, Floats, Ints
from soundshift.compiling import inner, lean_kernel

# What a condition can look at: a neighbour, the sound across a consonant or a vowel, the nearest
# vowel, the number of vowels, each to the left and to the right; and if the syllable is closed,
# and if it is stressed.
NEIGHBOUR, ACROSS_CONSONANT, ACROSS_VOWEL, NEAREST_VOWEL, VOWEL_COUNT, CLOSED = range(0, 12, 2)
LEFT, RIGHT, STRESS, PLACES = 0, 1, CLOSED + 1, CLOSED + 2
MOST_VOWELS_COUNTED = 3
IS_CONSONANT, IS_VOWEL, IS_LONG, IS_NON_LIQUID = 1, 2, 4, 8

# A word must have a sound from each of two sets, as 64 bits, for a law to be worth trying on it.
NEEDS, ALSO_NEEDS, CHANGE_COUNT, SOURCE_LENGTH, PLACES_USED, CHANGES = range(6)
MOST_CHANGES, LONGEST_SOURCE, LONGEST_OUTCOME = 32, 3, 4
CHANGE_WIDTH = LONGEST_SOURCE + 1 + LONGEST_OUTCOME
STOPS = CHANGES + MOST_CHANGES * CHANGE_WIDTH
LAST_BIT = 63
_ZERO: Any = np.int64(0)  # For a literal 0, Numba would compile each function a second time.


@inner
def _is_heavy(word: Ints, at: int, kinds: Ints) -> bool:
    after = kinds[word[at + 1]] if at < word[0] else 0
    beyond = kinds[word[at + 2]] if at + 1 < word[0] else 0
    is_closed = after & IS_CONSONANT and (after & IS_LONG or beyond & IS_NON_LIQUID)
    return (kinds[word[at]] & IS_LONG | is_closed) != 0


@inner
def _is_stressed(word: Ints, at: int, kinds: Ints) -> bool:
    before, after, penult = 0, 0, at
    for other in range(word[0], 0, -1):
        if other != at and kinds[word[other]] & IS_VOWEL:
            before, after = before + (other < at), after + (other > at)
            penult = other if after == 2 and other > at else penult
    if after < 2 and not before:
        return True
    return after in (1, 2) and _is_heavy(word, penult, kinds) == (after == 1)


@inner
def _look(word: Ints, start: int, end: int, place: int, kinds: Ints) -> int:
    """What stands at a place around `word[start:end]`: 0 for an edge, the last code for nothing."""
    if place == STRESS:
        is_vowel = end == start + 1 and kinds[word[start]] & IS_VOWEL != 0
        return int(is_vowel and _is_stressed(word, start, kinds))
    length, nothing, what = word[0], len(kinds) - 1, place & ~RIGHT
    at, step = (end, 1) if place & RIGHT or place == CLOSED else (start - 1, -1)
    beside = word[at] if 1 <= at <= length else 0
    if what == NEIGHBOUR:
        return beside
    if what not in (NEAREST_VOWEL, VOWEL_COUNT):
        across = word[at + step] if beside and 1 <= at + step <= length else 0
        if what == CLOSED:
            return int(kinds[beside] & IS_CONSONANT != 0 and kinds[across] & IS_VOWEL == 0)
        between = IS_CONSONANT if what == ACROSS_CONSONANT else IS_VOWEL
        return across if kinds[beside] & between else nothing
    count = 0
    while 1 <= at <= length and count < MOST_VOWELS_COUNTED:
        if kinds[word[at]] & IS_VOWEL:
            if what == NEAREST_VOWEL:
                return word[at]
            count += 1
        at += step
    return nothing if what == NEAREST_VOWEL else count


@inner
def _change_at(word: Ints, at: int, law: Ints, kinds: Ints) -> int:
    """Where in the law's row the change lies that happens here; 0 if none does."""
    span = law[SOURCE_LENGTH]
    for change in range(CHANGES, CHANGES + law[CHANGE_COUNT] * CHANGE_WIDTH, CHANGE_WIDTH):
        matched = 0
        while matched < span and word[at + matched] == law[change + matched]:
            matched += 1
        if matched == span:
            for place in range(PLACES):
                bit = law[PLACES_USED] & (1 << place)
                if bit and law[STOPS + _look(word, at, at + span, place, kinds)] & bit:
                    return 0
            return change
    return 0


@inner
def _copy(word: Ints, into: Ints) -> None:
    for at in range(word[0] + 1):
        into[at] = word[at]


@inner
def _apply(word: Ints, law: Ints, kinds: Ints, into: Ints, only: int) -> bool:
    """Write the changed word `into` another row, if it changes. `only` may name the one place."""
    length, span = word[0], law[SOURCE_LENGTH]
    at, read, written = max(only, 1), 1, 1
    last = only if only else length + 1 - span
    changed = False
    while at <= last:
        change = 0
        if span == 0 or law[NEEDS] >> (word[at] & LAST_BIT) & 1:
            change = _change_at(word, at, law, kinds)
        if not change:
            at += 1
            continue
        outcome = change + LONGEST_SOURCE
        if written + law[outcome] + length + 1 - read - span > len(into):
            return False
        for kept in range(read, at):
            into[written + kept - read] = word[kept]
        written += at - read
        for new in range(law[outcome]):
            into[written + new] = law[outcome + 1 + new]
        written, read, changed = written + law[outcome], at + span, True
        at += max(span, 1)
    if changed:
        for kept in range(read, length + 1):
            into[written + kept - read] = word[kept]
        into[0] = written + length - read
    return changed


@inner
def _sounds(word: Ints) -> int:
    bits = 1
    for at in range(1, word[0] + 1):
        bits |= 1 << (word[at] & LAST_BIT)
    return bits


@inner
def _may_apply(has: int, laws: Ints, slot: int) -> bool:
    return has & laws[slot, NEEDS] != 0 and has & laws[slot, ALSO_NEEDS] != 0


@inner
def _finish(word: Ints, spare: Ints, laws: Ints, order: Ints, first: int, kinds: Ints) -> None:
    """Put a word through the laws from `order[first]` on."""
    has = _sounds(word)
    for step in range(first, len(order)):
        slot = order[step]
        if _may_apply(has, laws, slot) and _apply(word, laws[slot], kinds, spare, _ZERO):
            _copy(spare, word)
            has = _sounds(word)


@inner
def _distance(word: Ints, reflex: Ints, costs: Ints, row: Ints) -> int:
    """Weighted edit distance, where sound 0 is the gap. What the two share at each end is free."""
    first, height, width = 1, np.int64(word[0]), np.int64(reflex[0])
    while first <= min(height, width) and word[first] == reflex[first]:
        first += 1
    while first <= min(height, width) and word[height] == reflex[width]:
        height, width = height - 1, width - 1
    row[first - 1] = 0
    for j in range(first, width + 1):
        row[j] = row[j - 1] + costs[0, reflex[j]]
    for i in range(first, height + 1):
        corner, lost = row[first - 1], costs[word[i], 0]
        row[first - 1] += lost
        for j in range(first, width + 1):
            gapped = min(row[j] + lost, row[j - 1] + costs[0, reflex[j]])
            corner, row[j] = row[j], min(gapped, corner + costs[word[i], reflex[j]])
    return row[width]


@lean_kernel
def distances_after(
    forms: Ints, words: Ints, only: Ints, law: Ints, laws: Ints, order: Ints, kinds: Ints,
    reflexes: Ints, costs: Ints, scratch: Ints, found: Ints,
) -> None:  # fmt: skip
    """How far each word ends from its reflex after `law` and then `order`; -1 if `law` passes."""
    word, spare, row = scratch[0], scratch[1], scratch[2]
    for k in range(len(words)):
        found[k] = -1
        if _apply(forms[words[k]], law, kinds, word, only[k]):
            _finish(word, spare, laws, order, _ZERO, kinds)
            found[k] = _distance(word, reflexes[words[k]], costs, row)


@lean_kernel
def rederive(
    stages: Ints, holds: Ints, touched: Bools, words: Ints, laws: Ints, order: Ints, first: int,
    kinds: Ints, reflexes: Ints, costs: Ints, scratch: Ints, distances: Ints,
) -> None:  # fmt: skip
    """Bring these words up to date from `order[first]` on. `order[0]` holds the etyma.

    The last row of `holds` gathers every sound that a word has ever had.
    """
    for w in words:
        word = stages[order[first - 1], w]
        has = holds[order[first - 1], w] = _sounds(word)
        holds[-1, w] |= has
        for step in range(first, len(order)):
            slot, into = order[step], stages[order[step], w]
            changed = _may_apply(has, laws, slot) and _apply(word, laws[slot], kinds, into, _ZERO)
            touched[slot, w] = changed
            if changed:
                word, has = into, _sounds(into)
            else:
                _copy(word, into)
            holds[slot, w] = has
            holds[-1, w] |= has
        distances[w] = _distance(word, reflexes[w], costs, scratch[2])


@lean_kernel
def gains_by_position(
    stages: Ints, holds: Ints, touched: Bools, words: Ints, law: Ints, laws: Ints, order: Ints,
    kinds: Ints, reflexes: Ints, costs: Ints, scratch: Ints, distances: Ints, losses: Floats,
    strictness: float, gains: Floats,
) -> None:  # fmt: skip
    """What a law would gain after each law in `order`. Laws that it commutes with cost no work."""
    word, spare, row, result, carried = scratch[0], scratch[1], scratch[2], scratch[3], scratch[4]
    for w in words:
        applies, gain, has = False, 0.0, 0
        for step in range(len(order)):
            slot, same = order[step], False
            moved = step == 0 or touched[slot, w]
            if applies:
                passed = True
                if _may_apply(has, laws, slot):
                    passed = not _apply(result, laws[slot], kinds, carried, _ZERO)
                if passed and not moved:
                    gains[step] += gain
                    continue
                if passed:
                    _copy(result, carried)
                same = True
            elif not moved:
                continue
            applies = holds[slot, w] & law[NEEDS] != 0 and holds[slot, w] & law[ALSO_NEEDS] != 0
            applies = applies and _apply(stages[slot, w], law, kinds, result, _ZERO)
            if applies:
                has = _sounds(result)
                for at in range(result[0] + 1):
                    same = same and result[at] == carried[at]
                if not same:
                    _copy(result, word)
                    _finish(word, spare, laws, order, step + 1, kinds)
                    gain = losses[distances[w]] - losses[_distance(word, reflexes[w], costs, row)]
                    gain *= strictness if gain < 0 else 1
                gains[step] += gain


@lean_kernel
def find_sites(forms: Ints, words: Ints, source: Ints, kinds: Ints, sites: Ints) -> int:
    """Fill a row for each place where the source stands: its surroundings, word and position."""
    count, span = 0, len(source)
    for w in words:
        word = forms[w]
        for at in range(1, word[0] + 2 - span):
            matched = 0
            while matched < span and word[at + matched] == source[matched]:
                matched += 1
            if matched == span:
                for place in range(PLACES):
                    sites[count, place] = _look(word, at, at + span, place, kinds)
                sites[count, PLACES], sites[count, PLACES + 1] = w, at
                count += 1
    return count

"""The condition under which some changes gain most, given what each site would gain."""

from heapq import nlargest
from math import log
from typing import NamedTuple

import numpy as np

from soundshift.arrays import Bools, Floats, Ints
from soundshift.comparative.laws.learning import kernels
from soundshift.comparative.laws.learning.kernels import PLACES
from soundshift.comparative.laws.learning.sounds import UNLESS_PRICE, Sounds, Test
from soundshift.compiling import lean_kernel

type Tests = tuple[Test, ...]

_MOST_TESTS, _MOST_ALTERNATIVES, _BEAM, _DEPTH = 4, 3, 2, 3
# A test may pay only once another is added. So a second score forgives most of each loss.
_REAL, _HOPED, _UNFORGIVEN = 0, 1, 0.1


class Sites(NamedTuple):
    """Where a change could happen, and what it would gain there."""

    around: Ints
    gains: Floats


class _Tally(NamedTuple):
    """The sites that pass some tests, and by table the best further tests with what they add."""

    score: list[float]
    passes: Bools
    totals: Floats
    added: list[list[float]]
    classes: list[list[int]]


class ConditionSearch:
    """A beam search that adds one test at a time, and then a climb by widening and swapping.

    `weight` multiplies the prices: a law that changes many words must not bend to suit a few.
    A `plain` condition asks only that each neighbour be in one class.
    """

    def __init__(self, sites: Sites, sounds: Sounds, weight: float, plain: bool) -> None:
        self.sites, self._sounds, self._weight, self._plain = sites, sounds, weight, plain
        self._rows = range(kernels.ACROSS_CONSONANT if plain else 2 * PLACES)
        self._tallies: dict[Tests, _Tally] = {}

    def best(self, start: Tests) -> Tests:
        found = {(): self.score(()), start: self.score(start) + 1e-3}
        beam: list[Tests] = [()]
        for depth in range(1, _DEPTH + 1):
            grown = sorted(
                (new for old in beam for new in self._narrowed(old, _BEAM)), reverse=True
            )
            found |= {tests: score for score, tests in grown[:1]}
            if depth < _DEPTH:
                hopes = (new for old in beam for new in self._narrowed(old, _BEAM, _HOPED))
                paying = (tests for score, tests in grown[:_BEAM] if score > 0)
                to_beat = max(0, *found.values())
                hopeful = (tests for hope, tests in nlargest(_BEAM, hopes) if hope > to_beat)
                beam = list(dict.fromkeys([*paying, *hopeful]))[: _BEAM + 1]
        best = max(found, key=found.__getitem__)
        return self._climb(best) if found[best] > 0 else best

    def score(self, tests: Tests) -> float:
        return self._tally(tests).score[_REAL]

    def passes(self, tests: Tests) -> Bools:
        return self._tally(tests).passes

    def is_convincing(self, tests: Tests, least_share: float, margins: tuple[float, float]) -> bool:
        """Whether the change is the rule here, and stands out by more than the tests could by luck.

        Without this, a change that strikes at random would be carved into many small laws.
        """
        gains, inside = self.sites.gains, self.sites.gains[self.passes(tests)]
        hits, misses, hit, missed = (
            int(np.count_nonzero(each)) for each in (gains > 0, gains < 0, inside > 0, inside < 0)
        )
        contrast = _fit(hit, missed) + _fit(hits - hit, misses - missed) - _fit(hits, misses)
        is_the_rule = hit > 0 and hit >= least_share * (hit + missed)
        margin = margins[0] + margins[1] * (hits - hit) / max(hits, 1)
        return is_the_rule and (not tests or contrast >= self._sounds.price(tests) + margin)

    def _climb(self, tests: Tests) -> Tests:
        while True:
            moves = self._narrowed(tests, 1) if len(tests) < _MOST_TESTS else []
            for at, test in enumerate(tests):
                others = tests[:at] + tests[at + 1 :]
                moves += [(self.score(others), others), *self._narrowed(others, 1)]
                moves += self._widened(others, test)
            score, better = max(moves, default=(-np.inf, ()))
            if score < self.score(tests) + 1e-2 or self.score(better) <= self.score(tests):
                return tests
            tests = better

    def _narrowed(self, tests: Tests, count: int, table: int = _REAL) -> list[tuple[float, Tests]]:
        """The best ways to add a test. A place may have one that requires, and one that bars."""
        tally, taken = self._tally(tests), {test.place + PLACES * test.unless for test in tests}
        added, classes = tally.added[table], tally.classes[table]
        rows = sorted(self._rows, key=added.__getitem__, reverse=True)
        return [
            (
                tally.score[table] + added[row],
                tuple(sorted((*tests, Test(row % PLACES, (classes[row],), row >= PLACES)))),
            )
            for row in [row for row in rows if row not in taken][:count]
            if classes[row] >= 0
        ]

    def _widened(self, others: Tests, test: Test) -> list[tuple[float, Tests]]:
        """The test with one of its classes swapped or dropped, or with one more."""
        sounds, place, classes = self._sounds, test.place, test.classes
        if place >= kernels.VOWEL_COUNT or self._plain:
            return []
        totals = self._tally(others).totals[_REAL, place] * (-1 if test.unless else 1)
        kept = [classes[:at] + classes[at + 1 :] for at in range(len(classes)) if classes[1:]]
        variants = list(kept)
        for some in kept + [classes] * (len(classes) < _MOST_ALTERNATIVES):
            gains = (totals * ~sounds.inside(some)) @ sounds.by_code
            more = int((gains - self._weight * sounds.prices[place]).argmax())
            variants += [tuple(sorted((*some, more)))] * (more not in some)
        found, base = [], self.score(others) - (0 if test.unless else float(totals.sum()))
        for wider in (Test(place, variant, test.unless) for variant in variants):
            gain = float(totals @ sounds.inside(wider.classes))
            score = base + gain - self._weight * sounds.price((wider,))
            found.append((score, tuple(sorted((*others, wider)))))
        return found

    def _tally(self, tests: Tests) -> _Tally:
        if tests not in self._tallies:
            sounds, passes = self._sounds, np.empty(len(self.sites.gains), bool)
            totals = np.zeros((2, PLACES, sounds.size), np.float32)
            added, classes = np.empty((2, 2 * PLACES + 1)), np.empty((2, 2 * PLACES), np.int64)
            _best_tests(
                *self.sites, sounds.stops(tests), sounds.by_code, sounds.prices, self._weight,
                sounds.scratch, passes, totals, added, classes,
            )  # fmt: skip
            price, gains = self._weight * sounds.price(tests), added.tolist()
            score = [each.pop() - price for each in gains]
            self._tallies[tests] = _Tally(score, passes, totals, gains, classes.tolist())
        return self._tallies[tests]


@lean_kernel
def _best_tests(
    sites: Ints, gains: Floats, stops: Ints, by_code: Floats, prices: Floats, weight: float,
    inside: Floats, passes: Bools, totals: Floats, added: Floats, classes: Ints,
) -> None:  # fmt: skip
    """Sum the gains of the sites that nothing stops, and find the best class for each further test.

    `added` and `classes` are by table and place, first to require and then to bar. The last column
    of `added` gets the sum.
    """
    for site in range(len(sites)):
        stopped = 0
        for place in range(PLACES):
            stopped |= stops[sites[site, place]] & (1 << place)
        passes[site] = not stopped
        if not stopped:
            hope = max(gains[site], _UNFORGIVEN * gains[site])
            for place in range(PLACES):
                totals[_REAL, place, sites[site, place]] += gains[site]
                totals[_HOPED, place, sites[site, place]] += hope
    for table in range(2):
        gain = totals[table, kernels.CLOSED, 0] + totals[table, kernels.CLOSED, 1]
        added[table, 2 * PLACES] = gain
        for place in range(PLACES):
            for each in range(len(inside)):
                inside[each] = 0
            for code in range(len(by_code)):
                total = totals[table, place, code]
                if total != 0:
                    for each in range(len(inside)):
                        inside[each] += total * by_code[code, each]
            for unless in range(2):
                best, chosen = -1e6, -1
                for each in range(len(inside)):
                    saved = -inside[each] if unless else inside[each] - gain
                    score = saved - weight * (prices[place, each] + UNLESS_PRICE * unless)
                    if score > best and saved > 1e-2:
                        best, chosen = score, each
                added[table, place + unless * PLACES] = best
                classes[table, place + unless * PLACES] = chosen


def _fit(hits: int, misses: int) -> float:
    return sum(count * log(count / (hits + misses)) for count in (hits, misses) if count)

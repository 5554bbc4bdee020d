"""The condition under which some changes gain most, given what each site would gain."""

from math import log
from typing import NamedTuple

import numpy as np

from soundshift.arrays import Bools, Floats, Ints
from soundshift.comparative.laws.learning import kernels
from soundshift.comparative.laws.learning.sounds import Sounds, Test

type Tests = tuple[Test, ...]

_MOST_TESTS, _MOST_ALTERNATIVES, _BEAM = 4, 3, 2
_DEPTH, _REAL, _HOPED = 3, 0, 1
_UNLESS_PRICE, _OR_PRICE = 1.5, 0.5
_SIGNIFICANCE = 1.0


class Sites(NamedTuple):
    """Where a change could happen, and what it would gain there."""

    around: Ints
    gains: Floats


def price_of(tests: Tests, sounds: Sounds) -> float:
    return sum(
        float(sounds.prices[place, classes[0]])
        + sum(float(sounds.class_prices[other]) + _OR_PRICE for other in classes[1:])
        + _UNLESS_PRICE * unless
        for place, classes, unless in tests
    )


class ConditionSearch:
    """A beam search that adds one test at a time, and then a climb by widening and swapping.

    `weight` multiplies the prices: a law that changes many words must not bend to suit a few.
    A `plain` condition asks only that each neighbour be in one class.
    """

    def __init__(self, sites: Sites, sounds: Sounds, weight: float, plain: bool) -> None:
        self._sites, self._sounds, self._weight, self._plain = sites, sounds, weight, plain
        self._prices = sounds.prices * np.float32(weight)
        if plain:
            self._prices[kernels.ACROSS_CONSONANT :] = np.inf
        self._tallies: dict[Tests, tuple[Floats, Bools]] = {}

    def best(self, start: Tests | None = None) -> Tests:
        found = {(): self.score(())}
        if start is not None:
            found[start] = self.score(start) + 1e-3
        beam: list[Tests] = [()]
        for depth in range(_DEPTH):
            grown = {new: score for tests in beam for score, new in self._narrowed(tests, _BEAM)}
            best = sorted(grown, key=grown.__getitem__, reverse=True)[:_BEAM]
            found |= {tests: grown[tests] for tests in best[:1]}
            if depth < _DEPTH - 1:
                hopes = [each for tests in beam for each in self._narrowed(tests, _BEAM, _HOPED)]
                hopeful = [tests for _, tests in sorted(hopes, reverse=True)[:_BEAM]]
                beam = list(dict.fromkeys([*(t for t in best if grown[t] > 0), *hopeful]))[
                    : _BEAM + 1
                ]
        return self._climb(max(found, key=found.__getitem__))

    def score(self, tests: Tests, table: int = _REAL) -> float:
        gain = float(self._tally(tests)[0][table, kernels.CLOSED, :2].sum())
        return gain - self._weight * price_of(tests, self._sounds)

    def passes(self, tests: Tests) -> Bools:
        return self._tally(tests)[1]

    def is_convincing(self, tests: Tests, least_share: float) -> bool:
        """Whether the change is the rule here, and stands out by more than the tests could by luck.

        Without this, a change that strikes at random would be carved into many small laws.
        """
        gains, inside = self._sites.gains, self.passes(tests)
        hits, misses = np.count_nonzero(gains > 0), np.count_nonzero(gains < 0)
        hit, missed = np.count_nonzero(gains[inside] > 0), np.count_nonzero(gains[inside] < 0)
        contrast = _fit(hit, missed) + _fit(hits - hit, misses - missed) - _fit(hits, misses)
        if not hit or hit < least_share * (hit + missed):
            return False
        return contrast + 1e-6 >= _SIGNIFICANCE * price_of(tests, self._sounds)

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
        totals = self._tally(tests)[0][table]
        inside, gain = totals @ self._sounds.by_code, totals[kernels.CLOSED].sum()
        scores = np.empty((2, *inside.shape), np.float32)
        np.subtract(inside, self._prices, out=scores[0])
        np.subtract(gain - _UNLESS_PRICE * self._weight - inside, self._prices, out=scores[1])
        if self._plain:
            scores[1] = -np.inf
        for test in tests:
            scores[: 2 - (not test.unless), test.place] = -np.inf
        by_place = scores.reshape(2 * kernels.PLACES, -1)
        best, base, found = by_place.max(axis=1), self.score(tests, table) - gain, []
        for row in np.argsort(-best)[:count].tolist():
            # A test must rule something out, but need not pay until the next is added.
            test = Test(row % kernels.PLACES, (int(by_place[row].argmax()),), row >= kernels.PLACES)
            if best[row] + self._prices[test.place, test.classes[0]] > gain + 1e-2:
                found.append((float(base + best[row]), tuple(sorted((*tests, test)))))
        return found

    def _widened(self, others: Tests, test: Test) -> list[tuple[float, Tests]]:
        """The test with one of its classes swapped or dropped, or with one more."""
        sounds, place, classes = self._sounds, test.place, test.classes
        if place >= kernels.VOWEL_COUNT or self._plain:
            return []
        totals = self._tally(others)[0][_REAL, place] * (-1 if test.unless else 1)
        kept = [classes[:at] + classes[at + 1 :] for at in range(len(classes)) if classes[1:]]
        variants = list(kept)
        for some in kept + [classes] * (len(classes) < _MOST_ALTERNATIVES):
            rest = totals * ~sounds.members[list(some)].any(axis=0)
            more = int((rest @ sounds.by_code - self._prices[place]).argmax())
            variants += [tuple(sorted((*some, more)))] * (more not in some)
        found = []
        base = self.score(others) - (0 if test.unless else float(totals.sum()))
        for variant in variants:
            wider = test._replace(classes=variant)
            gain = float(totals @ sounds.members[list(variant)].any(axis=0))
            score = base + gain - self._weight * price_of((wider,), sounds)
            found.append((score, tuple(sorted((*others, wider)))))
        return found

    def _tally(self, tests: Tests) -> tuple[Floats, Bools]:
        if tests not in self._tallies:
            totals = np.zeros((2, kernels.PLACES, self._sounds.size), np.float32)
            passes = np.empty(len(self._sites.gains), bool)
            kernels.tally(*self._sites, self._sounds.stops(tests), totals, passes)
            self._tallies[tests] = totals, passes
        return self._tallies[tests]


def _fit(hits: int, misses: int) -> float:
    return sum(count * log(count / (hits + misses)) for count in (hits, misses) if count)

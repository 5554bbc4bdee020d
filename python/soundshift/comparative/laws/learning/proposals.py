"""Changes worth trying, read off the words that still come out wrong, and which are akin."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from itertools import product

import numpy as np
from rapidfuzz.distance import Indel

from soundshift.alignment.distances import as_text
from soundshift.arrays import Ints
from soundshift.comparative.laws.learning import kernels
from soundshift.comparative.laws.learning.cascade import Cascade, Codes, Shift
from soundshift.comparative.laws.learning.sounds import UNLIKE, Sounds
from soundshift.phonology import ipa
from soundshift.phonology.features import describe
from soundshift.phonology.natural import features_of, kind_of

ANY_CONSONANT_LOST = ("loss",)
_MARKED = frozenset().union(*ipa.DIACRITICS.values()) - {"voiced", "voiceless", "dental"}
# What follows from another property, or is too fine to tell two changes apart.
_INCIDENTAL = {"sibilant", "glide", "rhotic", "lateral"}
_LIKENESSES = {"obstruent", "nasal", "liquid", "glide", "labial", "velar", "glottal"}
_SAME_PLACE = {"alveolar": "dental", "labiodental": "bilabial"}


class Proposals:
    """`evidence` gives each change the words whose errors it might mend."""

    def __init__(self, cascade: Cascade) -> None:
        self._cascade, self._reflexes = cascade, as_text(_padded(cascade.reflexes)).tolist()
        self._errors = lru_cache(maxsize=1 << 15)(_errors)
        self._shifts = lru_cache(maxsize=1 << 15)(self._shifts_in)
        self.families = lru_cache(maxsize=None)(lambda shift: _families(shift, cascade.sounds))
        self.evidence: dict[Shift, list[int]] = {}
        self.cases_per_root = 0.1  # The cases that a change needs, by the root of its chances.
        self._members: dict[Hashable, list[Shift]] = {}

    def renew(self) -> None:
        wrong = np.flatnonzero(self._cascade.distances)
        forms = _padded(self._cascade.forms(-1))
        derived = as_text(forms[wrong]).tolist()
        by_error, evidence = defaultdict(list), defaultdict[Shift, list[int]](list)
        for word, form in zip(wrong.tolist(), derived, strict=True):
            for error in self._errors(form, self._reflexes[word]):
                by_error[error].append(word)
        for error, words in by_error.items():
            for shift in self._shifts(*error):
                evidence[shift] += words
        chances = np.bincount(forms.ravel(), minlength=self._cascade.sounds.size).tolist()
        chances[0] = len(forms)
        needed = (self.cases_per_root * np.sqrt(chances)).tolist()
        common = (s for s, words in evidence.items() if len(words) >= _least_cases(s, needed))
        ranked = sorted(common, key=lambda shift: -len(evidence[shift]))
        self.evidence = {shift: evidence[shift] for shift in ranked}
        self._members = defaultdict(list)
        for shift in ranked:
            for family in self.families(shift):
                self._members[family].append(shift)

    def common_families(self, shifts: Sequence[Shift]) -> list[Hashable]:
        first, *others = map(self.families, shifts)
        return [family for family in first if all(family in each for each in others)]

    def members(self, family: Hashable) -> list[Shift]:
        """The proposed changes that could be one law, the best attested first."""
        return self._members.get(family, [])

    def _shifts_in(self, found: str, wanted: str, doubled: str) -> set[Shift]:
        """Every small change that could be part of turning one run of sounds into the other."""
        source, outcome = tuple(map(ord, found)), tuple(map(ord, wanted))
        costs, longer = self._cascade.sounds.costs, len(source) - len(outcome)
        shifts: set[Shift] = {((a,), ()) for a in source if longer > 0}
        shifts |= {((), (b,)) for b in outcome if longer < 0}
        shifts |= {((a,), (b,)) for a, b in product(source, outcome) if costs[a, b] < UNLIKE}
        if len(source) <= kernels.LONGEST_SOURCE and len(outcome) <= kernels.LONGEST_OUTCOME:
            shifts.add((source, outcome))
        if longer > 0:
            shifts |= set(product(_runs(source), [(b,) for b in outcome] + [()] * (longer > 1)))
        if longer < 0:
            shifts |= set(product([(a,) for a in source], _runs(outcome)))
        if doubled:
            one = (ord(doubled),)
            shifts.add((one * 2, one) if longer > 0 else (one, one * 2))
        return {shift for shift in shifts if shift[0] != shift[1] and self._keeps_kind(*shift)}

    def _keeps_kind(self, source: Codes, outcome: Codes) -> bool:
        """Whether some sound of the source could become some sound of the outcome."""
        costs = self._cascade.sounds.costs
        related = (costs[a, b] < UNLIKE for a, b in product(source, outcome))
        return not source or not outcome or any(related)


def _least_cases(shift: Shift, needed: list[float]) -> float:
    """Among a thousand chances a few cases of anything turn up, and no condition isolates them."""
    source, outcome = shift
    if len(source) < 2:
        return needed[source[0] if source else 0]
    # Two changes that happen to stand side by side are no change of a cluster.
    is_two = len(source) == len(outcome) and sorted(source) != sorted(outcome)
    return max(2 * needed[0], 5) if is_two else max(needed[0] / 2, len(source))


def _padded(forms: Ints) -> Ints:
    inside = np.arange(1, forms.shape[1]) <= forms[:, :1]
    return forms[:, 1:] * inside


def _errors(form: str, reflex: str) -> set[tuple[str, str, str]]:
    """The runs in which two words differ, each with the sound that it doubles, if it does."""
    errors, i, j, before = set(), 0, 0, (-9, 0, 0)
    for next_i, next_j, size in Indel.editops(form, reflex).as_matching_blocks():
        found, wanted = form[i:next_i], reflex[j:next_j]
        if run := found + wanted:
            beside = (form[i - 1 : i], form[next_i : next_i + 1])
            errors.add((found, wanted, run if run in beside else ""))
            # Two sounds that trade places look like a loss and a gain, one sound apart.
            if i == before[0] + 1 and sorted(a := form[before[1] : next_i]) == sorted(
                b := reflex[before[2] : next_j]
            ):
                errors.add((a, b, ""))
            before = (next_i, i, j)
        i, j = next_i + size, next_j + size
    return errors


def _runs(codes: Codes) -> Iterator[Codes]:
    return (codes[at : at + 2] for at in range(len(codes) - 1))


def _families(shift: Shift, sounds: Sounds) -> tuple[Hashable, ...]:
    """Changes can be one law if like sounds merge, or if each changes in the same way."""
    source, outcome = map(sounds.decode, shift)
    kinds = tuple(map(kind_of, source))
    families: list[Hashable] = [
        ("merge", outcome, kinds, at, source[:at] + source[at + 1 :], likeness)
        for at, sound in enumerate(source)
        for likeness in (sorted(features_of(sound) & _LIKENESSES) if kinds[at] == "C" else [""])
    ]
    families += [ANY_CONSONANT_LOST] * (kinds == ("C",) and not outcome)
    if len(source) == len(outcome) == 1 and kinds != ("T",):
        before, after = _properties(source[0]), _properties(outcome[0])
        gained, lost = after - before, before - after
        # Vowels that reach one height have changed alike, from whatever height they came.
        alike = gained if gained and kinds == ("V",) else (gained, lost)
        families += [("shift", kinds, alike)] * bool(gained | lost)
        families += [("mark", kinds, gained & _MARKED)] * bool(gained & _MARKED)
    elif source and outcome and set(source) == set(outcome):
        families.append(("reorder", kinds, tuple(map(source.index, outcome))))
    return tuple(families)


def _properties(sound: str) -> frozenset[str]:
    return frozenset(_SAME_PLACE.get(name, name) for name in describe(sound) - _INCIDENTAL)

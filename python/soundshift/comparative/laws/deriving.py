"""Each word's way through a list of laws, and what the words say of each law."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, count
from operator import ne
from typing import NamedTuple

from rapidfuzz.distance.Levenshtein import distance

from soundshift.comparative.laws.applying import Applier
from soundshift.comparative.laws.law import Law
from soundshift.phonology.segments import JOINS, Segments

type Forms = tuple[Segments, Segments]  # An etymon and its reflex.


class Derivation(NamedTuple):
    """`steps` has the index of each law that changed the word, with the form that it left."""

    derived: Segments
    steps: list[tuple[int, Segments]]
    errors: int


@dataclass(frozen=True)
class Evidence:
    """Words, by index. An example would come out worse without the law; an exception would not.

    A word that later laws bring to the same form either way is neither. The clearest come first.
    """

    applies: list[int]
    examples: list[int]
    exceptions: list[int]

    @property
    def chance(self) -> float:
        """How often the law holds, in the words that can tell."""
        return len(self.examples) / (len(self.examples) + len(self.exceptions) or 1)


def without_joins(form: Segments) -> Segments:
    """Laws are about sounds, and a boundary between morphemes is none."""
    return tuple(sound for sound in form if sound not in JOINS)


def derive(laws: Sequence[Law], pairs: Sequence[Forms]) -> tuple[list[Derivation], list[Evidence]]:
    """A pair with an empty reflex is derived, and says nothing for or against any law."""
    applier, size = Applier(), len(pairs)
    # After the words come copies that went the other way at one law, and then on through the rest.
    forms = [applier.encode(without_joins(etymon)) for etymon, _ in pairs]
    reflexes = [applier.encode(without_joins(reflex)) for _, reflex in pairs]
    steps: list[list[tuple[int, Segments]]] = [[] for _ in pairs]
    touched = []
    for index, law in enumerate(laws):
        after = applier.apply(law, forms)
        touched.append(words := list(compress(count(), map(ne, forms[:size], after, strict=False))))
        if law.sometimes:
            forms += [after[word] for word in words]
            continue
        for word in words:
            steps[word].append((index, applier.decode(after[word])))
        forms = after + [forms[word] for word in words]

    errors = list(map(distance, forms[:size], reflexes, strict=True))
    copies, evidence = iter(forms[size:]), []
    for law, words in zip(laws, touched, strict=True):
        examples, exceptions = [], []
        for word, copy in zip(words, copies, strict=False):
            if pairs[word][1] and copy != forms[word]:
                other = distance(copy, reflexes[word])
                taken, passed = (other, errors[word]) if law.sometimes else (errors[word], other)
                if taken < passed:
                    examples.append((taken, len(steps[word]), word))
                else:
                    exceptions.append((passed, len(steps[word]), word))
        ranked = ([word for *_, word in sorted(each)] for each in (examples, exceptions))
        evidence.append(Evidence(words, *ranked))
    derived = map(applier.decode, forms[:size])
    return list(map(Derivation, derived, steps, errors, strict=True)), evidence

"""The plain way in: pairs of an etymon and its reflex, to ordered laws with their evidence."""

from collections.abc import Sequence
from typing import NamedTuple

from soundshift.comparative.laws.deriving import Evidence, Forms, derive
from soundshift.comparative.laws.law import STRESSED, Environment, Law
from soundshift.comparative.laws.learning import learn
from soundshift.comparative.laws.writing import Writer


class FoundLaw(NamedTuple):
    """`text` is the whole law. `left` and `right` are only its first environment."""

    text: str
    left: str
    source: str
    right: str
    outcome: str
    law: Law
    evidence: Evidence


def find_laws(pairs: Sequence[Forms], most: int | None = None) -> list[FoundLaw]:
    """The laws in order. Their evidence names words by their index in `pairs`."""
    laws, _ = learn(pairs, most, with_order=False)
    writer, found = Writer({sound for pair in pairs for form in pair for sound in form}), []
    for law, evidence in zip(laws, derive(laws, pairs)[1], strict=True):
        wanted = (
            condition.any_of[0]
            for condition in law.conditions
            if not condition.unless and condition.any_of[0] != STRESSED
        )
        left, right = map(writer.side, next(wanted, Environment()))
        parts = (left, writer.sources(law), right, writer.outcomes(law))
        found.append(FoundLaw(writer.law(law), *parts, law, evidence))
    return found

"""Sound laws after those that divide Indo-Aryan, dealt out to invented dialect groups."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from soundshift.dialects.simulation.etyma import VOWELS
from soundshift.inputs.records import Segments
from soundshift.phonology.segments import BOUNDARY, NULL

ANYWHERE, INITIAL, BETWEEN_VOWELS = "_", "# _", "V _ V"


class Law(NamedTuple):
    """What each source becomes in an environment of the etymon."""

    outcomes: Mapping[str, str]
    environment: str = ANYWHERE

    def applies(self, left: str, source: str, right: str) -> bool:
        fits = {
            ANYWHERE: True,
            INITIAL: left == BOUNDARY,
            BETWEEN_VOWELS: left in VOWELS and right in VOWELS,
        }
        return source in self.outcomes and fits[self.environment]


NO_CHANGE = Law({})

# Each group takes one law from each row. No sound is a source in two rows.
ISOGLOSSES = (
    (Law({"kʂ": "kʰ"}), Law({"kʂ": "cʰ"}), NO_CHANGE),
    (Law({"ʃ": "s", "ʂ": "s"}), Law({"ʂ": "ʃ"}), Law({"ʃ": "x", "ʂ": "x"})),
    (Law({"s": "h"}), Law({"s": "h"}, BETWEEN_VOWELS), NO_CHANGE),
    (Law({"ʋ": "b"}, INITIAL), NO_CHANGE),
    (Law({"j": "ɟ"}, INITIAL), Law({"j": "z"}, INITIAL), NO_CHANGE),
    (Law({"ɳ": "n"}), Law({"n": "ɳ"}, BETWEEN_VOWELS)),
    (Law({"l": "ɭ"}, BETWEEN_VOWELS), Law({"l": "r"}, BETWEEN_VOWELS), NO_CHANGE),
    (Law({"r̩": "a"}), Law({"r̩": "i"}), Law({"r̩": "u"})),
    (Law({"iː": "i", "uː": "u"}), NO_CHANGE),
    (Law({"ai": "eː", "au": "oː"}), Law({"ai": "ɛː", "au": "ɔː"})),
    (
        Law({"p": "b", "t": "d", "k": "ɡ"}, BETWEEN_VOWELS),
        Law({"p": "ʋ", "t": NULL, "k": NULL}, BETWEEN_VOWELS),
        NO_CHANGE,
    ),
    (Law({"bʱ": "b", "dʱ": "d", "ɡʱ": "ɡ"}), Law({"bʱ": "pʰ", "dʱ": "tʰ", "ɡʱ": "kʰ"}), NO_CHANGE),
    (Law({"ɖ": "ɽ"}, BETWEEN_VOWELS), NO_CHANGE),
)


def deal_laws(groups: int, random: np.random.Generator) -> list[list[Law]]:
    """Each group's laws. Every isogloss divides the groups as evenly as it can."""
    sides = [random.permutation(max(groups, len(row))) % len(row) for row in ISOGLOSSES]
    return [
        [row[side[group]] for row, side in zip(ISOGLOSSES, sides, strict=True)]
        for group in range(groups)
    ]


def regular_outcomes(etymon: Segments, laws: Sequence[Law]) -> Segments:
    """What becomes of each sound. The laws apply all at once, so none feeds another."""
    padded = (BOUNDARY, *etymon, BOUNDARY)
    return tuple(
        next((law.outcomes[source] for law in laws if law.applies(left, source, right)), source)
        for left, source, right in zip(padded, etymon, padded[2:], strict=False)
    )


def with_slip(etymon: Segments, outcomes: Segments, random: np.random.Generator) -> Segments:
    """Let one sound stay as it was, or follow a law that does not apply to it, if any can."""
    slips = [
        (at, slip)
        for at, source in enumerate(etymon)
        for slip in _possible_outcomes(source)
        if slip != outcomes[at]
    ]
    if not slips:
        return outcomes
    at, slip = slips[random.integers(len(slips))]
    return (*outcomes[:at], slip, *outcomes[at + 1 :])


def _possible_outcomes(source: str) -> list[str]:
    return sorted(
        {source, *(law.outcomes.get(source, source) for row in ISOGLOSSES for law in row)}
    )

"""Invented words with the sounds and shape of Old Indo-Aryan."""

from collections.abc import Sequence

import numpy as np

from soundshift.inputs.records import Segments

# Commonest first.
VOWELS = ("a", "aː", "i", "u", "eː", "r̩", "oː", "iː", "uː", "ai", "au")
INITIALS = (
    *("ʋ", "k", "s", "p", "ʃ", "j", "m", "d", "kʂ", "bʱ", "n", "ɡ", "t", "l", "r", "dʱ", "c"),
    *("ɟ", "b", "h", "ɡʱ", "kʰ", "pʰ", "cʰ"),
)
MEDIALS = (
    *("l", "ɳ", "t", "ʂ", "kʂ", "s", "r", "n", "k", "m", "ʃ", "ɖ", "ʋ", "dʱ", "p", "d", "j"),
    *("ʈ", "bʱ", "ɡ", "h", "c", "ɟ", "tʰ", "kʰ", "ɡʱ", "ʈʰ", "ɖʱ", "b"),
)
FINALS = ("a", "aː", "i", "u")
SHARE_OF_THREE_SYLLABLES = 0.6


def invent_etyma(count: int, skew: float, random: np.random.Generator) -> list[Segments]:
    """Distinct words of two or three open syllables.

    A vowel's frequency falls as its rank to the power of `skew`; a consonant's falls more slowly.
    """

    def draw(sounds: Sequence[str], power: float) -> list[str]:
        weights = np.arange(1.0, len(sounds) + 1) ** -power
        return random.choice(sounds, count, p=weights / weights.sum()).tolist()

    etyma: dict[Segments, None] = {}
    while len(etyma) < count:
        slots = (INITIALS, VOWELS, MEDIALS, VOWELS, MEDIALS, FINALS)
        columns = [draw(sounds, skew if "a" in sounds else skew / 3) for sounds in slots]
        is_long = random.random(count) < SHARE_OF_THREE_SYLLABLES
        for word, long in zip(zip(*columns, strict=True), is_long, strict=True):
            etyma[word if long else word[:2] + word[4:]] = None
    return list(etyma)[:count]

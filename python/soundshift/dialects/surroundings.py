"""The wide context of a sound in its etymon: all that lies beyond its two neighbours."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from soundshift.dialects.dataset import Dataset
from soundshift.phonology.features import is_tone, is_vowel
from soundshift.phonology.segments import BOUNDARY, JOINS, NULL

SHAPE_LENGTH = 3
MOST_VOWELS = 3  # More count as this many.


class Surroundings(NamedTuple):
    """Conditions as linguists write them. C and V are any consonant and any vowel."""

    second_left: str  # k V _
    second_right: str  # _ C i
    shape_left: str  # # C V _
    shape_right: str  # _ C C V
    vowels_left: str  # _ after 1 vowel
    vowels_right: str  # _ before 2 vowels
    previous_vowel: str  # u … _
    next_vowel: str  # _ … i


class Spellings(NamedTuple):
    """Longer stretches of the etymon, sound by sound, which its derivatives share."""

    two_left: str  # k a _
    two_right: str  # _ m i
    two_each: str  # k a _ m i
    beginning: str  # # t i k a _ m
    ending: str  # a _ m i n a #


def spellings(etymon: tuple[str, ...]) -> list[Spellings]:
    sounds = [BOUNDARY, *(sound for sound in etymon if sound not in JOINS), BOUNDARY]

    def written(at: int, left: int, right: int) -> str:
        return " ".join([*sounds[max(at - left, 0) : at], "_", *sounds[at + 1 : at + 1 + right]])

    reaches = ((2, 0), (0, 2), (2, 2), (len(sounds), 1), (1, len(sounds)))
    return [
        Spellings(*(written(at, *reach) for reach in reaches)) for at in range(1, len(sounds) - 1)
    ]


@lru_cache(maxsize=1 << 16)
def surroundings(etymon: tuple[str, ...]) -> list[Surroundings]:
    """One for each sound of the etymon, as `changes_of` counts them."""
    sounds = [sound for sound in etymon if sound not in JOINS]
    found = []
    for at in range(len(sounds)):
        sides = [*sounds[:at][::-1], BOUNDARY], [*sounds[at + 1 :], BOUNDARY]
        left, right = map(_looking_out, sides)
        before, after = (min(sum(map(is_vowel, side)), MOST_VOWELS) for side in sides)
        second_left, shape_left, previous = (" ".join([*each[::-1], "_"]) for each in left)
        second_right, shape_right, following = (" ".join(["_", *each]) for each in right)
        counts = f"_ after {_vowels(before)}", f"_ before {_vowels(after)}"
        found.append(
            Surroundings(
                second_left, second_right, shape_left, shape_right, *counts, previous, following
            )
        )
    return found


def wide_contexts(
    dataset: Dataset, describe: Callable[[tuple[str, ...]], Sequence[Any]] = surroundings
) -> pd.DataFrame:
    """A row for each token, and a column for each field of `Surroundings` or `Spellings`."""
    etyma = dataset.words["etymon"].to_numpy()[dataset.token_word]
    place, places = pd.MultiIndex.from_arrays([etyma, dataset.tokens["position"]]).factorize()
    described = {etymon: describe(tuple(etymon.split())) for etymon in set(etyma)}
    for etymon, at in places:
        if at > len(described[etymon]):  # The place where a sound may be added at the end.
            described[etymon] = [*described[etymon], describe((*etymon.split(), NULL))[-1]]
    table = pd.DataFrame([described[etymon][at - 1] for etymon, at in places], dtype="category")
    return table.take(np.asarray(place)).reset_index(drop=True)


def _looking_out(side: Sequence[str]) -> tuple[list[str], ...]:
    """The second sound, the shape and the first vowel, each from the nearest sound outwards."""
    shape = [_cover(sound) for sound in side[:SHAPE_LENGTH]]
    return [shape[0], *side[1:2]], shape, ["…", next(filter(is_vowel, side), BOUNDARY)]


def _cover(sound: str) -> str:
    return (
        sound if sound == BOUNDARY else "V" if is_vowel(sound) else "T" if is_tone(sound) else "C"
    )


def _vowels(count: int) -> str:
    return ("no vowel", "1 vowel", "2 vowels", "3 or more vowels")[count]

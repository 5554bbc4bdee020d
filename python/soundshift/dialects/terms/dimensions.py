"""The dimensions along which the granular kernel compares two sound changes."""

from collections.abc import Sequence

import pandas as pd

from soundshift.phonology.features import FEATURE_NAMES, features
from soundshift.phonology.segments import NULL

# Each part of a change is compared as a whole, feature by feature: these are its columns.
Parts = dict[str, Sequence[str]]
CHANGE_AND_ENVIRONMENT: Parts = {"change": ("source", "outcome"), "environment": ("left", "right")}
CHANGE_AND_SIDES: Parts = {"change": ("source", "outcome"), "left": ("left",), "right": ("right",)}


def feature_codes(
    changes: pd.DataFrame, parts: Parts, names: Sequence[str] = FEATURE_NAMES
) -> pd.DataFrame:
    """A row per change and a column per dimension. δ is 1 where two changes' codes differ."""
    codes = {}
    for part, columns in parts.items():
        spelled, distinct = pd.factorize(changes[list(columns)].agg(" ".join, axis=1))
        sounds = [[features(sound) for sound in text.split() if sound != NULL] for text in distinct]
        for name in names:
            values = pd.Series(
                [tuple(getattr(sound, name) for sound in sequence) for sequence in sounds]
            )
            codes[f"{part}_{name}"] = pd.factorize(values)[0][spelled]
    return pd.DataFrame(codes)

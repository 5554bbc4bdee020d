"""LingPy's SCA sound classes and their scores (List 2012).

They are read from LingPy's data files: importing LingPy is slow, writes a cache and changes the
logging of the whole process.
"""

import unicodedata
from collections.abc import Sequence
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import numpy as np

from soundshift.arrays import Floats
from soundshift.phonology.features import describe
from soundshift.phonology.segments import standard

UNKNOWN = "0"
_AFFRICATE = "C"
_OTHER_TONE = "6"


def sound_class(segment: str) -> str:
    """The class of the whole segment if LingPy lists it, or else of the letter at its head."""
    has, classes = describe(segment), _classes()
    if segment in classes:
        return classes[segment]
    if "tone" in has:
        return _OTHER_TONE
    if has >= {"affricate", "sibilant"}:
        return _AFFRICATE
    letters = [s for s in unicodedata.normalize("NFD", segment.lower()) if s in classes]
    head = letters[-1:] if has & {"prenasalised", "affricate"} else letters[:1]
    return classes[head[0]] if head else UNKNOWN


def class_scores(segments: Sequence[str]) -> Floats:
    """SCA's score for each pair of these segments: 10 within a class of consonants."""
    rows = [line.split("\t") for line in _model_file("matrix")]
    position = {row[0]: at for at, row in enumerate(rows)}
    chosen = [position[sound_class(segment)] for segment in segments]
    return np.array([row[1:] for row in rows], dtype=np.float32)[np.ix_(chosen, chosen)]


@cache
def _classes() -> dict[str, str]:
    rows = (line.split(" : ") for line in _model_file("converter"))
    return {standard(sound.strip()): name for name, sounds in rows for sound in sounds.split(", ")}


@cache
def _model_file(name: str) -> list[str]:
    path = Path(str(distribution("lingpy").locate_file(f"lingpy/data/models/sca/{name}")))
    return [line for line in path.read_text(encoding="utf-8-sig").splitlines() if line.strip()]

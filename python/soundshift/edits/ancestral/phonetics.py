"""What a linguist expects before seeing a family: which way sounds change, and which are basic.

A cost is in nats, against a sound's staying as it is. The costs are written from phonetics, in
round numbers, and each comes with its reason. Those of loss, insertion and markedness were picked
from a few such values, with ten families in view.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from soundshift.arrays import Bools, Floats
from soundshift.phonology import ipa
from soundshift.phonology.features import describe

type Sound = frozenset[str]

# Sounds that most languages have. An ancestor may have had one that no daughter keeps.
BASIC_SOUNDS = "ptkbdɡsmnŋrlwjaeiou"
# Nearly all have these. A language with b, e or o almost always has p, i or u.
_FIRST_SOUNDS = frozenset("ptkmnsjwaiu")
# A sound's neighbours. Only the one on the right is told to be a front vowel.
EDGE, CONSONANT, VOWEL, FRONT_VOWEL = range(4)
ANY_CHANGE, UNHEARD_OF = 2.0, 9.0

# Row to column. Closures weaken far more often than they tighten: lenition.
_MANNERS = ("plosive", "affricate", "fricative", "approximant", "nasal")
_MANNER_COSTS = (
    (0.0, 0.5, 1.0, 2.0, 3.0),
    (2.0, 0.0, 0.5, 2.5, 4.0),
    (3.0, 2.0, 0.0, 1.5, 4.0),
    (2.5, 2.5, 1.0, 0.0, 2.5),
    (3.0, 4.0, 3.5, 2.0, 0.0),
)
# Row to column. Velars and dentals palatalise, and any consonant may lose its place and become a
# glottal. Neither is undone, since nothing is left to say what the place was.
_PLACES = (
    {"bilabial", "labiodental"},
    {"dental", "alveolar"},
    {"postalveolar", "alveolopalatal", "palatal", "retroflex"},
    {"velar", "uvular"},
    {"pharyngeal", "glottal"},
)
_PLACE_COSTS = (
    (0.0, 3.0, 3.5, 2.5, 1.0),
    (3.5, 0.0, 0.5, 2.0, 1.0),
    (4.0, 1.0, 0.0, 2.5, 1.0),
    (3.0, 2.5, 1.0, 0.0, 0.5),
    (4.5, 4.5, 4.5, 3.5, 0.0),
)
# The cost of gaining and of losing a property. What neighbours give is easily gained; length and
# other marked contrasts are more easily lost.
_PROPERTIES = {
    "voiced": (1.0, 1.0),
    "long": (1.5, 0.5),
    "aspirated": (1.0, 0.5),
    "nasalised": (0.5, 0.5),
    "palatalised": (0.5, 1.0),
    "rounded": (1.0, 0.5),
    "diphthong": (1.0, 0.5),
    "lateral": (1.0, 0.5),
    "rhotic": (0.0, 0.5),
}
_OTHER_PROPERTY, _SMALL_STEP = 0.7, 0.5
_ON_CHART = {*ipa.PLACES, *ipa.MANNERS, *ipa.HEIGHTS, *ipa.BACKNESSES}
_IMPLIED = {"consonant", "vowel", "voiceless", "unrounded", "sibilant", "glide"}


def change_costs(sounds: Sequence[str]) -> Floats:
    """Left × right × sound × outcome. The last sound and outcome are the gap."""
    described = [describe(sound) for sound in sounds]
    costs = np.tile(_anywhere(described).astype(np.float32), (3, 4, 1, 1))
    has = partial(_having, [*described, frozenset(["gap"])])
    consonant, vowel, gap = has("consonant"), has("vowel"), has("gap")
    voicing = np.outer(has("voiceless"), has("consonant", "voiced")) * 1.0
    weakening = np.outer(has("plosive") | has("affricate"), has("fricative") | has("approximant"))
    palatal = has("affricate") | np.any([has(place) for place in _PLACES[2]], axis=0)
    palatalising = np.outer(consonant & ~palatal, palatal) * 1.0
    raising = np.outer(vowel & ~has("close"), has("close"))
    # Between vowels, consonants take on their voice and their openness.
    costs[VOWEL, VOWEL:] -= voicing - voicing.T + _SMALL_STEP * weakening
    # A front vowel draws the tongue to the palate.
    costs[:, FRONT_VOWEL] -= palatalising
    # The end of a word is spoken with least force: sounds drop, devoice and close.
    costs[:, EDGE] -= np.outer(~gap, gap) + voicing.T - voicing + _SMALL_STEP * raising
    # A consonant is heard by its release into a vowel, and is weak without one.
    costs[:, CONSONANT] -= _SMALL_STEP * np.outer(consonant, gap)
    return costs


def _anywhere(described: Sequence[Sound]) -> Floats:
    costs = np.full((len(described) + 1,) * 2, UNHEARD_OF)
    kinds = {kind: _having(described, kind) for kind in ("consonant", "vowel", "tone")}
    consonant, vowel, tone = kinds.values()
    alike = np.where(consonant[:, None], _consonant_costs(described), _vowel_costs(described))
    marks = _property_costs(described)
    costs[:-1, :-1] = np.select(
        [np.outer(tone, tone), np.outer(consonant, consonant) | np.outer(vowel, vowel)],
        [ANY_CHANGE, np.minimum(ANY_CHANGE + alike + marks, UNHEARD_OF)],
        UNHEARD_OF,
    )
    # A high vowel and its glide differ only in their place in the syllable.
    for high, glide in (("front", "palatal"), ("rounded", "labialised")):
        pairs = np.outer(_having(described, "close", high), _having(described, "glide", glide))
        costs[:-1, :-1][pairs | pairs.T] = ANY_CHANGE + 1.5
    costs[:-1, -1] = [_loss(has) for has in described]
    costs[-1, :-1] = [_insertion(has) for has in described]
    np.fill_diagonal(costs, 0)
    return costs


def markedness(sounds: Sequence[str]) -> Floats:
    """The cost of a sound in the ancestor's inventory: basic sounds are free, and marks add up."""
    plain = [describe(sound) for sound in BASIC_SOUNDS]
    distances = [min(len(describe(sound) ^ has) for has in plain) for sound in sounds]
    return _SMALL_STEP * np.minimum(distances, 4) + [s not in _FIRST_SOUNDS for s in sounds]


def _loss(has: Sound) -> float:
    """Glottals have no gesture in the mouth to lose, and glides and vowels a weak one."""
    return 2.0 if "glottal" in has else 3.0 if has & {"glide", "vowel"} else 3.5


def _insertion(has: Sound) -> float:
    """Rarer than loss. Mostly a glide or glottal parts vowels, or a vowel parts consonants."""
    if has & {"glide", "glottal"} or has >= {"mid", "central"}:
        return 4.0
    return 5.0 if "vowel" in has else 6.0


def _consonant_costs(described: Sequence[Sound]) -> Floats:
    manner = np.array([_first(has, [{name} for name in _MANNERS], 3) for has in described])
    place = np.array([_first(has, _PLACES, 1) for has in described])
    by_manner = np.array(_MANNER_COSTS)[np.ix_(manner, manner)]
    costs = by_manner + np.array(_PLACE_COSTS)[np.ix_(place, place)]
    exact = np.array([" ".join(sorted(has & _ON_CHART)) for has in described])
    return np.where((costs == 0) & (exact[:, None] != exact), _SMALL_STEP, costs)


def _vowel_costs(described: Sequence[Sound]) -> Floats:
    """Vowels move by small steps. They reduce to the centre more readily than they leave it."""
    height = np.array([_first(has, [{name} for name in ipa.HEIGHTS], 0) for has in described])
    back = np.array([_first(has, [{name} for name in ipa.BACKNESSES], 1) for has in described])
    steps = abs(height[:, None] - height) / 2 + abs(back[:, None] - back)
    reduced = (back == 1) & (height > 1) & (height < 6)
    return _SMALL_STEP * (steps + 2 * reduced[:, None] - reduced)


def _property_costs(described: Sequence[Sound]) -> Floats:
    names = sorted(frozenset().union(*described) - _ON_CHART - _IMPLIED)
    has = np.array([[name in each for name in names] for each in described], float)
    costs = [_PROPERTIES.get(name, (_OTHER_PROPERTY,) * 2) for name in names]
    gain, loss = np.reshape(costs, (-1, 2)).T
    return ((1 - has) * gain) @ has.T + (has * loss) @ (1 - has).T


def _having(described: Sequence[Sound], *names: str) -> Bools:
    return np.array([has.issuperset(names) for has in described])


def _first(has: Sound, groups: Sequence[set[str]], default: int) -> int:
    return next((k for k, group in enumerate(groups) if has & group), default)

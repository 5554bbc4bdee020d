"""What every reader produces, whatever the format of the file.

Segments have their standard spelling. `spelling` maps it to the data's own, where that differs.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

Segments = tuple[str, ...]


class Language(NamedTuple):
    id: str
    name: str
    latitude: float | None = None
    longitude: float | None = None


class Dropped(NamedTuple):
    """An input row that the model does not see: a row of `dropped.csv`."""

    word_id: str
    language: str
    etymon: str
    reflex: str
    reason: str
    where: str = ""


class Alignment(NamedTuple):
    """Two forms of equal length, with `-` for a gap."""

    etymon: Segments
    reflex: Segments


class Pair(NamedTuple):
    word_id: str
    language: str
    etymon: Segments
    reflex: Segments
    supplied: Alignment | None = None


@dataclass(frozen=True)
class Corpus:
    """Etyma with their reflexes, in input order: the input of the admixture models."""

    name: str
    pairs: tuple[Pair, ...]
    languages: Mapping[str, Language]
    dropped: tuple[Dropped, ...] = ()
    hashes: Mapping[str, str] = field(default_factory=dict)
    spelling: Mapping[str, str] = field(default_factory=dict)


class CognateSet(NamedTuple):
    """At most one form per language. `wanted` names the languages whose cell holds `?`."""

    id: str
    forms: Mapping[str, Segments]
    wanted: tuple[str, ...] = ()


@dataclass(frozen=True)
class Family:
    """Cognate sets, in input order: the input of the edit model."""

    name: str
    sets: tuple[CognateSet, ...]
    languages: Mapping[str, Language]
    dropped: tuple[Dropped, ...] = ()
    hashes: Mapping[str, str] = field(default_factory=dict)
    spelling: Mapping[str, str] = field(default_factory=dict)

"""The rows of a `WordTable` and of its views. Segments have their standard spelling."""

from collections.abc import Mapping
from typing import NamedTuple

from soundshift.phonology.segments import Segments as Segments


class Language(NamedTuple):
    id: str
    name: str
    latitude: float | None = None
    longitude: float | None = None
    glottocode: str = ""

    @property
    def label(self) -> str:
        """What messages call it: its ID, unless that is a bare number."""
        return self.id if any(map(str.isalpha, self.id)) else self.name


class Dropped(NamedTuple):
    """An input row that the model does not see: a row of `dropped.csv`."""

    word_id: str
    language: str
    etymon: str
    reflex: str
    reason: str
    where: str = ""


class Word(NamedTuple):
    """A word of one language. Its `cognate_set` is the identity of its etymon."""

    id: str
    language: str
    segments: Segments  # none, if it is to be predicted
    cognate_set: str = ""
    concept: str = ""
    loan: bool = False  # as the data marks it
    doubtful: bool = False  # whether it belongs to its set
    aligned: Segments = ()  # its row of a supplied alignment; columns in ( ) are left out
    where: str = ""
    etymon: Segments = ()
    aligned_etymon: Segments = ()
    reconstructed: bool = False  # whether the etymon is our own guess

    def dropped(self, reason: str) -> Dropped:
        forms = " ".join(self.etymon), " ".join(self.segments) or "?"
        return Dropped(self.id, self.language, *forms, reason, self.where)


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
    etymon_id: str = ""
    loan: bool = False
    reconstructed: bool = False


class CognateSet(NamedTuple):
    """At most one form per language. `wanted` names the languages whose cell holds `?`."""

    id: str
    forms: Mapping[str, Segments]
    wanted: tuple[str, ...] = ()

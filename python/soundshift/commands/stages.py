"""The way from whatever the user has to what a command needs."""

from collections.abc import Mapping
from typing import Any

from soundshift import dialects, inputs

_READING = ("column", "only", "profile", "languages", "ancestor")


def words(data: inputs.Data, options: Mapping[str, Any], family: bool = False) -> inputs.WordTable:
    """The data as it is. With `family`, `example` is the simulated family, not the dialects."""
    return inputs.read_words(data, family=family, **{name: options.get(name) for name in _READING})


def sets(data: inputs.Data, options: Mapping[str, Any]) -> inputs.WordTable:
    """Cognate sets, each with at most one word of a language."""
    return words(data, options, family=True).in_sets()


def pairs(data: inputs.Data, options: Mapping[str, Any]) -> inputs.WordTable:
    """Words with their etyma."""
    return words(data, options).with_etyma(options.get("ancestor"))


def selection(options: Mapping[str, Any]) -> dialects.Selection:
    return dialects.Selection(**{name: options[name] for name in options.keys() - _READING})


def changes(data: inputs.Data, options: Mapping[str, Any]) -> dialects.Prepared:
    """Words as bags of sound changes."""
    prepared = selection(options).apply(pairs(data, options))
    inputs.announce_dropped(prepared.dropped)
    prepared.require_words()
    return prepared

"""The way from whatever the user has to what a command needs."""

from collections.abc import Mapping
from typing import Any

from soundshift import dialects, inputs

_READING = ("column", "only", "profile", "languages", "ancestor")


def words(data: inputs.Data, options: Mapping[str, Any], **how: bool) -> inputs.WordTable:
    """The data as it is. `how` is as for `read_words`."""
    return inputs.read_words(data, **{name: options.get(name) for name in _READING}, **how)


def sets(data: inputs.Data, options: Mapping[str, Any]) -> inputs.WordTable:
    """Cognate sets, each with at most one word of a language."""
    return words(data, options, family=True).in_sets()


def pairs(data: inputs.Data, options: Mapping[str, Any]) -> inputs.WordTable:
    """Words with their etyma."""
    return paired(words(data, options), options)


def paired(table: inputs.WordTable, options: Mapping[str, Any]) -> inputs.WordTable:
    return table.with_etyma(options.get("ancestor"))


def selection(options: Mapping[str, Any]) -> dialects.Selection:
    return dialects.Selection(**{name: options[name] for name in options.keys() - _READING})


def changes(data: inputs.Data, options: Mapping[str, Any]) -> dialects.Prepared:
    """Words as bags of sound changes."""
    prepared = selection(options).apply(pairs(data, options))
    inputs.announce_dropped(prepared.dropped)
    prepared.require_words()
    return prepared

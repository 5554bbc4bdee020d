"""The way from whatever the user has to what a command needs: sets, etyma, changes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from soundshift import comparative, dialects, edits, inputs, storage
from soundshift.errors import InputError
from soundshift.progress import say

_READING = ("column", "only", "profile", "languages", "ancestor")

type Options = Mapping[str, Any]


def words(data: inputs.Data, options: Options, **how: bool) -> inputs.WordTable:
    """The data as it is. `how` is as for `read_words`."""
    given: dict[str, Any] = {name: options.get(name) for name in _READING} | how
    return inputs.read_words(data, **given)


def sets(data: inputs.Data, options: Options) -> inputs.WordTable:
    """Cognate sets, each with at most one word of a language."""
    return _with_sets(words(data, options, family=True)).in_sets()


def attested_pairs(data: inputs.Data, options: Options) -> inputs.WordTable:
    """The words whose etyma the data gives."""
    return _with_sets(words(data, options)).with_etyma(options.get("ancestor"))


def pairs(data: inputs.Data, options: Options) -> inputs.WordTable:
    """Words with their etyma, which are reconstructed where the data has none."""
    return paired(words(data, options), options)


def paired(table: inputs.WordTable, options: Options) -> inputs.WordTable:
    ancestor = options.get("ancestor")
    if ancestor and not table.has_etyma:
        ancestor = table.language_named(ancestor)
    table = _with_sets(table)
    if table.has_etyma or options.get("etyma") == "attested":
        return table.with_etyma(ancestor)
    if not (lacking := _sets_without_etyma(table, ancestor)) and ancestor:
        return table.with_etyma(ancestor)
    try:
        found = edits.find_etyma(table.in_sets(), ancestor)
    except InputError as refusal:
        if not ancestor:
            raise
        say(f"{refusal} So only the etyma that it has are used.")
        return table.with_etyma(ancestor)
    guessed = {name: form for name, form in found.forms.items() if name in lacking and form}
    if guessed:
        whose = table.label(found.ancestor) if found.ancestor in table.languages else ""
        say(
            f"Reconstructed {len(guessed):,} etyma that {whose} lacks. --etyma attested omits them."
            if whose
            else f"Reconstructed the etyma of {len(guessed):,} cognate sets, since no language is "
            "named as the --ancestor."
        )
        table = _noted(table, "etyma", "reconstructed", {"wordlist.tsv": found.wordlist})
    return table.with_etyma(found.ancestor, guessed)


def selection(options: Options) -> dialects.Selection:
    own = options.keys() - {*_READING, "etyma"}
    return dialects.Selection(**{name: options[name] for name in own})


def changes(data: inputs.Data, options: Options) -> dialects.Prepared:
    """Words as bags of sound changes."""
    prepared = selection(options).apply(pairs(data, options))
    inputs.announce_dropped(prepared.dropped)
    prepared.require_words()
    return prepared


@contextmanager
def saved_with(table: inputs.WordTable, folder: Path | None, command: str) -> Iterator[None]:
    """What was found for `table` joins the results that the enclosed work leaves in `folder`."""
    storage.reserve(folder, command, table.inferred)
    yield
    if folder and table.inferred:
        storage.add_tables(folder, table.inferred)
        files = " or ".join(str(folder / name) for name in table.inferred)
        say(f"To correct what was inferred, edit {files} and give it as DATA.")


def _with_sets(table: inputs.WordTable) -> inputs.WordTable:
    if table.has_sets:
        return table
    judgement = comparative.judge(table)
    sizes = Counter(word.cognate_set for word in judgement.table.words)
    shared = sum(size > 1 for size in sizes.values())
    say(f"{table.name} has no cognate sets, so they were looked for: {shared:,} were found.")
    files = {"cognates.csv": comparative.Cognates.of(judgement).table}
    return _noted(judgement.table, "cognates", "found", files)


def _sets_without_etyma(table: inputs.WordTable, ancestor: str | None) -> set[str]:
    """Those with words in two languages or more. One word alone would be its own etymon."""
    usable = (w for w in table.words if w.segments and w.cognate_set and not w.doubtful)
    members = {(w.cognate_set, w.language) for w in usable if not w.loan}
    sizes = Counter(name for name, _ in members)
    return {name for name, size in sizes.items() if size > 1 and (name, ancestor) not in members}


def _noted(
    table: inputs.WordTable, stage: str, how: str, files: Mapping[str, storage.Table]
) -> inputs.WordTable:
    options, inferred = {**table.options, stage: how}, {**table.inferred, **files}
    return replace(table, options=options, inferred=inferred)

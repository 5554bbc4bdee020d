"""The two jobs of `soundshift laws`, over all the languages of a table."""

from collections import defaultdict
from pathlib import Path

from soundshift.comparative.laws.law import sounds_in
from soundshift.comparative.laws.lawfile import read_laws
from soundshift.comparative.laws.saved import Laws
from soundshift.comparative.laws.tables import History, results
from soundshift.errors import InputError
from soundshift.inputs.languages import find_language, listing
from soundshift.inputs.records import Word
from soundshift.inputs.words import WordTable
from soundshift.progress import say, step
from soundshift.storage.drafts import file_hash


def found_laws(table: WordTable, most: int | None) -> Laws:
    # `--apply` must not wait for Numba.
    from soundshift.comparative.laws.batches import found_histories

    return results(table, found_histories(_by_language(table), most), table.details(most=most))


def applied_laws(table: WordTable, path: Path) -> Laws:
    """Etyma that have no reflexes, and no language of their own, go through each section."""
    known = {sound for word in table.words for sound in (*word.etymon, *word.segments)}
    file, words = read_laws(path, known), _by_language(table)
    if not file.common and not file.by_language:
        raise InputError(f"{path} holds no laws. A law is a line such as: k > ʃ / _ a")
    if not table.has_etyma or list(words) == [""]:
        etyma = [w._replace(etymon=w.etymon or w.segments, segments=()) for w in table.words]
        own = file.by_language or {"": []}
        words = dict.fromkeys(own, etyma)
    else:
        own, absent = defaultdict(list), []
        for name, laws in file.by_language.items():
            named = find_language(name, table.languages.values())
            if named and named.id in words:
                own[named.id] += laws
            else:
                absent.append(name)
        if absent and not own:
            raise InputError(
                f"{path} has laws for {listing(absent)}, but the languages of {table.name} are "
                f"{listing(map(table.label, words), 30)}."
            )
        if absent:
            say(f"{table.name} has no words of {listing(absent)}, so their laws are not run.")
        if not file.common:
            table = table.only(own, f"{path.name} has no laws for its language")
            words = _by_language(table)
    lists = {language: [*file.common, *own.get(language, [])] for language in words}
    for laws in lists.values():
        known.update(str(sound) for law in laws for _, outcome in law.changes for sound in outcome)
    if unknown := {s for laws in lists.values() for law in laws for s in sounds_in(law)} - known:
        say(f"{path.name} names sounds that no word has or gets: {listing(sorted(unknown))}.")
    histories = []
    with step("Deriving", len(words)) as progress:
        for language, laws in lists.items():
            histories.append(History.of(language, words[language], laws, None))
            progress.advance()
    details = table.details(apply=str(path))
    details["inputs"]["laws"] = file_hash(path)
    return results(table, histories, details)


def _by_language(table: WordTable) -> dict[str, list[Word]]:
    words = defaultdict(list)
    for word in table.words:
        words[word.language].append(word)
    return dict(words)

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from soundshift.inputs.forms import LATER_VARIANT, WANTED, Form
from soundshift.inputs.records import Dropped, Language, Segments, Word
from soundshift.inputs.words import WordTable
from soundshift.progress import say

_PLACEHOLDERS = {"0", "na", "n/a", "#n/a", "nan", "null", "none"}


class Entry(NamedTuple):
    """A row of a word list, or a cell of a wide table. It joins the first of its `sets`."""

    id: str
    language: str
    form: Form
    sets: Sequence[str]
    where: str
    concept: str = ""
    aligned: Segments = ()

    def dropped(self, cause: str) -> Dropped:
        return Dropped(self.id, self.language, "", self.form.text, cause, self.where)


def assemble(name: str, entries: Sequence[Entry], languages: Mapping[str, Language]) -> WordTable:
    words, dropped = [], []
    for cognate_set, entry in zip(_set_names(name, entries), entries, strict=True):
        if not entry.language:
            dropped.append(entry.dropped("the language is missing"))
        elif entry.form.fault and entry.form.text != WANTED:
            dropped.append(entry.dropped(f"the form {entry.form.fault}"))
        else:
            head = entry.id, entry.language, entry.form.segments, cognate_set, entry.concept
            words.append(Word(*head, aligned=entry.aligned, where=entry.where))
            if entry.form.variants:
                unused = entry.dropped(LATER_VARIANT)
                others = ", ".join(entry.form.variants)
                dropped.append(unused._replace(word_id=f"{entry.id}~", reflex=others))
            for other in entry.sets[1:]:
                unused = entry.dropped("a form in several cognate sets is used only in the first")
                dropped.append(unused._replace(word_id=f"{entry.id}~{other}"))
    return WordTable(name, words, languages, dropped)


def _set_names(source: str, entries: Sequence[Entry]) -> list[str]:
    """Each entry's set. Some lists number each concept's sets anew, or write 0 for none."""
    names = [entry.sets[0] if entry.sets else "" for entry in entries]
    concepts: dict[tuple[str, str], set[str]] = defaultdict(set)
    for name, entry in zip(names, entries, strict=True):
        concepts[name, entry.language].add(entry.concept or entry.id)
    crowded = {name for (name, _), found in concepts.items() if len(found) > 2}
    names = ["" if name in crowded and name.lower() in _PLACEHOLDERS else name for name in names]
    clashes = [
        len(concepts[name, entry.language]) > 2
        for name, entry in zip(names, entries, strict=True)
        if name and entry.concept
    ]
    if 2 * sum(clashes) <= len(clashes):
        return names
    say(f"{source} uses the same cognate IDs for many concepts: each concept's are its own.")
    return [name and f"{e.concept}-{name}" for name, e in zip(names, entries, strict=True)]

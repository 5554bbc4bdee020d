"""Forms grouped in cognate sets, and their two views: pairs with an ancestor, or whole sets."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from soundshift.errors import InputError
from soundshift.inputs.forms import LATER_VARIANT, WANTED, Form, supplied_alignment
from soundshift.inputs.places import find_language, listing
from soundshift.inputs.profiles import Profile
from soundshift.inputs.records import CognateSet, Corpus, Dropped, Family, Language, Pair
from soundshift.inputs.sheets import label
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
    aligned: str = ""

    def dropped(self, cause: str) -> Dropped:
        return Dropped(self.id, self.language, "", self.form.text, cause, self.where)


@dataclass(frozen=True)
class Cognates:
    name: str
    entries: Sequence[Entry]
    languages: Mapping[str, Language]
    hashes: Mapping[str, str] = field(default_factory=dict)

    def corpus(self, ancestor: str | None, profile: Profile | None) -> Corpus:
        """Each form, paired with the ancestor's first form in its set."""
        ancestor = self._ancestor(ancestor)
        usable, dropped = self._usable(wanted=False)
        etyma: dict[str, Entry] = {}
        for cognate_set, entry in usable:
            if entry.language == ancestor:
                etyma.setdefault(cognate_set, entry)
        continued = {cognate_set for cognate_set, entry in usable if entry.language != ancestor}
        pairs = []
        for cognate_set, entry in usable:
            etymon = etyma.get(cognate_set)
            if etymon is None:
                dropped.append(entry.dropped(f"its cognate set has no form in {ancestor}"))
            elif entry.language != ancestor:
                pairs.append(_pair(etymon, entry, profile))
            elif entry is not etymon:
                dropped.append(_as_etymon(entry, "its cognate set already has a proto-form"))
            elif cognate_set not in continued:
                dropped.append(_as_etymon(entry, "the proto-form has no reflex"))
        languages = {code: place for code, place in self.languages.items() if code != ancestor}
        return Corpus(self.name, tuple(pairs), languages, tuple(dropped), self.hashes)

    def family(self) -> Family:
        """The sets, each with the first form of each language."""
        usable, dropped = self._usable(wanted=True)
        members: dict[str, dict[str, Form]] = defaultdict(dict)
        for cognate_set, entry in usable:
            forms = members[cognate_set]
            if entry.language not in forms or forms[entry.language].fault:
                forms[entry.language] = entry.form
            else:
                dropped.append(entry.dropped("its language already has a form in this set"))
        sets = tuple(
            CognateSet(
                cognate_set,
                {language: form.segments for language, form in forms.items() if not form.fault},
                tuple(language for language, form in forms.items() if form.fault),
            )
            for cognate_set, forms in members.items()
        )
        return Family(self.name, sets, self.languages, tuple(dropped), self.hashes)

    def _ancestor(self, wanted: str | None) -> str:
        found = find_language(label(wanted), self.languages.values()) if wanted else None
        if found:
            return found.id
        proto_first = sorted(self.languages, key=lambda code: "proto" not in code.casefold())
        problem = f"has no language {wanted}" if wanted else "comes as cognate sets"
        raise InputError(
            f"{self.name} {problem}. Name the language of the etyma with --ancestor, "
            f"from: {listing(proto_first, 60)}."
        )

    def _usable(self, wanted: bool) -> tuple[list[tuple[str, Entry]], list[Dropped]]:
        """The entries that have a language, a form and a set, each with that set; and the rest."""
        usable, dropped = [], []
        for cognate_set, entry in zip(self._set_names(), self.entries, strict=True):
            if not entry.language:
                dropped.append(entry.dropped("the language is missing"))
            elif entry.form.fault and not (wanted and entry.form.text == WANTED):
                dropped.append(entry.dropped(f"the form {entry.form.fault}"))
            elif not cognate_set:
                dropped.append(entry.dropped("the form is in no cognate set"))
            else:
                usable.append((cognate_set, entry))
                dropped += _unused_parts(entry)
        return usable, dropped

    def _set_names(self) -> list[str]:
        """Each entry's set. Some lists number each concept's sets anew, or write 0 for none."""
        names = [entry.sets[0] if entry.sets else "" for entry in self.entries]
        concepts: dict[tuple[str, str], set[str]] = defaultdict(set)
        for name, entry in zip(names, self.entries, strict=True):
            concepts[name, entry.language].add(entry.concept or entry.id)
        crowded = {name for (name, _), found in concepts.items() if len(found) > 2}
        names = [
            "" if name in crowded and name.lower() in _PLACEHOLDERS else name for name in names
        ]
        clashes = [
            len(concepts[name, entry.language]) > 2
            for name, entry in zip(names, self.entries, strict=True)
            if name and entry.concept
        ]
        if 2 * sum(clashes) <= len(clashes):
            return names
        say(f"{self.name} uses the same cognate IDs for many concepts: each concept's are its own.")
        return [name and f"{e.concept}-{name}" for name, e in zip(names, self.entries, strict=True)]


def _pair(etymon: Entry, reflex: Entry, profile: Profile | None) -> Pair:
    forms = etymon.form.segments, reflex.form.segments
    aligned = etymon.aligned, reflex.aligned
    supplied = supplied_alignment(aligned, forms, profile) if all(aligned) else None
    return Pair(reflex.id, reflex.language, *forms, supplied)


def _as_etymon(entry: Entry, cause: str) -> Dropped:
    return entry.dropped(cause)._replace(etymon=entry.form.text, reflex="")


def _unused_parts(entry: Entry) -> Iterator[Dropped]:
    if entry.form.variants:
        unused = entry.dropped(LATER_VARIANT)
        yield unused._replace(word_id=f"{entry.id}~", reflex=", ".join(entry.form.variants))
    for other in entry.sets[1:]:
        unused = entry.dropped("a form in several cognate sets is used only in the first")
        yield unused._replace(word_id=f"{entry.id}~{other}")

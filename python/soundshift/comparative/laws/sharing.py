"""Laws that several languages have, which are the evidence for a subgroup."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress, count
from operator import ne

from soundshift.comparative.laws.applying import Applier
from soundshift.comparative.laws.law import Change, Condition, Law
from soundshift.phonology.natural import NaturalClass, moved_into
from soundshift.phonology.segments import Segments

_ETYMA_COMPARED = 1500
_SAME_REACH = 0.75  # Of the etyma that either of two laws would change, the share that both would.


def shared_laws(
    laws: Mapping[str, Sequence[Law]], etyma: Sequence[Segments]
) -> list[tuple[Law, tuple[str, ...]]]:
    """Each with its languages, the most widely shared first.

    Laws are compared change by change, as one language may voice `p t k` and another only `t k`.
    Conditions are compared by the etyma that meet them, as one can be worded in many ways.
    """
    applier = Applier()
    sample = etyma[:: len(etyma) // _ETYMA_COMPARED + 1]
    forms, sounds = list(map(applier.encode, sample)), sorted({s for e in sample for s in e})
    stated: dict[Change, dict[Law, list[str]]] = defaultdict(lambda: defaultdict(list))
    for language, own in laws.items():
        for law in own:
            for change in _single_changes(law, sounds):
                stated[change][law._replace(changes=(change,))].append(language)

    together: dict[tuple[tuple[Condition, ...], bool, tuple[str, ...]], list[Change]] = defaultdict(
        list
    )
    for change, statements in stated.items():
        if len({language for each in statements.values() for language in each}) < 2:
            continue
        alike: list[tuple[Law, set[int], set[str]]] = []
        for law in sorted(statements, key=lambda law: (-len(statements[law]), len(repr(law)))):
            after = applier.apply(law, forms) if len(statements) > 1 else forms
            reach = set(compress(count(), map(ne, forms, after, strict=True)))
            for first, reached, languages in alike:
                same_reach = len(reach & reached) > _SAME_REACH * len(reach | reached)
                if same_reach and first.sometimes == law.sometimes:
                    languages.update(statements[law])
                    break
            else:
                alike.append((law, reach, set(statements[law])))
        for law, _, languages in alike:
            if len(languages) > 1:
                members = tuple(language for language in laws if language in languages)
                together[law.conditions, law.sometimes, members].append(change)
    return sorted(_regrouped(together, laws), key=lambda each: (-len(each[1]), each[1]))


def _regrouped(
    together: Mapping[tuple[tuple[Condition, ...], bool, tuple[str, ...]], list[Change]],
    laws: Mapping[str, Sequence[Law]],
) -> Iterable[tuple[Law, tuple[str, ...]]]:
    """Changes are one law again if the first of their languages has them in one."""
    for (conditions, sometimes, members), changes in together.items():
        sounds, left = [str(sound) for change in changes for sound in change.source], changes
        for law in laws[members[0]]:
            if both := [change for change in _single_changes(law, sounds) if change in left]:
                left = [change for change in left if change not in both]
                yield Law(tuple(dict.fromkeys(both)), conditions, sometimes), members


def _single_changes(law: Law, sounds: Sequence[str]) -> Iterable[Change]:
    for source, outcome in law.changes:
        if len(source) != 1 or not isinstance(source[0], NaturalClass):
            yield Change(source, outcome)
            continue
        for sound in filter(source[0].has, sounds):
            made = tuple(
                moved_into(s, sound) if isinstance(s, NaturalClass) else s for s in outcome
            )
            if made != (sound,):
                yield Change((sound,), made)

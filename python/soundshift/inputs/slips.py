"""Names that a list spells in two ways: `Ava`, `AVA` and `Ava.` are one language."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from soundshift.inputs.languages import listing
from soundshift.progress import say


def without_slips(names: list[str], slots: Sequence[Hashable], kind: str) -> list[str]:
    """The names, each in its usual spelling.

    Two names that mostly fill the same `slots` are no slip, as sites `Ab` and `AB` that both have
    a word for each concept.
    """
    spellings: dict[str, list[str]] = defaultdict(list)
    for name, _ in Counter(names).most_common():
        spellings[name.casefold().replace("_", " ").rstrip(".")].append(name)
    usual = {other: first for first, *others in spellings.values() for other in others}
    filled: dict[str, set[Hashable]] = {name: set() for pair in usual.items() for name in pair}
    for name, slot in zip(names, slots, strict=True) if usual else ():
        if name in filled:
            filled[name].add(slot)
    slips = {
        other: first
        for other, first in usual.items()
        if len(filled[other] & filled[first]) < max(2, len(filled[other]) / 2)
    }
    if slips:
        say(f"Read as one {kind}: {listing(f'{other} as {slips[other]}' for other in slips)}.")
    return [slips.get(name, name) for name in names] if slips else names

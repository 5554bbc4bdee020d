"""Simulated families, with their truth. `python -m soundshift.edits.simulation` makes the example.

The simulator shares no code with the model. Each branch applies a few sound laws, nearly without
exception, and now and then a sporadic change.
"""

from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import NamedTuple

import pandas as pd

from soundshift.inputs.records import Segments
from soundshift.inputs.tree import Tree
from soundshift.inputs.trees import parse_tree
from soundshift.locations import DATA_DIR
from soundshift.phonology.features import is_vowel
from soundshift.phonology.notation import rule
from soundshift.phonology.segments import BOUNDARY, NULL
from soundshift.storage.tables import write_table

EXAMPLE_TREE = "(((Aruna,Belim)Coast,Kesh)West,((Doran,Elvi)Hills,Fanu)East)Proto;"
ONSETS, VOWELS, CODAS = "ptkbdmnslrwh", "aeiou", "mnsr"
REGULARITY = 0.95
SPORADIC = 0.01


class Law(NamedTuple):
    left: str
    source: str
    right: str
    outcome: str


# Left, source, right and outcome, with `.` for any neighbour.
_CATALOGUE = """
    V p V b; V t V d; V k V ɣ; V b V v; V d V ð; V s V z; V l V r; V n V ∅; V h V ∅; V w V ∅;
    . m # ∅; . n # ŋ; . s # h; . r # ∅; . e # i; . o # u; . a # ə; . i # ∅; . u # o; . e # ∅;
    # p . f; # w . v; # h . ∅; # s . h; # k . x; # r . l; # d . t; # b . p; # l . j; # t . θ;
    . k V[front] tʃ; . t V[front] ts; . s V[front] ʃ; . n V[front] ɲ; . l V[front] ʎ;
    . a . ɑ; . u . y; . o . ɔ; . e . ɛ; . i . ɪ; . r . ʁ; . w . b; . s C ∅; . r C l
"""
LAWS = [Law(*(part.strip(".") for part in law.split())) for law in _CATALOGUE.split(";")]


@dataclass(frozen=True, eq=False)
class SimulatedFamily:
    """`wordlist` is what a linguist would have. The rest is the truth behind it."""

    wordlist: pd.DataFrame
    tree: Tree
    true_forms: pd.DataFrame
    true_rules: pd.DataFrame

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.wordlist.to_csv(folder / "wordlist.tsv", sep="\t", index=False, lineterminator="\n")
        (folder / "true_tree.nwk").write_text(f"{self.tree.newick()}\n", encoding="utf-8")
        write_table(self.true_forms, folder / "true_forms.csv")
        write_table(self.true_rules, folder / "true_rules.csv")


def simulate(
    tree: str | int = EXAMPLE_TREE,
    sets: int = 300,
    *,
    laws: int = 3,
    known_roots: float = 0.0,
    missing: float = 0.1,
    seed: int = 0,
) -> SimulatedFamily:
    """A family on a Newick tree, or on a random one with that many leaves.

    `known_roots` is the share of the root's words that are attested, and `missing` that of the
    leaves' words that are not.
    """
    random = Random(seed)
    family = parse_tree(tree if isinstance(tree, str) else _random_tree(tree, random))
    words = {family.root: [_root_word(random) for _ in range(sets)]}
    rules = []
    for child, index in zip(family.names[1:], family.parents[1:], strict=True):
        parent = family.names[index]
        chosen = _choose_laws(words[parent], laws, random)
        words[child] = [_evolve(word, chosen, random) for word in words[parent]]
        rules += [(parent, child, *law, rule(*law)) for law in chosen]
    forms = [(k + 1, name, " ".join(words[name][k])) for k in range(sets) for name in family.names]
    shown = {family.root: known_roots, **dict.fromkeys(family.leaves, 1 - missing)}
    rows = [(name, k, form, k) for k, name, form in forms if random.random() < shown.get(name, 0)]
    wordlist = pd.DataFrame(rows, columns=["DOCULECT", "CONCEPT", "TOKENS", "COGID"])
    wordlist.insert(0, "ID", wordlist.index + 1)
    return SimulatedFamily(
        wordlist,
        family,
        pd.DataFrame(forms, columns=["cognate_set", "language", "segments"]),
        pd.DataFrame(rules, columns=["parent", "child", *Law._fields, "rule"]),
    )


def example() -> SimulatedFamily:
    return simulate(known_roots=0.5)


def _random_tree(leaves: int, random: Random) -> str:
    parts = [f"L{number + 1}" for number in range(leaves)]
    while len(parts) > 1:
        random.shuffle(parts)
        parts.append(f"({parts.pop()},{parts.pop()})")
    return f"{parts[0]}Proto;"


def _root_word(random: Random) -> Segments:
    word = []
    for _ in range(random.choice([2, 2, 3])):
        word += [random.choice(ONSETS), random.choice(VOWELS)]
        if random.random() < 0.3:
            word.append(random.choice(CODAS))
    return tuple(word)


def _choose_laws(words: list[Segments], count: int, random: Random) -> list[Law]:
    """Laws with different sources, each of which applies to one word in twenty or more."""
    chosen: dict[str, Law] = {}
    for law in random.sample(LAWS, len(LAWS)):
        hits = sum(any(_applies(law, word, i) for i in range(len(word))) for word in words)
        if len(chosen) < count and hits >= len(words) / 20:
            chosen.setdefault(law.source, law)
    return list(chosen.values())


def _evolve(word: Segments, laws: list[Law], random: Random) -> Segments:
    sounds = list(word)
    for i, sound in enumerate(word):
        for law in laws:
            if _applies(law, word, i) and random.random() < REGULARITY:
                sounds[i] = law.outcome
        if random.random() < SPORADIC:
            sounds[i] = random.choice(VOWELS if is_vowel(sound) else ONSETS)
    return tuple(sound for sound in sounds if sound != NULL) or word


def _applies(law: Law, word: Segments, i: int) -> bool:
    if word[i] != law.source:
        return False
    padded = (BOUNDARY, *word, BOUNDARY)
    return law.left in _contexts(padded[i]) and law.right in _contexts(padded[i + 2])


def _contexts(sound: str) -> tuple[str, ...]:
    if sound == BOUNDARY:
        return ("", BOUNDARY)
    if not is_vowel(sound):
        return ("", "C")
    return ("", "V", "V[front]") if sound in "iɪyeɛ" else ("", "V")


if __name__ == "__main__":
    example().write(DATA_DIR / "example-family")

"""The simulator. With its defaults it makes the bundled example."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from pathlib import Path

import numpy as np
import pandas as pd

from soundshift.arrays import Floats
from soundshift.dialects.simulation.etyma import invent_etyma
from soundshift.dialects.simulation.geography import donor_probabilities, place_dialects
from soundshift.dialects.simulation.laws import Law, deal_laws, regular_outcomes, with_slip
from soundshift.errors import InputError
from soundshift.inputs.records import Segments
from soundshift.phonology.segments import NULL
from soundshift.storage.tables import write_table

SHARE_OF_ETYMA_ATTESTED = 0.85


@dataclass(frozen=True, eq=False)
class Simulation:
    """A corpus (`pairs`, `languages`) and its truth; `data/example/README.md` lists the columns."""

    pairs: pd.DataFrame
    languages: pd.DataFrame
    true_theta: pd.DataFrame
    true_words: pd.DataFrame
    true_laws: pd.DataFrame

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name, table in vars(self).items():
            write_table(table, folder / f"{name}.csv")


def simulate(
    words: int = 3600,
    languages: int = 20,
    groups: int = 4,
    *,
    borrowing: float = 0.12,
    irregularity: float = 0.02,
    skew: float = 2.5,
    seed: int = 1,
) -> Simulation:
    """Simulate dialects that inherit words by their group's laws and borrow across groups.

    `borrowing` is about the share of loans, and `irregularity` that of words with one sporadic
    change. A lower `skew` evens out the sounds' frequencies, which gives more distinct changes.
    """
    if not 2 <= groups <= languages:
        raise InputError("A simulation needs at least two groups, and a language for each.")
    for_map, for_laws, for_etyma, random = np.random.default_rng(seed).spawn(4)
    dialects = place_dialects(languages, groups, for_map)
    laws = deal_laws(groups, for_laws)
    etyma = invent_etyma(ceil(words / languages / SHARE_OF_ETYMA_ATTESTED), skew, for_etyma)
    names, group = dialects["language"].to_numpy(), dialects["group"].to_numpy()
    donors = donor_probabilities(dialects[["latitude", "longitude"]].to_numpy(), group, borrowing)

    attested = np.sort(random.choice(languages * len(etyma), words, replace=False))
    language, etymon = np.divmod(attested, len(etyma))
    sizes = np.bincount(language, minlength=languages)
    donor = np.concatenate(
        [random.choice(languages, size, p=row) for size, row in zip(sizes, donors, strict=True)]
    )
    regular = [[regular_outcomes(word, own) for word in etyma] for own in laws]
    outcomes = [regular[source][word] for source, word in zip(group[donor], etymon, strict=True)]
    for at in np.flatnonzero(random.random(words) < irregularity):
        outcomes[at] = with_slip(etyma[etymon[at]], outcomes[at], random)

    reflex = _spelled(outcomes)
    regular_reflex = np.array([_spelled(forms) for forms in regular])
    true_words = {
        "word_id": np.arange(words) + 1,
        "component": group[donor] + 1,
        "loan": donor != language,
        "donor": np.where(donor != language, names[donor], ""),
        "irregular": reflex != regular_reflex[group[donor], etymon],
        "as_inherited": reflex == regular_reflex[group[language], etymon],
    }
    pairs = {"language": names[language], "etymon": _spelled(etyma)[etymon], "reflex": reflex}
    return Simulation(
        pd.DataFrame(pairs),
        dialects.drop(columns="group"),
        _theta_table(names, donors @ np.eye(groups)[group]),
        pd.DataFrame(true_words),
        _law_table(laws),
    )


def _spelled(forms: Sequence[Segments]) -> np.ndarray:
    spellings = {form: " ".join(sound for sound in form if sound != NULL) for form in set(forms)}
    return np.array([spellings[form] for form in forms], dtype=object)


def _theta_table(names: np.ndarray, theta: Floats) -> pd.DataFrame:
    language, component = np.indices(theta.shape).reshape(2, -1)
    return pd.DataFrame(
        {"language": names[language], "component": component + 1, "share": theta.ravel().round(5)}
    )


def _law_table(laws: Sequence[Sequence[Law]]) -> pd.DataFrame:
    rows = [
        (group, source, outcome, law.environment)
        for group, own in enumerate(laws, start=1)
        for law in own
        for source, outcome in law.outcomes.items()
    ]
    return pd.DataFrame(rows, columns=["component", "source", "outcome", "environment"])

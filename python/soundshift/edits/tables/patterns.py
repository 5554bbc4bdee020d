"""`correspondences.csv` and `irregular.csv`."""

import numpy as np
import pandas as pd

from soundshift.comparative.correspondences import find_patterns
from soundshift.edits.study import Study
from soundshift.phonology.segments import NULL

EXAMPLES = 3


def pattern_tables(study: Study) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Both rest on attested words alone."""
    history, names, owner = study.history, study.tree.names[1:], study.history.columns.owner
    attested = (study.model.aligned.attested & study.model.learned_from[:, None])[owner, 1:]
    protos = history.columns.sounds[:, 0] % history.gap  # What was added corresponds to nothing.
    reflexes = np.where(attested, history.columns.sounds[:, 1:], -1)
    sounds = [*study.spelled(history.alphabet.sounds).split(), NULL]
    regular, irregular = [], []

    def word(column: int, language: int) -> tuple[str, str, str]:
        each = study.sets[owner[column]]
        return each.id, names[language], study.spelled(each.forms[names[language]])

    for number, (proto, expected, columns) in enumerate(find_patterns(protos, reflexes), start=1):
        for language in np.flatnonzero(expected > 0).tolist():
            own, reflex = reflexes[columns, language], sounds[expected[language]]
            if len(showing := columns[own == expected[language]]):
                forms = dict.fromkeys(word(column, language)[2] for column in showing[:EXAMPLES])
                row = names[language], reflex, len(showing), "; ".join(forms)
                regular.append((number, sounds[proto], *row))
            for column in columns[(own > 0) & (own != expected[language])]:
                found = sounds[reflexes[column, language]]
                irregular.append(
                    (owner[column], *word(column, language), number, sounds[proto], reflex, found)
                )
    breaks = ["cognate_set", "language", "segments", "pattern", "proto", "expected", "found"]
    return (
        pd.DataFrame(
            regular, columns=["pattern", "proto", "language", "reflex", "count", "examples"]
        ),
        pd.DataFrame([row[1:] for row in sorted(irregular)], columns=breaks),
    )

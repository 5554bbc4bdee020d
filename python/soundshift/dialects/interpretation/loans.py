"""Words that break their language's sound laws: likely loans, and irregular forms.

A token is odd where its language usually has another outcome. Its word is a loan if it probably
belongs to a component in which that outcome is the usual one, and irregular otherwise. Neither
test depends on how components are numbered or split, so all starts are pooled.
"""

import numpy as np
import pandas as pd

from soundshift.arrays import Floats, Ints
from soundshift.dialects.dataset import Dataset
from soundshift.dialects.interpretation.components import rules_of
from soundshift.dialects.interpretation.modes import Modes

# Oddness is 1 - P(the outcome) / P(the language's usual outcome).
LEAST_ODDNESS_OF_LOAN = 0.5
LEAST_ODDNESS_OF_IRREGULAR = 0.9
RICH = 0.5  # A language is rich in a component if it has half as much as any other.


def rank_loans(modes: Modes) -> pd.DataFrame:
    """A row for each suspect word, with the token that speaks most clearly against it."""
    dataset = modes.dataset
    own_table = np.mean([mean.theta @ mean.phi for mean in modes.means], axis=0)
    usual = _usual_outcomes(own_table, dataset)
    word, change = dataset.counts.nonzero()
    language = dataset.word_language[word]
    expected = usual[language, change]
    oddness = 1 - own_table[language, change] / own_table[language, expected]

    odd = oddness >= LEAST_ODDNESS_OF_LOAN
    word, change, expected, oddness = word[odd], change[odd], expected[odd], oddness[odd]
    foreign = _chance_of_regular_source(modes, word, change)
    is_loan = foreign >= 0.5
    score = oddness * np.where(is_loan, foreign, 1 - foreign)

    order = np.lexsort((-score, ~is_loan))
    order = order[(is_loan | (oddness >= LEAST_ODDNESS_OF_IRREGULAR))[order]]
    shown = order[np.sort(np.unique(word[order], return_index=True)[1])]
    loans = shown[is_loan[shown]]
    table = dataset.words.iloc[word[shown]].reset_index(drop=True)
    table.insert(0, "rank", table.index + 1)
    table = table.assign(
        kind=np.where(is_loan[shown], "loan", "irregular"),
        score=score[shown].round(4),
        change_id=change[shown] + 1,
        rule=rules_of(dataset, change[shown]),
        expected=dataset.changes["outcome"].to_numpy()[expected[shown]],
    )
    # Loans come first, so their sources fill the top rows.
    sources = _sources(modes, usual, word[loans], change[loans])
    return table.join(sources).fillna({"source_language": ""})


def _usual_outcomes(table: Floats, dataset: Dataset) -> Ints:
    """For each row of `table` and each change, the likeliest change of the same context."""
    start, context = dataset.context_start, dataset.change_context
    highest = np.maximum.reduceat(table, start, axis=1)[:, context]
    winners = np.where(table == highest, np.arange(table.shape[1]), 0)
    return np.maximum.reduceat(winners, start, axis=1)[:, context]


def _chance_of_regular_source(modes: Modes, word: Ints, change: Ints) -> Floats:
    """For each token, the chance that its word is of a component where its outcome is usual."""
    chances = []
    for mean in modes.means:
        is_usual = _usual_outcomes(mean.phi, modes.dataset)[:, change] == change
        chances.append((modes.word_probabilities_in(mean)[word] * is_usual.T).sum(axis=1))
    return np.mean(chances, axis=0)


def _sources(modes: Modes, usual: Ints, word: Ints, change: Ints) -> pd.DataFrame:
    """Where each loan is from: a component, and the nearest language that is rich in it.

    The telling outcome must be usual in both. A component counts for less if few starts found it.
    Without coordinates, the richest language is named.
    """
    dataset, reference = modes.dataset, modes.reference
    is_usual = _usual_outcomes(reference.phi, dataset)[:, change] == change
    support = modes.word_probabilities[word] * modes.found.mean(axis=0)
    component = (support + is_usual.T).argmax(axis=1)
    share = (reference.theta[:, component] * (usual[:, change] == change)).T
    richest = share.max(axis=1, keepdims=True)
    nearness = _nearness(dataset.languages)[dataset.word_language[word]]
    preference = np.where(np.isnan(nearness), share - 3, nearness)  # Below any cosine.
    language = np.where(share >= RICH * richest, preference, -np.inf).argmax(axis=1)
    names = np.where(richest[:, 0] > 0, dataset.languages["language"].to_numpy()[language], "")
    return pd.DataFrame(
        {"source_component": pd.array(component + 1, "Int64"), "source_language": names}
    )


def _nearness(languages: pd.DataFrame) -> Floats:
    """The cosine of the arc between each two languages; NaN where a place is unknown."""
    latitude, longitude = np.radians(languages[["latitude", "longitude"]].to_numpy(float)).T
    across = np.outer(np.cos(latitude), np.cos(latitude)) * np.cos(longitude[:, None] - longitude)
    return np.outer(np.sin(latitude), np.sin(latitude)) + across

"""Rules whose condition lies beyond the next sound, such as `a > e / _ C i`."""

import numpy as np
import pandas as pd
from scipy.special import betaincinv, rel_entr, softmax

from soundshift.dialects.dataset import Dataset
from soundshift.dialects.posterior import Draw
from soundshift.dialects.saved import INTERVAL
from soundshift.dialects.surroundings import Surroundings
from soundshift.dialects.terms.effects import Rows, groups_of

# A rule is the best of some thousand conditions, so by chance it gains up to about 7 nats.
LEAST_GAIN = 10.0
LEAST_ETYMA = 5
LEAST_PROBABILITY = 0.5
RULES_SHOWN, EXAMPLES_SHOWN = 5, 3
SHIFT = ["source", "outcome"]
COLUMNS = [
    *("component", "change_id", "rule", "probability", "lower", "upper", "otherwise", "elsewhere"),
    *("tokens", "gain", "examples"),
]


def wide_rules(dataset: Dataset, mean: Draw) -> pd.DataFrame:
    """For each component and change, the wide condition that best explains what phi cannot.

    The probabilities are shares of the component's tokens. `gain` is in nats, over phi alone.
    """
    rows = Rows(dataset, groups_of(dataset.languages, mean.theta))
    word, changes = dataset.token_word[rows.token], dataset.changes
    shares = softmax(mean.log_joint(dataset), axis=1)
    shift = changes.groupby(SHIFT).ngroup().to_numpy()[rows.change]
    conditions = pd.api.types.union_categoricals([rows.tokens[f] for f in Surroundings._fields])
    by_field = conditions.codes.reshape(len(Surroundings._fields), -1)[:, rows.token]
    # A cell is a field, a condition and a shift.
    field = np.arange(len(by_field))[:, None]
    shape = (len(by_field), len(conditions.categories), shift.max() + 1)
    cells, cell = np.unique(
        np.ravel_multi_index((field, by_field, shift), shape), return_inverse=True
    )
    _, condition_of, shift_of = np.unravel_index(cells, shape)

    def totals(values: np.ndarray) -> np.ndarray:
        """Within each cell, and in the rest of its shift."""
        within = np.bincount(cell.ravel(), np.tile(values, len(by_field)))
        return np.array([within, np.bincount(shift, values)[shift_of] - within]).clip(1e-9)

    all_uses, all_seen = totals(np.ones(len(word))), totals(rows.observed)
    names = dataset.languages["name"].to_numpy()[dataset.word_language]
    found = []
    for component, share in enumerate(shares.T):
        weight = share[word]
        uses, seen = totals(weight), totals(weight * rows.observed)
        expected = totals(weight * mean.phi[component, rows.change])
        unseen, unexpected = (uses - seen).clip(1e-9), (uses - expected).clip(1e-9)
        gain = (rel_entr(seen, expected) + rel_entr(unseen, unexpected)).sum(axis=0).round(2)
        worthy = (gain > LEAST_GAIN) & (seen[0] > np.maximum(expected, LEAST_PROBABILITY * uses)[0])
        shown: set[int] = set()
        for at in sorted(np.flatnonzero(worthy), key=lambda at: -gain[at]):
            if shift_of[at] in shown or len(shown) == RULES_SHOWN:
                continue
            showing = (cell == at).any(axis=0) & rows.observed & (weight > 0.5)
            change = np.bincount(rows.change[showing], minlength=1).argmax()
            source, outcome = changes.loc[change, SHIFT]
            words = dataset.words.assign(name=names).iloc[word[showing]].drop_duplicates("etymon")
            if len(words) < LEAST_ETYMA or source == outcome:
                continue
            shown.add(shift_of[at])
            examples = words.head(EXAMPLES_SHOWN).itertuples()
            others = all_uses[0, at] - uses[0, at]
            found.append(
                (
                    component + 1,
                    change + 1,
                    f"{source} > {outcome} / {conditions.categories[condition_of[at]]}",
                    (seen[0, at] + 0.5) / (uses[0, at] + 1),
                    *betaincinv(seen[0, at] + 0.5, unseen[0, at] + 0.5, INTERVAL),
                    seen[1, at] / uses[1, at],
                    (all_seen[0, at] - seen[0, at]) / others if others >= 1 else np.nan,
                    seen[0, at],
                    gain[at],
                    "; ".join(f"{each.name}: {each.etymon} > {each.reflex}" for each in examples),
                )
            )
    return pd.DataFrame(found, columns=COLUMNS).round(4)


def among_components(wide: pd.DataFrame, components: pd.DataFrame) -> pd.DataFrame:
    """The table of `components.csv`, with the wide rules that set a component apart ranked in."""
    wide = wide[wide["lower"] > wide["elsewhere"]]
    if wide.empty:
        return components
    elsewhere = wide["elsewhere"].clip(lower=0.5 / wide["tokens"])
    wide = wide.assign(score=(wide["tokens"] * np.log(wide["probability"] / elsewhere)).round(4))
    table = pd.concat([components, wide]).sort_values(
        ["component", "score"], ascending=[True, False], ignore_index=True
    )
    return table.assign(rank=table.groupby("component").cumcount() + 1)[components.columns]

"""Fits that are shown together: their labels, and one numbering of their components."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import leaves_list, linkage

from soundshift.arrays import Floats, Ints
from soundshift.dialects.matching import match
from soundshift.dialects.saved import Fit

LEAST_OVERLAP = 0.25  # Components of two fits that share less of their mass are not the same.
LEAST_SHARE = 0.02  # A component that no language has this much of is drawn as one of the others.
OTHER = 0
PAPER_MODELS = ("diagonal", "bgp", "ggp")
_ACRONYMS = {"bgp", "ggp"}


@dataclass(frozen=True, eq=False)
class ShownFit:
    """`shares` is mean θ, by language and by the number under which each component is shown.

    Its columns are in the order of the fit's own components.
    """

    fit: Fit
    label: str
    shares: pd.DataFrame

    @property
    def numbers(self) -> Ints:
        return self.shares.columns.to_numpy()

    @property
    def visible(self) -> list[int]:
        return sorted(self.shares.columns[self.shares.max() >= LEAST_SHARE])

    @property
    def drawn(self) -> pd.DataFrame:
        """The shares of the visible components in order, and then the rest's sum as `OTHER`."""
        drawn, rest = self.shares[self.visible].copy(), self.shares.drop(columns=self.visible)
        if not rest.empty:
            drawn[OTHER] = rest.sum(axis=1)
        return drawn


@dataclass(frozen=True, eq=False)
class Lineup:
    """`languages` holds those of every fit, indexed by ID, with similar ones next to each other."""

    fits: Sequence[ShownFit]
    languages: pd.DataFrame

    @property
    def simulated(self) -> bool:
        return any(shown.fit.run.get("simulated") for shown in self.fits)

    @property
    def components(self) -> pd.DataFrame:
        """Which component of which fit is shown under which number."""
        rows = [
            (shown.label, own, number)
            for shown in self.fits
            for own, number in enumerate(shown.numbers, start=1)
        ]
        return pd.DataFrame(rows, columns=["fit", "component", "shown_as"])


def line_up(fits: Sequence[Fit]) -> Lineup:
    """The first fit keeps its numbers. A later component takes the number of its match on θ."""
    languages = pd.concat([fit.dataset.languages for fit in fits])
    languages = languages.drop_duplicates("language").set_index("language")
    known = pd.DataFrame(index=languages.index)
    shown = []
    for fit, label in zip(fits, _labels(fits), strict=True):
        mean = fit.posterior.theta.mean(axis=(0, 1), dtype=float)
        shares = pd.DataFrame(mean, index=fit.dataset.languages["language"])
        shares.columns = _match(mean, known.loc[shares.index].fillna(0).to_numpy(dtype=float))
        known = known.join(shares[shares.columns.difference(known.columns)])
        shown.append(ShownFit(fit, label, shares))
    profiles = pd.concat([each.shares for each in shown], axis=1).loc[languages.index].fillna(0)
    return Lineup(shown, languages.iloc[_similar_together(profiles.to_numpy())])


def legend_numbers(fits: Sequence[ShownFit]) -> list[int]:
    numbers = {number for shown in fits for number in shown.drawn.columns}
    return sorted(numbers, key=lambda number: (number == OTHER, number))


def model_name(model: str) -> str:
    """A model as prose names it: `GGP`, `Diagonal`, `GGP-additive`."""
    first, dash, rest = model.partition("-")
    return (first.upper() if first in _ACRONYMS else first[:1].upper() + first[1:]) + dash + rest


def _match(new: Floats, known: Floats) -> Ints:
    """For each column of `new`, its match among those `known`, counting from 1, or a new number."""
    numbers = match(new, known, LEAST_OVERLAP) + 1
    unmatched = numbers == 0
    numbers[unmatched] = known.shape[1] + 1 + np.arange(unmatched.sum())
    return numbers


def _labels(fits: Sequence[Fit]) -> list[str]:
    """Each fit's model, followed by whatever else tells the fits apart."""
    labels = pd.Series([model_name(fit.model) for fit in fits])
    traits = pd.DataFrame(
        [
            (
                f"K = {fit.posterior.theta.shape[-1]}",
                str(fit.run.get("data", "")),
                str(fit.run["options"].get("backend", "")).upper(),
            )
            for fit in fits
        ]
    )
    for _, trait in traits.loc[:, traits.nunique() > 1].items():
        labels += ", " + trait
    folders = pd.Series([fit.folder.resolve().name if fit.folder else "" for fit in fits])
    if (folders == "").any() or (labels + folders).duplicated().any():
        folders = pd.Series(range(1, len(fits) + 1)).astype(str)
    return list(labels.mask(labels.duplicated(keep=False), labels + " (" + folders + ")"))


def _similar_together(profiles: Floats) -> Ints:
    if len(profiles) < 3:
        return np.arange(len(profiles))
    return leaves_list(linkage(np.sqrt(profiles), "average", optimal_ordering=True))

"""Fits that are shown together: their labels, and one colour for components that match."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import leaves_list, linkage

from soundshift.arrays import Floats, Ints
from soundshift.dialects.interpretation import Interpretation
from soundshift.dialects.interpretation.summary import saved_table
from soundshift.dialects.matching import match
from soundshift.dialects.saved import Fit

LEAST_OVERLAP = 0.25  # Components of two fits that share less of their mass are not the same.
UNSUPPORTED = 0  # The hue of every component that is no supported group: grey.
PAPER_MODELS = ("diagonal", "bgp", "ggp")
_ACRONYMS = {"bgp", "ggp"}


@dataclass(frozen=True, eq=False)
class ShownFit:
    """`shares` is mean θ, by language and component. Components keep the numbers of their files.

    `matches` gives each the number of its like in the first fit, or else a higher one.
    """

    fit: Fit
    label: str
    shares: pd.DataFrame
    matches: Ints

    @cached_property
    def meaning(self) -> Interpretation:
        return Interpretation(self.fit)

    @cached_property
    def recurrence(self) -> pd.DataFrame:
        """The fit's own table, with the `hue` that each component is drawn in."""
        table = saved_table(self.meaning, "recurrence")
        return table.assign(hue=np.where(table["recurs"], self.matches, UNSUPPORTED))

    @property
    def drawn(self) -> pd.DataFrame:
        """The shares by language and hue, grey last."""
        by_hue = self.shares.T.groupby(self.recurrence["hue"].to_numpy()).sum().T
        return by_hue[sorted(by_hue.columns, key=_grey_last)]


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
        """Which component of which fit is shown under which number, and which ones match."""
        rows = [
            (shown.label, own, own, matches)
            for shown in self.fits
            for own, matches in enumerate(shown.matches, start=1)
        ]
        return pd.DataFrame(rows, columns=["fit", "component", "shown_as", "matches"])


def line_up(fits: Sequence[Fit]) -> Lineup:
    languages = pd.concat([fit.dataset.languages for fit in fits])
    languages = languages.drop_duplicates("language").set_index("language")
    known = pd.DataFrame(index=languages.index)
    shown = []
    for fit, label in zip(fits, _labels(fits), strict=True):
        mean = fit.posterior.theta.mean(axis=(0, 1), dtype=float)
        shares = pd.DataFrame(mean, index=fit.dataset.languages["language"])
        shares.columns = _match(mean, known.loc[shares.index].fillna(0).to_numpy(dtype=float))
        known = known.join(shares[shares.columns.difference(known.columns)])
        own = shares.set_axis(range(1, shares.shape[1] + 1), axis=1)
        shown.append(ShownFit(fit, label, own, shares.columns.to_numpy()))
    profiles = pd.concat([each.shares for each in shown], axis=1).loc[languages.index].fillna(0)
    return Lineup(shown, languages.iloc[_similar_together(profiles.to_numpy())])


def legend_entries(fits: Sequence[ShownFit]) -> dict[int, str]:
    """For each hue, its component's number in each fit, and its best attested member."""
    entries = {}
    for hue in sorted({hue for shown in fits for hue in shown.drawn.columns}, key=_grey_last):
        own = [shown.recurrence.query(f"hue == {hue}") for shown in fits]
        numbers = " / ".join(", ".join(rows["component"].astype(str)) or "–" for rows in own)
        if hue == UNSUPPORTED:
            entries[hue] = "not supported" + f": {numbers}" * (len(fits) == 1)
            continue
        shown, rows = next(pair for pair in zip(fits, own, strict=True) if len(pair[1]))
        is_member = (shown.shares.idxmax(axis=1) == rows["component"].item()).to_numpy()
        dataset = shown.fit.dataset
        words = np.bincount(dataset.word_language, minlength=len(is_member))
        largest, others = (
            dataset.languages["name"][(words * is_member).argmax()],
            is_member.sum() - 1,
        )
        entries[hue] = f"{numbers}  {largest}" + f" +{others}" * bool(others)
    return entries


def model_name(model: str) -> str:
    """A model as prose names it: `GGP`, `Diagonal`, `GGP-additive`."""
    first, dash, rest = model.partition("-")
    return (first.upper() if first in _ACRONYMS else first[:1].upper() + first[1:]) + dash + rest


def _grey_last(hue: int) -> tuple[bool, int]:
    return hue == UNSUPPORTED, hue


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

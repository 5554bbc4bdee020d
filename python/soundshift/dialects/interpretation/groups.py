"""Components as groups of languages: their members, their support, and what they rest on."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from soundshift.arrays import Bools, Floats
from soundshift.dialects.dataset import Dataset
from soundshift.dialects.interpretation.innovations import COLUMNS, Innovations
from soundshift.dialects.matching import overlaps
from soundshift.dialects.posterior import Posterior
from soundshift.dialects.search.resampling import has_support, support
from soundshift.dialects.search.tables import Tables
from soundshift.processes import in_parallel

LEAST_SUPPORT = 0.7  # The usual bar for a clade (Hillis and Bull 1993).
LEAST_OVERLAP = 0.7
LANGUAGES_NAMED = 5
LEAST_SHARE_NAMED = 0.1


@dataclass(frozen=True, eq=False)
class Groups:
    dataset: Dataset
    posterior: Posterior
    observed: Dataset  # With the changes that are not modelled.

    @cached_property
    def members(self) -> Bools:
        """By component and language, whether it is the language's largest component."""
        theta = self.posterior.mean.theta
        return theta.argmax(axis=1) == np.arange(theta.shape[1])[:, None]

    def recurrence(self, share: Floats) -> pd.DataFrame:
        """`share` is each component's share of the words."""
        theta, names = self.posterior.mean.theta, self.dataset.languages["name"].to_numpy()
        starts = self.posterior.theta.mean(axis=1, dtype=float)
        typical = np.abs(starts - theta).sum(axis=(1, 2)).round(6).argmin()
        overlap = np.array([overlaps(start, starts[typical]).diagonal() for start in starts])
        others = pd.DataFrame(overlap).drop(index=typical)
        found_in = (overlap >= LEAST_OVERLAP).sum(axis=0)
        supported, belonging = support(self._tables, self.members)
        doubtful = self.members & (belonging < LEAST_SUPPORT)
        recurs = (
            (supported >= LEAST_SUPPORT) & ~self.members.all(axis=1) & (found_in > len(starts) / 2)
        )
        return pd.DataFrame(
            {
                "component": np.arange(len(share)) + 1,
                "share": share,
                "support": supported,
                "starts": len(starts),
                "found_in": found_in,
                "recurs": recurs,
                "overlap": others.mean(),
                "lowest_overlap": others.min(),
                "reference_start": typical + 1,
                "languages": [_main_languages(names, shares) for shares in theta.T],
                "members": ["; ".join(names[row]) for row in self.members],
                "doubtful": ["; ".join(names[row]) for row in doubtful],
                "rests_on": self._sole_changes(supported, recurs & (self.members.sum(axis=1) > 1)),
            }
        ).round(4)

    def innovations(self) -> pd.DataFrame:
        tables = [
            self._innovations.of(members).assign(component=number)
            for number, members in enumerate(self.members, start=1)
        ]
        return pd.concat(tables, ignore_index=True)[["component", *COLUMNS]].round(4)

    @cached_property
    def _tables(self) -> Tables:
        return Tables(self.dataset)

    @cached_property
    def _innovations(self) -> Innovations:
        return Innovations(self.observed)

    def _sole_changes(self, supported: Floats, asked: Bools) -> list[str]:
        """Each group's only innovation of its own, if that outweighs the rest together; or its
        strongest change, if much of its support goes without that sound."""
        sources, tokens = self.dataset.changes["source"], self.dataset.tokens
        innovations, change_of_token = self._innovations, tokens["change_id"].to_numpy() - 1

        def sole_change(at: int) -> str:
            shared = innovations.of(self.members[at])
            own = shared[shared["also_in"] == ""]
            if len(own) == 1 and own["score"].sum() > shared["score"].sum() / 2:
                return str(own["rule"].item())
            for change in innovations.strongest(self.members[at], sources).itertuples():
                others = (sources != change.source).to_numpy()[change_of_token]
                rest = Tables(replace(self.dataset, tokens=tokens[others]))
                if not has_support(rest, self.members[at], LEAST_SUPPORT * supported[at]):
                    return f"{'' if change.rate > change.rate_elsewhere else 'no '}{change.rule}"
            return ""

        return in_parallel(lambda at: sole_change(at) if asked[at] else "", range(len(asked)))


def _main_languages(names: np.ndarray, shares: Floats) -> str:
    largest = np.argsort(-shares, kind="stable")[:LANGUAGES_NAMED]
    return "; ".join(
        f"{names[at]} {shares[at]:.0%}" for at in largest if shares[at] >= LEAST_SHARE_NAMED
    )

"""A finished fit, as `fit` returns it and as it is read back from its folder."""

from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from soundshift.arrays import Floats
from soundshift.dialects.dataset import DATASET_FILES, Dataset
from soundshift.dialects.posterior import Posterior
from soundshift.dialects.terms.effects import Effects, groups_of
from soundshift.errors import InputError
from soundshift.storage.folder import Record, read_record
from soundshift.storage.tables import read_table, write_table

DRAWS_FILE, EFFECTS_FILE, HIERARCHY_FILE = "posterior.nc", "effects.csv", "hierarchy.nwk"
FIT_FILES = ("theta.csv", "phi.csv", "relevance.csv", "scales.csv", "starts.csv", DRAWS_FILE)
INTERVAL = (0.05, 0.95)


@dataclass(frozen=True, eq=False)
class Fit:
    """`run` is the content of `run.json`. `heldout` is empty unless words were held out.

    A fit that was read back leaves its `alignments` in its folder, until `aligned` is asked for.
    """

    dataset: Dataset
    posterior: Posterior
    starts: pd.DataFrame
    heldout: pd.DataFrame
    run: Record
    folder: Path | None = None
    alignments: pd.DataFrame | None = None
    hierarchy: str = ""  # Newick text. Folders of 0.2.0 have none.

    @property
    def model(self) -> str:
        return self.run["options"]["model"]

    @cached_property
    def fitted(self) -> Dataset:
        """The words that were not held out."""
        held_out = self.dataset.words["word_id"].isin(self.heldout["word_id"])
        return self.dataset.with_words(np.flatnonzero(~held_out))

    @cached_property
    def aligned(self) -> pd.DataFrame | None:
        """The table of `alignments.csv`."""
        if self.alignments is not None or not self.folder:
            return self.alignments
        if "alignments.csv" not in read_record(self.folder)["files"]:
            return None
        read_record(self.folder, ["alignments.csv"])
        return read_table(self.folder / "alignments.csv")

    @property
    def theta(self) -> pd.DataFrame:
        """Each language's share of each component."""
        languages = self.dataset.languages["language"]
        return summarise(self.posterior.theta, language=languages, component=self._components)

    @property
    def phi(self) -> pd.DataFrame:
        """The probability of each change, given its context, in each component."""
        changes = self.dataset.changes["change_id"]
        return summarise(self.posterior.phi, component=self._components, change_id=changes)

    @property
    def relevance(self) -> pd.DataFrame:
        """The kernel's squared inverse length scales, the most surely relevant first.

        The order goes by `lower`, because a dimension that the data say nothing about keeps its
        prior, whose mean of 1 looks like relevance.
        """
        table = self._summarise_named(self.posterior.relevance, "dimension")
        return table.sort_values("lower", ascending=False, kind="stable", ignore_index=True)

    @property
    def scales(self) -> pd.DataFrame:
        """The standard deviations in the prior on sound changes."""
        return self._summarise_named(self.posterior.scales, "scale")

    def to_arviz(self, log_likelihood: bool = False) -> xr.DataTree:
        """The draws in ArviZ's container, with a chain for each start.

        `log_likelihood` adds that of each fitted word in each draw, for `arviz.loo`.
        """
        draws, fitted = self.draws(), self.fitted
        labels = {axis: draws[axis] for axis in ("chain", "draw")}
        stats = {name: (("chain", "draw"), x) for name, x in self.posterior.sampler.items()}
        layout = {
            "word_of_token": ("token", fitted.token_word),
            "language_of_word": ("word", fitted.word_language),
            "context_of_change": ("change_id", fitted.changes["context_id"].to_numpy()),
        }
        groups = {
            "posterior": draws,
            "sample_stats": xr.Dataset(stats, labels),
            "observed_data": xr.Dataset(
                {"change": ("token", fitted.tokens["change_id"].to_numpy())}
            ),
            "constant_data": xr.Dataset(layout, {"change_id": draws["change_id"]}),
        }
        if log_likelihood:
            words = {"words": (("chain", "draw", "word_id"), self._log_likelihood())}
            ids = fitted.words["word_id"].to_numpy(dtype=object)
            groups["log_likelihood"] = xr.Dataset(words, labels | {"word_id": ids})
        return xr.DataTree.from_dict(groups)

    def _log_likelihood(self) -> Floats:
        if self.posterior.effects:
            raise InputError(
                "The full model's effects are the same in every draw, so loo would flatter it. "
                "Use --holdout or `soundshift compare`."
            )
        starts, draws = self.posterior.theta.shape[:2]
        every = self.posterior.thinned(starts * draws)
        return np.reshape(
            [draw.log_probability(self.fitted) for draw in every], (starts, draws, -1)
        )

    def write(self, folder: Path) -> None:
        """Write `FIT_FILES`, and the held-out scores and the effects if there are any."""
        for name in ("theta", "phi", "relevance", "scales", "starts"):
            write_table(getattr(self, name), folder / f"{name}.csv")
        if len(self.heldout):
            write_table(self.heldout, folder / "heldout.csv")
        if self.hierarchy:
            (folder / HIERARCHY_FILE).write_text(f"{self.hierarchy}\n", encoding="utf-8")
        if self.posterior.effects:
            write_table(self.posterior.effects.table, folder / EFFECTS_FILE)
        # Built in memory, because HDF5 can crash the process when the disk fills up under it.
        netcdf = self.to_arviz().to_netcdf(engine="h5netcdf")
        (folder / DRAWS_FILE).write_bytes(netcdf)

    def draws(self) -> xr.Dataset:
        posterior, by_draw = self.posterior, ("chain", "draw")
        variables: dict[str, Any] = {
            "theta": ((*by_draw, "language", "component"), posterior.theta),
            "phi": ((*by_draw, "component", "change_id"), posterior.phi),
            **{name: (by_draw, values) for name, values in posterior.scales.items()},
        }
        coordinates: dict[str, Any] = {
            "chain": np.arange(posterior.theta.shape[0]),
            "draw": np.arange(posterior.theta.shape[1]),
            "language": self.dataset.languages["language"].to_numpy(dtype=object),
            "component": self._components,
            "change_id": self.dataset.changes["change_id"].to_numpy(),
        }
        if posterior.relevance:
            variables["relevance"] = ((*by_draw, "dimension"), self._stack(posterior.relevance))
            coordinates["dimension"] = list(posterior.relevance)
        return xr.Dataset(variables, coordinates)

    @property
    def _components(self) -> Any:
        return np.arange(self.posterior.theta.shape[-1]) + 1

    def _stack(self, named: Any) -> Floats:
        empty = np.empty((*self.posterior.theta.shape[:2], 0))
        return np.stack(list(named.values()), axis=-1) if named else empty

    def _summarise_named(self, named: Any, column: str) -> pd.DataFrame:
        return summarise(self._stack(named), **{column: list(named)})


def summarise(draws: Floats, **labels: Any) -> pd.DataFrame:
    """Mean, sd and 90% interval over starts and draws; `labels` name the remaining axes."""
    pooled = draws.reshape(draws.shape[0] * draws.shape[1], int(np.prod(draws.shape[2:])))
    lower, upper = np.quantile(pooled, INTERVAL, axis=0)
    table = pd.MultiIndex.from_product(list(labels.values()), names=list(labels)).to_frame(False)
    mean, sd = pooled.mean(axis=0, dtype=float), pooled.std(axis=0, dtype=float)
    return table.assign(mean=mean, sd=sd, lower=lower.astype(float), upper=upper.astype(float))


def load_fit(folder: str | PathLike[str]) -> Fit:
    """Open a saved fit. One whose tables were changed since is refused."""
    folder = Path(folder)
    run = read_record(folder)
    if run["command"] != "fit":
        raise InputError(f"{folder} holds the results of `soundshift {run['command']}`, not a fit.")
    optional = {"heldout.csv", EFFECTS_FILE, HIERARCHY_FILE}.intersection(run["files"])
    read_record(folder, [*DATASET_FILES, *FIT_FILES, *optional])
    draws, stats = (
        xr.load_dataset(folder / DRAWS_FILE, group=group, engine="h5netcdf")
        for group in ("posterior", "sample_stats")
    )
    dimensions = draws["dimension"].to_numpy().tolist() if "relevance" in draws else []
    posterior = Posterior(
        draws["theta"].to_numpy(),
        draws["phi"].to_numpy(),
        {str(name): values.to_numpy() for name, values in draws.items() if values.ndim == 2},
        {str(name): draws["relevance"].sel(dimension=name).to_numpy() for name in dimensions},
        {str(name): values.to_numpy() for name, values in stats.items()},
    )
    scores = pd.DataFrame({"word_id": [], "log_lik": []})
    if "heldout.csv" in optional:
        scores = read_table(folder / "heldout.csv", ["log_lik"])
    starts = pd.read_csv(folder / "starts.csv")
    nesting = ""
    if HIERARCHY_FILE in optional:
        nesting = (folder / HIERARCHY_FILE).read_text(encoding="utf-8").strip()
    dataset = Dataset.read(folder)
    if EFFECTS_FILE in optional:
        groups = groups_of(dataset.languages, posterior.mean.theta)
        effects = Effects(read_table(folder / EFFECTS_FILE, ["effect"]), groups)
        posterior = replace(posterior, effects=effects)
    return Fit(dataset, posterior, starts, scores, run, folder, hierarchy=nesting)

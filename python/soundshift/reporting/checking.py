"""`soundshift ppc`: the checks of saved fits, and the paper's figures."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from soundshift import progress
from soundshift.dialects.saved import Fit, load_fit
from soundshift.reporting.checked import CheckedFit, check_fit
from soundshift.reporting.figures import style
from soundshift.reporting.figures.admixture import draw_admixture
from soundshift.reporting.figures.checks import draw_geography, draw_histogram
from soundshift.reporting.figures.maps import draw_map
from soundshift.reporting.figures.relevance import draw_relevance
from soundshift.reporting.folders import (
    Files,
    Folder,
    check_writable,
    distinct,
    folders_of,
    publish,
)
from soundshift.reporting.lineup import Lineup, line_up

CHECKS_FILE = "ppc.csv"


@dataclass(frozen=True, eq=False)
class Checks:
    """The checks of one or more fits. `figures` are Matplotlib's, by the name of their files."""

    fits: Sequence[CheckedFit]
    lineup: Lineup
    figures: dict[str, Figure]

    @property
    def table(self) -> pd.DataFrame:
        """The rows of each fit's `ppc.csv`, after a column `fit`."""
        by_fit = {checked.label: checked.statistics for checked in self.fits}
        return pd.concat(by_fit, names=["fit"]).reset_index()

    def figure_files(self) -> Files:
        """The figures as PNG and PDF, with the key to the numbers of their components."""
        key = Path(style.FIGURE_FOLDER, "components.csv")
        return {**style.figure_files(self.figures), key: self.lineup.components}


def check_fits(fits: Sequence[Fit | Folder], out: Folder | None, seed: int) -> Checks:
    sources = distinct(fits)
    with progress.step("Reading the fits"):
        loaded = [source if isinstance(source, Fit) else load_fit(source) for source in sources]
    for folder in [Path(out)] if out else [s for s in sources if isinstance(s, Path)]:
        check_writable(folder, "ppc", [CHECKS_FILE], folders_of(sources))
    checks = check_together(loaded, seed)
    tables = {Path(out): checks.table} if out else {}
    for source, checked in zip(sources, checks.fits, strict=True):
        if isinstance(source, Path) and not out:
            tables[source] = checked.statistics.reset_index()
    if tables:
        with progress.step("Saving the figures"):
            figures = checks.figure_files()
            for folder, table in tables.items():
                publish(folder, "ppc", {Path(CHECKS_FILE): table, **figures}, folders_of(sources))
    return checks


def check_together(fits: Sequence[Fit], seed: int = 1) -> Checks:
    lineup = line_up(fits)
    checked = []
    with progress.step("Checking", total=len(fits)) as step:
        for shown in lineup.fits:
            checked.append(check_fit(shown.fit, shown.label, seed))
            step.advance()
    with progress.step("Drawing the figures"), style.house_style():
        return Checks(checked, lineup, _draw(lineup, checked))


def relevance_figure_name(lineup: Lineup, at: int) -> str:
    models = [shown.fit.model for shown in lineup.fits]
    repeat = f"-{at + 1}" if models.count(models[at]) > 1 else ""
    return f"relevance-{re.sub(r'[^a-z0-9]+', '-', models[at])}{repeat}"


def _draw(lineup: Lineup, checked: Sequence[CheckedFit]) -> dict[str, Figure]:
    colours = style.model_colours([shown.fit.model for shown in lineup.fits])
    candidates = {
        "map": draw_map(lineup, lineup.fits),
        **{
            relevance_figure_name(lineup, at): draw_relevance(shown.fit, shown.label, colours[at])
            for at, shown in enumerate(lineup.fits)
        },
        "entropy": draw_histogram(checked, "entropy"),
        "accuracy": draw_histogram(checked, "accuracy"),
        "admixture": draw_admixture(lineup),
        "geography": draw_geography(checked),
    }
    figures = {name: figure for name, figure in candidates.items() if figure}
    if lineup.simulated:
        for figure in figures.values():
            style.mark_simulated(figure)
    return figures

"""The checks as pictures: the paper's figures 4 and 5, and divergence against distance."""

from collections.abc import Sequence
from math import ceil

import numpy as np
import seaborn as sns
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from soundshift.arrays import Floats
from soundshift.reporting.checked import CheckedFit
from soundshift.reporting.figures import style

AXIS_LABELS = {
    "entropy": "Mean entropy of a word's component (nats)",
    "accuracy": "Mean share of a word's outcomes regenerated",
}
MOST_COLUMNS = 3
MOST_BINS = 120
LEGEND_LETTERS = 50  # across half a page


def draw_histogram(fits: Sequence[CheckedFit], statistic: str) -> Figure | None:
    """`entropy` or `accuracy` over posterior draws, with the fits on one axis."""
    drawn = [
        (checked.label, colour, checked.draws[statistic].to_numpy().round(9))
        for checked, colour in zip(fits, _colours(fits), strict=True)
        if checked.draws[statistic].notna().all()
    ]
    if not drawn:
        return None
    columns = max(1, LEGEND_LETTERS // (6 + max(len(label) for label, *_ in drawn)))
    figure = style.new_figure(style.PAGE_WIDTH / 2, 2.2 + 0.17 * ceil(len(drawn) / columns))
    axes = figure.subplots()
    bins = _bins([values for *_, values in drawn])
    for _, colour, values in drawn:
        sns.histplot(x=values, bins=bins, color=colour, element="step", alpha=0.3, lw=1, ax=axes)
    axes.set(xlabel=AXIS_LABELS[statistic], ylabel="Posterior draws")
    axes.locator_params(nbins=5)
    axes.locator_params("y", integer=True)
    axes.ticklabel_format(useOffset=False)
    figure.legend(
        [Patch(color=colour, alpha=0.7, linewidth=0) for _, colour, _ in drawn],
        [label for label, *_ in drawn],
        loc="outside lower center",
        ncols=columns,
        handlelength=0.9,
    )
    return figure


def draw_geography(fits: Sequence[CheckedFit]) -> Figure | None:
    """A point for each pair of languages, and the median of each tenth of the distances."""
    drawn = [pair for pair in zip(fits, _colours(fits), strict=True) if len(pair[0].pairs)]
    if not drawn:
        return None
    columns = min(len(drawn), MOST_COLUMNS)
    rows = ceil(len(drawn) / columns)
    figure = style.new_figure(style.PAGE_WIDTH / (2 if columns == 1 else 1), 2.4 * rows)
    for at, (checked, colour) in enumerate(drawn):
        axes, pairs = figure.add_subplot(rows, columns, at + 1), checked.pairs
        crowd = np.sqrt(len(pairs))
        sns.scatterplot(
            pairs,
            x="kilometres",
            y="divergence",
            color=colour,
            s=float(np.clip(150 / crowd, 1.5, 16)),
            alpha=float(np.clip(10 / crowd, 0.08, 0.8)),
            linewidth=0,
            rasterized=len(pairs) > 2000,
            ax=axes,
        )
        if len(pairs) >= 100:
            tenth = pairs["kilometres"].rank(method="first").sub(1) * 10 // len(pairs)
            axes.plot(*pairs.groupby(tenth).median().to_numpy().T, color=style.INK, linewidth=1)
        rho = checked.statistics.loc["geography_rho", "value"]
        axes.set(xlabel="Great-circle distance (km)", xlim=(0, None), ylim=(0, 0.72))
        axes.set_ylabel("" if at % columns else "Jensen–Shannon divergence")
        axes.set_title(f"{checked.label}: ρ = {rho:.2f}")
        axes.locator_params(nbins=4)
    return figure


def _bins(samples: Sequence[Floats]) -> list[float]:
    """Shared edges that give a typical sample about a dozen bars."""
    everything = np.concatenate(samples)
    width = np.median([np.ptp(sample) for sample in samples]) / 12
    count = min(round(np.ptp(everything) / width), MOST_BINS) if width else MOST_BINS
    return np.histogram_bin_edges(everything, count).tolist()


def _colours(fits: Sequence[CheckedFit]) -> list[str]:
    return style.model_colours([checked.fit.model for checked in fits])

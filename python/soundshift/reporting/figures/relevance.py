"""The kernel's squared inverse length scales (the paper's figures 2 and 3)."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from soundshift.arrays import Floats
from soundshift.dialects.saved import INTERVAL, Fit
from soundshift.reporting.figures import style

INFORMED = ("type_sd", "noise_sd")
TWO_SCALES = (
    "The data inform two scales, not four parameters. α, σ and the two relevances (left) reach the "
    "likelihood\nonly through the two scales (right), so the relevances owe much to their prior."
)


def has_two_scales(fit: Fit) -> bool:
    """Whether the kernel is the BGP's: one dimension for the change, one for its environment."""
    return len(fit.posterior.relevance) == 2 and set(INFORMED) <= fit.posterior.scales.keys()


def draw_relevance(fit: Fit, label: str, colour: str) -> Figure | None:
    relevance = fit.posterior.relevance
    if not relevance:
        return None
    scales = {name: fit.posterior.scales[name] for name in INFORMED if has_two_scales(fit)}
    figure = style.new_figure(style.PAGE_WIDTH, (1.9 if scales else 1.2) + 0.19 * len(relevance))
    panels = figure.subplots(1, 2 if scales else 1, squeeze=False)[0]
    ranked = {name: relevance[name] for name in fit.relevance["dimension"]}
    _draw_violins(panels[0], ranked, colour)
    panels[0].set(title=label, xlabel="Relevance (squared inverse length scale)")
    panels[-1].legend(
        [
            Line2D([], [], color=colour, linewidth=1.2),
            Line2D([], [], marker="D", markersize=2.5, color=style.INK, linewidth=0),
        ],
        ["90% interval", "Mean of one start"],
        ncols=2,
        loc="lower right",
        bbox_to_anchor=(1, 1),
        borderpad=0,
        borderaxespad=0.4,
        handlelength=1,
        handletextpad=0.4,
    )
    if scales:
        _draw_violins(panels[1], scales, colour)
        panels[1].set(xlabel="Scale (standard deviation of log odds)")
        figure.supxlabel(TWO_SCALES, size=7, color=style.MUTED)
    return figure


def _draw_violins(axes: Axes, named: Mapping[str, Floats], colour: str) -> None:
    """The density and the 90% interval over all draws, with a diamond for each start."""
    draws = pd.DataFrame({name.replace("_", " "): each.ravel() for name, each in named.items()})
    sns.violinplot(
        draws,
        orient="h",
        inner=None,
        cut=0,
        density_norm="width",
        gridsize=60,
        color=colour,
        alpha=0.35,
        linewidth=0,
        ax=axes,
    )
    lower, upper = np.quantile(draws, INTERVAL, axis=0)
    axes.hlines(range(len(named)), lower, upper, color=colour, linewidth=1.2)
    means = np.array([each.mean(axis=1) for each in named.values()])
    rows = np.indices(means.shape)[0].ravel()
    axes.scatter(
        means.ravel(), rows, marker="D", s=5, color=style.INK, lw=0, zorder=3, clip_on=False
    )
    # Squares have long tails, which would squeeze everything else to the left.
    axes.set(
        xlim=(0, 1.3 * max(upper.max(), means.max())), ylim=(len(named) - 0.4, -0.6), axisbelow=True
    )
    axes.tick_params(axis="y", length=0)
    axes.xaxis.grid(visible=True)

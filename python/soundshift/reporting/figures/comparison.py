"""Held-out loss by model and number of components, beside the count baselines."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from soundshift.dialects.evaluation.saved import Comparison
from soundshift.dialects.evaluation.verdict import POOLED, STRONG
from soundshift.reporting.figures import style
from soundshift.reporting.lineup import model_name

DASHES = {STRONG.model: "--", POOLED.model: ":"}
DODGE = 0.07
FARTHEST_BASELINE = 0.5  # in ranges of the other losses; a worse one is named but not drawn


def draw_comparison(comparison: Comparison) -> Figure:
    """`comparison.csv`, and beside it what shuffling the language labels does, if that was run."""
    table, null = comparison.table, comparison.null
    models = list(table.dropna(subset="K")["model"].unique())
    colours = dict(zip(models, style.model_colours(models), strict=True))
    figure = style.new_figure(style.PAGE_WIDTH, 3.3)
    panels = figure.subplots(1, 2, width_ratios=[3, 1]) if len(null) else [figure.subplots()]
    _draw_models(panels[0], table.dropna(subset="K").sort_values("K"), colours)
    _draw_baselines(panels[0], table)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    if len(null):
        _draw_null_check(panels[1], table.merge(null, on=["model", "K"]), colours)
    for axes in panels:
        axes.margins(y=0.1)
        axes.yaxis.grid(visible=True)
    if comparison.details.get("simulated"):
        style.mark_simulated(figure)
    return figure


def _draw_models(axes: Axes, fitted: pd.DataFrame, colours: dict[str, str]) -> None:
    values = np.unique(fitted["K"])
    dodge = fitted["model"].map(list(colours).index).astype(float) - (len(colours) - 1) / 2
    fitted = fitted.assign(x=values.searchsorted(fitted["K"]) + DODGE * dodge)
    for model, colour in colours.items():
        rows = fitted[fitted["model"] == model]
        x, loss, error = rows["x"], rows["loss"], rows["difference_se"]
        axes.plot(x, loss, "o-", color=colour, linewidth=1, markersize=3.5, label=model_name(model))
        axes.vlines(x, loss - error, loss + error, color=colour, linewidth=1)
    best = fitted[fitted["recommended"]]
    axes.plot(best["x"], best["loss"], "o", mfc="none", color=style.INK, ms=9, label="Recommended")
    axes.set_xticks(range(len(values)), [f"{value:.0f}" for value in values])
    axes.set(title="Held-out loss (lower is better)", ylabel="Nats per token")
    axes.set(xlabel="Components (K)", xlim=(-0.5, len(values) - 0.5))


def _draw_baselines(axes: Axes, table: pd.DataFrame) -> None:
    near = table.loc[table["model"] != POOLED.model, "loss"]
    ceiling = near.max() + FARTHEST_BASELINE * max(np.ptp(near), 0.02)
    for row in table[table["K"].isna()].itertuples():
        label = f"{model_name(row.model)} ({row.loss:.3f})"
        dashes = DASHES[row.model]
        if row.loss <= ceiling:
            axes.axhline(row.loss, label=label, color=style.MUTED, ls=dashes, lw=1)
        else:
            axes.plot([], [], label=f"{label}, off the scale", color=style.MUTED, ls=dashes, lw=1)


def _draw_null_check(axes: Axes, both: pd.DataFrame, colours: dict[str, str]) -> None:
    for row in both.itertuples():
        colour, line = colours.get(row.model, style.MUTED), DASHES.get(row.model, "o-")
        axes.plot([0, 1], [row.loss_x, row.loss_y], line, color=colour, linewidth=1, markersize=3.5)
    axes.set_xticks([0, 1], ["Real", "Shuffled"])
    axes.set(title="Null check", xlabel="Language labels", xlim=(-0.3, 1.3))

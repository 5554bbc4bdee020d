"""Each language's make-up as a stacked bar, with a column for each fit."""

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from soundshift.reporting.figures import style
from soundshift.reporting.lineup import Lineup

HALF_BAR = 0.42


def draw_admixture(lineup: Lineup) -> Figure:
    languages = lineup.languages
    row_height = float(np.clip(4 / len(languages), 0.115, 0.25))
    width = max(style.PAGE_WIDTH, 1.5 + 1.2 * len(lineup.fits))
    figure = style.new_figure(width, 1.4 + row_height * len(languages))
    panels = figure.subplots(1, len(lineup.fits), squeeze=False)[0]
    for axes, shown in zip(panels, lineup.fits, strict=True):
        shares = shown.drawn.reindex(languages.index).fillna(0)
        rows, columns = np.nonzero(shares.to_numpy() > 0.001)
        right = shares.to_numpy().cumsum(axis=1)[rows, columns]
        left = right - shares.to_numpy()[rows, columns]
        low, high = rows - HALF_BAR, rows + HALF_BAR
        corners = np.array([[left, low], [right, low], [right, high], [left, high]])
        colours = [style.component_colour(number) for number in shares.columns[columns]]
        bars = PolyCollection(list(corners.transpose(2, 0, 1)), color=colours, linewidths=0)
        axes.add_collection(bars)
        axes.set(xlim=(0, 1), ylim=(len(languages) - 0.4, -0.6), yticks=[], title=shown.label)
        axes.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
        axes.set_xlabel("Share of words (θ)")
        axes.spines["left"].set_visible(False)
    # Plain text: tick labels cost several times as much to lay out.
    beside = panels[0].get_yaxis_transform()
    for row, name in enumerate(languages["name"].map(style.short_name)):
        panels[0].text(-0.015, row, name, transform=beside, ha="right", va="center", size=6.5)
    figure.legend(**style.component_legend(lineup.fits, width * 70), loc="outside lower center")
    return figure

"""One panel of a map: land, degrees and pies. Lengths and coordinates are in points."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from soundshift.arrays import Floats
from soundshift.reporting.figures import style
from soundshift.reporting.figures.coastlines import Window, rivers, shores
from soundshift.reporting.figures.placement import spread

SEA, LAND, SHORE, RIVER, LEADER = "#e6eef4", "#fdfcf8", "#aebbc5", "#dce7f0", "#a5adb5"
LABEL_SIZE = 5.5


class Panel:
    """A window on the world, with its lower left corner at `corner` of the figure."""

    def __init__(self, figure: Figure, corner: Floats, size: Floats, window: Window) -> None:
        self.corner, self.size, self.window = corner, size, window
        left, bottom, width, height = np.ravel([corner, size] / (figure.get_size_inches() * 72))
        self.axes = figure.add_axes((left, bottom, width, height), facecolor=SEA)
        self.axes.set(xlim=(0, size[0]), ylim=(0, size[1]), xticks=[], yticks=[])
        self.axes.spines[:].set(visible=True, color=SHORE)
        self._draw_land()

    def project(self, places: Floats) -> Floats:
        return self.window.locate(places) * self.size

    def outline(self, window: Window, languages: pd.DataFrame) -> None:
        """Mark what the close-up shows."""
        low, high = self.project(np.reshape(window, (2, 2)))
        box = Rectangle(low, *(high - low), fill=False, edgecolor=style.MUTED, linewidth=0.6)
        self.axes.add_patch(box)
        self._draw_dots(self.project(places_of(languages)))

    def draw_pies(
        self,
        languages: pd.DataFrame,
        shares: pd.DataFrame,
        radius: float,
        obstacles: Sequence[tuple[Floats, Floats]] = (),
    ) -> Floats:
        """A pie for each language, above its `label`. Returns their centres on the figure."""
        true = self.project(places_of(languages))
        boxes = symbol_boxes(languages["label"], radius)
        lift = [0, boxes[0, 1] / 2 - radius - 0.5]  # A box holds the pie, and its label below.
        centres = spread(true - lift, boxes, self.size, obstacles) + lift
        leaders = list(np.stack([true, centres], axis=1))
        self.axes.add_collection(LineCollection(leaders, colors=LEADER, linewidths=0.35))
        self._draw_dots(true)

        ordered = shares.loc[languages.index]
        wedges, colours = [], []
        for centre, row in zip(centres, ordered.to_numpy(), strict=True):
            for number, share, end in zip(ordered.columns, row, row.cumsum(), strict=True):
                if share > 0.002:
                    wedges.append(centre + radius * _wedge(end - share, end))
                    colours.append(style.component_colour(number))
        rims = [centre + (radius + 0.6) * _wedge(0, 1) for centre in centres]
        self.axes.add_collection(PolyCollection(rims, color="white", linewidths=0, zorder=4))
        self.axes.add_collection(PolyCollection(wedges, color=colours, linewidths=0.1, zorder=5))
        for (x, y), text in zip(centres, languages["label"], strict=True):
            baseline = y - radius - LABEL_SIZE
            self.axes.text(x, baseline, text, size=LABEL_SIZE, ha="center", zorder=6)
        return self.corner + centres

    def _draw_dots(self, points: Floats) -> None:
        self.axes.scatter(
            points[:, 0], points[:, 1], s=1.5, color=style.MUTED, linewidths=0, zorder=3
        )

    def _draw_land(self) -> None:
        land, lakes = ([self.project(shape) for shape in kind] for kind in shores(self.window))
        # The fill goes over the outline, and so hides the seams where GSHHG splits a continent.
        for shapes, colour, line in ((land, SHORE, 0.9), (land, LAND, 0.2), (lakes, SEA, 0)):
            self.axes.add_collection(PolyCollection(shapes, color=colour, linewidths=line), False)

    def draw_rivers(self) -> None:
        self.axes.plot(*self.project(rivers(self.window)).T, color=RIVER, linewidth=0.4, zorder=1)

    def mark_degrees(self) -> None:
        axes = self.axes
        for at, (axis, sides) in enumerate(((axes.xaxis, "WE"), (axes.yaxis, "SN"))):
            low, high = self.window[at], self.window[at + 2]
            locator = MaxNLocator(int(self.size[at] // 55) + 1, steps=[1, 2, 3, 5, 10])
            ticks = np.array(locator.tick_values(low, high))
            ticks = ticks[(ticks > low) & (ticks < high) & (at == 0 or abs(ticks) <= 90)]
            labels = [_degrees(tick, sides) for tick in ticks]
            axis.set_ticks((ticks - low) / (high - low) * self.size[at], labels)
        axes.tick_params(labelsize=LABEL_SIZE, colors=style.MUTED, pad=1.5, length=2)


def places_of(languages: pd.DataFrame) -> Floats:
    return languages[["longitude", "latitude"]].to_numpy(dtype=float)


def symbol_boxes(labels: pd.Series, radius: float) -> Floats:
    widths = np.array([style.text_width(text, LABEL_SIZE) for text in labels]).clip(min=2 * radius)
    return np.column_stack([widths + 2.5, np.full(len(labels), 2 * radius + LABEL_SIZE + 2.5)])


def _wedge(start: float, end: float) -> Floats:
    """A sector of the unit circle, clockwise from the top; `start` and `end` are in turns."""
    angles = 2 * np.pi * np.linspace(start, end, 2 + int(40 * (end - start)))
    return np.vstack([[0, 0], np.column_stack([np.sin(angles), np.cos(angles)])])


def _degrees(value: float, sides: str) -> str:
    value = round((value + 180) % 360 - 180, 6)
    return f"{abs(value):g}°{sides[int(value > 0)] if value % 180 else ''}"

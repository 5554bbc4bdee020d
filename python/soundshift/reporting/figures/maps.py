"""Each language's make-up as a pie at its place on the map (the paper's figure 1)."""

import re
from collections.abc import Sequence
from math import ceil
from textwrap import wrap
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.transforms import Affine2D

from soundshift.arrays import Floats
from soundshift.inputs.languages import listing
from soundshift.reporting.figures import style
from soundshift.reporting.figures.map_panel import LABEL_SIZE, Panel, places_of, symbol_boxes
from soundshift.reporting.figures.placement import core, emptiest_corner, unwrapped, window_around
from soundshift.reporting.lineup import Lineup, ShownFit

# Lengths are in points.
WIDTH = style.PAGE_WIDTH * 72
LEFT, RIGHT, ABOVE, BELOW = 25.0, 4.0, 16.0, 14.0  # around each map
AREA_PER_LANGUAGE = 1000  # Many languages make the figure wider than a page.
KEY_LINE, KEY_COLUMN, LETTER_WIDTH = 7.5, 112, 3.2
INSET_SHARE, LOCATOR_SHARE = 0.4, 0.24  # of the map's width, with and without outliers to show
LOCATED_BELOW, LOCATOR_SPAN = 12, 35  # degrees: a narrower map gets an inset that says where it is
MOST_COVERED = 0.3  # Where names would cover more of a map, abbreviations and a key replace them.


class BlankMap(NamedTuple):
    """A map without its pies. `places` has each language's `x`, `y` and `radius`, in points."""

    figure: Figure
    places: pd.DataFrame


def draw_map(lineup: Lineup, fits: Sequence[ShownFit]) -> Figure | None:
    """A map for each fit that has coordinates, two abreast. Far outliers go in an inset."""
    drawn = _draw(lineup, fits, blank=False)
    return drawn and drawn.figure


def blank_map(lineup: Lineup, shown: ShownFit) -> BlankMap | None:
    return _draw(lineup, [shown], blank=True)


def _draw(lineup: Lineup, fits: Sequence[ShownFit], blank: bool) -> BlankMap | None:
    languages = lineup.languages.dropna(subset=["latitude", "longitude"])
    names = languages["name"].map(style.short_name)
    languages = languages.assign(name=names, abbreviation=abbreviations(list(names)))
    located = [(shown, languages[languages.index.isin(shown.shares.index)]) for shown in fits]
    if not (located := [pair for pair in located if len(pair[1])]):
        return None
    abreast = min(len(located), 2)
    cell_width = max(WIDTH / abreast, np.sqrt(AREA_PER_LANGUAGE * len(languages)))
    maps = [_Map(shown, own, cell_width - LEFT - RIGHT, abreast) for shown, own in located]
    cell = np.array([cell_width, ABOVE + max(each.size[1] for each in maps) + BELOW])
    named = all(each.has_room_for_names() for each in maps)
    key = [] if named else sorted(zip(languages["abbreviation"], languages["name"], strict=True))

    # The legend takes the cell that an odd number of maps leaves empty, or else goes below them.
    rows, has_spare_cell = ceil(len(maps) / abreast), len(maps) % abreast
    width = cell_width * (has_spare_cell or abreast) - LEFT
    unplaced = {code for shown in fits for code in shown.shares.index}.difference(languages.index)
    missing = sorted(lineup.languages.loc[list(unplaced), "name"].map(style.short_name))
    legend = _Legend([] if blank else fits, key, missing, width)
    legend_top = (rows - 1) * cell[1] + ABOVE if has_spare_cell else rows * cell[1]
    height = max(rows * cell[1], legend_top + legend.height)
    figure = Figure(figsize=(abreast * cell_width / 72, height / 72))
    for at, each in enumerate(maps):
        row, column = divmod(at, abreast)
        corner = [column * cell_width + LEFT, height - row * cell[1] - ABOVE - each.size[1]]
        places = each.draw(figure, np.array(corner), "name" if named else "abbreviation", blank)
    legend.draw(figure, has_spare_cell * cell_width + LEFT, height - legend_top)
    return BlankMap(figure, places)


def abbreviations(names: Sequence[str]) -> list[str]:
    """A few letters of each name. A number tells equal ones apart."""
    short = pd.Series([_abbreviation(name) for name in names], dtype=str)
    repeat = short.groupby(short).cumcount() + 1
    return list(short.mask(short.duplicated(keep=False), short + "-" + repeat.astype(str)))


class _Map:
    """One fit's languages: a close-up, with an inset if some lie far outside it."""

    def __init__(
        self, shown: ShownFit, languages: pd.DataFrame, width: float, abreast: int
    ) -> None:
        self.shown = shown
        self.languages = languages.assign(longitude=unwrapped(languages["longitude"].to_numpy()))
        self.is_near = core(places_of(self.languages))
        near = self.is_near.sum()
        roomy = np.clip(0.45 + near / 80, 0.6, 0.95) * (1 if abreast == 1 else 1.35)
        shape = _shape(places_of(self.languages[self.is_near]))
        self.size = width * np.array([1, np.clip(shape, 0.7 * roomy, roomy)])
        self.radius = float(np.clip(0.115 * np.sqrt(self.size.prod() / near), 4, 12))

    def has_room_for_names(self) -> bool:
        covered = symbol_boxes(self.languages["name"], self.radius).prod(axis=1)
        inset_area = self._inset_size().prod()
        return bool(
            covered[self.is_near].sum() <= MOST_COVERED * self.size.prod()
            and covered[~self.is_near].sum() <= MOST_COVERED * inset_area
        )

    def draw(self, figure: Figure, corner: Floats, label: str, blank: bool) -> pd.DataFrame:
        shares = self.shown.drawn * (not blank)
        languages = self.languages.assign(label=self.languages[label])
        near, far = languages[self.is_near], languages[~self.is_near]
        window, obstacles = window_around(places_of(near), self.size), []
        if len(far) or window.span < LOCATED_BELOW:
            box = self._inset_size()
            points = window.locate(places_of(near)) * self.size
            centre, clearance = emptiest_corner(points, box, self.size)
            if clearance < self.radius:
                window = window_around(places_of(near), self.size - [box[0], 0])
                extra = window.span * box[0] / (self.size[0] - box[0])
                window, centre = window._replace(west=window.west - extra), box / 2
            obstacles.append((centre, box))
        close_up = Panel(figure, corner, self.size, window)
        close_up.draw_rivers()
        close_up.mark_degrees()
        centres = np.empty((len(languages), 2))
        centres[self.is_near] = close_up.draw_pies(near, shares, self.radius, obstacles)
        close_up.axes.set_title("" if blank else self.shown.label, pad=4)
        for centre, box in obstacles:
            overview = window_around(places_of(languages), box, 1 if len(far) else LOCATOR_SPAN)
            inset = Panel(figure, corner + centre - box / 2, box, overview)
            inset.axes.spines[:].set(color=style.MUTED)
            inset.outline(window, near)
            if len(far):
                centres[~self.is_near] = inset.draw_pies(far, shares, self.radius)
        return pd.DataFrame(centres, languages.index, ["x", "y"]).assign(radius=self.radius)

    def _inset_size(self) -> Floats:
        shape = np.clip(_shape(places_of(self.languages)), 0.6, 1)
        share = LOCATOR_SHARE if self.is_near.all() else INSET_SHARE
        return share * self.size[0] * np.array([1, shape])


class _Legend:
    """The components' colours, the key to any abbreviations, and who is not on the map."""

    def __init__(
        self, fits: Sequence[ShownFit], key: list[tuple[str, str]], missing: list[str], width: float
    ) -> None:
        self.key, self.columns = key, int(width // KEY_COLUMN)
        self.colours = style.component_legend(fits, width) if fits else {}
        rows = ceil(len(self.colours["labels"]) / self.colours["ncols"]) if fits else -1
        self.colours_height = 20 + 10 * rows
        note = f"Not shown, for lack of coordinates: {listing(missing, 20)}." if missing else ""
        self.note = wrap(note, int(width / LETTER_WIDTH))
        lines = ceil(len(key) / self.columns) + len(self.note)
        self.height = self.colours_height + KEY_LINE * lines

    def draw(self, figure: Figure, left: float, top: float) -> None:
        points = Affine2D().scale(1 / 72) + figure.dpi_scale_trans
        anchor = {"bbox_to_anchor": (left, top), "bbox_transform": points}
        if self.colours:
            layout: dict[str, Any] = {
                "loc": "upper left",
                "alignment": "left",
                "borderaxespad": 0,
                "borderpad": 0,
            }
            figure.legend(**self.colours, **anchor, **layout)
        for line, text in enumerate(reversed(self.note), start=1):
            y = top - self.height + line * KEY_LINE
            figure.text(left, y, text, size=LABEL_SIZE, color=style.WARNING, transform=points)
        for at, (abbreviation, name) in enumerate(self.key):
            column, line = divmod(at, ceil(len(self.key) / self.columns))
            x, y = left + column * KEY_COLUMN, top - self.colours_height - line * KEY_LINE
            figure.text(x, y, abbreviation, size=LABEL_SIZE, color=style.MUTED, transform=points)
            figure.text(x + 25, y, name, size=LABEL_SIZE, transform=points)


def _abbreviation(name: str) -> str:
    *first, last = re.findall(r"[^\s_()-]+", name) or [name]
    return "".join(word[0] for word in first[:2]) + last[: 4 - len(first[:2])]


def _shape(places: Floats) -> float:
    """Height over width."""
    across, up = np.ptp(places, axis=0) + 1
    return up / across

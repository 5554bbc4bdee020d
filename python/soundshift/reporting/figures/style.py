"""What all figures share: type, colours, the mark of simulated data, and the files."""

import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib
import seaborn as sns
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Patch
from matplotlib.text import Text
from matplotlib.textpath import text_to_path

from soundshift.reporting.figures.fonts import MAIN_FONT, fonts_for
from soundshift.reporting.lineup import UNSUPPORTED, ShownFit, legend_entries

PAGE_WIDTH = 7.0  # inches
INK, MUTED, RULE, WARNING = "#22262b", "#69727c", "#d9dde1", "#a8480b"
FIGURE_FOLDER = "figures"
LONGEST_NAME = 28
LEGEND_SIZE = 6.5

# Mostly from Paul Tol's schemes, with those that colour-blind readers best tell apart first.
_COMPONENT_COLOURS = (
    *("#4477aa", "#ee7733", "#44aa99", "#882255", "#ddcc77", "#88ccee", "#332288", "#ee99aa"),
    *("#117733", "#cc3311", "#aa4499", "#999933", "#8c5a2b", "#bbaadd", "#aadd99", "#661100"),
    *("#ffcc22", "#115566", "#ff5599", "#22ddcc"),
)
_GREY = "#c9ccd0"
# Blue, red and green, as in the paper.
_MODEL_COLOURS = {"diagonal": "#4477aa", "bgp": "#cc3311", "ggp": "#009966"}
_SPARE_COLOURS = ("#aa4499", "#ee7733", "#332288", "#66ccee", "#999933", "#882255", "#555555")

_RC: dict[Any, Any] = {
    **sns.axes_style("ticks"),
    **sns.plotting_context("paper", font_scale=0.9),
    "font.family": [MAIN_FONT],
    "text.parse_math": False,  # `$` in a language's name is a dollar sign.
    "text.usetex": False,
    "text.color": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": MUTED,
    "axes.linewidth": 0.6,
    "axes.titlelocation": "left",
    "legend.title_fontsize": 8,
    **{f"{axis}tick.major.size": 2.5 for axis in "xy"},
    **{f"{axis}tick.major.width": 0.6 for axis in "xy"},
    "grid.color": RULE,
    "grid.linewidth": 0.5,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # Journals refuse Type 3 fonts.
    "svg.hashsalt": "soundshift",
}
# Without dates, the same results give the same bytes.
_METADATA: dict[str, Any] = {"png": {}, "pdf": {"CreationDate": None}, "svg": {"Date": None}}


@contextmanager
def house_style() -> Iterator[None]:
    with matplotlib.rc_context(_RC), warnings.catch_warnings():
        # `fonts_for` says once, and plainly, which script has no font.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def new_figure(width: float, height: float) -> Figure:
    return Figure(figsize=(width, height), layout="constrained")


def component_colour(number: int) -> str:
    if number == UNSUPPORTED:
        return _GREY
    if number <= len(_COMPONENT_COLOURS):
        return _COMPONENT_COLOURS[number - 1]
    golden_hue = number * 0.618 % 1
    return to_hex(sns.husl_palette(1, h=golden_hue, s=0.7, l=0.45 + 0.15 * (number % 3))[0])


def model_colours(models: Sequence[str]) -> list[str]:
    """A colour of its own for each entry."""
    unused, spare = dict(_MODEL_COLOURS), iter(_SPARE_COLOURS * len(models))
    return [unused.pop(model, "") or next(spare) for model in models]


def component_legend(fits: Sequence[ShownFit], width: float) -> dict[str, Any]:
    """Arguments for a `legend` so many points wide, reordered so that it reads along its rows."""
    entries = {hue: short_name(text) for hue, text in legend_entries(fits).items()}
    widest = max(text_width(text, LEGEND_SIZE) for text in entries.values()) + 2.3 * LEGEND_SIZE
    columns = max(1, min(len(entries), int(width // widest)))
    hues = [hue for column in range(columns) for hue in list(entries)[column::columns]]
    labels = " / ".join(shown.label for shown in fits)
    return {
        "handles": [Patch(color=component_colour(hue), linewidth=0) for hue in hues],
        "labels": [entries[hue] for hue in hues],
        "title": f"Component of {labels}, with its largest member and how many more it has",
        "title_fontsize": LEGEND_SIZE,
        "fontsize": LEGEND_SIZE,
        "ncols": columns,
        "handlelength": 0.9,
        "handleheight": 0.9,
        "handletextpad": 0.35,
        "columnspacing": 0.9,
    }


def short_name(name: str) -> str:
    name = " ".join(name.split())
    return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"


@cache
def text_width(text: str, size: float) -> float:
    """In points."""
    return text_to_path.get_text_width_height_descent(text, FontProperties(size=size), False)[0]


def mark_simulated(figure: Figure) -> None:
    figure.suptitle("Simulated data", x=0.99, ha="right", color=WARNING, size=7)


def render(figure: Figure, kind: str) -> bytes:
    """The figure as a `png`, `pdf` or `svg` file."""
    file = io.BytesIO()
    # The cap keeps a figure of very many languages within what image viewers open.
    dpi = min(200, 8000 / max(figure.get_size_inches()))
    texts = figure.findobj(Text)
    fonts = fonts_for("".join(text.get_text() for text in texts))
    for text in texts:
        text.set_fontfamily(fonts)
    with house_style():
        figure.savefig(file, format=kind, dpi=dpi, metadata=_METADATA[kind])
    figure.set_layout_engine("none")  # Laid out once, for every format.
    return file.getvalue()


def figure_files(figures: Mapping[str, Figure]) -> dict[Path, bytes]:
    """Each figure as PNG and PDF, by its path inside a results folder."""
    return {
        Path(FIGURE_FOLDER, f"{name}.{kind}"): render(figure, kind)
        for name, figure in figures.items()
        for kind in ("png", "pdf")
    }

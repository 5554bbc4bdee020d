"""The figure that `soundshift compare` leaves beside its tables."""

from pathlib import Path

from soundshift.dialects.comparing.saved import load_comparison
from soundshift.reporting.figures import style
from soundshift.reporting.figures.comparison import draw_comparison
from soundshift.reporting.folders import publish


def save(folder: Path) -> None:
    """Add `figures/comparison.png` and `.pdf` to a saved comparison."""
    with style.house_style():
        figure = draw_comparison(load_comparison(folder))
    publish(folder, "report", style.figure_files({"comparison": figure}))

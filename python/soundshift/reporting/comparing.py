"""The figure of a comparison."""

from pathlib import Path

from soundshift import progress
from soundshift.dialects.evaluation.saved import Comparison
from soundshift.reporting.figures import style
from soundshift.reporting.figures.comparison import draw_comparison
from soundshift.reporting.folders import publish


def publish_comparison(comparison: Comparison, folder: Path) -> None:
    with progress.step("Drawing"), style.house_style():
        publish(folder, "report", style.figure_files({"comparison": draw_comparison(comparison)}))

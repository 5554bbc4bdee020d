"""`soundshift compare` with its figure, which the layer that does the fitting cannot draw."""

from functools import wraps
from pathlib import Path
from typing import Any

from soundshift import progress
from soundshift.dialects.evaluation import validating
from soundshift.dialects.evaluation.saved import Comparison
from soundshift.inputs.reading import Data
from soundshift.reporting.figures import style
from soundshift.reporting.figures.comparison import draw_comparison
from soundshift.reporting.folders import publish


@wraps(validating.compare)
def compare(data: Data, **options: Any) -> Comparison:
    comparison = validating.compare(data, **options)
    if options.get("out") is not None:
        with progress.step("Drawing"), style.house_style():
            files = style.figure_files({"comparison": draw_comparison(comparison)})
            publish(Path(options["out"]), "report", files)
    return comparison

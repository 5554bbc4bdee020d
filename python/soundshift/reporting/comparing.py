"""`soundshift compare` with its figure, which the layer that does the fitting cannot draw."""

from functools import wraps
from pathlib import Path
from typing import Any

from soundshift import progress
from soundshift.dialects.comparing import validating
from soundshift.dialects.comparing.saved import Comparison
from soundshift.inputs.reading import Data
from soundshift.reporting import comparison_plot


@wraps(validating.compare)
def compare(data: Data, **options: Any) -> Comparison:
    comparison = validating.compare(data, **options)
    if options.get("out") is not None:
        with progress.step("Drawing"):
            comparison_plot.save(Path(options["out"]))
    return comparison

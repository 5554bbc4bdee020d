from typing import Any

import soundshift
from soundshift.cli import options


@options.also(options.preparation)
def command(data: options.Data, out: options.Out = None, **preparation: Any) -> None:
    """Align the data, then extract its sound changes."""
    folder = options.results_folder(out, data, "prepare")
    prepared = soundshift.prepare(data, out=folder, **preparation)
    origin = "Simulated data: " if prepared.details["simulated"] else ""
    print(f"{origin}{prepared}\nWritten to {folder}")

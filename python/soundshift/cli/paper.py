from collections.abc import Iterator, Mapping
from typing import Any

from soundshift.reporting import Replication


def summary(result: Replication, given: Mapping[str, Any]) -> Iterator[str]:
    formats = {"mantel_p": "{:.2g}".format}
    yield result.table.to_string(
        index=False, na_rep="", float_format="{:.3f}".format, formatters=formats
    )
    yield (
        "\nThe published code normalises φ over all changes at once, where the paper's equations "
        "and\nthese fits normalise it within each context, so the values are not expected to agree."
    )
    yield f"Wrote paper.csv, ppc.csv, figures/ and a folder for each fit in {given['out']}"

from collections.abc import Iterator, Mapping
from typing import Any

from soundshift.comparative import Cognates
from soundshift.inputs.languages import listing


def summary(found: Cognates, given: Mapping[str, Any]) -> Iterator[str]:
    table, families = found.table, found.details["families"]
    sizes = table["cognate_set"].value_counts()
    words = "simulated words" if found.details["simulated"] else "words"
    yield (
        f"{sizes[sizes > 1].sum():,} of {len(table):,} {words} fall in "
        f"{(sizes > 1).sum():,} cognate sets; the rest stand alone."
    )
    if len(families) > 1:
        groups = [listing(family, 3) for family in sorted(families, key=len, reverse=True)]
        yield (
            f"The languages form {len(groups):,} groups with no more in common than chance gives, "
            f"so no set spans two: {'; '.join(groups[:8])}{'; …' * (len(groups) > 8)}"
        )
    if doubtful := table["doubtful"].sum():
        yield f"To review: {doubtful:,} marked as doubtful in cognates.csv."
    yield f"Results are in {given['out']}"

"""How large an input may be. Each limit is far above real use, and is checked before the work."""

from soundshift.errors import InputError

MOST_BYTES = 250_000_000
MOST_ROWS = 1_000_000
MOST_CELLS = 30_000_000
MOST_LANGUAGES = 2_000
MOST_SEGMENTS_IN_A_WORD = 100
MOST_DISTINCT_SEGMENTS = 3_000


def require_at_most(limit: int, found: int, what: str, where: str) -> None:
    if found > limit:
        raise InputError(f"{where} has {found:,} {what}; the limit is {limit:,}.")

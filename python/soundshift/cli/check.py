import textwrap
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from soundshift.dialects import Checked
from soundshift.inputs import code_points, reasons

_MOST_LISTED = 120


def summary(result: Checked, given: Mapping[str, Any]) -> Iterator[str]:
    places, sounds = result.languages, result.segments
    yield f"Read {'the simulated ' if given['data'] == 'example' else ''}{result.read}.\n"
    names = places["language"].where(places["language"].str.contains(r"[^\W\d_]"), places["name"])
    yield from _list("Columns", (f"{role}: {name}" for role, name in result.columns.items()), ", ")
    yield from _list("Languages", names + " (" + places["forms"].astype(str) + ")", ", ")
    yield from _list("Without coordinates", names[places["latitude"].isna()], ", ")
    for kind in ("consonant", "vowel", "tone"):
        yield from _list(f"{kind.title()}s", sounds["segment"][sounds["kind"] == kind])
    yield from _list("Rare, seen once or twice", sounds["segment"][sounds["rare"]])
    foreign = sounds.loc[sounds["foreign"] != "", ["segment", "foreign"]].to_numpy()
    yield from _list(
        "Unknown to the IPA", (f"{sound} ({code_points(odd)})" for sound, odd in foreign), ", "
    )
    yield f"\nWould drop: {len(result.dropped):,}"
    for reason, rows, first in reasons(result.dropped).head(_MOST_LISTED).itertuples(index=False):
        yield f"  {rows:,}: {reason} (first: {first})"
    yield f"\n{result.modelled}"


def _list(title: str, items: Iterable[str], separator: str = " ") -> Iterator[str]:
    if listed := list(items):
        shown = separator.join(listed[:_MOST_LISTED] + ["…"] * (len(listed) > _MOST_LISTED))
        yield textwrap.fill(f"{title} ({len(listed)}): {shown}", 100, subsequent_indent="  ")

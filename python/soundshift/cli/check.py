import textwrap
from collections.abc import Iterable
from typing import Any

import soundshift
from soundshift.cli import options

_MOST_LISTED = 120


@options.also(options.preparation)
def command(data: options.Data, **preparation: Any) -> None:
    """Show what is read from the data, its sounds, and what would be dropped."""
    found = soundshift.check(data, **preparation)
    from soundshift.inputs.dropping import reasons
    from soundshift.inputs.forms import code_points

    places, sounds = found.languages, found.segments
    print(f"Read {'the simulated ' if data == 'example' else ''}{found.read}.\n")
    _list("Languages", places["language"] + " (" + places["forms"].astype(str) + ")", ", ")
    _list("Without coordinates", places["language"][places["latitude"].isna()], ", ")
    for kind in ("consonant", "vowel", "tone"):
        _list(f"{kind.title()}s", sounds["segment"][sounds["kind"] == kind])
    _list("Rare, seen once or twice", sounds["segment"][sounds["rare"]])
    foreign = sounds.loc[sounds["foreign"] != "", ["segment", "foreign"]].to_numpy()
    _list("Unknown to the IPA", (f"{sound} ({code_points(odd)})" for sound, odd in foreign), ", ")
    print(f"\nWould drop: {len(found.dropped):,}")
    for reason, rows, first in reasons(found.dropped).head(_MOST_LISTED).itertuples(index=False):
        print(f"  {rows:,}: {reason} (first: {first})")
    print(f"\n{found.modelled}")


def _list(title: str, items: Iterable[str], separator: str = " ") -> None:
    if listed := list(items):
        shown = separator.join(listed[:_MOST_LISTED] + ["…"] * (len(listed) > _MOST_LISTED))
        print(textwrap.fill(f"{title} ({len(listed)}): {shown}", 100, subsequent_indent="  "))

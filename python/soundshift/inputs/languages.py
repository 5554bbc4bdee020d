"""Names and coordinates of languages."""

import math
from collections.abc import Iterable, Mapping, Sequence

from soundshift.errors import InputError
from soundshift.inputs import columns
from soundshift.inputs.records import Language
from soundshift.inputs.sheets import Sheet
from soundshift.progress import say

_UNKNOWN = {"", "na", "n/a", "nan", "null", "none", "?", "-"}


def read_places(
    sheet: Sheet,
    language: Sequence[str] = columns.LANGUAGE,
    name: Sequence[str] = columns.NAME,
    latitude: Sequence[str] = columns.LATITUDE,
    longitude: Sequence[str] = columns.LONGITUDE,
) -> dict[str, Language]:
    """The languages of a sheet, which may repeat one as long as it does not move it."""
    found: dict[str, Language] = {}
    cells = (
        sheet.labels(language),
        sheet.labels(name),
        sheet.cells(latitude),
        sheet.cells(longitude),
    )
    seen = set()
    for row, (code, title, north, east) in enumerate(zip(*cells, strict=True)):
        if not code or (code, north, east) in seen:
            continue
        seen.add((code, north, east))
        place = Language(code, title or code, *_point(north, east, sheet.where(row)))
        if code not in found or found[code].latitude is None:
            found[code] = place
        elif place.latitude is not None and place[2:] != found[code][2:]:
            raise InputError(f"{sheet.where(row)}: {code} already has other coordinates above.")
    return found


def with_places(languages: Mapping[str, Language], sheet: Sheet) -> dict[str, Language]:
    """`languages`, with the coordinates of a table that calls them by ID or by name."""
    column = (*columns.LANGUAGE, *columns.ID, *columns.NAME)
    sheet.require(column, columns.LATITUDE, columns.LONGITUDE)
    places = read_places(sheet, column)
    placed, unlisted = dict(languages), []
    for code, own in languages.items():
        place = places.get(code) or find_language(code, places.values())
        place = place or find_language(own.name, places.values())
        if place:
            name = own.name if place.name == place.id else place.name
            placed[code] = Language(code, name, *(own if place.latitude is None else place)[2:4])
        else:
            unlisted.append(code)
    if len(unlisted) == len(languages):
        raise InputError(
            f"{sheet.source} lists none of the data's languages, such as {listing(unlisted)}."
        )
    if unlisted:
        say(f"{sheet.source} does not list {listing(unlisted)}.")
    return placed


def find_language(wanted: str, languages: Iterable[Language]) -> Language | None:
    """The language with this ID, or else the only one so called, whatever the case."""
    languages = list(languages)
    exact = [language for language in languages if language.id == wanted]
    alike = exact or [
        language
        for language in languages
        if wanted.casefold() in (language.id.casefold(), language.name.casefold())
    ]
    return alike[0] if len(alike) == 1 else None


def listing(names: Iterable[str], most: int = 8) -> str:
    names = list(names)
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if names[most:] else "")


def _point(north: str, east: str, where: str) -> tuple[float | None, float | None]:
    latitude = _degrees(north, "latitude", "NS", 90, where)
    longitude = _degrees(east, "longitude", "EW", 360, where)
    # (0, 0) is in the sea: it is what databases write for an unknown place.
    if latitude is None or longitude is None or latitude == longitude == 0:
        return None, None
    return latitude, longitude if abs(longitude) <= 180 else (longitude + 180) % 360 - 180


def _degrees(cell: str, axis: str, compass: str, most: int, where: str) -> float | None:
    if cell.casefold() in _UNKNOWN:
        return None
    number = cell.replace(",", ".").replace("−", "-").rstrip(f"{compass}° ")
    try:
        degrees = -abs(float(number)) if cell.endswith(compass[1]) else float(number)
    except ValueError:
        degrees = math.nan
    if math.isnan(degrees):
        raise InputError(f"{where}: the {axis} {cell} is not in decimal degrees, such as -12.5.")
    if abs(degrees) > most:
        raise InputError(f"{where}: the {axis} {cell} is out of range (-{most} to {most}).")
    return degrees

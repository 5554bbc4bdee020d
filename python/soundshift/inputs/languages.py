"""Names and coordinates of languages."""

import math
from collections.abc import Collection, Iterable, Mapping

from soundshift.errors import InputError
from soundshift.inputs import columns
from soundshift.inputs.records import Language
from soundshift.inputs.sheets.sheet import Sheet, label
from soundshift.progress import say

_UNKNOWN = {"", "na", "n/a", "nan", "null", "none", "?", "-"}


def read_places(
    sheet: Sheet, language: int, name: int | None = None, *rest: int | None
) -> dict[str, Language]:
    """The languages of a sheet, which may repeat one as long as it does not move it.

    `rest` are the columns of latitude, longitude and Glottocode, by default those so headed.
    """
    others = rest or map(sheet.find, (columns.LATITUDE, columns.LONGITUDE, columns.GLOTTOCODE))
    rows = list(zip(*map(sheet.labels, (language, name, *others)), strict=True))
    found: dict[str, Language] = {}
    for cells, row in dict(zip(reversed(rows), reversed(range(len(rows))), strict=True)).items():
        code, title, north, east, glottocode = cells
        place = Language(code, title or code, *_point(north, east, sheet.where(row)), glottocode)
        if code not in found or found[code].latitude is None:
            found[code] = place
        elif place.latitude is not None and place[2:4] != found[code][2:4]:
            raise InputError(f"{sheet.where(row)}: {code} has other coordinates in another row.")
    return {code: found[code] for code in dict.fromkeys(cells[0] for cells in rows) if code}


def with_places(languages: Mapping[str, Language], sheet: Sheet) -> dict[str, Language]:
    """`languages`, with the coordinates of a table that calls them by ID, name or Glottocode."""
    names = (*columns.LANGUAGE, *columns.ID, *columns.NAME)
    for needed in (names, columns.LATITUDE, columns.LONGITUDE):
        sheet.require(needed)
    matches: list[dict[str, Language]] = []
    for at in {at: None for name in names if (at := sheet.find([name])) is not None}:
        cells = list(filter(None, sheet.labels(at)))
        # Dialects may share a Glottocode or a place, so a column with repeats is the last resort.
        if len(set(cells)) == len(cells) or not any(matches):
            known = {each: find_language(each, languages.values()) for each in set(cells)}
            if any(known.values()):
                places = read_places(sheet, at, sheet.find(columns.NAME))
                matches.append({own.id: places[each] for each, own in known.items() if own})
    placed = dict(languages)
    for code, place in (listed := max(matches, key=len, default={})).items():
        own = languages[code]
        name = own.name if place.name == place.id else place.name
        point = (own if place.latitude is None else place)[2:4]
        placed[code] = Language(code, name, *point, own.glottocode or place.glottocode)
    unlisted = [each.label for code, each in languages.items() if code not in listed]
    if not listed:
        raise InputError(
            f"{sheet.source} lists none of the data's languages, such as {listing(unlisted)}."
        )
    if unlisted:
        say(f"{sheet.source} does not list {listing(unlisted)}.")
    return placed


def find_language(wanted: str, languages: Collection[Language]) -> Language | None:
    """The language with this ID, or else the only one so called, whatever the case."""
    found = languages_called(wanted, languages)
    return found[0] if len(found) == 1 else None


def languages_called(wanted: str, languages: Collection[Language]) -> list[Language]:
    wanted = label(wanted)
    plain = _plain(wanted)
    return (
        [each for each in languages if each.id == wanted]
        or [each for each in languages if plain in (_plain(each.id), _plain(each.name))]
        or [each for each in languages if each.glottocode == plain != ""]
    )


def listing(names: Iterable[str], most: int = 8) -> str:
    names = list(names)
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if names[most:] else "")


def _plain(name: str) -> str:
    return name.casefold().replace("_", " ")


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

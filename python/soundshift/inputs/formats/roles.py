"""Which column of a table with a row for each word serves for what."""

from collections.abc import Iterable, Mapping, Sequence

from soundshift.inputs import columns
from soundshift.inputs.sheets.sheet import Sheet


class Roles:
    """Finds columns by the user's choice or by their headers, and keeps account in `used`."""

    def __init__(self, sheet: Sheet, chosen: Mapping[str, str]) -> None:
        self.sheet, self.used = sheet, dict[str, str]()
        self._chosen = {role: sheet.require([name]) for role, name in chosen.items()}

    def candidates(self, role: str, *names: Sequence[str]) -> list[int]:
        """The columns that could serve, best first. None is empty or has another role."""
        if role in self._chosen:
            return [self._chosen[role]]
        found = (self.sheet.find([name]) for group in names for name in group)
        taken = self._chosen.values()
        return [
            at
            for at in dict.fromkeys(found)
            if at is not None and at not in taken and self._is_filled(at)
        ]

    def find(self, role: str, *names: Sequence[str]) -> int | None:
        return self.use(role, next(iter(self.candidates(role, *names)), None))

    def use(self, role: str, at: int | None) -> int | None:
        if at is not None:
            self.used[role] = self.sheet.header[at]
        return at

    def require(self, role: str, *names: Sequence[str]) -> int:
        if (at := self.find(role, *names)) is None:
            advice = f" Name the right one with --column {role}=NAME."
            at = self.sheet.require([role, *(name for group in names for name in group)], advice)
        return at

    def mentioning(self, *vocabularies: Iterable[str]) -> list[str]:
        """The headers, such as `Reflex (IPA)`, with a word of each vocabulary and no remark."""
        return [
            name
            for name in self.sheet.header
            if all(columns.words_of(name).intersection(each) for each in vocabularies)
            and not columns.words_of(name) & (columns.REMARKS - {"name"})
        ]

    def _is_filled(self, at: int) -> bool:
        return any(row[at] for row in self.sheet.rows)

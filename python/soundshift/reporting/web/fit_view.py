"""What the page shows of one fit. Components have the numbers of its files."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from soundshift.dialects.changes import CHANGE_COLUMNS
from soundshift.dialects.interpretation import Interpretation
from soundshift.dialects.interpretation.groups import LEAST_SHARE_NAMED
from soundshift.dialects.interpretation.summary import saved_table
from soundshift.phonology.features import is_tone, is_vowel
from soundshift.reporting.checked import CheckedFit
from soundshift.reporting.figures.maps import BlankMap
from soundshift.reporting.figures.relevance import has_two_scales
from soundshift.reporting.figures.style import component_colour
from soundshift.reporting.lineup import ShownFit
from soundshift.reporting.web.searchable import Column, Encoded, searchable
from soundshift.reporting.web.tree_views import drawable
from soundshift.storage.folder import read_record
from soundshift.storage.tables import read_table

OUTCOME_COLOURS = 8


@dataclass(frozen=True, eq=False)
class FitView:
    shown: ShownFit
    checked: CheckedFit
    map: Figure | None
    blank_map: BlankMap | None
    relevance: Figure | None

    @property
    def meaning(self) -> Interpretation:
        return self.shown.meaning

    @cached_property
    def innovations(self) -> pd.DataFrame:
        return saved_table(self.meaning, "innovations")

    @cached_property
    def suspects(self) -> pd.DataFrame:
        return saved_table(self.meaning, "loans")

    @cached_property
    def reconstructed(self) -> pd.Series:
        """By word ID, whether the etymon is the program's own guess."""
        words = self.meaning.observed.words.set_index("word_id")
        return words.reindex(columns=["reconstructed"])["reconstructed"].astype(str) == "True"

    @property
    def two_scales(self) -> bool:
        return has_two_scales(self.shown.fit)

    @property
    def unplaced(self) -> list[str]:
        languages = self.shown.fit.dataset.languages
        return list(languages["name"][languages[["latitude", "longitude"]].isna().any(axis=1)])

    @cached_property
    def recurrence(self) -> pd.DataFrame:
        table = self.shown.recurrence
        return table.assign(colour=table["hue"].map(component_colour))

    def languages_of(self, component: int) -> tuple[pd.Series, pd.Series]:
        """The shares of a component's members, and of the other languages that have some of it."""
        shares = self.shown.shares.set_axis(self._name.to_numpy())
        own, is_member = shares[component], shares.idxmax(axis=1) == component
        parts = own[is_member], own[~is_member & (own >= LEAST_SHARE_NAMED)]
        return parts[0].sort_values(ascending=False), parts[1].sort_values(ascending=False)

    def hierarchy(self) -> dict[str, Any] | None:
        """The tree, with each language's name and main component."""
        if not (text := self.shown.fit.hierarchy):
            return None
        main = self.shown.shares.idxmax(axis=1)
        tips = {code: (self._name[code], int(k), self._colours[k - 1]) for code, k in main.items()}
        return drawable(text) | {"tips": tips}

    def words(self) -> list[Encoded]:
        """All aligned words. Those that the model does not see have no component."""
        observed, dataset = self.meaning.observed, self.shown.fit.dataset
        ids = observed.words["word_id"]
        likeliest = self.meaning.word_components.set_index("word_id").reindex(ids)
        changes = observed.changes[CHANGE_COLUMNS].merge(dataset.changes, "left", CHANGE_COLUMNS)
        changes = changes[CHANGE_COLUMNS].assign(modelled=changes["change_id"].notna().astype(int))
        row = pd.Index(ids).get_indexer(observed.tokens["word_id"])
        shown: list[list[int]] = [[] for _ in ids]
        for at, change in zip(row.tolist(), observed.tokens["change_id"].tolist(), strict=True):
            shown[at].append(change - 1)
        columns = searchable(
            Column("ID", ids),
            Column("Language", observed.words["language"].map(self._name), menu=True),
            self._etyma(ids, _without_gaps(observed.words["etymon"])),
            Column("Reflex", _without_gaps(observed.words["reflex"]), "ipa"),
            self._components("Component", likeliest["component"]),
            Column("Probability", likeliest["probability"], "probability"),
        )
        listed = {"title": "Changes", "kind": "changes", "values": changes.to_numpy().tolist()}
        return [*columns[:4], listed | {"codes": shown}, *columns[4:]]

    def atlas(self) -> dict[str, Any]:
        """What the map of one change needs besides the words."""
        changes, places = self.meaning.observed.changes, {}
        if self.blank_map:
            width, height = self.blank_map.figure.get_size_inches() * 72
            shares = (self.blank_map.places / [width, height, width]).round(4)
            places = {self._name[code]: row for code, *row in shares.itertuples()}
        sounds = {*changes["left"], *changes["right"]}
        first = self.innovations.sort_values("score")["rule"].tail(1)
        return {
            "places": places,
            "kinds": {s: "V" if is_vowel(s) else "C" for s in sorted(sounds) if not is_tone(s)},
            "colours": [component_colour(hue) for hue in (*range(1, OUTCOME_COLOURS + 1), 0)],
            "first": "".join(first).split(" > ")[0],
        }

    def loans(self) -> list[Encoded]:
        loans = self.suspects
        kinds = loans["kind"].mask(
            loans["morpheme"] != "", loans["kind"] + ": " + loans["morpheme"]
        )
        lender = loans["source_language"].map(self._name).fillna(loans["source_language"])
        forms = loans[["etymon", "reflex", "source_form"]].replace({" ": "", ";": ", "}, regex=True)
        return searchable(
            Column("Rank", loans["rank"], "count"),
            Column("Language", loans["language"].map(self._name), menu=True),
            self._etyma(loans["word_id"], forms["etymon"]),
            Column("Reflex", forms["reflex"], "ipa"),
            Column("Kind", kinds, menu=True),
            Column("Probability", loans["probability"], "probability"),
            Column("Given away by", loans["rule"], "ipa"),
            Column("Usual", loans["expected"], "ipa"),
            self._components("Source", loans["source_component"]),
            Column("As in", (lender + " " + forms["source_form"]).str.strip()),
        )

    @cached_property
    def dropped(self) -> pd.DataFrame:
        """The input rows that the model does not see."""
        fit = self.shown.fit
        if not fit.folder or "dropped.csv" not in fit.run["files"]:
            return pd.DataFrame({"language": [], "reason": []})
        read_record(fit.folder, ["dropped.csv"])
        return read_table(fit.folder / "dropped.csv")

    @property
    def left_out(self) -> list[str]:
        """The languages that have words in the data, and none in the fit."""
        aligned = self.shown.fit.aligned
        return [] if aligned is None else sorted({*aligned["language"]} - {*self._name.index})

    @cached_property
    def _name(self) -> pd.Series:
        """Each language's name, with its ID where two have the same."""
        names = self.shown.fit.dataset.languages.set_index("language")["name"]
        return names.mask(names.duplicated(keep=False), names + " (" + names.index + ")")

    @cached_property
    def _colours(self) -> list[str]:
        return self.recurrence["colour"].tolist()

    def _etyma(self, ids: pd.Series, forms: pd.Series) -> Column:
        starred = ids.map(self.reconstructed).astype(bool)
        return Column("Etymon", forms.mask(starred, "*" + forms), "ipa")

    def _components(self, title: str, numbers: pd.Series) -> Column:
        return Column(title, numbers.astype("Int64"), "component", True, self._colours)


def _without_gaps(forms: pd.Series) -> pd.Series:
    return forms.str.replace(r"^(?:- )+| -(?= |$)", "", regex=True)

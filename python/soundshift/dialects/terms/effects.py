"""The terms that the full model adds to `shared`: they tilt the outcomes of single tokens."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from soundshift.arrays import Floats, Ints
from soundshift.dialects.dataset import SMALLEST_PROBABILITY, Dataset
from soundshift.dialects.surroundings import Spellings, Surroundings, spellings, wide_contexts

KEY = ["term", "of", "condition", "source", "outcome"]


class TokenTerm(NamedTuple):
    """An effect on each outcome of a source, for each value of `of` and of any of the `conditions`.

    Both name columns of `Rows.tokens`. The prior `<name>_sd` is the effects' scale.
    """

    name: str
    of: str
    conditions: tuple[str, ...]
    sd: float


_NEAR, _WIDE = ("left", "right", "context"), Surroundings._fields
# The scales were chosen on one held-out tenth of the corpus. Half as much again costs under 1%.
TOKEN_TERMS = (
    TokenTerm("near", "all", ("all", *_NEAR), 0.4),
    TokenTerm("wide", "all", (*_WIDE, *Spellings._fields), 0.3),
    TokenTerm("etymon", "all", ("place",), 0.8),
    TokenTerm("group", "group", ("all",), 0.6),
    TokenTerm("group_context", "group", (*_NEAR, *_WIDE), 0.2),
    TokenTerm("group_etymon", "group", ("place",), 0.6),
    TokenTerm("language", "language", ("all", *_NEAR), 0.4),
    TokenTerm("language_wide", "language", _WIDE, 0.17),
)
# Phi has taken in the quirks of frequent etyma. Keeping only its root lets the effects redo half.
PHI_POWER = 0.5


class Design(NamedTuple):
    """One term's part of the rows' tilts is `(matrix @ effects)[row_case]`."""

    keys: pd.DataFrame  # what each effect stands for
    matrix: csr_array
    row_case: Ints


class Rows:
    """Each token with each outcome that its context allows. `groups` has the languages' groups."""

    def __init__(self, dataset: Dataset, groups: pd.Series) -> None:
        self.dataset, self._groups = dataset, groups
        self._seen = dataset.tokens["change_id"].to_numpy() - 1
        self._context = dataset.change_context[self._seen]
        self._sizes = np.bincount(dataset.change_context)
        self.token, self._rank = ragged(self._sizes[self._context])
        self.change = dataset.context_start[self._context[self.token]] + self._rank
        self.observed = self.change == self._seen[self.token]

    @cached_property
    def tokens(self) -> pd.DataFrame:
        """All that a term can ask about a token, as text."""
        data, changes = self.dataset, self.dataset.changes
        words = data.words[["language"]].astype(str)
        words["group"] = words["language"].map(self._groups).fillna("")
        left, right = changes["left"] + " _", "_ " + changes["right"]
        near = {"left": left, "right": right, "context": left + " " + changes["right"], "all": ""}
        etymon = data.words["etymon"].astype(str).take(data.token_word).reset_index(drop=True)
        place = "sound " + data.tokens["position"].astype(str).to_numpy() + " of " + etymon
        parts = [
            words.astype("category").take(data.token_word),
            pd.DataFrame(near).astype("category").take(self._seen),
            place.astype("category").rename("place"),
            wide_contexts(data),
            wide_contexts(data, spellings),
        ]
        return pd.concat([part.reset_index(drop=True) for part in parts], axis=1)

    def design(self, term: TokenTerm) -> Design:
        """Tokens that the term cannot tell apart share their rows, which are its cases."""
        data, tokens = self.dataset, self.tokens
        alike = tokens.groupby([self._context, term.of, *term.conditions], observed=True).ngroup()
        example = np.unique(alike, return_index=True)[1]
        sizes = self._sizes[self._context[example]]
        owner, rank = ragged(sizes)
        token = example[owner]
        change = data.context_start[self._context[token]] + rank
        shift, shifts = pd.MultiIndex.from_frame(data.changes[["source", "outcome"]]).factorize()
        conditions = pd.api.types.union_categoricals([tokens[name] for name in term.conditions])
        of = tokens[term.of].cat
        shape = (len(of.categories), len(conditions.categories), len(shifts))
        condition = conditions.codes.reshape(len(term.conditions), -1)[:, token].T
        codes = of.codes.to_numpy()[token, None], condition, np.asarray(shift)[change, None]
        effect, distinct = pd.factorize(np.ravel_multi_index(codes, shape).ravel())
        whose, where, what = np.unravel_index(distinct, shape)
        parts = (shifts.get_level_values(level)[what] for level in range(2))
        columns = (term.name, of.categories[whose], conditions.categories[where], *parts)
        case = np.arange(len(effect)) // len(term.conditions)
        return Design(
            pd.DataFrame(dict(zip(KEY, columns, strict=True))),
            csr_array((np.ones(len(effect)), (case, effect))),
            (sizes.cumsum() - sizes)[alike.to_numpy()[self.token]] + self._rank,
        )


@dataclass(frozen=True, eq=False)
class Effects:
    """Fitted effects. `table` has the columns of `KEY`, and `effect`. Any that it lacks is 0."""

    table: pd.DataFrame
    groups: pd.Series
    _tilts: WeakKeyDictionary[Dataset, tuple[csr_array, Floats]] = field(
        default_factory=WeakKeyDictionary, init=False, repr=False
    )

    def without_etyma(self) -> Self:
        terms = [term.name for term in TOKEN_TERMS if "place" in term.conditions]
        return type(self)(self.table[~self.table["term"].isin(terms)], self.groups)

    def factors(self, dataset: Dataset, phi: Floats) -> Floats:
        """By token and component, how many times likelier than `phi` says its outcome is."""
        if dataset not in self._tilts:
            self._tilts[dataset] = self._tilt(dataset)
        possible, observed = self._tilts[dataset]
        phi = np.maximum(phi.T, SMALLEST_PROBABILITY)
        own = (phi ** (PHI_POWER - 1))[dataset.tokens["change_id"].to_numpy() - 1]
        return observed[:, None] * own / (possible @ phi**PHI_POWER)

    def _tilt(self, dataset: Dataset) -> tuple[csr_array, Floats]:
        rows = Rows(dataset, self.groups)
        tilt = np.zeros(len(rows.token))
        for term in TOKEN_TERMS if len(tilt) else ():
            design, known = rows.design(term), self.table[self.table["term"] == term.name]
            effects = design.keys.merge(known, "left", on=KEY)["effect"].fillna(0).to_numpy()
            tilt += (design.matrix @ effects)[design.row_case]
        shape = (len(dataset.tokens), len(dataset.changes))
        return csr_array((np.exp(tilt), (rows.token, rows.change)), shape), np.exp(
            tilt[rows.observed]
        )


def groups_of(languages: pd.DataFrame, theta: Floats) -> pd.Series:
    """Each language's largest component."""
    return pd.Series([f"component {at + 1}" for at in theta.argmax(axis=1)], languages["language"])


def ragged(sizes: Ints) -> tuple[Ints, Ints]:
    """For the items of lists of these sizes, end to end: each one's list, and its place in it."""
    owner = np.repeat(np.arange(len(sizes)), sizes)
    return owner, np.arange(len(owner)) - (sizes.cumsum() - sizes)[owner]

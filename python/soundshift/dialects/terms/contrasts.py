"""The granular kernel, cut down to the part that reaches phi.

Two reductions are exact. Only contrasts within a context matter. And sources that differ in every
feature, as vowels and consonants do, have uncorrelated contrasts, so they are factorised apart.
Only a block of more than `largest_block` contrasts is cut further, between unlike sources.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from soundshift.arrays import Floats, Ints
from soundshift.dialects.terms.dimensions import Parts, feature_codes
from soundshift.phonology.features import features

_SIMILAR_SOURCES_FIRST = ["kind", "manner", "height", "frontness", "voicing", "place"]


@dataclass(frozen=True, eq=False)
class Contrasts:
    dimensions: tuple[str, ...]
    change: Ints  # for each contrast, the change that it sets against its context's commonest
    delta: Floats  # each distinct way in which two changes differ, by dimension
    of_kernel: csr_array  # from the kernel of each row of delta to each distinct covariance
    of_noise: Floats  # from the noise's variance to each distinct covariance
    cells: list[Ints]  # for each block, which covariance stands in each cell
    exact: bool

    @classmethod
    def of(
        cls, changes: pd.DataFrame, parts: Parts, names: Sequence[str], largest_block: int
    ) -> Contrasts:
        codes, contrasts = feature_codes(changes, parts, names), _against_commonest(changes, names)
        related = _related_sources(contrasts, names)
        contrasts["block"] = _cut(contrasts, related, largest_block)
        # The guide works best if a block's best-known contrasts come first.
        contrasts = contrasts.sort_values(["block", "count"], ascending=[True, False])
        blocks = [block for _, block in contrasts.groupby("block")]
        change, exact = contrasts["change"].to_numpy(), len(blocks) == len(set(related))
        return cls(tuple(codes), change, *_covariances(codes.to_numpy(), blocks), exact)

    def factors(self, kernel: Floats, noise_variance: float) -> list[Floats]:
        """Each block's Cholesky factor, given the kernel of each row of delta."""
        values = self.of_kernel @ kernel + noise_variance * self.of_noise
        return [np.linalg.cholesky(values[cells]) for cells in self.cells]


def _against_commonest(changes: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """Each change that is not its context's commonest, with that one as its reference."""
    table = pd.DataFrame(map(features, changes["source"])).fillna("")
    table["source"] = table.groupby(list(names)).ngroup()
    table = table.assign(change=table.index, count=changes["count"], context=changes["context_id"])
    table["reference"] = table.groupby("context")["count"].transform("idxmax")
    contrasts = table[table["change"] != table["reference"]]
    return contrasts.sort_values([*_SIMILAR_SOURCES_FIRST, "source", "context"], kind="stable")


def _related_sources(contrasts: pd.DataFrame, names: Sequence[str]) -> Ints:
    """Label the contrasts so that those with different labels are uncorrelated."""
    source, _ = pd.factorize(contrasts["source"])
    values = contrasts.drop_duplicates("source")[list(names)].to_numpy()
    return connected_components((values[:, None] == values).any(axis=-1))[1][source]


def _cut(contrasts: pd.DataFrame, related: Ints, largest: int) -> Ints:
    """Fill blocks with whole sources where they fit, and with whole contexts where they do not.

    Once there must be a cut, blocks of half the size fit as well, at a quarter of the cost.
    """
    source_size = contrasts.groupby("source")["source"].transform("size")
    piece = contrasts["context"].where(source_size > largest, -1 - contrasts["source"])
    block, count = np.zeros(len(contrasts), dtype=int), 0
    for label in np.unique(related):
        rows, room = np.flatnonzero(related == label), 0
        capacity = largest if len(rows) <= largest else largest // 2
        for _, members in pd.Series(rows).groupby(piece.to_numpy()[rows], sort=False):
            if len(members) > room:
                count, room = count + 1, capacity
            block[members], room = count, room - len(members)
    return block


def _covariances(
    codes: Ints, blocks: list[pd.DataFrame]
) -> tuple[Floats, csr_array, Floats, list[Ints]]:
    """cov(a - r, b - s) = k(a, b) + k(r, s) - k(a, s) - k(r, b), with repeats taken out."""

    def differences(left: pd.Series, right: pd.Series) -> Ints:
        bits = np.zeros((len(left), len(right)), dtype=np.int64)
        for bit, code in enumerate(codes.T):
            bits[code[left, None] != code[right]] += 1 << bit
        return bits

    terms = []
    for block in blocks:
        change, reference = block["change"].to_numpy(), block["reference"].to_numpy()
        across = differences(change, reference)
        same = (differences(change, change), differences(reference, reference))
        mixed = (np.minimum(across, across.T), np.maximum(across, across.T))
        noise = np.eye(len(block), dtype=int) + (reference[:, None] == reference)
        terms.append(np.reshape([*same, *mixed, noise], (5, -1)))
    cells = pd.DataFrame(np.hstack(terms).T)
    cell = cells.groupby(list(cells), sort=False).ngroup().to_numpy()
    distinct = cells.to_numpy()[np.unique(cell, return_index=True)[1]]
    pattern, patterns = pd.factorize(distinct[:, :4].ravel())
    rows, signs = np.arange(len(pattern)) // 4, np.tile([1.0, 1, -1, -1], len(distinct))
    covariance = csr_array((signs, (rows, pattern)))
    covariance.eliminate_zeros()
    delta = (patterns[:, None] >> np.arange(codes.shape[1])) & 1
    by_block = np.split(cell, np.cumsum([part.shape[1] for part in terms]))[:-1]
    square = [part.reshape(len(block), -1) for part, block in zip(by_block, blocks, strict=True)]
    return delta.astype(float), covariance, distinct[:, 4].astype(float), square

"""EM for the admixture of count tables, and the evidence for the result.

The etyma are cut into blocks, and a block's words are judged only by the other blocks' counts.
Otherwise a component could earn its place by learning some etyma by heart.
"""

import numpy as np
from scipy.sparse import csr_array

from soundshift.arrays import Floats
from soundshift.dialects.bags import Words
from soundshift.dialects.search.tables import Tables

BLOCKS = 5
WORDS_OF_PRIOR = 0.5  # Spread over a language's components. The models' priors are as sparse.

Counts = tuple[Floats, Floats]  # of words and of changes: block, component, language or change


class Mixer:
    def __init__(self, tables: Tables) -> None:
        self.tables, data = tables, tables.dataset
        order = np.random.default_rng(0).permutation(tables.etymon.max() + 1)
        block, tokens = order[tables.etymon] % BLOCKS, data.counts.tocoo()
        languages, changes = len(data.languages), len(data.changes)
        at = (tokens.row, block[tokens.row] * changes + tokens.col)
        counts = csr_array((tokens.data, at), shape=(len(block), BLOCKS * changes))
        context = np.add.outer(np.arange(BLOCKS) * len(data.context_start), data.change_context)
        language = block * languages + data.word_language
        self._words = Words.packed(counts, language, BLOCKS * languages, context.ravel())

    def unmixed(self, members: Floats) -> Counts:
        """The counts if each language has only its own group's words."""
        by_language = self._words.by_language
        sizes = by_language.sum(axis=1).reshape(BLOCKS, 1, -1)
        changes = (by_language @ self._words.bags).tocoo()
        at = (changes.row % len(members), changes.col)
        counts = members.T @ csr_array((changes.data, at), (len(members), changes.shape[1]))
        return sizes * members.T, _by_block(counts)

    def improved(self, counts: Counts, rounds: int) -> Counts:
        for _ in range(rounds):
            others = (each.sum(axis=0) - each for each in counts)
            share = self._words.responsibilities(*self._parameters(*others))
            words, changes = self._words.per_language(share).T, self._words.per_change(share)
            counts = _by_block(words), _by_block(changes)
        return counts

    def evidence(self, counts: Counts) -> float:
        """The log probability of the words, with each block predicted from those before it."""
        earlier = (each.cumsum(axis=0) - each for each in counts)
        return self._words.log_lik(*self._parameters(*earlier))

    def _parameters(self, words: Floats, changes: Floats) -> tuple[Floats, Floats]:
        log_phi = self.tables.log_phi(changes.clip(0).swapaxes(0, 1))
        return shares(words.clip(0)).reshape(-1, len(log_phi)), log_phi.reshape(len(log_phi), -1)


def shares(words: Floats) -> Floats:
    """Theta, language by component, from counts of words by component and language."""
    weights = words.swapaxes(-1, -2) + WORDS_OF_PRIOR / words.shape[-2]
    return weights / weights.sum(axis=-1, keepdims=True)


def _by_block(values: Floats) -> Floats:
    return values.reshape(len(values), BLOCKS, -1).swapaxes(0, 1)

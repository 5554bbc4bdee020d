"""Training one network to write a language's words, and using it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from soundshift.alignment.multiple import Columns
from soundshift.arrays import Floats, Ints
from soundshift.edits.supervised import beam
from soundshift.edits.supervised.features import ALL_LANGUAGES, Vocabulary, describe_columns
from soundshift.edits.supervised.network import (
    Inputs,
    Network,
    Workspace,
    log_probabilities,
    train_epoch,
    workspace,
)
from soundshift.phonology.inventory import Inventory

DROPOUT = 0.2
# With n relatives, the features of each are scaled by n to the minus this.
REDUNDANCY = 0.3
SHARED_SCALE = 0.7
PROPERTY_SCALE = 0.3
COPYING_RATE = 0.2
FIRST_SQUARE = 2.0
# Before training, the pull of a relative's sound on itself and on like sounds, and of a gap.
COPYING = (1.2, 4.6, 4.6)
COPYING_GUIDE = (2.0, 4.6, 6.0)


@dataclass(frozen=True)
class Evidence:
    """Aligned inputs, with their features numbered."""

    columns: Columns
    features: Ints
    languages: Ints
    vocabulary: Vocabulary

    @classmethod
    def of(
        cls, columns: Columns, alphabet: Inventory, vocabulary: Vocabulary | None = None
    ) -> Evidence:
        keys = describe_columns(columns, alphabet)
        vocabulary = vocabulary or Vocabulary.of(keys)
        return cls(columns, vocabulary.number(keys), keys.languages, vocabulary)

    def inputs(self, kept: Floats | float = 1.0) -> Inputs:
        """Relatives repeat each other's evidence, so many count for less than their sum."""
        sounds, starts = self.columns
        present = (sounds[starts[:-1]] >= 0).sum(axis=1, keepdims=True)
        share = np.maximum(present, 1) ** -REDUNDANCY
        scales = np.where(self.languages == ALL_LANGUAGES, SHARED_SCALE, share) * kept
        return Inputs(starts, self.features, sounds, scales.astype(np.float32))


class Writer:
    """A network that learns to write `words[k]` from input k, wherever that word is not empty.

    It numbers only the sounds of its own language, to keep its rows of weights short.
    """

    def __init__(
        self,
        evidence: Evidence,
        words: Ints,
        alphabet: Inventory,
        epochs: int,
        rate: float,
        seed: int,
        trust: float = 0.0,
        sounds: Sequence[int] = (),
    ) -> None:
        """With `trust`, it starts by copying the first relative, and may write its `sounds`."""
        self._sounds = np.union1d(words, sounds).astype(np.int32)
        # A sound that the language never showed is read as the likest one that it did.
        likest = 1 + alphabet.similarity[:, self._sounds[1:]].argmax(axis=1)
        self._numbers = likest.astype(np.int32)
        self._numbers[self._sounds] = np.arange(len(self._sounds))
        self._network = network = self._untrained(evidence, words, alphabet)
        network.copying[:] *= 1 - trust
        network.copying[0] += trust * len(network.copying) ** REDUNDANCY * np.array(COPYING_GUIDE)
        squares = (
            np.full(len(network.weights), FIRST_SQUARE, np.float32),
            np.ones_like(network.copying),
        )
        space, numbered = self._space(evidence, words), self._numbers[words]
        random, items = np.random.default_rng(seed), np.flatnonzero(words[:, 0])
        for left in np.linspace(1, 0, epochs, endpoint=False):
            kept = random.random((len(words), len(evidence.languages))) > DROPOUT
            inputs, order = evidence.inputs(kept / (1 - DROPOUT)), random.permutation(items)
            rates = (rate * left, COPYING_RATE * left)
            train_epoch(network, squares, inputs, order, numbered, rates, space)

    def log_probabilities(self, evidence: Evidence, items: Ints, words: Ints) -> Floats:
        """The log probability of each word, given the input that `items` names for it."""
        space, numbered = self._space(evidence, words), self._numbers[words]
        return log_probabilities(self._network, evidence.inputs(), items, numbered, space)

    def likeliest(self, evidence: Evidence, most: int, width: int) -> Ints:
        """Input × candidate × position: the likeliest outputs, with empty words after them."""
        inputs = evidence.inputs()
        found = np.zeros((len(inputs.scales), most, width), np.int32)
        space = self._space(evidence, found)
        for item, words in enumerate(found):
            words[beam.search(self._network, inputs, item, space, words) :] = 0
        return self._sounds[found]

    def _space(self, evidence: Evidence, words: Ints) -> Workspace:
        longest = np.diff(evidence.columns.starts).max(initial=words.shape[-1])
        return workspace(self._network, longest)

    def _untrained(self, evidence: Evidence, words: Ints, alphabet: Inventory) -> Network:
        sounds, size = self._sounds, len(self._sounds)
        resemblance = np.zeros((len(alphabet) + 1, len(COPYING), 2 * size), np.float32)
        resemblance[sounds, 0, np.arange(size)] = 1
        resemblance[:-1, 1, :size] = alphabet.similarity[:, sounds]
        resemblance[-1, 2, size] = 1
        has = alphabet.properties[sounds].T
        properties = np.pad(has[has.sum(axis=1) > 1], ((0, 0), (0, size))) * PROPERTY_SCALE
        history_rows = min(4 * int(np.count_nonzero(words)) + 1001, 65521)
        rows = history_rows + len(evidence.vocabulary.known)
        languages = evidence.columns.sounds.shape[1]
        copying = np.tile(COPYING, (languages, 1)) / languages ** (1 - REDUNDANCY)
        return Network(
            np.zeros((rows, 2 * size + len(properties)), np.float32),
            np.ascontiguousarray(properties, np.float32),
            copying.astype(np.float32),
            resemblance,
            alphabet.is_vowel[sounds],
            history_rows,
        )

"""Training one network to write a language's words, and using it."""

from dataclasses import dataclass

import numpy as np

from soundshift.arrays import Floats, Ints
from soundshift.edits.alphabet import Alphabet
from soundshift.edits.columns import Columns
from soundshift.edits.direct import beam
from soundshift.edits.direct.features import ALL_LANGUAGES, T, Vocabulary, describe_columns
from soundshift.edits.direct.network import (
    Inputs,
    Network,
    Workspace,
    log_probabilities,
    train_epoch,
    workspace,
)

FEATURE_DROPOUT = 0.2
PROPERTY_SCALE = 0.3
COPYING_RATE = 0.2
# What a sound's own spelling, its likeness to another, and a gap count for before training.
COPYING = (1.0, 4.0, 4.0)


@dataclass(frozen=True)
class Evidence:
    """Aligned inputs, with their features numbered."""

    columns: Columns
    features: Ints
    languages: Ints
    vocabulary: Vocabulary

    @classmethod
    def of(
        cls, columns: Columns, alphabet: Alphabet, vocabulary: Vocabulary | None = None
    ) -> "Evidence":
        keys = describe_columns(columns, alphabet)
        vocabulary = vocabulary or Vocabulary.of(keys)
        return cls(columns, vocabulary.number(keys), keys.languages, vocabulary)

    def inputs(self, kept: Floats | float = 1.0) -> Inputs:
        """Relatives repeat each other's evidence, so many count for less than their sum."""
        sounds, starts = self.columns
        present = (sounds[starts[:-1]] >= 0).sum(axis=1, keepdims=True)
        share = np.maximum(present, 1) ** -T.get("norm", 0.3)
        scales = np.where(self.languages == ALL_LANGUAGES, T.get("all", 0.7), share) * kept
        return Inputs(starts, self.features, sounds, scales.astype(np.float32))


class Writer:
    """A network that learns to write `words[k]` from input k, wherever that word is not empty.

    It numbers only the sounds of its own language, to keep its rows of weights short.
    """

    def __init__(
        self,
        evidence: Evidence,
        words: Ints,
        alphabet: Alphabet,
        epochs: int,
        rate: float,
        seed: int,
    ) -> None:
        self._sounds = np.flatnonzero(np.bincount(words.ravel())).astype(np.int32)
        # A sound that the language never showed is read as the likest one that it did.
        likest = 1 + alphabet.likeness[:, self._sounds[1:]].argmax(axis=1)
        self._numbers = likest.astype(np.int32)
        self._numbers[self._sounds] = np.arange(len(self._sounds))
        self._network = network = self._untrained(evidence, words, alphabet)
        squares = (
            np.full(len(network.weights), T.get("square", 2), np.float32),
            np.ones_like(network.copying),
        )
        space, numbered = self._space(evidence, words), self._numbers[words]
        random, items = np.random.default_rng(seed), np.flatnonzero(words[:, 0])
        for left in np.linspace(1, 0, epochs, endpoint=False):
            drop = T.get("drop", FEATURE_DROPOUT)
            kept = random.random((len(words), len(evidence.languages))) > drop
            inputs, order = evidence.inputs(kept / (1 - drop)), random.permutation(items)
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

    def _untrained(self, evidence: Evidence, words: Ints, alphabet: Alphabet) -> Network:
        sounds, size = self._sounds, len(self._sounds)
        resemblance = np.zeros((len(alphabet) + 1, len(COPYING), 2 * size), np.float32)
        resemblance[sounds, 0, np.arange(size)] = 1
        resemblance[:-1, 1, :size] = alphabet.likeness[:, sounds]
        resemblance[-1, 2, size] = 1
        has = alphabet.properties[sounds].T
        properties = np.pad(has[has.sum(axis=1) > 1], ((0, 0), (0, size))) * T.get(
            "prop", PROPERTY_SCALE
        )
        history_rows = min(4 * int(np.count_nonzero(words)) + 1001, 65521)
        rows = history_rows + len(evidence.vocabulary.known)
        languages = evidence.columns.sounds.shape[1]
        copying = np.tile(COPYING, (languages, 1)) / languages ** T.get("cn", 0.6) * T.get("cs", 1)
        return Network(
            np.zeros((rows, 2 * size + len(properties)), np.float32),
            np.ascontiguousarray(properties, np.float32),
            copying.astype(np.float32),
            resemblance,
            alphabet.is_vowel[sounds],
            history_rows,
        )

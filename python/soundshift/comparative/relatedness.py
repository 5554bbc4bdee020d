"""How far apart languages are, by the words that they replaced and by their sound changes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from soundshift.alignment.multiple import Columns
from soundshift.arrays import Floats, Ints
from soundshift.inputs.words import WordTable

RESAMPLINGS = 100
MOST_BLOCKS = 250  # Beyond so many, concepts are resampled in blocks.
LEAST_BLOCKS, MOST_CELLS = 8, 10_000_000  # Over 200 languages get fewer blocks, to bound memory.
# A correspondence seen n times counts n / (n + this): once if it is regular, and little if not.
HALF_REGULAR = 5
# The least spread of each kind of distance, about a third of that in real families. Without it, a
# single word could weigh as much as all the evidence of the other kind.
LEAST_SPREAD = np.array([0.02, 0.002, 0.02])


@dataclass(frozen=True)
class Relatedness:
    """Both arrays are kind × block of concepts × language × language."""

    differences: Floats
    chances: Floats

    @classmethod
    def of(
        cls, table: WordTable, languages: Sequence[str], columns: Columns, gap: int
    ) -> Relatedness:
        """`columns` aligns the words of `languages` in `table.sets`."""
        blocks = concept_blocks(table) % max(MOST_CELLS // len(languages) ** 2, LEAST_BLOCKS)
        # Sets that a program found are checked against the likeness of the words themselves.
        kinds = 3 if table.options.get("cognates") == "found" else 2
        size = (kinds, blocks.max() + 1, len(languages), len(languages))
        differences, chances = np.zeros(size, np.float32), np.zeros(size, np.float32)
        _compare_synonyms(table, languages, blocks, differences[::2], chances[::2])
        _count_changes(columns.sounds, gap, blocks[columns.owner], differences[1], chances[1])
        return cls(differences, chances)

    def distances(self, weights: Floats | None = None) -> Floats:
        """Each kind counts by its own spread. Two languages are 1 apart on average."""
        weights = np.ones(self.chances.shape[1]) if weights is None else weights
        differences, chances = (
            np.einsum("b,kbij->kij", weights.astype(np.float32), counts).astype(float)
            for counts in (self.differences, self.chances)
        )
        total, pairs = np.zeros(chances.shape[1:]), ~np.eye(chances.shape[1], dtype=bool)
        for differing, tried, least in zip(differences, chances, LEAST_SPREAD, strict=False):
            if (known := pairs & (tried > 0)).any():
                shares = differing[known] / tried[known]
                # Languages with nothing to compare are as far apart as any.
                kind = pairs * shares.max()
                kind[known] = shares
                total += kind / max(shares.std(), least)
        return total / total[pairs].mean() if total.any() else total

    def resampled(self, seed: int) -> Iterator[Floats]:
        """Distances under the Bayesian bootstrap of the concepts."""
        weights = np.random.default_rng(seed).exponential(size=(RESAMPLINGS, self.chances.shape[1]))
        return map(self.distances, weights)


def concept_blocks(table: WordTable) -> Ints:
    """The block of each of `table.sets`. Sets for one concept are not independent evidence."""
    concepts = {word.cognate_set: word.concept for word in table.words if word.concept}
    names = [concepts.get(each.id, each.id) for each in table.sets]
    return np.unique(names, return_inverse=True)[1] % MOST_BLOCKS


def _compare_synonyms(
    table: WordTable, languages: Sequence[str], blocks: Ints, differences: Floats, chances: Floats
) -> None:
    """The concepts for which two languages have words, and those with none in one set.

    If the arrays have a second kind, it is the edit distance between the nearest words.
    """
    place = {language: k for k, language in enumerate(languages)}
    numbers = {each.id: k for k, each in enumerate(table.sets)}
    concepts = defaultdict(list)
    for word in table.words:
        if word.concept and word.segments and word.language in place:
            concepts[word.concept].append(
                (place[word.language], numbers[word.cognate_set], word.segments)
            )
    for words in concepts.values():
        speakers, sets, forms = zip(*sorted(words), strict=True)
        has = np.zeros((len(place), len(set(sets))), np.float32)
        has[speakers, np.unique(sets, return_inverse=True)[1]] = 1
        both = np.outer(has.any(axis=1), has.any(axis=1))
        chances[:, blocks[sets[0]]] += both
        differences[0, blocks[sets[0]]] += both & (has @ has.T == 0)
        if len(differences) > 1:
            present, first = np.unique(speakers, return_index=True)
            edits = cdist(forms, forms, scorer=Levenshtein.normalized_distance)
            nearest = np.minimum.reduceat(np.minimum.reduceat(edits, first), first, axis=1)
            differences[1, blocks[sets[0]], *np.ix_(present, present)] += nearest


def _count_changes(
    sounds: Ints, gap: int, blocks: Ints, differences: Floats, chances: Floats
) -> None:
    """The columns that two languages share, and the correspondences in which they differ."""
    size, (count, languages, _) = gap + 1, chances.shape
    for block in range(count):
        part = sounds[blocks == block]
        present, empty = (part > 0).astype(np.float32), (part == gap).astype(np.float32)
        chances[block] = present.T @ present - empty.T @ empty
    for a in range(1, languages):
        rows = np.flatnonzero(sounds[:, a] > 0)
        own, others = sounds[rows, a], sounds[rows, :a]
        row, b = np.nonzero((others > 0) & (others != own[:, None]))
        keys = (b * size + own[row]) * size + others[row, b]
        _, kind, times = np.unique(keys, return_inverse=True, return_counts=True)
        sums = np.bincount(blocks[rows[row]] * a + b, 1 / (times[kind] + HALF_REGULAR), count * a)
        differences[:, a, :a] = differences[:, :a, a] = sums.reshape(count, a)

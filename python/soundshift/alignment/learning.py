"""Each etymon over its reflex, by scores learned from the data, and how sure each column is."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from soundshift.alignment.needleman import NOWHERE
from soundshift.alignment.ordering import in_syllable_order, sonority
from soundshift.alignment.pairwise import batches, learn
from soundshift.alignment.scores import GAP_CODE, learned_scores, phonetic_scores
from soundshift.arrays import Floats, Ints
from soundshift.inputs.records import Alignment, Segments
from soundshift.phonology.inventory import Inventory
from soundshift.phonology.segments import GAP
from soundshift.progress import step

Forms = tuple[Segments, Segments]

_SHARPNESS = 1.5  # Calibrates `certainties` on the odd rows of the gold alignments.


def align_forms(forms: Sequence[Forms]) -> list[Alignment]:
    """Align each etymon with its reflex. Neither order nor repeats change the result."""
    with step("Aligning"):
        numbers: dict[Forms, int] = {}
        numbered = [numbers.setdefault(pair, len(numbers)) for pair in forms]
        inventory = Inventory.of(chain.from_iterable(numbers))
        words, etyma, reflexes = _encoded(list(numbers), inventory)
        order = _alphabetical(words)
        pairs = words, etyma[order], reflexes[order]
        scores = learn(*pairs, phonetic_scores(inventory), directed=True)
        found = {order.item(at): each for at, each in _aligned(pairs, scores, inventory)}
    return [found[number] for number in numbered]


def align_like(forms: Sequence[Forms], earlier: Iterable[Alignment]) -> list[Alignment]:
    """Align new pairs with the scores that earlier alignments imply; known pairs stay as then."""
    found = {_ungapped(each): each for each in earlier}
    new = list(set(forms) - found.keys())
    inventory = Inventory.of(chain.from_iterable([*found, *new]))
    scores = _implied_scores(found.values(), inventory)
    found |= {new[at]: each for at, each in _aligned(_encoded(new, inventory), scores, inventory)}
    return [found[pair] for pair in forms]


def certainties(alignments: Sequence[Alignment]) -> list[Floats]:
    """For each column of each alignment, the share of all its pair's alignments that have it.

    Alignments count by their probability under the scores that these ones imply.
    """
    distinct = list(set(alignments))
    forms = [_ungapped(each) for each in distinct]
    inventory = Inventory.of(chain.from_iterable(forms))
    scores = _implied_scores(distinct, inventory)
    found: dict[Alignment, Floats] = {}
    for batch in batches(*_encoded(forms, inventory)):
        matched = batch.lattice(scores * _SHARPNESS).match_probabilities()
        shares = np.pad(matched, ((0, 1), (0, 1), (0, 0)))
        shares[:-1, NOWHERE], shares[NOWHERE, :-1] = 1 - matched.sum(1), 1 - matched.sum(0)
        chosen = [distinct[at] for at in batch.at]
        widths = [len(each.etymon) for each in chosen]
        above, below = ([at for each in chosen for at in _positions(each[k])] for k in (0, 1))
        columns = shares[above, below, np.repeat(np.arange(len(chosen)), widths)].clip(0, 1)
        found |= zip(chosen, np.split(columns, np.cumsum(widths[:-1], dtype=int)), strict=True)
    return [found[each] for each in alignments]


def _encoded(forms: Sequence[Forms], inventory: Inventory) -> tuple[Ints, Ints, Ints]:
    etyma = np.arange(len(forms)) * 2
    return inventory.padded(list(chain.from_iterable(forms))), etyma, etyma + 1


def _alphabetical(words: Ints) -> Ints:
    """The order of `_encoded` pairs. As bytes they sort far faster than as tuples."""
    pairs = words.astype(">u2").reshape(-1, 2 * words.shape[1])
    return pairs.view(f"S{pairs.itemsize * pairs.shape[1]}").ravel().argsort()


def _aligned(
    pairs: tuple[Ints, Ints, Ints], scores: Floats, inventory: Inventory
) -> Iterator[tuple[int, Alignment]]:
    spelled, ranks = np.array([*inventory.sounds, GAP], dtype=object), sonority(inventory)
    for batch in batches(*pairs):
        above, below = (row.T for row in in_syllable_order(*batch.aligned(scores), ranks))
        filled = (above != GAP_CODE) | (below != GAP_CODE)
        ends = filled.sum(axis=1).cumsum().tolist()
        etyma, reflexes = tuple(spelled[above[filled]]), tuple(spelled[below[filled]])
        for at, start, end in zip(batch.at.tolist(), [0, *ends], ends, strict=False):
            yield at, Alignment(etyma[start:end], reflexes[start:end])


def _implied_scores(alignments: Collection[Alignment], inventory: Inventory) -> Floats:
    codes, counts = inventory.numbers | {GAP: GAP_CODE}, np.zeros((len(inventory) + 1,) * 2)
    columns = Counter(chain.from_iterable(zip(*each, strict=True) for each in alignments))
    for (above, below), count in columns.items():
        counts[codes[above], codes[below]] = count
    return learned_scores(phonetic_scores(inventory), counts)


def _ungapped(alignment: Alignment) -> Forms:
    etymon, reflex = (tuple(sound for sound in row if sound != GAP) for row in alignment)
    return etymon, reflex


def _positions(row: Segments) -> Iterator[int]:
    position = -1
    for sound in row:
        yield NOWHERE if sound == GAP else (position := position + 1)

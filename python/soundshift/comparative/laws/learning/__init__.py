"""The search for a short, ordered list of laws that derives the reflexes from their etyma."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance.Levenshtein import distance

from soundshift.comparative.laws.deriving import Forms, without_joins
from soundshift.comparative.laws.law import Law, Ordering
from soundshift.comparative.laws.learning.cascade import MOST_LAWS, Cascade
from soundshift.comparative.laws.learning.ordering import orderings
from soundshift.comparative.laws.learning.partial import partial_laws
from soundshift.comparative.laws.learning.proposals import Proposals
from soundshift.comparative.laws.learning.search import Search
from soundshift.comparative.laws.learning.sounds import Sounds
from soundshift.comparative.laws.learning.wording import worded
from soundshift.compiling import announce_first_use

# These bound time and memory. The laws are then weighed against all the words.
MOST_WORDS, LONGEST_WORD = 10_000, 30
_LAWS_FOR_ONE_PARTIAL = 12  # Under a limit, most laws should be ones that derive words.
_LEAST_RELATEDNESS = 3.0  # Standard errors.


def learn(
    pairs: Sequence[Forms], most: int | None = None, with_order: bool = True
) -> tuple[list[Law], list[Ordering]]:
    """The laws that take these etyma to their reflexes, and where their order is established."""
    index = {(without_joins(a), without_joins(b)): at for at, (a, b) in enumerate(pairs)}
    usable = sorted(pair for pair in index if all(0 < len(form) <= LONGEST_WORD for form in pair))
    usable = usable[:: len(usable) // (MOST_WORDS + 1) + 1]
    if all(a == b for a, b in usable) or not _are_related(usable):
        return [], []
    announce_first_use("comparative")
    sounds = Sounds(form for pair in usable for form in pair)
    cascade = Cascade(usable, sounds)
    proposals, limit = Proposals(cascade), min(most or MOST_LAWS, MOST_LAWS)
    search, room = Search(cascade, proposals), limit // _LAWS_FOR_ONE_PARTIAL
    search.run(limit - room)
    partial = partial_laws(cascade, proposals, limit - len(cascade))

    drafts, indices = [], {}
    for slot in (0, *cascade.slots()):
        if slot:
            indices[slot] = len(drafts)
            drafts.append((cascade.drafts[slot], False))
        drafts += [(found.draft, True) for found in partial if found.after == slot]
    established = [
        each._replace(
            first=indices[each.first], second=indices[each.second], word=index[usable[each.word]]
        )
        for each in (orderings(cascade) if with_order else ())
    ]
    return worded(drafts, sounds, [etymon for etymon, _ in usable]), sorted(established)


def _are_related(pairs: Sequence[Forms]) -> bool:
    """Whether etyma are nearer to their own reflexes than to others of about the same length.

    If not, a law could still bring them nearer, just by making common sounds of rare ones.
    """
    shuffled = [pairs[at] for at in np.random.default_rng(0).permutation(len(pairs))[:2000]]
    etyma, reflexes = zip(*sorted(shuffled, key=lambda pair: len(pair[1])), strict=True)
    decoys = (*reflexes[1:], *reflexes[-2:-1])
    nearer = np.array(
        [distance(a, c) - distance(a, b) for a, b, c in zip(etyma, reflexes, decoys, strict=False)]
    )
    return len(nearer) > 1 and nearer.mean() > _LEAST_RELATEDNESS * nearer.std() / np.sqrt(
        len(nearer)
    )

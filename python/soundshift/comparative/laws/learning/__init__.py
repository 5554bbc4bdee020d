"""The search for a short, ordered list of laws that derives the reflexes from their etyma."""

from collections.abc import Sequence

from soundshift.comparative.laws.deriving import Forms
from soundshift.comparative.laws.law import Law, Ordering
from soundshift.comparative.laws.learning.cascade import MOST_LAWS, Cascade, Draft
from soundshift.comparative.laws.learning.narrowing import narrow_all
from soundshift.comparative.laws.learning.ordering import orderings
from soundshift.comparative.laws.learning.pairs import usable_pairs
from soundshift.comparative.laws.learning.partial import partial_laws
from soundshift.comparative.laws.learning.proposals import Proposals
from soundshift.comparative.laws.learning.search import Search
from soundshift.comparative.laws.learning.sounds import Sounds
from soundshift.comparative.laws.learning.weaker import add_weaker_laws
from soundshift.comparative.laws.learning.wording import worded

_LAWS_FOR_ONE_PARTIAL = 12  # Under a limit, most laws should be ones that derive words.


def learn(
    pairs: Sequence[Forms], most: int | None = None, with_order: bool = True
) -> tuple[list[Law], list[Ordering]]:
    """The laws that take these etyma to their reflexes, and where their order is established."""
    index = usable_pairs(pairs)
    usable = list(index)
    if all(etymon == reflex for etymon, reflex in usable):
        return [], []
    sounds = Sounds(form for pair in usable for form in pair)
    cascade = Cascade(usable, sounds)
    proposals, limit = Proposals(cascade), min(most or MOST_LAWS, MOST_LAWS)
    deriving = limit - limit // _LAWS_FOR_ONE_PARTIAL
    Search(cascade, proposals).run(deriving)
    if most:
        add_weaker_laws(cascade, deriving)
    narrow_all(cascade)
    partial = partial_laws(cascade, proposals, limit - len(cascade))

    drafts, indices = list[tuple[Draft, bool]](), {}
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

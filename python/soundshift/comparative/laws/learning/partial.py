"""Laws that hold in only some of the words that meet their condition.

Loans and learned words escape a law, and may outnumber the inherited ones. Such a law would spoil
more derivations than it mends, yet its condition gives it away: noise has none.
"""

import math
from operator import attrgetter
from typing import NamedTuple

from soundshift.comparative.laws.learning.cascade import Cascade, Codes, Draft, Shift
from soundshift.comparative.laws.learning.drafting import Candidate, Drafter
from soundshift.comparative.laws.learning.narrowing import narrowed
from soundshift.comparative.laws.learning.proposals import Proposals

# The log ratios of likelihood if a change strikes 30% of the places that meet its condition, and
# 1% of the others: 3.4 for an example, and a tenth of that against for an exception.
_PER_EXAMPLE, _STRICTNESS = 3.4, 0.1
_LEAST_WORDS, _MOST_LEADS, _NEARLY = 10, 30, 0.85


_worth = attrgetter("worth")


class _Drafter(Drafter):
    least_share = 0.15
    sites_worth_deriving = math.inf
    plain = True  # A finer condition would pick out the suffixes that loans happen to lack.
    thrift = 3.0  # A word says less for a law that it need not obey.


class Partial(NamedTuple):
    found: Candidate
    mended: set[int]


def partial_laws(cascade: Cascade, proposals: Proposals, most: int) -> list[Candidate]:
    """The best first. No two account for the same words."""
    strict = cascade.losses, cascade.strictness
    cascade.weigh_errors(_PER_EXAMPLE)
    cascade.strictness = _STRICTNESS
    proposals.renew()
    drafter, drafted, covered = _Drafter(cascade, proposals), [], set[Shift]()
    # Sounds that are only sometimes lost or added are too often those of an affix.
    leads = [(shift, words) for shift, words in proposals.evidence.items() if all(shift)]
    for shift, words in leads[:_MOST_LEADS]:
        if len(words) < _LEAST_WORDS or shift in covered:
            continue
        tried = [drafter.best(Draft((shift,)), at, words) for at in {0, len(cascade)}]
        if found := max(filter(None, tried), key=_worth, default=None):
            position = cascade.best_position(found.draft, 0)
            refitted = drafter.best(found.draft, position, words)
            found = max(drafter.judged(found.draft, position), refitted or found, key=_worth)
            changed, gains = cascade.trial(found.draft, cascade.after(found.after))
            mended = set(changed[gains > 0].tolist())
            if found.worth > 0 and found.draft.tests and len(mended) >= _LEAST_WORDS:
                drafted.append(Partial(found, mended))
                covered.update(found.draft.shifts)
    kept: list[Partial] = []
    for each in sorted(drafted, key=lambda each: -each.found.worth):
        if all(2 * len(each.mended & other.mended) < len(each.mended) for other in kept):
            kept.append(each)
    laws = [_through_later_laws(cascade, drafter, each.found) for each in kept[:most]]
    cascade.losses, cascade.strictness = strict
    return laws


def _through_later_laws(cascade: Cascade, drafter: Drafter, found: Candidate) -> Candidate:
    """`t > d` rather than `t > ð`, where a law goes on to turn `d` into `ð`."""
    steps = [shift for draft in cascade.drafts.values() for shift in draft.shifts]

    def first_step(source: Codes, outcome: Codes) -> Shift:
        ways = [outcome, *(a for a, b in steps if b == outcome and len(a) == 1 and a != source)]
        return source, min(ways, key=lambda way: cascade.sounds.costs[source[0], way[0]])

    draft = found.draft._replace(shifts=tuple(first_step(*each) for each in found.draft.shifts))
    fed = drafter.judged(draft, cascade.best_position(draft, 0))
    found = fed if fed.worth > _NEARLY * found.worth else found
    return found._replace(draft=narrowed(cascade, found.draft, cascade.after(found.after), _NEARLY))

"""Laws on weaker evidence, for a user who asks for a longer list than the data call for.

The settings derived most of a fifth of the Romance training words, from the other training words.
"""

from soundshift.comparative.laws.learning.cascade import Cascade
from soundshift.comparative.laws.learning.drafting import Drafter
from soundshift.comparative.laws.learning.proposals import Proposals
from soundshift.comparative.laws.learning.search import Search

_LONG_HISTORY = 30  # After so many laws another is no surprise. After few, it would be noise.
_LEAST_ROOM = 3  # A list that was cut to the limit may lose a few laws in its last revision.


class _Drafter(Drafter):
    thrift, gain_that_doubles_prices, margins = 1.2, 4000, (-1.0, 0.0)
    sites_worth_deriving = 1500  # Later laws often undo a harm, which only deriving shows.


class _Search(Search):
    drafting, passes, hope_per_word = _Drafter, ((1.0, 0),), 10.0


def add_weaker_laws(cascade: Cascade, most: int) -> None:
    if _LONG_HISTORY <= len(cascade) < most - _LEAST_ROOM:
        proposals = Proposals(cascade)
        proposals.cases_per_root /= 2
        cascade.weigh_errors(2.0, 10.0, 0.25)
        _Search(cascade, proposals).run(most)

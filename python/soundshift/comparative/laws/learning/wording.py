"""From the search's drafts to laws as a linguist would state them."""

from collections.abc import Iterator, Sequence

from soundshift.comparative.laws.applying import Applier
from soundshift.comparative.laws.law import (
    A_VOWEL,
    CONSONANTS,
    EDGE,
    SYLLABLES,
    Change,
    Condition,
    Environment,
    Law,
    Sound,
    Term,
)
from soundshift.comparative.laws.learning import kernels
from soundshift.comparative.laws.learning.cascade import Draft
from soundshift.comparative.laws.learning.sounds import Sounds, Test
from soundshift.phonology.natural import (
    CONSONANT,
    TONE,
    VOWEL,
    NaturalClass,
    features_of,
    kind_of,
    moved_into,
)
from soundshift.phonology.segments import BOUNDARY, Segments

type Outwards = tuple[Term, ...]  # One side of an environment, from the source outwards.

_LONGEST_LIST = 3  # More sources than this go by the name of their class, if they have one.
_BETWEEN = {
    kernels.NEIGHBOUR: (),
    kernels.ACROSS_CONSONANT: (Term((CONSONANT,)),),
    kernels.ACROSS_VOWEL: (A_VOWEL,),
    kernels.NEAREST_VOWEL: (CONSONANTS,),
}
_MARKS = ("long", "short", "nasal", "oral", "voiced", "voiceless", "aspirated", "-aspirated")


def worded(
    drafts: Sequence[tuple[Draft, bool]], sounds: Sounds, etyma: list[Segments]
) -> list[Law]:
    """Each draft comes with whether it holds only sometimes. Rewording changes no derivation."""
    applier, laws = Applier(), []
    forms = list(map(applier.encode, dict.fromkeys(etyma)))
    for draft, sometimes in drafts:
        changes = [Change(*map(sounds.decode, shift)) for shift in draft.shifts]
        changes.sort(key=lambda change: [_chart_order(sound) for sound in change.source])
        of_vowels = all(len(c.source) == 1 and kind_of(str(c.source[0])) == "V" for c in changes)
        law = Law(tuple(changes), _conditions(draft.tests, sounds, of_vowels), sometimes)
        after = applier.apply(law, forms)
        laws.append(
            next((s for s in _by_class(law, sounds) if applier.apply(s, forms) == after), law)
        )
        forms = forms if sometimes else after
    return laws


def _by_class(law: Law, sounds: Sounds) -> Iterator[Law]:
    """`C > ∅` or `V[long] > [short]`, for a long list."""
    if len(law.changes) <= _LONGEST_LIST or any(len(change.source) != 1 for change in law.changes):
        return
    listed = {str(source[0]): outcome for source, outcome in law.changes}
    outcomes = [*set(listed.values())] if len(set(listed.values())) == 1 else []
    for wanted in (NaturalClass("X", (mark,)) for mark in _MARKS):
        if all((moved_into(wanted, source),) == outcome for source, outcome in listed.items()):
            outcomes.append((wanted,))
    classes = [name for members, name in sounds.natural.items() if members >= listed.keys()]
    # `V[long] > [short]` says more to a reader than `V > [short]`.
    for outcome in outcomes[:1]:
        is_feature = any(isinstance(sound, NaturalClass) for sound in outcome)
        for name in sorted(classes, key=lambda c: abs(len(c.features) - 0.9 * is_feature))[:4]:
            yield law._replace(changes=(Change((name,), outcome),))


def _conditions(tests: Sequence[Test], sounds: Sounds, of_vowels: bool) -> tuple[Condition, ...]:
    """One environment where the tests fit into one, then any others, then the exceptions."""
    sides: tuple[list[Outwards], list[Outwards]] = ([], [])
    named: list[Environment] = []
    barred: list[Environment] = []
    for place, classes, unless in tests:
        any_of, side = tuple(sounds.names[each] for each in classes), place & kernels.RIGHT
        if place >= kernels.VOWEL_COUNT:
            whole = SYLLABLES[str(any_of[0])]
            if of_vowels or place == kernels.STRESS:
                (barred if unless else named).append(whole)
                continue
            side, terms = int(bool(whole.right)), whole.right or whole.left[::-1]
            if TONE not in sounds.names:
                terms = tuple(Term(tuple(s for s in t if s != TONE), times) for t, times in terms)
        else:
            terms = (*_BETWEEN[place - side], Term(any_of))
        if unless and (opposite := _opposite(terms, sounds)):
            terms, unless = opposite, False
        if unless:
            barred.append(Environment((), terms) if side else Environment(terms[::-1]))
        elif sides[side] and (joined := _joined(sides[side][0], terms)):
            sides[side][0] = joined
        else:
            sides[side].append(terms)
    left, right = ([*side, ()] for side in sides)
    wanted = [Environment(left[0][::-1], right[0])] * any(sides)
    wanted += [Environment(terms[::-1]) for terms in left[1:-1]]
    wanted += [Environment((), terms) for terms in right[1:-1]]
    exceptions = [Condition(tuple(barred), unless=True)] * bool(barred)
    return (*(Condition((each,)) for each in (*wanted, *named)), *exceptions)


def _opposite(terms: Outwards, sounds: Sounds) -> Outwards:
    """A way to say "not here" without `unless`, if there is a plain one."""
    if terms == (CONSONANTS, EDGE):
        return CONSONANTS, A_VOWEL
    kinds = {VOWEL, CONSONANT, BOUNDARY}
    has_tones = TONE in sounds.names
    if len(terms) > 1 or not kinds > {*terms[0].any_of} or terms == (EDGE,) or has_tones:
        return ()
    return (
        Term(tuple(each for each in (VOWEL, CONSONANT, BOUNDARY) if each not in terms[0].any_of)),
    )


def _joined(near: Outwards, far: Outwards) -> Outwards:
    """`_ r` and `_ C a` are `_ r a`; `_ r` and `_ C₀ a` are `_ r C₀ a`."""
    if len(near) > 1 or len(far) < 2:
        return ()
    kinds = {_kind(sound) for sound in near[0].any_of}
    if far[0] == CONSONANTS and kinds <= {"C", "T"}:
        return near + far
    if far[0] == CONSONANTS and kinds == {"V"} and far[1] == A_VOWEL:
        return near + far[2:]
    kept = tuple(sound for sound in near[0].any_of if _kind(sound) == _kind(far[0].any_of[0]))
    return (Term(kept), *far[1:]) if kept and far[0] != CONSONANTS else ()


def _kind(sound: Sound) -> str:
    if isinstance(sound, NaturalClass):
        return sound.kind
    return BOUNDARY if sound == BOUNDARY else kind_of(sound)


def _chart_order(sound: Sound) -> tuple[int, str]:
    """From the lips backwards, as in `p t k`."""
    places, has = ("labial", "dental", "retroflex", "palatal", "velar"), features_of(str(sound))
    return next((at for at, place in enumerate(places) if place in has), len(places)), str(sound)

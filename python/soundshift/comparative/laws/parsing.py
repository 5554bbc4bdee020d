"""Reading one law. docs/laws.md gives the notation."""

from collections.abc import Container
from itertools import product

from soundshift.comparative.laws.law import (
    ONCE,
    OPTIONAL,
    REPEATED,
    SYLLABLES,
    Change,
    Condition,
    Environment,
    Law,
    Sound,
    Term,
)
from soundshift.comparative.laws.tokens import END, SOUNDS, Malformed, Token, tokens_of
from soundshift.phonology.natural import NaturalClass
from soundshift.phonology.segments import BOUNDARY, NULL

type Run = tuple[Sound, ...]

# Far beyond any real law. They bound the time that matching one can take.
MOST_SOURCES, MOST_OPEN_ENDED = 200, 4


def parse_law(line: str, known: Container[str] = ()) -> Law:
    """Raises `Malformed`. `known` are sounds of several letters, such as the data's diphthongs."""
    return _Parser(line, known).law()


class _Parser:
    def __init__(self, line: str, known: Container[str]) -> None:
        self._line, self._tokens, self._at = line, list(tokens_of(line, known)), 0

    def law(self) -> Law:
        sometimes = self._take("sometimes")
        sources = self._runs("a source, or ∅ to insert")
        self._expect(">", "> after the source")
        start = self._next.start
        outcomes = self._runs("an outcome, or ∅ to delete")
        if len(outcomes) not in (1, len(sources)):
            raise Malformed(
                start,
                f"{len(sources)} source{'s' * (len(sources) > 1)} cannot have {len(outcomes)} "
                "outcomes. Spaces divide alternatives; write a cluster with none, as kt or k.t",
            )
        changes = tuple(map(Change, sources, outcomes * len(sources), strict=False))
        for source, outcome in changes:
            if not source and (not outcome or len(changes) > 1):
                raise Malformed(start, "∅ as a source must stand alone, and become some sound")
            if any(isinstance(sound, NaturalClass) for sound in outcome[len(source) :]):
                raise Malformed(start, "a class as an outcome needs a source in the same place")
        conditions: list[Condition] = []
        while self._next.kind != END:
            unless = self._take("unless")
            if not unless and self._next.kind not in SYLLABLES:
                self._expect("and" if conditions else "/", "/, and, unless or the end of the law")
                unless = self._take("unless")
            conditions.append(Condition(self._environments(), unless))
        return Law(changes, tuple(conditions), sometimes)

    def _runs(self, wanted: str) -> list[Run]:
        """Alternatives, divided by spaces or commas. In `{k ɡ}t`, each begins a cluster."""
        runs: list[Run] = []
        while self._next.kind in (SOUNDS, NULL, "{") or not runs:
            start, parts = self._next.start, [self._part(wanted)]
            while self._take(".") or self._is_adjacent():
                parts.append(self._part("a sound"))
            for choice in product(*parts):
                runs.append(sum(choice, ()))
                if len(runs) > MOST_SOURCES:
                    raise Malformed(start, f"a law may list at most {MOST_SOURCES} alternatives")
            self._take(",")
        return runs

    def _part(self, wanted: str) -> list[Run]:
        if not self._take("{"):
            return [self._run(wanted)]
        runs = [self._run("a sound")]
        while not self._take("}"):
            self._take(",")
            runs.append(self._run("a sound or }"))
        return runs

    def _run(self, wanted: str) -> Run:
        if self._take(NULL):
            return ()
        run = self._expect(SOUNDS, wanted).sounds
        while self._tokens[self._at + (self._next.kind == ".")].kind == SOUNDS and (
            self._take(".") or self._is_adjacent()
        ):
            run += self._expect(SOUNDS, "a sound").sounds
        return run

    def _environments(self) -> tuple[Environment, ...]:
        found = [self._environment()]
        while self._take("or") or self._take(","):
            found.append(self._environment())
        return tuple(found)

    def _environment(self) -> Environment:
        if (name := self._next.kind) in SYLLABLES:
            self._take(name)
            return SYLLABLES[name]
        left = self._terms(outer=0)
        self._expect("_", "_, to show where the source stands")
        return Environment(left, self._terms(outer=-1))

    def _terms(self, outer: int) -> tuple[Term, ...]:
        terms: list[tuple[Term, int]] = []
        while self._next.kind in (SOUNDS, BOUNDARY, "{", "("):
            start, optional = self._next.start, self._take("(")
            found = self._places()
            if optional:
                if len(found) > 1 or self._next.kind == SOUNDS:
                    raise Malformed(start, "brackets may hold one sound, class or { }")
                self._expect(")", ")")
            times = OPTIONAL if optional else REPEATED if self._take(REPEATED) else ONCE
            terms += [(term, start) for term in (*found[:-1], found[-1]._replace(times=times))]
            if sum(term.times != ONCE for term, _ in terms) > MOST_OPEN_ENDED:
                raise Malformed(
                    start, f"at most {MOST_OPEN_ENDED} terms on a side may have ( ) or ₀"
                )
            self._take(".")
        for term, start in terms[1:] if outer == 0 else terms[:-1]:
            if term.any_of == (BOUNDARY,):
                raise Malformed(start, "# is the word's edge, so nothing can stand beyond it")
        return tuple(term for term, _ in terms)

    def _places(self) -> list[Term]:
        if not self._take("{"):
            return [Term((sound,)) for sound in self._sounds_or_edge("a sound")]
        members: list[Sound] = []
        while not members or not self._take("}"):
            start, sounds = (
                self._next.start,
                self._sounds_or_edge("a sound" + " or }" * bool(members)),
            )
            if len(sounds) > 1:
                raise Malformed(start, "here { } lists single sounds. Join clusters with `or`")
            members += sounds
            self._take(",")
        return [Term(tuple(members))]

    def _sounds_or_edge(self, wanted: str) -> Run:
        return (BOUNDARY,) if self._take(BOUNDARY) else self._expect(SOUNDS, wanted).sounds

    @property
    def _next(self) -> Token:
        return self._tokens[self._at]

    def _is_adjacent(self) -> bool:
        follows = self._next.start == self._tokens[self._at - 1].end
        return follows and self._next.kind in (SOUNDS, "{")

    def _take(self, kind: str) -> bool:
        self._at += (found := self._next.kind == kind)
        return found

    def _expect(self, kind: str, wanted: str) -> Token:
        token = self._next
        if not self._take(kind):
            found = (
                "the line ends"
                if token.kind == END
                else f"found {self._line[token.start : token.end]}"
            )
            raise Malformed(token.start, f"expected {wanted}, but {found}")
        return token

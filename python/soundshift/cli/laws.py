from collections.abc import Iterator, Mapping
from typing import Any

from soundshift.comparative import Laws

LANGUAGES_SHOWN, LINES_SHOWN = 12, 24


def summary(found: Laws, given: Mapping[str, Any]) -> Iterator[str]:
    if found.details["simulated"]:
        yield "These words are simulated."
    scores = found.scores.nlargest(LANGUAGES_SHOWN, "words").sort_index()
    each = max(LINES_SHOWN // len(scores), 2)
    for row in scores.to_dict("records"):
        yield _score(row)
        if "apply" in given:
            yield from _derivations(found, row["language"], each)
        else:
            yield from _laws(found, row["language"], each)
    if more := len(found.scores) - len(scores):
        yield f"scores.csv has {more:,} more languages."
    if len(found.shared):
        yield "Shared by the most languages:"
        for row in found.shared.head(5).to_dict("records"):
            yield f"  {row['law']:<36} {row['count']:>3}: {_clipped(row['languages'])}"
    if "apply" not in given:
        yield "The shares are of the words that the laws were found in; new words will do worse."
        yield "Edit a copy of laws.txt, and test it with --apply."
    yield f"Results are in {given['out']}"


def _score(row: Mapping[Any, Any]) -> str:
    laws = f"{row['name']}: {row['laws']:,} law{'s' * (row['laws'] != 1)}"
    if not row["words"]:
        return f"{laws}, with no reflexes to score them on."
    return (
        f"{laws}; {row['exact']:.0%} of {row['words']:,} words come out exactly "
        f"({row['exact_without_laws']:.0%} with no laws)."
    )


def _laws(found: Laws, language: str, most: int) -> Iterator[str]:
    own = found.laws[found.laws["language"] == language]
    for row in own.nlargest(most, "confirmed").sort_index().to_dict("records"):
        counts = f"{row['confirmed']:,} for, {row['exceptions']:,} against"
        yield f"  {row['order']:>3}. {row['law']:<44} {counts}"


def _derivations(found: Laws, language: str, most: int) -> Iterator[str]:
    own = found.derived[found.derived["language"] == language]
    for row in own.sort_values("laws", key=lambda laws: laws == "", kind="stable")[:most].to_dict(
        "records"
    ):
        wrong = row["reflex"] and row["reflex"] != row["derived"]
        yield f"  {row['derivation']}" + (
            f", but is {row['reflex'].replace(' ', '')}" if wrong else ""
        )


def _clipped(text: str) -> str:
    return text if len(text) < 60 else f"{text[:58].rpartition(',')[0]}, …"

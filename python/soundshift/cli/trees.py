from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any

from soundshift.edits import TreeRanking
from soundshift.inputs.tree import Tree

LAWS_SHOWN = 3


def summary(result: TreeRanking, given: Mapping[str, Any]) -> Iterator[str]:
    if result.details["simulated"]:
        yield "This family is simulated."
    yield from _ranking(result) if result.details["options"]["tree"] else _clades(result)
    if len(result.dropped):
        yield f"Left out {len(result.dropped):,} forms: see dropped.csv."
    yield f"Results are in {given['out']}."


def label(details: Mapping[str, Any], language: str) -> str:
    return details["names"].get(language, language)


def outline(tree: Tree, details: Mapping[str, Any], keep: Collection[str] | None = None) -> str:
    """Newick text to read: with the languages' names, and without lengths."""
    names = [label(details, code) for code in tree.names]
    shown = tuple(names) if len({*names}) == len(names) else tree.names
    return replace(tree, names=shown, lengths=()).newick(keep)


def rooting(details: Mapping[str, Any]) -> Iterator[str]:
    if (chance := details["root"]["probability"]) is None:
        return
    if chance > 0.5:
        yield f"By the direction of the sound changes, this root has probability {chance:.0%}."
    else:
        yield f"The root is unresolved: no branch has a probability above {chance:.0%}."
    yield "Give --outgroup if you know which languages split off first."


def _ranking(result: TreeRanking) -> Iterator[str]:
    yield f"{'log likelihood':>20} {'against the best':>18} {'support':>8}  tree"
    for row, tree in zip(result.table.itertuples(), result.trees, strict=True):
        score = f"{row.log_lik:,.1f} ± {row.se:.1f}"
        ratio = f"{row.log_ratio:,.1f} ± {row.log_ratio_se:.1f}" if row.Index else ""
        support = f"{row.support:.0%}" if len(result.table) > 1 else ""
        text = outline(tree, result.details, keep=())
        yield f"{score:>20} {ratio:>18} {support:>8}  {row.source}: {text}"


def _clades(result: TreeRanking) -> Iterator[str]:
    yield f"Tree: {outline(result.trees[0], result.details, keep=())}"
    if len(result.trees[0].names) == len(result.trees[0].leaves) + 1:
        yield "The data supports no subgroup."
    for _, rows in result.innovations.dropna(subset="support").groupby("clade", sort=False):
        laws, words = (rows.loc[rows["kind"] == kind, "innovation"] for kind in ("sound", "word"))
        shared = [*laws[:LAWS_SHOWN], *[f"words of their own: {len(words)}"][: len(words)]]
        yield f"{rows['support'].iloc[0]:>5.0%}  {rows['languages'].iloc[0]}"
        yield f"         {'; '.join(shared) or 'no innovation is theirs alone'}"
    yield from rooting(result.details)

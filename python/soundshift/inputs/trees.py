"""Trees read from Newick or NEXUS. Branch lengths, comments and support values are ignored."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches
from itertools import pairwise
from pathlib import Path

import newick

from soundshift.errors import InputError
from soundshift.inputs.languages import find_language, listing
from soundshift.inputs.limits import require_at_most
from soundshift.inputs.records import Language
from soundshift.inputs.sheets.opening import read_bytes
from soundshift.inputs.sheets.text import decoded
from soundshift.inputs.tree import Tree, spare_names
from soundshift.locations import File
from soundshift.progress import say

MAX_DEPTH = 100
MAX_NODES, MAX_NODES_BEFORE_PRUNING = 1000, 30_000
MAX_FILE_BYTES = 1_000_000

_SUPPORT = re.compile(r"[\d.]+(e[-+]?\d+)?%?(/[\d.]+(e[-+]?\d+)?%?)*", re.I)
_GLOTTOLOG = re.compile(r"(.*?) ?\[([a-z0-9]{4}\d{4})\](\[\w{3}\])?(-l-)?")
BACKSLASH = (
    "\ue000"  # Stands in for it: the parser would take it for an escape, as Newick does not.
)

type TreeSource = File | Tree
type Languages = Mapping[str, Language]


def read_trees(source: TreeSource, languages: Languages | None = None) -> list[Tree]:
    """The trees in a file, or in Newick text. A node that names a language gets that one's ID."""
    if isinstance(source, Tree):
        return [source]
    if isinstance(source, str) and source.lstrip().startswith("("):
        return _parse(source, "The tree", languages or {})
    text = decoded(Path(source), read_bytes(Path(source), MAX_FILE_BYTES))
    if text.lstrip().upper().startswith("#NEXUS"):
        text = _newick_in(text.replace("\N{NO-BREAK SPACE}", " "), str(source))
    return _parse(text, str(source), languages or {})


def parse_tree(text: str) -> Tree:
    return _parse(text, "The tree", {})[0]


def pruned(tree: Tree, kept: Collection[str]) -> Tree:
    """Without the leaves that are not `kept`, and without the nodes that then no longer branch."""
    lost = [leaf for leaf in tree.leaves if leaf not in kept]
    unplaced = [name for name in kept if name not in tree.names]
    if sum(name in kept for name in tree.names) < 2:
        raise InputError(
            f"The data has no words for these leaves of the tree: {listing(lost)}. "
            f"Its languages are {listing(kept)}."
        )
    for name in unplaced:
        if close := get_close_matches(name, lost, n=1, cutoff=0.85):
            raise InputError(f"The tree has {close[0]}, and the data {name}. Spell them alike.")
    if lost:
        say(f"The data has no words for {listing(lost)}, so the tree is pruned of them.")
        stand_in: dict[str, str] = {}
        branches = {}
        for name in reversed(tree.names):
            below = branches[name] = [stand_in[c] for c in tree.branches[name] if c in stand_in]
            if name in kept or below:
                stand_in[name] = name if name in kept or len(below) > 1 else below[0]
        top = tree.root if stand_in[tree.root] in kept else stand_in[tree.root]
        tree = Tree.grow(tree.root, branches | {tree.root: branches[top]})
    require_at_most(MAX_NODES, len(tree.names), "nodes", "The tree")
    return tree


def _newick_in(text: str, where: str) -> str:
    """The trees of a NEXUS file, with the names that its TRANSLATE table gives."""
    from commonnexus import Nexus

    try:
        block = Nexus(text.strip().replace("\\", BACKSLASH)).TREES
        trees = block.trees if block else []
        roots = [block.translate(each.newick) if block.TRANSLATE else each.newick for each in trees]
    except (ValueError, AssertionError, KeyError, AttributeError, StopIteration) as error:
        raise InputError(f"{where} is not valid NEXUS: {error}") from None
    return newick.dumps(roots) if roots else ""


def _parse(text: str, where: str, languages: Languages) -> list[Tree]:
    try:
        tokens = newick.NewickString(text.strip().replace("\\", BACKSLASH))
        depth = max((token.level for token in tokens), default=0)
        # The parser recurses, so depth is checked on the flat list of tokens.
        parts = [] if depth > MAX_DEPTH else list(tokens.iter_subtrees(strip_comments=True))
        roots = [_checked(part).to_node() for part in parts]
    except ValueError as error:
        raise InputError(
            f"{where} is not valid Newick: {error}. A tree looks like ((A,B),'C d')Root;"
        ) from None
    if depth > MAX_DEPTH:
        raise InputError(f"{where} is {depth} levels deep, over the limit of {MAX_DEPTH}.")
    if not roots or not all(root.descendants for root in roots):
        raise InputError(f"{where} holds no tree. A tree looks like ((A,B),C)Root;")
    return [_named(root, where, languages) for root in roots]


def _checked(part: newick.NewickString) -> newick.NewickString:
    """The parser reads `(A,B),C;` and `(A(B,C));` as some other tree instead of refusing."""
    if any(token.char == "," and token.level == 0 for token in part):
        raise ValueError("one pair of brackets must enclose the whole tree")
    marks = [token.char for token in part if token.char.strip()]
    if any(mark == "(" and before not in ("(", ",") for before, mark in pairwise(marks)):
        raise ValueError("a comma or semicolon is missing before a bracket")
    return part


def _named(root: newick.Node, where: str, languages: Languages) -> Tree:
    nodes = list(root.walk())
    require_at_most(MAX_NODES_BEFORE_PRUNING, len(nodes), "nodes", where)
    labels = _identified(_without_support(nodes, languages), languages)
    if any(node.is_leaf and not label for node, label in zip(nodes, labels, strict=True)):
        raise InputError(f"{where} has a leaf without a name.")
    if twice := [name for name, n in Counter(labels).items() if name and n > 1]:
        raise InputError(f"{where} names {twice[0]} more than once.")
    spare = spare_names({*languages, *labels, *(["root"] if labels[0] else [])})
    names = {id(node): label or next(spare) for node, label in zip(nodes, labels, strict=True)}
    below = {names[id(node)]: [names[id(child)] for child in node.descendants] for node in nodes}
    return Tree.grow(names[id(root)], below)


def _without_support(nodes: Sequence[newick.Node], languages: Languages) -> list[str]:
    """Numbers on inner nodes are support, unless each is a language and not among the leaves."""
    labels = [(node.unquoted_name or "").replace(BACKSLASH, "\\") for node in nodes]
    leaves = {label for node, label in zip(nodes, labels, strict=True) if node.is_leaf}
    numbers = [
        at for at, node in enumerate(nodes) if node.descendants and _SUPPORT.fullmatch(labels[at])
    ]
    if not all(labels[at] in languages.keys() - leaves for at in numbers):
        for at in numbers:
            labels[at] = ""
    return labels


def _identified(labels: Sequence[str], languages: Languages) -> list[str]:
    """Each label as a language's ID, if it gives that, its name or its Glottocode.

    In Glottolog's `Hindi [hind1269][hin]-l-` the code counts first, since a family may have the
    name of one of its languages.
    """
    parts = [_GLOTTOLOG.fullmatch(label) for label in labels]
    names = [part[1] if part else label for part, label in zip(parts, labels, strict=True)]
    found = [label if label in languages else "" for label in labels]
    waiting = [each for code, each in languages.items() if code not in found]
    for keys in ([part[2] if part else "" for part in parts], names):
        for at in reversed(range(len(labels))):  # Leaves before the nodes above them.
            if keys[at] and not found[at] and (language := find_language(keys[at], waiting)):
                found[at] = language.id
                waiting.remove(language)
    times = Counter([*names, *languages])
    plain = [name if times[name] == 1 else label for name, label in zip(names, labels, strict=True)]
    return [code or name for code, name in zip(found, plain, strict=True)]

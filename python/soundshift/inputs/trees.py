"""Trees read from Newick text. Branch lengths, comments and support values are ignored."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from itertools import pairwise
from os import PathLike
from pathlib import Path

import newick

from soundshift.errors import InputError
from soundshift.inputs.tree import Tree, spare_names

MAX_DEPTH = 100
MAX_NODES = 1000
MAX_FILE_BYTES = 1_000_000

TreeSource = str | PathLike[str] | Tree


def read_trees(source: TreeSource, languages: Collection[str] = ()) -> list[Tree]:
    """The trees in a Newick file, or in Newick text, which starts with a bracket."""
    if isinstance(source, Tree):
        return [source]
    if isinstance(source, str) and source.lstrip().startswith("("):
        return _parse(source, "The tree", languages)
    try:
        if Path(source).stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{source} is over the limit of {MAX_FILE_BYTES:,} bytes for trees.")
        text = Path(source).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"Cannot read the tree {source}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{source} is not UTF-8 text. Save the tree as UTF-8.") from None
    return _parse(text, str(source), languages)


def parse_tree(text: str) -> Tree:
    return _parse(text, "The tree", ())[0]


def _parse(text: str, where: str, languages: Collection[str]) -> list[Tree]:
    try:
        tokens = newick.NewickString(text.strip())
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


def _named(root: newick.Node, where: str, languages: Collection[str]) -> Tree:
    nodes = list(root.walk())
    if len(nodes) > MAX_NODES:
        raise InputError(f"{where} has {len(nodes)} nodes, over the limit of {MAX_NODES}.")
    known = {_plain(language): language for language in languages}
    labels = {id(node): _label(node, known) for node in nodes}
    if any(node.is_leaf and not labels[id(node)] for node in nodes):
        raise InputError(f"{where} has a leaf without a name.")
    if twice := [name for name, n in Counter(labels.values()).items() if name and n > 1]:
        raise InputError(f"{where} names {twice[0]} more than once.")
    spare = spare_names({*languages, *labels.values(), *(["root"] if labels[id(root)] else [])})
    names = {key: label or next(spare) for key, label in labels.items()}
    below = {names[id(node)]: [names[id(child)] for child in node.descendants] for node in nodes}
    return Tree.grow(names[id(root)], below)


def _label(node: newick.Node, known: dict[str, str]) -> str:
    label = node.unquoted_name or ""
    if label in known.values():
        return label
    is_support = not node.is_leaf and re.fullmatch(r"[\d./]+", label)
    return known.get(_plain(label), "" if is_support else label)


def _plain(name: str) -> str:
    """Newick writes a space as an underscore."""
    return unicodedata.normalize("NFC", name).replace("_", " ")

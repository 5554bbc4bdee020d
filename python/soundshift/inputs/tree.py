"""A rooted tree of languages."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count

from newick import Node

_SPARE_NAME = re.compile(r"root|node\d+")


@dataclass(frozen=True)
class Tree:
    """Named nodes, the root first and each parent before its children. The root's parent is -1."""

    names: tuple[str, ...]
    parents: tuple[int, ...]
    # Of the branch above each node, in a tree that was inferred.
    lengths: tuple[float, ...] = field(default=(), compare=False)
    support: tuple[float | None, ...] = field(default=(), compare=False)

    @classmethod
    def grow(cls, root: str, neighbours: Mapping[str, Sequence[str]]) -> Tree:
        """The tree reached from `root`. A node's neighbours may include its parent."""
        names: list[str] = []
        parents: list[int] = []
        waiting = [(root, -1)]
        while waiting:
            name, parent = waiting.pop()
            below = [n for n in neighbours.get(name, ()) if parent < 0 or n != names[parent]]
            waiting += [(child, len(names)) for child in reversed(below)]
            names.append(name)
            parents.append(parent)
        return cls(tuple(names), tuple(parents))

    @property
    def root(self) -> str:
        return self.names[0]

    @cached_property
    def branches(self) -> Mapping[str, tuple[str, ...]]:
        """The names of each node's children."""
        below: dict[str, tuple[str, ...]] = dict.fromkeys(self.names, ())
        for name, parent in zip(self.names[1:], self.parents[1:], strict=True):
            below[self.names[parent]] += (name,)
        return below

    @property
    def leaves(self) -> tuple[str, ...]:
        return tuple(name for name in self.names if not self.branches[name])

    def children(self, node: int) -> list[int]:
        return [child for child, parent in enumerate(self.parents) if parent == node]

    def clades(self, among: Collection[str]) -> dict[str, frozenset[str]]:
        """For each node, the languages of `among` at or below it."""
        found: dict[str, frozenset[str]] = {}
        for name in reversed(self.names):
            own = frozenset([name] if name in among else [])
            found[name] = own.union(*(found[child] for child in self.branches[name]))
        return found

    def newick(self, keep: Collection[str] | None = None) -> str:
        """The tree as Newick text. With `keep`, spare names not in it give way to the support."""
        nodes: dict[str, Node] = {}
        for k, name in reversed([*enumerate(self.names)]):
            label, support = name, self.support[k] if self.support else None
            if keep is not None and name not in keep and _SPARE_NAME.fullmatch(name):
                label = "" if support is None else f"{support:.2f}"
            length = f"{self.lengths[k]:.4f}" if self.lengths and k else None
            below = [nodes[child] for child in self.branches[name]]
            nodes[name] = Node(label, length, descendants=below, auto_quote=True)
        return f"{nodes[self.root].newick};"


def spare_names(taken: Collection[str]) -> Iterator[str]:
    """Names for unnamed nodes: `root`, `node1`, `node2` and so on, skipping any in use."""
    names = (f"node{number}" if number else "root" for number in count())
    return (name for name in names if name not in taken)

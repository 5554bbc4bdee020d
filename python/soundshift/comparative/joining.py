"""Trees from distances: neighbour joining, support from resampling, and a clock's root.

A group is a set of leaves, as the bits of a number. A branch is known by its split: the group on
the side of it that lacks leaf 0.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from soundshift.arrays import Bools, Floats
from soundshift.inputs.tree import Tree, spare_names

type Splits = dict[int, float]  # Each branch with its length.

LEAST_SUPPORT = 0.5
_NO_LENGTH = 1e-9


@dataclass(frozen=True)
class Unrooted:
    leaves: Sequence[str]
    lengths: Splits
    support: dict[int, float]

    @classmethod
    def of(cls, leaves: Sequence[str], distances: Floats, resampled: Iterable[Floats]) -> Unrooted:
        """The neighbour-joining tree, less the branches that resampling does not support."""
        lengths = join_neighbours(distances)
        inner = [split for split in lengths if 1 < split.bit_count() < len(leaves) - 1]
        shares = _transfer_support(inner, len(leaves), resampled) if inner else np.empty(0)
        support = {s: float(p) for s, p in zip(inner, shares, strict=True) if p >= LEAST_SUPPORT}
        kept = {s: length for s, length in lengths.items() if s in support or s not in inner}
        return cls(leaves, kept, support)

    def rooted(self, group: int, share: float, root: str = "") -> Tree:
        """With the root on the branch that sets `group` apart, which keeps `share` of its length.

        A side that keeps none of it is no clade. Branches that contradict `group` are left out.
        """
        count = len(self.leaves)
        everyone, clades = (1 << count) - 1, {}
        for split, length in self.lengths.items():
            for side in (split, everyone ^ split):
                if side & group in (0, side):
                    clades[side] = length
        whole = self.lengths.get(split_of(group, count), 0)
        for side, part in ((group, share), (everyone ^ group, 1 - share)):
            clades[side] = whole * part
            if not part and side.bit_count() > 1:
                del clades[side]
        # Each clade before those inside it, and sisters in the order of their first leaves.
        order = sorted([everyone, *clades], key=lambda g: (g & -g, -g.bit_count()))
        below: dict[int, list[int]] = {clade: [] for clade in order}
        for k, clade in enumerate(order[1:], start=1):
            below[next(g for g in order[k - 1 :: -1] if g & clade == clade)].append(clade)
        spare, waiting = spare_names({*self.leaves, root, "root" if root else ""}), [(everyone, -1)]
        nodes: list[tuple[str, int, float, float | None]] = []
        while waiting:
            clade, parent = waiting.pop()
            waiting += [(child, len(nodes)) for child in reversed(below[clade])]
            if below[clade]:
                name = root if root and parent < 0 else next(spare)
            else:
                name = self.leaves[clade.bit_length() - 1]
            support = self.support.get(split_of(clade, count))
            nodes.append((name, parent, clades.get(clade, 0), support))
        return Tree(*zip(*nodes, strict=True))


def supported_tree(names: Sequence[str], distances: Floats, resampled: Iterable[Floats]) -> Tree:
    """The tree of two or more leaves, with its root where a clock would have it."""
    unrooted = Unrooted.of(names, distances, resampled)
    variances, shares = clock_roots(unrooted.lengths, len(names))
    best = variances.argmin()
    return unrooted.rooted([*unrooted.lengths][best], float(shares[best]))


def tree_below(names: Sequence[str], distances: Floats, resampled: Iterable[Floats]) -> Tree:
    """The tree of all leaves but the first, with its root where that one joins them."""
    tree = Unrooted.of(names, distances, resampled).rooted(1, 0.5)
    parents = tuple(max(parent - 2, -1) for parent in tree.parents[2:])
    return Tree(tree.names[2:], parents, tree.lengths[2:], tree.support[2:])


def join_neighbours(distances: Floats) -> Splits:
    """Neighbour joining that trusts the shorter distances more (BIONJ, Gascuel 1997)."""
    count, both = len(distances), np.array([distances, distances], float)
    groups, lengths = [1 << leaf for leaf in range(count)], {}
    while (left := len(groups)) > 2:
        table, variances = both
        spread = table.sum(axis=1) / (left - 2)
        criterion = table - spread[:, None] - spread
        np.fill_diagonal(criterion, np.inf)
        a, b = sorted(divmod(int(criterion.argmin()), left))
        lengths[groups[a]] = (table[a, b] + spread[a] - spread[b]) / 2
        lengths[groups[b]] = table[a, b] - lengths[groups[a]]
        lean = (variances[b] - variances[a]).sum() / (left - 2) / max(variances[a, b], _NO_LENGTH)
        share = min(max(0.5 + lean / 2, 0), 1)
        joined = share * both[:, a] + (1 - share) * both[:, b]
        joined[0] -= share * lengths[groups[a]] + (1 - share) * lengths[groups[b]]
        joined[1] -= share * (1 - share) * variances[a, b]
        joined[:, a] = 0
        both[:, a] = both[:, :, a] = joined
        groups[a] |= groups[b]
        # The last group takes the place that fell free.
        both[:, b], groups[b] = both[:, -1], groups[-1]
        both[:, :, b] = both[:, :, -1]
        both, groups = both[:, :-1, :-1], groups[:-1]
    lengths[groups[-1]] = both[0, 0, -1]
    return {split_of(group, count): max(float(length), 0.0) for group, length in lengths.items()}


def split_of(group: int, count: int) -> int:
    return group ^ ((1 << count) - 1) if group & 1 else group


def members(groups: Iterable[int], count: int) -> Bools:
    """Group × leaf."""
    digits = "".join(f"{group:0{count}b}"[::-1] for group in groups)
    return np.frombuffer(digits.encode(), np.uint8).reshape(-1, count) == ord("1")


def clock_roots(splits: Splits, count: int) -> tuple[Floats, Floats]:
    """For a root on each branch: the least variance of the leaves' depths (Mai et al. 2017), and
    the share of the branch that then lies on the side of its split."""
    inside, lengths = members(splits, count).astype(float), np.array([*splits.values()])
    within = (inside @ (1 - inside).T == 0) * lengths
    # From the end of each branch that is on its split's side.
    depths = within @ (1 - inside) + (lengths - within) @ inside
    depths -= depths.mean(axis=1, keepdims=True)
    slope = 2 * (inside - inside.mean(axis=1, keepdims=True))
    offset = np.clip(-(depths * slope).sum(axis=1) / (slope**2).sum(axis=1), 0, lengths)
    return (depths + offset[:, None] * slope).var(axis=1), offset / np.maximum(lengths, 1e-12)


def _transfer_support(splits: Sequence[int], count: int, resampled: Iterable[Floats]) -> Floats:
    """The transfer bootstrap (Lemoine et al. 2018): one less the mean share of a split's smaller
    side that must move for a resampled tree to have it. One stray language then costs a large
    clade a little of its support, not all of it."""
    inside, shares = members(splits, count).astype(np.float32), []
    most = np.minimum(inside.sum(axis=1), count - inside.sum(axis=1))[:, None] - 1
    for distances in resampled:
        found = [split for split, n in join_neighbours(distances).items() if n > _NO_LENGTH]
        other = members(found, count).astype(np.float32)
        moves = inside @ (1 - other).T + (1 - inside) @ other.T
        shares.append(1 - (np.minimum(moves, count - moves) / most).min(axis=1, initial=1))
    return np.mean(shares, axis=0)

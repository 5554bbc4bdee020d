"""Where the root lies, by the direction of sound changes and by a loose clock."""

import numpy as np
from scipy.special import logsumexp, softmax

from soundshift.arrays import Floats, Ints
from soundshift.comparative.joining import Unrooted, clock_roots, members, split_of
from soundshift.comparative.relatedness import HALF_REGULAR, RESAMPLINGS
from soundshift.edits.aligned import Aligned
from soundshift.edits.ancestral.observations import Observations, Prior

RATE, SHORTEST = 2.0, 0.02  # The rate of change on a branch is RATE × (its length + SHORTEST).
SURE_ENOUGH = 0.5
# A root's prior is the variance of the leaves' depths to the minus CLOCK. Languages change at
# unlike rates, so a stricter clock is sure and wrong. Chosen on eleven families with known roots.
CLOCK, LEAST_VARIANCE = 2.0, 0.002


def likeliest_root(
    unrooted: Unrooted, aligned: Aligned, blocks: Ints, seed: int
) -> tuple[int, float, float]:
    """The group and share for `Unrooted.rooted`, and the probability of the likeliest branch.

    If no branch is likely enough, the root is left unresolved at the fork in the midst of them.
    """
    splits, evidence = [*unrooted.lengths], _directions(unrooted, aligned, blocks)
    weights = np.random.default_rng(seed).exponential(size=(RESAMPLINGS, evidence.shape[1]))
    variances, _ = clock_roots(unrooted.lengths, len(unrooted.leaves))
    prior = -CLOCK * np.log(variances + LEAST_VARIANCE)
    chances = softmax(weights @ evidence.T + prior, axis=1).mean(axis=0)
    best = int(chances.argmax())
    if chances[best] > SURE_ENOUGH:
        return splits[best], 0.5, float(chances[best])
    inside = members(splits, len(unrooted.leaves)).astype(float)
    beyond = chances @ (inside @ (1 - inside).T == 0) - chances
    # Going away from leaf 0, the last fork that has half of the chances beyond it.
    forks = [split for split, chance in zip(splits, beyond, strict=True) if chance > 0.5 - 1e-9]
    return min(forks, key=int.bit_count), 0.0, float(chances[best])


def _directions(unrooted: Unrooted, aligned: Aligned, blocks: Ints) -> Floats:
    """Branch × block: the log likelihood of the correspondences under the phonetic prior, with
    the root on that branch. Each correspondence counts about once."""
    seen = Observations(aligned.arranged(["", *unrooted.leaves]))
    varied = np.flatnonzero((np.count_nonzero(seen.counts, axis=1) > 1) & ~seen.affixes)
    nowhere = np.zeros(len(seen.counts), bool)
    options = seen.options(nowhere.astype(int), nowhere)[varied]
    sounds, prior = seen.sounds[varied, 1:], Prior.of(aligned.alphabet)
    contexts, states = seen.contexts[varied, None], np.maximum(options, 0)
    odds = prior.odds[contexts[:, :, None], states[:, :, None], states[:, None]]
    changing = odds.sum(axis=2)

    def sent(belief: Floats, length: float) -> Floats:
        """The log likelihood of what lies beyond a branch, for each sound before it."""
        rate, top = RATE * length, belief.max(axis=1, keepdims=True)
        chances = np.exp(belief - top)
        chances += rate * np.einsum("cab,cb->ca", odds, chances)
        chances /= 1 + rate * changing
        return np.log(chances + 1e-30) + top

    tree = unrooted.rooted(1, 1)
    leaf, count = {name: k for k, name in enumerate(unrooted.leaves)}, len(unrooted.leaves)
    clades = tree.clades(leaf)
    splits = [split_of(sum(1 << leaf[n] for n in clades[name]), count) for name in tree.names]
    lengths = [unrooted.lengths.get(split, 0) + SHORTEST for split in splits]
    below = np.zeros((len(tree.names), *options.shape), np.float32)
    up, down = below.copy(), below.copy()
    for k in range(len(tree.names) - 1, 0, -1):
        if tree.names[k] in leaf:
            has = options == sounds[:, [leaf[tree.names[k]]]]
            below[k] = -99 * (~has & (has & (options > 0)).any(axis=1, keepdims=True))
        up[k] = sent(below[k], lengths[k])
        below[tree.parents[k]] += up[k]
    pairs = np.sort(options[:, :2], axis=1) @ [len(prior.root), 1]
    _, kind, times = np.unique(pairs, return_inverse=True, return_counts=True)
    weights, block = 1 / (times[kind] + HALF_REGULAR), blocks[seen.aligned.columns.owner[varied]]
    found, at_root = {}, np.where(options > 0, np.log(prior.root[states] + 1e-30), -99)
    for k, parent in enumerate(tree.parents[1:], start=1):
        outside = down[parent] + below[parent] - up[k]
        down[k] = sent(outside, lengths[k])
        each = at_root + sent(below[k], lengths[k] / 2) + sent(outside, lengths[k] / 2)
        found[splits[k]] = np.bincount(block, weights * logsumexp(each, axis=1), blocks.max() + 1)
    return np.array([found[split] for split in unrooted.lengths])

"""The descent of each column's sound down the tree, by Felsenstein's pruning.

An edge is known by the node at its lower end, and node 0 is the root. Each round judges every
column by what the edges learned from the others, so the objective is a held-out likelihood.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from soundshift.arrays import Bools, Floats, Ints
from soundshift.edits.ancestral.edge import Edge
from soundshift.edits.ancestral.observations import Observations, Prior

_TINY = np.float32(1e-30)


class Node(NamedTuple):
    columns: Ints  # those with a word at or below it, attested or wanted
    sounds: Ints  # column × option
    allowed: Bools
    above: Ints  # the places of its columns among its parent's
    edge: Edge


class Descent:
    """Trains while the objective rises, for at most `rounds`. `wanted` is set × node."""

    def __init__(
        self,
        seen: Observations,
        parents: Sequence[int],
        wanted: Bools,
        learned_from: Bools,
        rounds: int,
    ) -> None:
        self.seen, self.parents = seen, parents
        owner = seen.aligned.columns.owner
        self.counted = (learned_from & (seen.aligned.attested.sum(axis=1) > 1))[owner]
        self.nodes = self._nodes(wanted[owner])
        self.log_likelihoods, self.posteriors = self._round()
        self.by_prior = self.posteriors
        self.objective = [float(self.log_likelihoods[self.counted].sum())]
        while len(self.objective) < rounds:
            log_likelihoods, posteriors = self._round()
            if (total := float(log_likelihoods[self.counted].sum())) <= self.objective[-1]:
                break
            self.objective.append(total)
            self.log_likelihoods, self.posteriors = log_likelihoods, posteriors

    def likeliest(self) -> Ints:
        """Column × node: the likeliest sound, or a negative number where the set does not reach."""
        sounds = np.full(self.seen.sounds.shape, -1, np.int32)
        for k, (node, posterior) in enumerate(zip(self.nodes, self.posteriors, strict=True)):
            sounds[node.columns, k] = node.sounds[np.arange(len(posterior)), posterior.argmax(1)]
        return sounds

    def _nodes(self, wanted: Bools) -> list[Node]:
        seen, prior = self.seen, Prior.of(self.seen.aligned.alphabet)
        options = seen.options(wanted.argmax(axis=1), self.counted)
        informed = seen.sounds >= 0
        reached = informed | (wanted & informed.any(axis=1, keepdims=True))
        for k in range(len(self.parents) - 1, 0, -1):
            informed[:, self.parents[k]] |= informed[:, k]
            reached[:, self.parents[k]] |= reached[:, k]
        nodes: list[Node] = []
        for k, parent in enumerate(self.parents):
            columns = np.flatnonzero(reached[:, k])
            sounds = seen.sounds[columns, k, None]
            if (sounds < 0).any():
                alone = np.where(np.arange(options.shape[1]), -1, sounds)
                sounds = np.where(sounds < 0, options[columns], alone)
            allowed, sounds = sounds > 0, np.maximum(sounds, 0)
            above = np.searchsorted(nodes[parent].columns, columns) if k else columns
            sources = nodes[parent].sounds[above] if k else None
            counted = (informed[:, k] & self.counted)[columns]
            edge = Edge(sources, sounds, seen.contexts[columns], counted, prior)
            nodes.append(Node(columns, sounds, allowed, above, edge))
        return nodes

    def _round(self) -> tuple[Floats, list[Floats]]:
        """Each column's log likelihood, and each node's posterior over its options."""
        inside = [node.allowed.astype(np.float32) for node in self.nodes]
        log_likelihoods, steps = np.zeros(len(self.counted)), []
        for k, node in reversed([*enumerate(self.nodes)]):
            joint = node.edge.probabilities() * inside[k][:, None]
            message = np.maximum(np.einsum("cab->ca", joint), _TINY)
            steps.append(joint / message[:, :, None])
            if k:
                message *= inside[self.parents[k]][node.above]
            scale = np.einsum("ca->c", message)
            log_likelihoods[node.columns] += np.log(scale)
            if k:
                inside[self.parents[k]][node.above] = message / scale[:, None]
        posteriors: list[Floats] = []
        for node, parent in zip(self.nodes, self.parents, strict=True):
            joint = steps.pop()
            if posteriors:
                joint *= posteriors[parent][node.above, :, None]
            node.edge.learn(joint)
            posteriors.append(np.einsum("cab->cb", joint))
        return log_likelihoods, posteriors

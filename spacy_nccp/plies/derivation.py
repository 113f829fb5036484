"""From the groups that the plies made back to trees."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ..trees import Node, Tree
from .ply import Floats, Ints, Ply, Regrouping, starts_of
from .schemes import Schemes

# What a node hands its parent, each as (first word, index in the tree, weight). Tuples spare the garbage collector.
Parts = Sequence[tuple[int, int, float]]


@dataclass
class Derivation:
    """The record of a batch's parse. Nodes are numbered as in `Ply.nodes`."""

    lengths: Ints
    children: list[Ints] = field(default_factory=list)
    arities: list[Ints] = field(default_factory=list)
    weights: list[Floats] = field(default_factory=list)
    certainty: list[Floats] = field(default_factory=list)
    sentences: list[Ints] = field(default_factory=list)

    def record(self, ply: Ply, regrouping: Regrouping, weights: Floats) -> None:
        """Note one ply's compositions. `weights` has each child's share in its parent."""
        self.children.append(ply.nodes[regrouping.children])
        self.arities.append(regrouping.arities)
        self.weights.append(weights)
        self.sentences.append(ply.sentences[ply.owners[regrouping.firsts[regrouping.composes]]])
        if regrouping.certainty is not None:
            self.certainty.append(regrouping.certainty[regrouping.composes])

    def owners(self) -> Ints:
        """The sentence of each node."""
        return np.concatenate([np.repeat(np.arange(len(self.lengths)), self.lengths), *self.sentences])

    def roots(self) -> Ints:
        """The last node of each sentence."""
        owners, roots = self.owners(), np.zeros_like(self.lengths)
        np.maximum.at(roots, owners, np.arange(len(owners)))
        return roots

    def log_probabilities(self, of_labels: Floats) -> Floats:
        """For each node, the log probability of its label and of the decisions that made it."""
        return of_labels + np.concatenate([np.zeros(self.lengths.sum(), dtype=np.float32), *self.certainty])

    def trees(
        self, words: Sequence[Sequence[str]], tags: Ints, labels: Ints, confidence: Floats, schemes: Schemes
    ) -> list[Tree]:
        """Build the trees: empty nodes hand their children up, and unary chains unfold."""
        n_words = int(self.lengths.sum())
        chains = [schemes.chains[label] for label in labels.tolist()]
        tag_names = [schemes.tags[tag] for tag in tags.tolist()]
        confidences = confidence.astype(float).round(6).tolist()
        children = [child for some in self.children for child in some.tolist()]
        weights = [weight for some in self.weights for weight in some.tolist()]
        lengths, starts = self.lengths.tolist(), starts_of(self.lengths)
        owners = self.owners().tolist()
        positions = (np.arange(n_words) - np.repeat(starts, self.lengths)).tolist()
        nodes: list[list[Node]] = [[] for _ in lengths]

        def close(number: int, parts: Parts, ply: int) -> Parts:
            """Put a node's labels over its parts."""
            phrases = nodes[owners[number]]
            for label in reversed(chains[number]):
                firsts, indices, shares = zip(*sorted(parts), strict=True)
                parts = ((firsts[0], lengths[owners[number]] + len(phrases), 1.0),)
                phrases.append(Node(label, indices, (), shares, confidences[number], ply))
            return parts

        offers: list[Parts] = [((position, position, 1.0),) for position in positions]
        for word in range(n_words):
            if chains[word]:
                offers[word] = close(word, offers[word], 0)
        cursor = 0
        for ply, arities in enumerate(self.arities, 1):
            for arity in arities.tolist():
                parts = [
                    (first, index, share * weights[i])
                    for i in range(cursor, cursor + arity)
                    for first, index, share in offers[children[i]]
                ]
                offers.append(close(len(offers), parts, ply))
                cursor += arity
        return [
            Tree(tuple(sentence), tuple(tag_names[start : start + len(sentence)]), tuple(phrases))
            for sentence, start, phrases in zip(words, starts.tolist(), nodes, strict=True)
        ]

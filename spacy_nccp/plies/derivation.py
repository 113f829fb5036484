"""From the groups that the plies made back to trees."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..trees import Node, Tree
from ..trees.graphs import sound_edges
from ..trees.tree import Secondary, Sentiment
from .ply import Bools, Floats, Ints, Ply, Regrouping, ranks_in, starts_of
from .schemes import Schemes

# What a node hands its parent, each as (first word, index in the tree, weight). Tuples spare the garbage collector.
Parts = Sequence[tuple[int, int, float]]


@dataclass
class Derivation:
    """The record of a batch's parse, ply by ply. Nodes are numbered as in `Ply.nodes`.

    weighted (bool): Whether the plies and the children's weights mean something, and go into the trees.
    """

    lengths: Ints
    weighted: bool = True
    children: list[Ints] = field(default_factory=list)
    arities: list[Ints] = field(default_factory=list)
    weights: list[Floats] = field(default_factory=list)
    certainty: list[Floats] = field(default_factory=list)
    claims: list[Floats] = field(default_factory=list)
    sentences: list[Ints] = field(default_factory=list)

    def record(self, ply: Ply, regrouping: Regrouping, weights: Floats) -> None:
        """Note one ply's compositions. `weights` has each child's share in its parent."""
        self.children.append(ply.nodes[regrouping.children])
        self.arities.append(regrouping.arities)
        self.weights.append(weights)
        self.sentences.append(ply.sentences[ply.owners[regrouping.firsts[regrouping.composes]]])
        if regrouping.certainty is not None:
            self.certainty.append(regrouping.certainty[regrouping.composes])
        claims = regrouping.claims
        self.claims.append(np.zeros_like(weights) if claims is None else claims[regrouping.is_child])

    def owners(self) -> Ints:
        """The sentence of each node."""
        return np.concatenate([np.repeat(np.arange(len(self.lengths)), self.lengths), *self.sentences])

    def roots(self) -> Ints:
        """The last node of each sentence."""
        owners, roots = self.owners(), np.zeros_like(self.lengths)
        np.maximum.at(roots, owners, np.arange(len(owners)))
        return roots

    def extents(self) -> tuple[Ints, Ints]:
        """Each node's first word in its sentence, and the end of its last."""
        starts = ranks_in(self.lengths)
        ends = starts + 1
        for children, arities in zip(self.children, self.arities, strict=True):
            starts = np.append(starts, np.minimum.reduceat(starts[children], starts_of(arities)))
            ends = np.append(ends, np.maximum.reduceat(ends[children], starts_of(arities)))
        return starts, ends

    def log_probabilities(self, of_labels: Floats) -> Floats:
        """For each node, the log probability of its label and of the decisions that made it."""
        return of_labels + np.concatenate([np.zeros(self.lengths.sum(), dtype=np.float32), *self.certainty])

    def trees(
        self,
        words: Sequence[Sequence[str]],
        tags: Ints,
        labels: Ints,
        confidence: Floats,
        schemes: Schemes,
        sentiments: Sequence[Sentiment] = (),
    ) -> list[Tree]:
        """Build the trees: empty nodes hand their children up, and unary chains unfold."""
        n_words = int(self.lengths.sum())
        chains = [schemes.chains[label] for label in labels.tolist()]
        confidences = confidence.astype(float).round(6).tolist()
        none = [np.empty(0, dtype=np.int64)]
        arities, children = np.concatenate(none + self.arities), np.concatenate(none + self.children)
        parents = np.repeat(np.arange(len(arities)), arities)
        weights = np.concatenate([np.empty(0, dtype=np.float32), *self.weights])
        primary = self._primary(children, len(labels))
        secondary = list(zip((n_words + parents[~primary]).tolist(), children[~primary].tolist(), strict=True))
        if secondary:
            children, parents, weights = children[primary], parents[primary], weights[primary]
            arities = np.bincount(parents, minlength=len(arities))
        plies = np.repeat(np.arange(1, len(self.arities) + 1), list(map(len, self.arities))).tolist()
        lengths, owners, weighted = self.lengths.tolist(), self.owners().tolist(), self.weighted
        nodes: list[list[Node]] = [[] for _ in lengths]
        origins: list[list[int]] = [[] for _ in lengths]

        def close(number: int, parts: list[tuple[int, int, float]], ply: int) -> Parts:
            """Put a node's labels over its parts."""
            owner = owners[number]
            phrases, certainty = nodes[owner], confidences[number]
            parts.sort()
            firsts, indices, shares = zip(*parts, strict=True)
            for label in reversed(chains[number]):
                phrases.append(_node(Node, (label, indices, (), shares, certainty, ply)))
                origins[owner].append(number)
                indices, shares = (lengths[owner] + len(phrases) - 1,), (1.0,)
            return ((firsts[0], indices[0], 1.0),)

        offers: list[Parts] = [((position, position, 1.0),) for position in ranks_in(self.lengths).tolist()]
        for word in range(n_words):
            if chains[word]:
                offers[word] = close(word, [*offers[word]], 0)
        edges, cursor = list(zip(children.tolist(), weights.tolist(), strict=True)), 0
        for number, (arity, ply) in enumerate(zip(arities.tolist(), plies, strict=True), n_words):
            parts = [
                (first, index, share * weight)
                for child, weight in edges[cursor : cursor + arity]
                for first, index, share in offers[child]
            ]
            offers.append(close(number, parts, ply) if chains[number] and parts else parts)
            cursor += arity

        tag_names = [schemes.tags[tag] for tag in tags.tolist()]
        if not weighted:
            nodes = [[node._replace(weights=(), ply=None) for node in some] for some in nodes]
        trees = [
            Tree(
                tuple(sentence),
                tuple(tag_names[start : start + len(sentence)]),
                tuple(phrases),
                sentiments=tuple(sentiments[i] for i in [*range(start, start + len(sentence)), *made])
                if sentiments
                else (),
            )
            for sentence, start, phrases, made in zip(
                words, starts_of(self.lengths).tolist(), nodes, origins, strict=True
            )
        ]
        if secondary:
            above = dict(zip(children.tolist(), (n_words + parents).tolist(), strict=True))
            _add_secondary(trees, secondary, above, offers, origins, owners)
        return trees

    def _primary(self, children: Ints, n_nodes: int) -> Bools:
        """For each edge, whether it has the highest claim on its child."""
        if len(children) == n_nodes - len(self.lengths):
            return np.ones(len(children), dtype=bool)
        order = np.lexsort((np.concatenate(self.claims), children))
        primary = np.empty(len(children), dtype=bool)
        primary[order] = np.diff(children[order], append=-1) != 0
        return primary


_node = tuple.__new__  # twice as fast as the named tuple's own constructor


def _add_secondary(
    trees: list[Tree],
    edges: list[tuple[int, int]],
    above: dict[int, int],
    offers: list[Parts],
    origins: list[list[int]],
    owners: list[int],
) -> None:
    """An edge from a node that became no phrase passes to the phrase above. Weights are the primary children's."""
    found: dict[int, set[Secondary]] = {}
    for parent, child in edges:
        owner = owners[parent]
        while parent not in origins[owner]:
            parent = above[parent]
        host = len(trees[owner].words) + origins[owner].index(parent)
        found.setdefault(owner, set()).update(Secondary(host, index) for _, index, _ in offers[child])
    for owner, some in found.items():
        tree = replace(trees[owner], secondary=tuple(sorted(some)))
        nodes = [node._replace(weights=tuple(w / sum(node.weights) for w in node.weights)) for node in tree.nodes]
        trees[owner] = replace(tree, nodes=tuple(nodes), secondary=tuple(sound_edges(tree)))

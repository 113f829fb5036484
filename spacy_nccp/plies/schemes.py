"""Annotation schemes: each treebank's tags and label chains, numbered in one row (thesis, Algorithm 4)."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..trees import Tree
from .skeleton import EMPTY, Chain, Skeleton
from .system import IGNORE


class Scheme(NamedTuple):
    name: str
    tags: tuple[str, ...]
    chains: tuple[Chain, ...]
    discontinuous: bool


class Schemes(list[Scheme]):
    """The schemes of one model. Each owns a slice of the tag layer and of the label layer."""

    def __init__(self, schemes: Iterable[Scheme] = ()) -> None:
        super().__init__(schemes)
        tags = [(number, tag) for number, scheme in enumerate(self) for tag in scheme.tags]
        chains = [(number, chain) for number, scheme in enumerate(self) for chain in scheme.chains]
        self.names = [scheme.name for scheme in self]
        self.tags, self.tag_owners = [tag for _, tag in tags], [number for number, _ in tags]
        self.chains, self.chain_owners = [chain for _, chain in chains], [number for number, _ in chains]
        self.top_labels = [frozenset(chain[0] for chain in scheme.chains if chain) for scheme in self]
        self._tag_ids = {key: i for i, key in enumerate(tags)}
        self._chain_ids = {key: i for i, key in enumerate(chains)}
        self.empty_ids = np.array([self._chain_ids[number, EMPTY] for number in range(len(self))], dtype=np.int64)

    @classmethod
    def collect(cls, trees: Iterable[tuple[str, Tree]]) -> Schemes:
        """Find the schemes of (scheme name, tree) pairs, in the order in which they first appear."""
        tags: dict[str, set[str]] = defaultdict(set)
        chains: dict[str, set[Chain]] = defaultdict(lambda: {EMPTY})
        crossing = set()
        for name, tree in trees:
            tags[name].update(tree.tags)
            chains[name].update(Skeleton.of(tree).chains)
            if name not in crossing and (tree.is_discontinuous or tree.secondary):
                crossing.add(name)
        return cls(Scheme(n, tuple(sorted(tags[n])), tuple(sorted(chains[n])), n in crossing) for n in tags)

    @classmethod
    def from_plain(cls, plain: Iterable[Sequence[Any]]) -> Schemes:
        return cls(Scheme(name, tuple(tags), tuple(map(tuple, chains)), flag) for name, tags, chains, flag in plain)

    def tag_ids(self, scheme: int, tags: Iterable[str]) -> list[int]:
        return [self._tag_ids.get((scheme, tag), IGNORE) for tag in tags]

    def chain_ids(self, scheme: int, chains: Iterable[Chain]) -> list[int]:
        return [self._chain_ids.get((scheme, chain), IGNORE) for chain in chains]

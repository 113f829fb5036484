"""A tree as Tregex sees it, and the nodes that each relation reaches."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import islice

from ..graphs import sound_edges
from ..tree import ROOT, Tree

Accepts = Callable[[str], bool]


class Nodes:
    """The tree's words (as tags) and phrases keep their numbers. Word forms follow, and ROOT if there is none.

    In a graph, a shared node is a child of each of its parents.
    """

    def __init__(self, tree: Tree) -> None:
        n, size = len(tree.words), tree.size
        self.tree = tree
        self._sorted: dict[tuple[Accepts, bool], tuple[list[int], list[int]]] = {}
        self.labels = [*tree.labels, *tree.words]
        self.children = [*((size + i,) for i in range(n)), *tree.children[n:], *[()] * n]
        for parent, child, _ in sound_edges(tree):
            self.children[parent] = tuple(sorted((*self.children[parent], child), key=tree.ranges.__getitem__))
        self.top = size - 1
        if tree.labels[-1] != ROOT:
            self.top = len(self.labels)
            self.labels.append(ROOT)
            self.children.append((size - 1,))

    @cached_property
    def parents(self) -> list[tuple[int, ...]]:
        parents: list[tuple[int, ...]] = [()] * len(self.labels)
        for parent, children in enumerate(self.children):
            for child in children:
                parents[child] += (parent,)
        return parents

    def in_tree(self, node: int) -> int:
        """A word form stands for its word, and the added ROOT for the root."""
        return self.tree.size - 1 if node == self.top else node - self.tree.size * (node >= self.tree.size)

    def extent(self, node: int) -> tuple[int, int]:
        ranges = self.tree.ranges[self.in_tree(node)]
        return ranges[0][0], ranges[-1][1]

    def below(self, node: int) -> Iterator[int]:
        """In pre-order."""
        return repeated(lambda nodes, one: nodes.children[one][::-1], self, node)

    @cached_property
    def preorder(self) -> list[int]:
        return [self.top, *self.below(self.top)]

    def sorted_by_edge(self, accepts: Accepts, by_end: bool) -> tuple[list[int], list[int]]:
        """RETURNS: The starts, or the ends, of the accepted nodes in order, and those nodes."""
        if (accepts, by_end) not in self._sorted:
            edges = {node: self.extent(node)[by_end] for node in self.preorder[1:] if accepts(self.labels[node])}
            self._sorted[accepts, by_end] = sorted(edges.values()), sorted(edges, key=edges.__getitem__)
        return self._sorted[accepts, by_end]


Relation = Callable[[Nodes, int], Iterable[int]]


def _children(nodes: Nodes, node: int) -> Sequence[int]:
    return nodes.children[node]


def _parent(nodes: Nodes, node: int) -> Sequence[int]:
    return nodes.parents[node]


def _nth_child(rank: int, nodes: Nodes, node: int) -> Sequence[int]:
    """Ranks count from 1, or back from -1."""
    return nodes.children[node][rank - 1 : rank] if rank > 0 else nodes.children[node][rank : rank + 1 or None]


def _only_child(nodes: Nodes, node: int) -> Sequence[int]:
    return nodes.children[node] if len(nodes.children[node]) == 1 else ()


def _head(nodes: Nodes, node: int) -> Sequence[int]:
    return nodes.children[node] if len(nodes.children[node]) < 2 else (nodes.tree.heads[node],)


def _upward(down: Relation, nodes: Nodes, node: int) -> Sequence[int]:
    return [parent for parent in _parent(nodes, node) if node in down(nodes, parent)]


def repeated(step: Relation, nodes: Nodes, node: int, through: Callable[[int], bool] | None = None) -> Iterator[int]:
    """What one or more steps reach, going on only from the nodes that `through` allows."""
    stack, seen = list(step(nodes, node)), set()
    while stack:
        node = stack.pop()
        if node in seen:
            continue
        seen.add(node)
        yield node
        if through is None or through(node):
            stack += step(nodes, node)


def _sisters(direction: int, limit: int | None, nodes: Nodes, node: int) -> Sequence[int]:
    """The sisters on one side, nearest first."""
    rows = (nodes.children[parent][::direction] for parent in nodes.parents[node])
    return [sister for row in rows for sister in row[row.index(node) + 1 :][:limit]]


def _in_order(direction: int, adjacent: bool, nodes: Nodes, node: int, accepts: Accepts) -> Iterable[int]:
    """The accepted nodes whose words all come after this one's, or all before."""
    start, end = nodes.extent(node)
    edge = end if direction > 0 else start
    edges, others = nodes.sorted_by_edge(accepts, adjacent and direction < 0)
    low = bisect_left(edges, edge)
    if adjacent:
        return others[low : bisect_right(edges, edge)]
    if direction > 0:
        return map(others.__getitem__, range(low, len(others)))
    return (other for other in islice(others, low) if nodes.extent(other)[1] <= start)


# These reach most of a tree, so they look only among the nodes whose labels fit.
ORDERS = {
    ".": partial(_in_order, 1, True),
    "..": partial(_in_order, 1, False),
    ",": partial(_in_order, -1, True),
    ",,": partial(_in_order, -1, False),
}
RELATIONS: dict[str, Relation] = {
    "<": _children,
    ">": _parent,
    "<<": Nodes.below,
    ">>": partial(repeated, _parent),
    "==": lambda nodes, node: (node,),
    "<=": lambda nodes, node: (node, *nodes.children[node]),
}
for _mark, _down in (
    (",", partial(_nth_child, 1)),
    ("-", partial(_nth_child, -1)),
    ("`", partial(_nth_child, -1)),
    (":", _only_child),
    ("#", _head),
):
    RELATIONS |= {f"<{_mark}": _down, f"<<{_mark}": partial(repeated, _down)}
    RELATIONS |= {f">{_mark}": partial(_upward, _down), f">>{_mark}": partial(repeated, partial(_upward, _down))}
for _mark, _direction in (("+", 1), (".", 1), ("-", -1), (",", -1)):
    RELATIONS |= {f"${_mark}": partial(_sisters, _direction, 1), f"${_mark * 2}": partial(_sisters, _direction, None)}
RELATIONS["$"] = RELATIONS["$$"] = lambda nodes, node: (
    *_sisters(1, None, nodes, node),
    *_sisters(-1, None, nodes, node),
)

RANKED = r"[<>]-?[1-9][0-9]{0,8}"
SYMBOL = "|".join([RANKED, *map(re.escape, sorted([*RELATIONS, *ORDERS], key=len, reverse=True))])


def relation_of(symbol: str) -> Relation:
    if symbol in RELATIONS:
        return RELATIONS[symbol]
    down = partial(_nth_child, int(symbol[1:]))
    return down if symbol[0] == "<" else partial(_upward, down)

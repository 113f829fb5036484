"""Matches a pattern against a tree."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import compress, islice

from ..tree import Phrase, Tree
from .relations import ORDERS, RELATIONS, Nodes, relation_of, repeated
from .syntax import Condition, NodePattern, parse_pattern

Names = dict[str, int]


@dataclass(frozen=True)
class Match:
    """The node that matched, and the named ones. A word form comes as its word, and ROOT as the root."""

    phrase: Phrase
    named: dict[str, Phrase]

    def __getitem__(self, name: str) -> Phrase:
        return self.named[name]


class Pattern:
    def __init__(self, text: str) -> None:
        self.text = text
        self._top, self.names, referenced = parse_pattern(text)

        @cache
        def is_closed(part: NodePattern | Condition) -> bool:
            """Whether no back reference starts or ends here, so that one way of matching is as good as any."""
            if isinstance(part, Condition):
                return all(map(is_closed, part.parts))
            own = part.same_node or part.same_label or part.name in referenced
            return not own and all(map(is_closed, part.conditions))

        self.is_closed = is_closed

    def search(self, tree: Tree) -> list[Match]:
        """Each matching node once, in pre-order."""
        nodes = Nodes(tree)
        search = _Search(self, nodes)
        found = {
            node: names
            for node in compress(range(len(nodes.labels)), map(self._top.accepts, nodes.labels))
            for names in islice(search.node(self._top, node, {}), 1)
        }
        order = [node for node in nodes.preorder if node in found] if len(found) > 1 else found
        return [
            Match(tree.phrase(nodes.in_tree(node)), {k: tree.phrase(nodes.in_tree(v)) for k, v in found[node].items()})
            for node in order
        ]


compile_pattern = lru_cache(maxsize=256)(Pattern)


class _Search:
    """Each method yields, for each way of matching, the names given so far."""

    def __init__(self, pattern: Pattern, nodes: Nodes) -> None:
        self.is_closed = pattern.is_closed
        self.nodes = nodes
        self.known: dict[tuple[Condition, int], Names | None] = {}

    def node(self, pattern: NodePattern, node: int, names: Names) -> Iterator[Names]:
        labels = self.nodes.labels
        if pattern.same_node and names.get(pattern.same_node) != node:
            return iter(())
        if pattern.same_label and (
            pattern.same_label not in names or labels[names[pattern.same_label]] != labels[node]
        ):
            return iter(())
        return self.each(pattern.conditions, node, {**names, pattern.name: node} if pattern.name else names)

    def each(self, conditions: Sequence[Condition], node: int, names: Names) -> Iterator[Names]:
        for number, condition in enumerate(conditions):
            if not self.is_closed(condition):
                for more in self.condition(condition, node, names):
                    yield from self.each(conditions[number + 1 :], node, more)
                return
            if (condition, node) not in self.known:
                self.known[condition, node] = next(self.condition(condition, node, {}), None)
            added = self.known[condition, node]
            if added is None:
                return
            names = names | added
        yield names

    def condition(self, condition: Condition, node: int, names: Names) -> Iterator[Names]:
        kind, parts = condition.kind, condition.parts
        if kind == "all":
            yield from self.each(parts, node, names)
        elif kind == "any":
            for part in parts:
                yield from self.each((part,), node, names)
        elif kind in ("not", "option"):
            ways = self.each(parts, node, names)
            first = next(ways, None)
            if first is None:
                yield names
            elif kind == "option":
                yield first
                yield from ways
        else:
            labels, target = self.nodes.labels, parts[-1]
            if len(parts) > 1:
                others = repeated(RELATIONS[kind[0]], self.nodes, node, lambda other: parts[0].accepts(labels[other]))
            elif kind in ORDERS:
                others = iter(ORDERS[kind](self.nodes, node, target.accepts))
            else:
                others = iter(relation_of(kind)(self.nodes, node))
            for other in others:
                if target.accepts(labels[other]):
                    yield from self.node(target, other, names)

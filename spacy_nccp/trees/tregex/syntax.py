"""A pattern's text to its parts."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import lark

from ...errors import PatternError
from ..labels import split_label
from ..notation import escape
from .relations import SYMBOL

MAX_PARTS = 200  # matching recurses once for each

_NAME_CHARACTER = r"[^\s()\/|@!#%&=?\[\]><~.,$:;\"]"
_GRAMMAR = rf"""
?start: node
node: subject [choice]
?subject: description | "(" node ")"
?choice: all | all ("|" all)+ -> any
?all: condition | condition ("&"? condition)+
?condition: link | "!" condition -> negation | "?" condition -> option | "[" choice "]" | "(" choice ")"
link: RELATION subject | CHAIN description ")" subject
description: [NOT] [CATEGORY] label (_OR label)* ["=" NAME] | "=" NAME -> same_node | "~" NAME -> same_label
?label: LABEL | QUOTED | REGEX

NOT: "!"
CATEGORY: "@"
CHAIN.3: /[<>]\+\(/
RELATION.1: /{SYMBOL}/
_OR.2: /\|(?=\s*({_NAME_CHARACTER}|[\/"]))/
LABEL: /(PRP|WP)\$(?![-+.,$\w])|{_NAME_CHARACTER}+/
NAME: /\w+/
QUOTED: /"[^"]+"/
REGEX: /\/(\\.|[^\/\\])+\//
%ignore /\s+/
"""


@dataclass(frozen=True, eq=False)
class NodePattern:
    """A node whose label passes `accepts`, and that meets `conditions`."""

    accepts: Callable[[str], bool]
    conditions: tuple[Condition, ...] = ()
    name: str | None = None
    same_node: str | None = None
    same_label: str | None = None


@dataclass(frozen=True, eq=False)
class Condition:
    """`kind` is a relation's symbol, with one target (after the path's, for a chain), or all, any, not or option."""

    kind: str
    parts: tuple[Any, ...]


def _anything(label: str) -> bool:
    return True


class _Builder(lark.Transformer):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.text = text
        self.names: set[str] = set()
        self.references: set[str] = set()

    def node(self, items: list[Any]) -> NodePattern:
        subject, condition = items
        conditions = (*subject.conditions, condition) if condition else subject.conditions
        return NodePattern(subject.accepts, conditions, subject.name, subject.same_node, subject.same_label)

    def any(self, items: list[Condition]) -> Condition:
        return Condition("any", tuple(items))

    def all(self, items: list[Condition]) -> Condition:
        return Condition("all", tuple(items))

    def negation(self, items: list[Condition]) -> Condition:
        return Condition("not", tuple(items))

    def option(self, items: list[Condition]) -> Condition:
        return Condition("option", tuple(items))

    def link(self, items: list[Any]) -> Condition:
        return Condition(str(items[0]), tuple(items[1:]))

    def description(self, items: list[Any]) -> NodePattern:
        negated, by_category, *labels, name = items
        tests = [self._test(label) for label in labels]

        @lru_cache(maxsize=1 << 16)
        def accepts(label: str) -> bool:
            label = split_label(label).category if by_category else label
            # A bracket answers to ( and to -LRB-.
            return any(test(form) for test in tests for form in {label, escape(label)}) != bool(negated)

        if name:
            self.names.add(str(name))
        return NodePattern(accepts, name=name and str(name))

    def same_node(self, items: list[lark.Token]) -> NodePattern:
        return NodePattern(_anything, same_node=self._refer(items[0]))

    def same_label(self, items: list[lark.Token]) -> NodePattern:
        return NodePattern(_anything, same_label=self._refer(items[0]))

    def _refer(self, name: lark.Token) -> str:
        if name not in self.names:
            raise pattern_error(self.text, name.start_pos, f"no node before here is named {name}")
        self.references.add(str(name))
        return str(name)

    def _test(self, label: lark.Token) -> Callable[[str], Any]:
        if label.type == "REGEX":
            try:
                return re.compile(label[1:-1]).search
            except (re.error, OverflowError, RecursionError) as error:
                place = (label.start_pos or 0) + 1 + (getattr(error, "pos", 0) or 0)
                raise pattern_error(
                    self.text, place, f"bad regular expression: {getattr(error, 'msg', error)}"
                ) from None
        return _anything if label == "__" else (label[1:-1] if label.type == "QUOTED" else str(label)).__eq__


@cache
def _parser() -> lark.Lark:
    return lark.Lark(_GRAMMAR, parser="lalr")


def parse_pattern(text: str) -> tuple[NodePattern, set[str], set[str]]:
    """RETURNS: The pattern, the names that it gives, and those that it refers back to."""
    try:
        syntax = _parser().parse(text)
    except lark.UnexpectedInput as error:
        if getattr(getattr(error, "token", None), "type", "") == "$END":
            raise pattern_error(text, len(text), "the pattern ends too early") from None
        raise pattern_error(text, error.pos_in_stream, "this does not belong here") from None
    if sum(part.data != "description" for part in syntax.iter_subtrees()) > MAX_PARTS:
        raise PatternError(f"bad pattern: it has more than {MAX_PARTS} parts")
    builder = _Builder(text)
    try:
        return builder.transform(syntax), builder.names, builder.references
    except lark.exceptions.VisitError as error:
        raise error.orig_exc from None


def pattern_error(text: str, place: int | None, cause: str) -> PatternError:
    place = place or 0
    shown = f"{text[max(0, place - 40) : place]}▶{text[place : place + 40]}"
    return PatternError(f"bad pattern at column {place + 1}: {cause}: {' '.join(shown.split())}")

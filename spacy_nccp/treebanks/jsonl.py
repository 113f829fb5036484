"""Our own JSON, which holds all that a tree has. It is written one tree a line."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from ..errors import TreebankError
from ..trees import Tree
from ..trees.plain import from_plain, to_plain
from .source import Source


def read(source: Source) -> Iterator[Tree]:
    """Read one tree a line, or indented trees, or one list of trees."""
    for line, text in _values(source):
        with source.reading_tree(line):
            value = _decode(text, line)
            yield from map(from_plain, value if isinstance(value, list) else [value])


def _values(source: Source) -> Iterator[tuple[int, str]]:
    """Cut the file at the lines that close what the value's first line opened, at the same indentation."""
    lines: list[str] = []
    start = 0
    for number, line in source.lines():
        if not lines and not line.strip():
            continue
        start = start if lines else number
        lines.append(line)
        first, text = lines[0], line.strip()
        closer = {"{": "}", "[": "]"}.get(first.lstrip()[0], "")
        level = len(line) - len(line.lstrip()) == len(first) - len(first.lstrip())
        if text.endswith(closer) and (len(lines) == 1 or (level and text == closer)):
            yield start, "".join(lines)
            lines = []
    if lines:
        yield start, "".join(lines)


def _decode(text: str, line: int) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise TreebankError(f"malformed JSON at line {line + error.lineno - 1}: {error.msg}") from None
    except (RecursionError, ValueError):
        raise TreebankError("the JSON is nested too deeply, or has too long a number") from None


def write(trees: Iterable[Tree]) -> Iterator[str]:
    return (json.dumps(to_plain(tree), ensure_ascii=False) + "\n" for tree in trees)

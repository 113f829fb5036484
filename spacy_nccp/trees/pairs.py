"""Which brackets among a sentence's words belong together."""

from collections.abc import Iterator, Sequence

_OPENING = {")": "(", "]": "[", "}": "{"}


def bracket_pairs(words: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The places of each pair, inner pairs first."""
    unclosed: list[int] = []
    for i, word in enumerate(words):
        if word in _OPENING.values():
            unclosed.append(i)
        elif unclosed and words[unclosed[-1]] == _OPENING.get(word):
            yield unclosed.pop(), i

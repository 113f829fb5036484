"""Words to word pieces."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from tokenizers import Tokenizer

from ..plies.ply import Ints

N_SHAPES = 7
CACHED_WORDS = 100_000
MAX_WORD_CHARS = 64
MAX_WORD_PIECES = 8

# One spelling for what treebanks and typesetters write in several ways.
_CHARACTERS = str.maketrans({**dict.fromkeys("‘’`´‹›", "'"), **dict.fromkeys("“”„«»", '"'), "–": "-", "…": "..."})
_WORDS = {"''": '"', "—": "--"}


class Pieces(NamedTuple):
    """Sequences of pieces in a row, and the first and last piece of each word."""

    ids: Ints
    shapes: Ints
    lengths: Ints
    firsts: Ints
    lasts: Ints


def word_shape(word: str) -> int:
    """The capitalisation, which an uncased vocabulary loses. 0 is kept for the boundary pieces."""
    if word.islower():
        return 1
    if word.isupper():
        return 2 if len(word) > 1 else 3
    if word[0].isupper():
        return 4
    return 5 if word.lower() != word else 6


class Piecer:
    """Splits sentences into pieces. A sentence with more than `max_pieces` is read in overlapping windows."""

    def __init__(self, tokenizer: str, unknown: int, max_pieces: int) -> None:
        self._arguments = (tokenizer, unknown, max_pieces)
        self._tokenizer = Tokenizer.from_str(tokenizer)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # a user's "[SEP]" is text
        self._unknown = unknown
        self._room = max_pieces - 2
        self._around = self._tokenizer.encode("").ids
        self._space = self._tokenizer.token_to_id("▁")  # SentencePiece's, which says nothing of the word after it
        self._cache: dict[str, tuple[int, ...]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments

    def _split_new(self, words: list[str]) -> dict[str, tuple[int, ...]]:
        """One call to the tokenizer serves all the words."""
        texts = [word.translate(_CHARACTERS).replace("\\/", "/").replace("\\*", "*") for word in words]
        texts = [" " + _WORDS.get(text, text) for text in texts]
        encoding = self._tokenizer.encode(texts, is_pretokenized=True, add_special_tokens=False)
        found: list[list[int]] = [[] for _ in words]
        for number, piece in zip(encoding.word_ids, encoding.ids, strict=True):
            found[number or 0].append(piece)
        split = {}
        for word, ids in zip(words, found, strict=True):
            ids = ids[1:] if len(ids) > 1 and ids[0] == self._space else ids
            if len(ids) > MAX_WORD_PIECES:
                ids = ids[: MAX_WORD_PIECES // 2] + ids[-MAX_WORD_PIECES // 2 :]
            shape = word_shape(word)
            split[word] = tuple([piece * N_SHAPES + shape for piece in ids or [self._unknown]])
        return split

    def split(self, sentences: Sequence[Sequence[str]]) -> list[list[tuple[int, ...]]]:
        """Each word's pieces, each as its id times `N_SHAPES` plus the word's shape."""
        half = MAX_WORD_CHARS // 2
        sentences = [[w if len(w) <= MAX_WORD_CHARS else w[:half] + w[-half:] for w in words] for words in sentences]
        if len(self._cache) > CACHED_WORDS:
            self._cache = {}  # not cleared: another thread may be reading it
        cache = self._cache
        if new := list({word for words in sentences for word in words if word not in cache}):
            cache.update(self._split_new(new))
        return [[cache[word] for word in sentence] for sentence in sentences]

    def __call__(self, sentences: Sequence[Sequence[str]]) -> Pieces:
        opening, closing = self._around
        packed: list[int] = []
        lengths, firsts, lasts = [], [], []
        for words in self.split(sentences):
            for start, keep_start, keep_end, end in self._windows(words):
                offset = len(packed)
                packed.append(opening * N_SHAPES)
                packed += chain.from_iterable(words[start:keep_start])
                for pieces in words[keep_start:keep_end]:
                    firsts.append(len(packed))
                    packed += pieces
                    lasts.append(len(packed) - 1)
                packed += chain.from_iterable(words[keep_end:end])
                packed.append(closing * N_SHAPES)
                lengths.append(len(packed) - offset)
        ids, shapes = np.divmod(np.array(packed), N_SHAPES)
        return Pieces(ids, shapes, np.array(lengths), np.array(firsts), np.array(lasts))

    def _windows(self, words: list[tuple[int, ...]]) -> list[tuple[int, int, int, int]]:
        """Word ranges as (start, start of the words kept, their end, end). The margins are only context."""
        if sum(map(len, words)) <= self._room:
            return [(0, 0, len(words), len(words))]
        offsets = np.cumsum([0, *map(len, words)])
        margin = self._room // 8

        def reach(word: int, pieces: int) -> int:
            return int(np.searchsorted(offsets, offsets[word] + pieces, side="right")) - 1

        windows, first = [], 0
        while first < len(words):
            last = reach(first, self._room - 2 * margin)
            windows.append((int(np.searchsorted(offsets, offsets[first] - margin)), first, last, reach(last, margin)))
            first = last
        return windows

"""How examples and Docs are cut into batches."""

import random
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch, registry
from thinc.api import Model

from .encoders import reads_sentences, shim_of
from .lessons import lesson_of
from .model import threads_for

TOKENS_PER_BATCH = 50_000  # in `pipe`, so that long Docs do not pile up
MIN_TOKENS_PER_SHARD = 128


@registry.batchers("nccp.batch_by_length.v1")
def configure_batcher(size: int, buffer: int = 2048) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    """Like lengths need little padding and finish in like numbers of plies.

    size (int): A batch is full once it has this many tokens.
    buffer (int): The number of examples that are sorted together. Their batches come in random order.
    """
    return partial(_batches, size, buffer)


def _batches(size: int, buffer: int, examples: Iterable[Example]) -> Iterator[list[Example]]:
    for some in minibatch(examples, buffer):
        batches: list[list[Example]] = []
        n_tokens = size
        for example in sorted(some, key=lambda one: (lesson_of(one.reference) is None, -len(one))):
            if n_tokens >= size:
                batches.append([])
                n_tokens = 0
            batches[-1].append(example)
            n_tokens += len(example)
        random.shuffle(batches)
        yield from batches


def shards_of(examples: list[Example], model: Model) -> tuple[list[list[Example]], int]:
    """A training batch in parts that are all gold or all lessons. RETURNS: Also how many threads they are for."""
    # Listeners see the whole batch, and codes are averages that each step moves.
    divisible = reads_sentences(model.layers[0]) and not getattr(shim_of(model).module, "coder", None)
    n_threads = min(threads_for(model), max(1, sum(map(len, examples)) // MIN_TOKENS_PER_SHARD)) if divisible else 1
    kinds = [[one for one in examples if (lesson_of(one.reference) is None) == gold] for gold in (True, False)]
    return [shard for kind in kinds for i in range(n_threads) if (shard := kind[i::n_threads])], n_threads


def doc_batches(docs: Iterable[Doc], max_docs: int) -> Iterator[list[Doc]]:
    batch: list[Doc] = []
    n_tokens = 0
    for doc in docs:
        batch.append(doc)
        n_tokens += len(doc)
        if len(batch) >= max_docs or n_tokens >= TOKENS_PER_BATCH:
            yield batch
            batch, n_tokens = [], 0
    if batch:
        yield batch

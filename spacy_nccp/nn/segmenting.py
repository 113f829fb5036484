"""Word segmentation: a ply before the first, whose joints make words of characters (thesis 4.4)."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from torch import Tensor

from ..plies.constraints import Request
from ..plies.ply import Ints, Rows
from ..plies.system import IGNORE, JOINT, runs
from .losses import Scored
from .network import PlyNetwork
from .tensors import as_array


class Words(NamedTuple):
    """The words' vectors, each sentence's number of words, each word's of characters, and the joints as requested."""

    x: Tensor
    lengths: Ints
    sizes: Ints
    joints: Scored


def join_characters(network: PlyNetwork, x: Tensor, lengths: Ints, requests: Sequence[Request]) -> Words:
    characters = Rows(lengths)
    _, summary = network.describe(x + network.character_vector, np.ones(len(x), dtype=np.int64))
    z, contrast = network.context(summary, characters)
    logits = network.signals[JOINT](z)
    given = np.array(list(chain.from_iterable(request.joints for request in requests)))
    given[characters.lasts] = IGNORE
    joined = np.where(given == IGNORE, as_array(logits) > 0, given == 1)
    joined[characters.lasts] = False
    starts, sizes = runs(joined)
    words, _ = network.combinator(x, contrast, sizes)
    return Words(words, np.bincount(characters.owners[starts]), sizes, Scored(logits, given))

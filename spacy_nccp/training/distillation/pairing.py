"""The loss that teaches a student to give the two brackets of a pair one parent.

A parser that is unsure where an aside belongs has joints near a half beside both brackets, and chance then parts them.
Right targets do not mend that, so the student's joints are compared with each other.
"""

from collections.abc import Sequence

import numpy as np
from torch import Tensor

from ...arrays import starts_of
from ...decoders.protocol import Scored
from ...encoders.words import Words
from ...plies.ply import Ply, last_nodes
from ...tensors.crossing import as_array, as_tensor
from ...tensors.operations import take
from ...trees.pairs import bracket_pairs

PAIRING = "pairing"
Brackets = Sequence[tuple[int, int]]


def brackets_in(words: Words) -> Brackets:
    """The places of each pair among a batch's words."""
    sentences = zip(starts_of(words.lengths).tolist(), words.sentences(), strict=True)
    return [(offset + start, offset + end) for offset, own in sentences for start, end in bracket_pairs(own)]


def score_pairing(brackets: Brackets, plies: Sequence[Ply], joints: Tensor) -> Scored:
    """How much likelier each joint beside a bracket is than the weakest one between it and its partner.

    joints: The logits, for all plies in a row.
    """
    is_gap = np.ones(len(joints), dtype=np.float32)
    is_gap[last_nodes(plies)] = 0
    chances = joints.sigmoid() * as_tensor(is_gap, joints)
    nodes, values = np.concatenate([ply.nodes for ply in plies]), as_array(chances)

    beside, weakest = [], []
    for pair in brackets:
        # A word is in each ply until it gets a parent, so these are the plies that still hold both.
        for start, end in map(sorted, zip(*(np.flatnonzero(nodes == word) for word in pair), strict=False)):
            beside += [(start - 1) % len(nodes), start, end - 1, end]
            weakest += [start + values[start:end].argmin()] * 4
    excess = take(chances, np.array(beside, dtype=np.int64)) - take(chances, np.array(weakest, dtype=np.int64))
    return Scored(excess.relu())

"""A whole batch's ply as flat arrays, and the regrouping that makes the next one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints, Rows, starts_of


@dataclass(frozen=True)
class Regrouping:
    """The next ply as groups of current positions. A group of one is relayed; a larger one composes.

    members (Ints): The positions, group after group.
    sizes (Ints): How many positions each group has.
    certainty (Floats | None): For each group, the log probability of the decisions that made it.
    claims (Floats | None): For each member. A shared node is in several groups, in one ply or over several,
        and the group with the highest claim on it is its primary parent.
    """

    members: Ints
    sizes: Ints
    certainty: Floats | None = None
    claims: Floats | None = None

    @cached_property
    def firsts(self) -> Ints:
        """The first member of each group."""
        return self.members[starts_of(self.sizes)]

    @cached_property
    def composes(self) -> Bools:
        """For each group, whether it makes a new node."""
        return self.sizes > 1

    @cached_property
    def children(self) -> Ints:
        """The members of the groups that compose."""
        return self.members[self.is_child]

    @cached_property
    def is_child(self) -> Bools:
        """For each member, whether its group composes."""
        return self.composes.repeat(self.sizes)

    @cached_property
    def arities(self) -> Ints:
        """The sizes of the groups that compose."""
        return self.sizes[self.composes]

    @cached_property
    def group_of(self) -> Ints:
        """The group of each position; the last, if it is in several."""
        groups = np.empty(self.members.max() + 1, dtype=np.int64)
        groups[self.members] = np.repeat(np.arange(len(self.sizes)), self.sizes)
        return groups


@dataclass(frozen=True)
class Ply(Rows):
    """The nodes of a batch, with one row for each unfinished sentence.

    sentences (Ints): For each sentence here, its number in the batch.
    idle (Ints): For each sentence here, the plies since it last shrank.
    nodes (Ints): For each node, its number in the batch: words first, then phrases as they were made.
    made (int): How many nodes the batch has so far.
    """

    sentences: Ints
    idle: Ints
    nodes: Ints
    made: int
    height: int = 0

    @classmethod
    def of_words(cls, lengths: Ints) -> Ply:
        """The first ply. A sentence of one word is finished already."""
        unfinished = lengths > 1
        sentences = np.flatnonzero(unfinished)
        nodes = np.flatnonzero(np.repeat(unfinished, lengths))
        return cls(lengths[unfinished], sentences, np.zeros_like(sentences), nodes, int(lengths.sum()))

    def after(self, regrouping: Regrouping) -> tuple[Ply, Bools]:
        """The next ply, and for each group whether it is a sentence's root and so leaves the ply."""
        owners = self.owners[regrouping.firsts]
        lengths = np.bincount(owners, minlength=len(self.lengths))
        nodes = self.nodes[regrouping.firsts]
        made = self.made + len(regrouping.arities)
        nodes[regrouping.composes] = np.arange(self.made, made)
        idle = np.where(lengths < self.lengths, 0, self.idle + 1)
        stay = lengths > 1
        roots = ~stay[owners]
        return Ply(lengths[stay], self.sentences[stay], idle[stay], nodes[~roots], made, self.height + 1), roots


def last_nodes(plies: Sequence[Ply]) -> Ints:
    """With the plies in a row, the position of each sentence's last node in each ply. No gap follows those."""
    return Rows(np.concatenate([ply.lengths for ply in plies])).lasts


@dataclass(frozen=True)
class Segments(Rows):
    """A ply cut where no group may reach across: between sentences, and around unfinished required spans.

    whole (Bools): The row is all that is left of its sentence or span, so it must make progress.
    may_cross (Bools): Its phrases may have gaps.
    may_share (Bools): Its nodes may have several parents.
    idle (Ints): The plies since its sentence last shrank.
    """

    whole: Bools
    may_cross: Bools
    may_share: Bools
    idle: Ints

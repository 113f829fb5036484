"""The gold plies of a batch of trees, as flat arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from random import Random

import numpy as np

from ..errors import NccpError
from ..trees import Tree
from .ply import Ints, Regrouping
from .schemes import Schemes
from .skeleton import Skeleton
from .system import Step, System


@dataclass(frozen=True)
class Gold:
    """What teacher forcing needs.

    regroupings (list[Regrouping]): One for each ply.
    targets (dict[str, Ints]): For each signal, the targets of all plies in a row.
    labels (Ints): For each word, then for each phrase as it is made.
    shuffled (Ints | None): The order of the words in DB's second stream.
    """

    regroupings: list[Regrouping]
    targets: dict[str, Ints]
    tags: Ints
    labels: Ints
    shuffled: Ints | None


def make_gold(trees: Sequence[Tree], scheme_ids: Sequence[int], schemes: Schemes, system: System, rng: Random) -> Gold:
    """Run the oracle. Binarisation, medoids and empty subtrees are drawn afresh at each call."""
    tags: list[int] = []
    labels: list[int] = []
    shuffled: list[int] = []
    derivations = []
    for tree, scheme in zip(trees, scheme_ids, strict=True):
        crossing = tree.is_discontinuous
        if crossing and not system.crosses:
            raise NccpError(
                f"{type(system).__name__} cannot learn crossing phrases, as in {str(tree)[:200]}. "
                "Train DB or DM, or set `continuous = true` in the corpus reader"
            )
        crossing |= system.crosses and schemes[scheme].discontinuous
        skeleton = Skeleton.of(tree)
        shuffled += [len(tags) + word for word in system.shuffled_words(skeleton, rng) or ()]
        if rng.random() < system.balance:
            skeleton.balance(crossing=crossing)
        if system.empty_rate:
            skeleton.add_random_empties(system.empty_rate, rng, crossing=crossing)
        tags += schemes.tag_ids(scheme, tree.tags)
        labels += schemes.chain_ids(scheme, skeleton.chains[: skeleton.n_words])
        derivations.append(system.oracle(skeleton, rng))

    regroupings = []
    targets: dict[str, list[int]] = {}
    for row in zip_longest(*derivations):
        steps = [(step, scheme) for step, scheme in zip(row, scheme_ids, strict=True) if step]
        regroupings.append(_side_by_side([step for step, _ in steps]))
        for step, scheme in steps:
            labels += schemes.chain_ids(scheme, step.chains)
            for signal, values in step.targets.items():
                targets.setdefault(signal, []).extend(values)
    return Gold(
        regroupings,
        {signal: np.array(values) for signal, values in targets.items()},
        np.array(tags),
        np.array(labels),
        np.array(shuffled) if shuffled else None,
    )


def _side_by_side(steps: list[Step]) -> Regrouping:
    members: list[int] = []
    for step in steps:
        offset = len(members)
        members += [offset + position for group in step.groups for position in group]
    return Regrouping(np.array(members), np.array([len(group) for step in steps for group in step.groups]))

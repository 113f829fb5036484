"""Spread batches over the cores. One thread a batch beats all threads on each small product."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import torch

Item = TypeVar("Item")
Result = TypeVar("Result")

_IMPORTING_PROCESS = os.getpid()


def available_threads() -> int:
    """As many as torch may use; one in a forked process, where OpenMP's inherited pool would hang."""
    if os.getpid() != _IMPORTING_PROCESS and torch.get_num_threads() > 1:
        torch.set_num_threads(1)
    return torch.get_num_threads()


def map_in_threads(function: Callable[[Item], Result], items: Sequence[Item], n_threads: int) -> list[Result]:
    if n_threads == 1 or len(items) < 2:
        return [function(item) for item in items]
    before = torch.get_num_threads()
    try:
        with ThreadPoolExecutor(n_threads, initializer=_use_one_thread) as pool:
            return list(pool.map(function, items))
    finally:
        torch.set_num_threads(before)  # the workers' setting is also the default for new threads


def _use_one_thread() -> None:
    torch.get_num_threads()  # a thread's first call copies the default, and must not come after ours
    torch.set_num_threads(1)

"""Spares a batch the costs of memory management: Python's collector, and glibc's allocator where it is used."""

import ctypes
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None
_IS_GLIBC = hasattr(_LIBC, "malloc_trim")
_SETTINGS = {-1: 2**31 - 1, -2: 2**27, -3: 2**25}  # M_TRIM_THRESHOLD, M_TOP_PAD, M_MMAP_THRESHOLD


@cache
def reuse_freed_memory() -> None:
    """Keep what one step frees for the next. Faulting its gradients in afresh takes up to a fifth of a step."""
    if _LIBC and _IS_GLIBC:
        for setting in _SETTINGS.items():
            _LIBC.mallopt(*setting)


def release_free_memory() -> None:
    """Hand the holes in the heap back to the system.

    Flat batches give tensors a new size at every step. The holes that they leave are seldom reused,
    and add up to about 15 MB a step.
    """
    if _LIBC and _IS_GLIBC:
        _LIBC.malloc_trim(0)


@contextmanager
def collection_paused() -> Iterator[None]:
    """A batch's trees have no cycles, but they live long enough to set off full collections, at a tenth of the time."""
    if not gc.isenabled():  # perhaps by another thread, which will turn it on again
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()

"""Memory in training. Flat batches give tensors a new size at every step, and a corpus is millions of objects."""

import atexit
import ctypes
import gc
import sys
from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.util import registry

_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None
_IS_GLIBC = hasattr(_LIBC, "malloc_trim")
_SETTINGS = {-1: 2**31 - 1, -2: 2**27, -3: 2**25}  # M_TRIM_THRESHOLD, M_TOP_PAD, M_MMAP_THRESHOLD
_SETTLED = 200  # a step by which the corpus is read, and after which a run is long enough to gain


@registry.callbacks("nccp.reuse_memory.v1")
def create_memory_callback() -> Callable[[Language, dict[str, Any]], None]:
    """For `training.before_update`: keep what one step frees for the next, for the rest of the process.

    Faulting a step's gradients in afresh takes up to a fifth of its time. The garbage collector is also told to pass
    over the corpus.
    """
    return _reuse_freed_memory


def _reuse_freed_memory(nlp: Language, progress: dict[str, Any]) -> None:
    if _LIBC and _IS_GLIBC and progress["step"] == 0:
        for setting in _SETTINGS.items():
            _LIBC.mallopt(*setting)
    if progress["step"] == _SETTLED:
        gc.unfreeze()  # what an earlier run in this process left
        gc.collect()
        gc.freeze()
        atexit.register(gc.unfreeze)  # or Triton, which torch may load, reports its frozen objects as leaks


def release_free_memory() -> None:
    """Hand the holes in the heap back to the system. They are seldom reused, and add up to about 15 MB a step."""
    if _LIBC and _IS_GLIBC:
        _LIBC.malloc_trim(0)

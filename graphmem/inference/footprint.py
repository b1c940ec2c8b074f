"""Keeping down the memory and the CPU time that the models' libraries waste."""

import ctypes
import os
import sys

_KEPT_KERNELS, _SPINS = "32", "10000"


def bound_libraries() -> None:
    """Call before llama.cpp or torch is imported. The model's own process inherits it."""
    # GNU OpenMP's threads spin for milliseconds while they wait for each other. With fewer spins
    # they are three times as fast on a busy machine, and no slower on an idle one.
    os.environ.setdefault("GOMP_SPINCOUNT", _SPINS)
    # oneDNN and torch each keep a kernel for 1,024 shapes of input, which grows to a gigabyte.
    for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(name, _KEPT_KERNELS)


def return_freed_memory() -> None:
    """glibc keeps what tensors have freed. This takes a few milliseconds."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)

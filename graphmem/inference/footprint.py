"""Keeping the memory of the models' process flat."""

import ctypes
import os
import sys

_KEPT_KERNELS = "32"


def bound_kernel_caches() -> None:
    """Call before torch computes anything.

    oneDNN and torch each keep a kernel for 1,024 shapes of input, which grows to a gigabyte.
    """
    for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(name, _KEPT_KERNELS)


def return_freed_memory() -> None:
    """glibc keeps what tensors have freed. This takes a few milliseconds."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)

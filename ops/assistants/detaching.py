"""Work that outlives the hook. A fork costs a millisecond, and a new interpreter fifty."""

import contextlib
import os
import select
from collections.abc import Callable, Iterator


@contextlib.contextmanager
def afterwards(work: Callable[[], None], patience: float) -> Iterator[None]:
    """Do `work` in a detached process after the block, and wait for it `patience` seconds at most.

    The fork comes first: the block may start threads, or be killed.
    """
    (begun, begin), (ended, end) = os.pipe(), os.pipe()
    if _is_child():
        try:
            _leave_assistant(keep=(begun, end))
            os.read(begun, 1)
            work()
        finally:
            os._exit(0)
    os.close(begun)
    os.close(end)
    try:
        yield
    finally:
        os.close(begin)
        select.select([ended], [], [], patience)
        os.close(ended)


def _is_child() -> bool:
    """With no process to spare, the work is left for the next hook."""
    try:
        return os.fork() == 0
    except OSError:
        return False


def _leave_assistant(keep: tuple[int, int]) -> None:
    """An assistant waits until the hook's pipes close, and may then kill its process group."""
    os.setsid()
    nothing = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nothing, stream)
    for descriptor in range(3, 256):
        if descriptor not in keep:
            os.closerange(descriptor, descriptor + 1)

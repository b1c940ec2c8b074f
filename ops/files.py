"""Small files in the home that other processes read while this one may be killed."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from graphmem.errors import SetupError


def write_private(path: Path, text: str) -> None:
    """Replace `path` in one step, with a file that only its owner can read."""
    with writing_in(path.parent):
        descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(text.encode())
                file.flush()
                os.fsync(descriptor)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)


@contextmanager
def writing_in(folder: Path) -> Iterator[None]:
    """Make `folder` if need be, and explain a failure to write there."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise SetupError(f"Cannot write in {folder}: {error.strerror or error}.") from error


@contextmanager
def sole_use(lock_file: Path, refusal: str) -> Iterator[None]:
    """Hold a lock that the system frees when this process ends, however it ends."""
    lock = FileLock(lock_file, blocking=False, thread_local=False)
    with writing_in(lock_file.parent):
        try:
            lock.acquire()
        except Timeout:
            raise SetupError(refusal) from None
    try:
        yield
    finally:
        lock.release()

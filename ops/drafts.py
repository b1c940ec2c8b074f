"""Large files that appear whole or not at all."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from .files import writing_in


@contextmanager
def drafting(path: Path) -> Iterator[IO[bytes]]:
    """A file that only its owner can read, and that replaces `path` if the block ends well."""
    with writing_in(path.parent):
        descriptor, draft = tempfile.mkstemp(".part", f".{path.name}.", path.parent)
        try:
            with os.fdopen(descriptor, "wb") as file:
                yield file
                file.flush()
                os.fsync(descriptor)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)

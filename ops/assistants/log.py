"""Where a hook's problems go, since the assistant must not see them."""

import contextlib
import os
import time
from pathlib import Path

MOST_BYTES = 100_000
_LONGEST_LINE = 500


def note(home: Path, problem: str) -> None:
    """A full log replaces the one before it."""
    path = home / "hooks.log"
    line = f"{time.strftime('%Y-%m-%d %H:%M:%S')} {repr(problem[:_LONGEST_LINE])[1:-1]}\n"
    with contextlib.suppress(OSError):
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600), "ab") as file:
            file.write(line.encode())
            if file.tell() > MOST_BYTES:
                path.replace(home / "hooks.log.1")


class Caught(contextlib.AbstractContextManager[None]):
    """Logs what goes wrong in a block, and goes on after it."""

    def __init__(self, home: Path, doing: str) -> None:
        self._home, self._doing = home, doing

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        if isinstance(error, Exception):
            note(self._home, f"Could not {self._doing}. {type(error).__name__}: {error}")
        return isinstance(error, Exception)

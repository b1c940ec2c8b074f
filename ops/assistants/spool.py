"""Events on their way to the server, one file each, named so that they sort by time."""

import contextlib
import json
import os
import time
from collections.abc import Iterator
from pathlib import Path

from graphmem.domain.pieces import LONGEST_CONTENT
from graphmem.identity import short_hash

from ..system.files import write_private
from . import log
from .dialects import Json
from .fields import as_object
from .tools import LONGEST_COMMAND, LONGEST_OUTPUT

# Where events wait while a broken `graphmem.toml` hides where they should go.
UNADDRESSED = "unaddressed"
_DRAFT_SECONDS = 60


class Spool:
    """An entry is an `event`, with the `path` to post it to and the rest of that `body`."""

    def __init__(self, home: Path, lane: str) -> None:
        self.home = home
        self._folder = home / "spool" / lane
        self._refused = home / "spool" / "refused"

    def add(self, entries: list[Json]) -> None:
        stamp = f"{time.time_ns():020}-{os.getpid()}"
        for number, entry in enumerate(entries):
            store(self._folder / f"{stamp}-{number:03}.json", _redacted(entry))

    def take_over(self, file: Path, entry: Json) -> None:
        """From another spool, keeping its place in time."""
        store(self._folder / file.name, entry)
        file.unlink(missing_ok=True)

    def waiting(self) -> list[Path]:
        return sorted(self._folder.glob("[0-9]*.json"), key=lambda it: it.name)

    def is_empty(self) -> bool:
        try:
            with os.scandir(self._folder) as found:
                return not any(it.name.endswith(".json") for it in found)
        except OSError:
            return True

    @contextlib.contextmanager
    def turn(self) -> Iterator[bool]:
        """Wait for sole use. False if another is waiting already, who will see what is here now.

        So a server that hangs ties up two processes, however many hooks run.
        """
        import fcntl

        with (
            (self._folder / "next.lock").open("ab") as queue,
            (self._folder / "sending.lock").open("ab") as sending,
        ):
            try:
                fcntl.flock(queue, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                is_first = False
            else:
                is_first = True
                fcntl.flock(sending, fcntl.LOCK_EX)
                fcntl.flock(queue, fcntl.LOCK_UN)
            yield is_first

    def read(self, file: Path) -> Json | None:
        """A damaged file is set aside."""
        try:
            entry = as_object(file.read_bytes())
        except FileNotFoundError:
            return None
        shape = {"path": str, "body": dict, "event": dict}
        if all(isinstance(entry.get(key), kind) for key, kind in shape.items()):
            return entry
        log.note(self.home, f"Moved {file.name} to spool/refused, since it is damaged.")
        _make_private(self._refused)
        file.replace(self._refused / file.name)
        return None

    def refuse(self, file: Path, entry: Json, reason: str) -> None:
        store(self._refused / file.name, entry | {"refused": reason})
        file.unlink(missing_ok=True)

    def tidy(self) -> None:
        """Remove what a hook that was killed left half written."""
        for draft in self._folder.glob(".*.json.*"):
            with contextlib.suppress(FileNotFoundError):
                if draft.stat().st_mtime < time.time() - _DRAFT_SECONDS:
                    draft.unlink()


def lane_of(url: str | None) -> str:
    """Events wait apart by destination. Even a loopback port may be a tunnel to another server."""
    return f"to-{short_hash(url.replace('://localhost:', '://127.0.0.1:'))}" if url else "own"


def store(path: Path, value: object) -> None:
    """In one step, for its owner alone, and on the disk by the time it returns."""
    _make_private(path.parent)
    write_private(path, json.dumps(value))
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


def _make_private(folder: Path) -> None:
    if not folder.is_dir():
        _make_private(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)


def _redacted(entry: Json) -> Json:
    from graphmem.text.credentials import redacted

    def cleaned(fields: Json, **limits: int) -> Json:
        texts = [name for name in limits if isinstance(fields.get(name), str)]
        return fields | {name: redacted(fields[name])[: limits[name]] for name in texts}

    event = cleaned(entry["event"], content=LONGEST_CONTENT)
    if tool := as_object(event.get("tool")):
        event["tool"] = cleaned(tool, command=LONGEST_COMMAND, output=LONGEST_OUTPUT)
    return entry | {"event": event}

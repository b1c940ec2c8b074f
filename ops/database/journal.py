"""The home's copy of the graph's tombstones. A restore replaces the graph, and not this file."""

import asyncio
import json
import logging
import os
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import asdict
from pathlib import Path

from graphmem.db.graph import Graph
from graphmem.errors import SetupError, UnavailableError
from graphmem.forget.replay import replay
from graphmem.store.tenancy import tombstones
from graphmem.store.tenancy.tombstones import Tombstone

from ..system.files import write_private
from ..system.tasks import in_background

log = logging.getLogger(__name__)

_LOOK_SECONDS, _LAST_LOOK_SECONDS = 1, 2


def journal_file(home: Path) -> Path:
    return home / "deletions.jsonl"


def read(home: Path) -> list[Tombstone]:
    file = journal_file(home)
    try:
        # A last line with no end was cut off by a crash, and the graph still has it.
        return [Tombstone(**json.loads(it)) for it in file.read_bytes().split(b"\n")[:-1] if it]
    except FileNotFoundError:
        return []
    except (OSError, ValueError, TypeError) as error:
        raise SetupError(
            f"Cannot read {file}: {error}. Delete it: the graph has a copy, unless it was just "
            "restored."
        ) from error


def keep_only_revocations(home: Path) -> None:
    write_private(journal_file(home), _lines([it for it in read(home) if it.subject == "key"]))


@asynccontextmanager
async def kept_in_step(home: Path, graph: Graph) -> AsyncIterator[None]:
    await bring_in_step(home, graph)
    try:
        async with in_background(_follow(home, graph)):
            yield
    finally:
        with suppress(UnavailableError, OSError):
            async with asyncio.timeout(_LAST_LOOK_SECONDS):
                await _copy_new(home, graph)


async def bring_in_step(home: Path, graph: Graph) -> None:
    """Afterwards the graph and the file each have all that either had."""
    noted = {it.id: it for it in read(home)}
    stored = {it.id: it for it in await tombstones.listed(graph, only_new=False)}
    if missing := [it for it in noted.values() if it.id not in stored]:
        log.info("Repeating the deletions and revocations that the graph lacks (%d).", len(missing))
        await replay(graph, missing)
    write_private(journal_file(home), _lines([*(noted | stored).values()]))
    await tombstones.mark_copied(graph, missing)


async def _follow(home: Path, graph: Graph) -> None:
    while True:
        await asyncio.sleep(_LOOK_SECONDS)
        try:
            await _copy_new(home, graph)
        except UnavailableError:
            pass
        except Exception as error:
            log.warning("%s will be brought up to date later: %s", journal_file(home), error)


async def _copy_new(home: Path, graph: Graph) -> None:
    if new := await tombstones.listed(graph, only_new=True):
        await asyncio.to_thread(_append, journal_file(home), _lines(new))
        await tombstones.mark_copied(graph, new)


def _append(file: Path, text: str) -> None:
    with file.open("ab", buffering=0) as journal:
        size, data = journal.tell(), text.encode()
        if journal.write(data) < len(data):
            journal.truncate(size)
            raise OSError("its disk is full")
        os.fsync(journal.fileno())


def _lines(found: Sequence[Tombstone]) -> str:
    return "".join(json.dumps(asdict(it)) + "\n" for it in found)

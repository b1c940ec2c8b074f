"""Keeping the home's Neo4j in service: it is restarted if it fails, or to wipe deleted text."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from itertools import chain, repeat
from typing import TYPE_CHECKING

from graphmem.errors import SetupError, UnavailableError
from graphmem.settings import Settings

from ..system.tasks import in_background
from . import wipe
from .archives import expire_backups
from .server import Neo4jServer

if TYPE_CHECKING:
    from graphmem.db.graph import Graph

log = logging.getLogger(__name__)

_LOOK_SECONDS, _PROBE_SECONDS, _LAST_PROBE_SECONDS = 0.5, 5, 2
_FAILED_PROBES = 3
_PAUSES = (0, 1, 5, 15, 30)
# Wipes hold requests back for at most about a tenth of the time.
_REST = 9


class Supervisor:
    def __init__(
        self, settings: Settings, launch: Callable[[], AbstractContextManager[Neo4jServer]]
    ) -> None:
        self._settings, self._launch, self._held = settings, launch, ExitStack()
        self._next_wipe = 0.0
        self.server = self._held.enter_context(launch())

    def close(self) -> None:
        self._held.close()

    async def started(self) -> None:
        while not self.server.has_started():
            await asyncio.sleep(0.05)

    async def keep(self, graph: "Graph") -> None:
        """Ends only with an error, when Neo4j has come back on another address."""
        address = self.server.access.connection()
        async with in_background(self.server.archive.make_when_idle()):
            try:
                while True:
                    if fault := await self._fault(graph):
                        log.error("%s. Starting it again.", fault)
                        await self._restart()
                        log.info("Neo4j is back.")
                    else:
                        await self._wipe(graph)
                    if self.server.access.connection() != address:
                        raise SetupError("Neo4j's port was taken meanwhile. Start graphmem again.")
            except asyncio.CancelledError:
                if await _refuses(graph, _LAST_PROBE_SECONDS):
                    self._kill()
                raise

    async def prepare_to_stop(self, graph: "Graph") -> None:
        """So that what was just deleted does not wait in the files for the next start."""
        if self.server.process.poll() is None and await self._is_wipe_due(graph, 0):
            await self._prepare_wipe(graph)

    async def _is_wipe_due(self, graph: "Graph", after: float) -> bool:
        try:
            async with asyncio.timeout(_PROBE_SECONDS):
                return await wipe.is_due(self._settings.home, graph, after)
        except (UnavailableError, TimeoutError):
            return False

    async def _prepare_wipe(self, graph: "Graph") -> bool:
        try:
            await wipe.prepare(self._settings.home, graph)
        except Exception as error:  # The server goes on, and tries again later.
            log.error("Deleted text is still in Neo4j's files. %s", error)
            return False
        return True

    async def _wipe(self, graph: "Graph") -> None:
        began = time.monotonic()
        async with graph.gate.closed():
            if await self._prepare_wipe(graph):
                await self._restart()
                await graph.await_indexes()
                log.info("Wiped deleted text from the files in %.0f s.", time.monotonic() - began)
        rest = max(_REST * (time.monotonic() - began), self._settings.wipe_seconds)
        self._next_wipe = time.monotonic() + rest

    async def _fault(self, graph: "Graph") -> str | None:
        """None once a wipe is due. After a full disk, Neo4j lives on and refuses all work."""
        failures, probed = 0, time.monotonic()
        while failures < _FAILED_PROBES:
            await asyncio.sleep(_LOOK_SECONDS)
            if (status := self.server.process.poll()) is not None:
                return f"Neo4j stopped by itself (exit status {status})"
            if time.monotonic() - probed > _PROBE_SECONDS:
                failures = failures + 1 if await _refuses(graph, 3 * _PROBE_SECONDS) else 0
                probed = time.monotonic()
                expire_backups(self._settings.home, self._settings.automatic_backup_days)
                may_wipe = not failures and probed > self._next_wipe
                if may_wipe and await self._is_wipe_due(graph, self._settings.wipe_seconds):
                    return None
        self._kill()
        return f"Neo4j takes no writes (see {self.server.log_file.with_name('debug.log')})"

    def _kill(self) -> None:
        """A full disk tears the log's last record, which a recovery drops. An orderly stop would
        write that record again behind the torn one, and then no recovery could read the log.
        """
        self.server.process.kill()
        self.server.process.wait()

    async def _restart(self) -> None:
        """For as long as it takes, since a full disk is cured from outside."""
        for pause in chain(_PAUSES, repeat(_PAUSES[-1])):
            # In a thread, since a Neo4j that is unwell takes long to stop.
            await asyncio.to_thread(self.server.stop)
            try:
                self._held.close()
                await asyncio.sleep(pause)
                self.server = self._held.enter_context(self._launch())
                return await self.started()
            except (SetupError, OSError) as error:
                log.error("Neo4j did not start, and will be tried again. %s", error)
        return None


async def _refuses(graph: "Graph", patience: float) -> bool:
    """One that is only slow, or fails in a way that a restart would not mend, is left alone."""
    try:
        async with asyncio.timeout(patience):
            await graph.touch()
    except UnavailableError:
        return True
    except Exception as error:
        log.debug("Neo4j did not take a write: %r", error)
    return False

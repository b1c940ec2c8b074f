"""The whole server, as `up` and `demo` run it. Slow imports wait until Java is starting."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, aclosing
from functools import partial
from importlib import import_module

from graphmem.settings import Settings

from .database.access import own_connection
from .database.server import Neo4jServer, install_neo4j, launched_neo4j
from .instance import sole_instance
from .listener import Listener
from .ports import listen, local_url
from .tasks import first_to_finish, forever, in_thread

log = logging.getLogger(__name__)


async def serve(settings: Settings, meanwhile: Callable[[str], Awaitable[None]]) -> None:
    """Call `meanwhile` with the server's URL once it takes writes, and serve until that returns."""
    url = local_url(settings.port)
    async with AsyncExitStack() as stack:
        stack.enter_context(sole_instance(settings.home, url))
        bound = stack.enter_context(listen(settings.port))
        listener = await stack.enter_async_context(aclosing(Listener(bound)))
        neo4j = None if settings.neo4j_uri else await _launch_neo4j(settings, stack)

        api = await in_thread(partial(import_module, "graphmem.api.app"))
        from .runtime import opened_engine, work_if_wanted

        while neo4j and not neo4j.has_started():
            await asyncio.sleep(0.05)
        connection = neo4j.access.connection() if neo4j else own_connection(settings)
        engine = await stack.enter_async_context(opened_engine(settings, connection))
        await stack.enter_async_context(listener.serving(api.create_app(engine)))
        await first_to_finish(
            meanwhile(url), work_if_wanted(engine), _watch(neo4j) if neo4j else forever()
        )


async def _launch_neo4j(settings: Settings, stack: AsyncExitStack) -> Neo4jServer:
    installation = await in_thread(partial(install_neo4j, settings))
    log.info("Starting Neo4j in %s.", settings.home)
    return stack.enter_context(launched_neo4j(settings, installation))


async def _watch(neo4j: Neo4jServer) -> None:
    while True:
        neo4j.check_alive()
        await asyncio.sleep(0.5)

"""The HTTP application, put together."""

from litestar import Litestar
from litestar.datastructures import State

from graphmem.engine import Engine

from . import access, bodies, dependencies, errors, openapi, paths
from .retries import ParkedKeys
from .routes import (
    chat,
    conclusions,
    members,
    messages,
    peers,
    queue,
    recall,
    server,
    sessions,
    workspaces,
)

_FEATURES = (
    server,
    workspaces,
    peers,
    sessions,
    members,
    messages,
    conclusions,
    queue,
    recall,
    chat,
)


def create_app(engine: Engine) -> Litestar:
    return paths.Application(
        route_handlers=[feature.router for feature in _FEATURES],
        state=State({"engine": engine, "parked_keys": ParkedKeys()}),
        dependencies=dependencies.PROVIDERS,
        middleware=[access.LoopbackOnly(), paths.CheckedIds()],
        exception_handlers=errors.HANDLERS,
        request_class=bodies.JsonRequest,
        request_max_body_size=bodies.MAX_BYTES,
        openapi_config=openapi.config(),
        plugins=[openapi.BareBodies(), openapi.HonchoErrors()],
        # Logging belongs to the program that serves the application.
        logging_config=None,
    )

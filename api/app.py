"""The HTTP application, put together."""

from litestar import Litestar
from litestar.datastructures import State

from graphmem.engine import Engine

from . import access, bodies, dependencies, errors, openapi, paths, reach
from .retries import ParkedKeys
from .routes import (
    cards,
    chains,
    chat,
    conclusions,
    consent,
    context,
    corrections,
    docs,
    dreams,
    entities,
    explorer,
    keys,
    members,
    messages,
    peers,
    perspectives,
    policy,
    previews,
    promotions,
    queue,
    recall,
    representations,
    review,
    scopes,
    search,
    server,
    sessions,
    transcripts,
    uploads,
    webhooks,
    workspaces,
)

_FEATURES = (
    server,
    docs,
    explorer,
    keys,
    workspaces,
    peers,
    sessions,
    members,
    messages,
    transcripts,
    previews,
    uploads,
    conclusions,
    chains,
    corrections,
    promotions,
    policy,
    consent,
    review,
    perspectives,
    entities,
    dreams,
    search,
    context,
    cards,
    representations,
    scopes,
    queue,
    recall,
    chat,
    webhooks,
)


def create_app(engine: Engine, operator_token: str | None = None) -> Litestar:
    return paths.Application(
        route_handlers=[feature.router for feature in _FEATURES],
        state=State({"engine": engine, "parked_keys": ParkedKeys()}),
        dependencies=dependencies.PROVIDERS,
        middleware=[access.Authentication(operator_token), paths.CheckedIds()],
        guards=[reach.guard],
        exception_handlers=errors.HANDLERS,
        request_class=bodies.JsonRequest,
        request_max_body_size=bodies.MAX_BYTES,
        openapi_config=openapi.config(),
        plugins=[openapi.BareBodies(), openapi.HonchoErrors()],
        # Logging belongs to the program that serves the application.
        logging_config=None,
    )

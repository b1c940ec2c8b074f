"""From the routes in the settings to a router for each role."""

import logging
from collections.abc import Callable

from graphmem.errors import ModelError
from graphmem.inference.interfaces import Generator
from graphmem.inference.router import Router, RouteStop
from graphmem.settings import Settings
from graphmem.settings.profiles import ProfileName, load_profile
from graphmem.settings.routes import ROLES, RouteTarget

log = logging.getLogger(__name__)

LocalLoader = Callable[[str | None], Generator]


def routers(settings: Settings, load_local: LocalLoader, on_gpu: bool = False) -> dict[str, Router]:
    """A target that does not load is left out, unless that leaves its role with none."""
    loaded: dict[RouteTarget, Generator | ModelError] = {}
    found = {}
    for role in filter(settings.route_for, ROLES):
        stops, problems = [], []
        for position, target in enumerate(settings.route_for(role), 1):
            source = target.model_copy(update={"timeout": None, "profile": None})
            if source not in loaded:
                loaded[source] = generator_or_error(source, load_local, settings.endpoint_slots)
            if isinstance(outcome := loaded[source], ModelError):
                problems.append(str(outcome))
            else:
                url = getattr(outcome, "url", None)
                profile = _profile_of(target, settings, on_gpu)
                stops.append(RouteStop(outcome, position, url, profile, target.timeout))
        if not stops:
            place = f"No target of routes.{role} loaded. " if role in settings.routes else ""
            raise ModelError(place + " ".join(problems))
        found[role] = Router(role, stops)
    for target, outcome in loaded.items():
        if isinstance(outcome, ModelError):
            log.warning("Going on without %s. %s", target.label, outcome)
    return found


def local_context(settings: Settings, on_gpu: bool) -> int:
    """One copy of a local model serves all its roles, so it gets the longest that any asks for."""
    local = (it for role in ROLES for it in settings.route_for(role) if not it.url)
    profiles = (load_profile(_profile_of(target, settings, on_gpu)) for target in local)
    return max((it.context for it in profiles), default=load_profile("small").context)


def _profile_of(target: RouteTarget, settings: Settings, on_gpu: bool) -> ProfileName:
    return target.profile or settings.llm_profile or ("medium" if target.url or on_gpu else "small")


def generator_or_error(
    target: RouteTarget, load_local: LocalLoader, slots: int
) -> Generator | ModelError:
    try:
        if target.url:
            from graphmem.inference.endpoint import EndpointGenerator  # Slow to import.

            return EndpointGenerator(target.url, target.model, target.key(), slots)
        return load_local(target.model)
    except ModelError as error:
        return error
    except Exception as error:  # A foreign model file can fail in any of several libraries.
        log.debug("%s did not load.", target.label, exc_info=True)
        return ModelError(f"Could not load {target.label}: {type(error).__name__}: {error}")

"""The options that choose what goes into a representation, from a body or from a query string."""

import re
from typing import Annotated

from litestar.di import NamedDependency, Provide
from litestar.params import FromQuery, SkipValidation
from pydantic import Field

from graphmem.context.representation import BeliefSelection
from graphmem.domain.ids import Id
from graphmem.domain.types import Json

from ..http.bodies import checked_json
from ..http.errors import validated
from ..http.fields import WITHOUT_NUL
from .lens import LensOptions, Narrowed

MAX_TOKENS = 100_000
# Clients send a user's whole message. An embedding model reads only its opening anyway.
_QUERY_CHARACTERS_READ = 4_000
_ZONE = re.compile(r"(?<=:\d\d) (?=\d\d:?\d\d$)|(?<=\.\d{6}) (?=\d\d:?\d\d$)")


class RepresentationIn(Narrowed):
    """`tokens` is a hard limit on all the text in the reply."""

    target: Id | None = None
    search_query: Annotated[str, WITHOUT_NUL] | None = None
    search_top_k: Annotated[int, Field(ge=1, le=100)] | None = None
    search_max_distance: Annotated[float, Field(ge=0, le=1)] | None = None
    include_most_frequent: bool | None = None
    max_conclusions: Annotated[int, Field(ge=1, le=100)] | None = None
    tokens: Annotated[int, Field(ge=0, le=MAX_TOKENS)] | None = None

    def selection(self, usual_limit: int, usually_frequent: bool = False) -> BeliefSelection:
        frequent = self.include_most_frequent
        return BeliefSelection(
            limit=self.max_conclusions or usual_limit,
            query=self.search_query and self.search_query[:_QUERY_CHARACTERS_READ],
            matches=self.search_top_k,
            max_distance=self.search_max_distance,
            most_frequent=usually_frequent if frequent is None else frequent,
        )


async def lens_in_query(
    venue: FromQuery[str | None] = None,
    profile: FromQuery[str | None] = None,
    as_of: FromQuery[str | None] = None,
    shared_with: FromQuery[list[str] | None] = None,
) -> LensOptions:
    """`venue` is JSON text. `shared_with` may be repeated, or have commas between peers."""
    given = {
        "profile": profile,
        "venue": checked_json(venue.encode(), ("query", "venue")) if venue else None,
        # A plus sign that was not escaped arrives as a space.
        "as_of": as_of and _ZONE.sub("+", as_of),
        "shared_with": shared_with and ",".join(shared_with).split(","),
    }
    return validated(LensOptions, "query", given)


TheViewpoint = NamedDependency[SkipValidation[LensOptions]]
VIEWPOINT = {"viewpoint": Provide(lens_in_query)}


async def options_in_query(
    viewpoint: TheViewpoint,
    search_query: FromQuery[str | None] = None,
    search_top_k: FromQuery[int | None] = None,
    search_max_distance: FromQuery[float | None] = None,
    include_most_frequent: FromQuery[bool | None] = None,
    max_conclusions: FromQuery[int | None] = None,
    tokens: FromQuery[int | None] = None,
) -> Json:
    """The fields of a `RepresentationIn`, still to be validated."""
    return viewpoint.model_dump() | {
        "search_query": search_query,
        "search_top_k": search_top_k,
        "search_max_distance": search_max_distance,
        "include_most_frequent": include_most_frequent,
        "max_conclusions": max_conclusions,
        "tokens": tokens,
    }


TheOptions = NamedDependency[SkipValidation[Json]]
OPTIONS = VIEWPOINT | {"options": Provide(options_in_query)}

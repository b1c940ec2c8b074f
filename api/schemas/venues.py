"""A venue as requests give it, and as replies show it."""

from typing import Annotated, Any

from pydantic import BeforeValidator, ConfigDict, Field

from graphmem.domain import venues
from graphmem.domain.ids import Id

from ..http.fields import Body


def _as_text(given: Any) -> Any:
    return str(given) if type(given) is int else given


Name = Annotated[str, Field(min_length=1, max_length=2_000), BeforeValidator(_as_text)]


class Venue(Body):
    """A `repo` also keeps out what was said in other projects. A `session` is one thread."""

    model_config = ConfigDict(extra="forbid")

    server: Name | None = None
    channel: Name | None = None
    repo: Name | None = None
    task: Name | None = None
    session: Id | None = None

    @property
    def parts(self) -> venues.Venue:
        return venues.of(self.model_dump())

    @property
    def place(self) -> venues.Venue:
        """Without the session."""
        return venues.of(self.model_dump(exclude={"session"}))

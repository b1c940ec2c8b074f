"""How far a read sees."""

import json
from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

Profile = Literal["assistant", "coding", "orchestrator"]


class _Given(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    @property
    def as_body(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_none=True)


class Venue(_Given):
    server: str | None = None
    channel: str | None = None
    repo: str | None = None
    task: str | None = None
    session: str | None = None


class Lens(_Given):
    """`as_of` is a time in the conversations. `shared_with` are peers who witnessed it too."""

    as_of: datetime | None = None
    shared_with: Sequence[str] | None = None
    venue: Venue | None = None
    profile: Profile | None = None

    @property
    def as_query(self) -> dict[str, Any]:
        return self.as_body | ({"venue": json.dumps(self.venue.as_body)} if self.venue else {})

"""The options by which a search shows its working."""

from pydantic import BaseModel, Field

from graphmem.domain.answers import Hit
from graphmem.domain.types import Stage

from ..http.fields import Body, omitted_when_none


class Explainable(Body):
    """`without` leaves stages out, to see what they add."""

    explain: bool = False
    without: list[Stage] = Field(default_factory=list, max_length=20)


class Explained(BaseModel):
    """`reasons` are the parts that add up to `score`."""

    score: float | None = omitted_when_none()
    reasons: dict[str, float] | None = omitted_when_none()

    def explain(self, hit: Hit) -> None:
        self.score, self.reasons = hit.score, hit.reasons

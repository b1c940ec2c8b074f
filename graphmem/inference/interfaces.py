"""The seam between the engine and its models. Real and scripted models both plug in here."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, Protocol

from graphmem.domain.answers import ReasoningLevel
from graphmem.domain.types import Json
from graphmem.inference.prompts import Prompt
from graphmem.settings.profiles import ModelProfile, load_profile
from graphmem.settings.routes import INHERITS, LEVEL_ROLES


class Urgency(IntEnum):
    """Lower goes first, and interrupts what is higher."""

    LOOKUP = 0
    CHAT = 1
    INDEXING = 2
    BACKGROUND = 3
    IDLE = 4


@dataclass(frozen=True)
class Task:
    """One question to a generating model, whose reply must be JSON that fits `schema`.

    A local model is steered away from the words in `avoid`; an endpoint cannot be. `on_tokens` is
    called in the event loop with the numbers of tokens read and written. Past `timeout` seconds
    comes a `ModelTimeoutError`.
    """

    prompt: Prompt
    text: str
    schema: Mapping[str, Any]
    max_tokens: int
    urgency: Urgency = Urgency.BACKGROUND
    avoid: tuple[str, ...] = ()
    timeout: float | None = None
    on_tokens: Callable[[int, int], None] | None = None


class Generator(Protocol):
    name: str

    async def generate(self, task: Task) -> dict[str, Any] | None:
        """The reply, or None if it ran past `task.max_tokens`."""

    async def prepare(self, prompt: Prompt, urgency: Urgency = Urgency.BACKGROUND) -> None:
        """Do ahead of time whatever makes the first use of `prompt` fast."""


class Routed(Generator, Protocol):
    """A role's generator, which may have several models behind it."""

    @property
    def profile(self) -> ModelProfile:
        """That of the model which it would ask now."""

    @property
    def slots(self) -> int:
        """How many tasks that model takes at once."""

    @property
    def is_local(self) -> bool: ...

    def usage(self) -> list[Json]:
        """The counts of each of its models."""


class Embedder(Protocol):
    name: str

    async def embed_query(self, text: str) -> list[float]: ...

    async def embed_passages(self, texts: Sequence[str], urgency: Urgency) -> list[list[float]]: ...


class Verifier(Protocol):
    name: str

    async def entailment(self, pairs: Sequence[tuple[str, str]], urgency: Urgency) -> list[float]:
        """For each (premise, claim), the probability that the premise entails the claim."""


class ContradictionScorer(Protocol):
    async def conflict(self, pairs: Sequence[tuple[str, str]], urgency: Urgency) -> list[float]:
        """For each (premise, claim), the probability that the premise contradicts the claim."""


class Reranker(Protocol):
    name: str

    async def relevance(self, pairs: Sequence[tuple[str, str]], urgency: Urgency) -> list[float]:
        """For each (query, text), the log odds that the text answers the query."""


@dataclass(frozen=True)
class Models:
    """`routes` has generators by role. A role that it lacks is the deriver's or the answerer's."""

    deriver: Generator
    answerer: Generator
    embedder: Embedder
    verifier: Verifier
    reranker: Reranker | None = None
    contradiction_scorer: ContradictionScorer | None = None
    routes: Mapping[str, Routed] = field(default_factory=dict, hash=False)

    @property
    def dreamer(self) -> Generator:
        return self._heir("dream", self.deriver)

    @property
    def summariser(self) -> Generator | None:
        return self.routes.get("summarise")

    @property
    def reading_profile(self) -> ModelProfile:
        route = self.routes.get("derive")
        return route.profile if route else load_profile("small")

    @property
    def reading_slots(self) -> int:
        route = self.routes.get("derive")
        return route.slots if route else 1

    @property
    def reads_in_batches(self) -> bool:
        return self.reading_slots > 1 and self.routes["derive"].is_local

    def answerer_at(self, level: ReasoningLevel) -> Generator:
        return self._heir(LEVEL_ROLES[level], self.answerer)

    def profile_at(self, level: ReasoningLevel) -> ModelProfile:
        route = self.routes.get(LEVEL_ROLES[level])
        return route.profile if route else load_profile("small")

    def usage(self) -> list[Json]:
        """Of each role and model that has been called."""
        return [row for route in self.routes.values() for row in route.usage() if row["calls"]]

    def _heir(self, role: str, parent: Generator) -> Generator:
        """A generator put in place of a routed one, as by `replace`, takes its heirs' work too."""
        is_replaced = self.routes.get(INHERITS[role], parent) is not parent
        return parent if is_replaced else self.routes.get(role, parent)

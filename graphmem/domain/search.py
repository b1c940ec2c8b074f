"""A query in the forms that a search needs."""

from dataclasses import asdict, dataclass, field, replace
from datetime import date

from graphmem.domain.lens import Lens
from graphmem.domain.types import Json, Stage
from graphmem.text.entities import possible_keys
from graphmem.text.names import Person


@dataclass(frozen=True)
class SearchQuery:
    """There is no vector while the models load. `condition` and `values` filter messages.

    `named` are the peers that the text names, and `topic` is the text without those names. The
    messages `also` are candidates whatever the indexes say. `code` are the entities of the
    files and symbols that it names, and `related` those that a relation leads to.
    """

    text: str
    lens: Lens
    about: list[str] | None
    model: str | None = None
    vector: list[float] | None = None
    condition: str = "true"
    values: Json = field(default_factory=dict)
    without: frozenset[Stage] = frozenset()
    named: tuple[Person, ...] = ()
    topic: str = ""
    also: tuple[str, ...] = ()
    periods: tuple[tuple[date, date], ...] = ()
    code: tuple[str, ...] = ()
    related: tuple[str, ...] = ()

    @property
    def wording(self) -> str:
        return "" if "words" in self.without else self.topic or self.text

    @property
    def entities(self) -> list[str]:
        if "entities" in self.without:
            return []
        return [*self.code, *self.related, *possible_keys(self.topic or self.text)]

    @property
    def parameters(self) -> Json:
        own = {"about": self.about, "model": self.model, "vector": self.vector}
        return asdict(self.lens) | own | self.values

    def with_meaning_of(self, other: "SearchQuery") -> "SearchQuery":
        return replace(self, model=other.model, vector=other.vector)

"""Typed relations between entities. Each is a reading of one observation, and goes with it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from graphmem.domain.beliefs import Conclusion
from graphmem.text.mentions import EntityKind

# Each type, with the kind of entity that it leads to.
TYPES: dict[str, EntityKind] = {
    **dict.fromkeys(["has partner", "has child", "has parent", "has sibling"], "person"),
    **dict.fromkeys(["has relative", "has friend", "has colleague", "has manager"], "person"),
    "has pet": "animal",
    **dict.fromkeys(["lives in", "was born in", "works in", "is located in"], "place"),
    **dict.fromkeys(["visited", "plans to visit"], "place"),
    **dict.fromkeys(["works at", "studies at", "is a member of"], "organisation"),
    **dict.fromkeys(["owns", "uses", "likes", "dislikes"], "thing"),
}
OF_A_PERSON = tuple(it for it in TYPES if it not in ("is located in", "uses", "owns"))


@dataclass(frozen=True)
class Link:
    """Between two names of a note. `role` is the note's own word, as "husband" for a partner."""

    source: str
    type: str
    target: str
    role: str = ""

    @property
    def sentence(self) -> str:
        if self.type.startswith("has "):
            return f"{self.target} is {self.source}'s {self.role or self.type[4:]}."
        return f"{self.source} {self.type} {self.target}."


@dataclass(frozen=True)
class RelatedEntity:
    id: str
    name: str
    kind: EntityKind
    peer_id: str | None


@dataclass(frozen=True)
class EntityRelation:
    """It holds for as long as its `conclusion` does."""

    source: RelatedEntity
    type: str
    role: str | None
    target: RelatedEntity
    conclusion: Conclusion


def relatives(held: Sequence[EntityRelation]) -> dict[tuple[RelatedEntity, str], RelatedEntity]:
    """Who has a role such as Ana's husband now, where that is one person."""
    found = defaultdict[tuple[RelatedEntity, str], set[RelatedEntity]](set)
    for it in held:
        if it.role and not it.conclusion.until:
            found[it.source, it.role].add(it.target)
    return {role: one for role, (one, *others) in found.items() if not others}


def with_relatives_named(held: Sequence[EntityRelation]) -> list[EntityRelation]:
    """The two are one only for a reader who knows it, and so no merge is stored."""
    named = {f"{owner.name}'s {role}": it for (owner, role), it in relatives(held).items()}
    joined = (replace(it, source=named.get(it.source.name, it.source)) for it in held)
    return [it for it in joined if it.source != it.target]

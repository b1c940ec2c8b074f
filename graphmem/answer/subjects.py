"""Whom a question is about. Only evidence about them may answer it."""

import re
from dataclasses import dataclass
from functools import cached_property

from graphmem.answer.asking import Kind, kind_of
from graphmem.language.names import Person, display_name, namings
from graphmem.language.words import stems_of, terms
from graphmem.records import Question
from graphmem.store import peers
from graphmem.store.graph import Graph

_THE_TARGET = re.compile(r"\b(?:the|this) (?:user|person|peer|customer|speaker)\b", re.IGNORECASE)
_PRONOUN = re.compile(r"\b(?:i|me|my|you|your|he|him|his|she|her|they|them|their)\b", re.IGNORECASE)
_AUXILIARY = r"\b(?i:do|does|did|is|are|was|were|has|have|had|will|would|can|could)\s+"
_NAMED_SUBJECT = re.compile(rf"{_AUXILIARY}([A-Z]\w+)|\b([A-Z]\w+)['’]s\b")
_OWNED_SUBJECT = re.compile(rf"{_AUXILIARY}(?:[\w-]+['’]s|my|his|her|their)\s+(\w+)\s+\w")
_INVERTED_I = re.compile(r"\b((?i:do|am|have|did|was|had|will)) I\b")
_THIRD_PERSON = {"do": "does", "am": "is", "have": "has"}


@dataclass(frozen=True)
class Inquiry:
    """`text` spells names as observations do. With no `subjects`, it is about anyone."""

    text: str
    subjects: list[Person]

    @cached_property
    def topic(self) -> set[str]:
        """Its terms, without its subjects' names."""
        return set(terms(self.text)) - set(terms(" ".join(one.name for one in self.subjects)))

    @cached_property
    def kind(self) -> Kind:
        return kind_of(self.text, self.topic)

    @cached_property
    def in_third_person(self) -> str:
        """As notes speak. A small model does not take "my brother" for "Ana's brother"."""
        if not self.subjects or (name := self.subjects[-1].name) in self.text:
            return self.text
        text = _INVERTED_I.sub(
            lambda it: f"{_THIRD_PERSON.get(it[1].lower(), it[1])} {name}", self.text
        )
        return re.sub(r"\b[Mm]y\b", lambda _: f"{name}'s", text)

    def could_be_answered_by(self, statement: str) -> bool:
        """Facts about Ana do not answer a question about her brother, or about one Zoltan."""
        stated = set(terms(statement))
        named = " ".join("".join(groups) for groups in _NAMED_SUBJECT.findall(self.text))
        peer_names = set(terms(" ".join(person.name for person in self.subjects)))
        asked_about = set(terms(named))
        if asked_about and not asked_about & (peer_names | stated):
            return False
        owned = set(terms(" ".join(_OWNED_SUBJECT.findall(self.text))))
        return not owned & stems_of("relations") or bool(stated & stems_of("relations"))


async def inquiry(graph: Graph, question: Question) -> Inquiry:
    asker = question.lens.reader
    default = question.target or asker
    known = [peer for peer in (asker, default) if peer]
    found = await peers.possibly_named(graph, question.lens.workspace, question.text, known)
    people = {person.id: person for person in found}
    target = (
        (people.get(default) or Person(default, display_name(default, None))) if default else None
    )
    text = _THE_TARGET.sub(lambda match: target.name if target else match[0], question.text)
    subjects: list[Person] = []
    for naming in reversed(namings(text, list(people.values()))):
        # Of two with one name, the one that the request points at is meant.
        pointed = [p for p in naming.people if p.id == default] or [
            p for p in naming.people if p.id == asker
        ]
        meant = pointed or list(naming.people)
        subjects = meant + subjects
        text = text[: naming.start] + meant[0].name + text[naming.end :]
    implied = not subjects and (question.target or _PRONOUN.search(text))
    if target and (implied or re.search(r"\b(?:I|[Mm]y|me)\b", text)):
        subjects.append(target)
    return Inquiry(text, list(dict.fromkeys(subjects)))

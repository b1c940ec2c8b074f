"""Whom a question is about. Only evidence about them may answer it."""

import re
from dataclasses import dataclass

from graphmem.language.names import Person, declared_name, display_name, namings
from graphmem.records import Question
from graphmem.store import peers
from graphmem.store.graph import Graph

_THE_TARGET = re.compile(r"\b(?:the|this) (?:user|person|peer|customer|speaker)\b", re.IGNORECASE)
_PRONOUN = re.compile(r"\b(?:i|me|my|you|your|he|him|his|she|her|they|them|their)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Inquiry:
    """`text` has names spelled as observations spell them. With no `subjects`, it is about anyone."""

    text: str
    subjects: list[Person]


async def inquiry(graph: Graph, workspace: str, question: Question) -> Inquiry:
    default = question.target or question.asker
    found = await peers.possibly_named(graph, workspace, question.text, [question.asker, default])
    people = {p.id: Person(p.id, display_name(p.id, declared_name(p.metadata))) for p in found}
    target = people.get(default) or Person(default, display_name(default, None))
    text = _THE_TARGET.sub(lambda _: target.name, question.text)
    subjects: list[Person] = []
    for naming in reversed(namings(text, list(people.values()))):
        # Of two with one name, the one that the request points at is meant.
        pointed = [p for p in naming.people if p.id == default] or [
            p for p in naming.people if p.id == question.asker
        ]
        meant = pointed or list(naming.people)
        subjects = meant + subjects
        text = text[: naming.start] + meant[0].name + text[naming.end :]
    if re.search(r"\b(?:I|[Mm]y|me)\b", text) or (
        not subjects and (question.target or _PRONOUN.search(text))
    ):
        subjects.append(target)
    return Inquiry(text, list(dict.fromkeys(subjects)))

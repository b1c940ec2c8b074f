"""How the scripted model takes notes on a tidy English message."""

import re

from graphmem.inference.tasks.read import KINDS
from graphmem.policy import kinds, requests, topics
from graphmem.text import cues
from graphmem.text.clauses import trimmed
from graphmem.text.words import words
from tests.support.reading import third_person

WORD_FOR = {kind: word for word, kind in KINDS.items()}


def parsed(text):
    """The writer's name, and the numbered sentences."""
    name, said = re.search(r"^Message from (.*):\n(?=\[1\])((?s:.*))", text, re.MULTILINE).groups()
    return name, re.split(r"(?:^|\s)\[\d+\] ", said)[1:]


def sort(lines):
    if re.match(r"Sorry, I meant|Actually|Correction", lines[0]):
        return "correction"
    if lines[-1].endswith("?"):
        return "question"
    return "news" if any(map(cues.substance, lines)) else "pleasantry"


def notes_on(line, name):
    if requests.is_standing(line):
        return [line]
    said = trimmed(line, [])
    is_a_request = cues.QUESTION.search(said) or requests.command_in(said)
    if (
        is_a_request
        or said.startswith("#")
        or not cues.substance(said)
        or re.search(r"\b[Yy]ou\b", said)
    ):
        return []
    parts = re.split(r" and (?=I )", said)
    return [third_person(part.rstrip(".!") + ".", name) for part in parts]


def kind(line, note):
    is_of_the_world = not cues.FIRST_PERSON.search(line) and not re.match(r"\w+ \w+s\b", note)
    return WORD_FOR[kinds.kind_of(trimmed(line, []), is_of_the_world)]


def life_area(text):
    if topics.count("leisure", text):
        return "leisure"
    is_of_kin = {"wife", "husband", "son", "daughter", "kids", "mother"} & set(words(text))
    return min(topics.sensitive(text), default="family" if is_of_kin else "other")

"""What peers are called, and where a text names them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from graphmem.text.words import is_function_word

MAX_NAME_LENGTH = 60
NAME_KEYS = ("name", "display_name", "full_name")
_WORD = re.compile(r"\w+(?:-\w+)*")
_SHORTEST_NICKNAME = 3
_MAX_OPENINGS = 500
_ROLES = ("user", "human", "me", "guest", "customer", "owner", "anonymous")


@dataclass(frozen=True)
class Person:
    id: str
    name: str


@dataclass(frozen=True)
class Naming:
    """Characters `start` to `end` name one of `people`. With several, it is unclear which."""

    start: int
    end: int
    people: tuple[Person, ...]


def declared_name(metadata: dict[str, Any]) -> str | None:
    return next(filter(None, (as_a_name(metadata.get(key)) for key in NAME_KEYS)), None)


def as_a_name(value: object) -> str | None:
    """A name is put into prompts and grammars, so one that is not a plain short line is ignored."""
    name = " ".join(value.split()) if isinstance(value, str) else ""
    is_plain = re.fullmatch(r"\w[^\"\\<>{}\[\]|\x00-\x1f]*", name)
    return name if is_plain and len(name) <= MAX_NAME_LENGTH else None


def is_a_name(peer: str) -> bool:
    """Whether an id may be what its peer is called. "tg-8821" and "user" are not."""
    return peer.isalpha() and peer.lower() not in _ROLES


def name_pattern(name: str) -> re.Pattern[str]:
    """A name takes an ending in many languages, and has no space after it in some."""
    return re.compile(rf"(?<![A-Za-z\d]){re.escape(name)}(?![a-z]{{3}}|\d)")


def renamed(text: str, old: str, new: str) -> str:
    """Only where it first stands. Later on it may be someone else's, or a number."""
    return name_pattern(old).sub(lambda _: new, text, count=1)


def display_name(peer: str, declared: str | None) -> str:
    return declared or (peer.capitalize() if peer.isalpha() and peer.islower() else peer)


def name_openings(text: str) -> list[str]:
    """How a name that occurs in `text` could start, in lower case."""
    words = (word[:_SHORTEST_NICKNAME].lower() for word in re.findall(r"\w+", text))
    return list(dict.fromkeys(word for word in words if len(word) > 1))[:_MAX_OPENINGS]


def namings(text: str, people: Sequence[Person]) -> list[Naming]:
    """Where `text` has a whole name or id, else a first name, else a short form such as "Mel"."""
    found: list[Naming] = []
    for word in _WORD.finditer(text):
        if found and word.start() < found[-1].end:
            continue
        if naming := _naming_at(text, word, people):
            found.append(naming)
    return found


def _naming_at(text: str, word: re.Match[str], people: Sequence[Person]) -> Naming | None:
    start, written = word.start(), word[0].lower()
    # "Will" and "May" are names only where they are capitalised and do not open a question.
    if is_function_word(written) and not (word[0].istitle() and (start or "?" not in text)):
        return None
    whole = [p for p in people if re.match(rf"{re.escape(p.name)}\b", text[start:], re.IGNORECASE)]
    if whole:
        longest = max(len(person.name) for person in whole)
        return Naming(start, start + longest, tuple(p for p in whole if len(p.name) == longest))
    matching = [p for p in people if written in (p.id.lower(), _first_name(p))]
    if not matching and word[0].istitle() and not is_function_word(written):
        matching = [p for p in people if _is_short_for(written, _first_name(p))]
    return Naming(start, word.end(), tuple(matching)) if matching else None


def _first_name(person: Person) -> str:
    first = person.name.split()[0].lower()
    return first if first.isalpha() else ""


def _is_short_for(word: str, name: str) -> bool:
    """Two letters must be missing: Dan is Daniel, but Eric is not Erica."""
    return _SHORTEST_NICKNAME <= len(word) <= len(name) - 2 and name.startswith(word)

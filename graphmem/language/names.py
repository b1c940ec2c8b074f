"""What peers are called, and where a text names them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from graphmem.language.words import is_function_word
from graphmem.records import Json

MAX_NAME_LENGTH = 60
_NAME_KEYS = ("name", "display_name", "full_name")
_WORD = re.compile(r"\w+(?:-\w+)*")
_SHORTEST_NICKNAME = 3
_MAX_OPENINGS = 500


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


def declared_name(metadata: Json) -> str | None:
    """A name is put into prompts and grammars, so one that is not a plain short line is ignored."""
    for key in _NAME_KEYS:
        name = " ".join(value.split()) if isinstance(value := metadata.get(key), str) else ""
        if len(name) <= MAX_NAME_LENGTH and re.fullmatch(r"\w[^\"\\<>{}\[\]|\x00-\x1f]*", name):
            return name
    return None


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

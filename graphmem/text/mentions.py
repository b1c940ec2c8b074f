"""The people, places, things and topics that a text speaks of, as entities."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from graphmem.text.entities import key_of, names_in
from graphmem.text.names import Person, name_openings, namings
from graphmem.text.words import is_function_word, lexicon, stem, stems_of

EntityKind = Literal[
    "person", "animal", "place", "organisation", "thing", "topic", "file", "symbol", "module"
]
CAPITALISED = re.compile(r"\b[A-ZÀ-ÞА-Я]\w+")
_MOST_COMMON_NOUNS = 8
_RELATIONS = "|".join(sorted(lexicon("relations")))
_BEFORE_A_PERSON = re.compile(rf"\b(?:{_RELATIONS}|with|met|told|asked|married|Dr\.?|Mrs?\.?),? $")
_INTRODUCTION = re.compile(
    rf"(?P<owner>[\w-]+)(?:['’]s| has an?) (?:[a-z]+ )?(?P<tie>{_RELATIONS}),? "
    r"(?:is )?(?:named |called )?$"
)
_BEFORE_A_PLACE = re.compile(r"\b(?:in|to|from|near|visit(?:ed|s|ing)?|around|across) (?:the )?$")
_NOUNS = r"(?P<run>(?:[a-z][a-z-]+ ?){1,4})"
_THING = re.compile(rf"(?P<whose>\b(?:an?|the|their|his|her|two|three)|['’]s) (?={_NOUNS})")
_TOPIC = re.compile(
    r"\b(?:(?:likes?|loves?|enjoys?|hates?|plays?|studies|practi[sc]es|learning|teaches|about|into"
    r"|in|of|for|with|through|started|(?:go|goes|went|been|going)(?= \w+ing\b))) "
    rf"(?={_NOUNS})"
)
_OPENING_TOPIC = re.compile(
    r"([A-Z][a-z]+(?:ing|ery|ic|ure|ga))(?:'s| (?:is|has|helps|gives|keeps|makes))\b"
)


@dataclass(frozen=True)
class Mention:
    """A named entity's `id` is its words. A common noun's starts with "#", a peer's with "@".

    Someone who is introduced, as in "Ana's sister Maria", also has one that tells namesakes apart.
    """

    id: str
    name: str
    kind: EntityKind = "thing"
    peer: Person | None = None


def of_peer(person: Person) -> Mention:
    return Mention(f"@{person.id}", person.name, "person", person)


def named_in(
    text: str, peers: Sequence[Person], about: str | None = None, known: Sequence[str] = ()
) -> list[Mention]:
    """A name that several `peers` have is tied to none. The peer `about` is left out.

    `known` names count whatever their spelling and place.
    """
    found: dict[str, Mention] = {}
    openings = tuple(name_openings(" ".join(CAPITALISED.findall(text))))
    peers = [person for person in peers if person.name.lower().startswith(openings)]
    for naming in namings(text, peers):
        written, [person, *namesakes] = text[naming.start : naming.end], naming.people
        if not namesakes and key_of(written) != key_of(person.name):
            alias = Mention(f"@{person.id}/{key_of(written)}", written, "person", person)
            found[alias.id] = alias
        elif not namesakes and person.id != about:
            found[f"@{person.id}"] = of_peer(person)
    for key, name in ({key_of(it): it for it in known if key_of(it)} | names_in(text)).items():
        whole = (it for it in namings(name, peers) if it.end == len(name))
        if not any(len(naming.people) == 1 for naming in whole):
            before = text.partition(name)[0]
            found[key] = Mention(key, name, _kind(before))
            if told := _INTRODUCTION.search(before[-80:]):
                own = f"#{key}//{key_of(told['owner'])}/{stem(told['tie'])}"
                found[own] = Mention(own, f"{name}, {told['owner']}'s {told['tie']}", "person")
    return list(found.values())


def common_in(text: str, about: Person) -> list[Mention]:
    """In an observation about a peer: "a necklace", "pottery", "their sister"."""
    found: dict[str, Mention] = {}
    for mention in (*_things(text, about), *_topics(text)):
        found.setdefault(mention.id, mention)
    return list(found.values())[:_MOST_COMMON_NOUNS]


def _things(text: str, about: Person) -> Iterator[Mention]:
    for match in _THING.finditer(text):
        if not (nouns := _nouns(match["run"])):
            continue
        if stem(nouns[-1]) not in stems_of("relations"):
            yield from (Mention(f"#{stem(noun)}", noun) for noun in nouns[-1:])
        elif match["whose"] != "the":
            key = f"#{about.id}/{stem(nouns[-1])}"
            yield Mention(key, f"{about.name}'s {nouns[-1]}", "person")


def _topics(text: str) -> Iterator[Mention]:
    if (opening := _OPENING_TOPIC.match(text)) and _nouns(noun := opening[1].lower()):
        yield Mention(f"#{stem(noun)}", noun, "topic")
    for match in _TOPIC.finditer(text):
        for noun in _nouns(match["run"])[-1:]:
            if stem(noun) not in stems_of("relations"):
                yield Mention(f"#{stem(noun)}", noun, "topic")


def _nouns(run: str) -> list[str]:
    """The words up to the first that cannot be part of a noun phrase, less the vague ones."""
    kept: list[str] = []
    for word in run.split():
        is_a_verb = word in lexicon("states") | lexicon("irregular") or word.endswith(("ed", "ly"))
        if is_function_word(word) or (kept and (is_a_verb or word in ("named", "called"))):
            break
        kept.append(word)
    vague = stems_of("empty") | stems_of("numbers")
    return kept if kept and stem(kept[-1]) not in vague and len(kept[-1]) > 2 else []


def _kind(before: str) -> EntityKind:
    if _BEFORE_A_PERSON.search(before[-30:]):
        return "person"
    return "place" if _BEFORE_A_PLACE.search(before[-30:]) else "thing"

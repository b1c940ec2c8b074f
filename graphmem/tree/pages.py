"""What every folder of the tree is made of."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from graphmem.capture.events import Event
from graphmem.language import markdown
from graphmem.records import Conclusion, Lens, Message, Workspace
from graphmem.store.graph import Graph

MOST_NAMES, MOST_ITEMS = 5_000, 200
SUFFIX = ".md"
_LONGEST_MESSAGE = 2_000


@dataclass(frozen=True)
class View:
    graph: Graph
    workspace: Workspace
    lens: Lens


@dataclass(frozen=True)
class Line:
    """Whoever is shown it has been handed its `item`."""

    text: str
    item: Conclusion | Message | None = None


class Shelf(Protocol):
    """A folder at the top. A name is a file's path inside it, without the suffix."""

    async def names(self, view: View, under: str) -> list[str]:
        """Those in the folder `under`, and perhaps others. A name that ends in "/" is a folder."""

    async def pages(self, view: View, names: Sequence[str]) -> dict[str, list[Line]]:
        """Of those that exist."""


def title(text: str, *facts: str) -> list[Line]:
    return plain([f"# {markdown.inline(text)}", "", *(it for fact in facts for it in (fact, ""))])


def plain(lines: Iterable[str]) -> list[Line]:
    return [*map(Line, lines)]


def section(heading: str, lines: Sequence[Line]) -> list[Line]:
    """Nothing, if there are no lines."""
    return [Line(f"## {heading}"), Line(""), *lines, Line("")] if lines else []


def listed(heading: str, names: Iterable[str]) -> list[Line]:
    return section(heading, plain(f"- {markdown.code(name)}" for name in names))


def latest_only(count: int, what: str) -> list[Line]:
    return plain([f"Only the latest {MOST_ITEMS} {what} are shown.", ""] * (count >= MOST_ITEMS))


def of_belief(belief: Conclusion) -> Line:
    where = "".join(f", in {markdown.code(part.replace('=', ' ', 1))}" for part in belief.venue)
    facts = f"{belief.kind}{where}, conclusion `{belief.id}`"
    return Line(f"- {belief.since:%Y-%m-%d} {markdown.inline(belief.content)} ({facts})", belief)


def of_message(message: Message) -> Line:
    text = markdown.inline(message.content, _LONGEST_MESSAGE)
    facts = f"message `{message.id}` in `{message.session}`"
    return Line(f"- {message.created_at:%Y-%m-%d %H:%M} {message.peer}: {text} ({facts})", message)


def of_event(event: Event) -> Line:
    given = " ".join(map(markdown.code, [event.command] if event.command else event.files))
    done = f"{event.peer} used {markdown.code(event.name)} {given}".rstrip()
    return Line(
        f"- {event.created_at:%Y-%m-%d %H:%M} {done}{', and it failed' * (event.ok is False)}"
    )

"""A typed client of the HTTP API. It imports no model library and no database driver."""

from graphmem.client.connection import RefusalError
from graphmem.client.lens import Lens, Venue
from graphmem.client.memory import Client, Memory
from graphmem.client.replies import (
    Answer,
    Briefing,
    Chain,
    Citation,
    CodeFile,
    Conclusion,
    Difference,
    Edge,
    Entry,
    Event,
    Folder,
    Forgotten,
    Knower,
    Match,
    Matches,
    Message,
    Selection,
    Skill,
    Topic,
)

__all__ = [
    "Answer",
    "Briefing",
    "Chain",
    "Citation",
    "Client",
    "CodeFile",
    "Conclusion",
    "Difference",
    "Edge",
    "Entry",
    "Event",
    "Folder",
    "Forgotten",
    "Knower",
    "Lens",
    "Match",
    "Matches",
    "Memory",
    "Message",
    "RefusalError",
    "Selection",
    "Skill",
    "Topic",
    "Venue",
]

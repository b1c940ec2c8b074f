"""The five depths of an answer, and what each may take unless a user says otherwise."""

from dataclasses import dataclass, replace

from graphmem.recall.pipeline import Depth
from graphmem.records import Question, ReasoningLevel
from graphmem.settings import Settings

# A GPU or an endpoint reads this many times as much by default.
QUICK_MODEL_FACTOR = 3
# What a local model's context has left beside the longest prompt, question and reply.
_LONGEST_PAGE = 900


@dataclass(frozen=True)
class Level:
    """`weighed` notes are compared with the question, and the model reads `page` tokens at a time.

    An answer about a whole person has up to `overview` tokens. In each of `rounds` the model calls
    tools. A level that is `strict` checks and repairs every claim.
    """

    seconds: float
    tokens: int
    depth: Depth
    weighed: int
    overview: int
    page: int = 0
    rounds: int = 0
    strict: bool = False


SHALLOW = Depth(folded=True)
_DEEP = Depth(spreads=True, reranked=40, folded=True)
LEVELS: dict[ReasoningLevel, Level] = {
    "minimal": Level(2, 0, replace(SHALLOW, entries=10, kept=10), weighed=8, overview=150),
    "low": Level(20, 350, SHALLOW, weighed=20, overview=200, page=130),
    "medium": Level(30, 500, _DEEP, weighed=40, overview=300, page=220),
    "high": Level(44, 900, _DEEP, weighed=50, overview=450, page=260, rounds=2),
    "max": Level(54, 1200, _DEEP, weighed=50, overview=600, page=260, rounds=3, strict=True),
}


def level_for(question: Question, settings: Settings, quick: bool) -> Level:
    """With its budget. A request beats the settings, which beat the level's own."""
    level, name, asked = LEVELS[question.level], question.level, question.budget
    usual = level.tokens * (QUICK_MODEL_FACTOR if quick else 1)
    tokens = settings.chat_tokens.get(name, usual) if asked.tokens is None else asked.tokens
    seconds = asked.seconds or settings.chat_seconds.get(name, level.seconds)
    # More tokens make longer pages. Fewer only cut the work short.
    page = min(level.page * max(tokens, level.tokens) // (level.tokens or 1), _LONGEST_PAGE)
    overview = level.overview if asked.tokens is None else min(level.overview, tokens)
    return replace(level, seconds=seconds, tokens=tokens, page=page, overview=overview)

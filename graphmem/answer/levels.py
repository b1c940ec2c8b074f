"""The five depths of an answer, and what each may take unless a user says otherwise."""

from dataclasses import dataclass, replace

from graphmem.domain.answers import Question, ReasoningLevel
from graphmem.recall.pipeline import Depth
from graphmem.settings import Settings
from graphmem.settings.profiles import ModelProfile


@dataclass(frozen=True)
class AnswerLevel:
    """Of the best `hits`, so many sentences are `weighed` against the question.

    The model reads a `share` of the longest page that its profile allows. In each of `rounds`, it
    first writes searches of its own. An answer about a whole person has up to `overview` tokens.
    """

    seconds: float
    depth: Depth
    hits: int
    weighed: int
    overview: int
    share: float = 0
    rounds: int = 0
    tokens: int = 0
    page: int = 0


SHALLOW = Depth(folded=True)
_DEEP = Depth(reranked=40, folded=True)
LEVELS: dict[ReasoningLevel, AnswerLevel] = {
    "minimal": AnswerLevel(2, replace(SHALLOW, entries=10, kept=10), 10, 12, overview=150),
    "low": AnswerLevel(45, SHALLOW, 24, 80, 200, share=0.65),
    "medium": AnswerLevel(50, _DEEP, 30, 100, 300, share=0.85),
    "high": AnswerLevel(54, _DEEP, 30, 100, 450, share=1, rounds=1),
    "max": AnswerLevel(54, _DEEP, 40, 140, 600, share=1, rounds=2),
}
# Beside a page, the budget has to hold the question, the plan, the reply and its check,
# and a second reading.
_TOKENS_FOR_A_PAGE = 3.5


def level_for(question: Question, settings: Settings, profile: ModelProfile) -> AnswerLevel:
    """With its budget. A request beats the settings, which beat the level's own."""
    level, name, asked = LEVELS[question.level], question.level, question.budget
    passes = max(level.rounds, 1)
    usual = round(level.share * profile.page * _TOKENS_FOR_A_PAGE * passes)
    tokens = settings.chat_tokens.get(name, usual) if asked.tokens is None else asked.tokens
    seconds = asked.seconds or settings.chat_seconds.get(name, level.seconds)
    page = min(round(tokens / _TOKENS_FOR_A_PAGE / passes), profile.page) if level.share else 0
    overview = level.overview if asked.tokens is None else min(level.overview, tokens)
    return replace(level, seconds=seconds, tokens=tokens, page=page, overview=overview)

"""From one message to checked facts. The model proposes each wording; code decides all else."""

import re
from dataclasses import dataclass, field, replace

from graphmem.derive import checking, cues, denials, jests, sifting, wording
from graphmem.derive.candidates import Candidate, Excerpt, Passed, candidates
from graphmem.inference.authorship import Author
from graphmem.inference.interfaces import Generator, Models
from graphmem.language import dates
from graphmem.language.names import namings
from graphmem.language.sentences import sentences
from graphmem.records import Attribution, Correction, Fact
from graphmem.revise import claims
from graphmem.revise.slots import slots_of
from graphmem.store.observations import Turn

_LEANS_BACK = re.compile(r"\b(?:it|its|there|them|that|this|those|these|him|he|she|one|so|both)\b")


@dataclass(frozen=True)
class Reading:
    """`authors` names the model behind each fact, by the fact's content."""

    facts: list[Fact]
    passed: list[Passed]
    unread: int
    authors: dict[str, str] = field(default_factory=dict, hash=False)


async def read(models: Models, turn: Turn, limit: int, instructions: str | None = None) -> Reading:
    """At most `limit` sentences go to the model; those about the speaker go first."""
    verdicts = await sifting.verdicts(models, turn)
    chosen, passed = candidates(turn, verdicts)
    kept = sorted(chosen, key=lambda candidate: candidate.subject is None)[:limit]
    facts: list[Fact] = []
    authors: dict[str, str] = {}
    author = Author(models.deriver)
    for candidate in sorted(kept, key=chosen.index):
        result = await _fact(models, author, turn, candidate, instructions)
        if isinstance(result, Passed):
            passed.append(result)
        else:
            facts += _with_kind(result, candidate, verdicts.get(candidate.said.span.start))
            authors = {fact.content: author.name for fact in result} | authors
    return Reading(facts, passed, len(chosen) - len(kept), authors)


def _with_kind(facts: list[Fact], said: Candidate, verdict: sifting.Verdict | None) -> list[Fact]:
    """A reply, a denial or half a sentence is sorted by its wording instead."""
    if len(facts) > 1 or said.is_reply or said.amends or verdict is None:
        return facts
    kind = verdict.likeliest
    if kind is None and said.stands:
        kind = verdict.kind
    elif kind in sifting.STANDING and not verdict.stands:
        kind = None if verdict.kind else "attribute"
    return [replace(facts[0], kind=kind, sentence=said.said.text)]


async def _fact(
    models: Models, author: Generator, turn: Turn, candidate: Candidate, instructions: str | None
) -> list[Fact] | Passed:
    if not candidate.english:
        return [_quoted(turn, candidate)]
    if await jests.is_a_jest(models, candidate, turn):
        return Passed.JOKE
    if candidate.verbatim:
        return [_quoted(turn, candidate)]
    # Context helps a sentence stand alone, and also misleads; so it is then tried without.
    bare = replace(candidate, earlier=None, prompted_by=None)
    for attempt in dict.fromkeys([candidate, candidate if candidate.is_reply else bare]):
        text = await wording.restate(author, attempt, turn.speaker, instructions)
        if text is None:
            return Passed.SMALL_TALK
        score = await checking.support(models.verifier, text, attempt, turn.speaker)
        if score >= checking.MIN_ENTAILMENT:
            context = checking.leaned_on(text, attempt, turn.speaker)
            parts = _parts(text, attempt, turn)
            stated = [_stated(turn, attempt, part, context, score) for part in parts]
            return [fact for fact in stated if isinstance(fact, Fact)] or Passed.SMALL_TALK
    to_listener = cues.speaks_to_listener(candidate.said.text) and not candidate.stands
    if candidate.is_reply or candidate.amends or to_listener:
        return Passed.UNSUPPORTED
    return [_quoted(turn, candidate)]


def _parts(text: str, candidate: Candidate, turn: Turn) -> list[str]:
    """ "Ana lives in Oslo and has a cat" is two facts, or a move would end the cat as well."""
    about = candidate.subject or turn.speaker
    parts = claims.clauses(text.rstrip(".!"), about)
    if (
        len(parts) == 1
        or candidate.denial
        or candidate.stands
        or any(map(_LEANS_BACK.search, parts[1:]))
    ):
        return [text]
    made = [claim for part in parts for claim in claims.claims_in(part, about)]
    can_end = any(map(slots_of, made)) or not any(claim.is_past for claim in made)
    return parts if can_end and len(made) == len(parts) else [text]


def _correction(turn: Turn, candidate: Candidate) -> Correction | None:
    if candidate.amends:
        return None if candidate.denial == denials.NO_LONGER_TRUE else "outright"
    return denials.correction_in(*sentences(turn.message.content[: candidate.said.span.end])[-2:])


def _stated(
    turn: Turn, candidate: Candidate, text: str, context: list[Excerpt], score: float
) -> Fact | Passed:
    if not cues.substance(text.replace(turn.speaker.name, "")):
        return Passed.SMALL_TALK
    about, attribution = _attribution(turn, candidate, bool(namings(text, [turn.speaker])))
    said_on = turn.message.created_at.date()
    periods = [mention.period for mention in dates.mentions(text, said_on)]
    if candidate.denial:
        text = f"{candidate.denial} {cues.mid_sentence(text)}"
    content = claim = dates.resolved(text, said_on).rstrip(".!") + "."
    if attribution != "self":
        content = f"According to {turn.speaker.name}, {cues.mid_sentence(claim)}"
    leans_on = [item.span for item in context] + ([candidate.amends] if candidate.amends else [])
    sources = (candidate.said.span, *(replace(span, context=True) for span in leans_on))
    period = periods[0] if periods else None
    corrects = _correction(turn, candidate)
    return Fact(content, claim, about, attribution, round(score, 3), sources, period, corrects)


def _quoted(turn: Turn, candidate: Candidate) -> Fact:
    """When no wording can be trusted, the speaker's own words still can."""
    said_on = turn.message.created_at.date()
    text = candidate.said.text
    mentions = dates.mentions(text, said_on) if candidate.english else []
    when = "" if candidate.english else f" on {dates.spelled(said_on)}"
    for mention in reversed(mentions):
        if mention.wording != text[mention.start : mention.end]:
            text = f"{text[: mention.end]} [{mention.wording}]{text[mention.end :]}"
    own = not candidate.english or bool(cues.FIRST_PERSON.search(text))
    about, attribution = _attribution(turn, candidate, own)
    content = f"{turn.speaker.name} said{when}: “{text}”"
    period = mentions[0].period if mentions else None
    corrects = _correction(turn, candidate)
    return Fact(content, text, about, attribution, 1.0, (candidate.said.span,), period, corrects)


def _attribution(turn: Turn, candidate: Candidate, names_speaker: bool) -> tuple[str, Attribution]:
    if candidate.subject and candidate.subject != turn.speaker:
        return candidate.subject.id, "hearsay"
    return turn.speaker.id, "self" if candidate.subject or names_speaker else "world"

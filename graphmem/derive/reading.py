"""From one message to checked facts. The model proposes each wording; code decides all else."""

from dataclasses import dataclass, replace

from graphmem.derive import checking, cues, wording
from graphmem.derive.candidates import Candidate, Excerpt, Passed, candidates
from graphmem.inference.interfaces import Models
from graphmem.language import dates
from graphmem.language.names import namings
from graphmem.records import Attribution, Fact
from graphmem.store.observations import Turn


@dataclass(frozen=True)
class Reading:
    facts: list[Fact]
    passed: list[Passed]
    unread: int


async def read(models: Models, turn: Turn, limit: int, instructions: str | None = None) -> Reading:
    """At most `limit` sentences go to the model; those about the speaker go first."""
    chosen, passed = candidates(turn)
    kept = sorted(chosen, key=lambda candidate: candidate.subject is None)[:limit]
    facts = []
    for candidate in sorted(kept, key=chosen.index):
        result = await _fact(models, turn, candidate, instructions)
        if isinstance(result, Passed):
            passed.append(result)
        else:
            facts.append(result)
    return Reading(facts, passed, len(chosen) - len(kept))


async def _fact(
    models: Models, turn: Turn, candidate: Candidate, instructions: str | None
) -> Fact | Passed:
    if not candidate.english:
        return _quoted(turn, candidate)
    # Context helps a sentence stand alone, and also misleads; so it is then tried without.
    bare = replace(candidate, earlier=None, prompted_by=None)
    for attempt in dict.fromkeys([candidate, candidate if candidate.is_reply else bare]):
        text = await wording.restate(models.deriver, attempt, turn.speaker, instructions)
        if text is None:
            return Passed.SMALL_TALK
        score = await checking.support(models.verifier, text, attempt, turn.speaker)
        if score >= checking.MIN_ENTAILMENT:
            context = checking.leaned_on(text, attempt, turn.speaker)
            return _stated(turn, attempt, text, context, score)
    if candidate.is_reply or cues.SECOND_PERSON.search(candidate.said.text):
        return Passed.UNSUPPORTED
    return _quoted(turn, candidate)


def _stated(
    turn: Turn, candidate: Candidate, text: str, context: list[Excerpt], score: float
) -> Fact | Passed:
    if not cues.substance(text.replace(turn.speaker.name, "")):
        return Passed.SMALL_TALK
    about, attribution = _attribution(turn, candidate, bool(namings(text, [turn.speaker])))
    said_on = turn.message.created_at.date()
    periods = [mention.period for mention in dates.mentions(text, said_on)]
    content = claim = dates.resolved(text, said_on).rstrip(".!") + "."
    if attribution != "self":
        content = f"According to {turn.speaker.name}, {cues.mid_sentence(claim)}"
    sources = (candidate.said.span, *(replace(item.span, context=True) for item in context))
    period = periods[0] if periods else None
    return Fact(content, claim, about, attribution, round(score, 3), sources, period)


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
    return Fact(content, text, about, attribution, 1.0, (candidate.said.span,), period)


def _attribution(turn: Turn, candidate: Candidate, names_speaker: bool) -> tuple[str, Attribution]:
    if candidate.subject and candidate.subject != turn.speaker:
        return candidate.subject.id, "hearsay"
    return turn.speaker.id, "self" if candidate.subject or names_speaker else "world"

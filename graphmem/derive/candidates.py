"""Choosing the sentences of a message that may hold a fact. Code does this, not the model."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

from graphmem.derive import cues, denials
from graphmem.derive.own_words import own_sentences
from graphmem.derive.sifting import Verdict
from graphmem.derive.trimming import trimmed, without_question
from graphmem.language.names import Naming, Person, namings
from graphmem.language.words import content_words, is_english, specifics, words
from graphmem.policy import requests
from graphmem.policy.rules import WISHES
from graphmem.records import Span
from graphmem.revise.slots import fills_a_slot
from graphmem.store.observations import Turn

_LONGEST_SHORT_REPLY = 8
_SHORTEST_FOREIGN = 3


class Passed(StrEnum):
    """Why a sentence gave nothing."""

    PASTED = "pasted or quoted text"
    QUESTION = "a question"
    HYPOTHETICAL = "a hypothetical"
    JOKE = "a joke"
    GUESS = "a guess"
    LISTENER = "remarks to the listener"
    SMALL_TALK = "small talk"
    UNCLEAR = "a claim about a name that several peers have"
    UNOBSERVED = "a claim about a peer who is not observed"
    UNSUPPORTED = "nothing that could be checked against its words"
    REQUEST = "a request for one thing, or a passing remark"
    ECHO = "memory that had just been handed out"
    FORGOTTEN = "what was rejected, or rests on something that was forgotten"


@dataclass(frozen=True)
class Excerpt:
    span: Span
    text: str


@dataclass(frozen=True)
class Candidate:
    """`subject` is whom the fact must open with; None leaves the model its own wording.

    One that `amends` another sentence has that one's words, changed or to be put after `denial`.
    One that `stands` is a wish, a role or a rule, and is never empty talk. One that is `verbatim`
    is kept in its own words.
    """

    said: Excerpt
    subject: Person | None = None
    earlier: Excerpt | None = None
    prompted_by: Excerpt | None = None
    is_reply: bool = False
    english: bool = True
    amends: Span | None = None
    denial: str = ""
    stands: bool = False
    verbatim: bool = False

    @property
    def context(self) -> list[Excerpt]:
        return [excerpt for excerpt in (self.prompted_by, self.earlier) if excerpt]

    @property
    def doubtful(self) -> bool:
        """Whether the model may call it empty talk. Left to judge all, it drops real news."""
        if self.amends or self.stands or fills_a_slot(self.said.text):
            return False
        text = self.said.text
        personal = self.subject or cues.SINGULAR.search(text)
        return not specifics(text) and not (personal and len(cues.substance(text)) >= 2)


def candidates(
    turn: Turn, kinds: Mapping[int, Verdict] | None = None
) -> tuple[list[Candidate], list[Passed]]:
    """`kinds` are by where each sentence starts."""
    content = turn.message.content
    spans, has_pasted = own_sentences(content)
    raw = [content[start:end] for start, end in spans]
    chosen: list[Candidate] = []
    passed = [Passed.PASTED] if has_pasted else []
    prompted_by, earlier = _last_words(turn), None
    for index, (start, end) in enumerate(spans):
        span = Span(turn.message.id, start, end)
        amendment, rest = denials.amendment(raw[index], turn, earlier.span if earlier else None)
        follows_a_jest = earlier is None and {Passed.JOKE, Passed.HYPOTHETICAL}.intersection(passed)
        if amendment and not follows_a_jest and (amended := _as_amendment(span, amendment, turn)):
            chosen.append(amended)
            raw[index], prompted_by, earlier = rest.strip(), None, None
        said = Excerpt(span, trimmed(raw[index], turn.others))
        if cues.MAKE_BELIEVE.search(said.text):
            return chosen, [*passed, Passed.HYPOTHETICAL]
        verdict = _judge(said, raw[index : index + 2], turn, earlier, prompted_by)
        if kinds and start in kinds and not amendment:
            verdict = _by_its_kind(verdict, kinds[start], said, turn)
        if isinstance(verdict, Passed):
            passed.append(verdict)
        else:
            chosen.append(verdict)
        if cues.substance(said.text) or isinstance(verdict, Candidate):
            # What follows now leans on this sentence, if on anything.
            states_something = verdict not in (Passed.QUESTION, Passed.HYPOTHETICAL, Passed.JOKE)
            prompted_by, earlier = None, said if states_something else None
    return chosen, passed


def _by_its_kind(
    found: Candidate | Passed, verdict: Verdict, said: Excerpt, turn: Turn
) -> Candidate | Passed:
    """An order is kept as it was given: a small model that restates one can lose its "don't"."""
    is_an_order = bool(requests.command_in(said.text))
    if verdict.is_an_errand:
        return found if isinstance(found, Passed) else Passed.REQUEST
    if verdict.is_a_decision and found not in (Passed.JOKE, Passed.HYPOTHETICAL):
        return Candidate(said, turn.speaker, stands=True, verbatim=True)
    if isinstance(found, Passed):
        overlooked = [Passed.SMALL_TALK, Passed.LISTENER]
        overlooked += [Passed.HYPOTHETICAL] if verdict.kind in WISHES else []
        overlooked += [Passed.QUESTION] if is_an_order else []
        is_kept = verdict.stands and found in overlooked
        is_own = is_an_order or verdict.kind in WISHES
        kept = Candidate(said, turn.speaker if is_own else None, stands=True, verbatim=is_own)
        is_news = verdict.is_sure and verdict.kind and found == Passed.LISTENER
        if is_news and not is_kept and _has_own_details(said.text):
            return Candidate(said, stands=True)
        return kept if is_kept else found
    if found.is_reply or found.subject not in (None, turn.speaker):
        return found
    is_standing = bool(cues.STANDING_REQUEST.search(said.text))
    if verdict.stands and (is_an_order or verdict.kind == "instruction"):
        verbatim = bool(turn.venue) or not is_standing
        return Candidate(said, turn.speaker, stands=True, verbatim=verbatim)
    is_asked = is_an_order or (turn.venue and found.subject is None)
    is_once = verdict.is_sure and not verdict.kind and is_asked and not is_standing
    if is_once and not cues.FIRST_PERSON.search(said.text):
        return Passed.REQUEST
    if verdict.is_sure and verdict.kind == "identity" and _has_no_subject(said.text):
        return replace(found, subject=turn.speaker)
    subject = turn.speaker if verdict.stands and verdict.kind in WISHES else found.subject
    return replace(found, stands=verdict.stands, verbatim=subject != found.subject, subject=subject)


def _has_own_details(text: str) -> bool:
    """As in "You can reach me on 555-0187"."""
    return bool(cues.SINGULAR.search(text) and re.search(r"\d", text))


def _has_no_subject(text: str) -> bool:
    """As in "Home is Leeds these days"."""
    return not (cues.FIRST_PERSON.search(text) or cues.SECOND_PERSON.search(text)) and bool(
        re.match(r"(?i:home|name|age|address|pronouns|time ?zone|based|originally|born)\b", text)
    )


def _as_amendment(span: Span, amendment: denials.Amendment, turn: Turn) -> Candidate | None:
    said = Excerpt(span, amendment.text)
    by_name = any(naming.start == 0 for naming in namings(said.text, [turn.speaker]))
    found = Candidate(said, turn.speaker) if by_name else _as_statement(said, turn, None)
    if isinstance(found, Passed):
        return None
    return replace(found, amends=amendment.of, denial=amendment.denial)


def _last_words(turn: Turn) -> Excerpt | None:
    """What the previous speaker ended on: a question if there is one."""
    before = turn.before
    if before is None or before.peer == turn.message.peer:
        return None
    everyone = [turn.speaker, *turn.others]
    endings = [
        Excerpt(Span(before.id, start, end), trimmed(before.content[start:end], everyone))
        for start, end in own_sentences(before.content)[0][-3:]
    ]
    questions = [ending for ending in endings if cues.QUESTION.search(ending.text)]
    for ranked in ([q for q in questions if cues.substance(q.text)], questions, endings):
        if ranked:
            return ranked[-1]
    return None


def _judge(
    said: Excerpt, raw: list[str], turn: Turn, earlier: Excerpt | None, prompted_by: Excerpt | None
) -> Candidate | Passed:
    """`raw` is the sentence as written, and the one after it."""
    if not is_english(said.text):
        if cues.QUESTION.search(said.text):
            return Passed.QUESTION
        too_short = len(words(said.text)) < _SHORTEST_FOREIGN or len(said.text) < 6
        return Passed.SMALL_TALK if too_short else Candidate(said, english=False)
    text = without_question(said.text)
    if cues.QUESTION.search(text) or (text != said.text and not cues.FIRST_PERSON.search(text)):
        return Passed.QUESTION
    if cues.HYPOTHETICAL.search(text):
        return Passed.HYPOTHETICAL
    is_marked = turn.message.content.rstrip().endswith(" /s") and len(turn.message.content) < 200
    if (
        any(cues.RETRACTION.search(sentence) for sentence in raw)
        or is_marked
        or cues.SARCASM.match(raw[0])
    ):
        return Passed.JOKE
    said = replace(said, text=text)
    if prompted_by and (reply := _as_reply(said, raw[0], turn, prompted_by)):
        return reply
    verdict = _as_statement(said, turn, earlier)
    if isinstance(verdict, Passed):
        return verdict
    if verdict.subject != turn.speaker and _is_jest(raw, verdict):
        return Passed.JOKE
    if cues.refers_back(text) and verdict.subject in (turn.speaker, None):
        asked = prompted_by if prompted_by and cues.QUESTION.search(prompted_by.text) else None
        return replace(verdict, earlier=earlier, prompted_by=asked)
    return verdict


def _is_jest(raw: list[str], candidate: Candidate) -> bool:
    """Laughter at one's own news is common; at someone else, it may be the whole point."""
    only_laughs = [sentence for sentence in raw[1:] if not cues.substance(sentence)]
    laughs = any(cues.LAUGHTER.search(sentence) for sentence in [raw[0], *only_laughs])
    return laughs and (candidate.subject is not None or not cues.SINGULAR.search(raw[0]))


def _as_reply(said: Excerpt, raw: str, turn: Turn, prompted_by: Excerpt) -> Candidate | None:
    """A few words that mean something only after the previous speaker's."""
    asked = prompted_by.text
    reply = Candidate(said, turn.speaker, prompted_by=prompted_by, is_reply=True)
    if not cues.QUESTION.search(asked):
        echoes = cues.ECHO.match(said.text) and cues.OPENS_WITH_SPEAKER.match(asked)
        return reply if echoes and _points_made_before(turn) == [asked] else None
    if cues.OFFER.search(asked) or not cues.SECOND_PERSON.search(asked):
        return None
    if any(turn.speaker not in naming.people for naming in _addressed(turn, prompted_by)):
        return None
    whole = replace(reply, said=replace(said, text=raw))
    if cues.is_bare_assent(raw):
        return (
            whole if cues.substance(asked) and not asked.lower().startswith(("wh", "how")) else None
        )
    short = len(words(said.text)) <= _LONGEST_SHORT_REPLY and not cues.SECOND_PERSON.search(
        said.text
    )
    stands_alone = cues.FIRST_PERSON.search(said.text) and not cues.OPENS_WITH_PRONOUN.match(
        said.text
    )
    about_another = namings(said.text, turn.others) and len(content_words(said.text)) > 1
    if short and cues.substance(said.text) and not stands_alone and not about_another:
        return reply
    return None


def _points_made_before(turn: Turn) -> list[str]:
    """After several, "me too" could mean any of them."""
    content, everyone = turn.before.content if turn.before else "", [turn.speaker, *turn.others]
    said = (trimmed(content[start:end], everyone) for start, end in own_sentences(content)[0])
    return [sentence for sentence in said if cues.substance(sentence)]


def _addressed(turn: Turn, question: Excerpt) -> list[Naming]:
    written = turn.before.content[question.span.start : question.span.end] if turn.before else ""
    everyone = [turn.speaker, *turn.others]
    return [] if namings(question.text, everyone) else namings(written, everyone)


def _as_statement(said: Excerpt, turn: Turn, earlier: Excerpt | None) -> Candidate | Passed:
    text = said.text
    if not cues.substance(text):
        return Passed.SMALL_TALK
    if cues.STANDING_REQUEST.search(text):
        return Candidate(said, turn.speaker)
    if cues.RALLYING.search(text) or cues.SERVICE.search(text):
        return Passed.SMALL_TALK
    claim = cues.OPINION.sub("", cues.RUMOUR.sub("", text))
    opening = next((naming for naming in namings(claim, turn.others) if naming.start == 0), None)
    if opening and not claim[opening.end :].startswith((" and I ", " & I ")):
        return _as_hearsay(replace(said, text=text), opening.people, turn)
    to_listener = cues.SECOND_PERSON.search(text) or cues.PRAISE.search(text)
    if to_listener and not cues.substance(cues.own_clauses(text)):
        return Passed.LISTENER
    if cues.OPENS_WITH_SPEAKER.match(claim) or opening or cues.drops_its_subject(text):
        return Candidate(said, turn.speaker)
    if len(cues.substance(text)) < 2 and not (specifics(text) or fills_a_slot(text)):
        return Passed.SMALL_TALK
    if cues.GUESS.search(text) and not cues.FIRST_PERSON.search(cues.GUESS.sub("", claim)):
        return Passed.GUESS
    if cues.SINGULAR.search(claim):
        return Candidate(said)
    if cues.OPENS_WITH_PRONOUN.match(claim) and earlier is None:
        return Passed.SMALL_TALK
    is_news = specifics(claim) or cues.is_concrete(claim) or fills_a_slot(claim)
    return Candidate(said) if is_news else Passed.SMALL_TALK


def _as_hearsay(said: Excerpt, people: tuple[Person, ...], turn: Turn) -> Candidate | Passed:
    present = [person for person in people if person.id in turn.present] or list(people)
    if cues.GUESS.search(said.text) or cues.OPINION.match(said.text.replace("heard", "")):
        return Passed.GUESS
    if len(present) > 1:
        return Passed.UNCLEAR
    if present[0].id in turn.unobserved:
        return Passed.UNOBSERVED
    return Candidate(
        replace(said, text=cues.OPINION.sub("", cues.RUMOUR.sub("", said.text))), present[0]
    )

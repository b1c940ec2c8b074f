"""Sentences that only make sense as a change: "Not any more", "Sorry, I meant Bergen"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from graphmem.derive import cues
from graphmem.derive.own_words import own_sentences
from graphmem.derive.trimming import trimmed
from graphmem.language.names import namings
from graphmem.language.words import content_words, lexicon
from graphmem.records import Correction, Message, Span
from graphmem.store.observations import Turn

NOT_TRUE, NO_LONGER_TRUE = "It is not true that", "It is no longer true that"


@dataclass(frozen=True)
class Amendment:
    """`text` is the sentence at `of`, as the speaker would now say it, or deny it with `denial`."""

    text: str
    of: Span
    denial: str = ""


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source.replace("'", "['’]"), re.IGNORECASE)


_OPENING = (
    r"(?:(?:no|nope|nah|oh|oops|ugh|um|well|wait|what|sorry|actually|ha(?:ha)*|lol|hang on|hmm"
    r"|ok|okay|my bad|typo|correction)\b[\s,.!?:–—-]*)*"
)
_END = r"(?: at all| though)?\s*(?:[,.!;:–—-]|$)"
_THAT_IS = r"(?:that|this|it)(?:'s| is| was)"
_TAKEN_BACK = _pattern(
    rf"{_OPENING}(?:(?:scratch|ignore|forget|disregard) (?:that|what i (?:just )?said)"
    rf"|i take (?:that|it) back|i (?:got that wrong|was wrong|misspoke|lied|made that up)"
    rf"|(?P<jest>(?:(?:i was|i'm) )?(?:just |only )?(?:kidding|joking)|jk)){_END}"
)
_DENIED = _pattern(
    rf"{_OPENING}(?:i (?:never|didn't|did not) (?:say|said|tell you|told you) "
    rf"(?:that|so|any such thing|anything like that)|{_THAT_IS} (?:just |simply )?"
    rf"(?:not true|untrue|not right|not correct|incorrect|false|a lie|(?P<vague>wrong|nonsense))"
    rf"|(?:that|this) isn't (?:true|right|correct)"
    rf"|(?P<bare>i(?: (?:do|did|have|was)(?:n't| not)|'m not| am not))){_END}"
)
_OVER = _pattern(
    rf"{_OPENING}(?:(?:i (?:don't|do not)|i'm not|not|{_THAT_IS} not (?:true|the case)) "
    rf"(?:any ?more|any longer|these days)|(?:{_THAT_IS} )?no longer(?: true| the case)?"
    rf"|i used to){_END}"
)
_MEANT = _pattern(
    rf"{_OPENING}(?:\*|i meant?(?: to (?:say|write|type))?|make that|(?:that|it) should (?:be|say)"
    r"|(?<=sorry, )(?:it's )?(?=[^,]+, not )|(?<=correction: )(?:it's )?) ?"
    r"(?!i\b|my\b|it\b|that\b|to\b)(?P<new>[^,.!?]{1,40})(?:,? not (?P<old>[^,.!?]{1,40}))?"
    r"(?:, (?:sorry|oops|typo|my bad)\b.*)?\W*$"
)
_OUTRIGHT = _pattern(
    r"\b(?:i meant?\b(?! it| to (?!say|write|type))(?<!i mean)|correction|misspoke"
    r"|my (?:mistake|bad)"
    r"|typo|i was wrong|got (?:that|it|this) wrong|scratch that|make that|never said|didn't say"
    r"|(?:not|isn't) (?:true|right|correct)|that's (?:wrong|incorrect)|mixed (?:\w+ )?up|oops"
    r"|mis(?:remembered|read|heard|typed)|autocorrect|let me correct|i lied"
    r"|told you wrong)"
)
_SOFTLY = _pattern(r"\b(?:actually|in fact|sorry|wait|turns out)\b|^\W*(?:no|nope)\b[,.!]|, not ")

_REPORTING = _pattern(
    r"^(?:.*\b(?:you (?:said|told me|mentioned)|didn't you say|i (?:thought|remember|recall|see))"
    r"(?: earlier| before| last \w+)?(?: that)?,?|since|as|so) "
)
_TAG = _pattern(
    r"(?:,? (?:right|correct|yes|no)\?|, \w+n't (?:you|it)\?|, (?:so|which|what|how)\b.*|\W*)$"
)
_AS_THE_LISTENER = {
    r"^(?:do|don't) you\b": "I",
    r"^(?:are|aren't) you\b|\byou(?:'re| are)\b": "I am",
    r"^(?:have|haven't) you\b|\byou've\b": "I have",
    r"^is your (\w+)": r"my \1 is",
    r"\byou were\b": "I was",
    r"^you\b": "I",
    r"\byour\b": "my",
    r" still\b": "",
}
_SORTS = (
    re.compile(rf"\b\d[\d:.]*\w*|\b(?:{'|'.join(sorted(lexicon('numbers')))}|one)\b"),
    re.compile(r"\b(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)days?\b"),
    re.compile(r"(?<=\s)(?!I\b)[A-ZÀ-Þ]\w+(?: [A-ZÀ-Þ]\w+)*"),
)
_LONGEST_VALUE = 4


def correction_in(*sentences: str) -> Correction | None:
    """How plainly a sentence, with the one before it, says that it sets something right."""
    if any(map(_OUTRIGHT.search, sentences)):
        return "outright"
    return "softly" if any(map(_SOFTLY.search, sentences)) else None


def amendment(sentence: str, turn: Turn, earlier: Span | None) -> tuple[Amendment | None, str]:
    """With what is left of `sentence`. `earlier` is the statement before it in its message.

    With none, it is taken to amend an earlier message.
    """
    if meant := _MEANT.match(sentence):
        found = (_substituted(it, meant["new"], meant["old"]) for it in _own(turn, earlier))
        if changed := next(filter(None, found), None):
            return changed, ""
    if back := _TAKEN_BACK.match(sentence):
        targets = [] if back["jest"] and earlier else list(_own(turn, earlier))
        return _denying(targets, NOT_TRUE), sentence if back["jest"] else sentence[back.end() :]
    over = _OVER.match(sentence)
    if not (denied := over or _DENIED.match(sentence)):
        return None, sentence
    is_sure = bool(over) or not (denied["vague"] or denied["bare"])
    follows_itself = earlier or (turn.before and turn.before.peer == turn.message.peer)
    targets = list(_own(turn, earlier) if follows_itself and is_sure else _others(turn, is_sure))
    if not targets:
        return None, sentence
    return _denying(targets, NO_LONGER_TRUE if over else NOT_TRUE), sentence[denied.end() :]


def _denying(targets: list[Amendment], denial: str) -> Amendment | None:
    return Amendment(targets[0].text, targets[0].of, denial) if targets else None


def _own(turn: Turn, earlier: Span | None) -> Iterator[Amendment]:
    """What the speaker last stated."""
    if earlier:
        yield Amendment(trimmed(turn.message.content[earlier.start : earlier.end], []), earlier)
    elif turn.own_before:
        yield from (it for it in _last_first(turn.own_before, turn) if not _is_asked(it.text))


def _others(turn: Turn, is_sure: bool) -> Iterator[Amendment]:
    """What the previous speaker said of this one or, if the denial `is_sure`, of anything else."""
    if turn.before is None or turn.before.peer == turn.message.peer:
        return
    for said in _last_first(turn.before, turn):
        text = _TAG.sub("", _REPORTING.sub("", said.text), count=1)
        if cues.SECOND_PERSON.search(text):
            mine = cues.SINGULAR.search(text)
            for pattern, first_person in _AS_THE_LISTENER.items():
                text = _pattern(pattern).sub(first_person, text)
            if cues.OPENS_WITH_SPEAKER.match(text) and not (
                mine or cues.SECOND_PERSON.search(text)
            ):
                yield Amendment(f"{text}.", said.of)
        elif not _is_asked(said.text) and not cues.FIRST_PERSON.search(text):
            opening = next(iter(namings(text, [turn.speaker])), None)
            if is_sure or (opening and opening.start == 0):
                yield Amendment(f"{text}.", said.of)


def _last_first(message: Message, turn: Turn) -> Iterator[Amendment]:
    for start, end in reversed(own_sentences(message.content)[0][-3:]):
        text = trimmed(message.content[start:end], [turn.speaker, *turn.others])
        if cues.substance(text):
            yield Amendment(text, Span(message.id, start, end))


def _is_asked(text: str) -> bool:
    return bool(cues.QUESTION.search(text))


def _substituted(said: Amendment, new: str, old: str | None) -> Amendment | None:
    """`new` takes the place of `old`, or else of the one word of its own sort."""
    new, text = new.strip(), said.text
    if len(new.split()) > _LONGEST_VALUE or not (content_words(new) or new == "one"):
        return None
    if old and (named := re.search(rf"\b{re.escape(old.strip())}\b", text, re.IGNORECASE)):
        return Amendment(text[: named.start()] + new + text[named.end() :], said.of)
    for sort in _SORTS:
        if given := sort.search(f" {new}"):
            found = list(sort.finditer(text))
            if len(found) != 1:
                return None
            return Amendment(text[: found[0].start()] + given[0] + text[found[0].end() :], said.of)
    return None

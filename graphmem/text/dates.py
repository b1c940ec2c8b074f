"""Resolves English time expressions against the day they were said.

"Yesterday" is wrong a day later, while "on 7 May 2023" stays true. `periods` knows what each
expression means; this module decides whether it is a date in its sentence, and fits the wording in.
A wrong date is worse than none, so whatever is in doubt stays as written.
"""

import re
import string
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from graphmem.text.periods import FUTURE, PAST, RULES, UNKNOWN, DateContext, PeriodMatch, spelled

__all__ = ["DateMention", "mentions", "resolved", "spelled"]

_REACH = 48  # characters on either side that grammar looks at
_MOST_PASSES = 4
# Unlike str.lower, this keeps every offset.
_FOLD = str.maketrans(string.ascii_uppercase + "’\t\xa0", string.ascii_lowercase + "'  ")
_CODE_OR_TOKEN = re.compile(r"```.*?```|`[^`\n]*`|[^\s`]+", re.DOTALL)
_NOT_PROSE = re.compile(r"[`/\\_@=#$<>{}]|\w\.[a-z]|\w::\w|^--?[a-z]|^\.[a-z]")
_SENTENCE_END = re.compile(r"[.!?;](?=\s(?![0-9]))|\n")
_CLAUSE_END = re.compile(r"\b(?:but|so|because|although|though|while)\b|[,—]")

_TENSE_CUE = re.compile(
    r"\b(?:(?P<neither>(?:was|were) (?:going|supposed|planning|meant)|can|could|would|used to"
    r"|(?:decided|promised|agreed|planned|asked \w{1,20}) to)"
    r"|(?P<future>will|won't|shall|gonna|let's|see you|can't wait|due|(?<=')ll"
    r"|(?:scheduled|booked|planned|set) for|(?:plans?|hopes?|wants?|needs?|have|has) to"
    r"|(?:am|is|are|(?<=')(?:m|re|s))(?: (?:not|also|finally|still))? [a-z]{2,20}(?<!th)ing"
    r"|starts|begins|leaves|arrives|opens|ends|expires)"
    r"|(?P<state>(?:am|is|are|be|a|an|the|my|our|(?<=')(?:m|re))(?: so| very| really)?"
    r" [a-z]{2,20}ed(?! (?:for|to)\b))"
    r"|(?P<past>(?:was|were|did|had|haven|hasn)(?:n't|'t)?|been|went|got|saw|met|took|made|came"
    r"|ran|bought|left|ate|gave|found|told|said|won|lost|began|wrote|flew|drove|spoke|spent|sent"
    r"|paid|felt|fell|broke|sold|heard|taught|sang|swam|threw|caught|brought|built|held|slept"
    r"|woke|sat|became|rode|[a-z]{2,20}(?<!e)(?<!hundr)ed))\b"
)
_TENSES = {"past": PAST, "future": FUTURE, "neither": UNKNOWN}
# With one of these in the sentence, "on Friday" or "3 March" need not be the nearest one.
_OTHER_RECKONING = re.compile(
    r"\b(?:every|each|usually|always|often|weekly|annually|born|birthday|anniversary|ago"
    r"|(?:last|next|that) (?:week|month|year)|(?:19|20)[0-9]{2})\b"
)
_DETERMINER = re.compile(
    r"(?:\b(?:the|my|your|his|its|our|their|whose|every|each|very|a|one|second)"
    r"|(?:^|\b(?:in|during|was|is) )her|(?<!\bit)(?<!\bthat)'s) +$"
)
_SIMILE = re.compile(
    r"\b(?:(?:feels?|felt|seems?|seemed|remember\w*)\b[^.!?]*\b(?:like|as if|as though)"
    r"(?: it was| it were)?(?: just| only)?|like it was(?: just| only)?|born|no) +$"
)
_TIMELESS = re.compile(r"'s (?:world|society|youth|standards|economy|day and age)\b")
_SENTENCE_START = re.compile(r"(?:^|[.!?:\n…]|[^\w\s\x00-\u206f])[\s\"'“‘(*•-]*$")
_TITLE_QUOTE = re.compile(r"[\"”]")
_SUBJECT_START = re.compile(r"(?:,|\b(?:and|but|so|because|think|hope|guess|since|if))\s+$")
_VERB = re.compile(
    r" +(?:(?:was|is|has)(?:n't)?|will|won't|would|should|marks|marked|felt|feels|went|sucked)\b"
)
_CONTRACTED_VERB = re.compile(r"'s(?= (?:(been)|a|an|the|my|our|not|going|gonna)\b)")
_PREPOSITION = re.compile(
    r"\b(since|until|till|til|by|from|before|after|of|for|about|than|through|throughout|during"
    r"|between(?: [\w ]+ and)?|around|within|over|to|all|on|in) +$"
)
# Here the preposition belongs to the verb: "she stopped by yesterday".
_PHRASAL_VERB = re.compile(
    r"\b(?:(?:stop|drop|came|com|swung|pass)\w* (?:by|over|around|in)|(?:mov|check|sign|logg)\w* in"
    r"|(?:work\w*|going|tried) on|(?:went|is|was) (?:over|through)|(?:at|them|it|you|us) all) +$"
)
# Expressions that need no preposition, unlike "Friday" or "the past month".
_STANDS_ALONE = re.compile(r"^(?:yester|to|last|next|this|in |the other|the day)|\b(?:ago|back)$")
_TO_A_TIME = re.compile(r"\b(?:up|back|prior|compared|from\b.*) to +$")
_ASKS_HOW_MANY = re.compile(r"\bhow many \w+ (?:ago|back|from \w+)$")
_OPENS_WITH_STEP = re.compile(r"(?:last|next)\b")


@dataclass(frozen=True)
class DateMention:
    """A time expression in a text."""

    start: int  # the span includes a leading preposition that the wording replaces
    end: int
    period: tuple[date, date]  # first and last day, inclusive
    wording: str  # what replaces the span; for an absolute date, the span itself


def mentions(text: str, said_on: date) -> list[DateMention]:
    """The relative and absolute time expressions in the text, in order and not overlapping."""
    passage = _Passage(text)
    found: list[DateMention] = []
    taken = 0
    for start, end, reading in _readings(passage, said_on):
        if start < taken:
            continue
        if not reading.phrase:
            found.append(_as_written(passage, start, end, reading))
        elif _is_date(passage, start, end):
            found.append(_reworded(passage, start, end, reading, said_on))
        taken = max(end, found[-1].end if found else 0)
    return found


def resolved(text: str, said_on: date) -> str:
    """The text with each relative mention replaced. Resolving it again changes nothing."""
    # A wording can join its neighbours into a new expression, so one pass may not settle the text.
    current = text
    for _ in range(_MOST_PASSES):
        rewritten = _rewritten(current, said_on)
        if rewritten == current:
            return current
        current = rewritten
    return text


def _rewritten(text: str, said_on: date) -> str:
    pieces: list[str] = []
    position = 0
    for mention in mentions(text, said_on):
        pieces += text[position : mention.start], mention.wording
        position = mention.end
    return "".join(pieces) + text[position:]


class _Passage:
    """A text, indexed once so that no expression has to scan its sentence again."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.prose = _CODE_OR_TOKEN.sub(_masked, text.translate(_FOLD))
        self._sentence_ends = [end.start() for end in _SENTENCE_END.finditer(self.prose)]
        self._clause_ends = [end.start() for end in _CLAUSE_END.finditer(self.prose)]
        cues = [cue for cue in _TENSE_CUE.finditer(self.prose) if cue.lastgroup in _TENSES]
        self._cue_starts = [cue.start() for cue in cues]
        self._cue_tenses = [_TENSES[str(cue.lastgroup)] for cue in cues]
        self._reckoned_otherwise = {
            self._sentence(word.start()) for word in _OTHER_RECKONING.finditer(self.prose)
        }

    def before(self, position: int) -> str:
        # The filler keeps a cut edge from passing for the start of the text.
        return "x" * (position > _REACH) + self.prose[max(position - _REACH, 0) : position]

    def after(self, position: int) -> str:
        return self.prose[position : position + _REACH]

    def opens_sentence(self, position: int) -> bool:
        return bool(_SENTENCE_START.search(self.before(position)))

    def setting(self, position: int, said_on: date) -> DateContext:
        from_today = self._sentence(position) not in self._reckoned_otherwise
        return DateContext(
            said_on, self.text, self.before(position), self._tense(position), from_today
        )

    def _sentence(self, position: int) -> int:
        return bisect_right(self._sentence_ends, position)

    def _tense(self, position: int) -> int:
        """That of the verb before the position in its clause, or else of the next verb."""
        if self.before(position).endswith("since "):
            return PAST
        following = bisect_left(self._cue_starts, position)
        for index in (following - 1, following):
            if 0 <= index < len(self._cue_starts) and self._governs(index, position):
                tense = self._cue_tenses[index]
                # "I bought tickets for Friday" does not put Friday in the past.
                is_target = self.before(position).endswith(("for ", "for this ", " to "))
                return UNKNOWN if tense == PAST and is_target else tense
        return UNKNOWN

    def _governs(self, cue: int, position: int) -> bool:
        start = self._cue_starts[cue]
        if self._sentence(start) != self._sentence(position):
            return False
        breaks = bisect_right(self._clause_ends, start) - bisect_right(self._clause_ends, position)
        if start < position:
            return breaks == 0
        # Only an expression that leads its clause ("On Friday, we flew") takes a later verb.
        leading = re.sub(r"\b(?:on|in|this) +$", "", self.before(position))
        return breaks <= 1 and bool(
            _SENTENCE_START.search(leading) or _SUBJECT_START.search(leading)
        )


def _masked(token: re.Match[str]) -> str:
    """Blanks out code, identifiers, paths and URLs."""
    return "\0" * len(token[0]) if _NOT_PROSE.search(token[0]) else token[0]


def _readings(passage: _Passage, said_on: date) -> list[tuple[int, int, PeriodMatch]]:
    """Every reading, leftmost first and then longest first."""
    return sorted(_candidates(passage, said_on), key=lambda found: (found[0], -found[1]))


def _candidates(passage: _Passage, said_on: date) -> Iterator[tuple[int, int, PeriodMatch]]:
    for pattern, read in RULES:
        for match in pattern.finditer(passage.prose):
            try:
                reading = read(match, passage.setting(match.start(), said_on))
            except (ValueError, OverflowError):  # a day that the calendar lacks
                continue
            if reading:
                yield match.start(), match.end(), reading


def _is_date(passage: _Passage, start: int, end: int) -> bool:
    words, before, after = passage.prose[start:end], passage.before(start), passage.after(end)
    if _ASKS_HOW_MANY.search(before + words):
        return False
    if _OPENS_WITH_STEP.match(words) and (_DETERMINER.search(before) or after.startswith(" of ")):
        return False
    if words in ("yesterday", "today", "tomorrow") and _is_figurative(before, after):
        return False
    return not _is_title(passage, start, end)


def _is_figurative(before: str, after: str) -> bool:
    return bool(_SIMILE.search(before) or _TIMELESS.match(after))


def _is_title(passage: _Passage, start: int, end: int) -> bool:
    if not passage.prose.startswith(("yester", "to", "last", "next", "this"), start):
        return False
    if not passage.text[start:end].istitle() or passage.after(end).startswith((" i ", " we ")):
        return False
    quoted = passage.before(start).endswith(('"', "“")) and _TITLE_QUOTE.match(passage.after(end))
    return bool(quoted) or not passage.opens_sentence(start)


def _as_written(passage: _Passage, start: int, end: int, reading: PeriodMatch) -> DateMention:
    if preposition := re.search(r"\b(?:on|in) +$", passage.before(start)):
        start -= len(preposition[0])
    return DateMention(start, end, reading.period, passage.text[start:end])


def _reworded(
    passage: _Passage, start: int, end: int, reading: PeriodMatch, said_on: date
) -> DateMention:
    words, before, after = passage.prose[start:end], passage.before(start), passage.after(end)
    wording = f"{reading.preposition} {reading.phrase}".strip()
    if verb := _CONTRACTED_VERB.match(after):
        wording, end = f"{reading.phrase} {'has' if verb[1] else 'is'}", end + 2
    elif re.match(r"'s\b", after):
        wording, end = _possessive(reading.phrase), end + 2
    elif preposition := _governing_preposition(before, words, is_past=reading.period[1] < said_on):
        if preposition[1] == reading.preposition:
            start -= len(preposition[0])
        else:
            wording = reading.phrase
    elif _is_subject(passage, start, end) or before.endswith(("the ", "my ", "our ")):
        wording = reading.phrase
    if passage.text[start].isupper() and passage.opens_sentence(start):
        wording = wording[0].upper() + wording[1:]
    return DateMention(start, end, reading.period, wording)


def _possessive(phrase: str) -> str:
    # "The week before 8 May 2023" is too long to stand between an article and its noun.
    is_long = phrase.startswith("the ") or " before " in phrase or " after " in phrase
    return f"{phrase}'s" if is_long else f"the {phrase}"


def _governing_preposition(before: str, words: str, *, is_past: bool) -> re.Match[str] | None:
    preposition = _PREPOSITION.search(before)
    if not preposition or not _STANDS_ALONE.search(words):
        return preposition
    # "The town we moved to last year", unlike "we moved it to next year".
    stranded = preposition[1] == "to" and is_past and not _TO_A_TIME.search(before)
    return None if stranded or _PHRASAL_VERB.search(before) else preposition


def _is_subject(passage: _Passage, start: int, end: int) -> bool:
    leads = passage.opens_sentence(start) or _SUBJECT_START.search(passage.before(start))
    return bool(leads and _VERB.match(passage.after(end)))

"""What the wording of an English request shows: the question, its kind, and how to answer it."""

import re
from dataclasses import dataclass
from enum import StrEnum

from graphmem.language.sentences import one_line, sentences
from graphmem.language.words import is_english, stems_of, terms


class Kind(StrEnum):
    FACT = "fact"
    DATE = "date"
    DURATION = "duration"
    LIST = "list"
    COUNT = "count"
    YES_OR_NO = "yes_or_no"
    GUESS = "guess"
    BROAD = "broad"
    RECENT = "recent"
    WHO_KNOWS = "who_knows"


@dataclass(frozen=True)
class Request:
    """`guidance` is what it says about answering. `if_unknown` is the reply it wants for that."""

    question: str
    brief: bool = False
    guidance: str = ""
    if_unknown: str | None = None


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source.replace("'", "['’]"), re.IGNORECASE)


_TERSE = r"(?:short|brief|concise|terse|succinct)"
_FEW_WORDS = r"(?:an? |as |at most |under )?(?:few|single|one|two|three|five|ten|\d\d?)[ -]words?"
_BRIEF = _pattern(
    rf"\b(?:{_TERSE}(?:ly|est)?|{_FEW_WORDS}|phrase|(?:only|just) (?:with )?the answer|answer only"
    r"|no (?:explanation|full sentence)s?|yes or no)\b"
)
_WANTS_SENTENCES = _pattern(
    r"(?<!not )(?<!no )\b(?:a|one|two|three|\d) (?:\w+ )?sentences?"
    r"|paragraph"
)
_DIRECTIVE = _pattern(
    rf"\W*(?:please,? )?(?:(?:answer|reply|respond|output)\b|be (?:\w+ )?(?:{_TERSE}"
    r"|specific|direct)|keep (?:it|the|your)\b"
    r"|use (?:only |the |an? |as )*(?:exact|same|few|words|dates?)"
    rf"|(?:just |only )?(?:give|write|provide|return|state)\b.*\b(?:answer|phrase|words?)\b"
    r"(?!.*\?)"
    r"|(?:do not|don't|never) (?:explain|guess|add|include|invent|make|use|write|repeat)"
    rf"|(?:an? |very )*{_TERSE} (?:answer|phrase|reply)"
    rf"|(?:in |with )?{_FEW_WORDS}(?: \w+){{0,2}}\W*$"
    r"|no explanation|briefly\W*$|(?:only|just) the answer|based on\b.*\b(?:answer|reply)\b"
    r"|(?:if|when)\b[^?]*\b(?:say|reply|answer|respond|write|return|output)\b[^?]*$)"
)
_LABEL = _pattern(r"(?:^|\s)(?:question|q): *")
_ASIDE = re.compile(r"\(([^()]{1,200})\)|\[([^\[\]]{1,200})\]")
_OPENING_DIRECTIVE = _pattern(rf"^(?:[^:?]{{1,200}}:\s|(?:briefly|in {_FEW_WORDS}),)")
_CLOSING_DIRECTIVE = _pattern(rf",? (?:in {_FEW_WORDS}(?: or \w+)?|briefly)(?=\W*$)")
_IF_UNKNOWN = _pattern(
    r"\b(?:not|no|nothing|none|unknown|unsure|don't|can't|cannot|isn't|doesn't)\b.*"
    r"\b(?:say|reply|answer|respond|write|return|output)(?: with| only| just| exactly)*:? "
    r"(?:[\"“‘`\x27](?P<quoted>.{1,80})[\"”’`\x27]|(?P<word>(?-i:[A-Z_]{2,30})|unknown|none)\W*$)"
)

_AUXILIARY = r"(?:do|does|did|is|are|was|were|has|have|had|will|can)"
_PLURAL = r"(?:\w+[^\Wsui]s|people|children)"
_KINDS = {
    Kind.RECENT: r"\bjust (?:say|said|ask|asked|tell|told|write|wrote|mention|mentioned)"
    r"\W*(?:you\W*)?$"
    r"|\b(?:last|latest|previous) message|\b(?:are|were) we (?:just )?(?:talking about|discussing)",
    Kind.WHO_KNOWS: r"^who (?:else )?(?:knows|heard|was told|is aware)"
    r"|^(?:does|did) \w+(?: \w+)? know(?: yet)? (?:about|that|of|wh\w+|\w+(?:'s"
    r"| (?:is|has|\w+ed)))\b"
    r"|^is \w+(?: \w+)? aware|^has \w+(?: \w+)? (?:heard|been told) (?:about|that|of)\b",
    Kind.GUESS: r"\b(?:would|might|likely|probably)\b(?! like to)|^(?:\w+ ){0,4}(?:could|should)\b",
    Kind.DURATION: r"\bhow (?:long|many (?:days|weeks|months|years))\b",
    Kind.COUNT: r"\bhow many\b",
    Kind.DATE: r"^(?:\w+ )?when\b|\b(?:what|which) (?:year|month|day|date|week|time)\b",
    Kind.YES_OR_NO: rf"^{_AUXILIARY}\b(?! you (?:tell|list|remind|know wh))(?!.* or )",
    Kind.LIST: rf"\b(?:what|which) (?:[\w+-]+ ){{0,3}}?{_PLURAL} (?:or \w+ )?(?:{_AUXILIARY}|of)\b"
    r"|^(?:what|which|who|where) (?:are|were|has|have)\b|^(?:list|name)\b|"
    r"\b(?:both|in common|all the)\b"
    r"|^(?:what|which) (?:[\w-]+ ){1,3}(?:has|have)\b",
}
_KIND_PATTERNS = {kind: _pattern(source) for kind, source in _KINDS.items()}
_BROAD = _pattern(
    r"\b(?:(?:know|knows|known|learned|learnt|remember|tell me|tell us)(?: \w+){0,2} about"
    r"|summar\w+|overview|profile|brief me)\b|^(?:describe|who (?:is|am))\b|\blike\W*$"
)
_ANSWERING = _pattern(
    r"\b(?:answer\w*|repl(?:y|ies)|respon(?:d|ses?)\w*|explanations?|tone|verbos\w+|detail\w*"
    r"|(?:talk|speak|write|spoken) (?:to|with)|communicat\w+|instructions?)\b"
)
_WANTING = _pattern(
    r"\b(?:should|wants?|likes?|prefer\w*|expects?|ask(?:s|ed)? for|style|instruct\w+)\b"
)


def understood(text: str) -> Request:
    """What is about the answer is taken out, or a search would look for those words too."""
    directives: list[str] = []

    def taken(match: re.Match[str]) -> str:
        if _DIRECTIVE.match(match[0]) or match.re is _CLOSING_DIRECTIVE:
            directives.append(match[0])
            return ""
        return match[0]

    *before, asked = _LABEL.split(text, maxsplit=1)
    directives += before
    asked = _OPENING_DIRECTIVE.sub(taken, _ASIDE.sub(taken, asked).strip())
    kept = []
    for sentence in sentences(asked):
        if _DIRECTIVE.match(sentence):
            directives.append(sentence)
        else:
            kept.append(_CLOSING_DIRECTIVE.sub(taken, sentence))
    if not kept:
        return Request(one_line(text))
    guidance = one_line(" ".join(directives))
    wanted = next(filter(None, map(_IF_UNKNOWN.search, sentences(guidance))), None)
    if_unknown = (wanted["quoted"] or wanted["word"]) if wanted else None
    return Request(one_line(" ".join(kept)), wants_brief(guidance), guidance, if_unknown)


def wants_brief(guidance: str) -> bool:
    return bool(_BRIEF.search(guidance)) and not _WANTS_SENTENCES.search(guidance)


def asking_sentence(question: str) -> str:
    return next((it for it in sentences(question) if it.endswith("?")), question)


def kind_of(question: str, topic: set[str]) -> Kind:
    """`topic` are the question's terms, without the names of peers."""
    if not is_english(question):
        return Kind.FACT
    asked = asking_sentence(question)
    if _KIND_PATTERNS[Kind.RECENT].search(asked):
        return Kind.RECENT
    specific = topic - stems_of("general")
    is_general = not specific or 2 * len(specific) < len(topic)
    if is_general and any(_BROAD.search(sentence) for sentence in sentences(question)):
        return Kind.BROAD
    return next((kind for kind, it in _KIND_PATTERNS.items() if it.search(asked)), Kind.FACT)


def is_about_a_whole_person(topic: set[str]) -> bool:
    """As with "What are her preferences?", to which no one word in memory leads."""
    return bool(topic) and topic <= stems_of("general") - set(terms("know tell say"))


def is_about_manner(question: str) -> bool:
    """As with "How should I answer Ana?" or "How long does she like replies to be?"."""
    return bool(_ANSWERING.search(question) and _WANTING.search(question))

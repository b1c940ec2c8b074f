"""What the wording of an English sentence shows about the kind of thing it is."""

import re
from collections.abc import Iterator

from graphmem.text.words import content_words, specifics, stem, stems_of


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source.replace("'", "['’]"), re.IGNORECASE)


FIRST_PERSON = _pattern(r"\b(?:i|im|ive|me|my|mine|myself|we|us(?-i:(?<=us))|our|ours|ourselves)\b")
SINGULAR = _pattern(r"\b(?:i|im|ive|me|my|mine|myself)\b")
OPENS_WITH_SPEAKER = _pattern(r"(?:i|im|ive|my|we|our)\b")

QUESTION = _pattern(
    r"[?？؟][\W]*$|^(?:(?:what|how|why|where|when|which|who)(?:'?s| (?:is|are|was|do|does|did|can"
    r"|should|would|about))|(?:can|could|would|should|do|does|did|is|are|am|will) "
    r"(?:i|you|we|my)\b)[^.!]*$"
)
HYPOTHETICAL = _pattern(
    r"^(?:what if|if|unless|assuming|had i|were i|i wish|wish i|if only)\b"
    r"|\bif (?:i|we|he|she|they|it|my \w+) (?:were|was|had|could|won|ever)\b"
    r"|(?:\bwould|'d|\bcould)\b[^.]*\bif\b|\b(?:would|could)(?:'ve| have) \w+"
    r"|\bin (?:my|a|the) (?:dream|nightmare)\b(?! (?:job|home|house))"
    r"|\bi (?:dreamt|dreamed) (?:that|i)\b"
)
# These set a scene, so they also cover the sentences that follow.
MAKE_BELIEVE = _pattern(
    r"^(?:(?:let's|lets|please|just|now) )*(?:imagine|suppose|pretend|assume|say (?:that )?i\b"
    r"|role-?play|act as|picture this)|\bhypothetical|\bfor the sake of argument"
    r"|\bin (?:this|my|the|our) (?:story|novel|role-?play|scenario)\b"
    r"|^(?:write|draft|compose) (?:me )?an? "
)
RETRACTION = _pattern(
    r"\b(?:just|only|i'm|was) (?:kidding|joking)\b|\bjk\b|\bj/k\b|(?<!\S)/s\b"
    r"|(?:^|\()(?:kidding|joking|joke|sarcasm)(?:[,.!)]|$| obviously| of course)"
)
LAUGHTER = _pattern(r"\b(?:lol|lmao|rofl|(?:ha){2,}h?)\b|[😂🤣😜😝🙃😉]|;-?\)")


def substance(text: str) -> set[str]:
    """The stems that make a sentence more than a pleasantry."""
    stems = {stem(word) for word in content_words(text)}
    return (stems - stems_of("empty") - stems_of("interjections")) | specifics(text)


def earnest(text: str, spans: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    written = [text[start:end] for start, end in spans]
    for index, sentence in enumerate(written):
        if MAKE_BELIEVE.search(sentence):
            return
        retracted = any(RETRACTION.search(near) for near in written[index : index + 2])
        unmeant = QUESTION.search(sentence) or HYPOTHETICAL.search(sentence) or retracted
        if substance(sentence) and not unmeant:
            yield spans[index]

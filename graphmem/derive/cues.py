"""What the wording of an English sentence shows about the kind of thing it is."""

import re
from collections.abc import Iterator

from graphmem.language.words import (
    content_words,
    is_function_word,
    lexicon,
    specifics,
    stem,
    stems_of,
    words,
)


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source.replace("'", "['’]"), re.IGNORECASE)


FIRST_PERSON = _pattern(r"\b(?:i|im|ive|me|my|mine|myself|we|us(?-i:(?<=us))|our|ours|ourselves)\b")
SINGULAR = _pattern(r"\b(?:i|im|ive|me|my|mine|myself)\b")
SECOND_PERSON = _pattern(r"\b(?:you|your|yours|yourself|ya|u|ur|y'all)\b")
OPENS_WITH_SPEAKER = _pattern(r"(?:i|im|ive|my|we|our)\b")
_PRONOUN = _pattern(r"\b(?:it|they|them|'em|their|he|him|his|she|her|there|these|those)\b")
# "It was hard to leave" needs nothing before it.
_EMPTY_SUBJECT = _pattern(
    r"(?:it|there)(?:'s|'ll| is| are| was| were| will| has been| feels| felt)\b"
)
OPENS_WITH_PRONOUN = _pattern(r"(?:it|they|he|she|his|her|their|that|this|these|those|there)\b")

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
GUESS = _pattern(
    r"\b(?:probably|maybe|perhaps|possibly|presumably|likely|might|must (?:be|have)|seems?|appears?"
    r"|sounds? like|looks like|i (?:guess|bet|suspect|suppose|assume|imagine|wonder|reckon)"
    r"|my guess)\b"
)
OPINION = _pattern(
    r"^i(?: (?:really |do )?(?:think|believe|feel like|heard|hear)|'m sure)(?: that)? "
)
RUMOUR = _pattern(
    r"^(?:apparently,?|(?:someone|somebody|they) (?:told me|said|mentioned)|word is|rumou?r has it"
    r"|i was told|i gather)(?: that)? "
)
SARCASM = _pattern(
    r"^(?:oh,? )?(?:sure|yeah|right),? (?:right,? )?and i(?:'m| am)\b|^yeah,? right\b"
)
RALLYING = _pattern(
    r"^(?:let's|lets|here's to|keep|good luck|wishing|hope|don't (?:give up|worry))\b"
    r"|^(?:(?:all the )?best (?:of luck|wishes)|fingers crossed|get well|take care)\b"
    r"|^sending (?:\w+ ){0,3}(?:vibes|love|hugs|thoughts|wishes|prayers|luck)\b"
    r"|\bwe (?:can|all|got this|gotta|should)\b|\bwe'll\b[^.]*\btogether\b"
    r"|^i (?:\S+ )?agree\b|^(?:love|loving|like|liking|digging) (?:that|this|those|the|it|how)\b"
)
PRAISE = _pattern(r"^(?:congrat\w*|well done|kudos|(?:good|great|nice) (?:job|work) (?:on|with))\b")
# Offers of help and reports of thinking aloud, as assistants make them.
SERVICE = _pattern(
    r"^(?:let me|as an ai|here(?:'s| is| are) (?:a|an|the|some|how|what)\b"
    r"|i (?:can|could) (?:help|also)"
    r"|i(?:'d| would) (?:recommend|suggest|be (?:happy|glad))|i (?:recommend|suggest|apologi[sz]e))"
)
STANDING_REQUEST = _pattern(
    r"^(?:please,? )?(?:always|never|call me|don't ever|from now on|going forward|in future"
    r"|(?:keep|make) (?:your |the |all )?(?:answers|replies|responses))\b"
    r"(?! (?:give up|stop|forget))"
    r"|^please\b.*\b(?:from now on|going forward|always|never)\b"
)
OFFER = _pattern(
    r"\b(?:would you like|do you (?:want|need|mind)|want me to|shall|should (?:i|we)"
    r"|(?:can|could|will|would) (?:you|i|we)|anything else)\b"
)
ECHO = _pattern(r"^(?:me (?:too|neither)|same(?: here)?|(?:so|neither) (?:do|am|have|did) i)\W*$")

_ASIDE = _pattern(r"\b(?:(?:tell|told|show|showed) you|let you know|you know|you see|thank you)\b")
_DROPPED_SUBJECT = _pattern(
    r"(?:(?:just|finally|recently|already|still|also|currently|never|really|totally) )*"
    r"(?:gonna|gotta|been|went|got|had|took|made|bought|saw|met|ran|won|lost|found|left|built|wrote"
    r"|began|did|quit|spent|sold|broke|read|love|hate|need|can't|\w{2,}ed"
    r"|(?!\w*thing|amazing|morning|evening|during|spring|thanksgiving)\w{3,}ing)\b"
)
_HAS_OWN_VERB = _pattern(
    r"\b(?:is|are|was|were|can|will|has|makes|helps|gives|takes|brings|looks|sounds|means"
    r"|must|might|may|would|could|should|seems|feels|felt|shows|keeps|lets|pays|requires|builds|opens|made|does"
    r"|(?:is|was|does)n't)\b|\w's\b|\ws (?:me|us)\b"
)
_CLAUSE_END = _pattern(r"[;:–—]| - | (?:but|because) |(?:,| and| so) (?:it|i|we|which)\b")
_RELATIVE = _pattern(r" (?:that|which|who)(?:'s| \w+)")
# "Running a marathon - that's great!" is said of the listener.
_APPRAISAL = _pattern(r"[,–—-] *(?:that(?:'s| is| must| sounds)|sounds|must be)\b")


def drops_its_subject(text: str) -> bool:
    """As in "Went hiking on Sunday", but not "Hiking is good for you"."""
    opening = _DROPPED_SUBJECT.match(text)
    if opening is None:
        return False
    is_subject = opening[0].lower().endswith("ing") and (
        _HAS_OWN_VERB.search(_RELATIVE.sub("", _CLAUSE_END.split(text)[0]))
        or _APPRAISAL.search(text)
    )
    # "Made me think" has dropped an "it".
    return not is_subject and not text[opening.end() :].startswith((" me ", " us "))


def refers_back(text: str) -> bool:
    """Whether a pronoun comes before anything in `text` that it could stand for."""
    if _EMPTY_SUBJECT.match(text):
        return False
    pronoun = _PRONOUN.search(text) or re.match(r"(?i:that|this) (?:is|was|has|\w+ed)\b", text)
    return pronoun is not None and len(content_words(text[: pronoun.start()])) <= 1


def impersonal_opening(text: str) -> str:
    """The words that need no change in the third person, up to the first that may."""
    changing = [FIRST_PERSON, SECOND_PERSON, *([_PRONOUN] if refers_back(text) else [])]
    starts = [match.start() for pattern in changing if (match := pattern.search(text))]
    return text[: min(starts, default=len(text))].rstrip(" .!")


def substance(text: str) -> set[str]:
    """The stems that make a sentence more than a pleasantry."""
    stems = {stem(word) for word in content_words(text)}
    return (stems - stems_of("empty") - stems_of("interjections")) | specifics(text)


def is_bare_assent(text: str) -> bool:
    found = words(text)
    return (
        bool(found)
        and found[0] in ("yes", "yeah", "yep", "yup", "no", "nope", "nah")
        and all(word in lexicon("assent") | lexicon("function") for word in found)
    )


def own_clauses(text: str) -> str:
    """The clauses of `text` in which the speaker speaks of itself and not of the listener."""
    clauses = re.split(r"[,;:–—]| ?- | (?:and|but|because|so|since) ", _ASIDE.sub("", text))
    return " ".join(c for c in clauses if FIRST_PERSON.search(c) and not SECOND_PERSON.search(c))


def is_concrete(text: str) -> bool:
    """Whether a sentence with no person in it is about one thing, where a maxim is about all."""
    first = (words(text) or [""])[0]
    definite = first == "the" or not (is_function_word(first) or first.endswith("ing"))
    return definite and len(substance(text)) >= 3 and not FIRST_PERSON.search(text)


def speaks_in_person(text: str) -> bool:
    """Whether "I" or "you" is left outside any title, where it is unclear who is meant."""
    unquoted = re.sub(r"\"[^\"]*\"|“[^”]*”", "", text)
    return bool(re.search(r"\b(?:I|[Mm]y|me|myself|[Ww]e|[Oo]ur|[Yy]our?)\b(?![-/])", unquoted))


def mid_sentence(text: str) -> str:
    """Only a function word is sure not to be a name."""
    first = text.split()[0]
    return (
        text[0].lower() + text[1:] if first.istitle() and is_function_word(first.lower()) else text
    )


def asserted(text: str, spans: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """The sentences among `spans` that claim something in earnest, and not of the listener."""
    return (span for span in earnest(text, spans) if not is_of_listener(text[span[0] : span[1]]))


def speaks_to_listener(sentence: str) -> bool:
    """An aside such as "so you know" does not count."""
    return bool(SECOND_PERSON.search(_ASIDE.sub("", sentence)))


def is_of_listener(sentence: str) -> bool:
    return bool(SECOND_PERSON.search(sentence)) and not substance(own_clauses(sentence))


def earnest(text: str, spans: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    written = [text[start:end] for start, end in spans]
    for index, sentence in enumerate(written):
        if MAKE_BELIEVE.search(sentence):
            return
        retracted = any(RETRACTION.search(near) for near in written[index : index + 2])
        unmeant = QUESTION.search(sentence) or HYPOTHETICAL.search(sentence) or retracted
        if substance(sentence) and not unmeant:
            yield spans[index]

"""An English observation taken apart: whom or what it speaks of, and what it says of that.

There is no parser behind this, only the fact that observations are short and open with their
subject. What it cannot take apart makes no claim, and so ends nothing.
"""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from graphmem.text.names import Person
from graphmem.text.words import is_english, is_function_word, lexicon, stem, stems_of, terms

LONGEST = 400
MONTH = "January|February|March|April|May|June|July|August|September|October|November|December"

REPORTED = re.compile(r"^According to [^,]{1,130}, ")
_QUOTED = re.compile(r"^.{1,60}? said: “(.*)”$")
_WRAPPED = re.compile(r"^it is (not|no longer) true that ", re.IGNORECASE)
_NEVER_SAID = re.compile(
    r" (?:never|did not) (?:said|say|told \w+|tell \w+|claimed|claim)(?: that)? (they|s?he|their) "
)
_HEARD = re.compile(
    r"^.{1,60}? (?:heard|was told|told \w+|says|said|stating|mentioned|found out"
    r"|learned|reali[sz]ed|is (?:pretty |fairly |quite )?sure)"
    r"(?: that)? (?=[A-Z]|the )"
)
_IN_PERSON = {
    r"(?:^|(?<=, )|(?<= but ))(?:I|[Ww]e)(?:'m| am|'re| are)\b": "{} is",
    r"(?:^|(?<=, )|(?<= but ))(?:I|[Ww]e)(?:'ve| have)\b": "{} has",
    r"(?:^|(?<=, )|(?<= but ))(?:I|[Ww]e)\b": "{}",
    r"^(?:My|Our)\b": "{}'s",
    r"\b(?:my|our)\b": "their",
}
_CONTRACTIONS = {"can't": "can not", "cannot": "can not", "won't": "will not", "n't": " not"}
DATE = re.compile(
    r",? ?\[[^\]]*\]|,? ?\b(?:(?:on|in|since|around|from|as of|by|of|during) )*"
    r"(?:the (?:week|weekend|spring|summer|autumn|fall|winter) (?:of|before|after) )?"
    rf"(?:(?:\w+day,? )?(?:\d\d?(?:(?: to |–)\d\d?)? )?(?:{MONTH}) \d{{4}}"
    r"|(?<=[nmed] )(?<!port )(?:19|20)\d\d)\b"
)
_NOW = r"now|these days|nowadays|currently|from now on|going forward|again|instead|at last"
_ADVERB = re.compile(
    rf",? ?\b(?:{_NOW}|just|recently|finally|actually|really|still|also|officially|already|"
    r"completely|totally|successfully|sadly|absolutely|definitely|any ?more|any longer|for good|"
    r"too$|as well$|at all$|after all$)\b,?",
    re.IGNORECASE,
)
_CHANGED = re.compile(rf"\b(?:{_NOW}|new|just|recently|finally)\b", re.IGNORECASE)
_ADDITIVE = re.compile(
    r"\b(?:also|too\W*$|as well|another|second|third|in addition|on the side|part-time|one of"
    r"|temporar\w+|for (?:the|a|a few|\w+) (?:days?|weekends?|weeks?|months?|summer|holidays)"
    r"|until (?:next |the end of|tomorrow|\w+day)|on (?:holiday|vacation)"
    r"|sometimes|occasionally)\b",
    re.IGNORECASE,
)
_UNREAL = re.compile(
    r"(?:will|would|might|may|could|should|used to|(?:is|are|was|were) (?:going to|about to|"
    r"thinking|considering|planning|hoping|looking|trying|tempted|supposed|moving|applying)"
    r"|(?:plans?|hopes?|wants?|intends?|needs?|decided|dreams?|wish(?:es)?) (?:to|of|on)\b"
    r"(?! be (?:called|addressed))|almost|nearly|thinks?|believes?)\b"
)
_CEASED = re.compile(r"\b(?:no longer|any ?more|any longer)\b")
_NEGATION = re.compile(
    r"^(?:(?:does|do|did) (?:not|never) |(?:no longer|never) )"
    r"|(?<=^is )(?:not|no longer) |(?<=^are )(?:not|no longer) |(?<=^was )(?:not|never) "
    r"|(?<=^has )(?:no longer|not|no|never) |(?<=^have )(?:not|no|never) |(?<=^can )not "
)
_DISLIKE = re.compile(r"^(?:hates?|dislikes?|detests?|can not stand|(?:has )?(?:gone|went) off)\b")
_ASIDE = re.compile(
    r",? (?:because|since|which|when|after|as they|though|while|so(?= they| that"
    r"| it)) |, so |[;:—–(]| - "
)
_JOINT = re.compile(r",? (?:and|but) (?:then )?|[,;] | [-–—] ")
# "Is vegan and afraid of dogs" says two things, unlike "is a health and safety officer".
_SHARED_VERB = re.compile(
    r"is (?:[\w-]+ and (?=[a-z-]+(?: (?:to|of|in|with|about|on) |$)|an? )"
    r"|an? [\w-]+ and (?=an? |[a-z]+ to ))"
)
# The parts of "was born and raised in Oslo and works there" mean nothing alone.
_AWAITS_ITS_END, _POINTS_BACK = re.compile(r"was \w+"), re.compile(r"^[^,;]* there$")
_AUXILIARIES = {"is", "are", "was", "were", "has", "have", "does", "do", "did", "will", "can"}
_BEFORE_A_VERB = {"now", "just", "still", "also", "never", "no", "recently", "finally", "actually"}
_OPENERS = re.compile(
    rf"^(?:(?:{_NOW}|actually|apparently|sadly|no|correction|update|as of [^,]+,)[,:]? )+",
    re.IGNORECASE,
)
_LONGEST_SUBJECT = 7


@dataclass(frozen=True)
class Clause:
    """One clause. `owner` is the peer that its subject is, or belongs to, and `noun` the rest.

    "Ana's sister no longer smokes" has the owner `ana`, the noun `sister`, the predicate `smokes`,
    and is `negated` and `changed`. One that is `additive` says that it comes on top of something.
    """

    text: str
    owner: str | None
    noun: tuple[str, ...]
    predicate: str
    negated: bool = False
    changed: bool = False
    additive: bool = False
    disowned: bool = False
    subject_text: str = ""
    owner_name: str = ""

    @property
    def subject(self) -> tuple[str | None, tuple[str, ...]]:
        return self.owner, self.noun

    @property
    def is_of_a_person(self) -> bool:
        is_named = self.subject_text.rpartition(" ")[2].istitle()
        if not self.noun or not stems_of("relations").isdisjoint(self.noun[-1 - is_named :]):
            return True
        return not self.owner and self.subject_text.istitle() and " " not in self.subject_text

    @cached_property
    def undated(self) -> str:
        return DATE.sub("", self.predicate).strip()

    @cached_property
    def terms(self) -> list[str]:
        return terms(self.undated)

    @property
    def verb(self) -> str:
        """For "is learning", the stem of "learning"."""
        first, second, *_ = [*self.predicate.split(), "", ""]
        return stem(second if first in ("is", "are") and second.endswith("ing") else first)

    @property
    def is_past(self) -> bool:
        return is_past_form(self.predicate.partition(" ")[0])


def claims_in(content: str, about: Person) -> list[Clause]:
    """`about` is the peer that the observation is filed under."""
    text = plain(content, about)
    if len(text) > LONGEST or not is_english(text):
        return []
    wrapped = _WRAPPED.match(text)
    text = text[wrapped.end() :] if wrapped else text
    never_said = _NEVER_SAID.search(text)
    if never_said:
        text = text.replace(never_said[0], "'s " if never_said[1] == "their" else " ")
    parts = (clause for part in _statements(text, about) for clause in clauses(part, about))
    found = [claim for clause in parts if (claim := _claim(clause, about))]
    if not (wrapped or never_said):
        return found
    ceased = bool(wrapped and wrapped[1] == "no longer")
    return [
        replace(it, negated=not it.negated, changed=ceased, disowned=not ceased) for it in found
    ]


def plain(content: str, about: Person) -> str:
    """Without who reported it, and in the third person."""
    text = REPORTED.sub("", content).replace("’", "'")
    if quoted := _QUOTED.match(text):
        text = quoted[1]
        for pattern, third in _IN_PERSON.items():
            text = re.sub(pattern, third.format(about.name), text)
    return text.rstrip(".! ")


def clauses(text: str, about: Person) -> list[str]:
    """ "Ana lives in Oslo and has a cat" is two. Each gets the subject of the first."""
    subject, predicate = subject_and_predicate(text, about)
    if not predicate:
        return [text]
    shared = _SHARED_VERB.match(predicate)
    if shared and not _opens_with_a_verb(rest := predicate[shared.end() :]):
        predicate = f"{shared[0]}is {rest}"
    found, start = [], 0
    for joint in _JOINT.finditer(predicate):
        rest = predicate[joint.end() :]
        if _AWAITS_ITS_END.fullmatch(predicate[start : joint.start()]) or _POINTS_BACK.search(rest):
            continue
        again = re.match(rf"(?:{re.escape(about.name)}|they|s?he) ", rest)
        if (again and subject == about.name) or (not again and _opens_with_a_verb(rest)):
            found.append(predicate[start : joint.start()])
            start = joint.end() + (again.end() if again else 0)
    return [f"{subject} {part}" for part in (*found, predicate[start:])]


def is_past_form(word: str) -> bool:
    return word in lexicon("irregular") or (word.endswith("ed") and not word.endswith("eed"))


def noun_of(phrase: str) -> tuple[str, ...]:
    return tuple(term for term in terms(phrase) if term not in ("new", "current"))


def _statements(text: str, about: Person) -> list[str]:
    """Parts with subjects of their own, as in "Another reorg, Ana's manager is Yvonne"."""
    text = re.sub(r", they(?:'ve| have) ", f", {about.name} has ", _HEARD.sub("", text))
    opens = rf"(?:{re.escape(about.name)}'s|(?:the|their|(?!{re.escape(about.name)}\b)[A-Z]\w+)) "
    parts, start = [], 0
    for joint in re.finditer(
        rf"(?:[,;:]| [-–—]|,? (?:but|so)) (?={opens}|{re.escape(about.name)} )", text
    ):
        first, rest = text[start : joint.start()], text[joint.end() :]
        same_subject = first.startswith(f"{about.name} ") and rest.startswith(f"{about.name} ")
        if subject_and_predicate(rest, about)[1] and not same_subject:
            parts.append(first)
            start = joint.end()
    return [re.sub(r"^their ", f"{about.name}'s ", part) for part in (*parts, text[start:])]


def _claim(clause: str, about: Person) -> Clause | None:
    subject, said = subject_and_predicate(_OPENERS.sub("", clause), about)
    for short, whole in _CONTRACTIONS.items():
        said = said.replace(short, whole)
    predicate = _ADVERB.sub("", _ASIDE.split(said)[0]).strip()
    predicate, disliked = _DISLIKE.subn("likes", predicate)
    predicate, negations = _NEGATION.subn("", predicate)
    predicate = re.sub(r"^ha(?:s|ve) been (?=\w+ing\b|an? )", "is ", predicate)
    if re.match(r"ha(?:s|ve) ", predicate) and is_past_form(predicate.split()[1]):
        predicate = re.sub(r"^\w+ (?:got (?=an? (?!(?:new )?job))(?P<owns>)|)", _aspect, predicate)
    if not predicate or _UNREAL.match(predicate):
        return None
    owned = re.match(rf"{re.escape(about.name)}\b(?:'s| and .*)?", subject, re.IGNORECASE)
    noun = noun_of(subject[owned.end() :] if owned else subject)
    return Clause(
        text=f"{clause}.",
        owner=about.id if owned else None,
        noun=noun,
        predicate=predicate,
        negated=(disliked + negations) % 2 == 1,
        changed=bool(_CHANGED.search(clause) or _CEASED.search(clause)),
        additive=bool(_ADDITIVE.search(re.split(r", (?:and|but|so) ", clause)[0])),
        subject_text=subject,
        owner_name=about.name
        if owned and (not noun or noun[-1] not in stems_of("relations"))
        else subject,
    )


def _aspect(perfect: re.Match[str]) -> str:
    """ "Has moved" is "moved", and "has got a cat" is "has a cat"."""
    return "" if perfect["owns"] is None else "has "


def subject_and_predicate(text: str, about: Person) -> tuple[str, str]:
    """The subject, and all that follows it."""
    if re.match(rf"{re.escape(about.name)} (?!and )", text, re.IGNORECASE):
        return text[: len(about.name)], text[len(about.name) + 1 :]
    parts = text.split()
    for index, word in enumerate(parts[1 : _LONGEST_SUBJECT + 1], 1):
        before, after = parts[index - 1], " ".join(parts[index + 1 : index + 2])
        if word.removesuffix("n't") in _AUXILIARIES or word in _BEFORE_A_VERB:
            return " ".join(parts[:index]), " ".join(parts[index:])
        if before.endswith("s") and word in ("live", "stay", "go", "run", "start", "cost"):
            return " ".join(parts[:index]), " ".join(parts[index:])
        opens_a_noun = before.endswith("'s") or is_function_word(before.lower())
        is_a_plural = word.endswith("s") and _opens_with_a_verb(f"{after} x", plural=True)
        if not opens_a_noun and not is_a_plural and _is_a_verb(word):
            return " ".join(parts[:index]), " ".join(parts[index:])
    return text, ""


def _is_a_verb(word: str) -> bool:
    third_person = word.endswith("s") and not word.endswith(("ss", "us", "'s", "is"))
    if is_function_word(word):
        return word in lexicon("irregular")
    return word.islower() and (third_person or is_past_form(word))


def _opens_with_a_verb(text: str, plural: bool = False) -> bool:
    """In "cats and dogs with spots", what follows "dogs" shows that it is no verb."""
    first, second, *_ = [*text.split(), "", ""]
    if first.removesuffix("n't") in _AUXILIARIES:
        return True
    if first in _BEFORE_A_VERB:
        return plural or second == "longer" or second in _AUXILIARIES or _is_a_verb(second)
    if is_past_form(first):
        return plural or is_function_word(second) or second.istitle()
    return not plural and bool(second) and first in lexicon("states")

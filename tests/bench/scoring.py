"""LoCoMo's token F1, and whether a reply holds a short answer."""

import re
import string
from collections import Counter
from statistics import fmean

import snowballstemmer

_STEMMER = snowballstemmer.stemmer("porter")
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)
_DROPPED = {"a", "an", "the", "and"}
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
_DIGITS = {word: str(value) for value, word in enumerate(_NUMBERS.split())}
_SLIGHT = _DROPPED | {"i", "my", "you", "your", "in", "at", "on", "of", "to", "for", "is", "was"}


def f1(answer, gold, category):
    gold = str(gold).split(";")[0] if category == 3 else str(gold)
    if category != 1:
        return _overlap(answer, gold)
    given = answer.split(",")
    return fmean(max(_overlap(item, wanted) for item in given) for wanted in gold.split(","))


def _overlap(answer, gold):
    given, wanted = _tokens(answer), _tokens(gold)
    return 2 * (given & wanted).total() / (given.total() + wanted.total() or 1)


def _tokens(text):
    words = text.lower().translate(_NO_PUNCTUATION).split()
    return Counter(_STEMMER.stemWord(word) for word in words if word not in _DROPPED)


def holds_answer(reply, gold, question):
    """Whether it has all that the answer, or an accepted variant, adds to the question."""
    given = _words(reply)
    for variant in re.split(r"\. (?=.*acceptable)", str(gold)):
        wanted = _words(re.sub(r"\(.*", "", variant))
        if wanted and (wanted - _words(question) or wanted) <= given:
            return True
    return False


def _words(text):
    found = re.findall(r"\d+(?:\.\d+)?|[^\W\d]+", re.sub(r"(?<=\d),(?=\d)", "", text.lower()))
    return {_DIGITS.get(word) or _STEMMER.stemWord(word) for word in found if word not in _SLIGHT}

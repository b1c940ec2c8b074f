"""LoCoMo's token F1."""

import string
from collections import Counter
from statistics import fmean

import snowballstemmer

_STEMMER = snowballstemmer.stemmer("porter")
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)
_DROPPED = {"a", "an", "the", "and"}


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

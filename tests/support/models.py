"""Scripted models for tests of logic. They plug in where the real ones do."""

import re
import zlib

from graphmem.inference.interfaces import Models, Succession
from graphmem.language.words import terms

IRREGULAR = {"am": "is", "have": "has", "do": "does", "don't": "doesn't", "go": "goes"}
UNCHANGED = {"went", "ran", "got", "was", "had", "will", "can", "met", "saw", "bought", "never"}
UNCHANGED |= {"put", "sold"}


def third_person(sentence, name):
    def conjugate(match):
        verb = match[1]
        past = verb.endswith("ed") or verb in UNCHANGED
        return f"{name} {IRREGULAR.get(verb, verb if past else verb + 's')}"

    sentence = re.sub(r"\bI ([\w']+)", conjugate, sentence.replace("I'm", "I am"))
    return re.sub(r"\bme\b", name, re.sub(r"\b[Mm]y\b", f"{name}'s", sentence))


class ScriptedGenerator:
    """Restates by rule and answers with the first note. `script` overrides either by a substring.

    A scripted value may be an exception to raise, or an async function of the task. `form` is
    its reply when asked to fill one in, and `plans` are its calls of tools, round by round.
    `dreams` has its descriptions and patterns, each by cues such as "Leila & bakery".
    """

    name = "scripted"

    def __init__(self):
        self.script = {}
        self.tasks = []
        self.form = None
        self.plans = []
        self.same_matter = False
        self.dreams = {"description": {}, "pattern": {}}

    async def prepare(self, prompt, urgency=None):
        pass

    async def generate(self, task):
        self.tasks.append(task)
        if task.text.startswith("Form: "):
            return self.form
        if "same" in task.schema["required"]:
            return {"first": "", "second": "", "same": self.same_matter}
        [field] = task.schema["required"]
        if field in self.dreams:
            return {field: await self._dreamt(field, task)}
        if field == "calls":
            return {field: self.plans.pop(0) if self.plans else []}
        for cue, reply in self.script.items():
            if cue in task.text.splitlines()[-1]:
                if isinstance(reply, Exception):
                    raise reply
                return {field: await reply(task) if callable(reply) else reply}
        if field == "answer":
            return {field: task.text.splitlines()[0].removeprefix("- ")}
        given = dict(line.split(": ", 1) for line in task.text.splitlines())
        return {field: third_person(given["Sentence"], given["Speaker"])}

    async def _dreamt(self, field, task):
        for cues, reply in self.dreams[field].items():
            if all(cue in task.text for cue in cues.split(" & ")):
                return await reply(task) if callable(reply) else reply
        return None


class HashingEmbedder:
    def __init__(self, name="hashing", width=64):
        self.name = name
        self.width = width

    async def embed_query(self, text):
        vector = [0.01] * self.width
        for term in terms(text):
            vector[zlib.crc32(term.encode()) % self.width] += 1
        return vector

    async def embed_passages(self, texts, urgency):
        return [await self.embed_query(text) for text in texts]


class OverlapVerifier:
    """A claim is entailed if the premise has all its words, and both or neither is negated."""

    name = "overlap"

    async def entailment(self, pairs, urgency):
        return [
            float(set(terms(claim)) <= set(terms(premise)) and _denies(claim) == _denies(premise))
            for premise, claim in pairs
        ]


def _denies(text):
    return bool(re.search(r"\b(?:not|no longer|never)\b|n't", text))


def scripted_models():
    generator = ScriptedGenerator()
    return Models(generator, generator, HashingEmbedder(), OverlapVerifier())


class OverlapReranker:
    """Its log odds rise with the share of the query's words that the text has."""

    name = "overlap"

    async def relevance(self, pairs, urgency):
        shares = (len(set(terms(a)) & set(terms(b))) / (len(set(terms(a))) or 1) for a, b in pairs)
        return [20 * share - 10 for share in shares]


class ScriptedJudge:
    """`odds` are of contradiction, for a premise that holds the key. Any other premise entails."""

    def __init__(self, **odds):
        self.odds = odds

    async def contradiction(self, pairs, urgency):
        return [next((v for key, v in self.odds.items() if key in a), -6) for a, _ in pairs]


class ScriptedProber:
    """`odds` are by the later statement, and `jokes` by a word of the sentence."""

    def __init__(self, odds=(), fixed=False, jokes=()):
        self.odds, self.fixed, self.jokes = dict(odds), fixed, dict(jokes)
        self.pairs = []

    async def successions(self, pairs, urgency):
        self.pairs += pairs
        return [
            tuple(Succession(self.odds.get(it, 0), self.fixed) for it in pair) for pair in pairs
        ]

    async def jests(self, sentences, urgency):
        return [max((v for k, v in self.jokes.items() if k in it), default=-9) for it in sentences]

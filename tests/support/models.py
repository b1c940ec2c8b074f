"""Scripted models for tests of logic. They plug in where the real ones do."""

import re
import zlib
from functools import partial

from graphmem.inference.interfaces import Models
from graphmem.inference.tasks.answer import BRIEFLY
from graphmem.text.words import terms
from tests.support import noting, reading


def prompt_of(task):
    return task.prompt.version.partition("-")[0]


class ScriptedGenerator:
    """Takes notes by rule, and answers with the sentence that has most of the question's words.

    `script` overrides either, by a substring of the sentence or the question. A scripted value may
    be an exception to raise, or an async function of the task. `replies` has whole replies by the
    name of their prompt: one for every call, or a list of them to use up. `form` is its reply when
    asked to fill one in. `dreams` has its descriptions and patterns, each by cues such as
    "Leila & bakery".
    """

    name = "scripted"

    def __init__(self):
        self.script = {}
        self.replies = {}
        self.tasks = []
        self.form = None
        self.endings = {}
        self.links = {}
        self.dreams = {"description": {}, "pattern": {}}

    async def prepare(self, prompt, urgency=None):
        pass

    def texts(self, prompt):
        return [task.text for task in self.tasks if prompt_of(task) == prompt]

    async def generate(self, task):
        self.tasks.append(task)
        if given := self.replies.get(prompt := prompt_of(task)):
            return given.pop(0) if isinstance(given, list) else given
        match prompt:
            case "read":
                return await self._notes(task)
            case "plan":
                return {"wants": "", "in short": ""} | reading.plan(task.text)
            case "answer":
                question = task.text.removesuffix(f"\n{BRIEFLY}").splitlines()[-1]
                words = await self._scripted(task, question, lambda: reading.closest(task.text))
                return reading.reply(task.text, words)
            case "check" | "search" | "fill":
                return {"check": {"follows": False}, "search": {"searches": []}}.get(
                    prompt, self.form
                )
            case "name":
                given = re.search(r"(?:Call me|My name is) (\w+)", task.text)
                return {"own_name_given": bool(given), "name": given and given[1]}
            case "life_area":
                return {"area": noting.life_area(task.text)}
            case "concern":
                topic, text = (set(terms(it.partition(": ")[2])) for it in task.text.splitlines())
                return {"about": "", "match": bool(topic & text)}
            case "earnest":
                return {"from": "", "note is": "true"}
            case "worth":
                return {"note is": "a fact"}
            case "when":
                return {"when": ""}
            case "assume":
                return {"facts": []}
            case "voice":
                return {"doing": "", "holds": "plain"}
            case "infer":
                return {"ask": "nothing", "follows": await self._substituted(task)}
            case "deduce":
                return {"because": None, "answer": None}
            case "reveals":
                return {"reveals": True}
            case "connect":
                return {"links": [it for cue, it in self.links.items() if cue in task.text]}
            case "lasting":
                return {"it is": "a rule"}
            case "sound":
                return {"it is": "sound"}
            case "instances":
                *notes, habit = task.text.splitlines()
                wanted = set(terms(habit.partition(" often ")[2]))
                fits = (wanted <= set(terms(it)) for it in notes)
                return {str(at): "yes" if it else "no" for at, it in enumerate(fits, 1)}
            case "relate":
                return self._relation(task)
        [field] = task.schema["required"]
        if field in self.dreams:
            return {field: await self._dreamt(field, task)}
        return {field: await self._scripted(task, task.text.splitlines()[-1], lambda: None)}

    async def _substituted(self, task):
        """One note says what a name stands for, and the other is told again with that."""
        notes = task.text.splitlines()
        for name, description in self.dreams["description"].items():
            if len(notes) == 2 and all(name in it for it in notes):
                description = await description(task) if callable(description) else description
                others = [it for it in notes if description not in it]
                return others[0].replace(name, description) if len(others) == 1 else None
        return None

    def _relation(self, task):
        """At a glance, any note may end another. On reflection, only one of `endings` does."""
        how = next((how for cue, how in self.endings.items() if cue in task.text), None)
        ends = how or "why" not in task.schema["properties"]
        return {"old note": "now false" if ends else "still true", "how": how, "why": ""}

    async def _notes(self, task):
        name, lines = noting.parsed(task.text)
        notes = []
        for number, line in enumerate(lines, 1):
            note = await self._scripted(task, line, partial(noting.notes_on, line, name))
            told = [note] if isinstance(note, str) else note or []
            notes += [{"line": number, "note": it, "kind": noting.kind(line, it)} for it in told]
        return {"sort": noting.sort(lines), "notes in": "English", "notes": notes}

    async def _scripted(self, task, line, otherwise):
        for cue, reply in self.script.items():
            if cue in line:
                if isinstance(reply, Exception):
                    raise reply
                return await reply(task) if callable(reply) else reply
        return otherwise()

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
    """One for each part that the server loads."""
    generator = ScriptedGenerator()
    readers = OverlapVerifier(), OverlapReranker(), OverlapContradictionScorer()
    return Models(generator, generator, HashingEmbedder(), *readers)


class OverlapReranker:
    """Its log odds rise with the share of the query's words, but a speaker's name, in the text."""

    name = "overlap"

    async def relevance(self, pairs, urgency):
        def share(query, text):
            topic = set(terms(query)) - set(terms(" ".join(re.findall(r"(\w+):", text))))
            return len(topic & set(terms(text))) / (len(topic) or 1)

        shares = (share(*pair) for pair in pairs)
        return [20 * share - 10 for share in shares]


class OverlapContradictionScorer:
    """Whatever the premise does not entail, it contradicts."""

    async def conflict(self, pairs, urgency):
        return [1 - it for it in await OverlapVerifier().entailment(pairs, urgency)]


class ScriptedContradictionScorer:
    """A premise contradicts every claim if it has one of `words`, and otherwise none."""

    def __init__(self, *words):
        self.words = words

    async def conflict(self, pairs, urgency):
        return [float(any(word in premise for word in self.words)) for premise, _ in pairs]

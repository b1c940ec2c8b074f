"""From one message to checked facts. The model reads, and code keeps the books."""

from dataclasses import dataclass, field, replace

from graphmem.derive import checking, facts, mending
from graphmem.derive.parting import parted
from graphmem.derive.passed import BY_SORT, BY_VOICE, Passed
from graphmem.derive.windows import Line, Window, windows
from graphmem.errors import ModelError
from graphmem.inference.authorship import Author
from graphmem.inference.interfaces import Models, Task
from graphmem.inference.prompts import load_prompt
from graphmem.inference.tasks import keep, voice
from graphmem.inference.tasks import read as task
from graphmem.inference.tasks.read import Note, Notes, Sort
from graphmem.inference.tasks.voice import Voices
from graphmem.language.pronouns import unstated_genders
from graphmem.language.words import is_surely_english, words
from graphmem.policy.rules import BOUND
from graphmem.records import Fact, Json
from graphmem.store.observations import Turn

_SHORT = 2
# Given a message from "Ana's neighbour", a model writes notes on Ana.
_STAND_IN = "Quinlan"
# With these, a model notes that a thing was said, and not the thing.
_REPORTING = ("mentions", "corrected")


@dataclass
class Reading:
    """`authors` names the model behind each fact, by the fact's content."""

    unread: int
    facts: list[Fact] = field(default_factory=list)
    passed: list[Passed] = field(default_factory=list)
    authors: dict[str, str] = field(default_factory=dict)


class _CutOffError(ModelError):
    pass


async def read(models: Models, turn: Turn, limit: int | None, guidance: str | None) -> Reading:
    """`limit` is the most sentences to read."""
    parts, unread = windows(turn, models.reading_profile.window, limit)
    reader = _Reader(models, turn, guidance, Reading(unread, passed=[Passed.MARKUP] * (not parts)))
    for window in parts:
        await reader.read(window)
    return reader.reading


class _Reader:
    def __init__(self, models: Models, turn: Turn, guidance: str | None, reading: Reading) -> None:
        self._models, self._turn, self._guidance, self.reading = models, turn, guidance, reading
        self._author = Author(models.deriver)

    async def read(self, window: Window) -> None:
        try:
            await self._read(window)
        except _CutOffError:
            if len(window.lines) == 1:
                raise
            for half in window.halves():
                await self.read(half)

    async def _read(self, window: Window) -> None:
        # A short message often gives no notes, and then it does not matter whose words they are.
        notes = await self._own_notes(window) if len(window.lines) <= _SHORT else None
        if notes is None or notes.found:
            told = await voice.voices(self._call, window.text, len(window.lines))
            if told.other:
                await self._read_apart(window, told)
                return
        await self._keep(notes or await self._own_notes(window), window)

    async def _read_apart(self, window: Window, told: Voices) -> None:
        """The writer's lines, and then what someone whom the writer knows wrote in the others."""
        self.reading.passed.append(BY_VOICE[told.voice])
        own, other = parted(window, told)
        if own.lines:
            await self._keep(await self._own_notes(own), own)
        if other.lines and told.author and words(told.author) != words(self._turn.speaker.name):
            notes = await self._notes(other.by(_STAND_IN))
            found = [
                replace(it, text=it.text.replace(_STAND_IN, told.author))
                for it in notes.found
                # An order in someone else's text must never become the writer's.
                if it.kind not in (*BOUND, "project_fact")
            ]
            await self._keep(replace(notes, sort=Sort.NEWS, found=found), other.by(told.author))

    async def _own_notes(self, window: Window) -> Notes:
        notes = await self._notes(window)
        found = [checking.on_its_line(it, window) for it in notes.found]
        return replace(notes, found=mending.sorted_by_rule(self._turn, found, window.lines))

    async def _notes(self, window: Window) -> Notes:
        notes = await task.read(self._call, window.text, len(window.lines))
        notes = replace(notes, model=self._author.name)
        # A correction must show by itself. After a first allergy, a second one passes for it.
        if notes.sort == Sort.CORRECTION and notes.found and window.earlier:
            alone = await self._notes(replace(window, earlier=[]))
            return notes if alone.sort == Sort.CORRECTION else replace(notes, sort=Sort.NEWS)
        return notes

    async def _in_its_language(self, note: Note, language: str, line: Line) -> Note:
        """Outside English, a small model often translates, or copies a sentence with its "I"."""
        is_amiss = is_surely_english(note.text) or note.text.rstrip(".。") in line.text
        if language == "English" or not is_amiss:
            return note
        text = await task.reworded(self._call, line.speaker, line.text, note.text, language)
        return replace(note, text=text)

    async def _keep(self, notes: Notes, window: Window) -> None:
        if not notes.found:
            self.reading.passed.append(BY_SORT.get(notes.sort, Passed.REQUEST))
        for note in (part for it in notes.found for part in mending.parts(self._turn, it)):
            found = await self._fact(note, notes, window)
            if isinstance(found, Passed):
                self.reading.passed.append(found)
            elif found.content not in self.reading.authors:
                self.reading.facts.append(found)
                self.reading.authors[found.content] = notes.model

    async def _fact(self, note: Note, notes: Notes, window: Window) -> Fact | Passed:
        found: Fact | Passed = Passed.UNSUPPORTED
        if mending.is_an_order(note, notes.sort, line := checking.own_line(note, window)):
            found = facts.quoted(self._turn, note, line)
        else:
            note = await self._in_its_language(note, notes.language, line)
            if support := await checking.support(self._models.verifier, self._call, note, window):
                found = facts.stated(self._turn, note, support, notes.sort == Sort.CORRECTION)
        if isinstance(found, Passed) or not self._guidance:
            return found
        is_kept = await keep.is_kept(self._call, self._guidance, found.claim)
        return found if is_kept else Passed.EXCLUDED

    async def _call(self, prompt: str, text: str, schema: Json) -> Json:
        longest = self._models.reading_profile.notes
        given = Task(
            load_prompt(prompt), text, schema, longest, avoid=(*_REPORTING, *unstated_genders(text))
        )
        if (reply := await self._author.generate(given)) is None:
            raise _CutOffError(f"{self._author.name} did not finish its reply in {longest} tokens.")
        return reply

"""From one message to checked facts. The model reads, and code keeps the books."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from itertools import chain

from graphmem.derive import facts, names, repairs
from graphmem.derive import support as checking
from graphmem.derive.labels import labelled
from graphmem.derive.presuppositions import passed_over, unreached, with_assumptions
from graphmem.derive.quotations import (
    is_bare,
    is_supposed,
    may_give_orders,
    parted,
    set_off,
    taken_back,
)
from graphmem.derive.skips import BY_SORT, BY_VOICE, SkipReason
from graphmem.derive.windows import Window, WindowLine, windows
from graphmem.domain.beliefs import Fact
from graphmem.domain.rules import BOUND
from graphmem.domain.types import Json
from graphmem.inference.authorship import Author
from graphmem.inference.interfaces import Models, Task
from graphmem.inference.prompts import load_prompt
from graphmem.inference.tasks import read as task
from graphmem.inference.tasks import voice, worth
from graphmem.inference.tasks.calls import CutOffError, whole_reply
from graphmem.inference.tasks.read import Note, Notes, Sort
from graphmem.inference.tasks.voice import Voices
from graphmem.store.beliefs.observations import Turn
from graphmem.text.names import renamed
from graphmem.text.pronouns import unstated_genders
from graphmem.text.words import is_surely_english, terms, words

_SHORT = 2
_MAY_BE_CHATTER = ("attribute", "event", "plan", "preference")
# Given a message from "Ana's neighbour", a model writes notes on Ana.
_STAND_IN = "Quinlan"
# With these, a model notes how a thing was said, and not the thing.
_REPORTING = ("mentions", "corrected", "latter")

Pause = Callable[[], Awaitable[None]]


@dataclass
class Derivation:
    """`authors` names the model behind each fact, by the fact's content."""

    unread: int = 0
    facts: list[Fact] = field(default_factory=list)
    passed: list[SkipReason] = field(default_factory=list)
    authors: dict[str, str] = field(default_factory=dict)


async def read(
    models: Models, turn: Turn, limit: int | None, instructions: str | None, pause: Pause | None
) -> Derivation:
    """`limit` is the most sentences to read. A `pause` comes before each call of the model."""
    name = turn.called or names.UNKNOWN if turn.is_nameless else turn.speaker.name
    reader = _Reader(models, turn, name, instructions, pause)
    await reader.read_all(limit)
    if turn.is_nameless and (told := await reader.name_given()):
        if told.gives_name != name:
            reader = _Reader(models, turn, str(told.gives_name), instructions, pause)
            await reader.read_all(limit)
        await reader.add(told, reader.author.name)
    return reader.reading


class _Reader:
    """The model knows the writer as `name`. Facts are stored under the peer's own."""

    def __init__(
        self, models: Models, turn: Turn, name: str, instructions: str | None, pause: Pause | None
    ) -> None:
        self._models, self._stored_as, self._instructions = models, turn, instructions
        self._turn = replace(turn, speaker=replace(turn.speaker, name=name))
        self._pause = pause
        self._own: list[Window] = []
        self.reading, self.author = Derivation(), Author(models.deriver)

    async def read_all(self, limit: int | None) -> None:
        parts, self.reading.unread = windows(self._turn, self._models.reading_profile.window, limit)
        if not parts:
            self.reading.passed.append(SkipReason.MARKUP)
        for window in parts:
            await self.read(window)

    async def name_given(self) -> Fact | None:
        own = [line for window in self._own for line in window.lines]
        asked = self._own[0].earlier if self._own else []
        return await names.given(self._call, self._stored_as, own, asked, self.reading.facts)

    async def add(self, fact: Fact, model: str) -> None:
        if fact.content in self.reading.authors:
            self.reading.facts = [it for it in self.reading.facts if it.content != fact.content]
        found = await labelled(self._call, self._stored_as, fact, self._instructions)
        if isinstance(found, SkipReason):
            self.reading.passed.append(found)
        else:
            self.reading.facts.append(found)
            self.reading.authors[found.content] = model

    async def read(self, window: Window) -> None:
        try:
            await self._read(window)
        except CutOffError:
            if len(window.lines) == 1:
                raise
            for half in window.halves():
                await self.read(half)

    async def _read(self, window: Window) -> None:
        # A short message often gives no notes, and then it does not matter whose words they are.
        notes = await self._own_notes(window) if len(window.lines) <= _SHORT else None
        if notes is None or notes.found:
            told = await voice.voices(self._call, window.text, [it.text for it in window.lines])
            if told.other and not is_bare(window, told):
                await self._read_apart(window, told)
                return
        self._own.append(window)
        notes, meant = notes or await self._own_notes(window), []
        for note in notes.found:
            if reason := await self._unmeant(note, window):
                self.reading.passed.append(reason)
            else:
                meant.append(note)
        await self._keep(replace(notes, found=meant), window)

    async def _unmeant(self, note: Note, window: Window) -> SkipReason | None:
        """Asked about a whole message, the model overlooks many a quotation or supposition."""
        if note.line in taken_back(window.lines):
            return SkipReason.JOKE
        if is_supposed(note, window.lines[note.line - 1]):
            return SkipReason.FICTION
        if note.line not in set_off(window.lines):
            return None
        is_earnest = await voice.is_earnest(self._call, window.plain, note.text)
        return None if is_earnest else SkipReason.PASTED

    async def _read_apart(self, window: Window, told: Voices) -> None:
        """The writer's lines, and then what someone whom the writer knows wrote in the others."""
        self.reading.passed.append(BY_VOICE[told.voice])
        own, other = parted(window, told)
        if own.lines:
            self._own.append(own)
            notes = await self._own_notes(own)
            found = [it for it in notes.found if it.kind != "instruction" or may_give_orders(told)]
            await self._keep(replace(notes, found=found), own)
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
        notes = checking.placed(await self._notes(window), window)
        if not set_off(window.lines):
            notes = await self._with_the_rest(notes, window)
        notes = checking.placed(await with_assumptions(self._call, notes, window.lines), window)
        passing = await repairs.passing_orders(self._call, notes.found, window.lines)
        found = repairs.sorted_by_rule(self._turn, notes.found, window.lines, passing)
        return replace(notes, found=found)

    async def _with_the_rest(self, notes: Notes, window: Window) -> Notes:
        """A small model stops early: at a request, or after the first fact."""
        left, before = passed_over(notes, window.lines), list[WindowLine]()
        if not left:
            left, before = unreached(notes, window.lines)
        if not left:
            return notes
        again = await self._notes(Window([*left.values()], window.earlier + before))
        more = [replace(it, line=[*left][it.line - 1]) for it in again.found]
        return replace(notes, found=notes.found + more)

    async def _notes(self, window: Window) -> Notes:
        notes = await task.read(self._call, window.text, len(window.lines))
        notes = replace(notes, model=self.author.name)
        # A correction must show by itself. After a first allergy, a second one passes for it.
        if notes.sort == Sort.CORRECTION and notes.found and window.earlier:
            alone = await self._notes(replace(window, earlier=[]))
            if alone.sort != Sort.CORRECTION:
                # It may have noted only what is over, and not what took its place.
                noted = set(terms(" ".join(it.text for it in notes.found)))
                is_lost = noted.isdisjoint(terms(" ".join(it.text for it in window.lines)))
                return replace(notes, sort=Sort.NEWS, found=notes.found + alone.found * is_lost)
        return notes

    async def _in_its_language(self, note: Note, language: str, line: WindowLine) -> Note:
        """Outside English, a small model often translates, or copies a sentence with its "I"."""
        is_amiss = is_surely_english(note.text) or note.text.rstrip(".。") in line.text
        if language == "English" or not is_amiss:
            return note
        text = await task.reworded(self._call, line.speaker, line.text, note.text, language)
        return replace(note, text=text)

    async def _keep(self, notes: Notes, window: Window) -> None:
        if not notes.found:
            self.reading.passed.append(BY_SORT.get(notes.sort, SkipReason.REQUEST))
        split = (repairs.parts(self._turn, it, window.lines[it.line - 1]) for it in notes.found)
        for note in chain.from_iterable(split):
            found = await self._fact(note, notes, window)
            if isinstance(found, SkipReason):
                self.reading.passed.append(found)
            elif found.content not in self.reading.authors:
                await self.add(found, notes.model)

    async def _fact(self, note: Note, notes: Notes, window: Window) -> Fact | SkipReason:
        turn, line = self._stored_as, checking.own_line(note, window)
        if repairs.is_an_order(note, notes.sort, line):
            return facts.quoted(turn, note, line)
        note = await self._in_its_language(note, notes.language, line)
        support = await checking.support(self._models.verifier, self._call, note, window)
        if support is None:
            return SkipReason.UNSUPPORTED
        if await self._is_chatter(note):
            return SkipReason.SMALL_TALK
        if notes.language != "English" and not note.when:
            note = replace(note, when=await task.time_in(self._call, note.text))
        note = replace(note, text=renamed(note.text, self._turn.speaker.name, turn.speaker.name))
        return facts.stated(turn, note, support, notes.sort == Sort.CORRECTION)

    async def _is_chatter(self, note: Note) -> bool:
        name = self._turn.speaker.name
        if note.kind not in _MAY_BE_CHATTER or note.is_ruled or name not in note.text:
            return False
        # To the model, whatever "User" does is part of a chat.
        text = renamed(note.text, name, _STAND_IN) if name == names.UNKNOWN else note.text
        return await worth.is_chatter(self._call, text, note.kind == "preference")

    async def _call(self, prompt: str, text: str, schema: Json) -> Json:
        if self._pause:
            await self._pause()
        longest = self._models.reading_profile.notes
        given = Task(
            load_prompt(prompt), text, schema, longest, avoid=(*_REPORTING, *unstated_genders(text))
        )
        return await whole_reply(self.author, given)

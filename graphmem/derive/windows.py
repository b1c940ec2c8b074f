"""A message as the model reads it: numbered sentences, a window at a time, after what led to it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import timedelta

from graphmem.domain.messages import Message, Span
from graphmem.store.beliefs.observations import Turn
from graphmem.text import cues
from graphmem.text.clauses import is_bare_courtesy, without_address
from graphmem.text.markup import prose_spans
from graphmem.text.sentences import one_line
from graphmem.text.tokens import count_tokens
from graphmem.text.words import lexicon, stems_of, words

# A message of fewer tokens may mean nothing by itself, so it gets more of what came before.
_SHORT_REPLY = 25
_LONGEST_EARLIER_LINE, _LONGEST_NOD = 200, 3
_LINE_NUMBER_TOKENS, _ITEM_MARK = 4, 8
_STILL_ON_TOPIC = timedelta(days=2)
_QUESTION_MARKS = ("?", "？", "؟")


@dataclass(frozen=True)
class WindowLine:
    """One sentence. It `opens` a line of its message or an item, which may have a `number`."""

    span: Span
    text: str
    speaker: str
    opens: bool
    number: str = ""

    @property
    def asks(self) -> bool:
        return self.text.endswith(_QUESTION_MARKS)


@dataclass(frozen=True)
class Window:
    """Notes are taken from `lines`. The `earlier` ones only explain them."""

    lines: list[WindowLine]
    earlier: list[WindowLine]

    @property
    def text(self) -> str:
        parts, last = [], None
        for line in self.earlier:
            parts.append(" " if line.span.message == last else f"\nEarlier, {line.speaker}: ")
            parts.append(f"{line.number}) {line.text}" if line.number else line.text)
            last = line.span.message
        parts.append(f"\nMessage from {self.lines[0].speaker}:")
        for number, line in enumerate(self.lines, 1):
            parts += "\n" if line.opens or number == 1 else " ", f"[{number}] {line.text}"
        return "".join(parts).lstrip()

    @property
    def plain(self) -> str:
        """With no numbers, and only the last of the earlier lines."""
        before = "".join(f"Earlier, {it.speaker}: {it.text}\n" for it in self.earlier[-1:])
        said = "".join(("\n" if it.opens else " ") + it.text for it in self.lines)
        return f"{before}Message from {self.lines[0].speaker}:\n{said.lstrip()}"

    def by(self, speaker: str) -> "Window":
        return replace(self, lines=[replace(it, speaker=speaker) for it in self.lines])

    def halves(self) -> list["Window"]:
        middle = len(self.lines) // 2
        first, second = self.lines[:middle], self.lines[middle:]
        return [replace(self, lines=first), Window(second, [*self.earlier[:1], first[-1]])]


def windows(turn: Turn, size: int, limit: int | None = None) -> tuple[list[Window], int]:
    """Of up to `size` tokens or one sentence, and the number of sentences past `limit`."""
    every = [] if _says_nothing(turn) else _lines(turn, turn.message)
    lines = every[:limit]
    found: list[Window] = []
    for group in _groups(lines, size):
        if found:
            # The opening says whose words follow, as in "Translate this".
            ends = dict.fromkeys([lines[0], found[-1].lines[-1]])
            found.append(Window(group, [*map(_shortened, ends)]))
        else:
            is_short = turn.message.token_count < _SHORT_REPLY
            found.append(Window(group, _earlier(turn, size * 3 // 4 if is_short else size // 4)))
    return found, len(every) - len(lines)


def _says_nothing(turn: Turn) -> bool:
    """As "ok cool" does, unless it answers a question."""
    said, before = turn.message.content, turn.before.content if turn.before else None
    if before is not None and (_asks(before) or not lexicon("assent").isdisjoint(words(said))):
        return False
    nods = lexicon("assent") | lexicon("interjections")
    is_a_nod = len(words(said)) <= _LONGEST_NOD and not nods.isdisjoint(words(said))
    adds = cues.FIRST_PERSON.search(said) or cues.substance(said) - stems_of("assent")
    return is_a_nod and not adds


def _asks(text: str) -> bool:
    return any(mark in text for mark in _QUESTION_MARKS)


def _lines(turn: Turn, message: Message) -> list[WindowLine]:
    """Without the listener's name, which a small model would put into its notes."""
    content, lines, last = message.content, list[WindowLine](), 0
    listeners = [it for it in (turn.speaker, *turn.others) if it.id != message.peer]
    for start, end in prose_spans(content):
        text = without_address(one_line(content[start:end]), listeners)
        if text and not is_bare_courtesy(text):
            item = re.search(r"(?<!\d)(\d{1,2})[.)]\s+$", content[last:start][-_ITEM_MARK:])
            opens = not lines or bool(item or re.search(r"[\r\n]", content[last:start]))
            span, speaker = Span(message.id, start, end), turn.name_of(message.peer)
            lines.append(WindowLine(span, text, speaker, opens, item[1] if item else ""))
            last = end
    return lines


def _groups(lines: list[WindowLine], size: int) -> Iterator[list[WindowLine]]:
    group: list[WindowLine] = []
    room = size
    for line in lines:
        tokens = count_tokens(line.text) + _LINE_NUMBER_TOKENS
        if group and tokens > room:
            yield group
            group, room = [], size
        group.append(line)
        room -= tokens
    if group:
        yield group


def _earlier(turn: Turn, room: int) -> list[WindowLine]:
    """Of long turns, how each ended and how its paragraphs and items began."""
    recent = [it for it in (turn.own_before, turn.before) if it and _is_recent(it, turn.message)]
    turns = sorted({it.id: it for it in recent}.values(), key=lambda it: it.seq)
    told = [[*map(_shortened, _lines(turn, it))] for it in turns]
    ranked = [its[-1] for its in reversed(told) if its]
    ranked += [line for its in reversed(told) for line in its if line.opens]
    ranked += [line for its in reversed(told) for line in reversed(its)]
    kept = set()
    for line in dict.fromkeys(ranked):
        if (tokens := count_tokens(line.text)) <= room:
            kept.add(line)
            room -= tokens
    return [line for its in told for line in its if line in kept]


def _is_recent(earlier: Message, message: Message) -> bool:
    """A question waits for its answer. Other talk of long ago only misleads the model."""
    return _asks(earlier.content) or abs(message.created_at - earlier.created_at) <= _STILL_ON_TOPIC


def _shortened(line: WindowLine) -> WindowLine:
    return replace(line, text=one_line(line.text, _LONGEST_EARLIER_LINE))

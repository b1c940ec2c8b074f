"""Where a text that is not the writer's own begins and ends. The model errs at its edges."""

import re
from dataclasses import replace
from itertools import accumulate

from graphmem.derive.windows import Window, WindowLine
from graphmem.domain.rules import BOUND
from graphmem.inference.tasks.read import Note
from graphmem.inference.tasks.voice import Voice, Voices
from graphmem.text import cues
from graphmem.text.words import terms

_SETS_OFF = re.compile(r':(?:\s|$)|[："“„«「]')
_WOULD = re.compile(r"\bwould (?!like|love|prefer|rather)")


def parted(window: Window, told: Voices) -> tuple[Window, Window]:
    """The writer's own lines, and the others."""
    other = _extent(window.lines, told)
    own = [line for at, line in enumerate(window.lines) if at not in other]
    return replace(window, lines=own), Window([window.lines[at] for at in sorted(other)], [])


def _extent(lines: list[WindowLine], told: Voices) -> set[int]:
    if told.voice in (Voice.JOKE, Voice.FICTION):
        return set(told.other)
    first, last = min(told.other), max(told.other)
    paragraphs = [*accumulate(int(line.opens) for line in lines)]
    # A paragraph that ends in a colon, or breaks off, introduces the text.
    second = paragraphs.index(2) if 2 in paragraphs else 0
    ending = lines[second - 1].text[-1]
    if second and (ending in ":：" or (ending.isalpha() and last >= second)):
        first, last = second, max(last, second)
    # A text that opens a paragraph fills it.
    if paragraphs[last] > 1 and paragraphs.index(paragraphs[last]) >= first:
        last += paragraphs[last + 1 :].count(paragraphs[last])
    return set(range(first, last + 1))


def is_bare(window: Window, told: Voices) -> bool:
    """Words with nothing to introduce them are their sender's, though they may read as pasted."""
    if set_off(window.lines) or told.voice not in (Voice.PASTED, Voice.WORK):
        return False
    is_by_the_writer = told.author == window.lines[0].speaker and 0 in told.other
    is_alone = not window.earlier or _rewords(window.lines[0], window.earlier)
    return is_by_the_writer or (len(window.lines) == 1 and is_alone)


def _rewords(line: WindowLine, earlier: list[WindowLine]) -> bool:
    """A model takes a writer who amends their own words for one who hands over a text to edit."""
    said, before = set(terms(line.text)), earlier[-1]
    is_own = before.speaker == line.speaker and not set_off(earlier)
    return is_own and 2 * len(said & set(terms(before.text))) > len(said)


def may_give_orders(told: Voices) -> bool:
    """What to do with a text is only a request. And nothing shows where a bare notice ends."""
    return told.voice != Voice.WORK and not (told.voice == Voice.MACHINE and 0 in told.other)


def set_off(lines: list[WindowLine]) -> range:
    """The numbers of the lines from the first colon or quotation mark on."""
    marked = (at for at, it in enumerate(lines, 1) if _SETS_OFF.search(it.text))
    return range(next(marked, len(lines) + 1), len(lines) + 1)


def is_supposed(note: Note, line: WindowLine) -> bool:
    """What someone would do if things were different. A model takes that for a plan."""
    is_unreal = cues.HYPOTHETICAL.search(line.text) and _WOULD.search(note.text)
    return bool(is_unreal) and note.kind not in (*BOUND, "project_fact")


def taken_back(lines: list[WindowLine]) -> set[int]:
    """The numbers of those that their writer marks as a joke, with "/s" or "just kidding"."""
    marks = {at: cues.RETRACTION.search(it.text) for at, it in enumerate(lines, 1)}
    # A mark that opens its sentence is about the one before.
    return {
        at if cues.substance(mark.string[: mark.start()]) else at - 1
        for at, mark in marks.items()
        if mark
    }

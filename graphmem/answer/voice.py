"""Sending an answer as it is made, though its proof comes only after each sentence."""

import re
from collections.abc import Callable

from graphmem.answer.notes import Note
from graphmem.language.sentences import sentence_spans
from graphmem.language.words import terms

CORRECTION = "… Correction: "
_WHOLE_WORD = re.compile(r"\S+(?=\s)")
# A name and a verb alone commit to too little to be worth a correction.
_FEWEST_TERMS = 2


class Voice:
    """A word goes out at once if the notes have it. From any other on, words wait for the proof."""

    def __init__(self, send: Callable[[str], None]) -> None:
        self._send = send
        self._sent = ""

    def hear(self, settled: str, draft: str, page: list[Note]) -> None:
        """`draft` is being written, and will follow `settled` if it is proved."""
        known = {term for note in page for term in terms(note.text)}
        safe = 0
        for start, end in sentence_spans(draft):
            used: list[str] = []
            for word in _WHOLE_WORD.finditer(draft, start, end + 1):
                new = terms(word[0])
                if not known.issuperset(new):
                    return self._extend(f"{settled} {draft[:safe]}".strip())
                used += new
                safe = word.end() if new and len(used) >= _FEWEST_TERMS else safe
        return self._extend(f"{settled} {draft[:safe]}".strip())

    def settle(self, answer: str) -> None:
        """`answer` is proved. If something else was already sent, that is taken back."""
        if not answer.startswith(self._sent):
            self._send(CORRECTION)
            self._sent = ""
        self._extend(answer)

    def _extend(self, text: str) -> None:
        if text.startswith(self._sent) and text != self._sent:
            self._send(text.removeprefix(self._sent))
            self._sent = text

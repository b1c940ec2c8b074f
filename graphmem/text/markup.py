"""The prose of a message: all but what its markup shows to be code or a client's own block."""

import re

from graphmem.text.sentences import sentence_spans

MAX_SENTENCE_LENGTH = 600

_FENCED = re.compile(r"(```|~~~).*?\1|\[(?:photo|image):[^\[\]]{0,1000}\]", re.DOTALL)
_WORD, _SHORTEST_DATA = re.compile(r"(?<![\w+/])(?![a-fA-F]+\b)[A-Za-z]{1,30}(?![\w+/])"), 60
_OPENING_TAG = re.compile(r"<([A-Za-z][\w:-]{0,40})(?:\s[^<>]{0,200})?>")
# These only format the writer's words.
_HTML = frozenset(
    "a b body br div em h1 h2 h3 html i li ol p s span strong u ul".split()  # noqa: SIM905
)
# Hermes uploads its notes about the user in this.
_WRAPPER = re.compile(r"</?prior_memory_file>")


def prose_spans(text: str) -> list[tuple[int, int]]:
    """Its sentences, with long ones in pieces."""
    spans = sentences_outside(text, [it.span() for it in _FENCED.finditer(text)] + tagged(text))
    return [(start, end) for start, end in spans if not _is_data(text[start:end])]


def _is_data(piece: str) -> bool:
    """Such as a hex dump or base64, in which next to nothing is a word."""
    letters = sum(len(it) for it in _WORD.findall(piece))
    return len(piece) >= _SHORTEST_DATA and piece.isascii() and letters < len(piece) / 20


def sentences_outside(text: str, blocks: list[tuple[int, int]]) -> list[tuple[int, int]]:
    spans = sentence_spans(blanked(text, blocks))
    return [piece for start, end in spans for piece in _cut_to_length(text, start, end)]


def blanked(text: str, blocks: list[tuple[int, int]]) -> str:
    characters = list(text)
    for start, end in blocks:
        characters[start:end] = "\n" * (end - start)
    return "".join(characters)


def tagged(text: str) -> list[tuple[int, int]]:
    """Blocks such as <memory>...</memory>, in which clients put what they inject."""
    spans: list[tuple[int, int]] = []
    for tag in _OPENING_TAG.finditer(text):
        is_plain = tag[1].lower() in _HTML or _WRAPPER.match(tag[0])
        is_passed = (spans and tag.start() < spans[-1][1]) or is_plain
        if not is_passed and (close := text.find(f"</{tag[1]}>", tag.end())) >= 0:
            spans.append((tag.start(), close + len(tag[1]) + 3))
    return spans + [it.span() for it in _WRAPPER.finditer(text)]


def _cut_to_length(text: str, start: int, end: int) -> list[tuple[int, int]]:
    pieces = []
    while end - start > MAX_SENTENCE_LENGTH:
        window = text[start : start + MAX_SENTENCE_LENGTH]
        breaks = (window.rfind(mark) for mark in ("; ", ", ", "、", "，", " "))
        length = next((at + 1 for at in breaks if at > MAX_SENTENCE_LENGTH // 3), len(window))
        pieces.append((start, start + length))
        start += length
    return [*pieces, (start, end)]

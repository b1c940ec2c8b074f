"""A long prompt or reply as several messages. Hooks import this, so it stays light."""

from graphmem.domain.memory_block import without_injected

LONGEST_CONTENT = 25_000
# Short of the limit, since redaction can lengthen a text.
_PIECE, _MOST_PIECES = 24_000, 40


def pieces(text: str) -> list[str]:
    """Cut between paragraphs, lines or words where it can be, to keep credentials whole."""
    if len(text) > LONGEST_CONTENT:
        # The server strips injected memory too, but not a block that is cut in two.
        text = without_injected(text)[: _PIECE * _MOST_PIECES]
    found = []
    while len(text) > LONGEST_CONTENT:
        breaks = (text.rfind(it, _PIECE // 2, _PIECE) + 1 for it in ("\n\n", "\n", " "))
        cut = next(filter(None, breaks), _PIECE)
        found.append(text[:cut])
        text = text[cut:]
    return [it for it in [*found, text] if it.strip()]

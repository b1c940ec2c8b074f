"""Greedy decoding under a grammar, in as few passes through the model as possible.

Tokens that the grammar forces are not generated, only read with the next pass. And since replies
mostly copy from the task's text, each pass also tries the tokens that follow there, keeping those
that the model would have chosen itself, or nearly: where it wavers, the source's own word wins.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Logits = NDArray[np.float32]
LogitsProcessor = Callable[[NDArray[np.int64], Logits], Logits]


# llama.cpp's CPU kernels work on four rows at a time, so a pass is filled to a multiple of four.
_ROWS = 4
_COPY_BONUS = 2.0
_AVOID_PENALTY = 10.0


class Decoder:
    """The `tokens` of a reply so far, and their `probability`. It drafts from `source`."""

    def __init__(
        self,
        grammar: LogitsProcessor,
        width: int,
        ends: Callable[[int], bool],
        source: list[int],
        avoid: list[int],
        limit: int,
    ) -> None:
        self.tokens: list[int] = []
        self.finished, self.probability = False, 1.0
        self._grammar, self._width, self._ends = grammar, width, ends
        self._source, self._avoid, self._limit = source, avoid, limit
        self._penalties = self._ask_grammar()
        self._add_forced()

    @property
    def is_over(self) -> bool:
        return self.finished or len(self.tokens) >= self._limit

    def draft(self) -> list[int]:
        """What follows in the source where it best matches the end of the reply."""
        for length in (3, 2, 1):
            if following := _following(self.tokens, self._source, length):
                return following[: -self._unread % _ROWS + (_ROWS if length == 3 else 0)]
        return []

    def extend(self, rows: list[Logits], draft: list[int]) -> None:
        """By the logits after the reply so far, and after each token of a draft."""
        for row, guess in zip(rows, [*draft, None], strict=True):
            self._add(token := self._best(row))
            if self.finished or token != guess:
                break
        self._add_forced()

    def _best(self, logits: Logits) -> int:
        scores = logits + self._penalties
        scores[self._avoid] -= _AVOID_PENALTY
        scores[_following(self.tokens, self._source, 2)[:1]] += _COPY_BONUS
        best = int(np.argmax(scores))
        self.probability /= float(np.exp(scores - scores[best]).sum())
        return best

    def _add_forced(self) -> None:
        self._unread = 1
        while not self.is_over and len(allowed := np.flatnonzero(self._penalties == 0)) == 1:
            self._add(int(allowed[0]))
            self._unread += 1

    def _add(self, token: int) -> None:
        if self._ends(token):
            self.finished = True
        else:
            self.tokens.append(token)
            self._penalties = self._ask_grammar()

    def _ask_grammar(self) -> Logits:
        so_far = np.array([0, *self.tokens], dtype=np.int64)
        return self._grammar(so_far, np.zeros(self._width, dtype=np.float32))


def _following(written: list[int], source: list[int], length: int) -> list[int]:
    ending = written[-length:]
    starts = range(len(source) - length - 1, -1, -1)
    found = next((at for at in starts if source[at : at + length] == ending), None)
    return [] if found is None else source[found + length :]

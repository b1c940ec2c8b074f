"""llama.cpp's attention cache: a prompt's opening, and a sequence for each task that shares it."""

import contextlib
import ctypes
import logging
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import llama_cpp
import numpy as np
from numpy.typing import NDArray

from graphmem.errors import ModelError

log = logging.getLogger(__name__)

_OPENING = 0


@cache
def _announce_reading() -> None:
    log.info("The model is reading its prompts. That takes a CPU a few minutes, once.")


@dataclass(frozen=True)
class Opening:
    """A prompt's fixed tokens. They take a CPU half a minute, so they are read only once ever."""

    tokens: tuple[int, ...]
    saved: Path


@dataclass(eq=False)
class Sequence:
    """The `tokens` that the model has read after the opening, for the task that is its `owner`."""

    number: int
    tokens: list[int] = field(default_factory=list)
    owner: int | None = None


@dataclass(frozen=True)
class Chunk:
    """More tokens for a sequence. Logits are wanted after the last `scored` of them."""

    sequence: Sequence
    tokens: list[int]
    scored: int = 0


class AttentionCache:
    """It holds `size` tokens, and reads up to `step` of them in one pass."""

    def __init__(
        self, llm: llama_cpp.Llama, size: int, slots: int, threads: int, step: int, on_gpu: bool
    ) -> None:
        options = llama_cpp.llama_context_default_params()
        if not on_gpu:
            options.offload_kqv = options.op_offload = False
            # In steps as short as a CPU's, flash attention is the slower kind.
            options.flash_attn_type = llama_cpp.LLAMA_FLASH_ATTN_TYPE_DISABLED
        options.n_ctx, options.n_seq_max, options.kv_unified = size, slots + 1, True
        options.n_batch = options.n_ubatch = step
        options.n_threads = options.n_threads_batch = threads
        if (context := llama_cpp.llama_init_from_model(llm.model, options)) is None:
            raise ModelError("There is not enough memory for the model's context.")
        self.size, self.step = size, step
        self.can_step_back = not (
            llama_cpp.llama_model_is_recurrent(llm.model)
            or llama_cpp.llama_model_is_hybrid(llm.model)
        )
        self._context, self._memory = context, llama_cpp.llama_get_memory(context)
        self._batch, self._width = llama_cpp.llama_batch_init(step, 0, 1), llm.n_vocab()
        self._opening: Opening | None = None
        self._first, self._is_unsaved = Sequence(_OPENING), False
        self._sequences = [Sequence(number + 1) for number in range(slots)]
        self._set_aside: dict[int, tuple[list[int], ctypes.Array[ctypes.c_uint8]]] = {}

    def open(self, opening: Opening) -> bool:
        """Whether it was ready. If not, one more step of it has been read."""
        if opening != self._opening:
            self._switch_to(opening)
        if not (unread := opening.tokens[len(self._first.tokens) :]):
            return True
        _announce_reading()
        self.read([Chunk(self._first, [*unread[: self.step]])])
        self._is_unsaved = True
        if len(unread) <= self.step:
            self._save(opening)
        return False

    def lend(self, wanted: Mapping[int, list[int]]) -> dict[int, Sequence]:
        """For each owner, a sequence with the start of its tokens. Other owners' are set aside."""
        for sequence in self._sequences:
            if sequence.owner not in wanted:
                self._put_away(sequence)
        lent = {it.owner: it for it in self._sequences if it.owner is not None}
        free = [it for it in self._sequences if it.owner is None]
        for owner, tokens in wanted.items():
            if owner not in lent:
                # A follow-up question repeats the text of one that has just ended.
                lent[owner] = max(free, key=lambda it: _shared(it.tokens, tokens))
                free.remove(lent[owner])
        for sequence in free:
            self._empty(sequence)
        for owner, sequence in lent.items():
            sequence.owner = owner
            is_back = self._bring_back(sequence, owner)
            self._rewind(sequence, wanted[owner])
            if is_back or not sequence.tokens:
                llama_cpp.llama_memory_seq_cp(self._memory, _OPENING, sequence.number, -1, -1)
        return lent

    def release(self, owner: int) -> None:
        self._set_aside.pop(owner, None)
        for sequence in self._sequences:
            if sequence.owner == owner:
                sequence.owner = None

    def read(self, chunks: list[Chunk]) -> list[list[NDArray[np.float32]]]:
        """The logits of each chunk, which last until the next pass."""
        batch, scored, index = self._batch, [], 0
        for chunk in chunks:
            sequence, end = chunk.sequence, index + len(chunk.tokens)
            start = len(sequence.tokens) + len(self._first.tokens) * (sequence is not self._first)
            scored.append(range(end - chunk.scored, end))
            for position, token in enumerate(chunk.tokens, start):
                batch.token[index], batch.pos[index] = token, position
                batch.n_seq_id[index], batch.seq_id[index][0] = 1, sequence.number
                batch.logits[index] = index in scored[-1]
                index += 1
        batch.n_tokens = index
        if status := llama_cpp.llama_decode(self._context, batch):
            self._clear()
            raise ModelError(f"llama.cpp failed to decode (status {status}).")
        for chunk in chunks:
            chunk.sequence.tokens += chunk.tokens
        return [[*map(self._logits, indexes)] for indexes in scored]

    def _logits(self, index: int) -> NDArray[np.float32]:
        pointer = llama_cpp.llama_get_logits_ith(self._context, index)
        return np.ctypeslib.as_array(pointer, shape=(self._width,))

    def _rewind(self, sequence: Sequence, tokens: list[int]) -> None:
        """It leaves a token to read, since that gives the logits."""
        kept = min(_shared(sequence.tokens, tokens), len(tokens) - 1)
        if kept and kept == len(sequence.tokens):
            return
        if kept and self.can_step_back:
            self._remove(sequence, len(self._first.tokens) + kept, -1)
            del sequence.tokens[kept:]
        else:
            self._empty(sequence)

    def _put_away(self, sequence: Sequence) -> None:
        """Without the opening, which is on disk. A recurrent model cannot part the two."""
        if sequence.owner is None:
            return
        if sequence.tokens and self.can_step_back:
            self._remove(sequence, 0, len(self._first.tokens))
            size = llama_cpp.llama_state_seq_get_size(self._context, sequence.number)
            state = (ctypes.c_uint8 * size)()
            llama_cpp.llama_state_seq_get_data(self._context, state, size, sequence.number)
            self._set_aside[sequence.owner] = sequence.tokens, state
        self._empty(sequence)
        sequence.owner = None

    def _bring_back(self, sequence: Sequence, owner: int) -> bool:
        if owner not in self._set_aside:
            return False
        tokens, state = self._set_aside.pop(owner)
        self._empty(sequence)
        if llama_cpp.llama_state_seq_set_data(self._context, state, len(state), sequence.number):
            sequence.tokens = tokens
        return True

    def _switch_to(self, opening: Opening) -> None:
        for sequence in self._sequences:
            self._put_away(sequence)
        if self._opening and self._is_unsaved:
            self._save(self._opening)  # Or frequent interruptions would keep it from ever ending.
        self._clear()
        self._opening = opening
        if not opening.saved.exists():
            return
        tokens, count = (llama_cpp.llama_token * len(opening.tokens))(), ctypes.c_size_t()
        loaded = llama_cpp.llama_state_seq_load_file(
            self._context, bytes(opening.saved), _OPENING, tokens, len(tokens), ctypes.byref(count)
        )
        if loaded and tuple(tokens[: count.value]) == opening.tokens[: count.value]:
            self._first.tokens = tokens[: count.value]
        else:
            self._empty(self._first)

    def _save(self, opening: Opening) -> None:
        self._is_unsaved = False
        staging = opening.saved.with_suffix(f".{os.getpid()}.part")
        tokens = (llama_cpp.llama_token * len(self._first.tokens))(*self._first.tokens)
        with contextlib.suppress(OSError):  # A read-only cache only costs time.
            staging.parent.mkdir(parents=True, exist_ok=True)
            if llama_cpp.llama_state_seq_save_file(
                self._context, bytes(staging), _OPENING, tokens, len(tokens)
            ):
                staging.replace(opening.saved)
            staging.unlink(missing_ok=True)

    def _clear(self) -> None:
        llama_cpp.llama_memory_clear(self._memory, False)
        self._opening, self._is_unsaved = None, False
        for sequence in (self._first, *self._sequences):
            sequence.tokens = []

    def _empty(self, sequence: Sequence) -> None:
        self._remove(sequence, -1, -1)
        sequence.tokens = []

    def _remove(self, sequence: Sequence, start: int, end: int) -> None:
        llama_cpp.llama_memory_seq_rm(self._memory, sequence.number, start, end)


def _shared(first: list[int], second: list[int]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(first), len(second)))

"""llama.cpp's attention cache, split into sequences so that each prompt keeps its own prefix."""

import contextlib
import ctypes
import logging
import os
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

import llama_cpp
import numpy as np
from numpy.typing import NDArray

from graphmem.errors import ModelError

log = logging.getLogger(__name__)

# One for a task, and one for a more urgent task that interrupts it. Each takes about 250 MB.
SEQUENCE_COUNT = 2


@cache
def _announce_reading() -> None:
    log.info("The model is reading its prompts. That takes a CPU a few minutes, once.")


class Sequence:
    """The tokens that the model has already read, and the means to read more."""

    def __init__(self, context: llama_cpp.llama_context_p, number: int, step: int) -> None:
        self.tokens: list[int] = []
        self.owner: object = None
        self._context = context
        self._number = number
        self._step = step
        self._batch = llama_cpp.llama_batch_init(step, 0, 1)
        model = llama_cpp.llama_get_model(context)
        self._width = llama_cpp.llama_vocab_n_tokens(llama_cpp.llama_model_get_vocab(model))

    def read(
        self, tokens: list[int], scored: int, pause: Callable[[], None]
    ) -> NDArray[np.float32]:
        """Make `tokens` this sequence, and return the logits after each of its last `scored`."""
        first_scored = len(tokens) - scored
        self._rewind(min(self._shared_with(tokens), first_scored))
        rows = []
        while len(self.tokens) < len(tokens):
            pause()
            start = len(self.tokens)
            chunk = tokens[start : start + self._step]
            self._decode(chunk, first_scored)
            rows += [self._logits(i) for i in range(max(first_scored - start, 0), len(chunk))]
        return np.array(rows, dtype=np.float32)

    def begin_with(self, opening: list[int], saved: Path, pause: Callable[[], None]) -> None:
        """Read a prompt's fixed opening, which takes a CPU half a minute, only once ever."""
        if self._shared_with(opening) == len(opening) or self._restore(opening, saved):
            return
        _announce_reading()
        self.read(opening, 0, pause)
        with contextlib.suppress(OSError):  # A read-only cache only costs time.
            self._save(saved)

    @contextlib.contextmanager
    def set_aside(self) -> Iterator[None]:
        """It may read something else meanwhile, and is then as it was."""
        tokens, context = [*self.tokens], self._context
        size = llama_cpp.llama_state_seq_get_size(context, self._number)
        state = (ctypes.c_uint8 * size)()
        llama_cpp.llama_state_seq_get_data(context, state, size, self._number)
        try:
            yield
        finally:
            self._rewind(0)
            if llama_cpp.llama_state_seq_set_data(context, state, size, self._number):
                self.tokens = tokens

    def _restore(self, opening: list[int], saved: Path) -> bool:
        if not saved.exists():
            return False
        self._rewind(0)
        tokens, count = (llama_cpp.llama_token * len(opening))(), ctypes.c_size_t()
        loaded = llama_cpp.llama_state_seq_load_file(
            self._context, bytes(saved), self._number, tokens, len(opening), ctypes.byref(count)
        )
        if loaded and list(tokens) == opening:
            self.tokens = list(opening)
        else:
            self._rewind(0)
        return bool(self.tokens)

    def _save(self, saved: Path) -> None:
        saved.parent.mkdir(parents=True, exist_ok=True)
        staging = saved.with_suffix(f".{os.getpid()}.part")
        tokens = (llama_cpp.llama_token * len(self.tokens))(*self.tokens)
        if llama_cpp.llama_state_seq_save_file(
            self._context, bytes(staging), self._number, tokens, len(tokens)
        ):
            staging.replace(saved)
        staging.unlink(missing_ok=True)

    def _shared_with(self, tokens: list[int]) -> int:
        pairs = enumerate(zip(self.tokens, tokens, strict=False))
        return next((i for i, (a, b) in pairs if a != b), min(len(self.tokens), len(tokens)))

    def _rewind(self, length: int) -> None:
        memory = llama_cpp.llama_get_memory(self._context)
        if not llama_cpp.llama_memory_seq_rm(memory, self._number, length, -1):
            length = 0  # A recurrent model cannot step back, only start again.
            llama_cpp.llama_memory_seq_rm(memory, self._number, -1, -1)
        del self.tokens[length:]

    def _decode(self, chunk: list[int], first_scored: int) -> None:
        batch = self._batch
        batch.n_tokens = len(chunk)
        for index, token in enumerate(chunk):
            position = len(self.tokens) + index
            batch.token[index] = token
            batch.pos[index] = position
            batch.n_seq_id[index] = 1
            batch.seq_id[index][0] = self._number
            batch.logits[index] = position >= first_scored
        if status := llama_cpp.llama_decode(self._context, batch):
            self._rewind(0)
            raise ModelError(f"llama.cpp failed to decode (status {status}).")
        self.tokens += chunk

    def _logits(self, index: int) -> NDArray[np.float32]:
        pointer = llama_cpp.llama_get_logits_ith(self._context, index)
        return np.ctypeslib.as_array(pointer, shape=(self._width,)).copy()


class Sequences:
    """Lends each prompt the sequence that it used last, or else the one idle for longest."""

    def __init__(
        self, llm: llama_cpp.Llama, length: int, threads: int, step: int, on_gpu: bool = True
    ) -> None:
        options = llama_cpp.llama_context_default_params()
        if not on_gpu:
            options.offload_kqv = options.op_offload = False
            options.flash_attn_type = llama_cpp.LLAMA_FLASH_ATTN_TYPE_DISABLED
        options.n_ctx = length * SEQUENCE_COUNT
        options.n_seq_max = SEQUENCE_COUNT
        options.n_batch = options.n_ubatch = step
        options.n_threads = options.n_threads_batch = threads
        context = llama_cpp.llama_init_from_model(llm.model, options)
        if context is None:
            raise ModelError("There is not enough memory for the model's context.")
        self._idle = [Sequence(context, number, step) for number in range(SEQUENCE_COUNT)]
        self._first = self._idle[0]

    @contextlib.contextmanager
    def borrow(self, owner: object) -> Iterator[Sequence]:
        if not self._idle:  # Their tasks were interrupted, and go on only after this one.
            with self._first.set_aside():
                yield self._first
            return
        sequence = next((idle for idle in self._idle if idle.owner == owner), self._idle[0])
        self._idle.remove(sequence)
        sequence.owner = owner
        try:
            yield sequence
        finally:
            self._idle.append(sequence)
